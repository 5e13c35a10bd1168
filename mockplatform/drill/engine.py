"""Runs a drill: records the baseline, runs the planned cases, and confirms every finding."""

import re
from collections.abc import Callable, Iterable, Sequence
from concurrent.futures import Future, ThreadPoolExecutor, as_completed
from dataclasses import dataclass, field, replace
from fnmatch import fnmatchcase

from mockplatform.domain.types.statuses import ACTIVE_STATUSES
from mockplatform.drill import cases
from mockplatform.drill.cases import Case, CaseCategory
from mockplatform.drill.comparison import ExpectedOutput
from mockplatform.drill.config import DrillConfig
from mockplatform.drill.data.catalog import plan_data_cases
from mockplatform.drill.data.context import DataCase, DataInvoker
from mockplatform.drill.data.evaluation import DataEvaluator
from mockplatform.drill.data.setup import NotApplicableError, select_target
from mockplatform.drill.environment import CaseRun, InitialState
from mockplatform.drill.evaluation import MAX_CASE_REQUESTS, CaseEvaluator
from mockplatform.drill.findings import CaseStatus, CaseVerdict, DefectKind, DrillReport, group_defects
from mockplatform.drill.outcomes import MAX_FILES, MAX_ITEMS, MAX_OUTPUT_BYTES, ClientOutcome
from mockplatform.drill.prerequisites import check_prerequisites
from mockplatform.drill.reference import find_reference_mismatch
from mockplatform.drill.runner import CaseRunner, ClientUnderTest
from mockplatform.drill.traffic import TRIGGER, AbortReason, Exchange, RequestLimits
from mockplatform.errors import UserError, escape_control_characters, suggest_name
from mockplatform.masking import mask_secrets

MAX_JOBS = 64
MAX_TIMEOUT_SECONDS = 500
_SHOWN_ERROR_LINES = 12
_SHOWN_ERROR_CHARS = 300
_KINDS_WITHOUT_RERUN = (DefectKind.NO_TIMEOUT, DefectKind.ENDLESS_RETRY, DefectKind.ENDLESS_POLLING)
"""The requests alone prove these defects, and a rerun could take the whole timeout again."""
_ACTIVE_STATUS = re.compile(r"\b(pending|running|in[ _-]?progress)\b", re.IGNORECASE)
_OUTPUT_LIMITS = f"{MAX_OUTPUT_BYTES >> 20} MiB, {MAX_FILES:,} files or {MAX_ITEMS:,} items"


@dataclass(frozen=True)
class DrillOptions:
    """A drill's options. `case` and `skip` are globs of case ids; `ignore` has patterns of lines not to compare."""

    case: str | None = None
    skip: Sequence[str] = ()
    ignore: Sequence[str] = ()
    timeout: float = 60
    jobs: int = 1
    config: DrillConfig = field(default_factory=DrillConfig)

    def __post_init__(self) -> None:
        if isinstance(self.skip, str) or isinstance(self.ignore, str):
            raise UserError("skip and ignore must be lists of strings, not strings.")
        if not 0 < self.timeout <= MAX_TIMEOUT_SECONDS:
            raise UserError(f"timeout must be above 0 and at most {MAX_TIMEOUT_SECONDS} s, not {self.timeout}.")
        if not 1 <= self.jobs <= MAX_JOBS:
            raise UserError(f"jobs must be from 1 to {MAX_JOBS}, not {self.jobs}.")

    def compile_ignore_patterns(self) -> list[re.Pattern[str]]:
        try:
            return list(map(re.compile, self.ignore))
        except re.error as error:
            raise UserError(f"ignore pattern {error.pattern!r} is not a regular expression: {error}.") from None

    def select_cases(self, planned: Sequence[Case]) -> list[Case]:
        selected = [case for case in planned if fnmatchcase(case.id, self.case or "*")]
        if not selected:
            hint = suggest_name(self.case or "", (case.id for case in planned))
            raise UserError(escape_control_characters(f"This client has no case '{self.case}'. {hint}"))
        return [case for case in selected if not any(fnmatchcase(case.id, glob) for glob in self.skip)]


class Drill:
    """One drill of one client. `run` raises UserError if no case can be evaluated."""

    def __init__(
        self,
        client: ClientUnderTest,
        start: InitialState,
        options: DrillOptions,
        reference: ClientUnderTest | None = None,
    ) -> None:
        check_prerequisites()
        self._runner = CaseRunner(client, start, options.timeout, options.config)
        self._reference_runner = replace(self._runner, client=reference) if reference else None
        self._reference_outcomes: list[ClientOutcome] = []
        self._data_cases: dict[str, DataCase] = {}
        self._data_evaluator: DataEvaluator | NotApplicableError = NotApplicableError()
        self._ignored = options.compile_ignore_patterns()
        self._options, self._config = options, options.config
        self._verdicts: dict[str, CaseVerdict | None] = {}
        # Every case runs on this executor, so KeyboardInterrupt is never raised between a client's start and stop.
        self._executor = ThreadPoolExecutor(options.jobs, "mockplatform-case")

    def run(self, on_progress: Callable[[int, int, str], None] = lambda *_: None) -> DrillReport:
        """Run the drill. `on_progress` takes the finished case count, the total case count and a label."""
        try:
            evaluator = self._run_baseline_cases()
            baseline = evaluator.baseline
            runs_ended = bool(baseline.statuses) and not any(status in ACTIVE_STATUSES for status in baseline.statuses)
            exchanges = baseline.traffic.exchanges
            planned = cases.plan_cases(exchanges, runs_ended=runs_ended, retry_after=self._config.retry_after_seconds)
            not_applicable = {} if self._options.case else cases.explain_unplanned_groups(planned, exchanges)
            selected = self._options.select_cases(
                [*self._plan_reference_case(), *self._plan_data_cases(exchanges), *planned]
            )
            self._verdicts = dict.fromkeys(case.id for case in selected)
            for done_count, future in enumerate(as_completed(self._submit_cases(evaluator, selected)), 1):
                future.result()
                on_progress(done_count, len(selected), "Running" if done_count < len(selected) else "Confirming")
            self._confirm_findings(self._exclude_timing_differences(evaluator))
        finally:
            self._runner.interrupted.set()
            self._executor.shutdown(cancel_futures=True)
        return self._build_report(evaluator, not_applicable)

    def _build_report(self, evaluator: CaseEvaluator, unplanned_groups: dict[str, str]) -> DrillReport:
        verdicts = self._list_verdicts()
        if all(verdict.reason for verdict in verdicts):
            reason = f" In {verdicts[0].case.id}, {mask_secrets(verdicts[0].reason)}." if verdicts else ""
            raise UserError(
                escape_control_characters(f"No selected case applies to this client and could be evaluated.{reason}")
            )
        reasons = {
            verdict.case.id: verdict.reason for verdict in verdicts if verdict.status == CaseStatus.NOT_APPLICABLE
        }
        if reasons and isinstance(self._data_evaluator, NotApplicableError):
            reasons = {"data/*": str(self._data_evaluator)}
        reasons |= {id: "the client did not send the request" for id, verdict in self._verdicts.items() if not verdict}
        baseline = evaluator.baseline
        return DrillReport(
            self._runner.client.name,
            evaluator.expected.termination,
            len(baseline.traffic.exchanges),
            [verdict for verdict in verdicts if verdict.status != CaseStatus.NOT_APPLICABLE],
            baseline.violations,
            baseline.scripts_used,
            unplanned_groups | reasons,
            evaluator.expected.uncompared_outputs,
            has_compared_output=bool(evaluator.expected.lines),
        )

    def _plan_reference_case(self) -> list[Case]:
        if not self._reference_runner:
            return []
        runs = (self._run_alone(cases.BASELINE, self._reference_runner) for _ in range(2))
        self._reference_outcomes = [self._require_outcome(run, "reference") for run in runs]
        return [cases.REFERENCE]

    def _create_data_evaluator(self, baseline: CaseRun) -> DataEvaluator | NotApplicableError:
        exchanges = baseline.traffic.exchanges
        try:
            target = select_target(self._runner.start, exchanges)
        except NotApplicableError as error:
            return error
        limits = RequestLimits(MAX_CASE_REQUESTS, baseline.traffic.max_repeat_count + self._config.max_repeats)
        reference = DataInvoker(self._reference_runner, target, limits) if self._reference_runner else None
        return DataEvaluator(DataInvoker(self._runner, target, limits), reference, exchanges, self._ignored)

    def _plan_data_cases(self, exchanges: Sequence[Exchange]) -> list[Case]:
        self._data_cases = {data_case.case.id: data_case for data_case in plan_data_cases(exchanges)}
        return [data_case.case for data_case in self._data_cases.values()]

    def _evaluate_case(self, evaluator: CaseEvaluator, case: Case) -> CaseVerdict | None:
        if case.category == CaseCategory.REFERENCE:
            defect = find_reference_mismatch(case, evaluator.expected.outcomes, self._reference_outcomes, self._ignored)
            return (
                CaseVerdict(case, CaseStatus.DEFECTIVE, [defect]) if defect else CaseVerdict(case, CaseStatus.MATCHED)
            )
        if case.category != CaseCategory.DATA:
            return evaluator.evaluate_case(self._runner.run(case, evaluator.compute_limits(case)))
        if isinstance(self._data_evaluator, NotApplicableError):
            return CaseVerdict(case, CaseStatus.NOT_APPLICABLE, reason=str(self._data_evaluator))
        return self._data_evaluator.evaluate_case(self._data_cases[case.id])

    def _list_verdicts(self) -> list[CaseVerdict]:
        return [verdict for verdict in self._verdicts.values() if verdict]

    def _run_alone(self, case: Case, runner: CaseRunner | None = None) -> CaseRun:
        limits = RequestLimits(self._config.max_baseline_requests)
        return self._executor.submit((runner or self._runner).run, case, limits).result()

    def _run_baseline_cases(self) -> CaseEvaluator:
        first = self._require_outcome(self._run_alone(cases.BASELINE))
        baseline = self._run_alone(cases.BASELINE)
        second = self._require_outcome(baseline)
        if first.termination != second.termination:
            message = f"The client {first.termination} and then {second.termination} in the baseline case."
            raise _build_error(message, second)
        if baseline.traffic.count_writes()[TRIGGER]:
            self._ignored.append(_ACTIVE_STATUS)  # the statuses that a client observes depend on when it polls
        self._data_evaluator = self._create_data_evaluator(baseline)
        expected = self._require_result(ExpectedOutput([first, second], self._ignored), baseline)
        return CaseEvaluator(baseline, expected, self._options.timeout, self._runner.idle_timeout, self._config)

    def _require_outcome(self, baseline: CaseRun, role: str = "client") -> ClientOutcome:
        if not baseline.outcome:
            attempts = baseline.traffic.get_most_repeated()
            loop = f" It kept sending {attempts[-1].operation or 'one request'}." if len(attempts) > 2 else ""
            reasons: dict[AbortReason | None, str] = {
                AbortReason.REQUESTS: f"exceeded the limit of {self._config.max_baseline_requests:,} requests",
                AbortReason.OUTPUT: f"exceeded the output limit of {_OUTPUT_LIMITS}",
            }
            reason = reasons.get(baseline.abort_reason, f"did not end within {self._runner.idle_timeout:g} s")
            raise UserError(f"In the baseline case, the {role} {reason}.{loop}")
        if not any(exchange.operation for exchange in baseline.traffic.exchanges):
            raise _build_error(
                f"The {role} {baseline.outcome.termination} and made no request to the mock. A command must take "
                "its URL from {url} or MOCKPLATFORM_URL, and a function from its platform argument.",
                baseline.outcome,
            )
        if baseline.outcome.crash:
            message = f"The {role} crashed in the baseline case and {baseline.outcome.termination}."
            raise _build_error(message, baseline.outcome)
        return baseline.outcome

    def _submit_cases(self, evaluator: CaseEvaluator, selected: Iterable[Case]) -> list[Future[None]]:
        def evaluate_case(case: Case) -> None:
            self._verdicts[case.id] = self._evaluate_case(evaluator, case)

        # The two cases that wait start first, so that the others run in the meantime.
        longest_first = sorted(selected, key=lambda case: case.id not in ("silence", "slow-run"))
        return [self._executor.submit(evaluate_case, case) for case in longest_first]

    def _exclude_timing_differences(self, evaluator: CaseEvaluator) -> CaseEvaluator:
        """Evaluate the cases that have a diff again, without the lines that also differ in a slow baseline run.

        Two fast baseline runs may print the same time, which then looks like part of the result.
        """
        verdicts = (verdict for verdict in self._list_verdicts() if verdict.case.category != CaseCategory.DATA)
        suspects = [verdict.case for verdict in verdicts if any(defect.diff for defect in verdict.defects)]
        if not suspects:
            return evaluator
        baseline = evaluator.baseline
        request_count = len(baseline.traffic.exchanges)
        slow_case = cases.build_slow_baseline_case(request_count, baseline.seconds, self._config.max_delay_seconds)
        slow = self._run_alone(slow_case).outcome
        if not slow or slow.termination != evaluator.expected.termination or not evaluator.expected.compare(slow):
            return evaluator
        evaluator = replace(evaluator, expected=self._require_result(evaluator.expected.with_outcome(slow), baseline))
        for future in self._submit_cases(evaluator, suspects):
            future.result()
        return evaluator

    def _confirm_findings(self, evaluator: CaseEvaluator) -> None:
        """Rerun the first case of every finding alone, to discard findings caused by flakiness or concurrency."""
        confirmed_ids: set[str] = set()
        if isinstance(self._data_evaluator, DataEvaluator):
            self._data_evaluator = self._data_evaluator.with_empty_cache()
        while True:
            defects = (finding.first for finding in group_defects(self._list_verdicts()))
            candidates = (defect.case for defect in defects if defect.kind not in _KINDS_WITHOUT_RERUN)
            if not (case := next((case for case in candidates if case.id not in confirmed_ids), None)):
                return
            confirmed_ids.add(case.id)
            self._submit_cases(evaluator, [case])[0].result()

    def _require_result(self, expected: ExpectedOutput, baseline: CaseRun) -> ExpectedOutput:
        """Return `expected` if it has a line to compare, or if the client is a gate, whose exit code is its result."""
        data_evaluator = self._data_evaluator
        if expected.lines or (
            isinstance(data_evaluator, DataEvaluator) and self._executor.submit(data_evaluator.is_gate).result()
        ):
            return expected
        last = baseline.traffic.exchanges[-1]
        rejection = "" if last.succeeded else f"The baseline's {last.operation or 'last request'} got {last.status}. "
        raise _build_error(
            f"{rejection}The client {expected.termination} and produced nothing to compare, so a wrong answer "
            "cannot be detected. It must print, write to {out} or return something that is the same in every run.",
            expected.outcomes[-1],
        )


def _build_error(message: str, outcome: ClientOutcome) -> UserError:
    error_lines = outcome.error_output.splitlines()[-_SHOWN_ERROR_LINES:]
    last_lines = [f"  {escape_control_characters(mask_secrets(line)[:_SHOWN_ERROR_CHARS])}" for line in error_lines]
    return UserError("\n".join([message, "Its error output:", *last_lines] if last_lines else [message]))
