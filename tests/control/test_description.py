"""control/openapi.yaml is written by hand. These tests check it against the code."""

import re

import jsonschema_rs
import pytest
import yaml
from marshmallow import fields

from mockplatform import bundled, create_app
from mockplatform.control import data_routes, run_routes, traffic_routes
from mockplatform.sandbox.faults import FaultSchema
from mockplatform.sandbox.journal import JournalFilterSchema
from mockplatform.sandbox.settings import SettingsSchema
from mockplatform.seeds.format import schemas, script_schemas
from mockplatform.validation.fields import Choice, NamedValues, Number
from tests.packaging.support import run_command
from tests.support import ROOT, Api, build_documents, list_control_routes

PATH = ROOT / "mockplatform/control/openapi.yaml"
SPEC = yaml.load(PATH.read_text(encoding="utf-8"), yaml.CSafeLoader)
SCHEMAS = SPEC["components"]["schemas"]
OPERATIONS = {
    (method.upper(), path): operation | {"parameters": item.get("parameters", []) + operation.get("parameters", [])}
    for path, item in SPEC["paths"].items()
    for method, operation in item.items()
    if method != "parameters"
}
FINISH_GENERATION = "POST", "/_mock/generations/{id}/finish"  # no seed has an id that could be its example
LOADED_BY = {
    "Advance": run_routes.AdvanceSchema(),
    "ClockChange": traffic_routes.ClockSchema(),
    "NewFault": FaultSchema(),
    "NewRun": script_schemas.StandaloneRunSchema(),
    "NewSandbox": data_routes.SandboxSchema(),
    "Script": script_schemas.NextRunSchema(),
    "Settings": SettingsSchema(),
    **{f"{kind.title()}Spec": schema for kind, schema in schemas.SPECS.items()},
}


def resolve_schema(node):
    """Return the node that a `$ref` points to, with the parts of an `allOf` merged."""
    if "$ref" in node:
        *_, section, name = node["$ref"].split("/")
        return resolve_schema(SPEC["components"][section][name])
    if not (parts := list(map(resolve_schema, node.get("allOf", [])))):
        return node
    properties = {key: value for part in parts for key, value in part["properties"].items()}
    return {"properties": properties, "required": [key for part in parts for key in part.get("required", [])]}


def forbid_extra_keys(node):
    """Return the schema with `additionalProperties: false`, so that an undescribed key is an error."""
    if isinstance(node, list):
        return list(map(forbid_extra_keys, node))
    if not isinstance(node, dict) or "$ref" in node:
        return node
    node = resolve_schema(node)
    result = {key: forbid_extra_keys(value) for key, value in node.items() if key != "properties"}
    if "properties" not in node:
        return result
    properties = {key: forbid_extra_keys(value) for key, value in node["properties"].items()}
    return {"additionalProperties": False, **result, "properties": properties}


COMPONENTS = {"components": {"schemas": {name: forbid_extra_keys(schema) for name, schema in SCHEMAS.items()}}}


def list_schema_errors(schema, value):
    validator = jsonschema_rs.Draft202012Validator(forbid_extra_keys(schema) | COMPONENTS)
    return [f"{error.instance_path}: {error.message[-300:]}" for error in validator.iter_errors(value)]


def assert_describes(node, field, json_path):
    node = resolve_schema(node)
    if isinstance(field, fields.Nested):
        if json_path.count("steps") < 2:  # steps hold steps
            mapping = next(item for item in map(resolve_schema, node.get("anyOf", [node])) if "properties" in item)
            assert_same_keys(mapping, field.schema, json_path)
    elif isinstance(field, fields.List):
        assert_describes(node["items"], field.inner, json_path)
    elif isinstance(field, NamedValues):
        assert_describes(node["additionalProperties"], field.inner, json_path)
    elif isinstance(field, Choice):
        assert set(node["enum"]) - {None} == set(field.choices.values()), json_path
    elif isinstance(field, Number):
        assert ("integer" if field.whole else "number") in node["type"], json_path
        assert node.get("minimum", field.low) == field.low
        assert node.get("maximum", field.high) == field.high


def assert_same_keys(node, schema, json_path):
    if type(schema).__name__ == "FileMetadataSchema":  # a trial's file has its content only when it makes the example
        assert set(schema.fields) < set(node["properties"]), json_path
        return
    assert set(node["properties"]) == set(schema.fields), json_path
    assert set(node.get("required", [])) == {key for key, field in schema.fields.items() if field.required}, json_path
    for key, field in schema.fields.items():
        assert_describes(node["properties"][key], field, f"{json_path}.{key}")


def test_the_description_is_served_and_has_every_route_with_an_id_and_a_tag():
    app = create_app("empty")
    assert app.test_client().get("/_mock/openapi.yaml").data == PATH.read_bytes()
    assert set(OPERATIONS) == list_control_routes(app)
    assert len({operation["operationId"] for operation in OPERATIONS.values()}) == len(OPERATIONS)
    assert {operation["tags"][0] for operation in OPERATIONS.values()} == {tag["name"] for tag in SPEC["tags"]}


@pytest.mark.parametrize("name", LOADED_BY)
def test_a_body_has_the_keys_choices_and_ranges_that_the_code_accepts(name):
    assert_same_keys(resolve_schema(SCHEMAS[name]), LOADED_BY[name], name)


def test_the_description_has_the_journals_filters():
    parameters = OPERATIONS["GET", "/_mock/requests"]["parameters"]
    assert {parameter["name"] for parameter in parameters} == set(JournalFilterSchema().fields)


@pytest.mark.parametrize(("method", "path"), [route for route in OPERATIONS if route != FINISH_GENERATION])
def test_an_operations_examples_work_and_get_the_described_response(mock_platform, method, path):
    operation, api = OPERATIONS[method, path], Api(mock_platform.url)
    examples = {item["name"]: item["example"] for item in operation["parameters"] if item["in"] == "path"}
    for media_type, body in operation.get("requestBody", {"content": {None: None}})["content"].items():
        mock_platform.fail("listDatasets", status=502, headers={"Content-Type": "text/html"}, times=None)
        api.call("GET", "datasets?unknown=1", faulty=True)
        api.call("POST", "/_mock/sandboxes", json={"name": "mine"})
        assert body is None or list_schema_errors(body["schema"], body["example"]) == []
        sent = {"json" if media_type == "application/json" else "data": body["example"]} if body else {}
        response = api.call(method, path.format(**examples), **sent)
        assert response.ok, response.text
        content = resolve_schema(operation["responses"][str(response.status_code)]).get("content", {})
        assert list(content) == re.findall("^[^;]+", response.headers.get("Content-Type", ""))
        if "application/json" in content:
            assert list_schema_errors(content["application/json"]["schema"], response.json()) == []
        mock_platform.reset()


@pytest.mark.mock_platform(build_documents(targetAgent="OrderAssistant"), pace="manual")
def test_finishing_a_generation_gets_the_described_response(mock_platform, v2):
    body = {"targetAgent": "OrderAssistant", "numExamples": 1}
    first, second = (v2.send("PUT", "datasets/generate", body)["id"] for _ in range(2))
    response = v2.call("POST", f"/_mock/generations/{first}/finish").json()
    assert (
        list_schema_errors(
            OPERATIONS[FINISH_GENERATION]["responses"]["200"]["content"]["application/json"]["schema"], response
        )
        == []
    )
    assert mock_platform.finish_generation(second) == response["status"] == "succeeded"


def test_a_rejection_is_the_described_error(v1):
    assert list_schema_errors(SCHEMAS["Error"], v1.call("POST", "/_mock/faults", json={"stauts": 503}).json()) == []


@pytest.mark.parametrize("seed", bundled.list_seed_names())
def test_the_dump_of_a_bundled_seed_is_the_described_documents(mock_platform, seed):
    with mock_platform.sandbox(seed) as sandbox:
        assert list_schema_errors(SCHEMAS["Documents"], sandbox.dump()) == []


def test_generated_typescript_types_accept_good_bodies_and_reject_bad_ones(program, tmp_path):
    run_command(program("openapi-typescript"), PATH, "-o", tmp_path / "mock.d.ts")
    (tmp_path / "use.ts").write_text("""
        import type {components, operations} from "./mock";
        type Schemas = components["schemas"];
        type FaultBody = operations["addFault"]["requestBody"]["content"]["application/json"];
        const fault: FaultBody = {operation: "listRunResults", status: 503};
        const page: FaultBody = {path: "*", query: {pageNumber: 2}, headers: {Location: "/"}, body: {a: 1}};
        const run: Schemas["NewRun"] = {trials: [{score: 1}, {blocked: true}, {scores: {Judge: {error: "Down"}}}]};
        const script: Schemas["Script"] = {ending: "timed-out", after: 2};
        const seed: Schemas["Documents"] = [
            {kind: "dataset", name: "d", spec: {examples: [{prompt: "Hello"}]}},
            {kind: "experiment", name: "e", spec: {datasetId: "d", evaluatorIds: [], models: [{modelConfigId: "m"}]}},
        ];
        declare const catalog: Schemas["Catalog"];
        const id: string = catalog.runs["some-blocked"].experimentId;
        // @ts-expect-error: no such ending
        const misspelt: Schemas["Script"] = {ending: "timeout"};
        // @ts-expect-error: a run needs its experiment
        const orphan: Schemas["Document"] = {kind: "run", name: "r", spec: {}};
    """)
    run_command(program("tsc"), "--strict", "--noEmit", "--lib", "es5", "use.ts", cwd=tmp_path)
