"""Why a result was back-filled is stored. Its message decides only where nothing else is known."""

import json

import pytest

from mockplatform import MockPlatform
from mockplatform.seeds.diagnostics import SeedError
from mockplatform.seeds.format_1 import infer_backfill
from tests.reports.support import simulate_real_server
from tests.support import Api, build_documents

WORKFLOW = {"targetAgent": "", "targetWorkflow": "Flow"}
MESSAGE = "Run exceeded the budget of its node."
TRIALS_THAT_RAN = [
    {"error": MESSAGE},
    {"error": MESSAGE, "failureKind": "timeout"},
    {"error": "Run cancelled by its owner.", "failureKind": "cancelled"},
    {"errorMessage": MESSAGE, "failureKind": "node_failed"},
    {"errorMessage": MESSAGE, "failureKind": "timeout", "tokens": {"input": 5}},
    {"errorMessage": MESSAGE, "failureKind": "timeout", "backfilledBy": None},
]


def read_rows(platform, run_id):
    return Api(platform.url).get_rows(f"runs/{run_id}/results")


def create_repeat_run(platform):
    platform.next_run("e", like="r")
    (run_id,) = Api(platform.url).trigger(platform.experiments["e"].id)
    return run_id


@pytest.mark.parametrize("trial", TRIALS_THAT_RAN)
def test_a_trial_that_ran_keeps_its_trace_through_a_dump_and_like(trial):
    with MockPlatform(build_documents({"name": "r", "trials": [trial, {"score": 1}]}, **WORKFLOW)) as platform:
        dump = platform.dump()
    with MockPlatform(dump, pace="instant") as loaded:
        run_id = create_repeat_run(loaded)
        assert Api(loaded.url).get(f"runs/{run_id}")["errorMessage"] is None
        assert [bool(row["taskEventsKey"]) for row in read_rows(loaded, run_id)] == [True, True]


@pytest.mark.parametrize("target", [{}, WORKFLOW], ids=["agent", "workflow"])
@pytest.mark.parametrize("ending", ["cancelled", "timed-out", "agent-lost", "failed"])
def test_a_back_filled_result_is_missing_data_and_a_dump_names_its_ending(ending, target):
    with MockPlatform(build_documents({"name": "r", "trials": [{"score": 1}], "ending": ending}, **target)) as platform:
        assert platform.summary("r").pass_rate == 1
        assert [trial.get("backfilledBy") for trial in platform.dump()[-1]["spec"]["trials"]] == [None, ending]


def test_a_workflows_own_timeout_counts_as_a_failure():
    trials = [{"score": 1}, {"error": MESSAGE, "failureKind": "timeout"}]
    with MockPlatform(build_documents({"name": "r", "trials": trials}, **WORKFLOW)) as platform:
        assert platform.summary("r").pass_rate == 0.5


def test_like_repeats_the_ending_whatever_the_runs_message_says():
    run = {"name": "r", "trials": [{"score": 1}], "ending": "failed", "errorMessage": "Run exceeded its quota."}
    with MockPlatform(build_documents(run), pace="instant") as platform:
        assert Api(platform.url).get(f"runs/{create_repeat_run(platform)}")["status"] == "failed"


def test_a_stated_ending_holds_for_any_message():
    trials = [{"score": 1}, {"errorMessage": "Stopped.", "failureKind": "timeout", "backfilledBy": "timed-out"}]
    with MockPlatform(build_documents({"name": "r", "trials": trials}, **WORKFLOW)) as platform:
        assert platform.summary("r").pass_rate == 1


@pytest.mark.parametrize(
    "keys", [{"score": 1}, {"response": "Yes.", "errorMessage": "x"}, {"errorMessage": "x", "tokens": {"input": 5}}]
)
def test_a_trial_that_ran_cannot_be_marked_as_back_filled(keys):
    with pytest.raises(SeedError, match="backfilledBy"):
        MockPlatform(build_documents({"name": "r", "trials": [keys | {"backfilledBy": "failed"}]})).start()


@pytest.mark.parametrize(
    ("message", "failure_kind", "has_run", "expected"),
    [
        (MESSAGE, None, False, "timed-out"),
        (MESSAGE, "timeout", False, "timed-out"),
        (MESSAGE, "timeout", True, None),
        (MESSAGE, "node_failed", False, None),
        ("The run was cancelled.", "cancelled", False, "cancelled"),
        ("Agent error: Run failed", None, False, None),
        (None, None, False, None),
    ],
)
def test_inference_needs_the_message_and_the_kind_of_an_ending_and_no_trace(message, failure_kind, has_run, expected):
    assert infer_backfill(message, failure_kind, has_run=has_run) == expected


@pytest.mark.parametrize("version", ["v1", "v2"])
def test_a_real_servers_row_with_a_trace_is_not_back_filled(cli, mock_platform, version):
    trials = [{"score": 1}, {"error": MESSAGE, "failureKind": "timeout"}]
    run = {"name": "r", "trials": trials, "ending": "timed-out"}
    mock_platform.add_seed(build_documents(run, examples=4, **WORKFLOW))
    simulate_real_server(mock_platform)
    mock_platform.configure(api=version)
    output = cli("view", mock_platform.runs["r"].id, "--json", "--url", mock_platform.url).stdout
    assert json.loads(output)["variants"][0]["passRate"] == 0.5
