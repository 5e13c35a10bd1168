"""Scores and their details."""

from typing import Self

import msgspec

from mockplatform.domain.types.records import Json, Record

PASS_THRESHOLD = 0.5
FAILURE_PREFIX = "Evaluation failed: "


class TokenCount(Record, frozen=True, rename="camel"):
    input_tokens: int = 0
    output_tokens: int = 0


class JudgeUsage(Record, frozen=True, rename="camel"):
    decision: TokenCount | None = None
    llm_judge: TokenCount | None = None


class DecisionAnswer(Record, frozen=True, rename="camel"):
    """A decision model's answer. Which fields it sets depends on the type of the question."""

    choice: str | None = None
    probability: float | None = None
    """The probability of `true`, for a boolean question."""
    score: float | None = None
    """The fractional level index, from 0, for a score question."""
    confidence: float | None = None
    probabilities: dict[str, float] | None = None
    scoring_applied: str | None = None


class ScoreDetails(Record, frozen=True, rename="camel"):
    """The model's answer and usage behind a score. The platform stores it as JSON with camel-case keys."""

    decided_by: str | None = None
    model: str | None = None
    answer: DecisionAnswer | None = None
    escalated: bool = False
    escalation_reason: str | None = None
    provider_error: str | None = None
    usage: JudgeUsage | None = None
    duration_ms: int | None = None

    def as_stored(self) -> Json:
        stored: Json = msgspec.to_builtins(self)
        return stored

    @classmethod
    def from_stored(cls, stored: Json) -> Self:
        """Convert `stored`. Recorded details can have any shape; an unknown shape gives empty details."""
        try:
            return msgspec.convert(stored, cls)
        except msgspec.ValidationError:
            return cls()


class Score(Record, frozen=True):
    evaluator_id: str
    value: float
    """From 0 to 1."""
    passed: bool | None
    """None when the evaluator gave no verdict."""
    choice: str | None = None
    reasoning: str | None = None
    details: Json | None = None
    """Serialized ScoreDetails, or any recorded object."""
    id: str = ""
    """Empty until the score is stored, unless it was recorded."""
    created_at: int | None = None
    """None if it equals the result's `created_at`."""

    @classmethod
    def from_value(
        cls, evaluator_id: str, value: float, choice: str | None = None, reasoning: str | None = None
    ) -> Self:
        """Build a score that passes if `value` is at least `PASS_THRESHOLD`."""
        return cls(evaluator_id, value, value >= PASS_THRESHOLD, choice, reasoning)

    @classmethod
    def from_error(cls, evaluator_id: str, cause: str, details: Json | None = None) -> Self:
        """Build the score that the platform stores for a failed evaluator."""
        return cls(evaluator_id, 0, passed=False, reasoning=FAILURE_PREFIX + cause, details=details)

    @property
    def has_failure_prefix(self) -> bool:
        return self.reasoning is not None and self.reasoning.startswith(FAILURE_PREFIX)

    @property
    def is_unusable(self) -> bool:
        """Whether the judge responded outside its choices or not in JSON. The platform counts that as a score of 0."""
        return self.has_failure_prefix and bool(self.details and self.details.get("decidedBy"))

    @property
    def is_errored(self) -> bool:
        """Whether the evaluator failed without a response from its model. The platform does not count that score."""
        return self.has_failure_prefix and not self.is_unusable
