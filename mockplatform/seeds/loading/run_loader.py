"""Validates and stores run documents, with their groups, options and trials."""

from collections import Counter
from collections.abc import Sequence
from dataclasses import dataclass, field
from functools import cache, partial

import msgspec

from mockplatform.domain import times
from mockplatform.domain.definitions import catalog, datasets
from mockplatform.domain.names import normalize_name
from mockplatform.domain.runs import lifecycle, plan, scripts, snapshots
from mockplatform.domain.runs.result_writer import ResultWriter
from mockplatform.domain.runs.results import ResultRow
from mockplatform.domain.runs.snapshots import EvaluatorSnapshot
from mockplatform.domain.storage.models import RESULT_TABLE, Dataset, Experiment, Run, RunGroup
from mockplatform.domain.types.records import Json
from mockplatform.domain.types.scripts import RunOptions
from mockplatform.domain.types.statuses import ACTIVE_STATUSES, Ending, RunStatus
from mockplatform.domain.types.targets import Target, extract_targets
from mockplatform.domain.types.trials import ExampleSnapshot, RunCost
from mockplatform.errors import pluralize, suggest_name
from mockplatform.seeds.format import codec
from mockplatform.seeds.format.codec import map_columns, read_columns
from mockplatform.seeds.loading.references import References
from mockplatform.seeds.loading.trial_reader import ListedTrial, RunSetup, TrialReader
from mockplatform.seeds.reading.documents import Document

MAX_TRIALS = 1_000_000
"""The limit on trials in one seed, listed and simulated together."""
RUN_COLUMNS = map_columns("model", "runAs", "source", "startedBy", "errorMessage")
_RECORDED_COLUMNS = map_columns("status", "progressCurrent", "progressTotal", "summaryScores", "evaluatorStats")
_HOUR = 3_600_000
_ENDINGS_THAT_NEED_BACKFILL = (Ending.TIMED_OUT, Ending.AGENT_LOST)
"""With no trial to back-fill, a run with one of these endings would have the status `completed`."""


@dataclass
class _Draft:
    """A run whose references have been resolved."""

    document: Document
    id: str
    experiment: Experiment
    dataset: Dataset | None
    examples: Sequence[ExampleSnapshot]
    evaluator_snapshot: list[Json]
    trials: list[ListedTrial] = field(default_factory=list)
    options: RunOptions = field(default_factory=RunOptions)

    @property
    def target(self) -> Target:
        return next(iter(extract_targets(self.document.spec)), self.experiment.target)


@dataclass
class _Group:
    name: str
    id: str
    started_at: int
    listed_at: int
    drafts: list[_Draft] = field(default_factory=list)


class RunLoader:
    """Checks every run document of a seed, and then saves them all."""

    def __init__(self, references: References, default_start_time: int | None) -> None:
        self._references, self._store = references, references.store
        self._groups: dict[str, _Group] = {}
        self._default_start_time = default_start_time
        self._undated_group_counts = Counter[str]()
        self._list_examples = cache(partial(datasets.list_example_snapshots, self._store))
        self._snapshot_evaluators = cache(partial(snapshots.snapshot_evaluators, self._store))
        self._trial_count = 0

    def check(self, document: Document) -> None:
        references, spec = self._references, document.spec
        taken = normalize_name(document.name) in references.get_stored_values(Run.name)
        has_name = references.claim_name(document, taken=taken)
        id = references.claim_id(Run, document.name, document) if has_name else None
        self._check_status(document)
        if "experiment" not in spec:  # the schema has reported it
            return
        if not (experiment := references.find(Experiment, spec["experiment"], document, ("experiment",))):
            return
        dataset = experiment.dataset
        if "dataset" in spec:
            dataset = references.find(Dataset, spec["dataset"], document, ("dataset",))
        evaluators = spec["evaluatorSnapshot"] if "evaluatorSnapshot" in spec else self._snapshot_evaluators(experiment)
        examples = self._list_examples(dataset.id if dataset else None)
        draft = _Draft(document, id or "", experiment, dataset, examples, evaluators)
        self._read_script(draft)
        self._claim_result_ids(document)
        if id:
            self._join_group(draft)

    def save(self) -> None:
        """Store the groups after all existing ones, by `listed_at` and then in document order."""
        for group in sorted(self._groups.values(), key=lambda group: group.listed_at):
            first = group.drafts[0]
            outdated = first.document.spec.get("recorded", {}).get("configOutdated", False)
            values = {"run_name": first.document.spec.get("runName", group.name), "config_outdated": outdated}
            stored = lifecycle.create_group(self._store, first.experiment, id=group.id, name=group.name, **values)
            for draft in group.drafts:
                self._save_run(stored, draft, draft.document.spec.get("startedAt", group.started_at))

    def _check_status(self, document: Document) -> None:
        spec = document.spec
        status, recorded = spec.get("status"), "status" in spec.get("recorded", {})
        if status and recorded:
            document.report(("status",), "cannot be given together with recorded.status")
        elif status == "pending" and spec.get("trials"):
            document.report(("status",), "is pending, but trials are listed. Use running")
        elif "ending" in spec:
            if status not in (None, *ACTIVE_STATUSES):
                document.report(("status",), f"is {status}, and with an ending it can be only pending or running")
            if spec["ending"] == Ending.NEVER and "errorMessage" in spec:
                document.report(("errorMessage",), "cannot be given for a run that never ends")
        elif not recorded and not document.diagnostics and (status == "failed") != ("errorMessage" in spec):
            message = "`status: failed` and errorMessage go together. A run whose trials all fail needs neither"
            document.report(("status" if status else "errorMessage",), message)

    def _read_script(self, draft: _Draft) -> None:
        document, spec = draft.document, draft.document.spec
        setup = RunSetup(
            draft.target,
            snapshots.parse_evaluators(draft.evaluator_snapshot),
            draft.dataset.name if draft.dataset else None,
            draft.examples,
            draft.experiment.runs_per_example,
            is_valid=not any(map(self._references.is_invalid, (draft.experiment, draft.dataset))),
        )
        has_rows = spec.get("status") != RunStatus.FAILED and spec.get("ending") != Ending.NOT_STARTED
        if "trials" not in spec and has_rows and not setup.examples and setup.is_valid and not document.diagnostics:
            document.report(("experiment",), "has no examples to simulate the run from")
        count_before = self._trial_count
        listed = len(spec.get("trials", ()))
        self._trial_count += max(listed, setup.trial_count) if "ending" in spec else listed or setup.trial_count
        if count_before <= MAX_TRIALS < self._trial_count:
            document.report((), f"With this run the seed exceeds the limit of {MAX_TRIALS} trials")
        draft.trials = TrialReader(self._store, document, setup).read()
        draft.options = read_run_options(document, setup, draft.trials)

    def _claim_result_ids(self, document: Document) -> None:
        for index, trial in enumerate(document.spec.get("trials", ())):
            if id := trial.get("id"):
                taken = id in self._references.get_stored_values(RESULT_TABLE.c.id)
                self._references.claim("result", id, document, ("trials", index, "id"), taken=taken)

    def _join_group(self, draft: _Draft) -> None:
        document, spec = draft.document, draft.document.spec
        name = spec.get("group", document.name)
        if not (group := self._groups.get(normalize_name(name))):
            taken = normalize_name(name) in self._references.get_stored_values(RunGroup.name)
            if not self._references.claim("run group", name, document, ("group",), taken=taken):
                return
            if not (id := self._references.claim_id(RunGroup, name, document, "groupId")):
                return
            started_at: int = spec["startedAt"] if "startedAt" in spec else self._allocate_start_time(draft.experiment)
            group = self._groups[normalize_name(name)] = _Group(name, id, started_at, spec.get("listedAt", started_at))
        elif group.drafts[0].experiment is not draft.experiment:
            document.report(("group",), f"is '{name}', whose other runs belong to another experiment")
        elif spec.get("groupId", group.id) != group.id:
            document.report(("groupId",), f"differs from that of the first run of the group '{name}'")
        group.drafts.append(draft)

    def _allocate_start_time(self, experiment: Experiment) -> int:
        """Reserve the start of an undated run: the default time, or else an hour after the previous undated group."""
        if self._default_start_time is not None:
            return self._default_start_time
        group_index = self._undated_group_counts[experiment.id]
        self._undated_group_counts[experiment.id] += 1
        return times.DEFAULT_SEED_TIME + group_index * _HOUR

    def _save_run(self, group: RunGroup, draft: _Draft, started_at: int) -> None:
        store, spec, experiment = self._store, draft.document.spec, draft.experiment
        is_pending = spec.get("status") == RunStatus.PENDING or draft.options.ending == Ending.NOT_STARTED
        run = lifecycle.create_run(
            store,
            group,
            id=draft.id,
            name=draft.document.name,
            random_seed=normalize_name(draft.document.name),
            target=draft.target,
            options=draft.options,
            script=None,
            started_at=started_at,
            progress_current=len(draft.trials),
            progress_total=len(draft.examples) * experiment.runs_per_example if is_pending else len(draft.trials),
            evaluator_snapshot=draft.evaluator_snapshot,
            config_snapshot=spec.get("configSnapshot")
            or snapshots.snapshot_config(store, experiment, draft.dataset, draft.examples),
            presentation=codec.read_presentation(spec),
            **{"model": get_default_model(experiment)} | read_columns(spec, RUN_COLUMNS),
        )
        if draft.options.ending:
            run.error_message = None  # set when the ending is applied
        self._advance_to_status(run, spec, self._save_trials(run, draft.trials))
        for column, value in read_columns(spec.get("recorded", {}), _RECORDED_COLUMNS).items():
            setattr(run, column, RunStatus(value) if column == "status" else value)
        if cost := spec.get("recorded", {}).get("cost"):
            run.cost = msgspec.convert(cost, RunCost)
        if run.status not in ACTIVE_STATUSES:
            run.completed_at = spec.get("completedAt", run.completed_at)

    def _save_trials(self, run: Run, listed: list[ListedTrial]) -> list[ResultRow]:
        writer = ResultWriter(self._store, run)
        ends = plan.compute_finish_times(run, (entry.trial.duration or 0 for entry in listed), run.started_at)
        for entry, end in zip(listed, ends, strict=True):
            created_at = end if entry.created_at is None else entry.created_at
            writer.add_trial(entry.example, entry.trial_index, entry.trial, created_at, entry.id)
        return writer.save_results()

    def _advance_to_status(self, run: Run, spec: Json, rows: list[ResultRow]) -> None:
        """Advance the pending `run` to the status in `spec`."""
        store = self._store
        done = {(row.example_id, row.trial_index) for row in rows}
        ended = max((row.created_at for row in rows), default=run.started_at)
        match spec.get("status"):
            case RunStatus.FAILED:
                lifecycle.end_run(run, RunStatus.FAILED, ended)
            case RunStatus.RUNNING:
                lifecycle.start_run(store, run, done)
            case RunStatus.CANCELLED:
                lifecycle.start_run(store, run, done)
                lifecycle.cancel_run(store, run, spec.get("completedAt", ended))
            case None if "trials" in spec and not run.options.ending:
                lifecycle.finish_run(run, rows, ended)
                if has_stopped_early(spec.get("recorded", {}).get("status"), run.error_message):
                    run.evaluator_stats = None
            case None:
                if rows:
                    lifecycle.start_run(store, run, done, at=ended)
                lifecycle.execute_due_trials(store, run, times.MAX_TIME * 2)  # later than any trial can be due


def has_stopped_early(status: str | None, error_message: str | None) -> bool:
    return status == RunStatus.CANCELLED or error_message is not None


def get_default_model(experiment: Experiment) -> str:
    return catalog.get_model_reference(experiment.models[0]) if len(experiment.models) == 1 else ""


def read_run_options(document: Document, setup: RunSetup, listed: Sequence[ListedTrial]) -> RunOptions:
    """Read `ending`, `after`, `judgeDown` and `quality`, unless `document` already has errors."""
    if document.diagnostics or not setup.is_valid:
        return RunOptions()
    spec = document.spec
    after = 0
    if ending := spec.get("ending"):
        planned_count = len(setup.trial_keys | {listed_trial.key for listed_trial in listed})
        after = spec.get("after", scripts.compute_default_after(ending, len(listed), planned_count))
        # A dump has `recorded`. It must load even if examples were deleted after its run was triggered.
        if "recorded" not in spec and (message := _find_ending_error(ending, after, len(listed), planned_count)):
            document.report(("after" if "after" in spec else "ending",), message)
    elif "after" in spec:
        document.report(("after",), "counts the trials before an ending, and no ending is given")
    error_message = spec.get("errorMessage") if ending else None
    unavailable_ids = _read_unavailable_judges(document, setup.evaluators)
    return RunOptions(ending, after, error_message, unavailable_ids, spec.get("quality"))


def get_judge_ids(evaluators: Sequence[EvaluatorSnapshot]) -> frozenset[str]:
    """Return the ids of the evaluators that need a model, and of the judges that they escalate to."""
    judges = (evaluator for evaluator in evaluators if evaluator.type != "heuristic")
    return frozenset(id for judge in judges for id in (judge.id, judge.escalation_id) if id)


def _find_ending_error(ending: Ending, after: int, listed_count: int, planned_count: int) -> str | None:
    if ending == Ending.NOT_STARTED:
        return "gives trials to a run that is not-started, which has none" if after or listed_count else None
    planned = pluralize(planned_count, "trial")
    if after > planned_count:
        return f"is {after}, and the run has only {planned}"
    if after < listed_count:
        return f"is {after}, which is less than the {pluralize(listed_count, 'trial')} listed"
    if after == planned_count and ending in _ENDINGS_THAT_NEED_BACKFILL:
        return f"leaves none of the run's {planned} unfinished, and {ending} must interrupt one"
    return None


def _read_unavailable_judges(document: Document, evaluators: Sequence[EvaluatorSnapshot]) -> frozenset[str]:
    names = document.spec.get("judgeDown", False)
    if names is True:
        if not (judge_ids := get_judge_ids(evaluators)):
            document.report(("judgeDown",), "has no effect: the run's evaluators are all heuristics")
        return judge_ids
    judges = [evaluator for evaluator in evaluators if evaluator.type != "heuristic"]
    ids = {key: judge.id for judge in judges for key in (normalize_name(judge.name), judge.id)}
    for name in names or ():
        if normalize_name(name) not in ids:
            hint = suggest_name(name, (judge.name for judge in judges))
            document.report(("judgeDown",), f"names '{name}', which is none of the run's judges. {hint}")
    return frozenset(ids[key] for key in map(normalize_name, names or ()) if key in ids)
