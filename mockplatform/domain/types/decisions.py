"""The settings of a decision evaluator, in which a small model answers one typed question with probabilities."""

from enum import StrEnum

from msgspec.structs import replace

from mockplatform.domain.types.records import Record

READABLE_PARTS = ("prompt", "response", "expected_response", "transcript", "artifacts")
DEFAULT_READS = READABLE_PARTS[:3]


class QuestionType(StrEnum):
    BOOLEAN = "boolean"
    CHOICE = "choice"
    SCORE = "score"


class Scoring(StrEnum):
    """Whether a score is the chosen option's value, or the mean of all values weighted by their probabilities."""

    CHOSEN = "chosen"
    EXPECTED = "expected"


class Criterion(Record, frozen=True):
    key: str
    description: str | None = None


class Question(Record, frozen=True):
    """The model's question. The criteria of a score question are its levels, lowest first."""

    type: QuestionType
    instructions: str = ""
    criteria: tuple[Criterion, ...] | None = None


class Decision(Record, frozen=True):
    """The settings that are specific to a decision evaluator. None selects the default."""

    question: Question
    scoring: Scoring | None = None
    reads: tuple[str, ...] | None = None
    min_confidence: float | None = None
    escalate_to_evaluator_id: str | None = None

    def apply_defaults(self) -> Decision:
        """Return a copy in which `scoring` and `reads` are set."""
        return replace(self, scoring=self.scoring or Scoring.CHOSEN, reads=self.reads or DEFAULT_READS)
