import json
import random
import re
from functools import cache

import pytest

from mockplatform.cli import sources
from mockplatform.reports.analysis.gate_evaluator import GateEvaluator
from mockplatform.reports.analysis.limits import Limits
from tests.reports.support import build_repeated_run, build_run, get_failure_kinds, simulate_real_server
from tests.support import build_documents

PREVIOUS = ("--baseline", "previous")
TWO_EVALUATORS = ["Closed QA", "SQL"]


@pytest.fixture
def gate(cli, seed_file):
    """Gates the last of `runs` against `previous`."""

    def run_gate(runs, *options, **experiment):
        seed = seed_file(build_documents(*runs, **{"examples": 26, **experiment}))
        return cli("gate", runs[-1]["name"], *PREVIOUS, "--seed", seed, "--json", *options)

    return run_gate


def build_history(*outcomes):
    return [build_run(f"r{index}", letters) for index, letters in enumerate(outcomes)]


def build_scored_run(name, scores_by_evaluator, **spec):
    rows = zip(*scores_by_evaluator.values(), strict=True)
    trials = [
        {"example": number, "response": "a", "scores": dict(zip(scores_by_evaluator, row, strict=True))}
        for number, row in enumerate(rows, 1)
    ]
    return {"name": name, "trials": trials, **spec}


def parse_gate(result):
    return json.loads(result.stdout)["runs"][0]


def get_baseline_names(result):
    return [baseline["name"] for baseline in parse_gate(result)["baselineRuns"]]


@pytest.mark.parametrize(
    ("evaluators", "options", "expected"),
    [(["Closed QA"], (), 29.217), (TWO_EVALUATORS, (), 33.413), (["Closed QA"], ("--max-drop", 0.5), 0.5)],
)
@pytest.mark.parametrize("outcomes", ["ppp", "pff"])
def test_the_allowed_drop_depends_on_the_baselines_variance_alone(gate, evaluators, options, expected, outcomes):
    runs = [build_repeated_run("old", *["ppf"] * 10), build_repeated_run("new", *[outcomes] * 10)]
    rates = parse_gate(gate(runs, *options, evaluatorIds=evaluators))["evaluators"]["Closed QA"]
    assert rates["allowedDropPoints"] == pytest.approx(expected, abs=0.001)


def test_an_unchanged_agent_rarely_fails_forty_consecutive_gates(seed_file):
    rng = random.Random(1)
    probabilities = [rng.betavariate(3, 1) for _ in range(20)]
    runs = [
        build_repeated_run(
            f"r{index}", *(rng.choices("pf", [probability, 1 - probability], k=3) for probability in probabilities)
        )
        for index in range(41)
    ]
    with sources.open_source([str(seed_file(build_documents(*runs, examples=20)))]) as source:
        source.read_variant = cache(source.read_variant)
        gate_evaluator = GateEvaluator(Limits(), "previous", source, recording=None, allow_first=False)
        gates = [
            gate for info in source.list_runs()[1:] for gate in gate_evaluator.evaluate([source.read_variant(info.id)])
        ]
    assert sum(gate.passed for gate in gates) >= 38


def test_each_evaluator_has_its_own_pool(gate):
    low, high = [1] * 8 + [0] * 12, [1] * 20
    runs = [
        build_scored_run("first", {"Closed QA": low, "SQL": high}),
        *(build_scored_run(f"r{index}", {"Closed QA": high, "SQL": [0] + [1] * 19}) for index in range(5)),
        build_scored_run("last", {"Closed QA": low, "SQL": high}),
    ]
    result = gate(runs, evaluatorIds=TWO_EVALUATORS)
    assert get_failure_kinds(result) == {"regression"}
    assert parse_gate(result)["evaluators"]["Closed QA"]["changePoints"] == -60


@pytest.mark.parametrize(
    ("outcomes", "expected"),
    [
        pytest.param(["pp", *["ff"] * 11], {"regression"}, id="eleven retries"),
        pytest.param(["pp", *["ff"] * 100], {"regression"}, id="the oldest of 100 runs"),
        pytest.param(["pp", *["ff"] * 101], set(), id="older than 100 runs"),
        pytest.param(["pp", *["jj"] * 100, "ff", "ff"], {"regression"}, id="outages do not count towards 100"),
        pytest.param(["nn", "pp", "pb", "ff", "ff"], {"regression"}, id="low coverage is skipped"),
        pytest.param(["p" * 20, "p" * 26], set(), id="added examples"),
        pytest.param(["p" * 20, "p" * 26, "p" * 20 + "f" * 6], {"regression"}, id="added examples join the pool"),
        pytest.param(["p" * 20, "p" * 20 + "b" * 6], {"missing-data"}, id="added examples that are blocked"),
        pytest.param(["pp", "bb" + "p" * 24], {"missing-data"}, id="only added examples are measured"),
        pytest.param(["p" * 26, "p" * 20, "p" * 20], {"missing-data"}, id="removed examples, retried"),
        pytest.param(["p" * 26, "p" * 22, "p" * 18], set(), id="only the newest run's examples are planned"),
    ],
)
def test_the_verdict_depends_on_the_history(gate, outcomes, expected):
    assert get_failure_kinds(gate(build_history(*outcomes))) == expected


def test_a_run_that_ended_with_an_error_is_not_pooled(gate):
    broken = build_run("broken", "ff", errorMessage="Timed out", recorded={"status": "completed_with_warnings"})
    assert get_baseline_names(gate([broken, build_run("good", "pp"), build_run("new", "pp")])) == ["good"]


def test_examples_that_the_baseline_planned_without_results_are_not_new(gate):
    runs = [build_run("old", "p", recorded={"progressTotal": 10}), build_run("new", "p" + "f" * 9)]
    assert get_failure_kinds(gate(runs, "--baseline", "old")) == {"missing-data"}


def test_the_pool_keeps_its_latest_ten_runs(gate):
    assert get_baseline_names(gate(build_history(*["pp"] * 13))) == [f"r{index}" for index in range(2, 12)]


@pytest.mark.parametrize(("pass_count", "expected"), [(9, ["r0", "r1"]), (10, ["r1"])])
def test_an_improvement_of_over_three_standard_errors_replaces_the_pool(gate, pass_count, expected):
    improved = "p" * pass_count + "f" * (16 - pass_count)
    assert get_baseline_names(gate(build_history("f" * 16, improved, improved))) == expected


def test_an_edited_example_is_compared_only_with_its_own_revision(gate):
    runs = build_history("fpppp", "fpppp", "ppppp", "fpppp")
    for spec in runs[2:]:
        spec["trials"][0]["prompt"] = "An easier question?"
    assert parse_gate(gate(runs))["evaluators"]["Closed QA"]["changePoints"] == -20


def test_a_removed_evaluator_fails_retries_until_it_is_accepted(gate):
    snapshot = [{"id": "01990000-0000-7000-8000-000000000002", "name": "Removed", "type": "heuristic"}]
    runs = [
        build_scored_run("old", {snapshot[0]["id"]: [1, 1]}, evaluatorSnapshot=snapshot),
        *build_history("pp", "pp"),
    ]
    assert get_failure_kinds(gate(runs)) == {"missing-data"}
    assert get_failure_kinds(gate(runs, "--since", "r0")) == set()


@pytest.mark.parametrize(("options", "expected"), [((), {"regression"}), (("--metric", "pass-rate"), set())])
def test_a_drop_in_the_mean_score_fails_although_every_trial_passes(gate, options, expected):
    scores = {"old": 1, "new": {"score": 0.5, "passed": True}}
    runs = [build_scored_run(name, {"Closed QA": [score] * 4}) for name, score in scores.items()]
    assert get_failure_kinds(gate(runs, *options)) == expected


@pytest.mark.parametrize(("outcomes", "expected"), [("fff", {"missing-data"}), ("pff", set())])
def test_a_drop_to_zero_never_passes_within_the_allowed_drop(gate, outcomes, expected):
    assert (
        get_failure_kinds(
            gate([build_repeated_run("old", "pff", "ppf"), build_repeated_run("new", outcomes, outcomes)])
        )
        == expected
    )


def test_retries_of_a_drop_to_zero_do_not_replace_a_noisy_baseline(gate):
    runs = [
        build_repeated_run("old", "pff", "ppf"),
        *(build_repeated_run(f"r{index}", "fff", "fff") for index in range(12)),
    ]
    assert get_failure_kinds(gate(runs)) == {"missing-data"}


def test_a_regression_with_one_trial_of_each_example_advises_more_trials(cli, seed_file):
    result = cli("gate", "r1", *PREVIOUS, "--seed", seed_file(build_documents(*build_history("pp", "pf"))))
    assert "Set runsPerExample to 3." in result.stdout


@pytest.mark.parametrize("is_real", [False, True])
def test_the_since_option_that_a_failure_prints_accepts_that_drop_and_no_later_one(cli, mock_platform, is_real):
    mock_platform.add_seed(build_documents(build_run("good", "pp")))
    if is_real:
        simulate_real_server(mock_platform)
    options = (*PREVIOUS, "--url", mock_platform.url)

    def trigger_run(scores, *extra_options):
        mock_platform.next_run("e", trials=[{"score": score} for score in scores])
        return cli("run", "e", *options, *extra_options)

    since = re.search(r"add (--since) (\S+)", trigger_run([1, 0]).stdout).groups()
    assert "--since accepts this run" in cli("gate", since[1], *options, *since).stdout
    assert trigger_run([1, 0], *since).exit_code == 0
    assert trigger_run([0, 0], *since).exit_code == 1


def test_since_reads_more_than_a_hundred_runs(gate):
    assert get_failure_kinds(gate(build_history("pp", *["ff"] * 101), "--since", "r0")) == {"regression"}


@pytest.mark.parametrize(
    ("since", "message"),
    [
        ("unknown", "There is no run or group"),
        ("all-passed", "is not a completed run of the experiment 'e'"),
        ("stopped", "is not a completed run of the experiment 'e'"),
        ("outage", "is below --min-coverage"),
        ("later", "is newer than the gated run"),
    ],
)
def test_since_rejects_a_run_that_cannot_start_the_pool(cli, seed_file, since, message):
    runs = [build_run("stopped", "pp", status="cancelled"), build_run("outage", "pj"), *build_history("ff", "ff")]
    seed = seed_file(build_documents(*runs, build_run("later", "ff")))
    result = cli("gate", "r1", *PREVIOUS, "--since", since, "--seed", "demo", "--seed", seed)
    assert result.exit_code == 2
    assert message in result.stderr


def test_run_checks_since_before_it_triggers(cli, mock_platform):
    mock_platform.add_seed(build_documents(build_run("good", "pp")))
    assert cli("run", "e", *PREVIOUS, "--since", "all-passed", "--url", mock_platform.url).exit_code == 2
    assert mock_platform.requests("triggerExperiment") == []


@pytest.mark.parametrize(("since", "expected"), [("2a", [True, False]), ("2", [True, True])])
def test_since_accepts_only_the_variants_that_it_names(cli, seed_file, since, expected):
    outcomes = {"1": "pp", "2": "pf", "3": "pf"}
    runs = [build_run(group + model, outcomes[group], group=group, model=model) for group in outcomes for model in "ab"]
    result = cli("gate", "3", *PREVIOUS, "--since", since, "--seed", seed_file(build_documents(*runs)), "--json")
    assert [gate["passed"] for gate in json.loads(result.stdout)["runs"]] == expected


def test_a_recording_accepts_the_drop_in_its_newest_run(gate, seed_file):
    recording = seed_file(build_documents(*build_history("pp", "pf")), "recording.json")
    assert get_failure_kinds(gate([build_run("new", "pf")], "--baseline-seed", recording)) == set()


def test_a_recording_of_the_gated_run_does_not_accept_it(gate, seed_file):
    runs = build_history("pp", "pf")
    recording = seed_file(build_documents(*runs, examples=26), "recording.json")
    assert get_failure_kinds(gate(runs, "--baseline-seed", recording)) == {"regression"}


@pytest.mark.parametrize(
    ("options", "exit_code", "message"),
    [
        ((), 2, "--last needs --experiment: e, other"),
        (("--experiment", "E"), 1, "Gate: bad"),
        (("--experiment", "other"), 0, "Gate: good"),
        (("--experiment", "othr"), 2, "Did you mean 'other'?"),
    ],
)
def test_last_needs_an_experiment_if_several_have_runs(cli, seed_file, options, exit_code, message):
    seed = build_documents(build_run("bad", "ff"))
    seed += [seed[1] | {"name": "other"}, {"kind": "run", "experiment": "other", **build_run("good", "pp")}]
    result = cli("gate", "--last", "--threshold", 1, "--seed", seed_file(seed), *options)
    assert result.exit_code == exit_code
    assert message in result.output


@pytest.mark.parametrize(
    ("options", "message"),
    [
        (("--threshold", 0, "--since", "r"), "--since needs --baseline previous"),
        (("--baseline-seed", "demo", "--since", "r"), "--since needs --baseline previous"),
        (("--threshold", 0, "--metric", "pass-rate"), "--metric needs --baseline"),
        (("--threshold", 0, "--experiment", "e"), "--experiment needs --last"),
    ],
)
def test_an_option_that_would_have_no_effect_is_rejected(cli, options, message):
    assert message in cli("gate", "all-passed", *options).stderr
