"""A v2 recording, served again, equals what was recorded."""

import json

import pytest

from mockplatform import MockPlatform
from tests.recorded_server import SCENARIOS, load_recording, serve_recorded_runs
from tests.support import Api, build_documents

BUILT_IN_TEXTS = {
    "description": "Checks the reply.",
    "promptTemplate": "Rate the reply.",
    "choiceScores": {"Bad": 0, "Good": 1},
}


@pytest.fixture
def record_seed(cli, tmp_path):
    """Return a function that records a URL into `tmp_path`, and returns the command's output."""

    def record_url(url):
        result = cli("record", url, "-o", tmp_path)
        assert result.exit_code == 0, result.output
        return result.output

    return record_url


def fetch_responses(platform, recording):
    """Return the mock's responses in the shape of `recording`."""
    api, run_path = Api(platform.url, "v2"), f"runs/{recording['run']['data']['id']}"

    def get_response(path):
        return api.call("GET", path, faulty=True)

    trials = [
        trial
        | {key: get_response(f"runResults/{trial['resultId']}/{key}").json() for key in ("taskEvents", "executionData")}
        for trial in recording["trials"]
    ]
    results = get_response(f"{run_path}/results?pageSize=100").json()
    return recording | {
        "run": get_response(run_path).json(),
        "results": results,
        "trials": trials,
        "csv": get_response(f"{run_path}/export").content.decode(),
    }


@pytest.mark.parametrize("scenario", SCENARIOS)
def test_a_real_run_is_served_as_recorded_also_after_a_dump(scenario, record_seed, tmp_path):
    recording = load_recording(scenario)
    with serve_recorded_runs(scenario) as server:
        record_seed(server.url)
    with MockPlatform(tmp_path) as platform, MockPlatform(platform.dump()) as dumped_platform:
        actual = [fetch_responses(platform, recording), fetch_responses(dumped_platform, recording)]
    assert json.dumps(actual, indent=1).splitlines() == json.dumps([recording] * 2, indent=1).splitlines()


def test_a_recording_keeps_costs_and_file_hashes(record_seed, tmp_path):
    trials = [{"response": "Yes.", "cost": 0.25}, {"blocked": True, "cost": 0.5}]
    seed = build_documents({"name": "r", "trials": trials}, models=[{"model": "small"}])
    seed[0]["spec"]["examples"][0]["inputArtifact"] = {"filename": "a.txt", "content": "abc"}
    with MockPlatform(seed, api="v2") as platform:
        record_seed(platform.url)
        path = f"runs/{platform.runs['r'].id}"
    with MockPlatform(tmp_path) as platform:
        api = Api(platform.url, "v2")
        run, results = api.get(path), api.get(f"{path}/results")
    assert run["cost"] == {"total": "0.7500000000", "trials": 2, "pricedTrials": 2}
    assert [result["cost"] for result in results] == ["0.2500000000", None]
    assert run["configSnapshot"]["dataset"]["examples"][0]["inputArtifact"]["contentHash"].startswith("ba7816bf")


def test_a_recording_and_its_dump_keep_the_texts_of_a_built_in_evaluator(record_seed, tmp_path):
    with MockPlatform([{"kind": "evaluator", "name": "SQL", "spec": {"recorded": BUILT_IN_TEXTS}}]) as platform:
        record_seed(platform.url)
    with MockPlatform(tmp_path) as platform, MockPlatform(platform.dump()) as dumped_platform:
        evaluator = Api(dumped_platform.url).get(f"evaluators/{platform.evaluators['SQL'].id}")
    assert {key: evaluator[key] for key in BUILT_IN_TEXTS} == BUILT_IN_TEXTS


def test_an_imported_runs_cost_is_the_sum_of_its_results(cli, tmp_path):
    trials = [{"response": "Yes.", "cost": 0.25}, {"blocked": True, "cost": 0.5}]
    with MockPlatform(build_documents({"name": "r", "trials": trials})) as platform:
        path = f"runs/{platform.runs['r'].id}"
        (tmp_path / "results.json").write_text(json.dumps(Api(platform.url).get(f"{path}/results")))
    cli("import", tmp_path / "results.json", "-o", tmp_path / "seed")
    with MockPlatform(tmp_path / "seed") as platform:
        assert Api(platform.url, "v2").get(path)["cost"] == {"total": "0.2500000000", "trials": 2, "pricedTrials": 1}


def test_record_warns_once_for_a_workflow_that_two_experiments_target(record_seed):
    seed = build_documents(targetAgent="", targetWorkflow="Flow")
    with MockPlatform([*seed, seed[1] | {"name": "other"}]) as platform:
        assert record_seed(platform.url).count("The workflow 'Flow' is a placeholder") == 1
