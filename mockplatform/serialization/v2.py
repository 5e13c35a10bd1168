"""Serializes the operations that only v2 has, and converts broker messages between v1's format and v2's."""

from contextlib import suppress

from mockplatform.domain import times
from mockplatform.domain.storage.models import Generation, GenerationStatus, RunGroup
from mockplatform.domain.types.records import Json
from mockplatform.domain.types.statuses import ACTIVE_STATUSES, RunStatus


def serialize_run_operation(group: RunGroup) -> Json:
    """Serialize `group` as the operation that its trigger started."""
    error = None
    if group.status in ACTIVE_STATUSES:
        status = "pending" if all(run.status == RunStatus.PENDING for run in group.runs) else "inProgress"
    elif group.status == RunStatus.FAILED:
        failed_run = next(run for run in group.runs if run.status == RunStatus.FAILED)
        status, error = "failed", {"message": "The evaluation run failed.", "errorId": failed_run.id}
    else:
        status = "cancelled" if group.status == RunStatus.CANCELLED else "succeeded"
    return {
        "id": group.id,
        "type": "operation",
        "resourceId": group.experiment_id,
        "operationType": "run",
        "createdBy": group.runs[0].started_by,
        "createdTime": times.format_iso(group.started_at),
        "completedTime": None if group.completed_at is None else times.format_iso(group.completed_at),
        "status": status,
        "error": error,
    }


def serialize_generation(generation: Generation) -> Json:
    error = {"message": "The generation failed.", "errorId": generation.id}
    return {
        "id": generation.id,
        "type": "operation",
        "resourceId": generation.dataset_id,
        "operationType": "generate_dataset" if generation.makes_dataset else "generate_examples",
        "createdBy": generation.created_by,
        "createdTime": times.format_iso(generation.created_at),
        "completedTime": None if generation.completed_at is None else times.format_iso(generation.completed_at),
        "status": generation.status,
        "error": error if generation.status == GenerationStatus.FAILED else None,
    }


def encode_message(stored: Json) -> Json:
    """Convert a broker message of a trial's execution data from v1's format, in which it is stored."""
    captured_time = None
    if isinstance(wall_time := stored.get("wall_time"), str):
        with suppress(ValueError):
            captured_time = times.format_iso(times.parse_time(wall_time))
    return {"topic": stored.get("topic"), "payload": stored.get("payload"), "capturedTime": captured_time}


def decode_message(encoded: Json) -> Json:
    return {"wall_time" if key == "capturedTime" else key: value for key, value in encoded.items()}
