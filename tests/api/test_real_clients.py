"""The requests of the platform's `sam` CLI and of third-party scripts, replayed in order. Neither is run here."""

import json
import subprocess
from datetime import datetime

import pytest

from tests.support import FIRST_SEED, Api

ACTIVE = ("pending", "inProgress")


class Sam:
    """The CLI's transport and decoding rules: any status from 400 and any wrong JSON type is fatal."""

    def __init__(self, url, token=None):
        self.api = Api(url, "v2", token)
        self.api.session.headers.update({"X-Sam-Client-Surface": "cli", "SAM-Version": "2026-12-10"})
        (product,) = self.api.call("GET", "/api/v1/version").json()["products"]
        assert (product["id"], product["version"]) >= ("sam-gateway-go", "v2.583.0")
        assert self.api.get_status("GET", "/api/v2/platform/agents?pageSize=1") == 200

    def send_request(self, method, path, body=None):
        data = self.api.send(method, path, body)
        for key in ("createdTime", "completedTime"):
            assert data.get(key) is None or datetime.fromisoformat(data[key]).tzinfo
        assert isinstance(data.get("summaryScores", []), list)
        return data

    def list_items(self, path):
        rows = []
        for number in range(1, 100):
            page = self.api.call("GET", f"{path}?pageNumber={number}&pageSize=100").json()
            rows += page["data"]
            if not page["data"] or page["meta"]["pagination"]["nextPage"] is None:
                return rows
        raise AssertionError(f"{path} has more than 99 pages")

    def run_experiment(self, name, interrupt_at=None):
        """Run `eval run`, and return the last operation, and the first run with its results."""
        assert self.list_items("evaluators")
        (experiment,) = [item["id"] for item in self.list_items("experiments") if item["name"] == name]
        operation_id = self.send_request("PUT", f"experiments/{experiment}/trigger", {})["id"]
        runs, result_counts = self.send_request("GET", f"runGroups/{operation_id}")["runs"], {}
        for tick in range(5):
            operation = self.send_request("GET", f"experiments/{experiment}/operations/{operation_id}")
            run = self.send_request("GET", f"runs/{runs[0]['id']}")
            assert run["configSnapshot"]["dataset"]["exampleCount"] > 0
            if run["progressCurrent"] not in result_counts:
                result_counts[run["progressCurrent"]] = len(self.list_items(f"runs/{run['id']}/results"))
            if tick == interrupt_at:
                for item in runs:
                    self.api.call("PUT", f"runs/{item['id']}/cancel")
            if operation["status"] not in ACTIVE:
                return operation, run, self.list_items(f"runs/{run['id']}/results")
        raise AssertionError("the operation did not end within five ticks")

    def apply(self, kind, desired):
        """Creates or updates by name, and returns the id."""
        existing = {item["name"]: item["id"] for item in self.list_items(kind)}
        if desired["name"] in existing:
            changes = {key: value for key, value in desired.items() if key != "evaluatorType"}
            return self.send_request("PATCH", f"{kind}/{existing[desired['name']]}", changes)["id"]
        return self.send_request("POST", kind, desired)["id"]

    def apply_examples(self, dataset, desired):
        stored = {item["sequenceNumber"]: item["id"] for item in self.list_items(f"datasets/{dataset}/examples")}
        for number in stored.keys() - desired.keys():
            self.api.send("DELETE", f"examples/{stored[number]}")
        for number in stored.keys() & desired.keys():
            self.send_request("PATCH", f"examples/{stored[number]}", desired[number])
        for number in desired.keys() - stored.keys():
            self.send_request("POST", f"datasets/{dataset}/examples", desired[number] | {"sequenceNumber": number})


@pytest.fixture
def sam(mock_platform):
    mock_platform.configure(api="v2", tokens=["a-key:apikey"])
    return Sam(mock_platform.url, "a-key")


@pytest.mark.mock_platform(FIRST_SEED)
def test_eval_run_with_an_output_dir_needs_only_what_an_api_key_may_call(sam):
    operation, run, results = sam.run_experiment("bike-shop-nightly")
    assert operation["status"] == "succeeded"
    assert operation["error"] is None
    assert run["status"] == "completed"
    assert len(results) == 6
    for row in results:
        assert sam.send_request("GET", f"runResults/{row['id']}/executionData")["messages"][0]["capturedTime"]
        assert sam.send_request("GET", f"runResults/{row['id']}/taskEvents")["events"]


@pytest.mark.mock_platform(FIRST_SEED)
def test_eval_run_waits_for_every_model(sam):
    models = [{"model": name} for name in ("a", "b", "c")]
    sam.apply("experiments", {"name": "bike-shop-nightly", "models": models})
    operation, run, _ = sam.run_experiment("bike-shop-nightly")
    assert operation["status"] == "succeeded"
    assert run["model"] == "a"
    assert [item["status"] for item in sam.send_request("GET", f"runGroups/{operation['id']}")["runs"]] == [
        "completed"
    ] * 3


@pytest.mark.mock_platform(FIRST_SEED)
@pytest.mark.parametrize(
    ("like", "statuses"), [("monday", ("succeeded", "completed_with_warnings")), ("locked-out", ("failed", "failed"))]
)
def test_eval_run_sees_warnings_as_success_and_a_fully_blocked_run_as_failure(sam, mock_platform, like, statuses):
    mock_platform.next_run("bike-shop-nightly", like)
    operation, run, results = sam.run_experiment("bike-shop-nightly")
    assert (operation["status"], run["status"]) == statuses
    assert results[-1]["failureKind"] == "auth_required"
    assert (operation["error"] or {"errorId": run["id"]})["errorId"] == run["id"]


@pytest.mark.mock_platform(FIRST_SEED, pace="manual")
def test_an_interrupt_cancels_the_operation(sam):
    operation, run, _ = sam.run_experiment("bike-shop-nightly", interrupt_at=0)
    assert operation["status"] == "cancelled"
    assert run["status"] == "cancelled"


@pytest.mark.mock_platform(FIRST_SEED)
def test_eval_list_has_its_columns(sam):
    keys = ("name", "datasetName", "targetAgent", "targetType", "latestRunStatus")
    assert [[item[key] for key in keys] for item in sam.list_items("experiments")] == [
        ["bike-shop-nightly", "bike-shop", "BikeShop", "agent", "failed"]
    ]


@pytest.mark.mock_platform("empty")
def test_config_apply_reads_back_equal_the_first_time_and_after_an_edit(sam):
    judge = {"name": "polite", "description": "Tone.", "evaluatorType": "llm_judge", "model": "general"}
    judge |= {"promptTemplate": "Polite? {{Response}}", "choiceScores": {"no": 0, "yes": 1}}
    for examples, trials in (({1: "a", 2: "b", 5: "c"}, 2), ({2: "B", 3: "d", 5: "c"}, 3)):
        desired = {number: {"prompt": text, "expectedResponse": None} for number, text in examples.items()}
        dataset = sam.apply("datasets", {"name": "capitals", "description": "Geography."})
        sam.apply_examples(dataset, desired)
        polite = sam.apply("evaluators", judge)
        experiment = {"name": "nightly", "datasetId": dataset, "targetAgent": "Geo", "evaluatorIds": [polite]}
        experiment |= {"primaryEvaluatorId": polite, "runsPerExample": trials, "maxWorkers": 4, "runAs": None}
        sam.apply("experiments", experiment)
        assert {
            row["sequenceNumber"]: row["prompt"] for row in sam.list_items(f"datasets/{dataset}/examples")
        } == examples
        assert sam.list_items("evaluators")[-1].items() >= judge.items()
        assert [item.items() >= experiment.items() for item in sam.list_items("experiments")] == [True]


@pytest.mark.mock_platform(FIRST_SEED, tokens=["script-token"])
def test_third_party_scripts_work_with_curl(mock_platform, program):
    def run_curl(path, *options):
        url = f"{mock_platform.url}/api/v1/platform/{path}"
        command = [
            program("curl"),
            "-sS",
            "--fail-with-body",
            "-H",
            "Authorization: Bearer script-token",
            *options,
            url,
        ]
        return subprocess.run(command, capture_output=True, text=True, check=True).stdout

    def get_only_id(kind):
        (row,) = json.loads(run_curl(f"evaluations/{kind}?pageSize=100"))["data"]
        return row["id"]

    assert json.loads(run_curl("agents?pageSize=100"))["data"][0]["name"] == "BikeShop"
    assert '"BikeShop"' in run_curl("evaluations/watchlist", "-X", "PUT", "-d", '{"agentNames":["BikeShop"]}')
    runs = run_curl(f"evaluations/experiments/{get_only_id('experiments')}/runs")
    assert '"completed"' in runs
    assert '"completed_with_warnings"' in runs
    assert json.loads(run_curl("evaluations/watchlist", "-X", "PUT", "-d", '{"agentNames":[]}'))["data"] == []
    for kind in ("experiments", "datasets"):
        assert run_curl(f"evaluations/{kind}/{get_only_id(kind)}", "-X", "DELETE", "-w", "%{http_code}") == "204"
