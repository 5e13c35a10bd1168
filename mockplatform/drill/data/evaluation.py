"""Evaluates a data case: its own check, the crash rule, and the comparison with a reference client."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass, replace
from re import Pattern

from mockplatform.drill.data.context import (
    DataCase,
    DataContext,
    DataFinding,
    DataInvoker,
    InconclusiveError,
    NotApplicableError,
)
from mockplatform.drill.data.reproduction import build_reproduction
from mockplatform.drill.findings import CaseStatus, CaseVerdict, DataDetails, Defect, DefectKind
from mockplatform.drill.reference import find_reference_mismatch
from mockplatform.drill.traffic import Exchange


@dataclass(frozen=True)
class DataEvaluator:
    invoker: DataInvoker
    reference_invoker: DataInvoker | None
    baseline_exchanges: Sequence[Exchange]
    ignored: Sequence[Pattern[str]]

    def with_empty_cache(self) -> DataEvaluator:
        """Return an evaluator that invokes the clients again, to confirm a finding."""
        reference_invoker = self.reference_invoker and replace(self.reference_invoker)
        return replace(self, invoker=replace(self.invoker), reference_invoker=reference_invoker)

    def is_gate(self) -> bool:
        try:
            return DataContext(self.invoker, self.baseline_exchanges).is_gate
        except InconclusiveError:
            return False

    def evaluate_case(self, data_case: DataCase) -> CaseVerdict:
        context = DataContext(self.invoker, self.baseline_exchanges)
        verdict = CaseVerdict(data_case.case, CaseStatus.MATCHED)
        defects: list[Defect] = []
        try:
            if crash := context.control.outcome.crash:
                raise InconclusiveError(f"it crashed on the control data, in which every trial passes: {crash}")
            try:
                if finding := data_case.check(context):
                    defects.append(_build_defect(data_case, DefectKind.MISREAD_DATA, finding, context))
            except NotApplicableError as error:
                verdict = CaseVerdict(data_case.case, CaseStatus.NOT_APPLICABLE, reason=str(error))
            defects = defects or list(_find_crash(data_case, context))
            defects += self._find_mismatch(data_case, context)
        except InconclusiveError as error:
            verdict = CaseVerdict(data_case.case, CaseStatus.INCONCLUSIVE, reason=str(error))
        return CaseVerdict(data_case.case, CaseStatus.DEFECTIVE, defects) if defects else verdict

    def _find_mismatch(self, data_case: DataCase, context: DataContext) -> list[Defect]:
        if not (reference := self.reference_invoker):
            return []
        for invocation in context.invocations:
            data = invocation.data
            try:
                outcomes = [invocation.outcome], [reference.get_invocation(data).outcome]
                if not find_reference_mismatch(data_case.case, *outcomes, self.ignored):
                    continue
                for client_outcomes, invoker in zip(outcomes, (self.invoker, reference), strict=True):
                    client_outcomes.append(invoker.invoke_client(invoker.runner.client, data, {}).outcome)
            except InconclusiveError as error:
                raise InconclusiveError(f"in the comparison with the reference, {error}") from None
            if defect := find_reference_mismatch(data_case.case, *outcomes, self.ignored):
                return [replace(defect, reproduction=build_reproduction(data, is_triggering=context.is_triggering))]
        return []


def _find_crash(data_case: DataCase, context: DataContext) -> Iterator[Defect]:
    if invocation := next((invocation for invocation in context.invocations if invocation.outcome.crash), None):
        finding = DataFinding(
            "It crashes on valid data",
            data_case.description,
            "A result, or a deliberate error.",
            f"It crashed and {invocation.outcome.termination}. It does not crash when every trial passes.",
            "Handle this data, or reject it with an error message of your own.",
            invocation.data,
            invocation.outcome.crash or "",
        )
        yield _build_defect(data_case, DefectKind.CRASH, finding, context)


def _build_defect(data_case: DataCase, kind: DefectKind, finding: DataFinding, context: DataContext) -> Defect:
    details = DataDetails(finding.headline, finding.served, finding.expected, finding.fix)
    reproduction = build_reproduction(
        finding.data, is_triggering=context.is_triggering, extra_calls=finding.extra_calls
    )
    return Defect(
        data_case.case, kind, None, finding.behaviour, finding.output, details=details, reproduction=reproduction
    )
