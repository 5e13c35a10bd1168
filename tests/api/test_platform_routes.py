"""The lists and settings outside `evaluations/`."""

import pytest

from mockplatform import MockPlatform
from tests.support import Api, build_documents

PLATFORM = "/api/v2/platform"
MODEL_ID = "01a00000-0000-7000-8000-00000000000a"
APP_CONFIG = {
    "output_schema": {"type": "object"},
    "timeout": 30,
    "nodes": [{"id": "route", "type": "agent", "agent_name": "Router", "input": {"text": "{{workflow.input}}"}}],
}
SEED = [
    *build_documents(models=[{"modelConfigId": MODEL_ID}, {"model": "tiny"}]),
    {"kind": "agent", "name": "Porter", "description": "Carries bags.", "spec": {"systemPrompt": "Lift.", "x": 1}},
    {
        "kind": "model",
        "name": "large",
        "spec": {"id": MODEL_ID, "provider": "acme", "modelName": "acme-9", "authConfig": {"apiKey": "hunter2"}},
    },
    {"kind": "workflow", "name": "Check-in", "description": "At the desk.", "spec": {"appConfig": APP_CONFIG}},
    {"kind": "simulation", "name": "Agent", "spec": {"tools": [{"name": "ask", "peer": "Concierge"}]}},
]

pytestmark = pytest.mark.mock_platform(seed=SEED)


def test_agents_are_those_of_documents_experiments_workflow_nodes_and_peers(api):
    agents = api.get(f"/api/{api.version}/platform/agents")
    assert [agent["name"] for agent in agents] == ["Agent", "Concierge", "Porter", "Router"]


def test_an_agent_has_the_values_of_its_document(v2):
    porter = v2.get(f"{PLATFORM}/agents")[2]
    assert porter["description"] == "Carries bags."
    assert porter["systemPrompt"] == "Lift."


def test_an_agents_instance_name_contains_its_id(v2):
    agent = v2.get(f"{PLATFORM}/agents")[0]
    assert agent["instanceName"].split("_") == ["agent", *agent["id"].split("-")]


def test_v2_has_connector_ids_where_v1_has_connectors(api):
    agent = api.get(f"/api/{api.version}/platform/agents")[0]
    assert agent.keys() & {"connectors", "connectorIds"} == {{"v1": "connectors", "v2": "connectorIds"}[api.version]}


def test_a_model_that_is_referenced_by_id_is_listed_once_under_its_alias(v2):
    models = v2.get(f"{PLATFORM}/models")
    assert [(model["alias"], model["provider"], model["modelName"], model["pricing"]) for model in models] == [
        ("general", "custom", "general", None),
        ("large", "acme", "acme-9", None),
        ("tiny", "custom", "tiny", None),
    ]


def test_models_can_be_sorted(v2):
    models = v2.get(f"{PLATFORM}/models", sort="modelName:desc")
    assert [model["alias"] for model in models] == ["tiny", "general", "large"]


@pytest.mark.parametrize(("path", "status"), [("models", 422), ("agents", 200), ("workflows", 200)])
def test_only_models_reject_an_unknown_sort_field(v2, path, status):
    assert v2.get_status("GET", f"{PLATFORM}/{path}?sort=colour") == status


def test_a_workflow_is_listed_with_its_whole_app_config(api):
    (workflow,) = api.get(f"/api/{api.version}/platform/workflows")
    assert workflow["name"] == "Check-in"
    assert workflow["description"] == "At the desk."
    assert workflow["appConfig"] == APP_CONFIG


@pytest.mark.parametrize("path", ["workflows", "budgets"])
@pytest.mark.parametrize(("query", "status"), [("pageSize=0", 422), ("pageNumber=first", 400)])
def test_lists_validate_their_paging(v2, path, query, status):
    assert v2.get_status("GET", f"{PLATFORM}/{path}?{query}") == status


@pytest.mark.parametrize("path", ["agents", "models", "workflows"])
def test_a_list_is_the_same_after_a_dump(v2, mock_platform, path):
    with MockPlatform(mock_platform.dump()) as restored:
        assert Api(restored.url, "v2").get(f"{PLATFORM}/{path}") == v2.get(f"{PLATFORM}/{path}")


def test_a_models_credentials_are_not_stored(mock_platform):
    assert "hunter2" not in str(mock_platform.dump())


@pytest.mark.parametrize("path", ["connectors", "skills?origin=custom", "linkAgents", "rbac/grants"])
def test_the_other_lists_are_empty(v2, path):
    assert v2.get(f"{PLATFORM}/{path}") == []


@pytest.mark.parametrize(
    ("method", "path"),
    [
        ("POST", "agents"),
        ("PUT", f"models/{MODEL_ID}/secretsDiff"),
        ("POST", "workflowDeployments"),
        ("POST", "rbac/roles"),
        ("PATCH", "webuiSettings"),
    ],
)
def test_writes_are_not_mocked(v2, method, path):
    assert v2.get_status(method, f"{PLATFORM}/{path}", json={}) == 501


def test_health_is_wrapped_only_in_v2(api):
    health = {"status": "healthy", "service": "Platform Service"}
    expected = {"v1": health, "v2": {"data": health}}[api.version]
    assert api.call("GET", f"/api/{api.version}/platform/health").json() == expected


def test_the_api_version_is_the_recorded_one(v2):
    assert v2.call("GET", "/api/v1/version").json()["apiVersion"] == "2026-12-10"


def test_a_workflow_replaces_one_whose_name_differs_only_in_letter_case(v2, mock_platform):
    mock_platform.add_seed({"kind": "workflow", "name": "CHECK-IN", "spec": {"appConfig": APP_CONFIG}})
    assert [workflow["name"] for workflow in v2.get(f"{PLATFORM}/workflows")] == ["CHECK-IN"]
