"""Scores a trial. A score that a seed or a script lists takes precedence over a computed one."""

from collections.abc import Collection, Sequence
from dataclasses import dataclass

from msgspec.structs import replace

from mockplatform.domain.runs.snapshots import EvaluatorSnapshot
from mockplatform.domain.scoring import deciders, facts, heuristics, judges, paths
from mockplatform.domain.scoring.judges import Submission
from mockplatform.domain.types.scores import Score
from mockplatform.domain.types.trials import Answered, ExampleSnapshot, Trial

_COMPARISONS = {"json_diff": heuristics.score_json_diff, "levenshtein": heuristics.score_levenshtein}


@dataclass
class TrialScorer:
    example: ExampleSnapshot
    trial: Trial
    unreachable_ids: Collection[str] = ()
    """The ids of the evaluators whose models are unreachable."""

    def score(self, evaluator: EvaluatorSnapshot) -> Score | None:
        listed_score = self.trial.scores.get(evaluator.id)
        is_unreachable = evaluator.id in self.unreachable_ids and not (listed_score and _is_final(listed_score))
        if self.trial.is_scorable and (is_unreachable or evaluator.id not in self.trial.scores):
            return self._compute_score(evaluator)
        return self.add_details(listed_score, evaluator) if listed_score else None

    def add_details(self, listed_score: Score, evaluator: EvaluatorSnapshot) -> Score:
        """Return `listed_score` with simulated details, if the evaluator's model would have responded."""
        if evaluator.type == "heuristic" or _is_final(listed_score) or not self._has_output:
            return listed_score
        if evaluator.type == "decision":
            return deciders.add_details(listed_score, evaluator, self._submission)
        return judges.add_details(listed_score, self._submission)

    @property
    def _has_output(self) -> bool:
        return bool(self.trial.response or self.trial.artifacts)

    @property
    def _submission(self) -> Submission:
        outcome = self.trial.outcome
        return Submission(outcome if isinstance(outcome, Answered) else Answered(""), self.example.expected_response)

    def _compute_score(self, evaluator: EvaluatorSnapshot) -> Score:
        if evaluator.heuristic_type == "workflow_path":
            return self._score_workflow_path(evaluator)
        if not self._has_output:
            return _build_zero_score(evaluator, "The agent gave no response to evaluate.")
        if evaluator.type == "heuristic":
            return self._score_text_heuristic(evaluator)
        if evaluator.type == "decision":
            return deciders.score_decision(evaluator, self._submission, self.unreachable_ids)
        if evaluator.id in self.unreachable_ids:
            return Score.from_error(evaluator.id, judges.UNREACHABLE_MESSAGE)
        return judges.score_submission(evaluator, self._submission)

    def _score_workflow_path(self, evaluator: EvaluatorSnapshot) -> Score:
        if self.trial.nodes is None:
            return Score.from_error(evaluator.id, "Workflow Path can score only a workflow")
        if not self.example.expected_path:
            return _build_zero_score(evaluator, "The example has no expected path.")
        if not (taken := paths.get_actual_path(self.trial)):
            return Score.from_error(evaluator.id, "the task's events do not reach the workflow's end")
        return paths.score_path(evaluator.id, self.example.expected_path, taken)

    def _score_text_heuristic(self, evaluator: EvaluatorSnapshot) -> Score:
        expected, response = self.example.expected_response, self.trial.response
        if not response:
            return _build_zero_score(evaluator, "The agent produced only files, and heuristics read only text.")
        if evaluator.heuristic_type == "valid_json":
            return Score.from_value(evaluator.id, heuristics.score_valid_json(response))
        if evaluator.heuristic_type == "output_facts":
            if not self.example.expected_facts:
                return _build_zero_score(evaluator, "The example has no expected facts.")
            return facts.score_facts(evaluator.id, self.example.expected_facts, response)
        if expected is None:
            return _build_zero_score(evaluator, "The example has no expected response to compare with.")
        compare = _COMPARISONS.get(evaluator.heuristic_type or "", heuristics.score_rouge)
        return Score.from_value(evaluator.id, compare(expected, response))


class RunScorer:
    """Scores a run's trials. Consecutive trials with the same example and outcome share their scores."""

    def __init__(self, evaluators: Sequence[EvaluatorSnapshot], unreachable_ids: Collection[str]) -> None:
        self._evaluators, self._unreachable_ids = evaluators, unreachable_ids
        self._example: ExampleSnapshot | None = None
        self._cache: list[tuple[Trial, list[Score]]] = []

    def score_trial(self, example: ExampleSnapshot, trial: Trial) -> list[Score]:
        """Return the trial's scores, in the order of the evaluators."""
        if trial.scores:
            return self._compute_scores(example, trial)
        if example != self._example:
            self._example, self._cache = example, []
        # No evaluator reads these fields. Files, whose names are unique to a trial, count only if it has no response.
        artifacts = () if trial.response else trial.artifacts
        trial = replace(trial, duration=None, tokens=None, measures=None, artifacts=artifacts)
        for earlier, scores in self._cache:
            if earlier == trial:
                return scores
        self._cache.append((trial, scores := self._compute_scores(example, trial)))
        return scores

    def _compute_scores(self, example: ExampleSnapshot, trial: Trial) -> list[Score]:
        return list(filter(None, map(TrialScorer(example, trial, self._unreachable_ids).score, self._evaluators)))


def _is_final(listed_score: Score) -> bool:
    """Whether `listed_score` is served unchanged: it is recorded, has details, or reports an evaluator failure."""
    return bool(listed_score.id) or listed_score.details is not None or listed_score.has_failure_prefix


def _build_zero_score(evaluator: EvaluatorSnapshot, reasoning: str) -> Score:
    return Score.from_value(evaluator.id, 0, reasoning=reasoning)
