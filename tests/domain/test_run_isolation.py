"""A run depends only on what it was triggered with."""

import pytest

from mockplatform import MockPlatform
from tests.support import Api, build_documents

OTHER_DATASET = {"kind": "dataset", "name": "other", "spec": {"examples": [{"prompt": "Is it another?"}]}}
SEED = [*build_documents(examples=3, runsPerExample=1, maxWorkers=2), OTHER_DATASET]


@pytest.fixture
def platform():
    with MockPlatform(SEED, pace="manual", now="2026-01-01") as platform:
        yield platform


def patch_experiment(platform, **changes):
    assert Api(platform.url).get_status("PATCH", f"experiments/{platform.experiments['e'].id}", json=changes) == 200


def trigger_run(platform):
    (run_id,) = Api(platform.url).trigger(platform.experiments["e"].id)
    return run_id


def read_outcome(platform, run_id):
    api = Api(platform.url)
    run = api.get(f"runs/{run_id}")
    keys = ("status", "progressCurrent", "progressTotal", "summaryScores", "errorMessage")
    return [run[key] for key in keys], api.get_rows(f"runs/{run_id}/results")


@pytest.mark.parametrize("script", [{}, {"ending": "timed-out", "after": 0}], ids=["completed", "timed-out"])
@pytest.mark.parametrize(
    "field", ["runsPerExample", "maxWorkers", "datasetId", "targetAgent", "evaluatorIds", "models", "name"]
)
def test_a_patch_of_the_experiment_does_not_change_a_triggered_run(platform, field, script):
    def run_after_patch(*fields):
        platform.reset()
        changes = {
            "runsPerExample": 10,
            "maxWorkers": 1,
            "datasetId": platform.datasets["other"].id,
            "targetAgent": "OtherAgent",
            "evaluatorIds": [platform.evaluators["Factuality"].id],
            "models": [{"model": "other"}],
            "name": "renamed",
        }
        platform.next_run("e", **script)
        run_id = trigger_run(platform)
        for name in fields:
            patch_experiment(platform, **{name: changes[name]})
        platform.advance(run_id)
        return read_outcome(platform, run_id)

    assert run_after_patch(field) == run_after_patch()


def test_a_dumped_run_keeps_the_trial_count_of_its_trigger(platform):
    run_id = trigger_run(platform)
    patch_experiment(platform, runsPerExample=10)
    with MockPlatform(platform.dump()) as loaded:
        loaded.advance(run_id)
        assert read_outcome(loaded, run_id)[0][1:3] == [3, 3]


@pytest.mark.parametrize("value", [0, 10**9])
def test_a_snapshot_value_out_of_range_defaults_to_the_experiments(platform, value):
    run_id = trigger_run(platform)
    patch_experiment(platform, description="Changed.")
    dump = platform.dump()
    dump[-1]["spec"]["configSnapshot"]["experiment"] |= {"runs_per_example": value, "max_workers": value}
    with MockPlatform(dump) as loaded:
        loaded.advance(run_id)
        assert read_outcome(loaded, run_id)[0][1:3] == [3, 3]


def test_scripted_trials_beyond_runs_per_example_count_against_max_attempts():
    with MockPlatform(build_documents(examples=1, runsPerExample=10), max_attempts=5) as platform:
        platform.next_run("e", trials=[{"score": 1}] * 10)
        patch_experiment(platform, runsPerExample=1)
        response = Api(platform.url).call("POST", f"experiments/{platform.experiments['e'].id}/trigger", json={})
    assert "This run would make 10 attempts" in response.text


def test_the_dataset_of_an_active_run_cannot_be_deleted_until_the_run_ends(platform):
    api, path = Api(platform.url), f"datasets/{platform.datasets['d'].id}"
    run_id = trigger_run(platform)
    patch_experiment(platform, datasetId=platform.datasets["other"].id)
    assert "DATASET_HAS_ACTIVE_RUNS" in api.call("DELETE", path).text
    platform.advance(run_id)
    assert api.get_status("DELETE", path) == 204


@pytest.mark.parametrize("script", [{}, {"ending": "timed-out", "after": 2}], ids=["no ending", "timed-out"])
@pytest.mark.parametrize("finished_count", [0, 1])
def test_a_run_whose_examples_were_all_deleted_fails(platform, finished_count, script):
    api, path = Api(platform.url), f"datasets/{platform.datasets['d'].id}/examples"
    platform.next_run("e", **script)
    run_id = trigger_run(platform)
    if finished_count:
        platform.advance(run_id, finished_count)
    for example in api.get_rows(path):
        assert api.get_status("DELETE", f"examples/{example['id']}") == 204
    assert platform.advance(run_id) == "failed"
    assert api.get(f"runs/{run_id}")["errorMessage"].startswith("Run exceeded" if script else "Could not load")


def test_the_next_run_after_loading_a_dump_equals_the_next_run_without_it(platform):
    def run_next(platform):
        run_id = trigger_run(platform)
        platform.advance(run_id)
        return [(row["agentResponse"], row["durationSeconds"]) for row in read_outcome(platform, run_id)[1]]

    first = run_next(platform)
    with MockPlatform(platform.dump(), pace="manual") as loaded:
        assert run_next(loaded) == run_next(platform) != first
