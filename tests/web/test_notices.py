"""A figure of a run with missing or failed trials comes with its notices, in Chromium."""

import pytest
from playwright.sync_api import expect

from mockplatform import MockPlatform
from tests.reports.support import build_run
from tests.support import build_documents
from tests.web.tour import get_activity_path

NOTICES = [
    ("timed-out", "incomplete", "2 of 4 trials missing. The run ended early (2 trials): Run exceeded its time limit"),
    ("judge-down", "incomplete", "Closed QA has no score for 4 of 4 trials. The evaluator was unavailable (4 trials)."),
    ("agent-error", "with failures", "1 of 8 trials failed. The answer was an error (1 trial): Agent error: the model"),
    ("some-blocked", "incomplete", "2 of 8 trials missing. Blocked on a credential (2 trials): Authentication"),
    ("workflow-failures", "incomplete", "A branch failed at node "),
    ("running", "so far", "The run has not finished: 3 of 6 trials done."),
]


def locate_home_row(page, run):
    return page.locator(".runs li", has=page.get_by_label(f"Compare {run}", exact=True))


@pytest.mark.parametrize(("run", "qualifier", "notice"), NOTICES)
def test_the_home_page_qualifies_a_figure_and_gives_the_notice(page, served, run, qualifier, notice):
    page.goto(served)
    expect(locate_home_row(page, run).locator(".degraded .qualifier")).to_have_text(qualifier)
    expect(locate_home_row(page, run)).to_contain_text(notice)


@pytest.mark.parametrize(("run", "qualifier", "notice"), NOTICES)
@pytest.mark.parametrize("view", ["report", "comparison", "offline"])
def test_every_report_qualifies_a_figure_and_gives_the_notice(
    page, served, cli, tmp_path, view, run, qualifier, notice
):
    if view == "offline":
        cli("view", run, "--seed", "demo", "--html", tmp_path / "report.html")
        page.goto((tmp_path / "report.html").as_uri())
    else:
        page.goto(f"{served}/runs/{run}" if view == "report" else f"{served}/compare?run=all-passed&run={run}")
    expect(page.locator(".notices")).to_contain_text(notice)
    if view != "comparison":
        expect(page.locator("tr", has_text="All evaluators").locator(".degraded .qualifier")).to_have_text(qualifier)


def test_a_run_with_only_wrong_answers_has_no_notice(page, served):
    page.goto(served)
    expect(locate_home_row(page, "some-failed").locator(".rate")).to_be_visible()
    expect(locate_home_row(page, "some-failed").locator(".notice, .degraded")).to_have_count(0)


def test_no_scenario_is_green_while_a_judge_is_unavailable(page, served):
    page.goto(f"{served}/runs/judge-down")
    expect(page.locator(".cell.some .qualifier")).to_have_text(["incomplete"] * 4)
    expect(page.locator(".cell.pass")).to_have_count(0)


def test_an_unavailable_judge_has_no_percentage(page, mock_platform):
    page.goto(mock_platform.url + get_activity_path(mock_platform, "judge-down"))
    row = page.locator("#trial-1 .scores li", has_text="Closed QA")
    expect(row).to_contain_text("Not measured")
    expect(row).not_to_contain_text("%")
    expect(page.locator("#trial-1 h3 .pill.some")).to_have_text("100% · incomplete")


def test_the_trend_omits_a_run_with_missing_data(page):
    runs = build_run("first", "pf"), build_run("second", "pb"), build_run("third", "ff")
    with MockPlatform(build_documents(*runs)) as platform:
        page.goto(platform.url)
        expect(page.locator(".trend")).to_have_accessible_name("Pass rates, oldest first: 50% 0%")
        page.close()  # the home page polls, so it closes before the server stops


def test_a_trial_with_a_failed_branch_is_not_green_and_names_the_node(page, mock_platform):
    page.goto(mock_platform.url + get_activity_path(mock_platform, "workflow-failures"))
    trial = page.locator("section", has=page.locator(".banner", has_text="A branch failed at node escalate"))
    expect(trial.locator("h3 .pill:not(.pass)")).to_contain_text("with failures")
