"""openapi.yaml itself, and the validation of one response against it."""

import json
from urllib.parse import urljoin

import pytest

from mockplatform.contract import spec
from mockplatform.contract.schemas import Schema, resolve_reference

HEALTH = "/api/v1/platform/health"
JSON = {"content-type": "application/json"}
UNAVAILABLE_IN_DEMO = {"getSampleExperiment", "getGeneration", "getDatasetOperation", "removeToolAuthAgent"}


def list_violations(path, body, status=200, headers=JSON, strict=True):
    return [str(violation) for violation in spec.validate_response("GET", path, status, headers, body, strict=strict)]


def list_operation_nodes():
    return [
        (operation, spec.load_document()["paths"][operation.path][operation.method.lower()])
        for operation in spec.list_operations()
    ]


def test_an_extra_field_is_a_violation_only_when_strict():
    body = b'{"status": "healthy", "service": "", "servise": ""}'
    assert list_violations(HEALTH, body) == ["servise: expected no such field, got one (is it service?) [documented]"]
    assert list_violations(HEALTH, body, strict=False) == []


def test_the_nearest_provenance_mark_applies():
    violations = list_violations(
        "/api/v1/platform/evaluations/runs/x/results", b'{"data": [{"inputArtifact": {"version": -1}}]}'
    )
    assert "meta: expected this field, got none [documented]" in violations
    assert "data[0].inputArtifact.version: expected minimum 0, got -1 [source]" in violations
    assert "data[0].failureKind: expected this field, got none [documented]" in violations


def test_status_and_headers_are_checked():
    assert list_violations(HEALTH, b"", 418) == ["status: expected one of 200, 5XX, got 418 [documented]"]
    download = "/api/v2/platform/evaluations/runResults/x/artifacts/a/b.png"
    assert list_violations(download, b"", headers={"Content-Type": "image/png", "Content-Disposition": "inline"}) == [
        'Content-Disposition: expected `attachment` and the file name, got "inline" [source]'
    ]


def test_a_path_outside_the_spec_has_no_violations():
    assert list_violations("/_mock/health", b"?", 418) == []


def test_only_the_operations_of_v2_end_in_v2():
    assert {(operation.path[:7], operation.operation_id.endswith("V2")) for operation in spec.list_operations()} == {
        ("/api/v1", False),
        ("/api/v2", True),
    }
    assert {operation.provenance for operation in spec.list_operations()} == {
        "observed",
        "documented",
        "source",
        "assumed",
    }


def test_no_operation_of_v1_is_marked_observed():
    assert {operation.path[:7] for operation in spec.list_operations() if operation.provenance == "observed"} == {
        "/api/v2"
    }


def test_every_link_gives_every_path_parameter_of_an_operation():
    path_parameters = {
        operation.operation_id: set(operation.parameters["path"]) for operation in spec.list_operations()
    }
    links = [
        link
        for _, node in list_operation_nodes()
        for response in node["responses"].values()
        for link in response.get("links", {}).values()
    ]
    assert len(links) > 50
    assert [link for link in links if set(link["parameters"]) != path_parameters[link["operationId"]]] == []


def test_every_example_matches_its_schema():
    schemas = [node for node in spec.load_document()["components"]["schemas"].values() if "examples" in node]
    assert len(schemas) > 10
    for node in schemas:
        assert list(Schema(spec.load_document(), node, "source").validate_value(node["examples"][0])) == []


def resolve_node(node):
    return resolve_reference(spec.load_document(), node)


@pytest.mark.parametrize("version", ["v1", "v2"])
def test_every_operation_succeeds_against_the_demo_with_its_examples(mock_platform, v1, version):
    """As the explorer sends them, once a file is chosen where one is asked for."""
    failures = {}
    for operation, node in list_operation_nodes():
        if not operation.path.startswith(f"/api/{version}") or operation.name in UNAVAILABLE_IN_DEMO:
            continue
        parameters = [*spec.load_document()["paths"][operation.path].get("parameters", []), *node.get("parameters", [])]
        values = {"path": {}, "query": {}}
        for parameter in map(resolve_node, parameters):
            values[parameter["in"]][parameter["name"]] = parameter.get("example")
        options = {"params": values["query"]}
        content = resolve_node(node.get("requestBody", {})).get("content", {})
        if entry := content.get("application/json"):
            options["json"] = entry.get("example") or resolve_node(entry["schema"])["examples"][0]
        elif content:
            options["files"] = {"file": ("more.json", json.dumps([{"prompt": "Hello?"}]))}
        response = v1.call(operation.method, operation.path.format_map(values["path"]), **options)
        if not response.ok:
            failures[operation.operation_id] = response.text
        if operation.method != "GET":
            mock_platform.reset()
    assert failures == {}


def test_the_server_url_keeps_the_prefix_of_the_documents_url():
    (server,) = spec.load_document()["servers"]
    assert urljoin("http://127.0.0.1/prefix/openapi.yaml", server["url"]) == "http://127.0.0.1/prefix/"


def test_each_form_accepts_every_part_that_its_schema_offers(mock_platform, api):
    is_accepted = {}
    for operation in spec.list_operations():
        schema = operation.body and operation.body.content.get("multipart/form-data")
        if schema and operation.path.startswith(f"/api/{api.version}"):
            path_item = spec.load_document()["paths"][operation.path]
            values = {node["name"]: node["example"] for node in map(resolve_node, path_item["parameters"])}
            parts = dict.fromkeys(schema.flat["properties"], (None, "text")) | {"file": ("a.csv", "prompt\nHi")}
            is_accepted[operation.name] = api.call(operation.method, operation.path.format_map(values), files=parts).ok
    assert list(is_accepted.values()) == [True] * 3


def test_the_operation_of_a_run_that_timed_out_succeeds(mock_platform, v2):
    mock_platform.configure(pace="instant")
    experiment = mock_platform.add_experiment(examples=4)
    mock_platform.next_run(experiment, ending="timed-out")
    operation_id = v2.send("PUT", f"experiments/{experiment.id}/trigger", {})["id"]
    assert v2.get(f"experiments/{experiment.id}/operations/{operation_id}")["status"] == "succeeded"
    run = v2.get(f"runs/{v2.get(f'runGroups/{operation_id}')['runs'][0]['id']}")
    assert run["status"] == "completed_with_warnings"
    assert run["errorMessage"].startswith("Run exceeded")
