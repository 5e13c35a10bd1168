import json

import pytest

from tests.reports.support import build_repeated_run, build_run, get_failure_kinds
from tests.support import build_documents

CONFIDENT = ("--baseline", "previous", "--confidence", 0.95)


def test_the_default_rule_fails_and_prints_the_p_value(cli, seed_file):
    seed = seed_file(build_documents(build_run("a", "pppppp"), build_run("b", "ffpppp"), examples=6))
    result = cli("gate", "b", "--baseline", "a", "--seed", seed)
    assert result.exit_code == 1
    assert "dropped 33.33 points (allowed drop 2, p-value 0.25)." in result.stdout


@pytest.mark.parametrize(
    ("before", "after", "options", "failures"),
    [
        pytest.param("p" * 10, "f" * 4 + "p" * 6, (), set(), id="a p-value of 1 in 16"),
        pytest.param("p" * 10, "f" * 5 + "p" * 5, (), {"regression"}, id="a p-value of 1 in 32"),
        pytest.param("p" * 10, "f" * 5 + "p" * 5, ("--max-drop", 50), set(), id="significant, within the limit"),
        pytest.param("p" * 10, "f" * 4 + "p" * 6, ("--threshold", 0.7), {"threshold"}, id="a threshold stays strict"),
        pytest.param("p" * 10, "b" * 3 + "p" * 7, (), {"missing-data"}, id="coverage stays strict"),
        pytest.param("pppp", "ffff", (), {"missing-data"}, id="too few examples to show a drop to zero"),
        pytest.param("pppp", "pppp", (), {"missing-data"}, id="too few examples, even unchanged"),
        pytest.param("ppppffffff", "p" * 10, (), {"missing-data"}, id="too few passes in the baseline"),
        pytest.param("p" * 10, "p" * 10, ("--max-drop", 100), {"missing-data"}, id="a limit that no drop exceeds"),
    ],
)
def test_a_drop_fails_only_if_it_is_over_the_limit_and_significant(cli, seed_file, before, after, options, failures):
    seed = seed_file(build_documents(build_run("a", before), build_run("b", after), examples=10))
    assert get_failure_kinds(cli("gate", "b", *CONFIDENT, *options, "--seed", seed, "--json")) == failures


def test_a_p_value_of_exactly_one_in_twenty_is_significant(cli, seed_file):
    seed = seed_file(build_documents(build_repeated_run("a", "ppp", "ppp"), build_repeated_run("b", "fff", "ppp")))
    assert get_failure_kinds(cli("gate", "b", *CONFIDENT, "--seed", seed, "--json")) == {"regression"}


def test_a_pass_names_the_insignificant_drop_and_the_smallest_detectable_drop(cli, seed_file):
    seed = seed_file(build_documents(build_run("a", "p" * 10), build_run("b", "f" + "p" * 9), examples=10))
    output = " ".join(cli("gate", "b", *CONFIDENT, "--seed", seed).stdout.split())
    assert "Smallest detectable drop Closed QA 90% (9 of 10) 100% (10 of 10) -10.0pp 50.0pp" in output
    assert "p-value 0.5). That is not significant, so it is no failure. Passed." in output


@pytest.mark.parametrize(
    ("evaluators", "models", "smallest"),
    [
        (["Closed QA"], "x", 50),
        (["Closed QA", "SQL"], "x", 60),
        (["Closed QA"], "xy", 60),
        (["Closed QA", "SQL"], "xy", 70),
    ],
)
def test_every_evaluator_of_every_variant_shares_the_false_alarms(cli, seed_file, evaluators, models, smallest):
    def run_gate(lost):
        scores = {"old": [1] * 10, "new": [0] * lost + [1] * (10 - lost)}
        runs = [
            {"name": group + model, "group": group, "model": model, "trials": [{"score": score} for score in values]}
            for group, values in scores.items()
            for model in models
        ]
        seed = seed_file(build_documents(*runs, examples=10, evaluatorIds=evaluators))
        return cli("gate", "new", *CONFIDENT, "--seed", seed, "--json")

    passing = run_gate(smallest // 10 - 1)
    assert get_failure_kinds(passing) == set()
    assert get_failure_kinds(run_gate(smallest // 10)) == {"regression"}
    assert json.loads(passing.stdout)["runs"][0]["evaluators"]["Closed QA"]["smallestFallPoints"] == smallest


def test_previous_skips_a_significant_drop_and_replaces_a_baseline_too_weak_to_show_one(cli, seed_file):
    runs = [
        build_run("weak", "ppffffff"),
        build_run("good", "p" * 8),
        build_run("bad", "f" * 8),
        build_run("retry", "f" * 8),
    ]
    result = cli("gate", "retry", *CONFIDENT, "--seed", seed_file(build_documents(*runs, examples=8)))
    assert result.exit_code == 1
    assert "Gate: retry against good" in result.stdout
