"""The violations that `/_mock/violations` and `verify()` report for a client's requests."""

import subprocess
import sys

import pytest
import requests

from mockplatform.sandbox import journal
from tests.support import UNKNOWN_ID

RUN = "runs/01990000-0000-7000-8000-000000000001"
PAGINATED_RESULTS = "runs/01990000-0000-7000-8000-000000000007/results"
EXAMPLE = "examples/01990000-0000-7000-8000-00000000d501"
IMPORT = "datasets/01990000-0000-7000-8000-0000000000d1/examples/import"
JSON = {"Content-Type": "application/json"}
EXPERIMENT = {"name": "a", "datasetId": UNKNOWN_ID, "evaluatorIds": [UNKNOWN_ID], "targetWorkflow": ""}
JUDGE = {
    "name": "a",
    "description": "b",
    "model": "c",
    "promptTemplate": "{{Response}}",
    "choiceScores": {"x": 0, "y": 1},
}


def list_reasons(platform):
    return [(violation["severity"], violation["reason"]) for violation in platform.violations()]


def test_a_client_that_follows_the_contract_is_verified(mock_platform, api):
    assert len(api.get_rows(PAGINATED_RESULTS)) == 250
    api.send("POST", "datasets", {"name": "New", "description": None})
    api.trigger("01990000-0000-7000-8000-0000000000e1")
    api.upload(f"{EXAMPLE}/inputArtifact", "50%+#1.txt", b"x" * 2_000_000)
    for path in (f"{RUN}/export?format=", "runs/01990000-0000-7000-8000-00000000ffff", "/api/v2/openapi.yaml"):
        api.call("HEAD", path)
    api.call("GET", "/api/v2/platform/agents?pageSize=1")
    assert mock_platform.violations() == []
    mock_platform.verify(strict=True)


@pytest.mark.mock_platform([{"kind": "workflow", "name": "Greet", "spec": {"appConfig": {"nodes": [{"id": "a"}]}}}])
def test_the_values_that_the_cli_sends_for_unset_fields_are_verified(mock_platform, v2):
    unset = dict.fromkeys(("promptTemplate", "choiceScores", "question", "reads", "minConfidence"))
    evaluator = unset | {"description": "Tone.", "model": "general", "scoring": "", "escalateToEvaluatorId": None}
    judge = {"name": "Kind", "promptTemplate": "Kind? {{Response}}", "choiceScores": {"no": 0, "yes": 1}}
    question = {"type": "boolean", "instructions": "Is it calm?", "criteria": None}
    decision = {"name": "Calm", "evaluatorType": "decision", "question": question}
    evaluator_ids = [v2.send("POST", "evaluators", evaluator | body)["id"] for body in (judge, decision)]
    dataset_id = v2.send("POST", "datasets", {"name": "Tone"})["id"]
    example = dict.fromkeys(("expectedResponse", "inputData", "expectedPath", "expectedFacts"))
    v2.send("POST", f"datasets/{dataset_id}/examples", example | {"prompt": "Hello?", "sequenceNumber": 1})
    experiment = dict.fromkeys(("models", "runsPerExample", "maxWorkers", "primaryEvaluatorId", "runAs"))
    experiment |= {"datasetId": dataset_id, "evaluatorIds": evaluator_ids, "targetAgent": "", "targetWorkflow": ""}
    model = v2.get_rows("/api/v2/platform/models")[0]
    models = [{"modelConfigId": model["id"], "model": "", "alias": model["alias"]}]
    v2.send("POST", "experiments", experiment | {"name": "Agent", "targetAgent": "Host", "models": models})
    v2.send("POST", "experiments", experiment | {"name": "Workflow", "targetWorkflow": "Greet"})
    for resource in ("skills", "toolsets"):
        v2.get_rows(f"/api/v2/platform/{resource}", origin="custom")
    assert mock_platform.violations() == []


def test_a_misspelt_parameter_fails_verify_although_the_server_answered(mock_platform, api):
    assert api.get_status("GET", f"{RUN}/results?pagesize=5") == 200
    reason = "query parameter \"pagesize\" is unknown, and the server ignores it. Did you mean 'pageSize'?"
    path = f"/api/{api.version}/platform/evaluations/{RUN}/results"
    assert mock_platform.violations() == [
        {"severity": "error", "method": "GET", "path": path, "operation": "listRunResults", "reason": reason}
    ]
    with pytest.raises(AssertionError, match="pagesize"):
        mock_platform.verify()


@pytest.mark.parametrize(
    ("method", "path", "options", "reason"),
    [
        ("GET", "datasets?pageSize=101", {}, 'query parameter "pageSize": expected maximum 100, got 101'),
        ("GET", "datasets?pageSize=1.0", {}, 'query parameter "pageSize": expected type "integer", got "1.0"'),
        ("GET", "datasets?name=a&name=b", {}, 'query parameter "name" occurs more than once'),
        ("GET", f"{RUN}/export?format=CSV", {}, 'query parameter "format": expected enum ["csv", "json"]'),
        ("GET", "runs/nightly", {}, "path parameter id: expected"),
        ("GET", "runs", {}, "no operation has this path"),
        ("POST", f"{RUN}/cancel", {}, "method: expected PUT, got POST"),
        ("POST", "datasets", {}, "body: expected one, got none"),
        ("POST", "datasets", {"json": {}}, "name: expected this field"),
        ("POST", "datasets", {"json": {"name": "a", "descripton": ""}}, "descripton: expected no such field"),
        ("POST", "datasets", {"data": "{", "headers": JSON}, "body: expected JSON"),
        ("POST", "datasets", {"data": "[" * 900 + "]" * 900, "headers": JSON}, "body: expected JSON with at most 250"),
        ("POST", "datasets", {"data": {"name": "a"}}, "Content-Type: expected application/json"),
        ("POST", "datasets", {"json": {"name": "a" * 2_000_000}}, "body: the server rejected it"),
        ("POST", "experiments", {"json": EXPERIMENT | {"targetAgent": ""}}, "targetAgent: expected minLength 1"),
        ("POST", "evaluators", {"json": JUDGE | {"promptTemplate": None}}, 'promptTemplate: expected type "string"'),
        ("POST", "evaluators", {"json": JUDGE | {"scoring": "mean"}}, "scoring: expected pattern"),
        ("PUT", IMPORT, {"files": {"upload": ("a.csv", b"prompt\nHi")}}, 'body: expected a part named "file"'),
    ],
)
def test_a_request_that_breaks_the_spec_is_an_error(mock_platform, v2, method, path, options, reason):
    v2.call(method, path, **options)
    severity, actual = list_reasons(mock_platform)[0]
    assert severity == "error"
    assert actual[: len(reason)] == reason


def test_paging_that_stops_early_is_a_warning_until_the_rest_is_read(mock_platform, api):
    for number in (1, 1, 3):
        api.get(PAGINATED_RESULTS, pageSize=100, pageNumber=number)
    assert list_reasons(mock_platform) == [("warning", "nextPage was 2, and the client never read that page")]
    with pytest.warns(UserWarning, match="nextPage was 2"):
        mock_platform.verify()
    api.get(PAGINATED_RESULTS, pageSize=100, pageNumber=2)
    assert list_reasons(mock_platform) == []


def test_requesting_only_the_first_entry_is_no_warning(mock_platform, api):
    api.get(PAGINATED_RESULTS, pageSize=1)
    assert list_reasons(mock_platform) == []


@pytest.mark.parametrize("path", [f"{RUN}?pageSize=100", "/api/v1/platform/connectors/one", "/api/v2/platform//agents"])
def test_what_is_harmless_or_cannot_be_checked_is_a_warning(mock_platform, api, path):
    api.call("GET", path)
    assert [severity for severity, _ in list_reasons(mock_platform)] == ["warning"]


def test_verify_does_not_ignore_dropped_requests(mock_platform, v1):
    v1.get("datasets", pagesize=1)
    url = f"{mock_platform.url}/api/v1/platform/evaluations/datasets"
    for _ in range(journal.MAX_BYTES // journal.MAX_BODY_BYTES):
        requests.get(url, data=b" " * journal.MAX_BODY_BYTES, timeout=60)
    with pytest.raises(AssertionError, match=r"dropped its oldest requests \(2\)"):
        mock_platform.verify()


def test_a_reason_contains_no_credential(mock_platform, v1):
    token = f"eyJ{'a' * 100}.{'b' * 100}.{'c' * 40}"
    v1.call("GET", f"runs/{token}?access_token=hunter2")
    actual = str(mock_platform.violations())
    assert "access_token" in actual
    assert "eyJ" not in actual
    assert "hunter2" not in actual


@pytest.mark.parametrize(("served_api", "version", "status"), [("v2", "v1", 410), ("v1", "v2", 404)])
@pytest.mark.parametrize("query", ["", "?pageSize=1"])
def test_a_request_to_a_version_that_is_not_served_is_an_error(mock_platform, v1, served_api, version, status, query):
    mock_platform.configure(api=served_api)
    v1.call("GET", f"/api/{version}/platform/evaluations/datasets{query}", faulty=True)
    mock_platform.configure(api="both")
    reason = f"this API version is not served (status {status}). Use /api/{served_api}/platform."
    assert list_reasons(mock_platform) == [("error", reason)]


@pytest.mark.mock_platform(api="v2")
def test_a_v1_request_is_an_error_although_other_code_sends_it_to_v2(mock_platform, v1, v2):
    v1.call("GET", RUN)
    v2.get(RUN)
    assert [severity for severity, _ in list_reasons(mock_platform)] == ["error"]


@pytest.mark.mock_platform(api="v2")
def test_version_detection_is_no_violation(mock_platform, cli):
    assert cli("check", mock_platform.url, "--runs", 1).exit_code == 0
    assert len(mock_platform.requests(status=410)) == 1
    assert [violation for violation in mock_platform.violations() if violation["path"].startswith("/api/v1/")] == []


@pytest.mark.mock_platform(api="v2")
def test_the_v1_health_route_and_an_injected_410_are_no_violations(mock_platform, v1, v2):
    assert v1.get_status("GET", "/api/v1/platform/health") == 200
    v2.call("POST", "/_mock/faults", json={"operation": "getRun", "status": 410})
    assert v2.call("GET", RUN, faulty=True).status_code == 410
    assert list_reasons(mock_platform) == []


@pytest.mark.slow
def test_exec_verify_fails_a_client_that_has_not_migrated(program):
    client = f'{program("curl")} -s "$MOCKPLATFORM_URL/api/v1/platform/evaluations/datasets"'
    command = [sys.executable, "-m", "mockplatform", "exec", "--api", "v2", "--verify", "--", "sh", "-c", client]
    process = subprocess.run(command, capture_output=True, text=True, check=False)
    assert process.returncode == 1
    assert "this API version is not served (status 410)" in process.stderr
