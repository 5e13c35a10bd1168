"""The envelope of a task event: a broker message as the platform's runner records it."""

from typing import NamedTuple

import msgspec

from mockplatform.domain import times
from mockplatform.domain.types.records import Json
from mockplatform.json_codec import encode_json

NAMESPACE = "mock"
UNKNOWN_ENTITY = "unknown"
EVENT_TIME = object()
"""A placeholder in a payload, which `EventWriter` replaces with the time of the event."""

_PREVIEW_BYTES = 100
_JSON_RPC_INTERNAL_ERROR = -32603


class Sender(NamedTuple):
    """The fields of a status update that depend on who sent it."""

    source_entity: str
    metadata: Json | None = None
    forwarding_metadata: Json | None = None
    """Set if the update is a sub-task's, which the target forwards under its own task id."""
    is_workflow_engine: bool = False
    """The workflow engine's updates have no timestamp and no message id."""


class StatusUpdate(NamedTuple):
    """One part of a message, before it has an envelope."""

    sender: Sender
    part: Json

    @property
    def debug_type(self) -> str:
        return str(self.part["data"]["type"]) if self.part["kind"] == "data" else "streaming_text"

    @property
    def requires_authentication(self) -> bool:
        return self.debug_type == "authentication_required"


def build_data_part(type: str, **values: object) -> Json:
    return {"kind": "data", "data": {"type": type, **values}}


def build_text_part(text: str) -> Json:
    return {"kind": "text", "text": text}


def build_task(
    task_id: str, context_id: str, state: str, parts: list[Json], metadata: Json, *, message_id: str, timestamp: object
) -> Json:
    message = {"kind": "message", "role": "agent", "messageId": message_id, "parts": parts}
    status = {"state": state, "timestamp": timestamp, "message": message}
    return {"kind": "task", "id": task_id, "contextId": context_id, "status": status, "metadata": metadata}


def format_event_time(millis: int) -> str:
    """Format a time as Go's RFC3339Nano layout does, without trailing zeros."""
    return times.format_naive(millis).rstrip("0").rstrip(".") + "Z"


class EventWriter:
    """Wraps the messages of one task as events, whose times are evenly spaced from `start_time` to `end_time`."""

    def __init__(self, task_id: str, start_time: int, end_time: int) -> None:
        self._task_id, self._start_time, self._end_time = task_id, start_time, end_time

    def wrap_updates(self, updates: list[StatusUpdate]) -> list[Json]:
        """Wrap `updates` in order. A request for authentication comes last, because the runner stops at it."""
        duration, event_count = self._end_time - self._start_time, len(updates) + 1
        return [
            self._wrap_update(update, number, self._start_time + duration * number // event_count)
            for number, update in enumerate(sorted(updates, key=lambda update: update.requires_authentication), 1)
        ]

    def wrap_task(self, task: Json) -> Json:
        event = self._build_event("result", task, "response", self._end_time)
        agent_name = task["metadata"]["agent_name"]
        return _sort_keys(event, debug_type="task_result", direction="task", source_entity=agent_name)

    def wrap_error(self, message: str, data: Json) -> Json:
        """Wrap a JSON-RPC error. It has no `result`, from which the runner would read the task id and the sender."""
        error = {"code": _JSON_RPC_INTERNAL_ERROR, "message": message, "data": data}
        event = self._build_event("error", error, "response", self._end_time)
        event["task_id"] = None
        return _sort_keys(event, debug_type="error", direction="error_response", source_entity=UNKNOWN_ENTITY)

    def _wrap_update(self, update: StatusUpdate, number: int, time: int) -> Json:
        sender, task_ids = update.sender, {"taskId": self._task_id, "contextId": self._task_id}
        message: Json = {"kind": "message", "role": "agent", "messageId": "", "parts": [update.part]}
        status: Json = {"state": "input-required" if update.requires_authentication else "working", "message": message}
        result: Json = {"kind": "status-update", **task_ids, "final": False, "status": status}
        if sender.metadata:
            result["metadata"] = sender.metadata
        if not sender.is_workflow_engine:
            status["timestamp"] = EVENT_TIME
            message["messageId"] = f"{self._task_id.replace('-', '')[:-6]}{number:06x}"
            message |= {"metadata": sender.forwarding_metadata} if sender.forwarding_metadata else task_ids
        elif sender.metadata:
            message["metadata"] = sender.metadata
        event = self._build_event("result", result, "status", time)
        return _sort_keys(
            event, debug_type=update.debug_type, direction="status-update", source_entity=sender.source_entity
        )

    def _build_event(self, body_key: str, body: Json, channel: str, time: int) -> Json:
        """Build the fields that every event has. `body_key` is the JSON-RPC member that holds `body`."""
        payload_time = f"{times.format_naive(time)}000+00:00"
        sorted_body = msgspec.json.decode(msgspec.json.encode(body, enc_hook=lambda _: payload_time, order="sorted"))
        encoded = encode_json(sorted_body)
        preview = encoded[:_PREVIEW_BYTES].decode(errors="replace") + ("..." if len(encoded) > _PREVIEW_BYTES else "")
        return {
            "event_type": "a2a_message",
            "full_payload": _sort_keys({body_key: sorted_body}, id=self._task_id, jsonrpc="2.0"),
            "message_id": self._task_id,
            "payload_summary": {"method": "N/A", "params_preview": preview},
            "solace_topic": f"{NAMESPACE}/a2a/v1/gateway/{channel}/evals/{self._task_id}",
            "target_entity": UNKNOWN_ENTITY,
            "task_id": self._task_id,
            "timestamp": format_event_time(time),
        }


def _sort_keys(fields: Json, **overrides: object) -> Json:
    """Merge `overrides` into `fields`, with the keys in alphabetical order, as Go encodes a map."""
    return dict(sorted((fields | overrides).items()))
