"""A page's figures, pills and colours agree with its verdict, in Chromium."""

import re

import pytest
from hypothesis import HealthCheck, example, given, settings
from hypothesis import strategies as st
from playwright.sync_api import expect

from tests.reports.support import JUDGE_DOWN, OUTCOMES, build_run
from tests.support import build_documents
from tests.web.browsing import click_control

EVALUATORS = ["Closed QA", "SQL"]
MISSING_TRIALS = {"blocked": OUTCOMES["b"], "unscored": {"response": "a", "scores": {}}}
DIRECTIONS = {"better": 1, "Better": 1, "Improved": 1, "worse": -1, "Worse": -1, "Regressed": -1}
READ_CELLS = """rows => rows.map(row => [...row.querySelectorAll('td, .metric, .score')].map(cell => ({
    text: cell.textContent.replace(/\\s+/g, ' '),
    pill: cell.querySelector('.pill')?.textContent ?? '',
    colour: cell.querySelector('.pill')?.className.match(/better|worse/)?.[0] ?? '',
    fill: cell.querySelector('.cell')?.classList[1] ?? '',
})))"""


def build_variant(name, examples, **spec):
    """Each example is a list of trials. A trial is a key of `MISSING_TRIALS`, or a score for each evaluator."""
    trials = [
        {"example": number, **MISSING_TRIALS[trial]}
        if isinstance(trial, str)
        else {"example": number, "response": "a", "scores": dict(zip(EVALUATORS, trial, strict=True))}
        for number, example_trials in enumerate(examples, 1)
        for trial in example_trials
    ]
    return {"name": name, "group": "g", "trials": trials, **spec}


def load_runs(platform, *runs, examples):
    platform.reset()
    platform.add_seed(build_documents(*runs, examples=examples, evaluatorIds=EVALUATORS))


def read_rows(locator):
    return locator.evaluate_all(READ_CELLS)


def parse_percentages(cell):
    return [float(number) for number in re.findall(r"([\d.]+)%", cell["text"])]


def compute_sign(before, after):
    return (after > before) - (after < before)


def assert_scores_match_gap(cells, gap):
    """A score is truncated to a whole number, and `gap` is rounded to a tenth."""
    before, after = (parse_percentages(cell)[0] for cell in cells)
    assert after - before == pytest.approx(gap, abs=1.05)


def assert_comparison_is_consistent(page):
    """Return the card's direction and its gap, which is None if the runs were not compared."""
    card = page.locator(".change")
    text = card.text_content()
    direction = DIRECTIONS.get(card.locator(".pill").text_content(), 0)
    assert DIRECTIONS.get(card.get_attribute("class").rpartition("-")[2], 0) == direction
    example_rows = read_rows(page.get_by_label("Scores by example").locator("tbody tr"))
    for before, after in example_rows:
        if after["pill"]:
            assert compute_sign(parse_percentages(before), parse_percentages(after)) == DIRECTIONS[after["pill"]]
            assert DIRECTIONS[after["colour"]] == DIRECTIONS[after["pill"]]
            fills = (["fail", "some", "pass"].index(cell["fill"]) for cell in (before, after))
            assert compute_sign(*fills) != -DIRECTIONS[after["pill"]]
        elif parse_percentages(before) and parse_percentages(after) and "not compared" not in after["text"]:
            assert parse_percentages(before)[0] == parse_percentages(after)[0]
    pills = [after["pill"] for _, after in example_rows]
    if not (match := re.search(r"\(([+-]?[\d.]+)pp", text)):
        assert not any(pills)
        return direction, None
    gap = float(match[1])
    assert direction in (0, compute_sign(0, gap))
    assert f"{pills.count('Regressed')} regressed and {pills.count('Improved')} improved" in text
    assert_scores_match_gap(read_rows(page.get_by_label("Measures").locator("tbody tr"))[0], gap)
    for _, after in read_rows(page.get_by_label("Pass rates by evaluator").locator("tbody tr")):
        assert DIRECTIONS.get(after["colour"], 0) in (0, direction)
    return direction, gap


scores = st.sampled_from([0, 0.2, 0.6, 1, JUDGE_DOWN, {"score": 0, "passed": None}])
trials = st.one_of(st.sampled_from([(0, 0), (1, 1)]), st.tuples(scores, scores), st.sampled_from(list(MISSING_TRIALS)))
trial_lists = st.lists(trials, min_size=1, max_size=5)
CLEAR_DROP_INSIDE_BAND = [([(1, 1)] * 5, [(0.6, 0.6)] * 5), ([(0.2, 0.2)] * 5, [(0, 0)] * 5)]
DROP_MASKED_BY_JUDGE = [([(1, 0)] * 5, [(0.6, JUDGE_DOWN)] * 5), ([(0.6, 0)] * 5, [(0.4, JUDGE_DOWN)] * 5)]


@settings(max_examples=15, suppress_health_check=[HealthCheck.function_scoped_fixture])
@given(st.lists(st.tuples(trial_lists, trial_lists), min_size=1, max_size=4))
@example(CLEAR_DROP_INSIDE_BAND)
@example(DROP_MASKED_BY_JUDGE)
@example([row[::-1] for row in DROP_MASKED_BY_JUDGE])
def test_no_figure_pill_or_colour_contradicts_the_verdict(page, mock_platform, rows):
    before, after = zip(*rows, strict=True)
    load_runs(mock_platform, build_variant("a", before, baseline=True), build_variant("b", after), examples=len(rows))
    page.goto(f"{mock_platform.url}/compare?run=a&run=b")
    direction, gap = assert_comparison_is_consistent(page)
    pass_rates = read_rows(page.get_by_label("Pass rates by evaluator").locator("tbody tr"))
    example_rows = read_rows(page.get_by_label("Scores by example").locator("tbody tr"))

    page.goto(f"{mock_platform.url}/runs/g")
    headline = page.locator(".result").text_content()
    assert ("clearly better" in headline) - ("clearly worse" in headline) == direction
    cells = read_rows(page.locator(".metrics > section"))[0]
    assert DIRECTIONS.get(cells[1]["colour"], 0) == direction
    assert DIRECTIONS.get(cells[1]["pill"], 0) == direction
    if gap is not None:
        assert_scores_match_gap(cells, gap)
        overall = read_rows(page.get_by_label("Pass rates").locator("tbody tr"))[0]
        assert list(map(parse_percentages, overall)) == list(map(parse_percentages, pass_rates[0]))
        scenario_rows = read_rows(page.locator(".grid > details > summary"))
        report_scores, comparison_scores = (
            sorted([parse_percentages(cell)[-1:] for cell in row] for row in table)
            for table in (scenario_rows, example_rows)
        )
        assert report_scores == comparison_scores


def test_a_regressed_row_shows_the_shared_scores_when_a_judge_is_down(page, mock_platform):
    load_runs(mock_platform, build_variant("a", [[(1, 0)]]), build_variant("b", [[(0.6, JUDGE_DOWN)]]), examples=1)
    page.goto(f"{mock_platform.url}/compare?run=a&run=b")
    cells = page.get_by_label("Scores by example").locator("td")
    expect(cells).to_contain_text(["Score 100%", "Score 60%"])
    expect(cells.locator(".pill")).to_have_text(["Regressed"])


def test_a_variant_names_the_baseline_figure_that_only_it_was_compared_with(page, mock_platform):
    baseline = build_variant("a", [[(1, 1)], [(0, 0)]], baseline=True)
    others = build_variant("b", [[(0.6, 0.6)], ["blocked"]]), build_variant("c", [[(1, 1)], [(0, 0)]])
    load_runs(mock_platform, baseline, *others, examples=2)
    page.goto(f"{mock_platform.url}/runs/g")
    figures = page.locator(".metrics > section").first.locator(".figure")
    expect(figures).to_have_text([re.compile(r"^50%"), re.compile(r"^60%.*against 100%", re.S), re.compile(r"^50%")])
    page.goto(f"{mock_platform.url}/compare?run=g")
    pass_rates = page.get_by_label("Pass rates by evaluator").locator("tbody tr").first.locator("td")
    expect(pass_rates).to_contain_text(["50% (2 of 4)", "against 100% (2 of 2)", "50% (2 of 4)"])


@pytest.mark.parametrize("is_offline", [False, True])
def test_a_pill_follows_the_paired_test_inside_the_band(page, mock_platform, cli, tmp_path, is_offline):
    before, after = zip(*CLEAR_DROP_INSIDE_BAND, strict=True)
    load_runs(mock_platform, build_variant("a", before, baseline=True), build_variant("b", after), examples=2)
    cli("view", "g", "--url", mock_platform.url, "--html", tmp_path / "report.html")
    page.goto((tmp_path / "report.html").as_uri() if is_offline else f"{mock_platform.url}/runs/g")
    expect(page.locator("main")).to_contain_text("the gap is inside the noise band")
    expect(page.locator(".metrics > section").first.locator(".pill")).to_have_text(["Baseline", "Worse"])


def test_a_label_that_only_the_band_supports_is_qualified_and_has_no_colour(page, mock_platform):
    load_runs(mock_platform, build_variant("a", [[(1, 1)]], baseline=True), build_variant("b", [[(0, 0)]]), examples=1)
    page.goto(f"{mock_platform.url}/runs/g")
    expect(page.locator(".metrics > section").first.locator(".pill").last).to_have_text("Worse, not significant")
    expect(page.locator(".pill.worse")).to_have_count(0)


def assert_rerun_keeps_names(page, platform, group, names):
    page.goto(f"{platform.url}/runs/{group}")
    with page.expect_navigation():
        click_control(page, "Run again")
    click_control(page, "Compare with previous")
    titles = [re.compile(rf"^{name} \(.+\) against {name} \({group}\)$") for name in names]
    expect(page.locator(".change h2")).to_have_text(titles)


def test_a_rerun_keeps_its_variants_labels(page, mock_platform):
    assert_rerun_keeps_names(page, mock_platform, "skill-trial", ["without skill", "with skill"])


@pytest.mark.parametrize("models", [{}, {"models": [{"modelConfigId": "kestrel-large"}]}])
def test_a_rerun_keeps_the_names_of_variants_that_share_a_model(page, mock_platform, models):
    runs = (build_run(name, "pf", group="g") for name in ("short", "long"))
    mock_platform.add_seed(build_documents(*runs, **models))
    assert_rerun_keeps_names(page, mock_platform, "g", ["short", "long"])


@pytest.mark.parametrize("query", ["run=all-passed&run=all-passed", "run=skill-trial&run=with-skill"])
def test_a_run_is_not_compared_with_itself(page, mock_platform, console_errors, query):
    assert page.goto(f"{mock_platform.url}/compare?{query}").status == 422
    expect(page.locator("main")).to_contain_text("is given twice")
    console_errors.clear()
