"""Chooses the run that data cases replace, and builds the initial state that serves their data."""

from collections.abc import Sequence
from dataclasses import dataclass, replace
from math import ceil

from sqlalchemy import delete, func, select

from mockplatform.domain import ids, times
from mockplatform.domain.definitions import datasets
from mockplatform.domain.runs import lifecycle, scripts, snapshots
from mockplatform.domain.runs.result_writer import ResultWriter
from mockplatform.domain.storage.database import Database
from mockplatform.domain.storage.models import RESULT_TABLE, Example, Experiment, QueuedScript, Run
from mockplatform.domain.storage.store import Pace, Store
from mockplatform.domain.types.records import Json
from mockplatform.domain.types.scripts import RunOptions, Script, ScriptedTrial
from mockplatform.domain.types.statuses import ACTIVE_STATUSES, RunStatus
from mockplatform.domain.types.targets import TargetKind
from mockplatform.domain.types.trials import RunCost
from mockplatform.drill.data.example_files import attach_example_files
from mockplatform.drill.data.trials import CONTROL_SIZE, TRIALS_PER_EXAMPLE, RunData, build_control_trials
from mockplatform.drill.environment import InitialState
from mockplatform.drill.traffic import RESULT_READS, TRIGGER, Exchange
from mockplatform.sandbox.state import State
from mockplatform.seeds.loading import scripting
from mockplatform.seeds.loading.trial_reader import ListedTrial, RunSetup

_TRIGGER_COUNT = 3  # a gate may trigger again after a bad run
_MINUTE = 60_000
_FIRST_INDEX_OF_OTHER_RUNS = 9000
_NORMAL_STATUSES = (RunStatus.COMPLETED, RunStatus.COMPLETED_WITH_WARNINGS)


class NotApplicableError(Exception):
    """A data case does not apply to the client. The message completes "did not apply, because"."""


@dataclass(frozen=True)
class DataTarget:
    """The run that gets a case's trials: `run_id`, or if that is None each run that the client triggers."""

    experiment_id: str
    run_id: str | None
    group_id: str | None
    evaluator_count: int
    other_experiment_ids: Sequence[str] = ()
    """The experiments that the client triggers earlier, such as a baseline. Their trials always pass."""


def select_target(start: InitialState, exchanges: Sequence[Exchange]) -> DataTarget:
    """Return the target for the baseline's `exchanges`. Raises NotApplicableError if there is none."""
    successful = [exchange for exchange in exchanges if exchange.succeeded]
    with start.state.database.open_transaction() as transaction:
        store = Store(transaction, start.settings.now or 0)
        if triggers := [exchange for exchange in successful if exchange.operation == TRIGGER]:
            return _select_triggered_experiment(store, triggers)
        return _select_read_run(store, successful)


def _select_triggered_experiment(store: Store, triggers: Sequence[Exchange]) -> DataTarget:
    experiment_ids = dict.fromkeys(trigger.target.partition("?")[0].split("/")[-2].lower() for trigger in triggers)
    experiments = [experiment for id in experiment_ids if (experiment := store.find(Experiment, id))]
    if len(experiments) < len(experiment_ids):
        raise NotApplicableError("the client triggers an experiment that it creates itself")
    if not (agent_experiments := [item for item in experiments if item.target_kind != TargetKind.WORKFLOW]):
        raise NotApplicableError("the client triggers only workflows")
    *others, last = agent_experiments
    return DataTarget(last.id, None, None, len(last.evaluator_ids), [other.id for other in others])


def _select_read_run(store: Store, exchanges: Sequence[Exchange]) -> DataTarget:
    """Prefer a run whose results the client read, then any that it requested, then one that it may have listed."""
    reads = [exchange for exchange in exchanges if exchange.method == "GET"]
    result_ids = _extract_ids([exchange for exchange in reads if exchange.operation in RESULT_READS])
    read_ids = _extract_ids(reads)
    listed_ids = _extract_ids([read for read in reads if read.operation in ("listExperimentRuns", "listRunGroups")])
    runs = [run for run in store.list_resources(Run) if run.status not in ACTIVE_STATUSES]
    candidates = (
        [run for run in runs if {run.id, run.group_id} & result_ids]
        or [run for run in runs if {run.id, run.group_id} & read_ids]
        or [run for run in runs if run.experiment_id in listed_ids]
    )
    candidates = [run for run in candidates if run.target_kind != TargetKind.WORKFLOW and run.experiment.dataset_id]
    if not candidates:
        raise NotApplicableError("the client neither triggers an agent's run nor reads a finished one")
    run = max(candidates, key=lambda run: (_has_finished_normally(run), run.started_at, run.serial))
    return DataTarget(run.experiment_id, run.id, run.group_id, len(run.evaluator_snapshot))


def _has_finished_normally(run: Run) -> bool:
    return run.status in _NORMAL_STATUSES and run.error_message is None


def _extract_ids(exchanges: Sequence[Exchange]) -> set[str]:
    return {id for exchange in exchanges for id in ids.UUID_PATTERN.findall(exchange.target.lower())}


def build_initial_state(start: InitialState, target: DataTarget, data: RunData) -> InitialState:
    """Return a copy of `start` that serves `data`."""
    database = Database(start.state.database)
    with database.open_transaction() as transaction:
        store = Store(transaction, start.settings.now or 0)
        if target.run_id:
            latest_time = store.session.scalar(select(func.max(func.coalesce(Run.completed_at, Run.started_at)))) or 0
            _replace_trials(store, store.get(Run, target.run_id), data, late_time=latest_time + 2 * _MINUTE)
            for index, trials in enumerate(data.newer_runs):
                _add_run(store, target.experiment_id, index, trials, latest_time + (2 * index + 1) * _MINUTE)
        else:
            for experiment_id in target.other_experiment_ids:
                _queue_scripts(store, experiment_id, build_control_trials(first_index=_FIRST_INDEX_OF_OTHER_RUNS))
            _queue_scripts(store, target.experiment_id, data.trials)
    settings = replace(start.settings, max_attempts=None, daily_attempts=None)
    # A triggered run finishes immediately, so that a case does not wait for the client's polling interval.
    return replace(
        start, state=State(database), settings=settings if target.run_id else replace(settings, pace=Pace.INSTANT)
    )


def _prepare_examples(store: Store, experiment: Experiment, trial_count: int) -> Sequence[Example]:
    """Return the examples for `trial_count` trials. Existing examples are kept, so that other runs are unchanged."""
    experiment.runs_per_example = TRIALS_PER_EXAMPLE
    example_count = ceil(max(trial_count, CONTROL_SIZE) / TRIALS_PER_EXAMPLE)
    existing = datasets.list_examples(store, experiment.dataset_id)
    first_number = max((example.sequence_number for example in existing), default=0) + 1
    rows = [
        {
            "id": ids.derive_child_id(experiment.id, f"drill/{number}"),
            "dataset_id": experiment.dataset_id,
            "sequence_number": number,
            "prompt": f"What is the answer to question {number}?",
            "expected_response": "The answer",
            "created_at": experiment.created_at,
            "updated_at": experiment.created_at,
        }
        for number in range(first_number, first_number + example_count - len(existing))
    ]
    store.insert(Example, rows)
    return datasets.list_examples(store, experiment.dataset_id)[:example_count]


def _read_trials(
    store: Store, experiment: Experiment, evaluators: list[Json], examples: Sequence[Example], trials: Sequence[Json]
) -> list[ListedTrial]:
    for index, trial in enumerate(trials):
        if "expectedResponse" in trial:
            examples[index // TRIALS_PER_EXAMPLE].expected_response = trial["expectedResponse"]
    trials = [{key: value for key, value in trial.items() if key != "expectedResponse"} for trial in trials]
    trials = attach_example_files(store, examples, trials)
    example_snapshots = list(map(snapshots.snapshot_example, examples))
    setup = RunSetup(
        experiment.target, snapshots.parse_evaluators(evaluators), None, example_snapshots, TRIALS_PER_EXAMPLE
    )
    return scripting.read_trials(store, setup, trials)


def _replace_trials(store: Store, run: Run, data: RunData, late_time: int) -> None:
    experiment = run.experiment
    examples = _prepare_examples(store, experiment, len(data.trials))
    listed = _read_trials(store, experiment, run.evaluator_snapshot, examples, data.trials)[: data.finished_count]
    store.execute(delete(RESULT_TABLE).where(RESULT_TABLE.c.run_id == run.id))
    run.config_snapshot = snapshots.snapshot_config(store, experiment, experiment.dataset, examples)
    run.dataset_id, run.runs_per_example = experiment.dataset_id, TRIALS_PER_EXAMPLE
    run.cost, run.options, run.error_message = RunCost(), RunOptions(), None
    run.progress_current, run.progress_total = len(listed), len(data.trials)
    ended_at = run.completed_at or run.started_at
    writer = ResultWriter(store, run)
    for index, entry in enumerate(listed):
        is_late = data.finishes_late and index >= len(listed) // 2
        writer.add_trial(entry.example, entry.trial_index, entry.trial, late_time if is_late else ended_at)
    rows = writer.save_results()
    if data.finished_count is not None:
        run.status, run.completed_at, run.summary_scores, run.evaluator_stats = RunStatus.RUNNING, None, {}, None
    else:
        lifecycle.finish_run(run, rows, late_time if data.finishes_late else ended_at)


def _add_run(store: Store, experiment_id: str, index: int, trials: Sequence[Json], started_at: int) -> None:
    body = {"name": f"drill-newer-run-{index}", "experiment": experiment_id, "trials": list(trials)}
    scripting.add_run(store, body | {"startedAt": times.format_iso(started_at)})


def _queue_scripts(store: Store, experiment_id: str, trials: Sequence[Json]) -> None:
    experiment = store.get(Experiment, experiment_id)
    examples = _prepare_examples(store, experiment, len(trials))
    listed = _read_trials(store, experiment, snapshots.snapshot_evaluators(store, experiment), examples, trials)
    script = Script(
        trials=tuple(ScriptedTrial(*entry.key, entry.trial) for entry in listed), simulates_unlisted_trials=False
    )
    store.session.execute(delete(QueuedScript).filter_by(experiment_id=experiment_id))
    for _ in range(_TRIGGER_COUNT):
        scripts.enqueue_script(store, experiment, script)
