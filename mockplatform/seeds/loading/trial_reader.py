"""Validates the trials and scores of a run document against its examples and evaluators, and converts them."""

import re
from collections import Counter
from collections.abc import Sequence
from dataclasses import dataclass

from msgspec.structs import replace

from mockplatform.domain import limits
from mockplatform.domain.definitions import workflows
from mockplatform.domain.names import normalize_name
from mockplatform.domain.runs import snapshots
from mockplatform.domain.runs.plan import TrialKey
from mockplatform.domain.runs.snapshots import EvaluatorSnapshot
from mockplatform.domain.scoring import judges
from mockplatform.domain.simulation import workflow_runs
from mockplatform.domain.simulation.output_schemas import OutputFormatter
from mockplatform.domain.storage.models import Example
from mockplatform.domain.storage.store import Store
from mockplatform.domain.types.records import Json, Record
from mockplatform.domain.types.scores import Score
from mockplatform.domain.types.statuses import FailureKind
from mockplatform.domain.types.targets import Target
from mockplatform.domain.types.trials import ExampleSnapshot, Trial, build_workflow_failure
from mockplatform.errors import pluralize, suggest_name
from mockplatform.seeds.format import codec
from mockplatform.seeds.loading import short_trials
from mockplatform.seeds.loading.definitions import FILE_COLUMNS
from mockplatform.seeds.reading.documents import Document
from mockplatform.seeds.reading.syntax import LITERAL
from mockplatform.validation.schema import KeyPath

EXAMPLE_TEXT_COLUMNS = {"prompt": "prompt", "expectedResponse": "expected_response"}
EXAMPLE_KEYS = (*EXAMPLE_TEXT_COLUMNS, *FILE_COLUMNS)
"""The keys of a trial that describe its example."""
_DEFAULT_NODE_FAILURE = build_workflow_failure(FailureKind.NODE_FAILED)
_QUOTED_SCORE = re.compile(r"0?\.\d+|[01](?:\.0*)?")


@dataclass
class RunSetup:
    target: Target
    evaluators: list[EvaluatorSnapshot]
    dataset_name: str | None
    examples: Sequence[ExampleSnapshot]
    runs_per_example: int
    is_valid: bool = True
    """False if the experiment or its dataset is invalid. Missing examples and evaluators are then not reported."""

    @property
    def trial_count(self) -> int:
        return len(self.examples) * self.runs_per_example

    @property
    def trial_keys(self) -> set[TrialKey]:
        return {(example.id, index) for example in self.examples for index in range(self.runs_per_example)}


class ListedTrial(Record, frozen=True):
    """A trial that a document lists. `id` and `created_at` are derived if they are None."""

    example: ExampleSnapshot
    trial_index: int
    trial: Trial
    id: str | None
    created_at: int | None

    @property
    def key(self) -> TrialKey:
        return self.example.id, self.trial_index


class TrialReader:
    def __init__(self, store: Store, document: Document, setup: RunSetup) -> None:
        self._store, self._document, self._setup = store, document, setup
        self._scores = ScoreReader(document, setup.evaluators, setup.is_valid)
        self._nodes = workflows.get_nodes(store, setup.target)
        workflow = workflows.find_workflow(store, setup.target)
        output_schema = workflow.output_schema if workflow else None
        self._output_formatter = None if self._nodes is None else OutputFormatter(output_schema)
        self._has_valid_keys = not document.diagnostics
        self._positions = {
            key: position
            for position, example in enumerate(setup.examples)
            for key in (example.sequence_number, example.id)
        }
        self._position = 0  # of the last trial's example
        self._next_index: Counter[str] = Counter()
        self._trial_keys: set[TrialKey] = set()

    def read(self) -> list[ListedTrial]:
        """Read the listed trials. After the first error they are only validated, since none will be stored."""
        trials = self._document.spec.get("trials", ())
        return [listed for position, spec in enumerate(trials) if (listed := self._read(spec, ("trials", position)))]

    def _read(self, spec: Json, keys: KeyPath) -> ListedTrial | None:
        if not short_trials.is_plain_answer(spec):
            self._check_outcome(spec, keys)
        scores = self._scores.read(spec, keys)
        example = self._resolve_example(spec["example"], keys) if "example" in spec else self._select_next_example(keys)
        if not example:
            return None
        index = self._claim_trial_index(spec, example, keys)
        if self._document.diagnostics:
            return None
        example = _apply_example_overrides(example, spec)
        full_spec = short_trials.expand_trial(spec, example, scores.values(), self._output_formatter)
        if "id" not in self._document.spec:  # a dump's runs have ids, and a default would shift its derived times
            full_spec = short_trials.add_default_duration(full_spec)
        created_at = int(spec["createdAt"]) if "createdAt" in spec else None
        trial = codec.read_trial(full_spec, scores, self._nodes or ())
        if "errorMessage" not in full_spec and trial.outcome == _DEFAULT_NODE_FAILURE:
            name, nodes = self._setup.target.name, self._nodes or ()
            trial = workflow_runs.describe_node_failure(trial, name, nodes, workflow_runs.DEFAULT_NODE_ERROR)
        return ListedTrial(example, index, trial, spec.get("id"), created_at)

    def _check_outcome(self, spec: Json, keys: KeyPath) -> None:
        if self._has_valid_keys and short_trials.is_missing_outcome(spec):
            message = "needs exactly one of response, blocked, error, or else a score or a failureKind"
            self._document.report(keys, message)
        for inner_keys, message in short_trials.iter_conflicts(spec, is_workflow=self._nodes is not None):
            self._document.report((*keys, *inner_keys), message)

    def _resolve_example(self, reference: int | str, keys: KeyPath) -> ExampleSnapshot | None:
        """Resolve a sequence number or an id. An id may belong to an example of another dataset."""
        setup = self._setup
        if reference in self._positions:
            self._position = self._positions[reference]
            return setup.examples[self._position]
        if isinstance(reference, str) and (other_example := self._store.find(Example, reference)):
            return snapshots.snapshot_example(other_example)
        if setup.is_valid:
            dataset = f"the dataset '{setup.dataset_name}', which has {len(setup.examples)}"
            message = f"is {reference}, which is no example of {dataset if setup.dataset_name else 'a dataset'}"
            self._document.report((*keys, "example"), message)
        return None

    def _select_next_example(self, keys: KeyPath) -> ExampleSnapshot | None:
        """Return the previous trial's example until it has `runs_per_example` trials, and then the next example."""
        setup = self._setup
        while self._position < len(setup.examples):
            example = setup.examples[self._position]
            if self._next_index[example.id] < setup.runs_per_example:
                return example
            self._position += 1
        if setup.is_valid and not self._document.diagnostics:
            size = f"{pluralize(len(setup.examples), 'example')} with {pluralize(setup.runs_per_example, 'trial')} each"
            self._document.report(keys, f"has no example left: the experiment has {size}")
        return None

    def _claim_trial_index(self, spec: Json, example: ExampleSnapshot, keys: KeyPath) -> int:
        index: int = spec.get("trialIndex", self._next_index[example.id])
        if (example.id, index) in self._trial_keys or index >= limits.MAX_TRIALS:
            message = f"is trial {index} of example {example.sequence_number}"
            self._document.report(keys, f"{message}, and each of 0 to {limits.MAX_TRIALS - 1} can be there only once")
        self._next_index[example.id] = index + 1
        self._trial_keys.add((example.id, index))
        return index


def _apply_example_overrides(example: ExampleSnapshot, spec: Json) -> ExampleSnapshot:
    """Return `example` with the texts and files that `spec` overrides, which predate an edit of the example."""
    if spec.keys().isdisjoint(EXAMPLE_KEYS):
        return example
    texts = codec.read_columns(spec, EXAMPLE_TEXT_COLUMNS)
    if "prompt" in spec:  # a workflow's result shows its input within its prompt
        texts["input_data"] = None
    file_specs = codec.read_columns(spec, FILE_COLUMNS)
    files = {column: codec.read_file(file).describe() if file else None for column, file in file_specs.items()}
    return replace(example, **texts, **files)


@dataclass
class ScoreReader:
    """Matches scores to a run's evaluators, and reports their problems to the run's document."""

    document: Document
    evaluators: list[EvaluatorSnapshot]
    has_valid_evaluators: bool
    """False if the experiment is invalid. An unknown evaluator is then not reported."""

    def __post_init__(self) -> None:
        self._by_name = {
            key: evaluator
            for evaluator in self.evaluators
            for key in (evaluator.name, normalize_name(evaluator.name), evaluator.id)
        }
        self._unscored: dict[str, Score | None] = dict.fromkeys(evaluator.id for evaluator in self.evaluators)

    def read(self, trial: Json, keys: KeyPath) -> dict[str, Score | None]:
        """Read a trial's scores, in the form that `Trial.scores` has.

        An evaluator that `scores` omits gets the trial's `score`, or None. If `scores` contains only judge errors, the
        other evaluators are simulated.
        """
        named = self._read_named_scores(trial["scores"], (*keys, "scores")) if "scores" in trial else {}
        if "score" in trial:
            others = (evaluator for evaluator in self.evaluators if evaluator.id not in named)
            score, score_keys = trial["score"], (*keys, "score")
            return {evaluator.id: self._read_score(score, evaluator, score_keys) for evaluator in others} | named
        if "scores" not in trial or (named and all(map(_is_error, trial["scores"].values()))):
            return named
        return self._unscored | named

    def _read_named_scores(self, spec: Json, keys: KeyPath) -> dict[str, Score | None]:
        scores: dict[str, Score | None] = {}
        for name, value in spec.items():
            if not (evaluator := self._by_name.get(name) or self._by_name.get(normalize_name(name))):
                if self.has_valid_evaluators:
                    hint = suggest_name(name, (evaluator.name for evaluator in self.evaluators))
                    self.document.report((*keys, name), f"is not one of the run's evaluators. {hint}")
                continue
            if evaluator.id in scores:
                self.document.report((*keys, name), "repeats an evaluator")
            scores[evaluator.id] = self._read_score(value, evaluator, (*keys, name))
        return scores

    def _read_score(self, value: Json | str | float, evaluator: EvaluatorSnapshot, keys: KeyPath) -> Score | None:
        """Read one score from a number, a choice's label, or a mapping that has either, `error` or `unusable`."""
        if isinstance(value, int | float):
            return Score(evaluator.id, value, passed=value >= evaluator.pass_mark)
        spec = {"choice": value} if isinstance(value, str) else value
        if "error" in spec:
            return Score.from_error(evaluator.id, spec["error"])
        if "unusable" in spec:
            if evaluator.type != "llm_judge":
                self.document.report(keys, f"has `unusable`, but '{evaluator.name}' is not an LLM judge")
            return judges.build_unusable_score(evaluator.id, spec["unusable"])
        if "score" in spec:
            return codec.read_score(spec, evaluator)
        if "choice" not in spec:  # the schema has reported it
            return None
        choices = evaluator.choice_scores or {}
        if label := _find_label(spec["choice"], choices):
            return codec.read_score(spec | {"choice": label, "score": judges.clamp_score(choices[label])}, evaluator)
        # A number in quotes is a score, unless the evaluator's labels are numbers too.
        if isinstance(value, str) and _QUOTED_SCORE.fullmatch(value) and not any(map(LITERAL.fullmatch, choices)):
            return self._read_score(float(value), evaluator, keys)
        hint = suggest_name(spec["choice"], choices) if choices else "It takes a number from 0 to 1."
        self.document.report(keys, f"is '{spec['choice']}', which is no choice of that evaluator. {hint}")
        return None


def _is_error(value: Json | str | float) -> bool:
    return isinstance(value, dict) and ("error" in value or "unusable" in value)


def _find_label(raw_label: str, choices: dict[str, float]) -> str | None:
    if raw_label in choices:
        return raw_label
    return next((label for label in choices if normalize_name(label) == normalize_name(raw_label)), None)
