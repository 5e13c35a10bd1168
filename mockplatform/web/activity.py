"""A trial's task events as a sequence diagram: the participants, and the messages between them."""

import re
from dataclasses import dataclass
from enum import StrEnum
from typing import Any, NamedTuple

from mockplatform.domain import trace_reader
from mockplatform.domain.trace_reader import Signal
from mockplatform.domain.types.records import Json

MAX_ARROWS = 300
_INSTANCE_NAME = re.compile(r"(agent|workflow)_[0-9a-f]{8}(?:_[0-9a-f]{4}){3}_[0-9a-f]{4}([0-9a-f]{8})")


class Role(StrEnum):
    """What a participant is. The value is the caption under its name."""

    ORCHESTRATOR = "runs the trial"
    LLM = "model"
    TARGET = "under test"
    NODE = "workflow node"
    PEER = "peer agent"
    TOOL = "tool"


class ArrowKind(StrEnum):
    CALL = "call"
    RESPONSE = "response"
    BLOCKED = "blocked"
    FAILED = "failed"


class Lane(NamedTuple):
    role: Role
    name: str


class Arrow(NamedTuple):
    source: Lane
    target: Lane
    label: str
    kind: ArrowKind
    detail: Any = None
    """The message's content, or None if there is nothing to open. A tool's 0, false or [] is content."""


_ORCHESTRATOR, _LLM = Lane(Role.ORCHESTRATOR, "Orchestrator"), Lane(Role.LLM, "LLM")


@dataclass
class Activity:
    """The diagram of one trial. `omitted_count` is the number of messages beyond MAX_ARROWS."""

    arrows: list[Arrow]
    omitted_count: int

    @classmethod
    def from_events(cls, task_events: list[Json], target_name: str, prompt: str) -> Activity | None:
        """`target_name` is the target's display name, which the events may lack."""
        if not (signals := trace_reader.read_signals(task_events)):
            return None
        builder = _ArrowBuilder(Lane(Role.TARGET, target_name), signals)
        task = Arrow(_ORCHESTRATOR, builder.target, "task", ArrowKind.CALL, prompt or None)
        arrows = [task, *filter(None, map(builder.build_arrow, signals))]
        return cls(arrows[:MAX_ARROWS], max(len(arrows) - MAX_ARROWS, 0))

    @property
    def lanes(self) -> list[Lane]:
        """The participants: the orchestrator, the LLM that all call, and the rest in order of appearance."""
        seen = dict.fromkeys(lane for arrow in self.arrows for lane in (arrow.source, arrow.target))
        return sorted(seen, key=lambda lane: (lane != _ORCHESTRATOR, lane != _LLM))


class _ArrowBuilder:
    """Converts the signals of one trace to arrows. A workflow node's lane also stands for the node's agent."""

    def __init__(self, target: Lane, signals: list[Signal]) -> None:
        self.target = target
        self._node_by_task: dict[str | None, Lane] = {}
        self._peer_by_tool: dict[str, Lane] = {}
        self._tool_by_call: dict[tuple[str | None, str], str] = {}
        for signal in signals:
            match signal.data:
                case {"type": "workflow_node_execution_start", "node_id": str(node_id), "sub_task_id": str(task_id)}:
                    self._node_by_task[task_id] = Lane(Role.NODE, node_id)
                case {"tool_name": str(tool_name), "result_data": {"peer_name": str(peer), "sub_task_id": str()}}:
                    self._peer_by_tool[tool_name] = _build_peer_lane(peer)
                case {"function_call_id": str(call_id), "tool_name": str(tool_name)}:
                    self._tool_by_call[signal.task_id, call_id] = tool_name

    def build_arrow(self, signal: Signal) -> Arrow | None:
        sender, data = self._get_sender(signal), signal.data
        match data:
            case {"type": trace_reader.TASK_END}:
                return None if signal.agent else _build_end_arrow(sender, _ORCHESTRATOR, "answer", data)
            case {"type": "authentication_required"}:
                return self._build_blocked_arrow(sender, signal)
            case {"type": "artifact_saved"}:
                return Arrow(sender, _ORCHESTRATOR, "file saved", ArrowKind.RESPONSE, data.get("filename"))
            case {"type": "tool_invocation_start" | "tool_result", "tool_name": str(tool_name)}:
                callee = self._peer_by_tool.get(tool_name) or _build_tool_lane(tool_name)
                return _build_tool_arrow(sender, callee, data)
        return _build_node_arrow(sender, data) or _build_llm_arrow(sender, data)

    def _get_sender(self, signal: Signal) -> Lane:
        if signal.agent:
            return self._node_by_task.get(signal.task_id) or _build_peer_lane(signal.agent)
        return Lane(Role.NODE, signal.node_id) if signal.node_id else self.target

    def _build_blocked_arrow(self, sender: Lane, signal: Signal) -> Arrow:
        """A blocked node's trace can end before its tool events. The arrow then starts at the node."""
        call_id = str(signal.data.get("auth_request_function_call_id"))
        if tool_name := self._tool_by_call.get((signal.task_id, call_id)) or signal.data.get("tool_display_name"):
            source, target = Lane(Role.TOOL, str(tool_name)), sender
        else:
            source, target = sender, _ORCHESTRATOR if sender == self.target else self.target
        return Arrow(source, target, "needs a credential", ArrowKind.BLOCKED, signal.data.get("credential_key"))


def _build_end_arrow(source: Lane, target: Lane, success_label: str, task_end: Json) -> Arrow:
    if task_end["state"] == "completed":
        return Arrow(source, target, success_label, ArrowKind.RESPONSE, task_end["output"] or None)
    return Arrow(source, target, task_end["state"], ArrowKind.FAILED, task_end["output"] or None)


def _build_node_arrow(workflow: Lane, data: Json) -> Arrow | None:
    match data:
        case {"type": "workflow_node_execution_start", "node_id": str(node_id)}:
            detail = {key: data[key] for key in ("node_type", "agent_name", "depends_on") if data.get(key)}
            return Arrow(workflow, Lane(Role.NODE, node_id), "start", ArrowKind.CALL, detail or None)
        case {"type": "workflow_node_execution_result", "node_id": str(node_id), "status": str(status)}:
            node = Lane(Role.NODE, node_id)
            if status not in ("success", "skipped"):
                return Arrow(node, workflow, "failed", ArrowKind.FAILED, data.get("error_message") or None)
            output = metadata.get("output_preview") if isinstance(metadata := data.get("metadata"), dict) else None
            return Arrow(node, workflow, "done" if status == "success" else status, ArrowKind.RESPONSE, output or None)
    return None


def _build_llm_arrow(sender: Lane, data: Json) -> Arrow | None:
    if data["type"] == "llm_invocation":
        return Arrow(sender, _LLM, "LLM turn", ArrowKind.CALL)
    if data["type"] != "llm_response":
        return None
    text, calls = trace_reader.read_llm_response(data)
    if not calls:
        return Arrow(_LLM, sender, "text" if text else "response", ArrowKind.RESPONSE, text or None)
    label = "use a tool" if len(calls) == 1 else f"use {len(calls)} tools"
    detail = [text, *calls] if text else calls
    return Arrow(_LLM, sender, label, ArrowKind.RESPONSE, detail[0] if len(detail) == 1 else detail)


def _build_tool_arrow(caller: Lane, callee: Lane, data: Json) -> Arrow | None:
    if data["type"] == "tool_invocation_start":
        label = "delegate" if callee.role == Role.PEER else "call"
        return Arrow(caller, callee, label, ArrowKind.CALL, data.get("tool_args"))
    result: Any = data.get("result_data")
    match result:
        case {"status": "pending", "sub_task_id": _} | {"status": "pending", "_pending_auth_marker": _}:
            return None  # the platform's placeholder for a delegation or a blocked call, not the callee's result
        case {"kind": "task", "status": dict()} if callee.role == Role.PEER:
            return _build_end_arrow(callee, caller, "result", trace_reader.read_task_end(result))
    if _is_error(result):
        return Arrow(callee, caller, "error", ArrowKind.FAILED, result)
    return Arrow(callee, caller, "result", ArrowKind.RESPONSE, '""' if result == "" else result)


def _build_tool_lane(tool_name: str) -> Lane:
    if tool_name.startswith("peer_"):
        return _build_peer_lane(tool_name.removeprefix("peer_"))
    return Lane(Role.TOOL, tool_name)


def _build_peer_lane(name: str) -> Lane:
    """A run has no display name for a peer named `agent_UUID`, so its lane shows the last 8 digits of the UUID."""
    match = _INSTANCE_NAME.fullmatch(name)
    return Lane(Role.PEER, f"{match[1].capitalize()} …{match[2]}" if match else name)


def _is_error(result: Any) -> bool:
    """A tool reports an error by its status or by an `error` field, and an MCP tool by `isError`."""
    if not isinstance(result, dict):
        return False
    return result.get("status") in ("error", "failed") or bool(result.get("error") or result.get("isError"))
