"""Decision evaluators. The model is simulated; the scoring of its answer and the escalation match the platform."""

from collections.abc import Container
from math import exp, floor, fsum

import msgspec
from msgspec.structs import replace

from mockplatform.domain.runs.snapshots import EvaluatorSnapshot
from mockplatform.domain.scoring import judges
from mockplatform.domain.scoring.judges import Submission
from mockplatform.domain.types.decisions import Decision, Question, QuestionType, Scoring
from mockplatform.domain.types.scores import DecisionAnswer, JudgeUsage, Score, ScoreDetails, TokenCount

_SHARPNESS = 6
"""The decay rate of an option's simulated probability over its distance from the ideal value."""
_DURATION_MS = 120
_JUDGE_DURATION_MS = 900


class DecisionSnapshot(Decision, frozen=True):
    """A decision's settings in a run's snapshot, with the judge that it escalates to."""

    escalate_to: EvaluatorSnapshot | None = None


def score_decision(evaluator: EvaluatorSnapshot, submission: Submission, unreachable_ids: Container[str]) -> Score:
    """Score `submission` with a decision evaluator. The evaluators in `unreachable_ids` fail."""
    if not (decision := _read_decision(evaluator)):
        return Score.from_error(evaluator.id, "the run's snapshot does not hold the question")
    if evaluator.id in unreachable_ids:
        details = ScoreDetails(provider_error="unreachable", duration_ms=_DURATION_MS)
        score = Score.from_error(evaluator.id, "the decision model could not be reached")
        reason: str | None = "provider_error"
    else:
        values = get_option_values(decision.question, evaluator.choice_scores)
        value, answer = evaluate_answer(decision, values, _simulate_answer(decision.question, values, submission))
        details, reason = _build_details(evaluator, submission, answer), get_escalation_reason(decision, answer)
        confidence = "" if answer.confidence is None else f" · {answer.confidence:.0%} confidence"
        reasoning = f"{answer.choice}{confidence} ({evaluator.model_name})"
        score = Score.from_value(evaluator.id, value, answer.choice, reasoning)
    if reason and (judge := decision.escalate_to):
        details = replace(details, decided_by=None, escalated=True, escalation_reason=reason)
        if judge.id in unreachable_ids:
            return Score.from_error(evaluator.id, judges.UNREACHABLE_MESSAGE, details.as_stored())
        score, details = _escalate_to_judge(judge, submission, details, reason)
    return replace(score, evaluator_id=evaluator.id, details=details.as_stored())


def add_details(score: Score, evaluator: EvaluatorSnapshot, submission: Submission) -> Score:
    """Return a seeded `score` with the details of a simulated model answer."""
    decision = _read_decision(evaluator)
    is_boolean = decision is not None and decision.question.type == QuestionType.BOOLEAN
    answer = DecisionAnswer(choice=score.choice, scoring_applied=None if is_boolean else Scoring.CHOSEN)
    return replace(score, details=_build_details(evaluator, submission, answer).as_stored())


def get_option_values(question: Question, choice_scores: dict[str, float] | None) -> dict[str, float]:
    """Return each option's value. The levels of a score question are evenly spaced from 0 to 1."""
    keys = [criterion.key for criterion in question.criteria or ()]
    if question.type == QuestionType.BOOLEAN:
        return {"false": 0, "true": 1}
    if question.type == QuestionType.CHOICE:
        return {key: (choice_scores or {}).get(key, 0) for key in keys}
    return {key: position / (len(keys) - 1) for position, key in enumerate(keys)}


def evaluate_answer(
    decision: Decision, values: dict[str, float], answer: DecisionAnswer
) -> tuple[float, DecisionAnswer]:
    """Return the score for `answer`, and `answer` with `choice`, `confidence` and `scoring_applied` set."""
    if (true_probability := answer.probability) is not None:
        choice, confidence = ("true", true_probability) if true_probability >= 0.5 else ("false", 1 - true_probability)
        return true_probability, replace(answer, choice=choice, confidence=confidence)
    choice = str(answer.choice) if answer.score is None else list(values)[floor(answer.score + 0.5)]
    probabilities = answer.probabilities or {}
    value, scoring = values[choice], Scoring.CHOSEN
    mass = fsum(probabilities.values())
    # Rounded probabilities may sum to slightly less than 1. Below that tolerance, the chosen option's value is used.
    if decision.scoring == Scoring.EXPECTED and mass >= max(1 - 0.005 * len(values), 0.97):
        value, scoring = fsum(p * values[key] for key, p in probabilities.items()) / mass, Scoring.EXPECTED
    known_confidence = probabilities.get(choice) if answer.confidence is None else answer.confidence
    return value, replace(answer, choice=choice, confidence=known_confidence, scoring_applied=scoring)


def get_escalation_reason(decision: Decision, answer: DecisionAnswer) -> str | None:
    if decision.min_confidence is None:
        return None
    if answer.confidence is None:
        return "no_confidence"
    return "low_confidence" if answer.confidence < decision.min_confidence else None


def _read_decision(evaluator: EvaluatorSnapshot) -> DecisionSnapshot | None:
    """Return None if the snapshot has no valid settings, as in a recording of v2."""
    try:
        return msgspec.convert(evaluator.decision_config, DecisionSnapshot)
    except msgspec.ValidationError:
        return None


def _simulate_answer(question: Question, values: dict[str, float], submission: Submission) -> DecisionAnswer:
    """Simulate the model's answer. An option's probability decays with its distance from the similarity."""
    similarity = 0.5 if submission.answer.no_verdict else submission.similarity
    distances = judges.compute_distances(1 if similarity is None else similarity, values)
    weights = {key: exp(-_SHARPNESS * distance) for key, distance in sorted(distances.items())}
    probabilities = {key: round(weight / fsum(weights.values()), 4) for key, weight in weights.items()}
    if question.type == QuestionType.BOOLEAN:
        return DecisionAnswer(probability=probabilities["true"])
    if question.type == QuestionType.SCORE:
        mean_level = fsum(level * weights[key] for level, key in enumerate(values)) / fsum(weights.values())
        return DecisionAnswer(score=round(mean_level, 4), probabilities=probabilities)
    choice = max(values, key=lambda key: (probabilities[key], values[key]))
    return DecisionAnswer(choice=choice, probabilities=probabilities)


def _build_details(evaluator: EvaluatorSnapshot, submission: Submission, answer: DecisionAnswer) -> ScoreDetails:
    usage = JudgeUsage(decision=TokenCount(submission.input_tokens, output_tokens=1))
    return ScoreDetails("decision", evaluator.model_name, answer, usage=usage, duration_ms=_DURATION_MS)


def _escalate_to_judge(
    judge: EvaluatorSnapshot, submission: Submission, details: ScoreDetails, reason: str
) -> tuple[Score, ScoreDetails]:
    """Return the score of `judge`, and `details` with its usage and duration added."""
    score = judges.score_submission(judge, submission)
    judge_details = ScoreDetails.from_stored(score.details or {})
    usage = replace(judge_details.usage or JudgeUsage(), decision=details.usage.decision if details.usage else None)
    duration_ms = (details.duration_ms or 0) + _JUDGE_DURATION_MS
    details = replace(details, decided_by=judge_details.decided_by, usage=usage, duration_ms=duration_ms)
    return replace(score, reasoning=f"Escalated ({reason.replace('_', ' ')}): {score.reasoning}"), details
