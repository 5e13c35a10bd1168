"""A dump serves what its mock served, and holds nothing that the loader would derive."""

import pytest

from mockplatform import MockPlatform
from tests.support import Api, build_documents, fetch_all_responses


def get_run_spec(platform, name):
    return next(
        document["spec"] for document in platform.dump() if (document["kind"], document["name"]) == ("run", name)
    )


@pytest.mark.parametrize("target", [{}, {"targetAgent": "", "targetWorkflow": "Flow"}], ids=["agent", "workflow"])
def test_triggered_runs_of_every_ending_serve_the_same_bytes(target):
    decision = {"type": "decision", "model": "m", "question": {"type": "boolean", "instructions": "Is it right?"}}
    seed = build_documents(evaluatorIds=["Closed QA", "decides", "Workflow Path"], **target)
    seed[0]["spec"]["examples"][1] |= {"inputData": {"n": 1}, "expectedPath": {"nodes": {"a": "failed", "b": "ran"}}}
    with MockPlatform([*seed, {"kind": "evaluator", "name": "decides", "spec": decision}], pace="instant") as platform:
        api, endings = Api(platform.url), ("cancelled", "timed-out", "agent-lost", "failed", "not-started", "never")
        for script in [{"quality": 0}, {"judgeDown": True}, *({"ending": ending} for ending in endings)]:
            assert api.get_status("POST", "/_mock/experiments/e/next-run", json=script, faulty=True) == 204
            api.trigger(platform.experiments["e"].id)
        dump, served = platform.dump(), [fetch_all_responses(platform, version) for version in ("v1", "v2")]
    with MockPlatform(dump) as again:
        assert [fetch_all_responses(again, version) for version in ("v1", "v2")] == served
        assert again.dump() == dump


def test_details_statistics_and_a_path_that_would_be_derived_are_left_out():
    seed = build_documents(
        {"name": "r", "trials": [{"response": "Yes.", "score": 1}]}, targetAgent="", targetWorkflow="Flow"
    )
    with MockPlatform(seed) as platform:
        spec = get_run_spec(platform, "r")
    assert spec["trials"] == [{"example": 1, "response": "Yes.", "durationSeconds": 2.5, "scores": {"Closed QA": 1}}]
    assert "recorded" not in spec


def test_a_recorded_score_gains_no_details_even_if_its_id_is_the_default():
    def fetch_score_and_dump(seed):
        with MockPlatform(seed) as platform:
            return Api(platform.url).get(f"runs/{platform.runs['r'].id}/results")[0]["scores"][0], platform.dump()

    derived, _ = fetch_score_and_dump(build_documents({"name": "r", "trials": [{"score": 1}]}))
    recorded, dump = fetch_score_and_dump(
        build_documents({"name": "r", "trials": [{"score": {"score": 1, "id": derived["id"]}}]})
    )
    assert "details" in derived
    assert "details" not in recorded
    assert fetch_score_and_dump(dump)[0] == recorded


def test_an_unfinished_run_keeps_its_options():
    options = {"ending": "timed-out", "after": 3, "judgeDown": ["Factuality"], "quality": 1}
    run = {"name": "r", "status": "running", "trials": [{"score": 1}], **options}
    with MockPlatform(build_documents(run, examples=4, evaluatorIds=["Closed QA", "Factuality"])) as platform:
        assert options.items() <= get_run_spec(platform, "r").items()
        dump = platform.dump()
    with MockPlatform(dump) as again:
        assert again.advance(again.runs["r"]) == "completed_with_warnings"
        rows = Api(again.url).get(f"runs/{again.runs['r'].id}/results")
    assert [[score["score"] for score in row["scores"] or ()] for row in rows] == [[1, 0], [1, 0], [1, 0], []]


def test_a_dump_loads_although_its_unfinished_run_has_lost_the_trials_before_its_ending():
    with MockPlatform(build_documents({"name": "r", "status": "pending", "ending": "failed", "after": 2})) as platform:
        dump = platform.dump()
    next(document for document in dump if document["kind"] == "dataset")["spec"]["examples"].pop()
    with MockPlatform(dump) as again:
        assert again.advance(again.runs["r"]) == "failed"
