"""The workflows that experiments can target."""

from sqlalchemy import select, union

from mockplatform.domain.names import normalize_name
from mockplatform.domain.storage.models import Experiment, Workflow
from mockplatform.domain.storage.store import Store
from mockplatform.domain.types.targets import Target, TargetKind
from mockplatform.domain.types.workflows import Node

UNKNOWN = "names a workflow that does not exist"


def find_workflow(store: Store, target: Target) -> Workflow | None:
    """Return the workflow that `target` names. An exact match wins over a match in another letter case."""
    if target.kind != TargetKind.WORKFLOW:
        return None
    if workflow := store.find_by_column(Workflow, "name", target.name):
        return workflow
    stored_names = store.session.scalars(select(Workflow.name).order_by(Workflow.name))
    matches = [name for name in stored_names if normalize_name(name) == normalize_name(target.name)]
    return store.session.get(Workflow, matches[0]) if matches else None


def is_unknown(store: Store, target: Target) -> bool:
    """Return whether `target` is a workflow that does not exist. The platform never checks that an agent exists."""
    return target.kind == TargetKind.WORKFLOW and find_workflow(store, target) is None


def list_names(store: Store) -> set[str]:
    """Return the names of the workflows that exist, or that an experiment targets."""
    targeted = select(Experiment.target_name).filter_by(target_kind=TargetKind.WORKFLOW)
    return set(store.session.scalars(union(select(Workflow.name), targeted)))


def get_nodes(store: Store, target: Target) -> list[Node] | None:
    """Return the nodes of a workflow, or None for an agent. An undefined workflow has an empty list."""
    if target.kind != TargetKind.WORKFLOW:
        return None
    workflow = find_workflow(store, target)
    return workflow.nodes if workflow else []
