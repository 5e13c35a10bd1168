"""A run's notices: what is missing or failed, why, and for how many trials. Every view shows the same ones."""

from collections import Counter, defaultdict
from collections.abc import Iterable, Iterator, Sequence
from enum import StrEnum
from typing import TYPE_CHECKING, NamedTuple

from mockplatform.domain.aggregation import TrialStatus
from mockplatform.domain.types.statuses import FailureKind
from mockplatform.errors import pluralize
from mockplatform.output.document import truncate_text
from mockplatform.reports.attempts import Attempt

if TYPE_CHECKING:
    from mockplatform.reports.variants import Variant

MAX_MESSAGES = 5
MAX_MESSAGE_LENGTH = 300
_CAUSE_TITLES: dict[str, str] = {
    TrialStatus.ERROR: "The answer was an error",
    TrialStatus.ABANDONED: "The run ended early",
    FailureKind.AUTH_REQUIRED: "Blocked on a credential",
    FailureKind.CANCELLED: "Cancelled",
    FailureKind.NODE_FAILED: "Failed",
    FailureKind.PAUSED_FOR_INPUT: "Paused for a person's input",
    FailureKind.TIMEOUT: "Timed out",
    FailureKind.INVALID_INPUT: "Invalid input",
    FailureKind.REJECTED: "Rejected",
    FailureKind.PARTIAL_FAILURE: "A branch failed",
}


class NoticeKind(StrEnum):
    """Each value qualifies a figure. A figure with several notices gets the first member that one of them has."""

    ACTIVE = "so far"
    MISSING = "incomplete"
    FAILED = "with failures"


class Cause(NamedTuple):
    """The reason that `trial_count` trials have in common. `messages` are their errors, most frequent first."""

    title: str
    trial_count: int
    messages: Sequence[str] = ()

    @property
    def heading(self) -> str:
        return f"{self.title} ({pluralize(self.trial_count, 'trial')})"

    def __str__(self) -> str:
        texts = list(map(_format_message, self.messages[:MAX_MESSAGES]))
        if omitted_count := len(self.messages) - len(texts):
            texts.append(f"({pluralize(omitted_count, 'other message')}.)")
        return f"{self.heading}: {' '.join(texts)}" if texts else f"{self.heading}."


class Notice(NamedTuple):
    """`evaluator` is the name of the only evaluator whose figures it affects, or None if it affects all."""

    kind: NoticeKind
    summary: str
    causes: Sequence[Cause] = ()
    evaluator: str | None = None

    def __str__(self) -> str:
        return " ".join((self.summary, *map(str, self.causes)))


def get_qualifier(notices: Iterable[Notice], evaluator: str | None = None) -> NoticeKind | None:
    """Return the qualifier of the figure of `evaluator`, or of the whole run's figure if that is None."""
    kinds = {notice.kind for notice in notices if evaluator is None or notice.evaluator in (None, evaluator)}
    return next((kind for kind in NoticeKind if kind in kinds), None)


def get_attempts_qualifier(attempts: Sequence[Attempt], planned: int = 1) -> NoticeKind | None:
    """Return the qualifier of a figure that covers only `attempts`, of `planned` scheduled trials."""
    if len(attempts) < planned or any(item.outcome.is_missing or item.unmeasured_evaluator_ids for item in attempts):
        return NoticeKind.MISSING
    return NoticeKind.FAILED if any(attempt.outcome is not TrialStatus.ANSWERED for attempt in attempts) else None


def format_notices(variants: Iterable[Variant]) -> list[str]:
    """Return a line of plain text for each notice of `variants`."""
    return [f"{variant.label}: {notice}" for variant in variants for notice in variant.notices]


def build_notices(variant: Variant) -> list[Notice]:
    return [*_build_trial_notices(variant), *_build_score_notices(variant)]


def describe_cause(attempts: Sequence[Attempt]) -> str:
    """Return the title of the cause that `attempts` have in common, with the workflow nodes at which they ended."""
    key = _get_cause_key(attempts[0])
    title = _CAUSE_TITLES.get(key, truncate_text(key))
    if nodes := list(dict.fromkeys(node for attempt in attempts for node in attempt.failed_nodes)):
        return f"{title} at {'node' if len(nodes) == 1 else 'nodes'} {', '.join(nodes)}"
    return title


def _get_cause_key(attempt: Attempt) -> str:
    return attempt.failure_kind if attempt.failure_kind and not attempt.backfilled_by else attempt.outcome


def _build_trial_notices(variant: Variant) -> Iterator[Notice]:
    unanswered = [attempt for attempt in variant.attempts if attempt.outcome is not TrialStatus.ANSWERED]
    missing = [attempt for attempt in unanswered if attempt.outcome.is_missing]
    failed = [attempt for attempt in unanswered if not attempt.outcome.is_missing]
    absent_count = variant.planned - len(variant.attempts)
    if variant.active:
        done = _format_trial_count(len(variant.attempts), variant)
        yield Notice(NoticeKind.ACTIVE, f"The run has not finished: {done} done.")
        absent_count = 0
    causes = _group_by_cause(missing, variant.error)
    if absent_count:
        causes.append(Cause("No result", absent_count, [variant.error] if variant.error else []))
    if causes:
        yield Notice(
            NoticeKind.MISSING, f"{_format_trial_count(len(missing) + absent_count, variant)} missing.", causes
        )
    is_error_shown = absent_count or any(attempt.outcome is TrialStatus.ABANDONED for attempt in missing)
    if variant.error and not is_error_shown:
        yield Notice(NoticeKind.MISSING, f"The run ended with an error: {_format_message(variant.error)}")
    if failed:
        yield Notice(NoticeKind.FAILED, f"{_format_trial_count(len(failed), variant)} failed.", _group_by_cause(failed))


def _group_by_cause(attempts: Iterable[Attempt], run_error: str | None = None) -> list[Cause]:
    """Return the causes of `attempts`, most frequent first. `run_error` explains abandoned trials."""
    by_cause = defaultdict(list)
    for attempt in attempts:
        by_cause[_get_cause_key(attempt)].append(attempt)
    causes = []
    for key, group in sorted(by_cause.items(), key=lambda item: -len(item[1])):
        messages = Counter(attempt.error_message for attempt in group if attempt.error_message)
        if key == TrialStatus.ABANDONED and run_error:
            messages = Counter([run_error])
        causes.append(Cause(describe_cause(group), len(group), [message for message, _ in messages.most_common()]))
    return causes


def _build_score_notices(variant: Variant) -> Iterator[Notice]:
    """Yield the notices about scores of trials that are not missing."""
    missing_causes: defaultdict[str, Counter[str]] = defaultdict(Counter)
    scores = (score for attempt in variant.attempts for score in attempt.measured)
    unusable_counts = Counter(score.evaluator_id for score in scores if score.is_unusable)
    for attempt in variant.attempts:
        for id in attempt.unmeasured_evaluator_ids:
            missing_causes[id][_get_missing_score_cause(attempt, id)] += 1
    for evaluator in variant.evaluators:
        name = evaluator.name
        if counts := missing_causes.get(evaluator.id):
            summary = f"{name} has no score for {_format_trial_count(counts.total(), variant)}."
            yield Notice(NoticeKind.MISSING, summary, [Cause(*item) for item in counts.most_common()], name)
        if count := unusable_counts[evaluator.id]:
            summary = f"{name} gave an unusable response for {_format_trial_count(count, variant)}."
            effect = f"Each counts as a failure of the {variant.target.kind}, as on the platform."
            yield Notice(NoticeKind.FAILED, f"{summary} {effect}", evaluator=name)


def _get_missing_score_cause(attempt: Attempt, evaluator_id: str) -> str:
    if not (score := next((score for score in attempt.scores if score.evaluator_id == evaluator_id), None)):
        return "The evaluator did not run"
    return "The evaluator gave no verdict" if score.passed is None else "The evaluator was unavailable"


def _format_trial_count(count: int, variant: Variant) -> str:
    return f"{count:,} of {pluralize(variant.planned, 'trial')}"


def _format_message(message: str) -> str:
    return truncate_text(message, MAX_MESSAGE_LENGTH).removesuffix(".") + "."
