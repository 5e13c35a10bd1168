"""JUnit names are unique within a file, and equal from one build to the next."""

from xml.etree import ElementTree

import pytest

from mockplatform.output import junit
from tests.reports.support import build_run
from tests.support import build_documents


def parse_names(xml):
    return [(case.get("classname"), case.get("name")) for case in ElementTree.fromstring(xml).iter("testcase")]


@pytest.fixture
def get_names(cli, tmp_path):
    def run_and_parse(*arguments):
        cli(*arguments, "--junit", tmp_path / "junit.xml")
        return parse_names((tmp_path / "junit.xml").read_bytes())

    return run_and_parse


def test_two_runs_of_one_model_have_different_names(get_names, seed_file):
    seed = seed_file(
        build_documents(build_run("a", "pp", group="g", model="m"), build_run("b", "ff", group="g", model="m"))
    )
    assert get_names("gate", "g", "--threshold", 1, "--seed", seed) == [
        ("e: m", "Overall rate and coverage"),
        ("e: m", "Closed QA"),
        ("e: m", "Overall rate and coverage (2)"),
        ("e: m", "Closed QA (2)"),
    ]


@pytest.mark.parametrize(
    "names", [["a", "a", "a (2)"], ["\x1b", "\\x1b"], [f"{'x' * 700}{n}{'x' * 700}" for n in "12"]]
)
def test_names_are_unique_after_escaping_and_truncation(names):
    xml = junit.render_junit([junit.JUnitCase("suite", name) for name in names])
    assert len(set(parse_names(xml))) == len(names)


@pytest.mark.mock_platform(seed=build_documents(build_run("a", "pp")), pace="instant")
def test_names_hold_no_date_id_or_run_name(get_names, mock_platform, v1):
    for _ in range(2):
        assert get_names("run", "e", "--url", mock_platform.url) == [("e", "Run completed")]
        mock_platform.advance_clock(3600)
    runs = v1.call("GET", f"experiments/{mock_platform.experiments['e'].id}/runs").json()["data"]
    assert get_names("compare", *(run["id"] for run in runs), "--url", mock_platform.url) == [
        ("compare: e", "run 2 against run 1"),
        ("compare: e", "run 3 against run 1"),
    ]


def test_compare_names_the_runs_of_a_group_by_their_variants(get_names, seed_file):
    runs = [build_run(f"{group}-{model}", "pp", group=group, model=model) for group in ("old", "new") for model in "ab"]
    assert get_names("compare", "old", "new", "--seed", seed_file(build_documents(*runs))) == [
        ("compare: e", "a against a"),
        ("compare: e", "b against b"),
    ]
