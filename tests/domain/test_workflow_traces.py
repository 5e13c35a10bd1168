"""The simulated task events of a workflow's trial, and the result fields that follow from its nodes."""

import json
import re
from random import Random

import pytest
from sqlalchemy import select

from mockplatform import MockPlatform
from mockplatform.domain import trace_reader
from mockplatform.domain.simulation import traces
from mockplatform.domain.storage.models import RESULT_TABLE
from mockplatform.domain.storage.store import Store
from mockplatform.seeds.loading import loader
from tests.support import Api

READ = {"id": "read", "type": "agent", "agent_name": "Reader"}
WRITE = {"id": "write", "type": "agent", "agent_name": "Writer", "depends_on": ["read"]}
CHECK = {"id": "check", "type": "agent", "agent_name": "Checker", "depends_on": ["read"]}
SEND = {"id": "send", "type": "tool", "tool_name": "send_mail", "depends_on": ["read"]}
TOKENS = {"input": 300, "output": 30}
ANSWER = {"response": '{"sent":true}', "tokens": TOKENS}
BLOCKED = {"tool": "sign", "credential": "pen"}
NODE_START, NODE_RESULT = "workflow_node_execution_start", "workflow_node_execution_result"


def build_seed(nodes, trials, example=None, evaluator="Closed QA"):
    target = {"targetAgent": "Desk"} if nodes is None else {"targetWorkflow": "Mail"}
    return [
        {"kind": "workflow", "name": "Mail", "spec": {"appConfig": {"nodes": nodes or [READ]}}},
        {"kind": "dataset", "name": "d", "spec": {"examples": [{"prompt": "Hi.", **(example or {})}] * len(trials)}},
        {"kind": "experiment", "name": "e", "spec": {"datasetId": "d", "evaluatorIds": [evaluator], **target}},
        {"kind": "run", "name": "r", "spec": {"experiment": "e", "trials": trials}},
    ]


def build_simulation_seed(nodes, **behaviour):
    *definitions, run = build_seed(nodes, [{}])
    return [
        *definitions,
        run | {"spec": {"experiment": "e"}},
        {"kind": "simulation", "name": "Mail", "spec": behaviour},
    ]


def get_trial(platform):
    """Return the first result of the run `r`, and its task events."""
    api = Api(platform.url)
    result = api.get(f"runs/{platform.runs['r'].id}/results")[0]
    return result, api.get(f"runResults/{result['id']}/taskEvents")


def simulate_trial(nodes, trial):
    with MockPlatform(build_seed(nodes, [trial])) as platform:
        return get_trial(platform)


def get_payload(event):
    return event["full_payload"]["result"]


def get_message(event):
    return get_payload(event)["status"]["message"]


def get_data(event):
    return get_message(event)["parts"][0]["data"]


def select_events(events, debug_type):
    return [event for event in events if event["debug_type"] == debug_type]


def test_an_agent_node_forwards_its_agents_events_and_makes_no_peer_call():
    _, events = simulate_trial([READ], ANSWER)
    assert [event["debug_type"] for event in events[2:9]] == [
        "llm_invocation",
        "agent_progress_update",
        "agent_progress_update",
        "artifact_saved",
        "llm_response",
        "tool_invocation_start",
        "tool_result",
    ]
    assert get_data(events[7])["tool_name"] == "_notify_artifact_save"


def test_a_forwarded_event_names_the_agent_the_workflow_and_the_nodes_sub_task():
    _, (_, start, event, *_) = simulate_trial([READ], ANSWER)
    metadata = get_message(event)["metadata"]
    assert event["source_entity"] == "Reader"
    assert get_payload(event)["metadata"]["agent_name"] == "Reader"
    assert metadata["forwarded_from_peer"] == "Mail"
    assert metadata["original_peer_event_taskId"] == get_data(start)["sub_task_id"]


def test_the_engines_events_have_no_timestamp_metadata_or_message_id():
    _, events = simulate_trial([READ, SEND], ANSWER)
    engine_events = [event for event in events if event["debug_type"].startswith("workflow_")]
    assert [event["source_entity"] for event in engine_events] == ["Mail", "Reader", *["unknown"] * 4]
    assert {tuple(get_payload(event)["status"]) for event in engine_events} == {("message", "state")}
    assert {tuple(get_message(event)) for event in engine_events} == {("kind", "messageId", "parts", "role")}
    assert {get_message(event)["messageId"] for event in engine_events} == {""}
    assert not any("metadata" in get_payload(event) for event in engine_events)


def test_nodes_with_equal_dependencies_run_in_parallel():
    _, events = simulate_trial([READ, WRITE, CHECK], ANSWER)
    root, first, second = map(get_data, select_events(events, NODE_START))
    assert root["depends_on"] == []
    assert root["parallel_group_id"] is None
    assert root["iteration_index"] is None
    assert first["parallel_group_id"] == second["parallel_group_id"] is not None
    assert first["iteration_index"] == 0
    assert second["iteration_index"] == 1
    assert [event["source_entity"] for event in events[10:15]] == ["Writer", "Writer", "Checker", "Checker", "Writer"]


def test_a_tool_nodes_call_has_the_sub_task_id_and_names_its_node():
    _, events = simulate_trial([SEND], ANSWER)
    sub_task_id, metadata = get_data(events[1])["sub_task_id"], get_payload(events[2])["metadata"]
    assert get_data(events[2])["function_call_id"] == metadata["sub_task_id"] == sub_task_id
    assert metadata["node_id"] == "send"
    assert metadata["node_type"] == "tool"
    assert metadata["retry_attempt"] == 0


def test_a_nodes_result_has_json_previews_and_a_failed_node_keeps_the_input():
    _, events = simulate_trial([READ, WRITE], {"failureKind": "node_failed"})
    succeeded, failed = (get_data(event)["metadata"] for event in select_events(events, NODE_RESULT))
    assert json.loads(succeeded["output_preview"]) == {"text": "Output of node read."}
    assert failed == {"input_preview": '{"text":"Hi."}'}


def test_the_final_task_has_the_output_as_data_and_its_own_execution_id():
    _, events = simulate_trial([READ], ANSWER | {"durationSeconds": 4})
    metadata = get_payload(events[-1])["metadata"]
    assert [part["kind"] for part in get_message(events[-1])["parts"]] == ["data", "text"]
    assert get_data(events[-1]) == {"sent": True}
    assert metadata["workflow_name"] == "Mail"
    assert metadata["duration_seconds"] == 4
    assert metadata["execution_id"] == get_data(events[0])["execution_id"] != events[0]["task_id"]
    assert get_data(events[-2])["output_artifact_ref"]["name"].startswith("wf_Mail_output_")


def test_a_partial_failure_is_a_success_with_an_error_message_and_skipped_nodes():
    path = {"read": "succeeded", "write": "failed", "check": "succeeded"}
    _, events = simulate_trial([READ, WRITE, CHECK], ANSWER | {"failureKind": "partial_failure", "nodes": path})
    assert get_data(events[-2])["status"] == "success"
    assert '"write"' in get_data(events[-2])["error_message"]
    assert get_payload(events[-1])["metadata"]["partial_failure"]["skipped_nodes"] == ["write"]


def test_a_simulated_failure_names_the_workflow_the_node_and_the_cause():
    with MockPlatform(build_simulation_seed([READ, WRITE], errorRate=1)) as platform:
        result, events = get_trial(platform)
    cause = get_data(select_events(events, NODE_RESULT)[-1])["error_message"]
    assert cause in ("model overloaded", "context window exceeded", "tool call timed out")
    assert result["errorMessage"] == f'The workflow "Mail" failed at node "write": {cause}'
    assert [file["filename"][:8] for file in result["artifacts"]] == ["wf_read_"]


def test_a_node_whose_llm_call_failed_has_no_tokens():
    result, _ = simulate_trial([READ, WRITE], {"failureKind": "node_failed", "tokens": TOKENS})
    assert result["errorMessage"].startswith('The workflow "Mail" failed at node "write": ')
    assert [(node["nodeId"], node["totalTokens"]) for node in result["tokenBreakdown"]["byNode"]] == [("read", 330)]


def test_a_blocked_trial_has_no_token_usage_but_a_breakdown_of_the_finished_nodes():
    result, events = simulate_trial([READ, WRITE], {"blocked": BLOCKED, "tokens": TOKENS})
    assert result["tokenUsage"] is None
    assert [node["nodeId"] for node in result["tokenBreakdown"]["byNode"]] == ["read"]
    assert [event["debug_type"] for event in events[-3:]] == [NODE_START, "llm_invocation", "authentication_required"]


def test_every_simulated_agent_node_saves_one_file_which_a_dump_does_not_duplicate():
    with MockPlatform(build_simulation_seed([READ, WRITE, SEND])) as platform:
        result, events = get_trial(platform)
        filenames = [file["filename"] for file in result["artifacts"]]
        download = Api(platform.url).call("GET", f"runResults/{result['id']}/artifacts/{filenames[0]}")
        with MockPlatform(platform.dump()) as copy:
            assert get_trial(copy) == (result, events)
    assert [re.fullmatch(r"wf_(\w+)_output_[0-9a-f]{8}\.json", name)[1] for name in filenames] == ["read", "write"]
    assert [get_data(event)["filename"] for event in select_events(events, "artifact_saved")] == filenames
    assert download.json() == {"text": "Output of node read."}


def test_workflow_path_does_not_count_an_agent_node_as_a_peer_call():
    example = {"expectedPath": {"nodes": {"read": "succeeded"}, "tools": {"peer_Reader": "called"}}}
    with MockPlatform(build_seed([READ], [ANSWER], example, "Workflow Path")) as platform:
        (score,) = get_trial(platform)[0]["scores"]
    assert score["score"] == 0.5
    assert score["passed"] is False


def generate_call(rng, depth):
    if depth and rng.random() < 0.4:
        result = rng.choice([{}, {"result": {"status": "error"}}, {"result": [1]}])
        return {"peer": rng.choice(["Writer", "Other"]), "steps": generate_steps(rng, depth - 1), **result}
    return {"tool": rng.choice(["sign", "count", "_notify_artifact_save"]), **rng.choice([{}, {"result": 1}])}


def generate_steps(rng, depth):
    groups = ([generate_call(rng, depth) for _ in range(rng.randint(1, 2))] for _ in range(rng.randrange(3)))
    return [{"parallel": calls} if len(calls) > 1 else calls[0] for calls in groups]


def generate_trial(rng, nodes):
    outcomes = [ANSWER, {"error": "Down."}, {"blocked": BLOCKED}, {"blocked": BLOCKED | {"peer": "Writer"}}]
    trial = {"steps": generate_steps(rng, 2), "artifacts": [{"filename": "a.txt", "content": "a"}] * rng.randrange(2)}
    if nodes:
        outcomes += [{"failureKind": kind} for kind in ("timeout", "rejected", "paused_for_input", "partial_failure")]
        if rng.random() < 0.7:
            trial["nodes"] = {node["id"]: rng.choice(["succeeded", "failed", "skipped", "ran"]) for node in nodes}
    return trial | rng.choice(outcomes)


@pytest.mark.parametrize("nodes", [None, [READ, WRITE, CHECK, SEND], [SEND]], ids=["agent", "workflow", "tool node"])
def test_the_counts_from_a_trials_source_equal_those_in_its_events(nodes):
    rng = Random(7)
    database, _ = loader.load_seed(build_seed(nodes, [generate_trial(rng, nodes) for _ in range(200)]))
    with database.open_transaction() as transaction:
        store = Store(transaction, 0)
        results = [store.get_result(id) for id in store.execute(select(RESULT_TABLE.c.id)).scalars().all()]
        expected_counts = [trace_reader.count_activity(traces.build_task_events(store, result)) for result in results]
        assert len(set(expected_counts)) > 10
        assert [traces.count_activity(result.trace_source) for result in results] == expected_counts
