"""The activity diagram of task events in the platform's shapes."""

from itertools import permutations

import pytest

from mockplatform.domain import trace_reader
from mockplatform.web.activity import Activity
from tests.recorded_server import SCENARIOS, load_recording
from tests.support import build_documents
from tests.web.tour import get_activity_path

PEER_INSTANCE = "agent_0199aaaa_bbbb_7ccc_8ddd_eeee12345678"
WORKFLOW_INSTANCE = "workflow_0199aaaa_bbbb_7ccc_8ddd_eeee87654321"
NOTIFICATION = "_notify_artifact_save"


def build_event(type, metadata=None, **data):
    message = {"parts": [{"kind": "data", "data": {"type": type, **data}}], "metadata": metadata}
    return {"full_payload": {"result": {"kind": "status-update", "status": {"message": message}}}}


def build_forwarding(sender, task_id, second=0):
    return {
        "forwarded_from_peer": sender,
        "original_peer_event_taskId": task_id,
        "original_peer_event_timestamp": f"2026-01-01T00:00:{second:02}.000000+00:00",
        "peer_task_chain": [task_id],
    }


def build_task(*parts, state="completed", **metadata):
    return {"kind": "task", "metadata": metadata, "status": {"state": state, "message": {"parts": list(parts)}}}


def build_end(*parts, **metadata):
    return {"full_payload": {"result": build_task(*parts, **metadata)}}


def build_response(*parts, metadata=None):
    return build_event("llm_response", metadata, data={"content": {"parts": list(parts)}})


def build_call(tool_name, metadata=None):
    return build_event("tool_invocation_start", metadata, tool_name=tool_name, function_call_id=f"{tool_name}-1")


def build_result(tool_name, result, metadata=None):
    call_id = f"{tool_name}-1"
    return build_event("tool_result", metadata, tool_name=tool_name, function_call_id=call_id, result_data=result)


def build_delegation(peer):
    pending = {"status": "pending", "peer_name": peer, "sub_task_id": "peer-task"}
    return [build_call(f"peer_{peer}"), build_result(f"peer_{peer}", pending)]


def build_blocked_call(metadata=None):
    return [
        build_call("pay", metadata),
        build_result("pay", {"status": "pending", "_pending_auth_marker": "<REDACTED>"}, metadata),
        build_event("authentication_required", metadata, auth_request_function_call_id="pay-1", credential_key="bank"),
    ]


def build_node_start(node_id):
    return build_event("workflow_node_execution_start", node_id=node_id, agent_name="Baker", sub_task_id=f"t-{node_id}")


def build_node_result(node_id):
    return build_event("workflow_node_execution_result", node_id=node_id, status="success")


def build_arrows(*events):
    """Return the arrows after the first, which is always the task."""
    return Activity.from_events(list(events), "Cafe", "Order tea.").arrows[1:]


def describe_arrows(*events):
    return [f"{arrow.source.name} > {arrow.target.name}: {arrow.label}" for arrow in build_arrows(*events)]


def test_interleaved_events_belong_to_the_node_whose_sub_task_sent_them():
    mix, bake = (build_forwarding(WORKFLOW_INSTANCE, task_id) for task_id in ("t-mix", "t-bake"))
    events = [build_node_start("mix"), build_node_start("bake"), build_event("llm_invocation", bake)]
    events += [build_event("llm_invocation", mix), build_response({"text": "a"}, metadata=mix)]
    assert describe_arrows(*events) == [
        "Cafe > mix: start",
        "Cafe > bake: start",
        "bake > LLM: LLM turn",
        "mix > LLM: LLM turn",
        "LLM > mix: text",
    ]


def test_the_order_of_forwarded_events_does_not_change_the_diagram():
    events = [
        build_node_start("mix"),
        build_event("llm_invocation", build_forwarding("Cafe", "t-mix", 1)),
        build_call("weigh", build_forwarding("Cafe", "t-mix", 2)),
        build_result("weigh", {}, build_forwarding("Cafe", "t-mix", 3)),
        build_node_result("mix"),
    ]
    orders = [order for order in permutations(events) if order.index(events[0]) < order.index(events[-1])]
    assert {tuple(describe_arrows(*order)) for order in orders} == {
        ("Cafe > mix: start", "mix > LLM: LLM turn", "mix > weigh: call", "weigh > mix: result", "mix > Cafe: done")
    }


def test_a_tool_node_calls_its_tool():
    events = build_node_start("find"), build_node_start("other"), build_call("search", {"node_id": "find"})
    assert describe_arrows(*events)[-1] == "find > search: call"


def test_a_workflows_answer_is_its_data_part():
    (answer,) = build_arrows(build_end({"data": {"cups": 2}}, {"text": "It finished."}, workflow_name="Cafe"))
    assert answer.detail == {"cups": 2}


def test_a_json_rpc_error_is_the_targets_failure():
    (arrow,) = build_arrows({"source_entity": "unknown", "full_payload": {"error": {"message": "No capacity."}}})
    assert (arrow.source.name, arrow.kind, arrow.detail) == ("Cafe", "failed", "No capacity.")


def test_a_blocked_tool_asks_for_the_credential_and_has_no_result():
    assert describe_arrows(*build_blocked_call()) == ["Cafe > pay: call", "pay > Cafe: needs a credential"]


def test_a_peers_blocked_tool_responds_to_the_peer():
    events = *build_delegation("Till"), *build_blocked_call(build_forwarding("Till", "peer-task"))
    assert describe_arrows(*events) == ["Cafe > Till: delegate", "Till > pay: call", "pay > Till: needs a credential"]


def test_a_blocked_node_without_tool_events_asks_for_the_credential_itself():
    events = build_node_start("mix"), build_blocked_call(build_forwarding("Cafe", "t-mix"))[-1]
    assert describe_arrows(*events)[-1] == "mix > Cafe: needs a credential"


def test_a_tools_own_pending_status_is_a_result():
    assert describe_arrows(build_result("ship", {"status": "pending"})) == ["ship > Cafe: result"]


@pytest.mark.parametrize(
    ("result", "expected_label"),
    [
        (build_task({"text": "Paid."}), "result"),
        (build_task({"text": "No."}, state="failed"), "failed"),
        ({"status": "error", "message": "No."}, "error"),
    ],
)
def test_a_peer_has_one_result_after_its_turns_even_if_they_arrive_late(result, expected_label):
    turn = build_event("llm_invocation", build_forwarding("Till", "peer-task"))
    assert describe_arrows(*build_delegation("Till"), build_result("peer_Till", result), turn) == [
        "Cafe > Till: delegate",
        "Till > LLM: LLM turn",
        f"Till > Cafe: {expected_label}",
    ]


def test_a_peers_result_shows_the_text_of_its_task():
    assert build_arrows(build_result("peer_Till", build_task({"text": "Paid."})))[0].detail == "Paid."


def test_a_peer_named_by_its_uuid_has_one_lane_with_a_short_name():
    turn = build_event("llm_invocation", build_forwarding(PEER_INSTANCE, "peer-task"))
    assert describe_arrows(*build_delegation(PEER_INSTANCE), turn) == [
        "Cafe > Agent …12345678: delegate",
        "Agent …12345678 > LLM: LLM turn",
    ]


def test_a_target_named_by_its_uuid_has_its_display_name():
    event = build_event("llm_invocation", {"agent_name": PEER_INSTANCE}) | {"source_entity": PEER_INSTANCE}
    assert describe_arrows(event) == ["Cafe > LLM: LLM turn"]


@pytest.fixture
def produced_file_events():
    return [
        build_event("llm_invocation"),
        build_response({"function_call": {"name": NOTIFICATION}}, {"text": "The menu."}),
        build_call(NOTIFICATION),
        build_result(NOTIFICATION, {"status": "success"}),
        build_end({"data": {"filename": "menu.txt"}}, {"text": "The menu.\n\n«artifact_return:menu.txt»"}),
    ]


def test_an_artifact_notification_and_its_marker_are_not_drawn(produced_file_events):
    assert [(arrow.label, arrow.detail) for arrow in build_arrows(*produced_file_events)] == [
        ("LLM turn", None),
        ("text", "The menu."),
        ("answer", "The menu."),
    ]


def test_an_artifact_notification_is_not_counted_as_a_tool_call(produced_file_events):
    assert trace_reader.count_activity(produced_file_events) == (1, 0)


def test_a_response_with_text_and_several_calls_shows_them_all():
    calls = [{"function_call": {"name": name}} for name in ("grind", "boil")]
    (arrow,) = build_arrows(build_response({"text": "One moment."}, *calls))
    assert (arrow.label, arrow.detail) == ("use 2 tools", ["One moment.", {"name": "grind"}, {"name": "boil"}])


@pytest.mark.parametrize("scenario", SCENARIOS)
def test_a_recorded_diagram_ends_as_its_result_does(scenario):
    recording = load_recording(scenario)
    results = {result["id"]: result for result in recording["results"]["data"]}
    for trial in recording["trials"]:
        result = results[trial["resultId"]]
        error_kind = "blocked" if result["failureKind"] == "auth_required" else "failed"
        last_arrow = build_arrows(*trial["taskEvents"]["data"]["events"])[-1]
        assert last_arrow.kind == ("response" if result["agentResponse"] else error_kind)


def test_a_message_without_content_has_no_detail():
    arrows = build_arrows(build_event("workflow_node_execution_start", node_id="mix"), build_response(), build_end())
    assert [arrow.detail for arrow in arrows] == [None, None, None]


TOOL_STEPS = [{"tool": "count", "result": result} for result in (0, False, [], "")]


@pytest.mark.mock_platform(seed=build_documents({"name": "r", "trials": [{"score": 1, "steps": TOOL_STEPS}]}))
def test_a_falsy_tool_result_can_be_opened(page, mock_platform):
    page.goto(mock_platform.url + get_activity_path(mock_platform, "r"))
    details = page.locator(".diagram details", has_text=". result").locator("pre")
    assert details.all_text_contents() == ["0", "false", "[]", '""']
