"""A stored format 1 seed loads completely. Never edit the seed or the expected values."""

import json
from hashlib import sha256
from urllib.request import urlopen

import pytest

from tests import conftest, support
from tests.support import SEEDS, fetch_all_responses, read_directory

SEED = SEEDS / "format-1"
ID = "01990000-0000-7000-8000-000000000"

pytestmark = pytest.mark.mock_platform(seed=SEED, pace="instant")


@pytest.fixture(autouse=True)
def _every_response_keeps_the_contract(monkeypatch):
    """Validate every response, except for the `details` of one recorded score, which are served verbatim."""
    validate = support.list_violations

    def list_violations(*response):
        return [violation for violation in validate(*response) if ".why" not in violation]

    for module in (conftest, support):
        monkeypatch.setattr(module, validate.__name__, list_violations)


def select_values(mapping, *keys):
    return [mapping[key] for key in keys]


def test_the_seed_has_not_been_edited():
    content = b"".join(content for _, content in sorted(read_directory(SEED).items()))
    assert sha256(content).hexdigest()[:16] == "7df1e04ea429fee1"


def test_its_definitions_are_served(v1):
    dataset = v1.get(f"datasets/{ID}0d1")
    assert select_values(dataset, "createdBy", "updatedBy", "isDefault") == ["ada@example.com", "bo@example.com", True]
    assert select_values(dataset, "createdAt", "updatedAt") == [
        f"2026-01-0{day}T00:00:00.000000+00:00" for day in (1, 2)
    ]
    first, second, third = v1.get(f"datasets/{ID}0d1/examples")
    assert select_values(first, "sequenceNumber", "expectedResponse") == [3, "036"]
    assert select_values(first["inputArtifact"], "filename", "mimeType", "version") == ["wheel.csv", "text/x-parts", 4]
    assert [second["sequenceNumber"], third["inputData"]] == [4, None]
    assert v1.call("GET", f"examples/{second['id']}/inputArtifact/photo.bin").content == b"\0\1\2"
    (sheet,) = v1.get("datasets", name="sheet")
    assert select_values(v1.get(f"datasets/{sheet['id']}/examples")[0], "sequenceNumber", "prompt") == [
        7,
        "From a sheet?",
    ]
    assert select_values(v1.get(f"evaluators/{ID}0c1"), "model", "promptTemplate") == [
        "judge-model",
        "Is this kind? {{Response}}",
    ]
    assert select_values(v1.get(f"evaluators/{ID}0c2"), "name", "model") == ["Closed QA", "other-judge"]
    experiment = v1.get(f"experiments/{ID}0a1")
    assert select_values(experiment, "runsPerExample", "maxWorkers", "runAs") == [2, 3, "system:robot"]
    assert [entry["name"] for entry in v1.get("experiments")] == ["orphan", "nightly"]
    assert v1.get("watchlist")[0]["agentName"] == "Mechanic"


def test_its_written_run_is_served(v1, mock_platform):
    run = v1.get(f"runs/{ID}001")
    assert select_values(run, "runGroupId", "runName", "runAs") == [f"{ID}0b1", "Monday's run", "system:other-robot"]
    answered, failed, blocked = v1.get(f"runs/{ID}001/results")
    assert list(answered["tokenUsage"].values()) == [134, 30, 20, 5, 154]
    assert [select_values(score, "score", "choice", "passed") for score in answered["scores"]] == [
        [1, "Yes", True],
        [0.5, "Maybe", None],
    ]
    assert v1.call("GET", f"runResults/{answered['id']}/artifacts/answer.txt").text == "thirty-six"
    assert '"result_data":{"count":36}' in v1.call("GET", f"runResults/{answered['id']}/taskEvents").text
    assert select_values(failed, "errorMessage", "expectedArtifact") == ["Agent error: out of oil", None]
    assert select_values(failed["inputArtifact"], "filename", "version") == ["old.csv", 1]
    assert select_values(blocked, "trialIndex", "failureKind") == [1, "auth_required"]
    stopped = v1.get(f"runs/{mock_platform.runs['stopped'].id}")
    assert select_values(stopped, "status", "errorMessage") == ["failed", "The agent is gone."]


def test_its_recorded_run_is_served_verbatim(v1):
    run = v1.get(f"runs/{ID}003")
    assert select_values(run, "status", "progressTotal", "source", "startedBy") == [
        "cancelled",
        8,
        "scheduled",
        "cy@example.com",
    ]
    assert select_values(run, "summaryScores", "evaluatorStats") == [{f"{ID}0c9": 0.75}, {f"{ID}0c9": {"scored": 1}}]
    assert run["configSnapshot"]["experiment"]["name"] == "as it was"
    row = v1.get(f"runResults/{ID}301")
    assert select_values(row, "inputPrompt", "errorMessage") == ["How many spokes, then?", "Word for word."]
    assert select_values(row, "targetAgent", "resolvedModelName", "taskEventsKey") == [
        "OlderMechanic",
        "large-2026",
        "a/events.json",
    ]
    assert select_values(row["scores"][0], "id", "details") == [f"{ID}391", {"why": 1}]
    assert [event["solace_topic"] for event in v1.get(f"runResults/{ID}301/taskEvents")] == ["as/recorded"]
    assert v1.get(f"runResults/{ID}301/executionData")["messages"][0]["topic"] == "a/b"


def test_its_measures_reach_reports(cli):
    output = cli("view", "written", "--full", "--seed", SEED).stdout
    for text in (
        "with the manual: manual, 100%",
        "max  100%",  # the score without a verdict is missing data, which leaves the judge that said Yes
        "Total cost: $0.3750",
        "1.2s ± 0.0s",
        "$0.1250 ± $0.0000",
    ):
        assert text in output


def test_its_weights_are_kept(mock_platform):
    with urlopen(f"{mock_platform.url}/_mock/dump") as response:
        weights = [entry["spec"].get("weights") for entry in json.load(response) if entry["kind"] == "experiment"]
    assert weights == [{"kind": 3, "Closed QA": 1}, None]


def test_its_simulation_runs(v1, mock_platform):
    large, small = v1.trigger(f"{ID}0a1")
    assert [mock_platform.summary(run).blocked for run in (large, small)] == [2, 2]
    assert select_values(v1.get(f"runs/{large}/results")[0], "agentResponse", "durationSeconds") == ["036", 2]
    assert v1.get(f"runs/{small}/results")[0]["agentResponse"] != "036"


def test_its_dump_serves_the_same(cli, mock_platform, tmp_path):
    assert cli("dump", mock_platform.url, "-o", tmp_path).exit_code == 0
    assert fetch_all_responses(tmp_path, "v1") == fetch_all_responses(SEED, "v1")
