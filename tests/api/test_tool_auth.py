"""Authorizing an experiment's run-as account for its tools."""

import pytest
import yaml

from tests.support import UNKNOWN_ID

SEED = """
- {kind: dataset, name: d, examples: [{prompt: Refund me.}]}
- {kind: experiment, name: shop, datasetId: d, targetAgent: Shop, evaluatorIds: [Closed QA]}
- {kind: experiment, name: flow, datasetId: d, targetWorkflow: Flow, evaluatorIds: [Closed QA], runAs: robot}
- {kind: workflow, name: Flow, appConfig: {nodes: [{id: file, agent_name: Clerk}, {id: refile, agent_name: Clerk}]}}
- {kind: simulation, name: Shop, tools: [{name: refund, credential: pay & go}]}
- {kind: simulation, name: Clerk, tools: [{name: archive, credential: files}]}
- kind: run
  name: r
  experiment: shop
  trials: [{example: 1, blocked: {tool: track, credential: parcels, peer: Courier}}]
"""
PAYMENTS = {"agentName": "Shop", "credentialKey": "pay & go"}

pytestmark = pytest.mark.mock_platform(seed=yaml.safe_load(SEED), pace="instant", now="2026-10-05T12:00:00Z")


@pytest.fixture
def shop(mock_platform):
    return f"experiments/{mock_platform.experiments['shop'].id}/toolAuth"


@pytest.fixture
def flow(mock_platform):
    return f"experiments/{mock_platform.experiments['flow'].id}/toolAuth"


def group_keys_by_agent(overview):
    return [(agent["agentName"], [tool["credentialKey"] for tool in agent["tools"]]) for agent in overview["agents"]]


def get_first_tool(api, path):
    return api.get(path)["agents"][0]["tools"][0]


def test_the_overview_has_the_credentials_of_simulated_tools_and_of_blocked_trials(v2, shop):
    overview = v2.get(shop)
    assert group_keys_by_agent(overview) == [("Shop", ["pay & go"]), ("Courier", ["parcels"])]
    assert [agent["isTarget"] for agent in overview.pop("agents")] == [True, False]
    assert overview == {
        "runAs": "system:eval",
        "allowListIsWildcard": True,
        "totalAgents": 2,
        "totalRunningAgents": 3,
        "agentScanLimit": 60,
    }


def test_a_workflow_reaches_only_the_agents_of_its_nodes(v2, flow):
    overview = v2.get(flow)
    assert overview["runAs"] == "system:robot"
    assert overview["allowListIsWildcard"] is False
    assert group_keys_by_agent(overview) == [("Flow", []), ("Clerk", ["files"])]
    assert overview["agents"][1]["nodeIds"] == ["file", "refile"]
    assert list(v2.call("PUT", f"{flow}/begin", json=PAYMENTS).json()["validationDetails"]) == ["agentName"]
    assert v2.get_status("POST", f"{flow}/agents", json={"agentName": "Shop"}) == 422


def test_begin_records_the_user_without_connecting(v2, shop, mock_platform):
    assert v2.send("PUT", f"{shop}/begin", PAYMENTS) == {
        "authUri": f"{mock_platform.url}/connect?credential=pay+%26+go",
        "credentialKey": "pay & go",
        "expiresTime": "2026-10-05T12:30:00.000Z",
    }
    tool = get_first_tool(v2, shop)
    assert tool["status"] == "not_connected"
    assert tool["lastAuthorizedBy"] == "sam@dev.local"
    assert tool["lastAuthorizedTime"] == "2026-10-05T12:00:00.000Z"


def test_the_page_at_the_auth_uri_unblocks_trials_until_disconnect(api, shop, mock_platform, page):
    def count_blocked_trials():
        (run,) = api.trigger(mock_platform.experiments["shop"].id)
        return mock_platform.summary(run).blocked

    page.goto(api.send(api.action, f"{shop}/begin", PAYMENTS)["authUri"])
    with page.expect_navigation():
        page.get_by_role("button", name="Connect").click()
    assert get_first_tool(api, shop)["status"] == "connected"
    assert count_blocked_trials() == 0
    assert api.get_status(api.action, f"{shop}/disconnect", json=PAYMENTS) == 204
    tool = get_first_tool(api, shop)
    assert tool["status"] == "not_connected"
    assert tool.get("lastAuthorizedBy") is None
    assert count_blocked_trials() == 1


def test_v1_uses_at_suffixes_and_omits_empty_values(v1, shop):
    assert v1.send("POST", f"{shop}/begin", PAYMENTS)["expiresAt"] == "2026-10-05T12:30:00.000000+00:00"
    assert get_first_tool(v1, shop) == {
        "credentialKey": "pay & go",
        "authType": "oauth2",
        "interactive": True,
        "status": "not_connected",
        "lastAuthorizedBy": "sam@dev.local",
        "lastAuthorizedAt": "2026-10-05T12:00:00.000000+00:00",
    }


def test_a_candidate_can_be_added_once_and_removed_once(api, shop):
    assert api.get(f"{shop}/candidateAgents") == [{"agentName": name} for name in ("Clerk", "Courier", "Shop")]
    assert [api.get_status("POST", f"{shop}/agents", json={"agentName": "Clerk"}) for _ in range(2)] == [201, 409]
    added = api.get(shop)["agents"][1]
    assert added["agentName"] == "Clerk"
    assert added["addedBy"] == "sam@dev.local"
    assert [api.get_status("DELETE", f"{shop}/agents/Clerk") for _ in range(2)] == [204, 404]
    assert api.get_status("POST", f"{shop}/agents", json={"agentName": "Nobody"}) == 422


@pytest.mark.parametrize(
    ("body", "status"),
    [
        ({"agentName": "Shop"}, 422),
        (PAYMENTS | {"agentName": "Nobody"}, 422),
        (PAYMENTS | {"credentialKey": "files"}, 404),
    ],
)
@pytest.mark.parametrize("action", ["begin", "disconnect"])
def test_the_credential_must_be_one_of_that_agent(v2, shop, action, body, status):
    assert v2.get_status("PUT", f"{shop}/{action}", json=body) == status


@pytest.mark.parametrize("path", ["", "/candidateAgents"])
def test_an_unknown_experiment_is_not_found(v2, path):
    assert v2.get_status("GET", f"experiments/{UNKNOWN_ID}/toolAuth{path}") == 404
