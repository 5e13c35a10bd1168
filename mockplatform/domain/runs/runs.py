"""Querying and deleting runs and their groups.

Runs are ordered by `serial`, the order of creation. Start times can be equal or decrease, so they are never a sort key.
"""

from sqlalchemy import ColumnElement, bindparam, select

from mockplatform.domain.errors import BusinessRuleError
from mockplatform.domain.storage.models import Experiment, Run, RunGroup
from mockplatform.domain.storage.store import Page, PageRequest, Sort, Store, build_substring_filter
from mockplatform.domain.types.statuses import ACTIVE_STATUSES, RunStatus
from mockplatform.domain.types.targets import Target

NEWEST_FIRST = Sort("serial", descending=True)
_SELECT_LATEST = select(Run).where(Run.experiment_id == bindparam("experiment")).order_by(Run.serial.desc()).limit(1)


def get_run_page(store: Store, experiment: Experiment, page: PageRequest) -> Page[Run]:
    return store.get_page(Run, [Run.experiment_id == experiment.id], NEWEST_FIRST, page)


def find_latest_run(store: Store, experiment: Experiment) -> Run | None:
    return store.session.scalar(_SELECT_LATEST, {"experiment": experiment.id})


def has_active_run(store: Store, condition: ColumnElement[bool]) -> bool:
    return store.exists(Run.status.in_(ACTIVE_STATUSES), condition)


def search_groups(store: Store, filters: dict[str, str], page: PageRequest) -> Page[RunGroup]:
    """Return the matching groups. The target filters apply to the experiment's current target, not the run's."""
    conditions = []
    if "experimentId" in filters:
        conditions.append(RunGroup.experiment_id == filters["experimentId"])
    if "name" in filters:
        conditions.append(build_substring_filter(RunGroup.run_name, filters["name"]))
    if "targetAgent" in filters:
        conditions.append(RunGroup.experiment.has(target_name=filters["targetAgent"]))
    if "targetType" in filters:
        conditions.append(RunGroup.experiment.has(target_kind=filters["targetType"]))
    return store.get_page(RunGroup, conditions, NEWEST_FIRST, page)


def list_targets_with_runs(store: Store, kind: str | None) -> list[Target]:
    """Return the current targets of the experiments that have a run group."""
    columns = (Experiment.target_kind, Experiment.target_name)
    query = select(*columns).where(Experiment.id.in_(select(RunGroup.experiment_id))).distinct()
    query = query.order_by(Experiment.target_name, Experiment.target_kind)
    return list(map(Target._make, store.session.execute(query.filter_by(target_kind=kind) if kind else query)))


def delete_run(store: Store, run: Run) -> None:
    """Delete a run, and its group if that has no other run."""
    _require_ended(run.status)
    store.delete(run.group if len(run.group.runs) == 1 else run)


def delete_group(store: Store, group: RunGroup) -> None:
    _require_ended(group.status)
    store.delete(group)


def _require_ended(status: RunStatus) -> None:
    if status in ACTIVE_STATUSES:
        raise BusinessRuleError("RUN_IS_ACTIVE", "a run that has not finished cannot be deleted; cancel it first")
