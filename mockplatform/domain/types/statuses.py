"""Run statuses, and the reasons for which a run or a trial stops early."""

from collections.abc import Iterable
from enum import StrEnum


class RunStatus(StrEnum):
    """A group's status is the first member, in this order, that one of its runs has."""

    PENDING = "pending"
    RUNNING = "running"
    FAILED = "failed"
    CANCELLED = "cancelled"
    COMPLETED_WITH_WARNINGS = "completed_with_warnings"
    COMPLETED = "completed"


ACTIVE_STATUSES = (RunStatus.PENDING, RunStatus.RUNNING)


def get_group_status[S: str](run_statuses: Iterable[S]) -> S:
    return min(run_statuses, key=list[str](RunStatus).index)


class FailureKind(StrEnum):
    """The values of a result's `failureKind`."""

    AUTH_REQUIRED = "auth_required"
    """A tool lacks its credential. It is the only kind that an agent's trial can have."""
    NODE_FAILED = "node_failed"
    PAUSED_FOR_INPUT = "paused_for_input"
    TIMEOUT = "timeout"
    CANCELLED = "cancelled"
    INVALID_INPUT = "invalid_input"
    REJECTED = "rejected"
    PARTIAL_FAILURE = "partial_failure"
    """A branch failed and the workflow finished. It is the only kind whose trials are scored."""


class Ending(StrEnum):
    """The reasons for which a run does not complete."""

    CANCELLED = "cancelled"
    TIMED_OUT = "timed-out"
    AGENT_LOST = "agent-lost"
    FAILED = "failed"
    """A task could not be sent."""
    NOT_STARTED = "not-started"
    NEVER = "never"
    """It stays running until it is cancelled or advanced."""
