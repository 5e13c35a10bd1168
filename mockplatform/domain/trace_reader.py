"""Parses task events, recorded or simulated, into signals that are attributed to their agent and workflow node."""

import re
from collections import defaultdict
from collections.abc import Iterable, Iterator
from typing import Any, NamedTuple

from mockplatform.domain.types.records import Json

ARTIFACT_NOTIFICATION_TOOL = "_notify_artifact_save"
"""The tool that the platform calls after it saves a file. The call appears in `llm_response`, but no model made it."""
TASK_END = "task_end"
"""The `type` of the signal for a final task or a JSON-RPC error. Its data has `state` and `output`."""

_ARTIFACT_RETURN_MARKER = re.compile(r"«artifact_return:[^«»]*»")


class Signal(NamedTuple):
    """One data part of a task event, or the end of the task."""

    data: Json
    """Always has a `type`."""
    agent: str | None = None
    """The peer, node's agent or nested workflow whose event was forwarded. None for the target's own events."""
    node_id: str | None = None
    """The target workflow's node in which the event occurred, if the event identifies one."""
    task_id: str | None = None
    """The id of the sub-task that sent a forwarded event."""
    sent_at: str = ""
    """The timestamp that the sub-task gave a forwarded event."""


class TraceCounts(NamedTuple):
    """The number of LLM turns and tool calls in a trace, including those of peers and workflow nodes."""

    llm_turns: int
    tool_calls: int


type _Part = tuple[Json, Json]
"""A signal's data, and the merged metadata of its result and its message."""


def read_signals(task_events: Iterable[Json]) -> list[Signal]:
    """Return the signals in causal order, without the calls of `ARTIFACT_NOTIFICATION_TOOL`.

    The platform forwards events in any order, so attribution uses sub-task ids. An event of unknown shape is skipped.
    """
    parts = [part for event in task_events for part in _read_parts(event.get("full_payload"))]
    agent_by_task: dict[str, str] = {}
    node_by_task: dict[str, str] = {}
    for data, metadata in parts:
        match data:
            case {"type": "workflow_node_execution_start", "node_id": str(node_id), "sub_task_id": str(task_id)}:
                if "forwarded_from_peer" not in metadata:
                    node_by_task[task_id] = node_id
                if agent := _get_string(data, "agent_name"):
                    agent_by_task[task_id] = agent
            case {"type": "tool_result", "result_data": {"peer_name": str(agent), "sub_task_id": str(task_id)}}:
                agent_by_task[task_id] = agent
    parts = [(data, metadata) for data, metadata in parts if data.get("tool_name") != ARTIFACT_NOTIFICATION_TOOL]
    signals = [_build_signal(part, agent_by_task, node_by_task) for part in parts]
    return _move_into_sub_task_spans(_sort_within_sub_tasks(signals))


def count_activity(task_events: Iterable[Json]) -> TraceCounts | None:
    """Count the LLM turns and tool calls. Return None if the events have no data part, as the counts are unknown."""
    types = [signal.data["type"] for signal in read_signals(task_events) if signal.data["type"] != TASK_END]
    return TraceCounts(types.count("llm_invocation"), types.count("tool_invocation_start")) if types else None


def read_llm_response(data: Json) -> tuple[str, list[Json]]:
    """Return the text of an `llm_response`, and the function calls that the model made."""
    parts = _get_parts(_get_object(_get_object(data, "data"), "content"))
    calls = [call for part in parts if (call := _get_object(part, "function_call"))]
    return _join_text(parts), [call for call in calls if call.get("name") != ARTIFACT_NOTIFICATION_TOOL]


def read_task_end(task: Json) -> Json:
    """Return a final task as `TASK_END` data. `output` is a workflow's data part, or the text without file markers."""
    status = _get_object(task, "status")
    parts = _get_parts(_get_object(status, "message"))
    outputs = [part["data"] for part in parts if "data" in part and "workflow_name" in _get_object(task, "metadata")]
    output = outputs[0] if outputs else _ARTIFACT_RETURN_MARKER.sub("", _join_text(parts)).strip()
    return {"type": TASK_END, "state": str(status.get("state")), "output": output}


def _sort_within_sub_tasks(signals: list[Signal]) -> list[Signal]:
    """Sort each sub-task's signals by `sent_at`, within their indexes. Clocks of different agents are not compared."""
    signals_by_task = defaultdict(list)
    for signal in sorted(signals, key=lambda signal: signal.sent_at):
        signals_by_task[signal.task_id].append(signal)
    iterators = {task_id: iter(task_signals) for task_id, task_signals in signals_by_task.items()}
    return [next(iterators[signal.task_id]) for signal in signals]


def _move_into_sub_task_spans(signals: list[Signal]) -> list[Signal]:
    """Move a signal that arrived before the start of its node or delegation, or after the result, between the two."""
    starts: dict[str | None, tuple[int, object]] = {}
    end_indexes: dict[object, int] = {}
    for index, signal in enumerate(signals):
        data = signal.data
        span_key = signal.task_id, str(data.get("node_id") or data.get("function_call_id"))
        match data:
            case {"type": "workflow_node_execution_start", "sub_task_id": str(task_id)} | {
                "type": "tool_result",
                "result_data": {"status": "pending", "sub_task_id": str(task_id)},
            }:
                starts[task_id] = index, span_key
            case {"type": "workflow_node_execution_result" | "tool_result"}:
                end_indexes[span_key] = index

    def clamp_index(index: int) -> float:
        start_index, span_key = starts.get(signals[index].task_id, (-1, None))
        return max(start_index + 0.5, min(index, end_indexes.get(span_key, len(signals)) - 0.5))

    return [signals[index] for index in sorted(range(len(signals)), key=clamp_index)]


def _build_signal(part: _Part, agent_by_task: dict[str, str], node_by_task: dict[str, str]) -> Signal:
    """In a workflow, `forwarded_from_peer` names the workflow itself, so the sub-task's agent takes precedence."""
    data, metadata = part
    if not (forwarded_from := _get_string(metadata, "forwarded_from_peer")):
        return Signal(data, node_id=_get_string(metadata, "node_id"))
    task_id = _get_string(metadata, "original_peer_event_taskId")
    task_ids = [task_id, *_get_list(metadata, "peer_task_chain")]
    node_id = next((node_by_task[id] for id in task_ids if isinstance(id, str) and id in node_by_task), None)
    sent_at = _get_string(metadata, "original_peer_event_timestamp") if task_id else None
    return Signal(data, agent_by_task.get(task_id or "", forwarded_from), node_id, task_id, sent_at or "")


def _read_parts(payload: Any) -> Iterator[_Part]:
    match payload:
        case {"error": dict(error)}:
            yield {"type": TASK_END, "state": "failed", "output": error.get("message")}, {}
        case {"result": {"status": dict(status)} as result}:
            message = _get_object(status, "message")
            metadata = _get_object(result, "metadata") | _get_object(message, "metadata")
            if result.get("kind") == "task":
                yield read_task_end(result), metadata
                return
            for part in _get_parts(message):
                match part:
                    case {"data": {"type": str(type)} as data} if type != TASK_END:
                        yield data, metadata


def _get_parts(message: Json) -> list[Json]:
    return [part for part in _get_list(message, "parts") if isinstance(part, dict)]


def _join_text(parts: list[Json]) -> str:
    return "".join(_get_string(part, "text") or "" for part in parts)


def _get_string(container: Json, key: str) -> str | None:
    return value if isinstance(value := container.get(key), str) else None


def _get_object(container: Json, key: str) -> Json:
    return value if isinstance(value := container.get(key), dict) else {}


def _get_list(container: Json, key: str) -> list[Any]:
    return value if isinstance(value := container.get(key), list) else []
