"""Compares simulated task events with those recorded from the real platform. It skips without the recordings."""

import pytest

from mockplatform import MockPlatform
from tests.recorded_server import SCENARIOS, load_recording
from tests.support import Api

ANSWER = {"response": "It is on its way.", "tokens": {"input": 900, "output": 30}}
LOOKUP = {"tool": "lookup_order", "args": {"order": "B-2"}, "result": {"state": "packed"}}
LOAD = {"tool": "load_artifact", "args": {"filename": "stock.csv"}}
REFUND = {"tool": "issue_refund", "args": {"order": "B-2"}}
BLOCKED = {"tool": "issue_refund", "credential": "till"}
ERROR_RESULT = {"status": "error", "message": "Unavailable."}
TEXT_FILE = {"filename": "stock.csv", "content": "item\ntube\n"}


def build_delegation(*steps, **fields):
    return {"peer": "Billing", "task": "Find it.", "steps": list(steps), **fields}


def build_agent_node(node_id, *depends_on):
    return {"id": node_id, "type": "agent", "agent_name": "Billing", "depends_on": list(depends_on)}


SORT = build_agent_node("sort")
FIND = {"id": "find", "type": "tool", "tool_name": "lookup_order", "depends_on": ["sort"]}
PLAIN_SCENARIOS = (
    "plain-answer streamed-answer decision judge judge-unreachable judge-all-unreachable judge-invalid-choice"
)
AGENT_TRIALS = {
    **{(scenario, 0): ANSWER for scenario in PLAIN_SCENARIOS.split()},
    **{(scenario, 0): ANSWER | {"steps": [LOOKUP]} for scenario in ("tool-call", "cost")},
    ("input-artifact", 0): ANSWER | {"steps": [LOAD]},
    **{(scenario, 0): ANSWER | {"steps": [build_delegation(LOOKUP)]} for scenario in ("peer", "cost-peer")},
    ("tool-error", 0): ANSWER | {"steps": [LOOKUP | {"result": ERROR_RESULT}]},
    ("parallel-tool-calls", 0): ANSWER | {"steps": [{"parallel": [LOOKUP, LOOKUP], "text": "One moment."}]},
    ("produced-artifact", 0): ANSWER | {"artifacts": [TEXT_FILE]},
    ("peer-error", 0): ANSWER | {"steps": [build_delegation(result=ERROR_RESULT)]},
    ("deployed-agent", 0): ANSWER | {"steps": [build_delegation()]},
    ("auth-required", 0): {"blocked": BLOCKED, "steps": [REFUND]},
    ("auth-required-peer", 0): {"blocked": BLOCKED | {"peer": "Billing"}, "steps": [build_delegation(REFUND)]},
    ("agent-error", 0): {"error": "Overloaded."},
    ("agent-error-after-tool", 0): {"error": "Overloaded.", "steps": [LOOKUP], "tokens": ANSWER["tokens"]},
    ("cost", 1): {"blocked": BLOCKED, "steps": [REFUND]},
    ("cost", 2): {"error": "Overloaded."},
}
WORKFLOW_TRIALS = {
    "workflow": (
        [SORT, build_agent_node("plan", "sort"), build_agent_node("stock", "plan"), build_agent_node("price", "plan")],
        ANSWER,
    ),
    "workflow-tool-node": ([SORT, FIND], ANSWER),
    "cost-workflow": ([SORT, FIND], ANSWER),
    "deployed-workflow": ([SORT], ANSWER),
    "workflow-failing-node": ([SORT, build_agent_node("broken", "sort")], {"failureKind": "node_failed"}),
    "workflow-auth-required": ([SORT, build_agent_node("refund", "sort")], {"blocked": BLOCKED | {"peer": "Billing"}}),
    "workflow-partial-failure": (
        [SORT, build_agent_node("refusing", "sort"), build_agent_node("reply", "sort")],
        ANSWER
        | {
            "failureKind": "partial_failure",
            "nodes": {"sort": "succeeded", "refusing": "failed", "reply": "succeeded"},
        },
    ),
}
RACING_SCENARIOS = ("workflow-tool-node", "cost-workflow", "deployed-workflow", "workflow-partial-failure")
"""The platform forwarded these scenarios' events in another order than the mock's fixed one."""


def simulate_trial(trial, nodes=None):
    """Return the result and the task events of a seed's `trial`."""
    target = {"targetWorkflow": "Flow"} if nodes else {"targetAgent": "Shop"}
    seed = [
        *([{"kind": "workflow", "name": "Flow", "spec": {"appConfig": {"nodes": nodes}}}] if nodes else []),
        {"kind": "dataset", "name": "d", "spec": {"examples": [{"prompt": "Where is it?"}]}},
        {"kind": "experiment", "name": "e", "spec": {"datasetId": "d", "evaluatorIds": ["Closed QA"], **target}},
        {"kind": "run", "name": "r", "spec": {"experiment": "e", "trials": [trial]}},
    ]
    with MockPlatform(seed) as platform:
        api = Api(platform.url)
        (result,) = api.get(f"runs/{platform.runs['r'].id}/results")
        return result, api.get(f"runResults/{result['id']}/taskEvents")


def get_recorded_events(scenario, trial_index=0):
    return load_recording(scenario)["trials"][trial_index]["taskEvents"]["data"]["events"]


def get_structure(value):
    """Replace each scalar with its JSON type. A tool's declaration and data, and a model's name, are not compared."""
    if isinstance(value, list):
        return list(map(get_structure, value))
    if not isinstance(value, dict):
        return "number" if type(value) in (int, float) else type(value).__name__
    if isinstance(value.get("by_model"), dict):
        value = value | {"by_model": list(value["by_model"].values())}
    ignored_keys = {"function_declarations"}
    if (value.get("name") or value.get("tool_name")) in (LOOKUP["tool"], LOAD["tool"]):
        ignored_keys |= {"response", "tool_args", "result_data"}
    return [(key, None if key in ignored_keys else get_structure(item)) for key, item in value.items()]


def describe_events(events):
    return [
        (event["debug_type"], event["direction"], event["source_entity"] == "unknown", get_structure(event))
        for event in events
    ]


def sort_forwarded_events(events):
    """Move each node's forwarded events to the end, grouped by node and sorted by type."""
    own_events, events_by_task = [], {}
    for event in events:
        metadata = event["full_payload"]["result"]["status"]["message"].get("metadata", {})
        task_id = metadata.get("original_peer_event_taskId")
        (events_by_task.setdefault(task_id, []) if task_id else own_events).append(event)
    groups = (sorted(group, key=lambda event: event["debug_type"]) for group in events_by_task.values())
    return [*own_events, *(event for group in groups for event in group)]


@pytest.mark.parametrize("scenario", SCENARIOS)
def test_every_recorded_scenario_has_a_seed(scenario):
    assert (scenario, 0) in AGENT_TRIALS or scenario in WORKFLOW_TRIALS


@pytest.mark.parametrize(("scenario", "trial_index"), AGENT_TRIALS)
def test_an_agents_events_have_the_recorded_sequence_keys_and_types(scenario, trial_index):
    recorded_events = get_recorded_events(scenario, trial_index)
    _, events = simulate_trial(AGENT_TRIALS[scenario, trial_index])
    assert describe_events(events) == describe_events(recorded_events)


@pytest.mark.parametrize("scenario", WORKFLOW_TRIALS)
def test_a_workflows_events_have_the_recorded_sequence_keys_and_types(scenario):
    recorded_events = get_recorded_events(scenario)
    nodes, trial = WORKFLOW_TRIALS[scenario]
    _, events = simulate_trial(trial, nodes)
    normalize = sort_forwarded_events if scenario in RACING_SCENARIOS else list
    assert describe_events(normalize(events)) == describe_events(normalize(recorded_events))


@pytest.mark.parametrize("scenario", WORKFLOW_TRIALS)
def test_a_workflows_result_has_the_recorded_nodes_with_tokens(scenario):
    def summarize_result(result):
        return [node["nodeId"] for node in result["tokenBreakdown"]["byNode"]], result["tokenUsage"] is None

    (recorded_result,) = load_recording(scenario)["results"]["data"]
    nodes, trial = WORKFLOW_TRIALS[scenario]
    result, _ = simulate_trial(trial | {"tokens": ANSWER["tokens"]}, nodes)
    assert summarize_result(result) == summarize_result(recorded_result)
