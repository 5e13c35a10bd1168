"""Dumps runs and their results as seed documents. Derived values are omitted."""

from collections import Counter
from collections.abc import Iterable, Sequence

from msgspec.structs import replace

from mockplatform.domain import aggregation, times
from mockplatform.domain.definitions import datasets, files, workflows
from mockplatform.domain.names import NameAllocator, normalize_name
from mockplatform.domain.runs import plan, result_writer, results, snapshots
from mockplatform.domain.runs.summary import RunSummary
from mockplatform.domain.scoring.scoring import TrialScorer
from mockplatform.domain.simulation import workflow_runs
from mockplatform.domain.storage.models import Dataset, Example, Result, Run, RunGroup
from mockplatform.domain.storage.store import DEV_USER, Store
from mockplatform.domain.types.file_records import File
from mockplatform.domain.types.records import Json
from mockplatform.domain.types.scores import Score
from mockplatform.domain.types.statuses import ACTIVE_STATUSES
from mockplatform.domain.types.trials import ExampleSnapshot, RunCost, Trial
from mockplatform.seeds.format import codec
from mockplatform.seeds.format.codec import omit_defaults, write_columns
from mockplatform.seeds.format.fields import Millis
from mockplatform.seeds.format.schemas import build_document
from mockplatform.seeds.loading import run_loader
from mockplatform.seeds.loading.definitions import FILE_COLUMNS
from mockplatform.seeds.loading.trial_reader import EXAMPLE_TEXT_COLUMNS


def dump_file(store: Store, file: File | None, *, with_content: bool = True) -> Json | None:
    if file is None:
        return None
    return codec.write_file(files.copy_file(store, file if with_content else replace(file, location=None)))


def dump_runs(store: Store) -> list[Json]:
    examples = {dataset.id: datasets.list_examples(store, dataset.id) for dataset in store.list_resources(Dataset)}
    groups, runs = store.list_resources(RunGroup), store.list_resources(Run)
    names = [group.name for group in groups] + [run.name for run in runs]
    allocate_name = NameAllocator(filter(None, names)).allocate
    documents = []
    for group in groups:
        group_name = group.name or allocate_name(group.run_name)
        for run in group.runs:
            name = run.name or (group_name if len(group.runs) == 1 else allocate_name(f"{group_name}-{run.model}"))
            grouping: Json = {"group": group_name, "runName": group.run_name}
            grouping = omit_defaults(grouping, {"group": name, "runName": group_name})
            spec = {"id": run.id, "experiment": run.experiment.name, "groupId": group.id, **grouping}
            documents.append(build_document("run", name, spec | _dump_run(store, run, examples)))
    preserve_run_order(documents)
    return documents


def preserve_run_order(documents: Iterable[Json]) -> None:
    """Add `listedAt` to each run document that its `startedAt` would make the loader store before an earlier one."""
    latest_start_time = 0
    for spec in (run_document["spec"] for run_document in documents if "startedAt" in run_document["spec"]):
        started_at = spec["startedAt"] if isinstance(spec["startedAt"], int) else times.parse_time(spec["startedAt"])
        if started_at < latest_start_time:
            spec["listedAt"] = Millis(latest_start_time)
        latest_start_time = max(latest_start_time, started_at)


def build_score_keys(names: dict[str, str]) -> dict[str, str]:
    """Map each evaluator id in `names` to the key of its scores: its name if that is unique, or else the id."""
    name_counts = Counter(map(normalize_name, names.values()))
    return {id: id if name_counts[normalize_name(name)] > 1 else name for id, name in names.items()}


def _dump_run(store: Store, run: Run, examples: dict[str, Sequence[Example]]) -> Json:
    experiment = run.experiment
    dataset = store.find(Dataset, snapshots.get_dataset_id(run.config_snapshot) or "") or experiment.dataset
    run_examples = examples[dataset.id] if dataset else []
    defaults = {
        "model": run_loader.get_default_model(experiment),
        "runAs": experiment.run_as,
        experiment.target.kind.key: experiment.target.name,
        "source": "manual",
        "startedBy": DEV_USER,
        "dataset": experiment.dataset.name if experiment.dataset else None,
        "configSnapshot": snapshots.snapshot_config(store, experiment, dataset, run_examples),
        "evaluatorSnapshot": snapshots.snapshot_evaluators(store, experiment),
        "recorded": {},
    }
    rows = results.list_results(store, run.id)
    values = write_columns(run, run_loader.RUN_COLUMNS) | codec.write_presentation(run.presentation)
    values |= {
        run.target.kind.key: run.target.name,
        **(_dump_options(run) if run.status in ACTIVE_STATUSES else {}),
        "startedAt": Millis(run.started_at),
        "completedAt": None if run.completed_at is None else Millis(run.completed_at),
        "dataset": dataset.name if dataset else None,
        "configSnapshot": run.config_snapshot,
        "evaluatorSnapshot": run.evaluator_snapshot,
        "recorded": _dump_recorded(run, rows),
    }
    return omit_defaults(values, defaults) | {"trials": TrialWriter(store, run, run_examples).write(rows)}


def _dump_options(run: Run) -> Json:
    """Dump the status and options of an active run."""
    options, evaluators = run.options, snapshots.parse_evaluators(run.evaluator_snapshot)
    spec: Json = {"status": run.status, "quality": options.quality}
    if options.ending:
        spec |= {"ending": options.ending, "after": options.after, "errorMessage": options.error_message}
    if unreachable_ids := options.unreachable_evaluator_ids:
        are_all = unreachable_ids == run_loader.get_judge_ids(evaluators)
        spec["judgeDown"] = are_all or [judge.name for judge in evaluators if judge.id in unreachable_ids]
    return spec


def _dump_recorded(run: Run, rows: Sequence[Result]) -> Json:
    """Dump the values of `run` that cannot be derived from `rows`, as after a cancellation or a deleted example."""
    values: Json = {
        "progressCurrent": run.progress_current,
        "progressTotal": run.progress_total,
        "configOutdated": run.group.config_outdated or None,
        "evaluatorStats": run.evaluator_stats or {},
        "cost": codec.write_record(run.cost),
    }
    derived_cost = codec.write_record(RunCost.from_measures(row.measures for row in rows))
    derived: Json = {"progressCurrent": len(rows), "evaluatorStats": {}, "cost": derived_cost}
    if run.status in ACTIVE_STATUSES:
        return omit_defaults(values, derived)
    summary = RunSummary.from_results(rows)
    derived |= {"progressTotal": len(rows), "summaryScores": summary.means}
    if not run_loader.has_stopped_early(run.status, run.error_message):
        evaluators = snapshots.parse_evaluators(run.evaluator_snapshot)
        derived["evaluatorStats"] = aggregation.compute_evaluator_stats(evaluators, rows)
    status = {"status": run.status} if run.status != summary.status or run.error_message is not None else {}
    return status | omit_defaults({**values, "summaryScores": run.summary_scores}, derived)


class TrialWriter:
    """Writes the trials of one run. `examples` are those of the run's dataset."""

    def __init__(self, store: Store, run: Run, examples: Sequence[Example]) -> None:
        self._store, self._run = store, run
        self._examples = {example.id: snapshots.snapshot_example(example) for example in examples}
        self._evaluators = {evaluator.id: evaluator for evaluator in snapshots.parse_evaluators(run.evaluator_snapshot)}
        self._nodes = workflows.get_nodes(store, run.target)
        self._score_keys = build_score_keys({id: evaluator.name for id, evaluator in self._evaluators.items()})

    def write(self, rows: Sequence[Result]) -> list[Json]:
        ends = plan.compute_finish_times(self._run, (row.duration or 0 for row in rows), self._run.started_at)
        next_index: Counter[str] = Counter()
        listed = []
        for row, end in zip(rows, ends, strict=True):
            default_id = result_writer.derive_result_id(self._run.id, row.example_id, row.trial_index)
            identity = omit_defaults(
                {"trialIndex": row.trial_index, "id": row.id, "createdAt": Millis(row.created_at)},
                {"trialIndex": next_index[row.example_id], "id": default_id, "createdAt": end},
            )
            listed.append(self._write_trial(row) | identity)
            next_index[row.example_id] = row.trial_index + 1
        return listed

    def _write_trial(self, row: Result) -> Json:
        dataset_example = self._examples.get(row.example_id)
        example = dataset_example or snapshots.snapshot_example(self._store.get(Example, row.example_id))
        trial = result_writer.rebuild_trial(self._store, row)
        spec = {
            "example": example.sequence_number if dataset_example else example.id,
            **codec.write_trial(self._remove_derived_path(trial, example)),
            **self._write_example_overrides(row, example),
        }
        if row.scores or trial.is_scorable:
            scorer = TrialScorer(replace(example, expected_response=row.expected_response), trial)
            spec["scores"] = {
                self._score_keys[score.evaluator_id]: self._write_score(score, row, scorer) for score in row.scores
            }
        return spec

    def _remove_derived_path(self, trial: Trial, example: ExampleSnapshot) -> Trial:
        if self._nodes is None:
            return trial
        pathless = replace(trial, nodes=None)
        return pathless if workflow_runs.add_path(pathless, self._nodes, example.expected_path) == trial else trial

    def _write_score(self, score: Score, row: Result, scorer: TrialScorer) -> Json | float:
        """Write a score without what the loader would derive.

        A judge's score that has no details keeps even its default id, since the loader adds none to a score with an id.
        """
        evaluator = self._evaluators[score.evaluator_id]
        if score.id == result_writer.derive_score_id(row.id, evaluator.id):
            bare = replace(score, id="", details=None)
            if scorer.add_details(bare, evaluator).details == score.details:
                score = bare
            elif score.details is not None:
                score = replace(score, id="")
        return codec.write_score(score, evaluator)

    def _write_example_overrides(self, row: Result, example: ExampleSnapshot) -> Json:
        """Return the texts and files of `row` that differ from those that `example` has now."""
        if self._nodes is not None:
            example = replace(example, prompt=workflow_runs.format_input_prompt(example))
        texts = omit_defaults(write_columns(row, EXAMPLE_TEXT_COLUMNS), write_columns(example, EXAMPLE_TEXT_COLUMNS))
        old_files = omit_defaults(write_columns(row, FILE_COLUMNS), write_columns(example, FILE_COLUMNS))
        return texts | {key: dump_file(self._store, file, with_content=False) for key, file in old_files.items()}
