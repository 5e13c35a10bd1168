"""Experiments whose target is a workflow."""

import re

import pytest

from tests.support import build_documents

ORDER_SCHEMA = {"type": "object", "required": ["order"], "properties": {"order": {"type": "integer"}}}


def build_workflow(name, **config):
    nodes = [{"id": "sort", "type": "agent", "agent_name": "Sorter"}]
    return {"kind": "workflow", "name": name, "spec": {"appConfig": {"nodes": nodes, **config}}}


SEED = [
    *build_documents(),
    build_workflow("open"),
    build_workflow("orders", input_schema=ORDER_SCHEMA),
    build_workflow("texts", input_schema={"required": ["text"]}),
    build_workflow("malformed", input_schema={"type": "thing"}),
    build_workflow("elsewhere", input_schema={"$ref": "urn:example:order"}),
    {"kind": "simulation", "name": "open", "spec": {"quality": 1}},
]
pytestmark = pytest.mark.mock_platform(SEED, pace="instant")


@pytest.fixture
def experiment(mock_platform):
    return f"experiments/{mock_platform.experiments['e'].id}"


@pytest.fixture
def settings(mock_platform):
    evaluator = mock_platform.evaluators["Closed QA"].id
    return {"name": "w", "datasetId": mock_platform.datasets["d"].id, "evaluatorIds": [evaluator]}


@pytest.fixture
def run(v1, settings):
    (id,) = v1.trigger(v1.send("POST", "experiments", settings | {"targetWorkflow": "open"})["id"])
    return f"runs/{id}"


def get_target(experiment):
    return experiment["targetType"], experiment["targetAgent"], experiment["targetWorkflow"]


def test_a_patch_may_switch_between_an_agent_and_a_workflow(api, experiment):
    assert get_target(api.send("PATCH", experiment, {"targetWorkflow": " open "})) == ("workflow", "", "open")
    assert get_target(api.send("PATCH", experiment, {"name": "f"})) == ("workflow", "", "open")
    assert get_target(api.send("PATCH", experiment, {"targetAgent": "A"})) == ("agent", "A", None)


def test_an_experiment_has_exactly_one_target(v2, get_rejection, settings, experiment):
    both = {"targetAgent": "A", "targetWorkflow": "open"}
    assert get_rejection("POST", "experiments", settings) == (422, ["targetAgent"])
    assert get_rejection("POST", "experiments", settings | both) == (422, ["targetAgent"])
    assert get_rejection("PATCH", experiment, both) == (422, ["targetAgent"])
    assert v2.send("POST", "experiments", settings | both | {"targetAgent": ""})["targetType"] == "workflow"


@pytest.mark.parametrize("name", [None, "", "x" * 256, "unknown"], ids=lambda name: str(name)[:9])
def test_a_workflow_must_have_a_name_that_exists(get_rejection, experiment, name):
    assert get_rejection("PATCH", experiment, {"targetWorkflow": name}) == (422, ["targetWorkflow"])


def test_every_example_must_fit_the_input_schema_and_have_no_input_file(v2, get_rejection, settings):
    dataset = v2.send("POST", "datasets", {"name": "orders"})["id"]
    fitting = [{"inputData": {"order": 1}}, {"prompt": '{"order": 2}'}]
    unfit = [{"inputData": {"order": "3"}}, {"prompt": "Order 4"}]
    first, *_ = [v2.send("POST", f"datasets/{dataset}/examples", body) for body in fitting + unfit]
    v2.upload(f"examples/{first['id']}/inputArtifact", "a.txt", b"a")
    assert get_rejection("POST", "experiments", settings | {"datasetId": dataset, "targetWorkflow": "orders"}) == (
        422,
        ["examples[1].inputArtifact", "examples[3].inputData", "examples[4].inputData"],
    )


def test_a_prompt_is_sent_as_text_unless_it_fits_as_an_object(v2, settings, experiment):
    v2.send("POST", f"datasets/{settings['datasetId']}/examples", {"prompt": '{"order": 2}'})
    assert v2.get_status("PATCH", experiment, json={"targetWorkflow": "texts"}) == 200


@pytest.mark.parametrize("name", ["malformed", "elsewhere"])
def test_a_schema_that_is_malformed_or_points_elsewhere_is_named_as_the_cause(v2, experiment, name):
    response = v2.call("PATCH", experiment, json={"targetWorkflow": name})
    assert response.status_code == 422
    assert "input schema is unusable" in response.json()["message"]


def test_the_snapshot_has_a_workflow_instead_of_an_agent(v1, v2, run):
    in_v1, in_v2 = (api.get(run)["configSnapshot"] for api in (v1, v2))
    instance_name = "workflow_01a09f25_0a80_7ccc_840c_2c67f3d51683"
    assert in_v1["agent"] is in_v2["agent"] is None
    assert in_v1["workflow"] == {"name": "open", "instance_name": instance_name, "input_schema": None}
    assert in_v2["workflow"] == {"name": "open", "instanceName": instance_name, "inputSchema": None}


def test_a_row_has_a_cost_and_a_token_breakdown_in_both_formats(v1, v2, run):
    in_v1, in_v2 = (api.get(f"{run}/results")[0] for api in (v1, v2))
    usage = in_v1["tokenUsage"]
    assert in_v1["targetAgent"] == "open"
    assert in_v1["targetType"] == "workflow"
    assert re.fullmatch(r"0\.\d{10}", in_v1["cost"])
    assert in_v1["tokenBreakdown"]["byNode"] == [{"nodeId": "sort", "models": ["general"], **usage}]
    assert in_v2["tokenBreakdown"]["byNode"] == [{"nodeId": "sort", "models": ["general"], "tokens": usage}]
    assert in_v1["tokenBreakdown"]["byModel"] == {"general": usage}
    assert in_v2["tokenBreakdown"]["byModel"] == [{"model": "general", "tokens": usage}]


def test_an_example_that_stops_fitting_after_the_save_returns_an_invalid_input_row(v1, settings):
    dataset = v1.send("POST", "datasets", {"name": "orders"})["id"]
    created = v1.send("POST", "experiments", settings | {"datasetId": dataset, "targetWorkflow": "orders"})
    v1.send("POST", f"datasets/{dataset}/examples", {"inputData": {"order": "one"}})
    (row,) = v1.get(f"runs/{v1.trigger(created['id'])[0]}/results")
    assert row["failureKind"] == "invalid_input"
    assert row["durationSeconds"] is None
    assert row["cost"] == "0.0000000000"


@pytest.mark.usefixtures("run")
def test_groups_and_their_targets_are_filtered_by_type(api, get_rejection, mock_platform):
    api.trigger(mock_platform.experiments["e"].id)
    targets = [{"targetAgent": "Agent", "targetType": "agent"}, {"targetAgent": "open", "targetType": "workflow"}]
    assert api.get("runGroupAgents") == targets
    for target in targets:
        assert api.get("runGroupAgents", targetType=target["targetType"]) == [target]
        assert [row["targetAgent"] for row in api.get("runGroups", targetType=target["targetType"])] == [
            target["targetAgent"]
        ]
    for path in ("runGroups", "runGroupAgents"):
        assert get_rejection("GET", f"{path}?targetType=tool") == (422, ["targetType"])


@pytest.mark.usefixtures("run")
def test_a_workflow_is_never_listed_as_an_agent(api):
    assert [agent["name"] for agent in api.get(f"/api/{api.version}/platform/agents")] == ["Agent", "Sorter"]
    assert api.get("experiments", targetAgent="open") == []
    (entry,) = api.send("PUT", "watchlist", {"agentNames": ["open"]})
    assert entry["targetType"] == "workflow"
    assert entry["resolvedModelProvider"] is None


TOKENS = {"inputTokens": 5, "cachedInputTokens": 0, "outputTokens": 2, "reasoningTokens": 0, "totalTokens": 7}
BREAKDOWN = {"traceId": "t", "incomplete": False, "byNode": [], "unattributed": TOKENS, "byModel": {"m": TOKENS}}
RECORDED = {"tokenBreakdown": BREAKDOWN, "cost": "0.5000000000", "failureKind": "partial_failure"}


@pytest.mark.mock_platform(
    build_documents({"name": "r", "trials": [{"example": 1, "response": "a", "recorded": RECORDED}]}, examples=1)
)
def test_recorded_workflow_fields_are_served_in_both_formats(v1, v2, mock_platform):
    path = f"runs/{mock_platform.runs['r'].id}/results"
    (in_v1,), (in_v2,) = v1.get(path), v2.get(path)
    assert {key: in_v1[key] for key in RECORDED} == RECORDED
    assert in_v2["cost"] == "0.5000000000"
    assert in_v2["tokenBreakdown"]["byModel"] == [{"model": "m", "tokens": TOKENS}]
