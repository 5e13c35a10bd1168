"""The rules that evaluate a case against the baseline. A false positive costs more than a false negative."""

import re
from collections.abc import Iterator
from dataclasses import dataclass
from itertools import pairwise

from mockplatform.domain.types.statuses import RunStatus
from mockplatform.drill.cases import Case, CaseCategory
from mockplatform.drill.comparison import ExpectedOutput, OutputDiff
from mockplatform.drill.config import DrillConfig
from mockplatform.drill.diff_filters import compute_filtered_diff
from mockplatform.drill.environment import CaseRun
from mockplatform.drill.findings import CaseStatus, CaseVerdict, Defect, DefectKind
from mockplatform.drill.outcomes import BINARY, MAX_OUTPUT_BYTES, RETURNED, STDOUT, ClientOutcome
from mockplatform.drill.traffic import AbortReason, Exchange, RequestLimits

MAX_CASE_REQUESTS = 10_000
MAX_POLLS_AFTER_RUN_END = 5
_MAX_BACKOFF_ATTEMPTS = 12
_BACKOFF_GROWTH = 1.9  # a doubled delay, minus jitter
_TIMER_TOLERANCE = 0.9  # the fraction of Retry-After that counts as having waited
_UNSUCCESSFUL = {RunStatus.FAILED, RunStatus.CANCELLED}
_PASS_TEXT = re.compile(r"\b(PASS|PASSED|OK)\b|(?i:^\W*((the )?gate\W+)?pass(ed)?\b(?!\W*(rate|\d))|^(passed: )?true$)")
_FAIL_TEXT = re.compile(r"\bFAIL|(?i:^\W*((the )?gate\W+)?fail|^((passed|ok): )?false$|^[12]$)")
_ENDING_TEXT = re.compile(r"cancel|fail|error|incomplete", re.IGNORECASE)


@dataclass(frozen=True)
class CaseEvaluator:
    """Evaluates cases against `baseline`. `idle_timeout` is the seconds for which a client may make no progress."""

    baseline: CaseRun
    expected: ExpectedOutput
    timeout: float
    idle_timeout: float
    config: DrillConfig

    def compute_limits(self, case: Case) -> RequestLimits:
        baseline_repeats = self.baseline.traffic.max_repeat_count
        requests = 1000 + 4 * len(self.baseline.traffic.exchanges)
        polls = baseline_repeats + MAX_POLLS_AFTER_RUN_END if case.category == CaseCategory.ENDING else None
        requests = MAX_CASE_REQUESTS if case.category == CaseCategory.PAGING else requests
        return RequestLimits(requests, baseline_repeats + self.config.max_repeats, polls)

    def evaluate_case(self, run: CaseRun) -> CaseVerdict | None:
        """Return the verdict of a case, or None if its fault never fired or its scripted run was never triggered."""
        if not run.applied:
            return None
        verdict = self._evaluate_outcome(run, run.outcome) if run.outcome else self._evaluate_aborted_case(run)
        double_writes = list(self._find_double_writes(run))
        # A duplicate run has other ids and scores, so its output is not a separate defect.
        ignored_kinds = (DefectKind.WRONG_ANSWER, DefectKind.CHANGED_OUTCOME) if double_writes else ()
        defects = [*double_writes, *self._find_early_retries(run), *verdict.defects]
        defects = [defect for defect in defects if defect.kind not in ignored_kinds]
        return CaseVerdict(run.case, CaseStatus.DEFECTIVE, defects) if defects else verdict

    def _evaluate_outcome(self, run: CaseRun, outcome: ClientOutcome) -> CaseVerdict:
        case = run.case
        diff = compute_filtered_diff(self.expected, run, outcome)
        if case.category == CaseCategory.ENDING:
            return self._evaluate_ending(run, outcome, diff)
        if outcome.termination == self.expected.termination and not diff:
            return CaseVerdict(case, CaseStatus.MATCHED)
        if outcome.termination == self.expected.termination and _has_only_binary_changes(run, outcome, diff):
            reason = f"{diff.missing[0].stream} differs from the baseline case, and cannot be read as data"
            return CaseVerdict(case, CaseStatus.INCONCLUSIVE, reason=reason)
        has_failed = not outcome.succeeded or self._has_failure_return_value(outcome)
        if has_failed and (case.category == CaseCategory.FAULT or run.polling_seconds >= self.config.slow_run_seconds):
            return CaseVerdict(case, CaseStatus.ERROR_EXIT)
        if outcome.termination == self.expected.termination:
            behaviour = f"It {outcome.termination} as in the baseline case, with a different result."
        else:
            behaviour = f"It {outcome.termination}, but in the baseline case it {self.expected.termination}."
        kind = DefectKind.WRONG_ANSWER if case.category == CaseCategory.FAULT else DefectKind.CHANGED_OUTCOME
        client_message = "" if outcome.succeeded else outcome.error_output
        return _build_defect_verdict(Defect(case, kind, case.operation, behaviour, client_message, diff))

    def _evaluate_ending(self, run: CaseRun, outcome: ClientOutcome, diff: OutputDiff) -> CaseVerdict:
        if not outcome.succeeded:
            return CaseVerdict(run.case, CaseStatus.ERROR_EXIT)
        conclusion = _get_conclusion(outcome)
        if self._has_ignored_ending(run, outcome, diff):
            behaviour = f"The run's status was {run.statuses[0]}, but it {outcome.termination} as for a completed run."
            return _build_defect_verdict(Defect(run.case, DefectKind.IGNORED_ENDING, None, behaviour, conclusion))
        passed = bool(_PASS_TEXT.search(conclusion)) and not _FAIL_TEXT.search(conclusion)
        is_incomplete = RunStatus.COMPLETED_WITH_WARNINGS in run.statuses
        return CaseVerdict(run.case, CaseStatus.MATCHED, passed_incomplete_run=passed and is_incomplete)

    def _has_failure_return_value(self, outcome: ClientOutcome) -> bool:
        """Return whether a function signalled failure by returning False or an exit code."""
        expected, actual = self.expected.outcomes[0].texts.get(RETURNED), outcome.texts.get(RETURNED)
        return expected in ("0", "1", "true") and actual in ("1", "2", "false")

    def _has_ignored_ending(self, run: CaseRun, outcome: ClientOutcome, diff: OutputDiff) -> bool:
        """Return whether the client produced the baseline outcome, or a pass, for a failed or cancelled run."""
        if not run.statuses or set(run.statuses) - _UNSUCCESSFUL or set(self.baseline.statuses) & _UNSUCCESSFUL:
            return False
        expected, actual = _get_conclusion(self.expected.outcomes[0]), _get_conclusion(outcome)
        if outcome.termination != self.expected.termination or _FAIL_TEXT.search(expected) or _FAIL_TEXT.search(actual):
            return False
        if _PASS_TEXT.search(expected) and _PASS_TEXT.search(actual):
            return not _ENDING_TEXT.search(actual) or bool(_ENDING_TEXT.search(expected))
        return not diff.missing and not any(_ENDING_TEXT.search(line.text) for line in diff.added)

    def _evaluate_aborted_case(self, run: CaseRun) -> CaseVerdict:
        case, abort_reason, attempts = run.case, run.abort_reason, run.traffic.get_most_repeated()
        is_repeating = len(attempts) > self.baseline.traffic.max_repeat_count + 1
        is_looping = abort_reason == AbortReason.STALLED and is_repeating
        if is_looping and attempts[-1].faulted and _is_backing_off(attempts):
            reason = f"it was still backing off after {self.idle_timeout:g} s; raise the timeout"
            return CaseVerdict(case, CaseStatus.INCONCLUSIVE, reason=reason)
        if is_looping or abort_reason in (AbortReason.POLLS, AbortReason.REPEATS):
            return _build_defect_verdict(self._build_loop_defect(run, attempts[-1]))
        if (is_request_limit := abort_reason == AbortReason.REQUESTS) or abort_reason == AbortReason.DURATION:
            limit = f"{run.traffic.limits.requests:,} requests" if is_request_limit else "10 timeouts"
            return CaseVerdict(case, CaseStatus.INCONCLUSIVE, reason=f"it exceeded the limit of {limit}")
        if abort_reason == AbortReason.UNANSWERED:
            kind, behaviour = DefectKind.NO_TIMEOUT, f"It was still waiting after {self.timeout:g} s."
        elif abort_reason == AbortReason.OUTPUT:
            kind, behaviour = DefectKind.ENDLESS_OUTPUT, f"Its output exceeded {MAX_OUTPUT_BYTES >> 20} MiB."
        else:
            kind, behaviour = DefectKind.HANG, f"It made no progress for {self.idle_timeout:g} s, and did not end."
        return _build_defect_verdict(Defect(case, kind, case.operation, behaviour))

    def _build_loop_defect(self, run: CaseRun, last: Exchange) -> Defect:
        if run.case.category == CaseCategory.ENDING and not last.during_run:
            behaviour = f"It kept sending {last.operation} after the run had ended as {', '.join(run.statuses)}."
            return Defect(run.case, DefectKind.ENDLESS_POLLING, last.operation, behaviour)
        is_repeat_limit = run.abort_reason == AbortReason.REPEATS
        extent = f"{self.config.max_repeats} times" if is_repeat_limit else f"for {self.idle_timeout:g} s"
        kind = DefectKind.ENDLESS_RETRY if last.faulted else DefectKind.HANG
        return Defect(run.case, kind, last.operation, f"It repeated one {last.operation} request {extent}.")

    def _find_double_writes(self, run: CaseRun) -> Iterator[Defect]:
        """Yield a defect for every repeated write that creates something. Replacing a failed run is not a defect."""
        extra = run.traffic.count_writes() - self.baseline.traffic.count_writes()
        writes = [exchange for exchange in run.traffic.exchanges if exchange.operation in extra]
        if run.case.category == CaseCategory.ENDING or any(write.method == "DELETE" for write in writes):
            return
        for name in dict.fromkeys(write.operation for write in writes if write.has_created_resource):
            behaviour = f"It sent {name} again, so it took effect more often than in the baseline case."
            yield Defect(run.case, DefectKind.DOUBLE_WRITE, name, behaviour)

    def _find_early_retries(self, run: CaseRun) -> Iterator[Defect]:
        """Yield a defect for a retry before Retry-After. A request that the baseline case also sent is not a retry."""
        if not (seconds := run.case.fault.get("retryAfter")):
            return
        rejected = next(exchange for exchange in run.traffic.exchanges if exchange.faulted)
        same_requests = [exchange for exchange in run.traffic.exchanges if exchange.key == rejected.key]
        waits = [exchange.time - rejected.time for exchange in same_requests[same_requests.index(rejected) + 1 :]]
        early = [wait for wait in waits if wait < seconds * _TIMER_TOLERANCE]
        baseline_count = sum(exchange.key == rejected.key for exchange in self.baseline.traffic.exchanges)
        sent_by_deadline = len(same_requests) - len(waits) + len(early)
        if early and (rejected.is_poll or sent_by_deadline > baseline_count > 0):
            behaviour = f"It sent the request again before {seconds} s had elapsed."
            yield Defect(run.case, DefectKind.EARLY_RETRY, rejected.operation, behaviour)


def _has_only_binary_changes(run: CaseRun, outcome: ClientOutcome, diff: OutputDiff) -> bool:
    """Return whether only checksums differ, and the case could explain it: the files may contain raw responses."""
    if run.case.category == CaseCategory.FAULT or any(not line.text.startswith(BINARY) for line in diff.missing):
        return False
    has_skipped_page = run.case.category == CaseCategory.PAGING and not run.traffic.has_read_every_page()
    return not has_skipped_page and len(outcome.uncompared_outputs) >= len(diff.missing)


def _get_conclusion(outcome: ClientOutcome) -> str:
    """Return the line with the client's conclusion: the last of stdout, or else of the return value."""
    returned = [line.text for line in outcome.lines if line.stream == RETURNED]
    printed = [line.text for line in outcome.lines if line.stream == STDOUT]
    verdicts = [text for text in returned if _PASS_TEXT.search(text) or _FAIL_TEXT.search(text)]
    return next(reversed(printed or verdicts or returned), "").strip()


def _is_backing_off(attempts: list[Exchange]) -> bool:
    """Return whether the delays between `attempts` grow like a bounded exponential backoff."""
    delays = [later.time - earlier.time for earlier, later in pairwise(attempts)]
    return len(attempts) < _MAX_BACKOFF_ATTEMPTS and delays[-1] > _BACKOFF_GROWTH * delays[0]


def _build_defect_verdict(defect: Defect) -> CaseVerdict:
    return CaseVerdict(defect.case, CaseStatus.DEFECTIVE, [defect])
