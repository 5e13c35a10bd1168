"""The status and error messages of each early ending, and inferring the ending from a result's message."""

from typing import NamedTuple

from mockplatform.domain.types.statuses import Ending, FailureKind, RunStatus
lazy from mockplatform.domain.storage.models import Run

_TIMEOUT_SECONDS_PER_TRIAL = 600
_BACKFILL_PREFIXES = {
    "Run cancelled": Ending.CANCELLED,
    "Run exceeded": Ending.TIMED_OUT,
    "Agent unavailable:": Ending.AGENT_LOST,
    "Run failed": Ending.FAILED,
}
BACKFILLING_ENDINGS = tuple(_BACKFILL_PREFIXES.values())
WORKFLOW_FAILURE_KINDS = {Ending.CANCELLED: FailureKind.CANCELLED, Ending.TIMED_OUT: FailureKind.TIMEOUT}
"""The failure kind of a workflow's back-filled results. The other endings give none."""


class TerminationEffects(NamedTuple):
    status: RunStatus | None
    """The run's final status, or None if its results determine it."""
    run_message: str | None
    trial_message: str | None
    """The error message of each trial that did not finish."""


def get_termination_effects(ending: Ending, run: Run) -> TerminationEffects:
    """Return the effects of `ending`, which must not be `never`, on `run` and its unfinished trials."""
    match ending:
        case Ending.CANCELLED:
            return TerminationEffects(RunStatus.CANCELLED, None, "Run cancelled before this task finished.")
        case Ending.TIMED_OUT:
            message = f"Run exceeded its time limit of {run.progress_total * _TIMEOUT_SECONDS_PER_TRIAL} seconds."
            return TerminationEffects(None, message, message)
        case Ending.AGENT_LOST:
            message = f'Agent unavailable: "{run.target.name}" is unknown or has gone offline.'
            return TerminationEffects(None, message, message)
        case Ending.FAILED:
            message = f'Could not send a task to "{run.target.name}".'
            return TerminationEffects(RunStatus.FAILED, message, "Run failed before this task finished.")
    return TerminationEffects(RunStatus.FAILED, "Could not load the run's dataset.", None)


def infer_backfill(error_message: str | None, failure_kind: str | None, *, has_run: bool) -> Ending | None:
    """Infer the ending that back-filled a result which does not state it: a real server's row, or a seed's trial.

    `has_run` is whether the result has a trace, scores or other output, which a back-filled one never has.
    """
    if has_run or not error_message:
        return None
    for prefix, ending in _BACKFILL_PREFIXES.items():
        if error_message.startswith(prefix) and failure_kind in (None, WORKFLOW_FAILURE_KINDS.get(ending)):
            return ending
    return None
