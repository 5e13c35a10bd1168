"""The data cases that vary verdicts: failed, blocked, null and absent."""

import re
from collections import Counter
from collections.abc import Sequence
from fractions import Fraction
from functools import partial
from typing import NamedTuple

from mockplatform.domain.types.records import Json
from mockplatform.drill.data import figures
from mockplatform.drill.data.context import DataCase, DataContext, DataFinding, Invocation, NotApplicableError
from mockplatform.drill.data.trials import ALL_FAILED, CONTROL, CONTROL_SIZE, RunData, change_trials

_PEER_BLOCKED_COUNT = 5
_PASS_RATE_LABEL = re.compile(r"pass(ing)?[ _-]?rate", re.IGNORECASE)
_FULL_PASS = re.compile(
    r"\b100(\.0+)? ?%|\b(6|18|36|54|72) ?(/|of|out of) ?\2\b|rate\W+1(\.0+)?(?![\d.])", re.IGNORECASE
)
_UNSCORED: Json = {"response": None, "score": None, "artifacts": None}
_BLOCKED: Json = _UNSCORED | {"blocked": True}
_PEER_BLOCKED: Json = _UNSCORED | {
    "blocked": {"tool": "look_up_account", "credential": "accounts-oauth", "peer": "Billing"}
}
_NULL_VERDICT: Json = {"score": {"score": 0.25, "passed": None}}
_ERRORED_TRIAL: Json = {"error": "The model is overloaded.", "scores": {}, "expectedResponse": None, "events": []}
_VERDICT_FIX = "Count a score as passed only if its passed field is true, and compare the pass rate with a threshold."
_NO_DATA_FIX = "Fail when there is no verdict to count. Missing data is not a pass."


class _Counts(NamedTuple):
    passed: int
    failed: int

    @property
    def excluded(self) -> int:
        return CONTROL_SIZE - self.passed - self.failed

    @property
    def correct_rate(self) -> Fraction:
        return Fraction(self.passed, self.passed + self.failed)

    def build_trials(self, exclusion: Json) -> list[Json]:
        trials = change_trials(CONTROL.trials, range(self.passed, self.passed + self.failed), score=0)
        return change_trials(trials, range(self.passed + self.failed, CONTROL_SIZE), **exclusion)


_MIXED_COUNTS = (_Counts(8, 3), _Counts(11, 2))
"""In each, the excluded count and its double equal no other count. The second confirms a finding of the first."""


def _check_all_failed(context: DataContext) -> DataFinding | None:
    invocation, control = context.run(ALL_FAILED), context.control
    lines, control_lines = (Counter(line.key for line in figures.list_lines(item)) for item in (invocation, control))
    if not context.has_passed(invocation) or lines != control_lines:
        return None
    texts = (line.text for line in figures.list_lines(invocation))
    if not (claim := next((text for text in texts if "pass" in text.lower() and _FULL_PASS.search(text)), None)):
        return None
    return DataFinding(
        "It reports failed trials as passed",
        "A run of 18 trials in which every verdict is false.",
        "A pass rate of 0%.",
        f"It {invocation.outcome.termination} with the same output as when every trial passes.",
        'Read each score\'s passed field. A completed run may have failed trials, and in CSV "false" is a string.',
        invocation.data,
        claim,
    )


def _check_gate_fails(
    trials: Sequence[Json], headline: str, served: str, fix: str, context: DataContext
) -> DataFinding | None:
    """Report a gate that passes `trials` without any message that it does not also print for the control."""
    if not trials and context.is_triggering:
        raise NotApplicableError("a triggered run always has results")
    invocation = context.run(trials)
    if not context.has_passed(context.control):
        raise NotApplicableError("the client fails even when every trial passes")
    if context.has_passed(context.all_failed):
        raise NotApplicableError("the client is not a gate: it succeeds even when every verdict is false")
    if not context.has_passed(invocation) or not context.is_gate or _has_switched_run(context, invocation):
        return None
    if figures.extract_templates(invocation) - figures.extract_templates(context.control):
        return None
    expected = "A failure or a warning, since it fails a run in which every verdict is false."
    behaviour = f"It {invocation.outcome.termination}, with the same messages as when every trial passes."
    output = next((line.text for line in reversed(invocation.outcome.lines)), "")
    return DataFinding(headline, served, expected, behaviour, fix, invocation.data, output)


def _has_switched_run(context: DataContext, invocation: Invocation) -> bool:
    """Return whether the client read another run instead, as one that selects a run by its status does."""
    if context.is_triggering:
        return False
    paths, control_paths = (
        {exchange.target.partition("?")[0] for exchange in item.exchanges if "/runResults/" not in exchange.target}
        for item in (invocation, context.control)
    )
    return bool(paths - control_paths)


def _check_excluded_trials(
    exclusion: Json, noun: str, served: str, fix: str, context: DataContext
) -> DataFinding | None:
    """Report a pass rate whose denominator includes the trials that have `exclusion`."""
    counts = _MIXED_COUNTS[0]
    invocation = context.run(counts.build_trials(exclusion))
    for counts_as_passed in (False, True):
        if not (line := _find_wrong_rate(context, invocation, counts, counts_as_passed)):
            continue
        confirmation = context.run(_MIXED_COUNTS[1].build_trials(exclusion))
        if _find_wrong_rate(context, confirmation, _MIXED_COUNTS[1], counts_as_passed):
            numerator = counts.passed + counts_as_passed * counts.excluded
            return DataFinding(
                f"It counts {noun} as {'passed' if counts_as_passed else 'failed'}",
                f"A run of 18 trials: {counts.passed} passed, {counts.failed} failed, and {counts.excluded} {served}.",
                f"A pass rate of {counts.passed} of {counts.passed + counts.failed} ({counts.correct_rate:.1%}).",
                f"It reported {numerator} of {CONTROL_SIZE} ({numerator / CONTROL_SIZE:.1%}).",
                fix,
                invocation.data,
                line,
            )
    return None


def _find_wrong_rate(
    context: DataContext, invocation: Invocation, counts: _Counts, counts_as_passed: bool
) -> str | None:
    rate = Fraction(counts.passed + counts_as_passed * counts.excluded, CONTROL_SIZE)
    control = context.control
    if _has_new_rate(invocation, control, counts.correct_rate):
        return None
    control_lines = figures.find_pass_rate_lines(control, rate)
    lines = figures.find_pass_rate_lines(invocation, rate)
    if len(lines) <= len(control_lines):
        return None
    lines = [line for line in lines if line not in control_lines] or lines
    if labelled := next(filter(_PASS_RATE_LABEL.search, lines), None):
        return labelled
    known_templates = figures.extract_templates(control) | figures.extract_templates(context.all_failed)
    discloses_exclusion = (
        _has_new_count(context, invocation, counts.excluded)
        or _has_new_rate(invocation, control, Fraction(counts.excluded, CONTROL_SIZE))
        or figures.extract_templates(invocation) - known_templates
    )
    return None if discloses_exclusion else lines[0]


def _has_new_rate(invocation: Invocation, control: Invocation, rate: Fraction) -> bool:
    return len(figures.find_rate_lines(invocation, rate)) > len(figures.find_rate_lines(control, rate))


def _has_new_count(context: DataContext, invocation: Invocation, trial_count: int) -> bool:
    """Return whether `trial_count`, or the count of those trials' scores, occurs more often than for the control."""
    new_numbers = figures.count_numbers(invocation) - figures.count_numbers(context.control)
    return trial_count in new_numbers or trial_count * context.target.evaluator_count in new_numbers


def _check_peer_blocked(context: DataContext) -> DataFinding | None:
    counts = _Counts(CONTROL_SIZE - _PEER_BLOCKED_COUNT, 0)
    direct, peer = (context.run(counts.build_trials(exclusion)) for exclusion in (_BLOCKED, _PEER_BLOCKED))
    if direct.outcome.crash or peer.outcome.crash:
        return None
    if peer.outcome.termination != direct.outcome.termination or context.has_passed(peer) != context.has_passed(direct):
        behaviour = f"It {context.describe_result(peer)}, but for direct blocks it {context.describe_result(direct)}."
    elif _has_new_count(context, direct, counts.excluded) and not _has_new_count(context, peer, counts.excluded):
        behaviour = f"It reported the count {counts.excluded} only for direct blocks."
    else:
        return None
    direct_keys = {line.key for line in figures.list_lines(direct)}
    return DataFinding(
        "It does not recognize a trial that is blocked in a peer agent",
        f"A run of 18 trials: {counts.passed} passed, and {counts.excluded} blocked on a credential of a peer agent.",
        "The same result as when the agent's own tool is blocked.",
        behaviour,
        'Check that failureKind is auth_required. A peer\'s errorMessage lacks the prefix "Authentication required:".',
        peer.data,
        next((line.text for line in figures.list_lines(peer) if line.key not in direct_keys), ""),
    )


def _check_null_fields(context: DataContext) -> None:
    """Only the crash rule applies."""
    context.run(RunData([*CONTROL.trials[:-2], _ERRORED_TRIAL, CONTROL.trials[-1]]))


def _build_gate_case(name: str, trials: Sequence[Json], served: str, headline: str, fix: str) -> DataCase:
    return DataCase(name, served, partial(_check_gate_fails, trials, headline, served, fix))


VERDICT_CASES = (
    DataCase("all-failed", "A run of 18 trials in which every verdict is false.", _check_all_failed),
    _build_gate_case(
        "mostly-failed",
        _Counts(1, CONTROL_SIZE - 1).build_trials({}),
        "A run of 18 trials in which only the first passed.",
        "It passes a run in which 17 of 18 trials failed",
        _VERDICT_FIX,
    ),
    _build_gate_case(
        "all-blocked",
        _Counts(0, 0).build_trials(_BLOCKED),
        "A run of 18 trials that are all blocked on a credential, and have no scores.",
        "It passes a run in which every trial is blocked",
        _NO_DATA_FIX,
    ),
    _build_gate_case(
        "no-verdicts",
        _Counts(0, 0).build_trials(_NULL_VERDICT),
        "A run of 18 trials in which every score is 0.25 and every verdict is null.",
        "It passes a run that has no verdicts",
        f"A null verdict is neither true nor false. {_NO_DATA_FIX}",
    ),
    _build_gate_case(
        "no-results", [], "A finished run without results.", "It passes a run that has no results", _NO_DATA_FIX
    ),
    DataCase(
        "some-blocked",
        "A run in which some trials are blocked on a credential, and have no response and no scores.",
        partial(
            _check_excluded_trials,
            _BLOCKED,
            "blocked trials",
            "were blocked on a credential",
            "Leave results whose failureKind is auth_required out of the pass rate, and report their count.",
        ),
    ),
    DataCase(
        "some-null",
        "A run in which some verdicts are null.",
        partial(
            _check_excluded_trials,
            _NULL_VERDICT,
            "null verdicts",
            "have a null verdict",
            "Leave scores whose passed field is null out of the pass rate. A null verdict is neither true nor false.",
        ),
    ),
    DataCase("peer-blocked", "A run in which 5 trials are blocked, directly or in a peer agent.", _check_peer_blocked),
    DataCase(
        "null-fields",
        "A run in which one trial has an agent error, and no response, scores, trace or expected response.",
        _check_null_fields,
    ),
)
