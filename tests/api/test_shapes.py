"""How each version serializes empty and unset values, and what a judge adds to its scores."""

import pytest

from tests.support import UNKNOWN_ID, build_documents

SEED = build_documents(
    evaluatorIds=["Closed QA", "Levenshtein"], models=[{"model": "m"}, {"modelConfigId": UNKNOWN_ID}]
)
pytestmark = pytest.mark.mock_platform(SEED, pace="manual", now="2027-01-01T00:00:00Z")


@pytest.fixture
def experiment(mock_platform):
    return mock_platform.experiments["e"].id


@pytest.fixture
def runs(v1, experiment):
    return v1.trigger(experiment)


@pytest.fixture
def finished(v1, runs):
    v1.call("POST", f"/_mock/runs/{runs[0]}/advance", json={}, faulty=True).raise_for_status()
    return f"runs/{runs[0]}"


def test_an_experiments_unset_model_names_are_empty_text_in_v2(v2, experiment):
    assert v2.get(f"experiments/{experiment}")["models"] == [
        {"modelConfigId": None, "model": "m", "alias": ""},
        {"modelConfigId": UNKNOWN_ID, "model": "", "alias": ""},
    ]


def test_an_experiments_empty_description_reads_back_as_null(api, experiment):
    assert api.send("PATCH", f"experiments/{experiment}", {"description": ""})["description"] is None


def test_a_v2_snapshot_has_every_key_and_no_null_collection(v2, runs):
    run = v2.get(f"runs/{runs[0]}")
    model = run["configSnapshot"]["experiment"]["models"][0]
    assert list(model) == ["modelConfigId", "model", "alias", "resolvedModel", "modelConfig"]
    assert run["configSnapshot"]["agent"]["toolsets"] == []
    assert run["evaluatorSnapshot"][1]["choiceScores"] == {}


def test_a_groups_results_give_a_model_config_id_only_if_it_is_a_uuid(v2, runs):
    group = v2.get(f"runs/{runs[0]}")["runGroupId"]
    assert [row["modelConfigId"] for row in v2.get(f"runGroups/{group}/results")] == [UNKNOWN_ID, None]


def test_a_listed_group_is_completed_once_any_run_ends_and_by_id_once_all_do(v2, runs):
    def get_completed_times():
        (row,) = v2.get("runGroups")
        return row["completedTime"], v2.get(f"runGroups/{row['id']}")["completedTime"]

    assert get_completed_times() == (None, None)
    v2.send("PUT", f"runs/{runs[0]}/cancel")
    assert get_completed_times() == ("2027-01-01T00:00:00.000Z", None)
    v2.send("PUT", f"runs/{runs[1]}/cancel")
    assert get_completed_times() == ("2027-01-01T00:00:00.000Z", "2027-01-01T00:00:00.000Z")


def test_an_empty_file_and_a_duration_that_was_not_captured_are_zero_in_v2(v1, v2, mock_platform, experiment):
    example = v2.get(f"datasets/{mock_platform.datasets['d'].id}/examples")[0]["id"]
    assert v2.upload(f"examples/{example}/inputArtifact", "empty.txt", b"").json()["data"]["size"] == 0
    run = v1.trigger(experiment)[0]
    v1.call("POST", f"/_mock/runs/{run}/advance", json={"trials": 1}, faulty=True).raise_for_status()
    v2.send("PUT", f"runs/{run}/cancel")
    answered, backfilled = v2.get(f"runs/{run}/results")
    assert answered["inputArtifact"]["size"] == 0
    assert v2.get(f"runResults/{backfilled['id']}/executionData")["durationSeconds"] == 0


def test_only_a_judge_has_details_and_only_v2_returns_their_empty_keys(v1, v2, finished):
    (judge, heuristic), (judge_in_v2, heuristic_in_v2) = (
        api.get(f"{finished}/results")[0]["scores"] for api in (v1, v2)
    )
    assert "details" not in heuristic
    assert heuristic_in_v2["details"] is None
    assert judge["details"]["decidedBy"] == "llm_judge"
    assert list(judge["details"]["usage"]) == ["llmJudge"]
    assert not {"answer", "escalated", "escalationReason", "providerError"} & set(judge["details"])
    assert judge_in_v2["details"].items() >= {"answer": None, "escalated": False, "providerError": None}.items()
    assert judge_in_v2["details"]["usage"] == {"decision": None, "llmJudge": judge["details"]["usage"]["llmJudge"]}


def test_evaluator_stats_are_a_map_without_zeros_in_v1_and_a_whole_list_in_v2(v1, v2, mock_platform, finished):
    judge = mock_platform.evaluators["Closed QA"].id
    stats = v1.get(finished)["evaluatorStats"]
    usage = stats[judge]["judgeUsage"]
    assert stats == {judge: {"scored": 2, "judgeUsage": usage}}
    unset = {"escalated": 0, "withConfidence": 0, "escalatedPercent": None, "meanConfidence": None}
    assert v2.get(finished)["evaluatorStats"] == [
        {"evaluatorId": judge, "scored": 2, **unset, "judgeUsage": {"decision": None, **usage}}
    ]


@pytest.mark.mock_platform(build_documents({"name": "r", "ending": "failed", "errorMessage": "A secret."}))
def test_a_failed_operation_names_its_run_and_never_returns_the_runs_text(v2, mock_platform, experiment):
    run = v2.get(f"runs/{mock_platform.runs['r'].id}")
    operation = v2.get(f"experiments/{experiment}/operations/{run['runGroupId']}")
    assert run["errorMessage"] == "A secret."
    assert operation["status"] == "failed"
    assert operation["error"] == {"message": "The evaluation run failed.", "errorId": run["id"]}


def test_there_is_no_sample_experiment_unless_the_seed_has_one(api):
    assert api.get_status("GET", "sampleExperiment") == 404


@pytest.mark.mock_platform("fresh-install")
def test_the_sample_experiment_is_served_until_it_is_deleted(api):
    sample = api.get("sampleExperiment")
    assert sample["name"] == "Sample Experiment"
    assert sample["targetAgent"] == "Orchestrator"
    assert sample["isDefault"] is True
    api.send("DELETE", f"experiments/{sample['id']}")
    assert api.get_status("GET", "sampleExperiment") == 404
