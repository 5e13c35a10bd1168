"""The simulated task events of an agent's trial."""

import pytest

from mockplatform import MockPlatform
from mockplatform.seeds.diagnostics import SeedError
from tests.support import FIRST_SEED, UNKNOWN_ID, Api

pytestmark = pytest.mark.mock_platform(FIRST_SEED)
TURN = ["llm_invocation", "llm_response"]
CALL = [*TURN, "tool_invocation_start"]
PENDING_CALL = [*CALL, "tool_result"]
ANSWER = ["llm_invocation", "streaming_text", "llm_response", "task_result"]


@pytest.fixture
def trace(mock_platform, v1):
    def simulate_events(**trial):
        spec = {"experiment": "bike-shop-nightly", "trials": [{"example": 1, "durationSeconds": 2, **trial}]}
        mock_platform.add_seed({"kind": "run", "name": "traced", "spec": spec})
        (row,) = v1.get(f"runs/{mock_platform.runs['traced'].id}/results")
        return v1.get(f"runResults/{row['id']}/taskEvents")

    return simulate_events


def get_types(events):
    return [event["debug_type"] for event in events]


def get_status(event):
    return event["full_payload"]["result"]["status"]


def get_data(event):
    return get_status(event)["message"]["parts"][0]["data"]


def test_a_plain_answer_is_one_llm_turn(trace):
    assert get_types(trace(response="At nine.")) == ANSWER


def test_a_tool_call_carries_its_arguments_and_its_result(trace):
    events = trace(response="Done.", steps=[{"tool": "count", "args": {"item": "tube"}, "result": {"count": 6}}])
    assert get_types(events) == [*CALL, "tool_result", *ANSWER]
    assert get_data(events[2])["tool_args"] == {"item": "tube"}
    assert get_data(events[3])["result_data"] == {"count": 6}
    assert (
        get_data(events[4])["request"]["contents"][0]["parts"][0]["function_call"]["args"] == "<binary data: 15 bytes>"
    )


def test_a_peers_events_are_forwarded_under_the_parents_name(trace):
    events = trace(response="Six.", steps=[{"peer": "Stockroom", "task": "Count.", "steps": [{"tool": "count"}]}])
    assert get_types(events) == [*PENDING_CALL, *CALL, "tool_result", *TURN, "tool_result", *ANSWER]
    assert get_data(events[2])["tool_name"] == "peer_Stockroom"
    assert {event["source_entity"] for event in events} == {"BikeShop"}
    assert get_status(events[4])["message"]["metadata"]["forwarded_from_peer"] == "Stockroom"
    assert "metadata" not in events[4]["full_payload"]["result"]
    assert events[-1]["full_payload"]["result"]["metadata"]["peer_delegated"] is True


def test_a_peer_of_a_peer_has_a_longer_chain(trace):
    events = trace(response="Six.", steps=[{"peer": "A", "steps": [{"peer": "B", "steps": [{"tool": "count"}]}]}])
    forwarded = get_status(events[8])["message"]["metadata"]
    assert forwarded["forwarded_from_peer"] == "B"
    assert len(forwarded["peer_task_chain"]) == 2


@pytest.mark.parametrize(
    ("extra", "before", "agent"),
    [({}, PENDING_CALL, "BikeShop"), ({"peer": "Billing"}, PENDING_CALL * 2, "Billing")],
)
def test_a_blocked_trace_ends_with_the_authentication_request(trace, extra, before, agent):
    events = trace(blocked={"tool": "refund", "credential": "pay", **extra})
    assert get_types(events) == [*before, "authentication_required"]
    assert get_status(events[-1])["state"] == "input-required"
    request = get_data(events[-1])
    assert request["credential_key"] == "pay"
    assert request["target_agent"] == agent
    assert request["auth_uri"] == "<REDACTED>"


def test_a_step_that_names_the_blocked_tool_is_the_blocked_call(trace):
    events = trace(blocked={"tool": "refund", "credential": "pay"}, steps=[{"tool": "refund", "args": {"order": 7}}])
    assert get_types(events) == [*PENDING_CALL, "authentication_required"]
    assert get_data(events[2])["tool_args"] == {"order": 7}


def test_an_agent_error_is_a_json_rpc_error_without_a_task_id(trace):
    events = trace(error="overloaded")
    event = events[-1]
    assert get_types(events) == ["llm_invocation", "error"]
    assert event["direction"] == "error_response"
    assert event["task_id"] is None
    assert event["source_entity"] == "unknown"
    assert list(event["full_payload"]) == ["error", "id", "jsonrpc"]
    assert event["full_payload"]["error"]["code"] == -32603
    assert event["full_payload"]["error"]["message"] == "overloaded"


def test_an_agent_error_reports_the_tokens_of_the_earlier_turns(trace):
    events = trace(error="overloaded", steps=[{"tool": "count"}], tokens={"input": 70, "output": 7})
    assert events[-1]["full_payload"]["error"]["data"]["token_usage"]["total_tokens"] == 77


def get_results(events, tool):
    parts = [get_data(event) for event in events if event["debug_type"] == "tool_result"]
    return [part for part in parts if part["tool_name"] == tool]


def test_a_delegation_has_a_pending_result_and_then_the_peers_task(trace):
    pending, final = get_results(trace(response="Six.", steps=[{"peer": "Depot", "result": "6 tubes"}]), "peer_Depot")
    task = final["result_data"]
    assert pending["function_call_id"] == final["function_call_id"]
    assert pending["result_data"] == {"status": "pending", "peer_name": "Depot", "sub_task_id": task["id"]}
    assert task["status"]["state"] == "completed"
    assert task["status"]["message"]["parts"] == [{"kind": "text", "text": "6 tubes"}]


def test_a_peer_with_an_error_result_gets_no_llm_response(trace):
    error = {"status": "error", "message": "Offline."}
    events = trace(response="Sorry.", steps=[{"peer": "Depot", "result": error}])
    assert get_types(events) == [*PENDING_CALL, "llm_invocation", "tool_result", *ANSWER]
    assert get_data(events[5])["result_data"] == error


def test_the_request_after_a_delegation_has_the_config_and_the_whole_conversation(trace):
    request = get_data(trace(response="Six.", steps=[{"tool": "count"}, {"peer": "Depot"}])[-4])["request"]
    assert list(request) == ["config", "contents", "model"]
    assert [content["role"] for content in request["contents"]] == ["user", "assistant", "user", "assistant", "user"]


@pytest.mark.parametrize(("extra", "client_id"), [({}, "evals"), ({"peer": "Billing"}, "")])
def test_an_authentication_request_identifies_the_pending_call(trace, extra, client_id):
    *_, pending, request = map(get_data, trace(blocked={"tool": "refund", "credential": "pay", **extra}))
    assert pending["tool_name"] == "refund"
    assert pending["result_data"]["status"] == "pending"
    assert request["auth_request_function_call_id"] == pending["function_call_id"]
    assert request["client_id"] == client_id
    assert "tool_display_name" not in request


def test_parallel_calls_share_one_llm_response_and_a_group_id(trace):
    events = trace(response="Both.", steps=[{"parallel": [{"tool": "a"}, {"tool": "b"}], "text": "Wait."}])
    first_turn = ["llm_invocation", "streaming_text", "llm_response"]
    assert get_types(events) == [*first_turn, *["tool_invocation_start"] * 2, *["tool_result"] * 2, *ANSWER]
    assert [list(part) for part in get_data(events[2])["data"]["content"]["parts"]] == [
        ["text"],
        *[["function_call"]] * 2,
    ]
    assert get_data(events[3])["parallel_group_id"].startswith("llm_batch_")
    assert get_data(events[3])["parallel_group_id"] == get_data(events[4])["parallel_group_id"]


def test_a_blocked_parallel_call_ends_the_trace_after_the_other_calls(trace):
    step = {"parallel": [{"tool": "refund"}, {"peer": "Depot"}]}
    events = trace(blocked={"tool": "refund", "credential": "pay"}, steps=[step])
    assert get_types(events)[-4:] == [*TURN, "tool_result", "authentication_required"]
    assert get_data(events[-1])["auth_request_function_call_id"] == get_data(events[2])["function_call_id"]


def test_a_dump_keeps_a_parallel_step(trace, mock_platform):
    steps = [{"parallel": [{"tool": "a", "result": None}, {"peer": "B", "steps": [{"tool": "c"}]}], "text": "Wait."}]
    events = trace(response="Both.", steps=steps)
    with MockPlatform(mock_platform.dump()) as copy:
        api = Api(copy.url)
        (result,) = api.get(f"runs/{copy.runs['traced'].id}/results")
        assert api.get(f"runResults/{result['id']}/taskEvents") == events


@pytest.mark.parametrize(
    ("step", "message"),
    [
        ({"parallel": []}, "must have at least one call"),
        ({"parallel": [{"tool": "a"}], "tool": "b"}, "needs exactly one of tool, peer, parallel"),
        ({"parallel": [{"tool": "a"}], "args": {}}, "cannot be given together with parallel"),
        ({"parallel": [{"parallel": [{"tool": "a"}]}]}, "is not a known key"),
        ({"tool": "a", "text": "Wait."}, "can only be given together with parallel"),
    ],
)
def test_an_invalid_parallel_step_is_rejected(step, message):
    spec = {"experiment": "bike-shop-nightly", "trials": [{"response": "Both.", "steps": [step]}]}
    with (
        pytest.raises(SeedError, match=message),
        MockPlatform([FIRST_SEED, {"kind": "run", "name": "r", "spec": spec}]),
    ):
        pass


FILE_TRIAL = {"response": "Attached.", "artifacts": [{"filename": "stock.csv", "content": "tube,6"}]}


def test_a_produced_file_has_progress_events_and_a_notification_call(trace):
    events = trace(**FILE_TRIAL)
    update, progress = "agent_progress_update", "artifact_creation_progress"
    assert get_types(events)[2:8] == [update, progress, progress, update, progress, "artifact_saved"]
    assert get_types(events)[8:] == ["llm_response", "tool_invocation_start", "tool_result", "task_result"]
    assert get_data(events[4])["artifact_chunk"] == "tube,6"
    response = get_data(events[8])["data"]
    call = response["content"]["parts"][0]["function_call"]
    assert call["name"] == "_notify_artifact_save"
    assert response["turn_complete"] is True
    assert call["id"].startswith("host-notify-")
    assert get_data(events[7])["function_call_id"] == call["id"]


def test_the_final_task_after_a_produced_file_has_a_data_part_before_its_text(trace):
    event = trace(**FILE_TRIAL)[-1]
    data_part, text_part = get_status(event)["message"]["parts"]
    assert data_part["data"]["filename"] == "stock.csv"
    assert text_part["text"] == "Attached.«artifact_return:stock.csv»"
    assert event["full_payload"]["result"]["metadata"]["produced_artifacts"] == [
        {"filename": "stock.csv", "version": 0}
    ]


def test_the_final_task_reports_the_model_and_the_usage_by_model(trace, mock_platform):
    mock_platform.add_seed({"kind": "model", "name": "general", "spec": {"modelName": "acme-7"}})
    events = trace(response="Done.", steps=[{"tool": "count"}], tokens={"input": 80, "output": 8, "cacheCreation": 2})
    metadata = events[-1]["full_payload"]["result"]["metadata"]
    usage = metadata["token_usage"]
    assert {"model_family", "model_provider", "model_type", "model_usages", "tool_categories"} <= metadata.keys()
    assert usage["by_model"]["acme-7"]["input_tokens"] == 82
    assert usage["last_input_tokens"] == 41
    assert usage["total_cache_write_tokens"] == 2


def test_the_first_request_starts_with_the_current_time(trace):
    event = trace(response="At nine.", prompt="When?", createdAt="2026-09-14T09:00:02Z")[0]
    text = get_data(event)["request"]["contents"][0]["parts"][0]["text"]
    assert text.startswith("[Current time: Monday, 2026-09-14T09:00:00Z (UTC)]\nWhen?")
    assert "model_family" in event["full_payload"]["result"]["metadata"]


@pytest.mark.parametrize(
    ("filename", "content", "is_inlined"),
    [("a.csv", "tube,6", True), ("a.png", "tube,6", False), ("a.csv", "tube,6" * 20_000, False)],
    ids=["text", "binary", "large"],
)
def test_a_small_text_input_file_is_inlined_in_the_first_request(filename, content, is_inlined):
    example = {"prompt": "Read.", "inputArtifact": {"filename": filename, "content": content}}
    seed = [
        {"kind": "dataset", "name": "d", "spec": {"examples": [example]}},
        {
            "kind": "experiment",
            "name": "e",
            "spec": {"datasetId": "d", "targetAgent": "A", "evaluatorIds": ["Closed QA"]},
        },
        {"kind": "run", "name": "r", "spec": {"experiment": "e", "trials": [{"response": "Read."}]}},
    ]
    with MockPlatform(seed) as platform:
        api = Api(platform.url)
        (result,) = api.get(f"runs/{platform.runs['r'].id}/results")
        event = api.get(f"runResults/{result['id']}/taskEvents")[0]
    text = get_data(event)["request"]["contents"][0]["parts"][0]["text"]
    assert filename in text
    assert ("tube,6" in text) is is_inlined


@pytest.mark.parametrize(
    ("trial_keys", "run_keys", "expected_duration"),
    [({}, {}, 2.5), ({"id": UNKNOWN_ID}, {}, None), ({"events": []}, {}, None), ({}, {"id": UNKNOWN_ID}, None)],
)
def test_an_answered_trial_has_a_duration_unless_it_was_stored_without(
    mock_platform, v1, trial_keys, run_keys, expected_duration
):
    spec = {"experiment": "bike-shop-nightly", "trials": [{"response": "Yes.", **trial_keys}], **run_keys}
    mock_platform.add_seed({"kind": "run", "name": "timed", "spec": spec})
    (result,) = v1.get(f"runs/{mock_platform.runs['timed'].id}/results")
    assert result["durationSeconds"] == expected_duration


def test_the_turns_add_up_to_the_results_token_usage(trace):
    tokens = {"input": 100, "output": 11, "cacheRead": 20, "cacheCreation": 3}
    events = trace(response="Done.", steps=[{"tool": "count"}], tokens=tokens)
    turns = [get_data(event)["usage"] for event in events if event["debug_type"] == "llm_response"]
    assert [sum(turn[key] for turn in turns) for key in ("input_tokens", "output_tokens")] == [123, 11]
    assert events[-1]["full_payload"]["result"]["metadata"]["token_usage"]["total_tokens"] == 134


def test_keys_are_alphabetical_and_times_span_the_trial(trace):
    events = trace(response="At nine.", createdAt="2026-09-14T09:00:02Z")
    assert list(events[0]) == sorted(events[0])
    assert list(get_status(events[0])) == ["message", "state", "timestamp"]
    assert [event["timestamp"][17:] for event in events] == ["00.5Z", "01Z", "01.5Z", "02Z"]
