"""Builds seed documents from the output directories of the platform's CLI, and derives the missing fields."""

from collections import defaultdict
from collections.abc import Iterable, Iterator, Sequence
from pathlib import Path

from mockplatform.client.results import ResultRow, ScoreRow
from mockplatform.domain import limits, times
from mockplatform.domain.definitions import builtin
from mockplatform.domain.names import NameAllocator, normalize_name
from mockplatform.domain.storage.models import Evaluator
from mockplatform.domain.types.records import Json
from mockplatform.domain.types.statuses import Ending, RunStatus
from mockplatform.domain.types.targets import TargetKind
from mockplatform.errors import UserError, expect_shape, pluralize
from mockplatform.recording.output_directory import RunDirectory, find_results_files
from mockplatform.recording.sampling import validate_documents
from mockplatform.recording.trials import RowConverter, Trace, extract_example
from mockplatform.seeds.format.schemas import build_document
from mockplatform.seeds.loading.references import derive_default_id

_BUILT_IN_NAMES = {derive_default_id(Evaluator, key): entry.name for key, entry in builtin.BY_NAME.items()}
"""The built-in evaluators' names by their default ids, since the results may come from a mock."""
_PLACEHOLDER_TEXT = "The imported folders did not hold this."
_OPTIONAL_FIELDS = {"inputPrompt": "input_prompt", "targetAgent": "target_agent", "createdAt": "created_at"}
_DEFAULT_NOTES = (
    "Datasets are rebuilt from the results' prompts, and named after their experiments.",
    "A run's status is derived from its results, its start from the earliest trial, and its name from its directory.",
    "A run's cost is the sum of its results' costs, so it excludes the spend of blocked and errored trials.",
    "A run's model is unset, and an experiment has default settings except for its target, trials and evaluators.",
)


class Importer:
    """Builds seed documents from output directories. `notes` lists the values that it derived or substituted."""

    def __init__(self, evaluator_names: dict[str, str]) -> None:
        self._evaluator_names = evaluator_names
        self._run_names = NameAllocator()
        self._evaluators: dict[str, Json] = {}
        self._experiments: dict[str, Json] = {}
        self._datasets: defaultdict[str, dict[str, Json]] = defaultdict(dict)
        self._dataset_by_example: dict[str, str] = {}
        self.notes = list(_DEFAULT_NOTES)

    def build_documents(self, paths: Iterable[Path]) -> list[Json]:
        directories = self._load_directories(paths)
        self._add_evaluators(score for directory in directories for row in directory.rows for score in row.scores or ())
        runs = []
        for directory in sorted(directories, key=lambda directory: directory.started_at):
            with expect_shape(str(directory.path)):
                runs.append(self._add_run(directory))
        for spec in (run["spec"] for run in runs):
            names = [entry["name"] for entry in spec["evaluatorSnapshot"]]
            if names == self._experiments[spec["experiment"]]["evaluatorIds"]:
                del spec["evaluatorSnapshot"]
        self.notes += _describe_missing_data(directories)
        dataset_specs = {name: {"examples": [*rows.values()]} for name, rows in self._datasets.items()}
        datasets = [build_document("dataset", name, spec) for name, spec in dataset_specs.items()]
        experiments = [build_document("experiment", name, spec) for name, spec in self._experiments.items()]
        return validate_documents([*self._evaluators.values(), *datasets, *experiments, *runs], "the import")

    def _load_directories(self, paths: Iterable[Path]) -> list[RunDirectory]:
        by_run_id: dict[str, RunDirectory] = {}
        for directory in map(RunDirectory, find_results_files(paths)):
            self.notes += directory.warnings
            if not directory.rows:
                self.notes.append(f"{directory.path} is skipped: it has no results.")
            elif (first := by_run_id.setdefault(directory.rows[0].run_id, directory)) is not directory:
                raise UserError(f"{first.path} and {directory.path} contain the same run. Pass only one of them.")
        if not by_run_id:
            raise UserError("Every results.json is empty, so there is nothing to import.")
        return list(by_run_id.values())

    def _add_evaluators(self, scores: Iterable[ScoreRow]) -> None:
        by_evaluator: defaultdict[str, list[ScoreRow]] = defaultdict(list)
        for score in scores:
            by_evaluator[score.evaluator_id].append(score)
        if unknown_ids := self._evaluator_names.keys() - by_evaluator.keys():
            raise UserError(f"No score has the evaluator {min(unknown_ids)}. Known ids: {', '.join(by_evaluator)}.")
        self._evaluators = {id: self._build_evaluator(id, rows) for id, rows in by_evaluator.items()}

    def _build_evaluator(self, id: str, scores: list[ScoreRow]) -> Json:
        if not (name := _BUILT_IN_NAMES.get(id) or self._evaluator_names.get(id)):
            name = f"evaluator-{id[-12:]}"
            self.notes.append(f"An evaluator's name is unknown, so it is '{name}'. Set it with --evaluator {id}=NAME.")
        if normalize_name(name) in builtin.BY_NAME:
            return build_document("evaluator", name, {"id": id})
        spec: Json = {"id": id, "model": "unknown"}
        if any(map(_is_decision_score, scores)):
            self.notes.append(f"'{name}' is a decision evaluator with a placeholder for its model and question.")
            spec |= {"type": "decision", "question": {"type": "boolean", "instructions": _PLACEHOLDER_TEXT}}
        else:
            self.notes.append(f"'{name}' is a judge with a placeholder for its model, template and unused choices.")
            spec |= {"promptTemplate": f"{_PLACEHOLDER_TEXT} {{{{Response}}}}", "choiceScores": _infer_choices(scores)}
        return build_document("evaluator", name, spec, _PLACEHOLDER_TEXT)

    def _add_run(self, directory: RunDirectory) -> Json:
        """Build a run's document. Add runs oldest first, so that an experiment has the settings of its newest run."""
        rows, name = directory.rows, directory.experiment
        name = next((other for other in self._experiments if normalize_name(other) == normalize_name(name)), name)
        dataset = self._add_examples(rows, name)
        target_name = next((row.target_agent for row in rows if row.target_agent), "unknown")
        target = {rows[0].target_type.key: target_name}
        evaluator_ids = (score.evaluator_id for row in rows for score in row.scores or ())
        names = {id: self._evaluators[id]["name"] for id in evaluator_ids}
        previous_names = self._experiments.get(name, {}).get("evaluatorIds", [])
        self._experiments[name] = {
            "datasetId": dataset,
            **target,
            "evaluatorIds": [*names.values()][: limits.MAX_EVALUATORS] or previous_names,
            "runsPerExample": max(row.trial_index for row in rows) + 1,
        }
        converter = RowConverter(target_name, self._datasets[dataset], names)
        spec: Json = {"id": rows[0].run_id, "experiment": name, "dataset": dataset, **target}
        spec |= {"startedAt": times.format_iso(directory.started_at), **_infer_early_ending(rows)}
        spec["evaluatorSnapshot"] = [
            {"id": id, "name": names[id], "type": self._evaluators[id]["spec"].get("type", "llm_judge")} for id in names
        ]
        spec["trials"] = [converter.convert_row(row, directory.traces.get(row.id) or Trace()) for row in rows]
        return build_document("run", self._run_names.allocate(name), spec)

    def _add_examples(self, rows: Sequence[ResultRow], experiment: str) -> str:
        """Add the new examples of `rows` to a dataset that shares an example, or to a new one. Return its name."""
        dataset = next(filter(None, (self._dataset_by_example.get(row.example_id) for row in rows)), experiment)
        # A back-filled row has no expected response, so a row that ran takes precedence.
        best_rows = {row.example_id: row for row in rows}
        best_rows |= {row.example_id: row for row in rows if row.input_prompt and not row.backfilled_by}
        examples = self._datasets[dataset]
        for id, row in best_rows.items():
            if id not in self._dataset_by_example:
                self._dataset_by_example[id] = dataset
                examples[id] = {"sequenceNumber": len(examples) + 1, **extract_example(row)}
        return dataset


def _describe_missing_data(directories: list[RunDirectory]) -> Iterator[str]:
    for directory in directories:
        for key, field in _OPTIONAL_FIELDS.items():
            if count := sum(not getattr(row, field) for row in directory.rows):
                yield f"In {directory.path}, {key} is unset in {pluralize(count, 'row')}. A default may be used."
    rows = [row for directory in directories for row in directory.rows]
    if any(row.target_type == TargetKind.WORKFLOW for row in rows):
        yield "Workflows are placeholders, and no example has an expected path or expected facts."
    if count := sum(len(row.artifacts or ()) + sum(map(bool, row.example_files.values())) for row in rows):
        yield f"The content of {pluralize(count, 'file')} is missing, so downloads are 404."
    if count := len(rows) - sum(bool(trace.events) for directory in directories for trace in directory.traces.values()):
        yield f"There are no task events for {pluralize(count, 'result')}."
    if count := sum(directory.masked_file_count for directory in directories):
        yield f"Credentials in {pluralize(count, 'file')} are masked as ***."


def _infer_early_ending(rows: Sequence[ResultRow]) -> Json:
    """Return the spec keys of a run that ended early, or {} if no row is back-filled. Such a run has no statistics."""
    if not (backfilled := [row for row in rows if row.backfilled_by]):
        return {}
    keys: Json = {}
    match backfilled[0].backfilled_by:
        case Ending.CANCELLED:
            status = RunStatus.CANCELLED
        case Ending.FAILED:
            status = RunStatus.FAILED
            keys["errorMessage"] = f"Could not send a task. {_PLACEHOLDER_TEXT}"
        case _:
            has_answer = any(row.error_message is None for row in rows)
            status = RunStatus.COMPLETED_WITH_WARNINGS if has_answer else RunStatus.FAILED
            keys["errorMessage"] = backfilled[0].error_message
    progress = {"status": status.value, "progressCurrent": len(rows) - len(backfilled)}
    return keys | {"recorded": progress | {"summaryScores": {}, "evaluatorStats": {}}}


def _is_decision_score(score: ScoreRow) -> bool:
    details = score.details or {}
    return details.get("decidedBy") == "decision" or bool(details.get("escalated") or details.get("providerError"))


def _infer_choices(scores: list[ScoreRow]) -> dict[str, float]:
    """Return the choices that occur in `scores`, padded to the minimum of two."""
    choices = {score.choice: score.score for score in scores if score.choice}
    choices = dict(list(choices.items())[: limits.MAX_CHOICES])
    return choices if len(choices) > 1 else {"Yes": 1, "No": 0} | choices
