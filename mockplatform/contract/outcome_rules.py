"""Rules for the outcomes of trials and runs: blocked trials, workflow failures, errored scores and early endings."""

from collections.abc import Callable, Iterator, Sequence

from mockplatform.contract.rules import check_equal
from mockplatform.contract.schemas import Node, Violation, format_value

# The platform's values are repeated here, not imported, so that the rules can detect a fault in the mock.
_UNSCORED_KINDS = ("node_failed", "paused_for_input", "timeout", "cancelled", "invalid_input", "rejected")
_EARLY_END_MESSAGES = ("Run exceeded", "Agent unavailable:")
_WITH_WARNINGS = "completed_with_warnings"


def _is_blocked(row: Node) -> bool:
    return row.get("failureKind") == "auth_required"


def _is_workflow(row: Node) -> bool:
    return row.get("targetType") == "workflow"


def _check_blocked_trial(path: str, row: Node) -> Iterator[Violation]:
    if _is_blocked(row):
        reason = "the trial is blocked"
        yield from _check_unscored_error(path, row, "documented", reason)
        yield from check_equal(f"{path}.agentResponse", None, row["agentResponse"], "documented", reason)


def _check_workflow_failure(path: str, row: Node) -> Iterator[Violation]:
    """Check that only a partial failure is scored, and that only it has no error message."""
    reason = f"its failureKind is {row['failureKind']}"
    if row["failureKind"] in _UNSCORED_KINDS:
        yield from _check_unscored_error(path, row, "source", reason)
    elif row["failureKind"] == "partial_failure":
        yield from check_equal(f"{path}.errorMessage", None, row["errorMessage"], "source", reason)


def _check_unscored_error(path: str, row: Node, provenance: str, reason: str) -> Iterator[Violation]:
    yield from check_equal(f"{path}.scores", [], row["scores"], provenance, reason)
    if not row["errorMessage"]:
        yield Violation(f"{path}.errorMessage", f"a message ({reason})", "none", provenance)


def _check_token_breakdown(path: str, row: Node) -> Iterator[Violation]:
    if not (breakdown := row["tokenBreakdown"]):
        return
    parts = [node.get("tokens", node) for node in breakdown["byNode"]] + [breakdown["unattributed"]]
    total = sum(part["totalTokens"] or 0 for part in parts)
    # A blocked trial has no tokenUsage, although its breakdown has the nodes that finished.
    if row["tokenUsage"] or not _is_blocked(row):
        actual = (row["tokenUsage"] or {}).get("totalTokens") or 0
        yield from check_equal(f"{path}.tokenUsage.totalTokens", total, actual, "source", "the breakdown's sum")
    # An input that is rejected before it is sent also has an incomplete breakdown, but costs 0.
    if breakdown["incomplete"] and row["failureKind"] != "invalid_input":
        yield from check_equal(f"{path}.cost", None, row["cost"], "source", "the breakdown is incomplete")


ROW_RULES = {
    "blocked trials are unscored": (_is_blocked, _check_blocked_trial),
    "a workflow's failures follow their kind": (_is_workflow, _check_workflow_failure),
    "token breakdowns add up": (_is_workflow, _check_token_breakdown),
}
"""By rule name: the predicate that some row of a page must satisfy, and the check for each row of that page."""


def check_rows(check_row: Callable[[str, Node], Iterator[Violation]], rows: Sequence[Node]) -> Iterator[Violation]:
    return (violation for index, row in enumerate(rows) for violation in check_row(f"data[{index}]", row))


def has_ended_early(run: Node) -> bool:
    """Return whether `run` was cancelled, timed out or lost its agent."""
    return run["status"] == "cancelled" or (run["errorMessage"] or "").startswith(_EARLY_END_MESSAGES)


def check_no_summary(run: Node, root: str) -> Iterator[Violation]:
    for name in filter(run.get, ("summaryScores", "evaluatorStats")):
        yield Violation(root + name, "none (the run ended early)", format_value(run[name]), "source")


def check_run_status(run: Node, rows: Sequence[Node], root: str, recorded_provenance: str) -> Iterator[Violation]:
    """Check the status of `run` against `rows`, which may be a subset of its results.

    A warning can have a cause that no row shows. A cancellation, or a failure to start or to send a task, overrides the
    rows. `recorded_provenance` applies to the rule that a run fails when no evaluator could score.
    """
    if run["status"] == "cancelled" or (run["errorMessage"] is not None and not has_ended_early(run)):
        return
    error_count = sum(row["errorMessage"] is not None for row in rows)
    reason = f"{error_count} of {len(rows)} rows read have an error"
    provenance = "documented" if any(map(_is_blocked, rows)) else "source"
    allowed = [_WITH_WARNINGS]
    if all(row["errorMessage"] is not None or _has_only_errored_scores(row) for row in rows):
        allowed = ["failed"] if len(rows) == run["progressTotal"] else ["failed", _WITH_WARNINGS]
        if error_count < len(rows):  # no recording has both a trial error and an unreachable judge
            reason, provenance = "no trial could be scored", "assumed" if error_count else recorded_provenance
    elif not error_count:
        if any(row["failureKind"] == "partial_failure" for row in rows):
            reason, provenance = "a workflow failed in part", "source"
        elif any(_is_errored(score) for row in rows for score in row["scores"]):
            # A server without `details` reports an unusable judge response, which is no warning, in the same way.
            reason, provenance = "an evaluator could not score", "assumed"
        else:
            allowed = ["completed", _WITH_WARNINGS]
    if run["status"] not in allowed:
        yield Violation(f"{root}status", f"{' or '.join(allowed)} ({reason})", format_value(run["status"]), provenance)


def _has_only_errored_scores(row: Node) -> bool:
    return bool(row["scores"]) and all(map(_is_errored, row["scores"]))


def _is_errored(score: Node) -> bool:
    decided_by = (score.get("details") or {}).get("decidedBy")
    return (score["reasoning"] or "").startswith("Evaluation failed: ") and not decided_by
