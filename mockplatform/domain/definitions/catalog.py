"""The agents and models that the mock's data mentions, and the stable ids of agents, models and workflows."""

from collections.abc import Iterator
from functools import cache

from sqlalchemy import select, union

from mockplatform.domain import ids, times
from mockplatform.domain.definitions import workflows
from mockplatform.domain.names import normalize_name
from mockplatform.domain.storage.models import Agent, Evaluator, Experiment, ModelConfig, Run, Simulation, Workflow
from mockplatform.domain.storage.store import Store
from mockplatform.domain.types.records import Json
from mockplatform.domain.types.targets import Target, TargetKind

DEFAULT_MODEL = "general"
_SELECT_MODELS = select(ModelConfig.__table__)


def derive_target_id(target: Target) -> str:
    """Return the UUID of an agent or workflow. A workflow's name is case-insensitive."""
    name = normalize_name(target.name) if target.kind == TargetKind.WORKFLOW else target.name
    return ids.derive_id(times.DEFAULT_SEED_TIME, f"{target.kind}/{name}")


def derive_instance_name(target: Target) -> str:
    """Return the name of a deployed agent or workflow on the broker: its kind and its UUID, with underscores."""
    return f"{target.kind}_{derive_target_id(target).replace('-', '_')}"


def list_agent_names(store: Store) -> list[str]:
    """Return the sorted names from agent documents, experiments, runs, simulations and workflow nodes."""
    session = store.session
    targets = (select(table.target_name).filter_by(target_kind=TargetKind.AGENT) for table in (Experiment, Run))
    names: set[str | None] = set(session.scalars(union(select(Agent.name), *targets)))
    names.update(node.agent_name for nodes in session.scalars(select(Workflow.nodes)) for node in nodes)
    workflow_names = workflows.list_names(store)
    for simulation in session.scalars(select(Simulation)):
        behaviours = (simulation.behaviour, *simulation.by_model.values())
        names |= {simulation.agent, *(tool.peer for item in behaviours for tool in item.tools)} - workflow_names
    return sorted(filter(None, names))


def get_agent(store: Store, name: str) -> Agent:
    """Return the agent that a seed defines under `name`, or an unsaved one with default values."""
    return store.find_by_column(Agent, "name", name) or Agent(name=name)


def build_model(alias: str, **columns: str) -> ModelConfig:
    """Return an unsaved model that has default values for the `columns` that are not given."""
    defaults = {"provider": "custom", "model_name": alias, "model_type": "chat"}
    id = ids.derive_id(times.DEFAULT_SEED_TIME, f"model/{alias}")
    return ModelConfig(alias=alias, **{"id": id} | defaults | columns)


def get_model_reference(entry: Json) -> str:
    """Return the id or name of the model in one entry of an experiment's `models`, or "" if it has neither."""
    reference = entry.get("modelConfigId") or entry.get("model")
    return reference if isinstance(reference, str) else ""


def list_configured_models(store: Store) -> list[ModelConfig]:
    """Return the default model and the models that a seed's documents define."""
    models = {row.alias: ModelConfig(**row._asdict()) for row in store.execute(_SELECT_MODELS)}
    return list(({DEFAULT_MODEL: _get_default_model()} | models).values())


@cache
def _get_default_model() -> ModelConfig:
    return build_model(DEFAULT_MODEL)


def list_models(store: Store) -> list[ModelConfig]:
    """Return the configured models and those that experiments, runs and evaluators mention, sorted by alias."""
    return sorted(_iterate_models(store), key=lambda model: model.alias)


def find_model(store: Store, reference: str) -> ModelConfig | None:
    """Return the model of `list_models` whose id or alias is `reference`."""
    return next((model for model in _iterate_models(store) if reference in (model.id, model.alias)), None)


def _iterate_models(store: Store) -> Iterator[ModelConfig]:
    """Yield the configured models first, so that looking one of them up does not scan the other tables."""
    configured_models = list_configured_models(store)
    yield from configured_models
    entries = [entry for models in store.session.scalars(select(Experiment.models)) for entry in models]
    aliases = {get_model_reference(entry): entry["alias"] for entry in entries if isinstance(entry.get("alias"), str)}
    references = {*store.session.scalars(union(select(Run.model), select(Evaluator.model)))}
    references.update(map(get_model_reference, entries))
    known = {key for model in configured_models for key in (model.id, model.alias)}
    # Aliases come before UUIDs, because a UUID may be the derived id of an alias.
    for reference in sorted(filter(None, references), key=lambda text: (bool(ids.UUID_PATTERN.fullmatch(text)), text)):
        if reference in known:
            continue
        if ids.UUID_PATTERN.fullmatch(reference):
            alias = aliases.get(reference)
            model = build_model(alias if alias and alias not in known else reference, id=reference)
        else:
            model = build_model(reference)
        known |= {model.id, model.alias}
        yield model
