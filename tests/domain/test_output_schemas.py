"""A simulated workflow's answer is valid against its `output_schema`."""

import json

import jsonschema_rs
import pytest

from mockplatform import MockPlatform
from mockplatform.domain.simulation.output_schemas import OutputFormatter
from tests.support import Api

TICKET = {
    "type": "object",
    "properties": {"queue": {"enum": ["sales", "repairs"]}, "note": {"type": "string"}},
    "required": ["queue"],
    "additionalProperties": False,
}


def require_property(schema, **root_keywords):
    return {"type": "object", "properties": {"value": schema}, "required": ["value"], **root_keywords}


def simulate_responses(schema, examples, **run):
    app_config = {"nodes": [{"id": "sort", "agent_name": "Sorter"}], "output_schema": schema}
    experiment = {"datasetId": "d", "targetWorkflow": "Flow", "evaluatorIds": ["Closed QA"]}
    seed = [
        {"kind": "workflow", "name": "Flow", "spec": {"appConfig": app_config}},
        {"kind": "dataset", "name": "d", "spec": {"examples": examples}},
        {"kind": "experiment", "name": "e", "spec": experiment},
        {"kind": "run", "name": "r", "spec": {"experiment": "e", **run}},
    ]
    with MockPlatform(seed) as platform:
        return [result["agentResponse"] for result in Api(platform.url).get(f"runs/{platform.runs['r'].id}/results")]


@pytest.mark.parametrize(
    "schema",
    [
        TICKET,
        {"required": ["undeclared"], "additionalProperties": {"type": "integer"}},
        require_property({"type": "integer", "exclusiveMinimum": 10, "multipleOf": 7}),
        require_property({"type": "integer", "maximum": -3}),
        require_property({"type": "number", "exclusiveMinimum": 0, "exclusiveMaximum": 1}),
        require_property({"type": ["null", "boolean"]}),
        require_property({"type": "string", "minLength": 40}),
        require_property({"type": "string", "maxLength": 2}),
        require_property({"type": "string", "format": "date-time"}),
        require_property({"type": "string", "pattern": "^T-[0-9]+$", "examples": ["T-1"]}),
        require_property({"type": "array", "items": {"type": "string"}, "minItems": 3, "uniqueItems": True}),
        require_property({"type": "array", "prefixItems": [{"const": 1}, {"type": "null"}], "items": False}),
        require_property({"oneOf": [{"type": "integer"}, {"type": "string"}]}),
        require_property({"allOf": [require_property({"type": "integer"}), {"required": ["other"]}]}),
        require_property({"$ref": "#/$defs/ticket"}, **{"$defs": {"ticket": TICKET}}),
        require_property({"type": "array", "items": {"$ref": "#"}}),
        require_property({"anyOf": [{"$ref": "#"}, {"type": "null"}]}),
        {"properties": {"code": {"pattern": "^T-[0-9]+$"}}},
    ],
)
def test_the_right_and_the_wrong_answer_are_valid(schema):
    formatter = OutputFormatter(schema)
    right_answer = formatter.format_answer("Sent to repairs.")
    wrong_answer = formatter.format_answer("No idea.", different_from=right_answer)
    validator = jsonschema_rs.validator_for(schema, validate_formats=True)
    assert list(validator.iter_errors(json.loads(right_answer))) == []
    assert list(validator.iter_errors(json.loads(wrong_answer))) == []


@pytest.mark.parametrize(
    "schema",
    [
        {"type": "no such type"},
        require_property({"$ref": "#"}),
        require_property({"type": "string", "pattern": "^T-[0-9]+$"}),
        require_property({"type": "array", "minItems": 10**12}),
        require_property({"type": "string", "minLength": 10**12}),
    ],
)
def test_the_answer_stays_text_if_no_valid_object_can_be_generated(schema):
    assert OutputFormatter(schema).format_answer("Sent.") == "Sent."


@pytest.mark.parametrize(
    ("expected_response", "response"),
    [('{"queue": "repairs"}', '{"queue":"repairs"}'), ("Sent on.", '{"note":"Sent on.","queue":"sales"}')],
)
def test_a_right_answer_is_the_expected_object_or_contains_the_expected_text(expected_response, response):
    assert simulate_responses(TICKET, [{"prompt": "Hi.", "expectedResponse": expected_response}], quality=1) == [
        response
    ]


@pytest.mark.parametrize("run", [{"quality": 0}, {"trials": [{"score": 0}]}], ids=["simulated", "scripted"])
def test_a_wrong_answer_differs_from_the_expected_object(run):
    examples = [{"prompt": "Hi.", "expectedResponse": '{"value": "sales"}'}]
    schema = require_property({"enum": ["sales", "repairs"]})
    assert simulate_responses(schema, examples, **run) == ['{"value":"repairs"}']


def test_a_schema_without_properties_keeps_the_text():
    assert OutputFormatter({"type": "object"}).format_answer("Sent.") == '{"text":"Sent."}'


def test_a_response_that_a_seed_gives_is_not_changed():
    assert simulate_responses(TICKET, [{"prompt": "Hi."}], trials=[{"response": "Plain."}]) == ["Plain."]
