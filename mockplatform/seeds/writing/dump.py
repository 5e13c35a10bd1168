"""Dumps the database as seed documents that load to the same state. Derived values are omitted."""

from sqlalchemy import select

from mockplatform.domain import decision_rules
from mockplatform.domain.definitions import builtin, credentials, datasets
from mockplatform.domain.storage import models
from mockplatform.domain.storage.models import Dataset, Evaluator, Example, Experiment, NamedResource
from mockplatform.domain.storage.store import DEV_USER, Store
from mockplatform.domain.types.behaviour import Behaviour
from mockplatform.domain.types.records import Json, serialize_record
from mockplatform.seeds.format import codec
from mockplatform.seeds.format.codec import omit_defaults, write_columns
from mockplatform.seeds.format.fields import Millis
from mockplatform.seeds.format.schemas import build_document
from mockplatform.seeds.loading import definitions
from mockplatform.seeds.writing.runs import dump_file, dump_runs


def dump_documents(store: Store) -> list[Json]:
    """Return all documents. File contents are bytes and times are Millis, for `encoding` to convert to JSON."""
    return [*dump_definitions(store), *dump_runs(store)]


def dump_definitions(store: Store) -> list[Json]:
    names = {evaluator.id: evaluator.name for evaluator in store.list_resources(Evaluator)}
    watchlists = store.session.scalars(select(models.Watchlist).order_by("user"))
    agents = store.session.scalars(select(models.Agent).order_by("name"))
    configs = store.session.scalars(select(models.ModelConfig).order_by("alias"))
    workflows = store.session.scalars(select(models.Workflow).order_by("name"))
    return [
        *(_dump_catalog_entry(agent, agent.name, definitions.AGENT_COLUMNS) for agent in agents),
        *(_dump_catalog_entry(model, model.alias, definitions.MODEL_COLUMNS) for model in configs),
        *(_dump_evaluator(evaluator, names) for evaluator in store.list_resources(Evaluator)),
        *(build_document("workflow", row.name, {"appConfig": row.app_config}, row.description) for row in workflows),
        *(_dump_dataset(store, dataset) for dataset in store.list_resources(Dataset)),
        *(_dump_experiment(experiment, names) for experiment in store.list_resources(Experiment)),
        *_dump_simulations(store),
        *(build_document("watchlist", row.user, {"agentNames": row.agent_names}) for row in watchlists),
    ]


def _dump_named_row(row: NamedResource, spec: Json) -> Json:
    built_in = isinstance(row, Evaluator) and row.is_default
    audit = write_columns(row, definitions.AUDIT_COLUMNS)
    audit |= {"createdAt": Millis(row.created_at), "updatedAt": Millis(row.updated_at)}
    defaults = {"createdAt": definitions.DEFINED_AT, "createdBy": "system" if built_in else DEV_USER}
    defaults |= {"updatedAt": row.created_at, "updatedBy": row.created_by, "isDefault": built_in}
    spec = {"id": row.id, **omit_defaults(audit | {"isDefault": row.is_default}, defaults), **spec}
    return build_document(row.__tablename__, row.name, spec, None if built_in else row.description)


def _dump_evaluator(evaluator: Evaluator, names: dict[str, str]) -> Json:
    spec = write_columns(evaluator, definitions.JUDGE_COLUMNS)
    if evaluator.is_default:
        texts = builtin.get_changed_texts(evaluator.name, write_columns(evaluator, builtin.TEXT_COLUMNS))
        spec = {"model": evaluator.model, "recorded": texts or None}
    if decision := evaluator.decision:
        judge = names.get(decision.escalate_to_evaluator_id or "")
        settings = decision_rules.serialize_settings(decision)
        spec = {"type": "decision", **spec, **settings, "escalateToEvaluatorId": judge}
    return _dump_named_row(evaluator, omit_defaults(spec))


def _dump_catalog_entry(row: models.Agent | models.ModelConfig, name: str, columns: dict[str, str]) -> Json:
    return build_document(row.__tablename__, name, omit_defaults(write_columns(row, columns)), row.description)


def _dump_dataset(store: Store, dataset: Dataset) -> Json:
    examples = datasets.list_examples(store, dataset.id)
    return _dump_named_row(dataset, {"examples": [_dump_example(store, dataset, example) for example in examples]})


def _dump_example(store: Store, dataset: Dataset, example: Example) -> Json:
    values = {
        "sequenceNumber": example.sequence_number,
        "id": example.id,
        "prompt": example.prompt or None,
        "inputData": example.input_data,  # as text, because a YAML writer would reformat its numbers
        "expectedResponse": example.expected_response,
        "expectedPath": serialize_record(example.expected_path),
        "expectedFacts": serialize_record(example.expected_facts),
        **{key: dump_file(store, file) for key, file in write_columns(example, definitions.FILE_COLUMNS).items()},
        "createdAt": Millis(example.created_at),
        "updatedAt": Millis(example.updated_at),
    }
    return omit_defaults(values, {"createdAt": dataset.created_at, "updatedAt": example.created_at})


def _dump_experiment(experiment: Experiment, names: dict[str, str]) -> Json:
    attached = experiment.evaluator_ids
    spec: Json = {
        "datasetId": experiment.dataset.name if experiment.dataset else None,
        experiment.target.kind.key: experiment.target.name,
        "evaluatorIds": [names[id] for id in attached],
    }
    if primary := experiment.primary_evaluator_id:
        named = {"primaryEvaluatorId": names[primary]}
        spec |= named if primary in attached else {"recorded": named}
    weights = {names[id]: points for id, points in experiment.weights.items() if id in attached}
    values = write_columns(experiment, definitions.EXPERIMENT_COLUMNS) | {"weights": weights}
    spec |= omit_defaults(values, {"models": [], "weights": {}, "triggerCount": 0})
    return _dump_named_row(experiment, spec)


def _dump_simulations(store: Store) -> list[Json]:
    connected = credentials.get_connection_states(store)
    documents = []
    for row in store.session.scalars(select(models.Simulation).order_by("agent")):
        spec = codec.write_behaviour(row.behaviour, Behaviour(), connected)
        for model, behaviour in row.by_model.items():
            spec.setdefault("models", {})[model] = codec.write_behaviour(behaviour, row.behaviour, connected)
        documents.append(build_document("simulation", row.agent, spec))
    return documents
