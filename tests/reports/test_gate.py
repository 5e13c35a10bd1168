import json
import re

import pytest
import requests

from tests.reports.support import OUTCOMES, build_repeated_run, build_run, get_failure_kinds
from tests.support import build_documents


@pytest.mark.parametrize(
    ("before", "after", "failures"),
    [
        pytest.param("pppppppfff", "bbpppppfff", set(), id="a few blocked examples alone"),
        pytest.param("bpppppffpp", "fpppppffpp", set(), id="blocked in the baseline"),
        pytest.param("ffpppppppp", "bbpppppppf", {"regression"}, id="a real drop behind blocked examples"),
        pytest.param("pppppppppp", "bbbppppppp", {"missing-data"}, id="too many blocked"),
        pytest.param("pppppppppp", "nnnppppppp", {"missing-data"}, id="too many without a verdict"),
        pytest.param("pppppppppp", "ppppppp", {"missing-data"}, id="too few examples"),
        pytest.param("pppppppppp", "bbbbbbbbbb", {"missing-data"}, id="a failed run"),
        pytest.param("pppppppppp", "eppppppppp", {"regression"}, id="an agent error"),
        pytest.param("pppppppppp", "jjjjjppppp", {"missing-data"}, id="a judge's outage"),
        pytest.param("jjpppppppp", "ppfppppppp", {"regression"}, id="a drop behind the baseline's outage"),
        pytest.param("p" * 29 + "f" * 21, "p" * 28 + "f" * 22, set(), id="exactly two points"),
        pytest.param("p" * 49, "p" * 48 + "f", {"regression"}, id="just over two points"),
    ],
)
def test_a_run_fails_on_a_drop_from_its_baseline_or_on_missing_data(cli, seed_file, before, after, failures):
    seed = seed_file(build_documents(build_run("before", before), build_run("after", after), examples=50))
    assert get_failure_kinds(cli("gate", "after", "--baseline", "previous", "--seed", seed, "--json")) == failures


@pytest.mark.parametrize(
    ("letters", "spec", "failures"),
    [
        ("pppppppfff", {}, set()),
        ("ppppppffff", {}, {"threshold"}),
        ("ppppppffbb", {}, set()),
        ("pppppppppp", {"status": "cancelled"}, {"missing-data"}),
        ("f", {"status": "running"}, {"missing-data"}),
        ("", {}, {"missing-data"}),
        ("p", {"recorded": {"progressTotal": 10}}, {"missing-data"}),
        (
            "pppppppppe",
            {"errorMessage": "Timed out", "recorded": {"status": "completed_with_warnings"}},
            {"missing-data"},
        ),
    ],
)
def test_a_run_fails_below_the_threshold_or_on_missing_data(cli, seed_file, letters, spec, failures):
    seed = seed_file(build_documents(build_run("r", letters, **spec), examples=10))
    assert get_failure_kinds(cli("gate", "r", "--threshold", 0.7, "--seed", seed, "--json")) == failures


def test_an_evaluator_without_verdicts_is_missing_data_and_no_regression(cli, seed_file):
    seed = seed_file(build_documents(build_run("r", "pp"), evaluatorIds=["Closed QA", "SQL"]))
    result = cli("gate", "r", "--threshold", 0, "--seed", seed)
    assert result.exit_code == 1
    assert "SQL has no verdicts left. This is missing data, not a regression." in result.stdout


@pytest.mark.parametrize(
    ("before", "after", "failures"),
    [
        pytest.param("ffpppppppp", "nnfppppppp", {"regression"}, id="a drop behind missing verdicts"),
        pytest.param("ppppppffff", "nnppppffff", set(), id="missing verdicts alone"),
        pytest.param("pppppppppp", "pnnnnnnnnn", {"missing-data"}, id="one evaluator measured too little"),
    ],
)
def test_each_evaluator_is_compared_on_the_examples_that_it_judged_in_both(cli, seed_file, before, after, failures):
    runs = [build_run("before", before), build_run("after", after)]
    for trial in (trial for info in runs for trial in info["trials"]):
        trial["scores"] = trial["scores"] | {"SQL": 1}
    seed = seed_file(build_documents(*runs, examples=10, evaluatorIds=["Closed QA", "SQL"]))
    assert get_failure_kinds(cli("gate", "after", "--baseline", "before", "--seed", seed, "--json")) == failures


def test_an_evaluator_under_another_name_matches_by_its_id(cli, seed_file):
    id = "01990000-0000-7000-8000-000000000002"
    recording = build_documents(
        build_run("r", "pp", evaluatorSnapshot=[{"id": id, "name": "unnamed", "type": "llm_judge"}])
    )
    for trial in recording[-1]["trials"]:
        trial["scores"] = {id: 1}
    seed = seed_file([*build_documents(build_run("now", "pf")), {"kind": "evaluator", "name": "Closed QA", "id": id}])
    baseline = seed_file(recording, "recording.json")
    assert get_failure_kinds(cli("gate", "now", "--seed", seed, "--baseline-seed", baseline, "--json")) == {
        "regression"
    }


@pytest.mark.parametrize(
    ("thresholds", "failed"),
    [
        (["closed qa=0.5", "SQL=1", "0.75"], []),
        (["Closed QA=0.51", "SQL=1"], ["Closed QA"]),
        (["0.76", "0"], [None]),
    ],
)
def test_a_threshold_is_for_one_evaluator_or_for_all_and_each_applies(cli, seed_file, thresholds, failed):
    spec = build_run("r", "pf")
    spec["trials"] = [trial | {"scores": trial["scores"] | {"SQL": 1}} for trial in spec["trials"]]
    seed = seed_file(build_documents(spec, evaluatorIds=["Closed QA", "SQL"]))
    result = cli("gate", "r", *(f"--threshold={threshold}" for threshold in thresholds), "--seed", seed, "--json")
    assert [failure["evaluator"] for failure in json.loads(result.stdout)["runs"][0]["failures"]] == failed


def test_a_failure_names_its_worst_examples_and_a_blocked_one_its_credential(cli, seed_file):
    seed = seed_file(
        build_documents(
            build_repeated_run("a", "pp", "pp", "pp"), build_repeated_run("b", "pf", "ff", "bb"), examples=3
        )
    )
    output = cli("gate", "b", "--baseline", "a", "--threshold", 1, "--seed", seed).stdout
    assert re.findall(r"^    Example (.*)", output, re.MULTILINE) == [
        "2. Question 2? (0 of 2 passed)",
        "1. Question 1? (1 of 2 passed)",
        "2. Question 2? (2 of 2 passed before, 0 of 2 now)",
        "1. Question 1? (2 of 2 passed before, 1 of 2 now)",
        "3. Question 3? (0 of 2 trials measured)",
    ]
    assert 'Blocked on a credential (2 trials): Authentication required: tool t needs the credential "c".' in output


def test_the_limits_are_configurable(cli):
    arguments = ("gate", "after-upgrade", "--baseline", "before-upgrade")
    assert [cli(*arguments, "--max-drop", drop).exit_code for drop in (33, 34)] == [1, 0]
    arguments = ("gate", "no-verdict", "--threshold", 1)
    assert [cli(*arguments, "--min-coverage", share).exit_code for share in (0.8, 0.75)] == [1, 0]
    result = cli("gate", "some-blocked", "--threshold", 1, "--min-coverage", 0.75)
    assert result.exit_code == 0
    assert "With a blocked trial: 1." in result.stdout


def test_previous_skips_what_did_not_complete_and_pairs_variants_by_label(cli, seed_file):
    runs = [build_run(f"{group}-{model}", letters, group=group, model=model) for group, model, letters in [
        ("one", "a", "pp"), ("one", "b", "ff"), ("lost", "a", "bb"), ("lost", "b", "ff"),
        ("two", "b", "ff"), ("two", "a", "pf"),
    ]]  # fmt: skip
    gates = json.loads(
        cli("gate", "two", "--baseline", "previous", "--seed", seed_file(build_documents(*runs)), "--json").stdout
    )
    assert [(gate["baseline"]["name"], gate["passed"]) for gate in gates["runs"]] == [
        ("lost-b", True),
        ("one-a", False),
    ]


def test_a_recorded_baseline_matches_evaluators_by_name_and_examples_by_prompt(cli, seed_file):
    recording = build_documents(build_run("recorded", "fp"))
    recording[0]["spec"] |= {"id": "01990000-0000-7000-8000-000000000001"}
    recording[0]["spec"]["examples"].reverse()
    recording.append({"kind": "evaluator", "name": "Closed QA", "id": "01990000-0000-7000-8000-000000000002"})
    seeds = (
        "--seed",
        seed_file(build_documents(build_run("r", "ff"))),
        "--baseline-seed",
        seed_file(recording, "recording.json"),
    )
    (gate,) = json.loads(cli("gate", "r", *seeds, "--json").stdout)["runs"]
    assert gate["evaluators"]["Closed QA"]["changePoints"] == -50
    assert gate["examples"]["remaining"] == 2
    assert [example["prompt"] for example in gate["regressed"]] == ["Question 1?"]


def test_coverage_counts_measured_against_planned_trials(cli, seed_file):
    unscored = {"response": "a", "scores": {}}
    trials = [{"example": n, **trial} for n in range(1, 11) for trial in [OUTCOMES["p"], *[unscored] * 9]]
    seed = seed_file(build_documents({"name": "r", "trials": trials}, examples=10))
    result = cli("gate", "r", "--threshold", 1, "--min-coverage", 1, "--seed", seed)
    assert result.exit_code == 1
    assert "10 of 100 planned trials have a verdict" in result.stdout


def test_a_run_that_stopped_is_held_to_the_examples_that_it_was_to_have(cli, seed_file):
    seed = seed_file(build_documents(build_run("r", "p", status="failed", errorMessage="Lost"), examples=3))
    assert "Examples: 1 of 3 remain." in cli("gate", "r", "--threshold", 0, "--seed", seed).stdout


def test_a_recorded_baseline_may_have_the_id_of_the_run(cli, seed_file):
    old = seed_file(build_documents(build_run("older", "pf"), build_run("nightly", "pp")), "old.json")
    new = seed_file(build_documents(build_run("older", "pf"), build_run("nightly", "pf")), "new.json")
    assert get_failure_kinds(cli("gate", "nightly", "--seed", new, "--baseline-seed", old, "--json")) == {"regression"}


def test_previous_goes_by_time_on_a_live_mock(cli, mock_platform):
    mock_platform.add_seed(
        build_documents(build_run("june", "pf", startedAt="2026-06-01"), build_run("may", "pp", startedAt="2026-05-01"))
    )
    mock_platform.add_seed({"kind": "run", "experiment": "e", **build_run("april", "ff", startedAt="2026-04-01")})
    assert "june against may" in cli("gate", "june", "--baseline", "previous", "--url", mock_platform.url).stdout
    assert f"run={mock_platform.runs['may'].id}" in requests.get(f"{mock_platform.url}/runs/june").text


@pytest.mark.parametrize("edit", [{"prompt": "Another question?"}, {"expectedResponse": "Another answer."}])
def test_an_edited_example_is_left_out_and_counted(cli, seed_file, edit):
    before, after = build_run("before", "ppppp"), build_run("after", "fpppp")
    before["trials"][0]["expectedResponse"] = "An answer."
    after["trials"][0] |= edit
    seed = ("--seed", seed_file(build_documents(before, after, examples=5)))
    result = cli("gate", "after", "--baseline", "before", *seed)
    assert result.exit_code == 0
    assert "edited prompt or expected answer: 1." in result.stdout
    output = cli("compare", "before", "after", *seed).stdout
    assert "leave out 1 example whose prompt or expected answer was edited" in output
    assert "Of the 4 examples that both runs measured, 0 regressed" in output


def test_last_does_not_pass_on_an_older_run_while_a_newer_is_unfinished(cli, seed_file):
    seed = seed_file(build_documents(build_run("old", "pp"), build_run("new", "p", status="running")))
    assert get_failure_kinds(cli("gate", "--last", "--threshold", 0, "--seed", seed, "--json")) == {"missing-data"}


def test_a_group_can_be_held_to_one_of_its_variants(cli, mock_platform):
    arguments = ("gate", "skill-trial", "--baseline", "without-skill", "--url", mock_platform.url, "--json")
    runs = json.loads(cli(*arguments).stdout)["runs"]
    assert [info["baseline"] and info["baseline"]["name"] for info in runs] == [None, "without-skill"]


@pytest.mark.slow
def test_a_mock_is_gated_through_the_platforms_api(cli, mock_platform):
    mock_platform.fail("listRunResults", status=500, retry_after=0, times=None)
    result = cli("gate", "all-passed", "--threshold", 0, "--url", mock_platform.url)
    assert result.exit_code == 2
    assert "500" in result.stderr
