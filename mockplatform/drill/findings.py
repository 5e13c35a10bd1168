"""The result of a drill: a verdict for every case, and the defects grouped by cause."""

from collections import Counter, defaultdict
from collections.abc import Hashable, Iterable, Mapping, Sequence
from dataclasses import dataclass, field
from enum import StrEnum
from itertools import chain

from mockplatform.drill.cases import Case, CaseCategory
from mockplatform.drill.comparison import OutputDiff


class DefectKind(StrEnum):
    """The values of `kind` in the JSON report, in descending order of severity."""

    WRONG_ANSWER = "wrong-answer"
    MISREAD_DATA = "misread-data"
    REFERENCE_MISMATCH = "reference-mismatch"
    CRASH = "crash"
    CHANGED_OUTCOME = "changed-outcome"
    IGNORED_ENDING = "ignored-ending"
    DOUBLE_WRITE = "double-write"
    EARLY_RETRY = "early-retry"
    ENDLESS_RETRY = "endless-retry"
    ENDLESS_POLLING = "endless-polling"
    ENDLESS_OUTPUT = "endless-output"
    NO_TIMEOUT = "no-timeout"
    HANG = "hang"


@dataclass(frozen=True)
class DataDetails:
    """What the report says of a defect in a data case. `served` is the data, and `expected` the correct result."""

    headline: str
    served: str
    expected: str
    fix: str


@dataclass(frozen=True)
class Defect:
    case: Case
    kind: DefectKind
    operation: str | None
    behaviour: str
    """What the client did, as a sentence."""
    client_message: str = ""
    """The client's error or result. The report shows its last line."""
    diff: OutputDiff = field(default_factory=OutputDiff)
    details: DataDetails | None = None
    reproduction: Sequence[str] = ()
    """The lines of Python that serve the data of a data case in an ordinary test."""


class CaseStatus(StrEnum):
    """The result of a case. A value follows a count in the summary, as in "3 matched the baseline"."""

    MATCHED = "matched the baseline"
    ERROR_EXIT = "exited with an error"
    DEFECTIVE = "had a defect"
    INCONCLUSIVE = "could not be evaluated"
    NOT_APPLICABLE = "did not apply"


@dataclass(frozen=True)
class CaseVerdict:
    """The verdict of one case. `reason` is set if the case could not be evaluated, or did not apply."""

    case: Case
    status: CaseStatus
    defects: Sequence[Defect] = ()
    reason: str = ""
    passed_incomplete_run: bool = False


@dataclass(frozen=True)
class DrillFinding:
    """The defects that have one cause. The report shows the first."""

    defects: Sequence[Defect]

    @property
    def first(self) -> Defect:
        return self.defects[0]

    @property
    def operations(self) -> list[str]:
        return list(dict.fromkeys(defect.operation for defect in self.defects if defect.operation))


@dataclass(frozen=True)
class DrillReport:
    """The result of a drill. `violations` and `scripts_used` (by experiment id) come from the baseline case."""

    client: str
    baseline_termination: str
    baseline_request_count: int
    verdicts: Sequence[CaseVerdict]
    violations: Sequence[str]
    scripts_used: Counter[str]
    not_applicable: Mapping[str, str]
    """The reason why a case did not apply, by its id or its group's glob. `verdicts` has no such case."""
    uncompared_outputs: Sequence[str]
    has_compared_output: bool
    """False for a gate whose only result is its exit code or its exception."""

    @property
    def findings(self) -> list[DrillFinding]:
        return group_defects(self.verdicts)

    @property
    def inconclusive(self) -> dict[str, str]:
        """The reason why a case could not be evaluated, by its id."""
        return {verdict.case.id: verdict.reason for verdict in self.verdicts if verdict.reason}


def group_defects(verdicts: Iterable[CaseVerdict]) -> list[DrillFinding]:
    """Group defects by cause, most severe first. Operations whose failures lose the same lines share a cause."""
    by_cause: defaultdict[Hashable, list[Defect]] = defaultdict(list)
    for defect in chain.from_iterable(verdict.defects for verdict in verdicts):
        by_cause[_get_cause(defect)].append(defect)
    merged: defaultdict[Hashable, list[Defect]] = defaultdict(list)
    for cause, defects in by_cause.items():
        missing = defects[0].diff.missing if defects[0].kind == DefectKind.WRONG_ANSWER else ()
        merged[tuple(line.key for line in missing) or cause].extend(defects)
    return sorted(map(DrillFinding, merged.values()), key=lambda finding: list(DefectKind).index(finding.first.kind))


def _get_cause(defect: Defect) -> Hashable:
    if defect.kind == DefectKind.REFERENCE_MISMATCH:
        return defect.kind
    if defect.details:
        return defect.details.headline, defect.client_message if defect.kind == DefectKind.CRASH else None
    if defect.kind in (DefectKind.WRONG_ANSWER, DefectKind.DOUBLE_WRITE):
        return defect.kind, defect.operation
    if defect.case.category in (CaseCategory.PAGING, CaseCategory.SHAPE):
        return defect.kind, defect.case.id
    return defect.kind, defect.case.category
