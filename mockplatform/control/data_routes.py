"""The routes for seeds, dumps and sandboxes."""

import re
from typing import Any

import flask
from marshmallow import fields, validate
from sqlalchemy import select

from mockplatform import bundled
from mockplatform.control.body import read_json_body, read_raw_body
from mockplatform.domain.definitions import generation
from mockplatform.domain.errors import InvalidInputError
from mockplatform.domain.rules import load_or_reject
from mockplatform.domain.runs import scripts
from mockplatform.domain.storage.models import Dataset, Evaluator, Experiment, Generation, Run
from mockplatform.domain.storage.store import Store
from mockplatform.domain.types.records import Json
from mockplatform.errors import suggest_name
from mockplatform.sandbox.messages import JSON, NO_CONTENT, Response
from mockplatform.sandbox.sandboxes import IDLE_SECONDS, MAX_IDLE_SECONDS
from mockplatform.sandbox.starting_states import load_starting_state, load_uploaded_state
from mockplatform.sandbox.state import State
from mockplatform.seeds.diagnostics import ParseError
from mockplatform.seeds.format import encoding
from mockplatform.seeds.loading import loader
from mockplatform.seeds.reading import documents
from mockplatform.seeds.reading.documents import Seed
from mockplatform.server.context import context
from mockplatform.validation.fields import FreeForm, Number, Text
from mockplatform.validation.schema import LenientSchema
lazy from mockplatform.seeds.writing import dump

blueprint = flask.Blueprint("data", __name__)

_NAME = validate.Regexp(r"[A-Za-z0-9][\w-]{0,63}\Z", re.ASCII, error="must be 1 to 64 letters, digits, - or _")

# Every test asks for the catalog, so its statements are built once.
_RUNS = select(Run.name, Run.id, Run.status, Run.group_id, Run.experiment_id).order_by(Run.serial)
_NAMED_RUNS = _RUNS.where(Run.name.is_not(None))
_EXPERIMENTS = select(Experiment.name, Experiment.id, Experiment.dataset_id).order_by(Experiment.serial)
_DATASETS = select(Dataset.name, Dataset.id).order_by(Dataset.serial)
_EVALUATORS = select(Evaluator.name, Evaluator.id).order_by(Evaluator.serial)


class SandboxSchema(LenientSchema):
    name = Text(validate=_NAME)
    seed = fields.Raw()
    settings = FreeForm(dict)
    idleSeconds = Number(0.01, MAX_IDLE_SECONDS)


@blueprint.get("/health")
def get_health() -> Json:
    return {"status": "ok", "server": "mockplatform"}


@blueprint.get("/catalog")
def get_catalog() -> Json:
    with context.open_transaction(polls=False) as store:
        return _build_catalog(store)


@blueprint.post("/seed")
def add_seed() -> tuple[Json, int]:
    seed = _read_posted_seed()
    with context.open_transaction(write=True) as store:
        loader.add_seed(store, seed)
        return _build_catalog(store) | {"notice": seed.notice}, 201


@blueprint.put("/seed")
def replace_seed() -> Json:
    state = load_uploaded_state("body", read_raw_body(), _read_posted_seed)
    context.sandbox.replace_data(state)
    return get_catalog() | {"notice": state.notice}


@blueprint.get("/dump")
def dump_state() -> Response:
    with context.open_transaction(polls=False) as store:
        return Response(encoding.encode_inline(dump.dump_documents(store)) + b"\n", 200, [("Content-Type", JSON)])


@blueprint.post("/generations/<id>/finish")
def finish_generation(id: str) -> Json:
    with context.open_transaction(write=True) as store:
        record = store.get(Generation, id.lower())
        generation.finish_generation(store, record)
        return {"id": record.id, "status": record.status, "datasetId": record.dataset_id}


@blueprint.post("/reset")
def reset_sandbox() -> Response:
    context.sandbox.reset()
    return NO_CONTENT


@blueprint.post("/sandboxes")
def create_sandbox() -> tuple[Json, int]:
    body = load_or_reject(SandboxSchema(), read_json_body())
    parent = context.sandbox
    settings = parent.start_settings_with_current_tokens.with_changes(body.get("settings", {}))
    start = _load_state(body["seed"]) if "seed" in body else parent.start
    sandbox = context.sandboxes.create(parent, start, settings, body.get("name"), body.get("idleSeconds", IDLE_SECONDS))
    return {"name": sandbox.name, "url": context.build_sandbox_url(sandbox), "token": sandbox.token}, 201


@blueprint.delete("/sandboxes/<name>")
def delete_sandbox(name: str) -> Response:
    context.sandboxes.delete(name, context.sandbox)
    return NO_CONTENT


def _load_state(seed: Any) -> State:
    if isinstance(seed, str) and "\n" not in seed and ":" not in seed:
        if seed not in bundled.list_seed_names():
            hint = suggest_name(seed, bundled.list_seed_names())
            raise InvalidInputError.from_field("seed", f"is not a bundled seed, and no path is read. {hint}")
        return load_starting_state(seed)
    read = documents.read_text if isinstance(seed, str) else documents.read_values
    return load_uploaded_state("value", repr(seed).encode(), lambda: read(seed, "seed"))


def _read_posted_seed() -> Seed:
    try:
        return documents.read_bytes(read_raw_body(), "body")
    except ParseError as error:
        raise InvalidInputError(str(error)) from None


def _build_catalog(store: Store) -> Json:
    store.transaction.flush()
    queued = scripts.get_queue_lengths(store)
    runs = {
        run.name: {"id": run.id, "status": run.status, "runGroupId": run.group_id, "experimentId": run.experiment_id}
        for run in store.execute(_NAMED_RUNS)
    }
    return {
        "runs": runs,
        "experiments": {
            row.name: {"id": row.id, "datasetId": row.dataset_id, "queuedRuns": queued.get(row.id, 0)}
            for row in store.execute(_EXPERIMENTS)
        },
        "datasets": {row.name: {"id": row.id} for row in store.execute(_DATASETS)},
        "evaluators": {row.name: {"id": row.id} for row in store.execute(_EVALUATORS)},
    }
