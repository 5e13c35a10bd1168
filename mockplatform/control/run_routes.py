"""The routes that add, script, advance and report on runs."""

import flask
import msgspec

from mockplatform.control.body import read_json_body
from mockplatform.domain.aggregation import ScoreAggregate
from mockplatform.domain.definitions import credentials
from mockplatform.domain.rules import load_or_reject, normalize_number
from mockplatform.domain.runs import lifecycle, results, snapshots
from mockplatform.domain.runs.scripts import get_run_by_reference
from mockplatform.domain.storage.models import Experiment
from mockplatform.domain.types.records import Json
from mockplatform.sandbox.messages import JSON, NO_CONTENT, Response
from mockplatform.server.context import context
from mockplatform.validation.fields import Number
from mockplatform.validation.schema import LenientSchema
lazy from mockplatform.reports.sources.assembly import RunWithResults
lazy from mockplatform.reports.sources.database import DatabaseSource
lazy from mockplatform.seeds.loading import scripting

blueprint = flask.Blueprint("runs", __name__)


class AdvanceSchema(LenientSchema):
    trials = Number(whole=True)


@blueprint.get("/runs")
def list_runs() -> Json:
    with context.open_transaction(polls=False) as store:
        return {"runs": DatabaseSource(store).list_runs()}


@blueprint.get("/runs/<rest:id>/attempts")
def list_attempts(id: str) -> Response:
    with context.open_transaction(polls=False) as store:
        detail = context.request.parameters.get("detail") == "1"
        source, run_id = DatabaseSource(store), get_run_by_reference(store, id).id
        run = source.read_run_record(run_id)
        records = RunWithResults(run, list(source.iter_result_records(run_id, detail=detail)))
    return Response(msgspec.json.encode(records), 200, [("Content-Type", JSON)])


@blueprint.post("/runs")
def add_run() -> tuple[Json, int]:
    body = read_json_body()
    with context.open_transaction(write=True) as store:
        run = scripting.add_run(store, body)
        return {
            "id": run.id,
            "name": run.name,
            "status": run.status,
            "runGroupId": run.group_id,
            "experimentId": run.experiment_id,
            "datasetId": snapshots.get_dataset_id(run.config_snapshot),
            "resultIds": [row.id for row in results.read_columns(store, run.id, "id")],
        }, 201


@blueprint.get("/runs/<rest:id>/summary")
def summarize_run(id: str) -> Json:
    def serialize_rate(aggregate: ScoreAggregate) -> Json:
        pass_rate = normalize_number(aggregate.pass_rate)
        return {"passRate": pass_rate, "passed": aggregate.passed, "verdicts": aggregate.verdicts}

    with context.open_transaction(polls=False) as store:
        run = get_run_by_reference(store, id)
        summary = DatabaseSource(store).aggregate_run(run.id)
        evaluators = {}
        for entry in run.evaluator_snapshot:
            aggregate = summary.by_evaluator[entry["id"]]
            evaluators[entry["name"]] = serialize_rate(aggregate) | {"mean": normalize_number(aggregate.mean)}
        return serialize_rate(summary.overall) | {"blocked": summary.blocked, "evaluators": evaluators}


@blueprint.post("/runs/<rest:id>/advance")
def advance_run(id: str) -> Json:
    count = load_or_reject(AdvanceSchema(), read_json_body()).get("trials")
    with context.open_transaction(write=True) as store:
        run = get_run_by_reference(store, id)
        lifecycle.advance_run(store, run, count)
        progress = {"progressCurrent": run.progress_current, "progressTotal": run.progress_total}
        return {"id": run.id, "status": run.status, **progress}


@blueprint.post("/experiments")
def add_experiment() -> tuple[Json, int]:
    body = read_json_body()
    with context.open_transaction(write=True) as store:
        experiment = scripting.add_experiment(store, body)
        return {"id": experiment.id, "name": experiment.name, "datasetId": experiment.dataset_id}, 201


@blueprint.post("/experiments/<rest:id>/next-run")
def queue_next_run(id: str) -> Response:
    body = read_json_body()
    with context.open_transaction(write=True) as store:
        experiment = store.find_by_name(Experiment, id) or store.get(Experiment, id.lower())
        scripting.queue_next_run(store, experiment, body)
    return NO_CONTENT


@blueprint.get("/credentials")
def list_credentials() -> Json:
    with context.open_transaction(polls=False) as store:
        return {"credentials": credentials.get_connection_states(store)}


@blueprint.put("/credentials/<rest:key>")
@blueprint.delete("/credentials/<rest:key>")
def set_credential(key: str) -> Response:
    with context.open_transaction(write=True) as store:
        credentials.set_connected(store, key, connected=context.request.method == "PUT")
    return NO_CONTENT
