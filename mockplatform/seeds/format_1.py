"""The rules that exist only so that every stored seed of format 1 loads."""

from typing import Any

from mockplatform.domain.definitions import builtin
from mockplatform.domain.names import normalize_name
from mockplatform.domain.runs import endings
from mockplatform.domain.types.records import Json
from mockplatform.domain.types.statuses import Ending

_REPLACEABLE_EVALUATORS = ("workflow path", "output facts")
"""Format 1 predates these built-in evaluators, so a seed may define a judge with either name."""


def is_skipped_if_invalid(kind: str, spec: Any = None) -> bool:
    """Whether an error in a document only skips it. Format 1 allows any content in the documents listed here."""
    if kind == "experiment" and isinstance(spec, dict):
        return bool(spec.get("targetWorkflow"))
    if kind == "evaluator" and isinstance(spec, dict):
        return spec.get("type") == "decision"
    return kind in ("workflow", "agent", "model")


def is_built_in_evaluator(name: str, spec: Json) -> bool:
    defines_judge = spec.get("promptTemplate") and spec.get("choiceScores")
    return normalize_name(name) in builtin.BY_NAME and not (
        defines_judge and normalize_name(name) in _REPLACEABLE_EVALUATORS
    )


def infer_backfill(error_message: str | None, failure_kind: str | None, *, has_run: bool) -> Ending | None:
    """Call `endings.infer_backfill`, and also accept the cancellation message that a format 1 dump may have."""
    if error_message and error_message.startswith("The run was cancelled"):
        error_message = "Run cancelled"
    return endings.infer_backfill(error_message, failure_kind, has_run=has_run)
