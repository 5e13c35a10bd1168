"""The ids and names that the explorer's examples use, chosen from the data that the server holds now."""

from dataclasses import dataclass, field
from typing import Any, Self

from sqlalchemy import ColumnElement, func, select

from mockplatform.domain.definitions import credentials, tool_auth
from mockplatform.domain.storage import models
from mockplatform.domain.storage.models import Dataset, Evaluator, Example, Experiment, Run, RunGroup
from mockplatform.domain.storage.store import Store
from mockplatform.domain.types.records import Json
from mockplatform.domain.types.statuses import ACTIVE_STATUSES

Values = dict[str, str | None]
"""Keyed by a collection's name in a path, such as `runs`. None means that there is nothing to name."""

_MODELS: dict[str, type[models.Resource]] = {
    "runs": Run,
    "runGroups": RunGroup,
    "experiments": Experiment,
    "datasets": Dataset,
    "examples": Example,
    "evaluators": Evaluator,
}


BODY_FIELDS = frozenset({"datasetId", "evaluatorIds", "targetAgent", "agentName", "credentialKey"})
"""The fields of a request body that refer to the server's data."""


@dataclass(frozen=True)
class ExampleValues:
    """The values for path parameters and body fields. The default has none, for a caller who may not read."""

    path_values: Values = field(default_factory=dict)
    body_values: Json = field(default_factory=dict)
    overrides: dict[str, Json] = field(default_factory=dict)
    """By operation name, the path and body values that take precedence for that operation."""

    @classmethod
    def from_store(cls, store: Store) -> Self:
        path_values = _select_path_values(store)
        experiment = store.find(Experiment, path_values["experiments"] or "")
        agents = tool_auth.AgentDirectory(store)
        overrides = {
            "advanceRun": {"runs": _find_newest_id(store, Run, Run.status.in_(ACTIVE_STATUSES))},
            "addToolAuthAgent": {"agentName": _find_addable_agent(store, agents, experiment)},
        }
        return cls(path_values, _select_body_values(agents, experiment, path_values), overrides)

    def get_value(self, operation: str, key: str) -> Any:
        """Return the value of a collection or body field for `operation`, or None if the server has none."""
        return (self.path_values | self.body_values | self.overrides.get(operation, {})).get(key)


def _select_path_values(store: Store) -> Values:
    """Return the ids of the result with the most attachments and its owners, or else the newest of every kind."""
    values: Values = {collection: _find_newest_id(store, model) for collection, model in _MODELS.items()}
    values["credentials"] = next(iter(credentials.get_connection_states(store)), None)
    columns = models.RESULT_TABLE.c
    has_files = (_is_stored(columns.input_file), _is_stored(columns.expected_file), columns.artifacts.is_not(None))
    query = select(models.RESULT_TABLE).join(Run, Run.id == columns.run_id).order_by(columns.has_log.desc())
    query = query.order_by(*(condition.desc() for condition in has_files), columns.position, Run.serial)
    if not (result := store.execute(query.limit(1)).first()):
        return values
    run = store.get(Run, result.run_id)
    return values | {
        "runResults": result.id,
        "runs": run.id,
        "runGroups": run.group_id,
        "experiments": run.experiment_id,
        "examples": result.example_id,
        "datasets": store.get(Example, result.example_id).dataset_id,
        "inputArtifact": result.input_file.filename if result.input_file else None,
        "expectedArtifact": result.expected_file.filename if result.expected_file else None,
        "artifacts": result.artifacts[0].filename if result.artifacts else None,
    }


def _select_body_values(agents: tool_auth.AgentDirectory, experiment: Experiment | None, path_values: Values) -> Json:
    running_agents = agents.list_running()
    is_target_running = experiment and experiment.target.name in running_agents
    values: Json = {
        "datasetId": path_values["datasets"],
        "evaluatorIds": experiment.evaluator_ids if experiment else [path_values["evaluators"]],
        "targetAgent": experiment.target.name if experiment and is_target_running else next(iter(running_agents), None),
    }
    candidates = agents.list_candidates()
    if experiment and not tool_auth.can_delegate_to_any(experiment):
        candidates = [agent.name for agent in agents.list_reachable(experiment) if agent.credentials]
    if agent := next(iter(candidates), None):
        values |= {"agentName": agent, "credentialKey": agents.list_credentials(agent)[0].key}
    return values


def _find_addable_agent(store: Store, agents: tool_auth.AgentDirectory, experiment: Experiment | None) -> str | None:
    """Return a running agent that is neither the target of `experiment` nor already added to it."""
    if not experiment or not tool_auth.can_delegate_to_any(experiment):
        return None
    query = select(models.AddedAgent.name).where(models.AddedAgent.experiment_id == experiment.id)
    excluded_names = {experiment.target.name, *store.session.scalars(query)}
    return next((name for name in agents.list_running() if name not in excluded_names), None)


def _find_newest_id(store: Store, model: type[models.Resource], *conditions: ColumnElement[bool]) -> str | None:
    return store.session.scalar(select(model.id).where(*conditions).order_by(model.serial.desc()).limit(1))


def _is_stored(file_column: Any) -> ColumnElement[bool]:
    """Return the condition that the blob of the file in `file_column` exists."""
    location = models.Blob.location
    return select(location).where(location == func.json_extract(file_column, "$.location")).exists()
