"""The agents that an experiment can reach, and the credentials that their tools need.

An agent may delegate to any other. A workflow reaches only the agents of its nodes, and their peers.
"""

from collections import defaultdict
from collections.abc import Iterator
from typing import NamedTuple

from sqlalchemy import select

from mockplatform.domain.definitions import catalog, workflows
from mockplatform.domain.errors import ConflictError, InvalidInputError, NotFoundError
from mockplatform.domain.storage.models import RESULT_TABLE, AddedAgent, Credential, Experiment, Run, Simulation
from mockplatform.domain.storage.store import Store
from mockplatform.domain.types.behaviour import SimulatedTool
from mockplatform.domain.types.statuses import FailureKind
from mockplatform.domain.types.targets import TargetKind
from mockplatform.domain.types.trials import Blocked

DEFAULT_RUN_AS = "system:eval"
SCAN_LIMIT = 60
"""How many running agents the platform scans for candidates."""
SIGN_IN_MILLIS = 30 * 60_000


class ReachableAgent(NamedTuple):
    """An experiment's target, or an agent that the target may delegate to."""

    name: str
    is_target: bool
    added_by: str | None
    node_ids: list[str]
    credentials: list[Credential]


class AgentDirectory:
    """The running agents, with the peers and credentials that simulations and blocked trials name."""

    def __init__(self, store: Store) -> None:
        self._store = store
        self._peers: dict[str, set[str]] = defaultdict(set)
        self._credential_keys: dict[str, set[str]] = defaultdict(set)
        for target, tool in _iterate_tool_uses(store):
            if tool.peer:
                self._peers[target].add(tool.peer)
            if tool.credential:
                self._credential_keys[tool.peer or target].add(tool.credential)

    def list_running(self) -> list[str]:
        return sorted(set(catalog.list_agent_names(self._store)).union(*self._peers.values()))

    def list_candidates(self) -> list[str]:
        """Return the running agents whose tools need a credential."""
        return [name for name in self.list_running()[:SCAN_LIMIT] if self._credential_keys[name]]

    def list_credentials(self, agent: str) -> list[Credential]:
        query = select(Credential).where(Credential.key.in_(self._credential_keys[agent])).order_by(Credential.key)
        return list(self._store.session.scalars(query))

    def list_reachable(self, experiment: Experiment) -> list[ReachableAgent]:
        """Return the agents that `experiment` can reach: its target first, and then the others by name."""
        target = experiment.target.name
        nodes = workflows.get_nodes(self._store, experiment.target) or []
        rows = self._store.session.scalars(select(AddedAgent).filter_by(experiment_id=experiment.id))
        added_by = {row.name: row.added_by for row in rows}
        direct = {target, *added_by, *(node.agent_name for node in nodes if node.agent_name)}
        others = direct.union(*(self._peers[name] for name in direct)) - {target}
        return [
            ReachableAgent(
                name,
                is_target=name == target,
                added_by=added_by.get(name),
                node_ids=[node.id for node in nodes if node.agent_name == name],
                credentials=self.list_credentials(name),
            )
            for name in (target, *sorted(others))
        ]


def can_delegate_to_any(experiment: Experiment) -> bool:
    return experiment.target.kind == TargetKind.AGENT


def find_credential(store: Store, experiment: Experiment, agent: str, key: str) -> Credential:
    directory = AgentDirectory(store)
    is_listed = any(entry.name == agent for entry in directory.list_reachable(experiment))
    if not is_listed and not (can_delegate_to_any(experiment) and agent in directory.list_running()):
        message = "must name an agent that the experiment's target can delegate to"
        raise InvalidInputError.from_field("agentName", message)
    for credential in directory.list_credentials(agent):
        if credential.key == key:
            return credential
    raise NotFoundError("Credential", key)


def add_agent(store: Store, experiment: Experiment, name: str) -> AddedAgent:
    if not can_delegate_to_any(experiment):
        message = "cannot be added, since a workflow reaches only the agents of its nodes"
        raise InvalidInputError.from_field("agentName", message)
    if name not in AgentDirectory(store).list_running():
        raise InvalidInputError.from_field("agentName", "must name an agent that is running")
    if name == experiment.target.name:
        raise InvalidInputError.from_field("agentName", "must not be the experiment's target")
    if store.exists(AddedAgent.experiment_id == experiment.id, AddedAgent.name == name):
        raise ConflictError(f"The experiment already has the agent '{name}'.")
    return store.add(AddedAgent(experiment_id=experiment.id, name=name, added_by=store.user, added_at=store.now))


def remove_agent(store: Store, experiment: Experiment, name: str) -> None:
    if not (added := store.session.get(AddedAgent, (experiment.id, name))):
        raise NotFoundError("Agent", name)
    store.session.delete(added)


def _iterate_tool_uses(store: Store) -> Iterator[tuple[str, SimulatedTool | Blocked]]:
    """Yield each target's name with each tool that its simulation calls or that blocked one of its trials."""
    for simulation in store.session.scalars(select(Simulation)):
        for behaviour in (simulation.behaviour, *simulation.by_model.values()):
            yield from ((simulation.agent, tool) for tool in behaviour.tools)
    query = select(Run.target_name, RESULT_TABLE.c.trace_source).join(RESULT_TABLE)
    for target, source in store.session.execute(query.where(RESULT_TABLE.c.failure_kind == FailureKind.AUTH_REQUIRED)):
        if isinstance(source.failure, Blocked):
            yield target, source.failure
