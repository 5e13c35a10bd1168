"""The plan of a running run: the trials that have no result yet, in order, with their due times.

A trial is simulated when it is due, not when it is planned, so a credential that is connected meanwhile affects it.
"""

from collections.abc import Container, Iterable, Sequence
from heapq import heapreplace
from itertools import product, starmap, takewhile

from msgspec.structs import asdict
from sqlalchemy import bindparam, delete, func, insert, select

from mockplatform.domain.definitions import datasets
from mockplatform.domain.runs import snapshots
from mockplatform.domain.simulation.agent import Simulator
from mockplatform.domain.storage.models import PLAN_TABLE, PlannedTrial, Run
from mockplatform.domain.storage.store import Store
from mockplatform.domain.types.scripts import Script
from mockplatform.domain.types.trials import Trial

TrialKey = tuple[str, int]
"""An example id and a trial index."""

_COLUMNS = PLAN_TABLE.c
_IS_IN_RUN = _COLUMNS.run_id == bindparam("run")
_SELECT_ALL = select(*_COLUMNS[PlannedTrial.__struct_fields__]).where(_IS_IN_RUN).order_by(_COLUMNS.position)
_SELECT_FIRST = _SELECT_ALL.limit(bindparam("count"))  # in SQLite, -1 is no limit
_SELECT_DUE = _SELECT_ALL.where(_COLUMNS.due_at <= bindparam("time"))
_SELECT_NEXT_DUE_AT = select(func.min(_COLUMNS.due_at)).where(_IS_IN_RUN)
_SELECT_ANY = select(_COLUMNS.position).where(_IS_IN_RUN).limit(1)
_INSERT = insert(PLAN_TABLE)
_DELETE = delete(PLAN_TABLE).where(_IS_IN_RUN, _COLUMNS.position == bindparam("index"))


def build_plan(store: Store, run: Run, finished_keys: Container[TrialKey], starts_at: int) -> list[PlannedTrial]:
    """Return the run's unsaved plan, scripted trials first, without the trials in `finished_keys`.

    It covers the examples that the run was triggered with, in their current state.
    """
    triggered_ids = snapshots.get_examples_by_id(run.config_snapshot)
    examples = {example.id: example for example in datasets.list_example_snapshots(store, run.dataset_id)}
    example_ids = [id for id in examples if id in triggered_ids]
    trials = map_trials(run.script or Script(), example_ids, run.runs_per_example)
    trials = {key: trial for key, trial in trials.items() if key not in finished_keys}
    durations = [
        trial.duration if trial and trial.duration is not None else simulated_duration
        for trial, simulated_duration in zip(trials.values(), Simulator(store, run).generate_durations(), strict=False)
    ]
    due_times = _schedule_trials(run.max_workers, durations, starts_at)
    return [
        PlannedTrial(index, examples[example_id], trial_index, durations[index], due_times[index], trial)
        for index, ((example_id, trial_index), trial) in enumerate(trials.items())
    ]


def map_trials(script: Script, example_ids: Iterable[str], runs_per_example: int) -> dict[TrialKey, Trial | None]:
    """Map the key of each trial of a run to its scripted trial, or to None if it is to be simulated."""
    ordered_ids = dict.fromkeys(example_ids)
    trials: dict[TrialKey, Trial | None] = {
        (item.example_id, item.trial_index): item.trial for item in script.trials if item.example_id in ordered_ids
    }
    if script.simulates_unlisted_trials:
        for key in product(ordered_ids, range(runs_per_example)):
            trials.setdefault(key, None)
    return trials


def insert_trials(store: Store, run: Run, trials: Iterable[PlannedTrial]) -> None:
    if rows := [{**asdict(trial), "run_id": run.id, "example_id": trial.example.id} for trial in trials]:
        store.transaction.connection.execute(_INSERT, rows)


def has_trials(store: Store, run: Run) -> bool:
    return store.execute(_SELECT_ANY, run=run.id).first() is not None


def list_trials(store: Store, run: Run, count: int | None = None) -> list[PlannedTrial]:
    """Return the first `count` planned trials, or all of them."""
    return list(starmap(PlannedTrial, store.execute(_SELECT_FIRST, run=run.id, count=-1 if count is None else count)))


def list_due_trials(store: Store, run: Run, time: int) -> list[PlannedTrial]:
    """Return the trials that are due by `time`. A run with an ending finishes its trials strictly in plan order."""
    if run.options.ending:
        return list(takewhile(lambda trial: trial.due_at <= time, list_trials(store, run)))
    return list(starmap(PlannedTrial, store.execute(_SELECT_DUE, run=run.id, time=time)))


def get_next_due_at(store: Store, run: Run) -> int:
    """Return the earliest due time in the plan, or 0 if it is empty."""
    return store.execute(_SELECT_NEXT_DUE_AT, run=run.id).scalar() or 0


def delete_trials(store: Store, run: Run, trials: Sequence[PlannedTrial]) -> None:
    if trials:
        store.transaction.connection.execute(_DELETE, [{"run": run.id, "index": trial.position} for trial in trials])


def compute_finish_times(run: Run, durations: Iterable[float], starts_at: int) -> list[int]:
    """Return the default `createdAt` of each trial that a seed lists, from the experiment's `max_workers`."""
    return _schedule_trials(run.experiment.max_workers, durations, starts_at)


def _schedule_trials(worker_count: int, durations: Iterable[float], starts_at: int) -> list[int]:
    """Return the end time of each trial, if each is assigned in order to the first idle worker."""
    idle_times = [starts_at] * worker_count
    end_times = []
    for seconds in durations:
        end_times.append(idle_times[0] + round(seconds * 1000))
        heapreplace(idle_times, end_times[-1])
    return end_times
