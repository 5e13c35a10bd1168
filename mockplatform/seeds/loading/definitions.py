"""Stores the documents of every kind except evaluators and runs."""

from difflib import get_close_matches

import msgspec
from marshmallow import ValidationError
from sqlalchemy import select

from mockplatform.domain import ids, limits, times
from mockplatform.domain.definitions import catalog, credentials, workflows
from mockplatform.domain.names import normalize_name
from mockplatform.domain.storage import models
from mockplatform.domain.storage.models import Dataset, Evaluator, Example, Experiment, ModelConfig, Workflow
from mockplatform.domain.storage.store import Store
from mockplatform.domain.types import file_records
from mockplatform.domain.types.behaviour import Behaviour
from mockplatform.domain.types.records import Json
from mockplatform.domain.types.targets import Target, TargetKind, extract_targets
from mockplatform.domain.types.workflows import Node
from mockplatform.seeds.format import codec, schemas
from mockplatform.seeds.format.codec import map_columns, read_columns
from mockplatform.seeds.loading.references import References
from mockplatform.seeds.reading.documents import Document
from mockplatform.validation.schema import flatten_messages

DEFINED_AT = times.DEFAULT_SEED_TIME - 90 * times.DAY_MILLIS
"""The default `createdAt` of a seeded definition."""
AUDIT_COLUMNS = map_columns("createdAt", "updatedAt", "createdBy", "updatedBy")
JUDGE_COLUMNS = map_columns("model", "promptTemplate", "choiceScores")
EXPERIMENT_COLUMNS = map_columns("models", "runsPerExample", "maxWorkers", "runAs", "triggerCount")
FILE_COLUMNS = {"inputArtifact": "input_file", "expectedArtifact": "expected_file"}
FIELD_COLUMNS = map_columns("inputData", "expectedPath", "expectedFacts")
AGENT_COLUMNS = map_columns("systemPrompt")
MODEL_COLUMNS = map_columns("id", "provider", "modelName", "modelType")
_DEFAULT_NODE = "main"
"""The node of a placeholder workflow whose examples name no node."""
_TARGETED = select(Experiment.target_name).where(Experiment.target_kind == TargetKind.WORKFLOW)
_UNDEFINED = _TARGETED.except_(select(Workflow.name)).order_by("target_name")


def add_experiment(references: References, document: Document) -> None:
    spec = document.spec

    def resolve_evaluator_id(name: str, *keys: str | int) -> str | None:
        evaluator = references.find(Evaluator, name, document, keys)
        return evaluator.id if evaluator else None

    def resolve_attached_id(name: str, *keys: str | int) -> str | None:
        if (id := resolve_evaluator_id(name, *keys)) and id not in evaluator_ids and "evaluatorIds" in spec:
            document.report(keys, f"names '{name}', which is not in evaluatorIds")
        return id

    dataset_name = spec.get("datasetId")
    dataset = references.find(Dataset, dataset_name, document, ("datasetId",)) if dataset_name else None
    names = spec.get("evaluatorIds", [])
    resolved_ids = (resolve_evaluator_id(name, "evaluatorIds", index) for index, name in enumerate(names))
    evaluator_ids = list(filter(None, resolved_ids))
    if len(set(evaluator_ids)) < len(evaluator_ids):
        document.report(("evaluatorIds",), "names an evaluator twice")
    target = next(iter(extract_targets(spec)), Target(TargetKind.AGENT, ""))  # the schema has reported a missing one
    values: Json = {"target": target, "dataset_id": dataset.id if dataset else None, "evaluator_ids": evaluator_ids}
    if "primaryEvaluatorId" in spec:
        values["primary_evaluator_id"] = resolve_attached_id(spec["primaryEvaluatorId"], "primaryEvaluatorId")
    elif name := spec.get("recorded", {}).get("primaryEvaluatorId"):
        values["primary_evaluator_id"] = resolve_evaluator_id(name, "recorded", "primaryEvaluatorId")
    weights = spec.get("weights", {}).items()
    values["weights"] = {id: points for name, points in weights if (id := resolve_attached_id(name, "weights", name))}
    values["is_default"] = spec.get("isDefault", False)
    create_named_row(references, Experiment, document, values | read_columns(spec, EXPERIMENT_COLUMNS))


def add_simulation(references: References, document: Document) -> None:
    session, spec = references.store.session, document.spec
    agents = set(session.scalars(select(Experiment.target_name)))
    if document.name not in agents and (close_names := get_close_matches(document.name, agents, n=1, cutoff=0.8)):
        hint = f"Did you mean '{close_names[0]}'?"
        document.skipped.append(f"simulation '{document.name}', until an experiment targets it. {hint}")
    taken = session.get(models.Simulation, document.name) is not None
    if references.claim_name(document, taken=taken) and not document.diagnostics:
        behaviour = codec.read_behaviour(spec, Behaviour())
        overrides = spec.get("models", {})
        by_model = {model: codec.read_behaviour(override, behaviour) for model, override in overrides.items()}
        session.add(models.Simulation(agent=document.name, behaviour=behaviour, by_model=by_model))
        for tool in (tool for section in (spec, *overrides.values()) for tool in section.get("tools", ())):
            if "credential" in tool:
                credential = credentials.declare_credential(references.store, tool["credential"])
                credential.connected |= tool.get("connected", False)


def add_watchlist(references: References, document: Document) -> None:
    taken = references.store.session.get(models.Watchlist, document.name) is not None
    if references.claim_name(document, taken=taken):
        names = list(dict.fromkeys(document.spec.get("agentNames", ())))
        references.store.add(models.Watchlist(user=document.name, agent_names=names))


def create_named_row[N: models.NamedResource](
    references: References, model: type[N], document: Document, values: Json
) -> N | None:
    """Store the document's row, unless the document is skipped or its name or id is taken."""
    if document.is_skipped:
        return None
    store = references.store
    taken = store.has_value(model, "name_key", normalize_name(document.name))
    has_name = references.claim_name(document, taken=taken)
    if not (has_name and (id := references.claim_id(model, document.name, document))):
        return None
    identity = {"id": id, "name": document.name, "description": document.description}
    columns = store.build_named_columns(identity | read_columns(document.spec, AUDIT_COLUMNS) | values)
    return store.add(model(**columns))


def add_dataset(references: References, document: Document) -> None:
    examples = document.spec.get("examples", [])
    values = {"is_default": document.spec.get("isDefault", False)}
    if len(examples) > limits.MAX_EXAMPLES:
        message = f"has {len(examples)} entries, and a dataset holds at most {limits.MAX_EXAMPLES}"
        document.report(("examples",), message)
    elif dataset := create_named_row(references, Dataset, document, values):
        _add_examples(references, document, dataset, examples)


def _add_examples(references: References, document: Document, dataset: Dataset, examples: list[Json]) -> None:
    store = references.store
    existing_ids = references.get_stored_values(Example.id)
    rows: dict[int, Json] = {}
    blobs = []
    max_number = 0
    is_valid = not document.diagnostics
    for index, example in enumerate(examples):
        number = example.get("sequenceNumber", max_number + 1)
        max_number = max(max_number, number)
        id = example.get("id") or ids.derive_child_id(dataset.id, str(number))
        row = _read_fields(document, index, example)
        if not example.get("prompt", "").strip() and not row["input_data"]:
            if "inputData" not in example and (is_valid or document.examples_source):
                message = "must not be blank" if "prompt" in example else "is required"
                document.report(("examples", index, "prompt"), message)
        elif number in rows:
            document.report(("examples", index, "sequenceNumber"), f"is {number}, as is an earlier example's")
        elif references.claim("example", id, document, ("examples", index, "id"), taken=id in existing_ids):
            rows[number] = row
            created_at = example.get("createdAt", dataset.created_at)
            row |= {"id": id, "dataset_id": dataset.id, "sequence_number": number}
            row |= {"prompt": example.get("prompt", ""), "expected_response": example.get("expectedResponse")}
            row |= {"created_at": created_at, "updated_at": example.get("updatedAt", created_at)}
            for key, column in FILE_COLUMNS.items():
                file = example.get(key) if is_valid else None
                row[column] = codec.read_file(file).describe(f"{id}/{column}") if file else None
                if file:
                    blobs.append({"location": row[column].location, "example_id": id, "content": file["content"]})
            if (expected := row["expected_file"]) and not file_records.is_text_file(
                expected.filename, expected.mime_type, example["expectedArtifact"]["content"]
            ):
                message = f"must be text, not {expected.mime_type or 'binary data'}"
                document.report(("examples", index, "expectedArtifact"), message)
    store.insert(Example, list(rows.values()))
    store.insert(models.Blob, blobs)


def _read_fields(document: Document, index: int, example: Json) -> Json:
    """Return the columns for `FIELD_COLUMNS`. If one field is invalid, all three are skipped."""
    loaded = {}
    if fields := {key: example[key] for key in FIELD_COLUMNS if key in example}:
        try:
            loaded = schemas.EXAMPLE_FIELDS.load(fields)
        except ValidationError as error:
            skipped = f"an example's {', '.join(fields)}" if example.get("prompt", "").strip() else "an example"
            for keys, message in flatten_messages(error.messages):
                document.skip(skipped, ("examples", index, *keys), message)
    return {column: loaded.get(key) for key, column in FIELD_COLUMNS.items()}


def add_agent(references: References, document: Document) -> None:
    if references.claim_name(document) and not document.diagnostics:
        values = dict.fromkeys(AGENT_COLUMNS.values()) | read_columns(document.spec, AGENT_COLUMNS)
        references.store.session.merge(models.Agent(name=document.name, description=document.description, **values))


def add_model(references: References, document: Document) -> None:
    session = references.store.session
    model = catalog.build_model(document.name, **read_columns(document.spec, MODEL_COLUMNS))
    model.description = document.description
    query = select(ModelConfig.alias).where(ModelConfig.id == model.id, ModelConfig.alias != model.alias)
    if other_alias := session.scalar(query):
        document.report(("id",), f"'{model.id}' is the id of the model '{other_alias}'")
    elif references.claim_name(document) and not document.diagnostics:
        session.merge(model)
        session.flush()


def add_workflow(references: References, document: Document) -> None:
    """Store a workflow. It replaces one of that name, in any letter case, on the server."""
    if references.claim_name(document) and not document.diagnostics:
        config = document.spec["appConfig"]
        nodes = msgspec.convert(config["nodes"], list[Node])
        workflow = Workflow(name=document.name, description=document.description, nodes=nodes, app_config=config)
        store = references.store
        if replaced := workflows.find_workflow(store, Target(TargetKind.WORKFLOW, document.name)):
            store.session.delete(replaced)
            store.session.flush()
        store.add(workflow)


def add_placeholder_workflows(store: Store) -> None:
    """Store a placeholder for each workflow that an experiment targets and no document defines."""
    store.transaction.flush()
    for name in store.execute(_UNDEFINED).scalars().all():
        if workflows.find_workflow(store, Target(TargetKind.WORKFLOW, name)):  # defined in another letter case
            continue
        node_ids = _list_expected_nodes(store, name) or [_DEFAULT_NODE]
        config = {"nodes": [{"id": id} for id in node_ids]}
        store.add(Workflow(name=name, nodes=[Node(id) for id in node_ids], app_config=config))


def _list_expected_nodes(store: Store, workflow: str) -> list[str]:
    """Return the node ids in the expected paths of the examples that `workflow` is evaluated on."""
    datasets = select(Experiment.dataset_id).filter_by(target_kind=TargetKind.WORKFLOW, target_name=workflow)
    query = select(Example.expected_path).where(Example.dataset_id.in_(datasets))
    return sorted({id for path in store.session.scalars(query) if path for id in path.nodes})[: schemas.MAX_NODES]
