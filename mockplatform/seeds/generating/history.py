"""Generates past runs for experiments that have none, as data for a dashboard."""

import math
from collections.abc import Iterator
from random import Random

from mockplatform.domain import times
from mockplatform.domain.definitions import experiments
from mockplatform.domain.errors import InvalidInputError
from mockplatform.domain.names import NameAllocator
from mockplatform.domain.runs import preconditions
from mockplatform.domain.simulation import agent
from mockplatform.domain.storage.models import Experiment, Run
from mockplatform.domain.storage.store import Store
from mockplatform.domain.types.records import Json
from mockplatform.domain.types.statuses import Ending
from mockplatform.errors import UserError
from mockplatform.seeds.format.fields import Millis
from mockplatform.seeds.format.schemas import build_document
from mockplatform.seeds.loading import loader
from mockplatform.seeds.names import create_name_allocator
from mockplatform.seeds.reading.documents import read_values

MAX_DAYS = 366
MAX_TRIALS = 200_000
"""The limit on trials in the histories of all experiments together."""
_TIME_OF_DAY = 2 * 3_600_000
_DRIFT, _DRIFT_DAYS = 0.12, 23
_DROP_FACTOR = 0.15
"""The fraction of the base quality on the day of the regression."""


def add_history(store: Store, days: int) -> None:
    """Give each experiment that has no runs, and could be triggered, one group a day up to that of `store.now`."""
    if not 1 <= days <= MAX_DAYS:
        raise UserError(f"A history has from 1 to {MAX_DAYS} days, not {days}.")
    sizes = {experiment: _count_daily_trials(store, experiment) for experiment in store.list_resources(Experiment)}
    if (total := days * sum(sizes.values())) > MAX_TRIALS:
        raise UserError(f"A history of {days} days would have {total:,} trials, and the limit is {MAX_TRIALS:,}.")
    midnights = range(store.now - store.now % times.DAY_MILLIS, -1, -times.DAY_MILLIS)[:days]
    starts = [min(midnight + _TIME_OF_DAY, store.now) for midnight in reversed(midnights)]
    names = create_name_allocator(store)
    eligible = (experiment for experiment, size in sizes.items() if size)
    if runs := [run for experiment in eligible for run in _generate_runs(store, experiment, starts, names)]:
        loader.add_seed(store, read_values(runs, "history"))


def _count_daily_trials(store: Store, experiment: Experiment) -> int:
    """Return the trial count of one day, or 0 if `experiment` gets no history."""
    if store.exists(Run.experiment_id == experiment.id):
        return 0
    try:
        examples = preconditions.require_runnable_examples(store, experiment)
    except InvalidInputError:
        return 0
    return len(examples) * experiment.runs_per_example * len(experiments.list_run_models(experiment))


def _generate_runs(store: Store, experiment: Experiment, starts: list[int], names: NameAllocator) -> Iterator[Json]:
    """Yield the experiment's run documents, day by day.

    Quality oscillates around the simulation's. Before the last day, it drops on one day, and a run fails on another.
    """
    rng = Random(experiment.name)
    models = experiments.list_run_models(experiment)
    phase = rng.random()
    earlier_days = iter(sorted(range(len(starts) - 1), key=lambda day: rng.random()))
    drop_day, failed_day = next(earlier_days, None), next(earlier_days, None)
    for day, started_at in enumerate(starts):
        group = names.allocate(f"{experiment.name}-{times.format_iso(started_at)[:10]}")
        drift = _DRIFT * math.sin(math.tau * (phase + day / _DRIFT_DAYS))
        for index, model in enumerate(models):
            base_quality = agent.get_behaviour(store, experiment.target, model).quality
            quality = base_quality * _DROP_FACTOR if day == drop_day else min(max(base_quality + drift, 0), 1)
            spec = {"experiment": experiment.id, "group": group, "model": model, "startedAt": Millis(started_at)}
            spec["quality"] = round(quality, 3)
            if day == failed_day and index == 0:
                spec["ending"] = Ending.FAILED
            yield build_document("run", group if len(models) == 1 else names.allocate(f"{group}-{model}"), spec)
