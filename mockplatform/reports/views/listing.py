"""The experiments and runs of a source, as a document and as JSON."""

from collections.abc import Mapping, Sequence
from typing import NamedTuple

from mockplatform.domain import times
from mockplatform.domain.types.records import Json
from mockplatform.errors import escape_control_characters, pluralize
from mockplatform.output.document import TextDocument, TextStyle
from mockplatform.reports.variants import RunInfo

_COLUMNS = {
    "id": "Run id", "status": "Status", "startedAt": "Started", "name": "Name", "group": "Group", "variant": "Variant",
}  # fmt: skip


class ListedExperiment(NamedTuple):
    id: str
    name: str
    runs: list[RunInfo]


def group_runs(names_by_id: Mapping[str, str], all_runs: Sequence[RunInfo]) -> list[ListedExperiment]:
    """Return the experiments sorted by name, each with its runs newest first. `all_runs` is oldest first."""
    names_by_id = {**names_by_id, **{run.experiment_id: run.experiment for run in all_runs}}
    experiments = {id: ListedExperiment(id, name, []) for id, name in names_by_id.items()}
    for run in reversed(all_runs):
        experiments[run.experiment_id].runs.append(run)
    return sorted(experiments.values(), key=lambda experiment: experiment.name.casefold())


def serialize_experiments(experiments: Sequence[ListedExperiment]) -> Json:
    rows = [{"id": id, "name": name, "runs": list(map(_serialize_run, runs))} for id, name, runs in experiments]
    return {"experiments": rows}


def build_document(experiments: Sequence[ListedExperiment], source_name: str) -> TextDocument:
    document = TextDocument()
    run_count = sum(len(experiment.runs) for experiment in experiments)
    document.add_line(f"{pluralize(len(experiments), 'experiment')} and {pluralize(run_count, 'run')} in {source_name}")
    for experiment in experiments:
        document.add_heading(f"{experiment.name} ({experiment.id})")
        if runs := list(map(_serialize_run, experiment.runs)):
            rows = ([escape_control_characters(run[key] or "–") for key in _COLUMNS] for run in runs)
            document.add_table(list(_COLUMNS.values()), rows)
        else:
            document.add_line("No runs.", TextStyle.DIM)
    return document


def _serialize_run(run: RunInfo) -> Json:
    return {
        "id": run.id,
        "name": run.name,
        "status": run.status,
        "groupId": run.group_id,
        "group": run.group,
        "variant": run.variant or run.model or None,
        "startedAt": times.format_iso(run.started_at) if run.started_at else None,
        "completedAt": times.format_iso(run.completed_at) if run.completed_at else None,
    }
