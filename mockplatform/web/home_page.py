"""The home page: every experiment with its run groups, and links to notable reports."""

from collections import defaultdict
from dataclasses import dataclass
from itertools import pairwise
from typing import NamedTuple

import flask
from werkzeug import Response

from mockplatform.domain.aggregation import TrialAggregate
from mockplatform.domain.runs import pace
from mockplatform.domain.storage.models import Experiment, Run
from mockplatform.domain.storage.store import Store
from mockplatform.domain.types.statuses import ACTIVE_STATUSES, get_group_status
from mockplatform.domain.types.targets import TargetKind
from mockplatform.errors import pluralize
from mockplatform.server.context import context
from mockplatform.web.actions import ENDINGS, get_paused_reason
from mockplatform.web.pages import render_page
lazy from mockplatform.reports.notices import Notice, NoticeKind, get_qualifier
lazy from mockplatform.reports.sources.database import DatabaseSource
lazy from mockplatform.reports.statistics.measures import format_ratio
lazy from mockplatform.reports.variants import COMPLETED, RunInfo, Variant

blueprint = flask.Blueprint("home", __name__)

MAX_LISTED_GROUPS = 12


class ListedRun(NamedTuple):
    info: RunInfo
    aggregate: TrialAggregate
    notices: list[Notice]

    @classmethod
    def from_variant(cls, variant: Variant) -> ListedRun:
        return cls(variant.run, variant.totals, variant.notices)

    @property
    def is_fully_measured(self) -> bool:
        return self.info.status in COMPLETED and get_qualifier(self.notices) is not NoticeKind.MISSING


@dataclass
class ListedGroup:
    """One row of the home page: a run, or the variants that were run together."""

    runs: list[ListedRun]
    paused_reason: str | None

    def __post_init__(self) -> None:
        first = self.runs[0].info
        self.id, self.started_at = first.group_id, first.started_at
        self.name = first.group if len(self.runs) > 1 else first.name or first.group
        self.has_own_name = self.name != first.experiment
        self.status = get_group_status(run.info.status for run in self.runs)
        self.blocked = sum(run.aggregate.blocked for run in self.runs)


@dataclass
class ListedExperiment:
    """An experiment with its newest groups, newest first. `group_count` includes the groups that are not listed."""

    experiment: Experiment
    groups: list[ListedGroup]
    group_count: int

    @property
    def pass_rates(self) -> list[float]:
        """The pass rates of the fully measured runs that have the newest run's variant and model, oldest first."""
        runs = [run for group in self.groups for run in group.runs]
        variant_key = runs[0].info.variant, runs[0].info.model
        same_variant = [run for run in runs if (run.info.variant, run.info.model) == variant_key]
        rates = (run.aggregate.overall.pass_rate for run in reversed(same_variant) if run.is_fully_measured)
        return [rate for rate in rates if rate is not None]


class Highlight(NamedTuple):
    topic: str
    title: str
    text: str
    url: str


@blueprint.get("/")
def get_home_page() -> Response:
    with context.open_transaction() as store:
        active_runs = store.list_resources(Run, Run.status.in_(ACTIVE_STATUSES))
        pace.poll_runs(store, active_runs)
        reasons = {run.group_id: reason for run in active_runs if (reason := get_paused_reason(run))}
        experiments = _list_experiments(store, reasons, expanded_id=flask.request.args.get("experiment"))
        return render_page(
            "home.html",
            live=True,
            listed=experiments,
            highlights=_find_highlights(experiments),
            endings=ENDINGS,
            started_over="started_over" in flask.request.args and context.sandbox.state.shared,
        )


def _list_experiments(store: Store, reasons: dict[str, str], expanded_id: str | None) -> list[ListedExperiment]:
    """List the experiments, most recently active first. `reasons` maps a paused group's id to its reason."""
    source = DatabaseSource(store)
    by_experiment: dict[str, dict[str, list[RunInfo]]] = defaultdict(lambda: defaultdict(list))
    all_runs = source.list_runs()
    for info in all_runs:
        by_experiment[info.experiment_id][info.group_id].append(info)
    experiments = []
    for experiment in store.list_resources(Experiment):
        newest_first = list(reversed(by_experiment[experiment.id].items()))
        shown = newest_first if experiment.id == expanded_id else newest_first[:MAX_LISTED_GROUPS]
        groups = [
            ListedGroup([ListedRun.from_variant(source.read_variant(info.id)) for info in runs], reasons.get(id))
            for id, runs in shown
        ]
        experiments.append(ListedExperiment(experiment, groups, len(newest_first)))
    last_indexes = {info.experiment_id: index for index, info in enumerate(all_runs) if info.group_id not in reasons}
    return sorted(experiments, key=lambda listed: -last_indexes.get(listed.experiment.id, -1))


def _list_completed_groups(*experiments: ListedExperiment) -> list[ListedGroup]:
    return [group for listed in experiments for group in listed.groups if group.status in COMPLETED]


def _build_report_url(group: ListedGroup) -> str:
    return flask.url_for("pages.results.get_report_page", reference=group.id)


def _find_highlights(experiments: list[ListedExperiment]) -> list[Highlight]:
    finders = (_find_regression, _find_variants, _find_blocked_trials, _find_workflow)
    return [highlight for find in finders if (highlight := find(experiments))]


def _find_regression(experiments: list[ListedExperiment]) -> Highlight | None:
    """Find the run that lost the most passes relative to the previous run."""
    drops = []
    for listed in experiments:
        groups = (group for group in listed.groups if len(group.runs) == 1 and group.runs[0].is_fully_measured)
        for after, before in pairwise(groups):
            current, previous = after.runs[0].aggregate.overall, before.runs[0].aggregate.overall
            if current.verdicts == previous.verdicts and current.passed < previous.passed:
                change = f"from {format_ratio(previous.pass_rate)} to {format_ratio(current.pass_rate)}"
                url = flask.url_for("pages.results.get_comparison_page", run=[before.id, after.id])
                highlight = Highlight("A regression", after.name, f"Its pass rate dropped {change}.", url)
                drops.append((previous.passed - current.passed, highlight))
    return max(drops, key=lambda drop: drop[0])[1] if drops else None


def _find_variants(experiments: list[ListedExperiment]) -> Highlight | None:
    if not (group := next((group for group in _list_completed_groups(*experiments) if len(group.runs) > 1), None)):
        return None
    text = f"{len(group.runs)} variants side by side. See whether they differ by more than the noise."
    return Highlight("Variants", group.name, text, _build_report_url(group))


def _find_blocked_trials(experiments: list[ListedExperiment]) -> Highlight | None:
    agent_experiments = (listed for listed in experiments if listed.experiment.target.kind == TargetKind.AGENT)
    if not (group := next((group for group in _list_completed_groups(*agent_experiments) if group.blocked), None)):
        return None
    text = f"A tool lacked its credential in {pluralize(group.blocked, 'trial')}. Connect it and run again."
    return Highlight("Blocked trials", group.name, text, _build_report_url(group))


def _find_workflow(experiments: list[ListedExperiment]) -> Highlight | None:
    workflow_experiments = (listed for listed in experiments if listed.experiment.target.kind == TargetKind.WORKFLOW)
    if not (groups := _list_completed_groups(*workflow_experiments)):
        return None
    return Highlight("A workflow", groups[0].name, "Follow each trial from node to node.", _build_report_url(groups[0]))
