"""Runs and their groups: triggering, polling, cancelling and deleting."""

from collections.abc import Iterator
from statistics import fmean

import msgspec

from mockplatform.api.bodies.decoding import Struct
from mockplatform.api.request import ApiRequest
from mockplatform.api.responses import encode_json_array
from mockplatform.api.routing import ACTION, EVALUATIONS, ApiBlueprint
from mockplatform.domain import ids
from mockplatform.domain.errors import ConflictError, NotFoundError
from mockplatform.domain.rules import normalize_number
from mockplatform.domain.runs import lifecycle, pace, results, runs
from mockplatform.domain.storage.models import Experiment, Run, RunGroup
from mockplatform.domain.storage.store import ALL_ITEMS, Page
from mockplatform.domain.types.records import Json
from mockplatform.domain.types.targets import TargetKind
from mockplatform.sandbox.messages import NO_CONTENT, Response
from mockplatform.serialization.v2 import serialize_run_operation
from mockplatform.serialization.values import encode_tokens

blueprint = ApiBlueprint("runs", __name__, url_prefix=EVALUATIONS)

_TRIGGER_BODY = Struct({"runName": str})


@blueprint.operation(ACTION, "/experiments/<experimentId>/trigger", "triggerExperiment", scope="invoke")
def trigger_experiment(request: ApiRequest, experiment_id: str) -> Response:
    run_name = request.read_body(_TRIGGER_BODY, optional_in_v1=True).get("runName")
    experiment = request.store.get(Experiment, experiment_id)
    if not request.is_v1 and runs.has_active_run(request.store, Run.experiment_id == experiment_id):
        raise ConflictError("The experiment has a run that has not finished.")
    group = lifecycle.trigger_experiment(request.store, experiment, run_name)
    if not request.is_v1:
        operation = serialize_run_operation(group)
        return request.build_created_response(operation, ".getOperation", 202, experimentId=experiment_id)
    return request.build_page_response(Page.from_sequence(group.runs, ALL_ITEMS), request.serializer.serialize_run, 202)


@blueprint.operation("GET", "/experiments/<experimentId>/operations/<id>", "getOperation", version="v2")
def get_operation(request: ApiRequest, experiment_id: str, id: str) -> Json:
    group = request.store.get(RunGroup, id)
    if group.experiment_id != experiment_id:
        raise NotFoundError(RunGroup.label, id)
    return serialize_run_operation(_poll_group(request, group))


@blueprint.operation("GET", "/experiments/<experimentId>/operations", "listOperations", draft=True, version="v2")
def list_operations(request: ApiRequest, experiment_id: str) -> Response:
    page = request.parse_page()
    groups = runs.search_groups(request.store, {"experimentId": request.store.get(Experiment, experiment_id).id}, page)
    return request.build_page_response(groups, lambda group: serialize_run_operation(_poll_group(request, group)))


@blueprint.operation("GET", "/experiments/<experimentId>/runs", "listExperimentRuns")
def list_experiment_runs(request: ApiRequest, experiment_id: str) -> Response:
    page = request.parse_page(unpaged_in_v1=True)
    run_page = runs.get_run_page(request.store, request.store.get(Experiment, experiment_id), page)
    pace.poll_runs(request.store, run_page.items)
    return request.build_page_response(run_page, request.serializer.serialize_run)


@blueprint.operation("GET", "/runs/<id>", "getRun")
def get_run(request: ApiRequest, id: str) -> Json:
    run = request.store.get(Run, id)
    pace.poll_runs(request.store, [run])
    return request.serializer.serialize_run(run)


@blueprint.operation(ACTION, "/runs/<id>/cancel", "cancelRun", scope="invoke")
def cancel_run(request: ApiRequest, id: str) -> Json:
    run = request.store.get(Run, id)
    cost_before_backfill = run.cost  # the platform back-fills the unfinished trials after it responds
    lifecycle.cancel_run(request.store, run)
    return request.serializer.serialize_run(run) | request.serializer.serialize_cost(cost_before_backfill)


@blueprint.operation("DELETE", "/runs/<id>", "deleteRun", draft=True)
def delete_run(request: ApiRequest, id: str) -> Response:
    runs.delete_run(request.store, request.store.get(Run, id))
    return NO_CONTENT


@blueprint.operation("GET", "/runGroups", "listRunGroups", draft=True)
def list_run_groups(request: ApiRequest) -> Response:
    page = request.parse_page()
    request.parse_choice("targetType", list(TargetKind))
    filters = request.get_filters("name", "targetAgent", "targetType")
    if request.is_v1 and "agent" in request.query:
        filters["targetAgent"] = request.query["agent"]
    groups = runs.search_groups(request.store, filters, page)
    serialize = request.serializer.serialize_group_summary
    return request.build_page_response(groups, lambda group: serialize(_poll_group(request, group)))


@blueprint.operation("GET", "/runGroups/<id>", "getRunGroup")
def get_run_group(request: ApiRequest, id: str) -> Json:
    return request.serializer.serialize_group(_poll_group(request, request.store.get(RunGroup, id)))


@blueprint.operation("DELETE", "/runGroups/<id>", "deleteRunGroup", draft=True)
def delete_run_group(request: ApiRequest, id: str) -> Response:
    runs.delete_group(request.store, request.store.get(RunGroup, id))
    return NO_CONTENT


@blueprint.operation("GET", "/runGroupAgents", "listRunGroupAgents", draft=True)
def list_run_group_agents(request: ApiRequest) -> Response:
    page = request.parse_page()
    targets = runs.list_targets_with_runs(request.store, request.parse_choice("targetType", list(TargetKind)))
    items = [{"targetAgent": target.name, "targetType": target.kind} for target in targets]
    return request.build_list_response(items, page, dict)


@blueprint.operation("GET", "/runGroups/<runGroupId>/results", "listRunGroupResults", version="v1")
def list_run_group_results(request: ApiRequest, id: str) -> Json:
    runs_by_model: dict[str, list[Run]] = {}
    for run in _poll_group(request, request.store.get(RunGroup, id)).runs_by_model:
        runs_by_model.setdefault(run.model, []).append(run)

    def iter_results(model_runs: list[Run]) -> Iterator[Json]:
        for run in model_runs:
            target, page = run.target, results.get_result_page(request.store, run.id, ALL_ITEMS)
            yield from (request.serializer.serialize_result(target, row) for row in page.items)

    tokens = {model: _summarize_tokens(request, model_runs) for model, model_runs in runs_by_model.items()}
    arrays = {
        model: msgspec.Raw(encode_json_array(iter_results(model_runs))) for model, model_runs in runs_by_model.items()
    }
    return {"groupId": id, "resultsByModel": arrays, "tokenSummaryByModel": tokens}


@blueprint.operation("GET", "/runGroups/<runGroupId>/results", "listRunGroupResults", draft=True, version="v2")
def list_run_group_tokens(request: ApiRequest, id: str) -> Response:
    def serialize_usage(run: Run) -> Json:
        config_id = run.model if ids.UUID_PATTERN.fullmatch(run.model.lower()) else None
        return {"modelConfigId": config_id, "runId": run.id, "tokenSummary": _summarize_tokens(request, [run])}

    page = request.parse_page()
    return request.build_list_response(request.store.get(RunGroup, id).runs_by_model, page, serialize_usage)


def _poll_group(request: ApiRequest, group: RunGroup) -> RunGroup:
    pace.poll_runs(request.store, group.runs)
    return group


def _summarize_tokens(request: ApiRequest, model_runs: list[Run]) -> Json:
    rows = (row for run in model_runs for row in results.read_columns(request.store, run.id, "tokens", "wire_fields"))
    usages = [usage for row in rows if (usage := (row.wire_fields or {}).get("tokenUsage", encode_tokens(row.tokens)))]
    summary: Json = {"usageResultCount": len(usages)}
    for kind in ("Input", "CachedInput", "Output", "Reasoning", "Total"):
        key = f"{kind[0].lower()}{kind[1:]}Tokens"
        counts = [count for usage in usages if isinstance(count := usage.get(key), int)]
        summary[f"mean{kind}Tokens"] = normalize_number(fmean(counts)) if counts else None
    return summary
