"""The simulated LLM judge. It scores by the similarity of the response to the expected response."""

from functools import lru_cache
from typing import NamedTuple

from msgspec.structs import replace

from mockplatform.domain.runs.snapshots import EvaluatorSnapshot
from mockplatform.domain.scoring import heuristics
from mockplatform.domain.types.records import Json
from mockplatform.domain.types.scores import PASS_THRESHOLD, JudgeUsage, Score, ScoreDetails, TokenCount
from mockplatform.domain.types.trials import Answered

UNREACHABLE_MESSAGE = "the judge's model could not be reached"
UNUSABLE_MESSAGE = "the judge's response is not one of its choices"
_TEMPLATE_TOKENS = 180
_MIN_OUTPUT_TOKENS = 12
_REASONS = (
    (0.99, "The response says what was expected, with nothing missing."),
    (0.7, "The response covers most of what was expected and differs in detail."),
    (0.4, "The response has part of the expected answer and leaves the rest out."),
    (0, "The response does not give the expected answer."),
)


class Submission(NamedTuple):
    """The input of a simulated evaluator model."""

    answer: Answered
    expected: str | None

    @property
    def similarity(self) -> float | None:
        """The ROUGE score against the expected response, from 0 to 1. None if either text is empty."""
        reference = self.expected or self.answer.ideal_response
        return heuristics.score_rouge(reference, self.answer.response) if reference and self.answer.response else None

    @property
    def input_tokens(self) -> int:
        return _TEMPLATE_TOKENS + (len(self.answer.response) + len(self.expected or "")) // 4


def clamp_score(score: float) -> float:
    return min(max(score, 0), 1)


def build_unusable_score(evaluator_id: str, cause: str) -> Score:
    """Return the score for a judge's response that cannot be parsed or is outside the choices."""
    return Score.from_error(evaluator_id, cause, _build_details(_TEMPLATE_TOKENS, _MIN_OUTPUT_TOKENS))


def add_details(score: Score, submission: Submission) -> Score:
    """Return `score` with the details of a simulated judge response."""
    output_tokens = _MIN_OUTPUT_TOKENS + len(score.reasoning or "") // 4
    return replace(score, details=_build_details(submission.input_tokens, output_tokens))


@lru_cache(maxsize=1024)  # a run of 50,000 trials has a few hundred distinct argument pairs
def _build_details(input_tokens: int, output_tokens: int) -> Json:
    usage = JudgeUsage(llm_judge=TokenCount(input_tokens, output_tokens))
    return ScoreDetails("llm_judge", usage=usage).as_stored()


def score_submission(evaluator: EvaluatorSnapshot, submission: Submission) -> Score:
    if submission.answer.no_verdict:
        score = Score(evaluator.id, PASS_THRESHOLD, passed=None, reasoning="The response falls between the choices.")
        return add_details(score, submission)
    if (similarity := submission.similarity) is None:
        similarity, reasoning = 1, "There is no expected text to compare with, and nothing in the response is amiss."
    else:
        reasoning = next(reason for threshold, reason in _REASONS if similarity >= threshold)
    choices = evaluator.choice_scores or {"No": 0, "Yes": 1}
    distances = compute_distances(similarity, choices)
    choice = min(choices, key=lambda label: (distances[label], -choices[label]))
    return add_details(Score.from_value(evaluator.id, clamp_score(choices[choice]), choice, reasoning), submission)


def compute_distances(similarity: float, choices: dict[str, float]) -> dict[str, float]:
    """Return each choice's distance from the ideal value: the lowest at `similarity` 0, and the highest at 1."""
    low, high = clamp_score(min(choices.values())), clamp_score(max(choices.values()))
    ideal_value = low + similarity * (high - low)
    return {label: abs(clamp_score(value) - ideal_value) for label, value in choices.items()}
