"""What the pages show, in Chromium."""

import pytest
from playwright.sync_api import expect

from tests.support import ROOT
from tests.web import tour
from tests.web.browsing import click_control

IS_CLIPPED = "element => element.scrollWidth > element.clientWidth"


def test_home_leads_with_what_is_worth_seeing_and_lists_a_group_once(page, mock_platform):
    page.set_viewport_size({"width": 1024, "height": 700})
    page.goto(mock_platform.url)
    expect(page.locator(".highlights .label")).to_have_text(
        ["A regression", "Variants", "Blocked trials", "A workflow"]
    )
    expect(page.locator("section").first).not_to_contain_text("Running")
    expect(page.locator("li", has=page.get_by_label("Compare pending"))).to_contain_text("It is paused on purpose")
    group = page.locator("li", has_text="skill-trial")
    expect(group.locator(".rates p")).to_have_count(2)
    group.get_by_text("curl", exact=True).click()
    assert not any(element.evaluate(IS_CLIPPED) for element in (group, group.locator("pre").first))
    for name in ("after-upgrade", "before-upgrade"):
        page.get_by_label(f"Compare {name}").press("Space")
    expect(page.get_by_role("button", name="Compare ticked runs")).to_be_in_viewport()
    page.get_by_role("button", name="Compare ticked runs").press("Enter")
    expect(page.locator(".result")).to_have_text(
        "Of the 8 examples that both runs measured, 3 regressed and 0 improved."
    )
    expect(page.get_by_label("Scores by example").locator("tbody tr").first).to_contain_text("Orchard Chai")


def test_unfinished_runs_tell_what_was_planned(page, mock_platform):
    page.goto(f"{mock_platform.url}/runs/pending")
    expect(page.locator(".head")).to_contain_text("1 variant × 3 scenarios × 2 repeats")
    page.goto(mock_platform.url + tour.get_activity_path(mock_platform, "cancelled", example=4))
    expect(page.locator("main")).not_to_contain_text("There is none.")


@pytest.mark.mock_platform(seed="model-comparison")
def test_a_report_draws_five_metrics_fades_variants_that_trail_and_offers_every_csv_at_the_top(page, mock_platform):
    page.goto(f"{mock_platform.url}/runs/model-comparison")
    expect(page.locator(".metrics h3")).to_contain_text(["Score", "Cost", "Duration", "Tokens", "Turns"])
    expect(page.locator(".head a[href$='results.csv']")).to_have_count(4)
    expect(page.locator(".metrics > section").first.locator(".pill")).to_have_text(["Best", *["Trails"] * 3])
    cost = page.locator("section", has=page.get_by_role("heading", name="Cost / solve"))
    expect(cost.locator(".faded .grow")).to_have_text(
        ["opus-5 Trails", "sonnet-4-6 Trails", "deepseek-v4-flash Trails"]
    )
    for row in cost.locator(".metric", has=page.locator(".band")).all():
        band, dot = row.locator(".band").bounding_box(), row.locator(".mean").bounding_box()
        inside = band["x"] <= dot["x"] + dot["width"] / 2 <= band["x"] + band["width"]
        assert inside == (row.locator(".pill").inner_text() != "Trails")


def test_on_a_phone_every_of_six_compared_runs_has_a_line_and_every_count_names_its_runs(page, mock_platform):
    page.set_viewport_size({"width": 375, "height": 700})
    page.goto(f"{mock_platform.url}/compare?run={'&run='.join(tour.SIX_RUNS)}")
    cells = page.get_by_label("Pass rates by evaluator").locator("tbody tr").first.locator("td").all()
    assert [cell.bounding_box()["width"] > 300 for cell in cells] == [True] * 6
    expect(page.locator(".result").first).to_contain_text("Of the 4 examples that both runs measured")
    expect(page.locator(".legend").first).to_contain_text(
        "On the examples that each run and its baseline both measured"
    )
    expect(page.locator(".banner", has_text="leave out")).to_have_count(0)


@pytest.mark.mock_platform(seed=tour.LONG_NAMES)
def test_a_diagram_opens_at_its_trial_with_whole_names_that_stay_in_view(page, mock_platform):
    page.set_viewport_size({"width": 1280, "height": 500})
    page.goto(mock_platform.url + tour.get_activity_path(mock_platform, "long-names").partition("?")[0])
    page.locator("#trial-9").get_by_role("link", name="Show Activity").click()
    expect(page.locator("#trial-9 .lanes")).to_be_in_viewport()
    expect(page.locator(".lane-tool b")).to_contain_text(["salesforce_query_accounts", "salesforce_query_contacts"])
    assert not any(lane.evaluate(IS_CLIPPED) for lane in page.locator(".lane").all())
    expect(page.locator(".arrow-failed .caption")).to_have_text("9. error")
    page.locator(".arrow").last.scroll_into_view_if_needed()
    expect(page.locator(".lane").last).to_be_in_viewport(ratio=0.99)


def test_a_workflows_diagram_draws_its_nodes(page, mock_platform):
    page.goto(mock_platform.url + tour.get_activity_path(mock_platform, tour.WORKFLOW_RUN, example=2))
    expect(page.locator(".lane-node b")).to_have_text(["classify", "escalate", "file_ticket"])
    expect(page.locator(".arrow", has_text="skipped")).to_contain_text("escalate → TicketTriage")
    failures = ["create_ticket → file_ticket", "file_ticket → TicketTriage", "TicketTriage → Orchestrator"]
    expect(page.locator(".arrow-failed")).to_contain_text(failures)


def test_awkward_text_stays_text_and_fits_a_phone(page, mock_platform):
    page.set_viewport_size({"width": 375, "height": 700})
    text = ""
    for example in range(1, 11):
        page.goto(mock_platform.url + tour.get_activity_path(mock_platform, "awkward-text", example))
        facts = "[document.documentElement.scrollWidth, document.querySelectorAll('body :is(script, img)').length]"
        assert page.evaluate(facts) == [375, 0]
        text += page.locator("main").inner_text()
    for awkward in ('<script>alert("prompt")</script>', "\\x1b[31mred", "=SUM(A1:A3)", "有绿茶吗"):
        assert awkward in text


def test_a_file_downloads_from_the_report_that_stands_alone(page, cli, tmp_path):
    cli("view", "with-files", "--html", tmp_path / "report.html")
    page.goto((tmp_path / "report.html").as_uri())
    page.locator(".grid summary").first.click()
    click_control(page, "order-1042.csv")
    with page.expect_download() as download:
        page.locator(":target a").click()
    assert download.value.path().read_bytes() == (ROOT / "seeds/demo/files/order-1042.csv").read_bytes()
