"""Adding and scripting runs from Python, in process and against a server."""

import pytest

from mockplatform import Trial, UserError
from mockplatform.seeds.format.run_schemas import TrialSchema
from mockplatform.validation.fields import normalize_key
from tests.support import Api


def test_an_added_run_has_its_trials_and_the_ids_of_its_parts(hosted):
    run = hosted.add_run([Trial(score=1, duration_seconds=7), {"score": 0.49}, Trial(blocked=True)], name="mine")
    api, summary = Api(hosted.url), hosted.summary(run)
    results = api.get(f"runs/{run.id}/results")
    assert run.name == "mine"
    assert run.status == "completed_with_warnings"
    assert summary.pass_rate == 0.5
    assert summary.blocked == 1
    assert [row["id"] for row in results] == run.result_ids
    assert results[0]["durationSeconds"] == 7
    assert api.get(f"experiments/{run.experiment_id}")["datasetId"] == run.dataset_id


def test_a_run_that_was_added_to_an_experiment_can_be_repeated(hosted):
    experiment, api = hosted.add_experiment(["One?", "Two?"], runs_per_example=2), Api(hosted.url)
    hosted.next_run(experiment, like=hosted.add_run(experiment=experiment, ending="failed", after=1))
    assert hosted.experiments[experiment.name].queued_runs == 1
    (run_id,) = api.trigger(experiment.id)
    assert hosted.advance(run_id) == "failed"
    assert len(api.get(f"runs/{run_id}/results")) == 4


@pytest.mark.parametrize(
    ("script", "cause"),
    [
        ({"trials": [Trial(score=1)] * 3}, r"trials\[2\]"),
        ({"ending": "timeout"}, "ending must be one of cancelled, timed-out"),
        ({"ending": "failed", "after": 3}, "after is 3"),
        ({"trials": [{"scroe": 1}]}, "Did you mean 'score'"),
        ({"trials": [Trial(artifacts=[{"filename": "a", "content": b"\xff"}])]}, "bytes as its `base64`"),
    ],
)
def test_a_bad_script_is_rejected_with_its_cause_and_changes_nothing(mock_platform, script, cause):
    experiment = mock_platform.add_experiment(examples=2)
    before = mock_platform.dump()
    with pytest.raises(UserError, match=cause):
        mock_platform.next_run(experiment, **script)
    assert mock_platform.dump() == before
    assert mock_platform.experiments[experiment.name].queued_runs == 0


def test_an_editor_is_offered_exactly_the_keys_of_a_trial():
    assert set(map(normalize_key, Trial.__annotations__)) == set(map(normalize_key, TrialSchema().fields))


@pytest.mark.mock_platform(tokens=["first", "second"])
def test_a_faults_headers_and_the_journals_path_and_token(mock_platform):
    mock_platform.fail("listDatasetsV2", status=302, headers={"Location": "/login"})
    api = Api(mock_platform.url, "v2", token="second")
    assert api.call("GET", "datasets", faulty=True).headers["Location"] == "/login"
    api.get("experiments")
    assert [(entry.status, entry.token_number) for entry in mock_platform.requests(path="*/datasets")] == [(302, 2)]


def test_a_drill_uses_the_scripted_run_but_not_one_that_is_queued_after_a_reset(mock_platform):
    def trigger_run(platform):
        return len(Api(platform.url).trigger(platform.experiments["refund-desk"].id))

    mock_platform.next_run("refund-desk", ending="failed")
    mock_platform.drill(trigger_run, case="key-order")
    mock_platform.verify_used()
    mock_platform.reset()
    mock_platform.next_run("refund-desk", ending="failed")
    with pytest.raises(AssertionError, match="never triggered"):
        mock_platform.verify_used()
    mock_platform.reset()
