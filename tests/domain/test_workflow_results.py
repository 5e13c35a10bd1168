"""The fields of a workflow's result rows."""

import pytest

from mockplatform import MockPlatform
from tests.support import Api

NODES = [
    {"id": "sort", "type": "agent", "agent_name": "Sorter"},
    {"id": "reply", "type": "agent", "agent_name": "Desk"},
]
SPENDING = {"response": "Done.", "tokens": {"input": 101, "output": 20}, "cost": 0.0125}


def build_seed(examples, nodes=NODES, **run):
    schema = {"type": "object", "properties": {"n": {"type": "number"}}}
    experiment = {"datasetId": "d", "targetWorkflow": "Flow", "evaluatorIds": ["Closed QA"]}
    return [
        {"kind": "workflow", "name": "Flow", "spec": {"appConfig": {"nodes": nodes, "input_schema": schema}}},
        {"kind": "dataset", "name": "d", "spec": {"examples": examples}},
        {"kind": "experiment", "name": "e", "spec": experiment},
        {"kind": "run", "name": "r", "spec": {"experiment": "e", **run}},
    ]


def load_results(examples, **keys):
    with MockPlatform(build_seed(examples, **keys)) as platform:
        return Api(platform.url).get(f"runs/{platform.runs['r'].id}/results")


def test_the_prompt_shows_the_input_and_the_response_is_compact_and_sorted():
    data, expected = {"b": 1, "a": [2]}, '{"z": 1, "y": {"b": 2, "a": 3}}'
    examples = [
        {"prompt": "Hi.", "expectedResponse": expected},
        {"inputData": data},
        {"prompt": "Hi.", "inputData": data},
    ]
    results = load_results(examples, quality=1)
    assert [row["inputPrompt"] for row in results] == ["Hi.", '{"a":[2],"b":1}', 'Hi.\n\nInput: {"a":[2],"b":1}']
    assert results[0]["agentResponse"] == '{"y":{"a":3,"b":2},"z":1}'


def test_a_response_that_is_nested_too_deep_for_data_stays_text():
    deep = '{"a": ' * 300 + "1" + "}" * 300
    assert load_results([{"prompt": "Hi.", "expectedResponse": deep}], quality=1)[0]["agentResponse"] == deep


def test_a_response_with_a_number_beyond_the_float_range_stays_text():
    text = '{"a": 1' + "0" * 400 + "}"
    assert load_results([{"prompt": "Hi.", "expectedResponse": text}], quality=1)[0]["agentResponse"] == text


def test_the_breakdown_adds_up_to_the_usage_and_the_cost_has_ten_decimals():
    (row,) = load_results([{"prompt": "Hi."}], trials=[SPENDING])
    breakdown = row["tokenBreakdown"]
    assert [(node["nodeId"], node["inputTokens"], node["totalTokens"]) for node in breakdown["byNode"]] == [
        ("sort", 50, 60),
        ("reply", 51, 61),
    ]
    assert row["tokenUsage"]["totalTokens"] == 121
    assert breakdown["byModel"] == {"general": row["tokenUsage"]}
    assert breakdown["incomplete"] is False
    assert row["cost"] == "0.0125000000"


@pytest.mark.parametrize(
    ("nodes", "path"),
    [
        (NODES, {"sort": "failed"}),
        (NODES, {"sort": "ran"}),
        *(([{"id": "each", "type": kind}], {"each": "succeeded"}) for kind in ("map", "loop", "workflow")),
    ],
)
def test_an_incomplete_breakdown_has_no_cost(nodes, path):
    (row,) = load_results([{"prompt": "Hi."}], nodes=nodes, trials=[SPENDING | {"nodes": path}])
    assert row["tokenBreakdown"]["incomplete"] is True
    assert row["cost"] is None


def test_invalid_input_is_never_sent():
    valid, invalid = load_results([{"inputData": {"n": 1}}, {"inputData": {"n": "one"}}])
    assert valid["failureKind"] is None
    assert invalid["failureKind"] == "invalid_input"
    assert invalid["durationSeconds"] is None
    assert invalid["cost"] == "0.0000000000"
    assert "does not fit the workflow's input schema at /n" in invalid["errorMessage"]
