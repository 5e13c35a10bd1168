"""The recent scores of a watched agent or workflow, experiment by experiment."""

from typing import NamedTuple

from mockplatform.domain.definitions import catalog
from mockplatform.domain.storage.models import Evaluator, Experiment, Run
from mockplatform.domain.storage.store import Store
from mockplatform.domain.types.statuses import RunStatus
from mockplatform.domain.types.targets import Target, TargetKind

MAX_SERIES = 3
MAX_POINTS = 10
_COMPLETED = (RunStatus.COMPLETED, RunStatus.COMPLETED_WITH_WARNINGS)


class Series(NamedTuple):
    experiment: Experiment
    evaluator: Evaluator
    runs: list[Run]
    """One run for each of the latest groups, oldest first."""


def list_series(store: Store, target: Target) -> list[Series]:
    """Return the series of `target`'s experiments that have a primary evaluator and the most completed groups."""
    conditions = (Experiment.target_kind == target.kind, Experiment.target_name == target.name)
    series_list = [
        Series(experiment, store.get(Evaluator, experiment.primary_evaluator_id), runs)
        for experiment in store.list_resources(Experiment, *conditions)
        if experiment.primary_evaluator_id and (runs := _list_first_runs(store, experiment))
    ]
    series_list.sort(key=lambda series: (-len(series.runs), series.experiment.id))
    return [series._replace(runs=series.runs[-MAX_POINTS:]) for series in series_list[:MAX_SERIES]]


def _list_first_runs(store: Store, experiment: Experiment) -> list[Run]:
    """Return the earliest completed run of each group. For an agent, only runs of the default model count."""
    conditions = [Run.experiment_id == experiment.id, Run.status.in_(_COMPLETED)]
    if experiment.target.kind == TargetKind.AGENT:
        conditions.append(Run.model.in_(_list_default_model_references(store, experiment)))
    first_runs: dict[str, Run] = {}
    for run in store.list_resources(Run, *conditions):
        first_runs[run.group_id] = min(first_runs.get(run.group_id, run), run, key=lambda run: run.started_at)
    return list(first_runs.values())


def _list_default_model_references(store: Store, experiment: Experiment) -> list[str]:
    """Return the default model's alias and id, and the id that a recorded experiment has for that alias."""
    alias = catalog.DEFAULT_MODEL
    entries = [entry for entry in experiment.models if entry.get("alias") == alias and entry.get("modelConfigId")]
    model_ids = [model.id for model in catalog.list_configured_models(store) if model.alias == alias]
    return [alias, *model_ids, *map(catalog.get_model_reference, entries)]
