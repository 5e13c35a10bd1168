"""Selects the runs that a name, an id or the keyword `previous` refers to."""

from collections.abc import Sequence
from itertools import takewhile
from typing import Protocol

from mockplatform.domain import times
from mockplatform.domain.names import normalize_name
from mockplatform.domain.types.records import Json
from mockplatform.domain.types.statuses import ACTIVE_STATUSES
from mockplatform.errors import UserError, escape_control_characters, suggest_name
from mockplatform.reports.attempts import AttemptFile
from mockplatform.reports.variants import COMPLETED, RunInfo, Variant

_MAX_IDS_LISTED = 20


class Source(Protocol):
    """A seed's database or a server.

    `read_experiment_names` returns the name of every experiment by its id.
    `list_runs` returns the oldest run first. If `reference` is an id, it may return only that experiment's runs.
    `detail` adds answers, files and the counts from traces. `read_file` returns None for a file that was replaced.
    """

    name: str

    def read_experiment_names(self) -> dict[str, str]: ...
    def list_runs(self, reference: str | None = None) -> list[RunInfo]: ...
    def read_variant(self, id: str, *, detail: bool = False) -> Variant: ...
    def read_events(self, attempt_id: str) -> list[Json]: ...
    def read_file(self, attempt_id: str, file: AttemptFile) -> bytes | None: ...


class RunLookupError(UserError):
    """A reference matches no run, or more than one."""


def resolve_reference(all_runs: Sequence[RunInfo], reference: str) -> list[RunInfo]:
    """Return the run, or the runs of the group, whose name or id is `reference`."""
    key = normalize_name(reference)
    matches: dict[tuple[str, ...], list[RunInfo]]
    matches = {(run.id,): [run] for run in all_runs if key in (run.id, normalize_name(run.name or run.id))}
    for id in dict.fromkeys(run.group_id for run in all_runs if key in (run.group_id, normalize_name(run.group))):
        runs = [run for run in all_runs if run.group_id == id]
        matches[tuple(run.id for run in runs)] = runs
    if not matches:
        names = dict.fromkeys(name for run in all_runs for name in (run.group, run.name) if name)
        message = f"There is no run or group '{reference}'. {suggest_name(reference, names)}"
        raise RunLookupError(escape_control_characters(message))
    if len(matches) > 1:
        lines = [escape_control_characters(f"'{reference}' is ambiguous. Give one of these ids:")]
        lines += [_describe_runs(runs) for runs in reversed(matches.values())][:_MAX_IDS_LISTED]
        if len(matches) > _MAX_IDS_LISTED:
            lines.append(f"  … and {len(matches) - _MAX_IDS_LISTED} more")
        raise RunLookupError("\n".join(lines))
    return next(iter(matches.values()))


def filter_by_experiment(all_runs: Sequence[RunInfo], reference: str | None) -> list[RunInfo]:
    """Return the runs of the experiment with that name or id. Without `reference`, all must be of one experiment."""
    names = {run.experiment_id: run.experiment for run in all_runs}
    if reference is None:
        if len(names) > 1:
            listed_names = ", ".join(sorted(names.values())[:_MAX_IDS_LISTED])
            message = f"{len(names)} experiments have runs, so --last needs --experiment: {listed_names}"
            raise RunLookupError(escape_control_characters(message))
        return list(all_runs)
    runs = [run for run in all_runs if normalize_name(reference) in (run.experiment_id, normalize_name(run.experiment))]
    if not runs:
        message = f"No experiment '{reference}' has a run. {suggest_name(reference, names.values())}"
        raise RunLookupError(escape_control_characters(message))
    return runs


def get_newest_finished_group(all_runs: Sequence[RunInfo]) -> list[RunInfo]:
    unfinished_group_ids = {run.group_id for run in all_runs if run.status in ACTIVE_STATUSES}
    return get_newest_group([run for run in all_runs if run.group_id not in unfinished_group_ids])


def get_newest_group(all_runs: Sequence[RunInfo]) -> list[RunInfo]:
    """Use the order of `all_runs`, because timestamps can be equal or decrease."""
    if not all_runs:
        raise RunLookupError("No run has finished yet.")
    return [run for run in all_runs if run.group_id == all_runs[-1].group_id]


def filter_completed(all_runs: Sequence[RunInfo], experiment_id: str, experiment_name: str) -> list[RunInfo]:
    """Return an experiment's completed runs. It also matches by name, since its id may differ between seeds."""
    runs, key = (run for run in all_runs if run.status in COMPLETED), normalize_name(experiment_name)
    return [run for run in runs if run.experiment_id == experiment_id or normalize_name(run.experiment) == key]


def filter_earlier(all_runs: Sequence[RunInfo], run: RunInfo) -> list[RunInfo]:
    """Return the runs that were created before `run`, except those of its own group."""
    older = takewhile(lambda other: other.id != run.id, all_runs)
    return [other for other in older if other.group_id != run.group_id]


def is_same_variant(one: RunInfo, other: RunInfo) -> bool:
    """A rerun has no `name`. Its `variant` is the earlier run's name, if only that name identified the variant."""
    return one.label == other.label or any(a.name and a.name == b.variant for a, b in ((one, other), (other, one)))


def filter_comparable(all_runs: Sequence[RunInfo], run: RunInfo) -> list[RunInfo]:
    """Return the completed runs of the same experiment and variant as `run`."""
    completed_runs = filter_completed(all_runs, run.experiment_id, run.experiment)
    return [other for other in completed_runs if is_same_variant(other, run) or other.group_size == run.group_size == 1]


def find_previous_run(all_runs: Sequence[RunInfo], run: RunInfo) -> RunInfo | None:
    """Return the last comparable run before `run`."""
    return next(reversed(filter_comparable(filter_earlier(all_runs, run), run)), None)


def select_baseline(run: RunInfo, baselines: Sequence[RunInfo]) -> RunInfo:
    """Choose a run's baseline: the only one, or of several the one with the run's label."""
    matches = [other for other in baselines if len(baselines) == 1 or is_same_variant(other, run)]
    if len(matches) != 1:
        question = escape_control_characters(f"It is not clear which run is the baseline of '{run.label}'. Give one:")
        raise RunLookupError("\n".join([question, *(_describe_runs([run]) for run in baselines)]))
    return matches[0]


def _describe_runs(runs: Sequence[RunInfo]) -> str:
    run = runs[0]
    id, description = (run.id, run.label) if len(runs) == 1 else (run.group_id, f"a group of {len(runs)} runs")
    return escape_control_characters(f"  {id}  {times.format_iso(run.started_at)}  {run.experiment}: {description}")
