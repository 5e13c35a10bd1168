"""Reading results: rows, exports, task events and files."""

from functools import partial

from mockplatform.api.request import ApiRequest
from mockplatform.api.responses import build_attachment_response, encode_json_array
from mockplatform.api.routing import EVALUATIONS, ApiBlueprint
from mockplatform.domain.definitions import files
from mockplatform.domain.errors import NotFoundError
from mockplatform.domain.runs import exports, pace, results
from mockplatform.domain.storage.models import Run
from mockplatform.domain.storage.store import ALL_ITEMS
from mockplatform.domain.types.records import Json
from mockplatform.sandbox.messages import JSON, Response
lazy from mockplatform.domain.simulation import traces

blueprint = ApiBlueprint("results", __name__, url_prefix=EVALUATIONS)


@blueprint.operation("GET", "/runs/<runId>/results", "listRunResults")
def list_run_results(request: ApiRequest, run_id: str) -> Response:
    page = request.parse_page(unpaged_in_v1=True)
    run = results.get_run_header(request.store, run_id)
    if run.auto_advance and page.number == 1:  # later pages must be consistent with page 1, so they do not poll
        pace.poll_runs(request.store, [request.store.get(Run, run_id)])
    rows = results.get_result_page(request.store, run_id, page)
    return request.build_page_response(rows, partial(request.serializer.serialize_result, run.target))


@blueprint.operation("GET", "/runs/<runId>/export", "exportRun", draft=True)
def export_run(request: ApiRequest, run_id: str) -> Response:
    is_json = request.parse_choice("format", ("csv", "json")) == "json"
    stem = f"run-{run_id}-results"
    run = request.store.get(Run, run_id)
    if not is_json:
        return build_attachment_response(exports.export_results_csv(request.store, run), f"{stem}.csv", "text/csv")
    rows = results.get_result_page(request.store, run_id, ALL_ITEMS).items
    items = map(partial(request.serializer.serialize_exported_result, run.target), rows)
    return build_attachment_response(encode_json_array(items, suffix=b"\n", indented=True), f"{stem}.json", JSON)


@blueprint.operation("GET", "/runResults/<id>", "getRunResult", draft=True, reads_one=True)
def get_run_result(request: ApiRequest, id: str) -> Json:
    result = request.store.get_result(id)
    target = results.get_run_header(request.store, result.run_id).target
    return request.serializer.serialize_result(target, result)


@blueprint.operation("GET", "/runResults/<runResultId>/taskEvents", "listTaskEvents", reads_one=True)
def list_task_events(request: ApiRequest, id: str) -> Response | Json:
    page = request.parse_page(unpaged_in_v1=True) if request.is_v1 else None
    result = request.store.get_result(id)
    events = traces.build_task_events(request.store, result)
    if not page:
        return {"events": events}
    if not events:
        raise NotFoundError("TaskEvents", id)
    return request.build_list_response(events, page, dict)


@blueprint.operation("GET", "/runResults/<runResultId>/executionData", "getExecutionData", reads_one=True)
def get_execution_data(request: ApiRequest, id: str) -> Json:
    result = request.store.get_result(id)
    messages = traces.build_messages(request.store, result)
    return request.serializer.serialize_execution_data(result, messages)


@blueprint.operation(
    "GET", "/runResults/<runResultId>/artifacts/<rest:filename>", "getResultArtifact", draft=True, reads_one=True
)
def get_result_artifact(request: ApiRequest, id: str, filename: str) -> Response:
    return request.build_file_response(
        lambda: request.store.get_result(id).artifacts or [], filename, "EvalRunResultArtifact"
    )


def _get_recorded_file(role: files.Role, label: str, request: ApiRequest, id: str, filename: str) -> Response:
    return request.build_file_response(lambda: [getattr(request.store.get_result(id), role)], filename, label)


blueprint.redirect_to_trailing_slash("/runResults/<runResultId>/artifacts")
for _role_name, _role in files.ROLES.items():
    _path = f"/runResults/<runResultId>/{_role_name.lower()}Artifact"
    blueprint.redirect_to_trailing_slash(_path)
    _rule = f"{_path}/<rest:filename>"
    blueprint.operation("GET", _rule, f"getResult{_role_name}Artifact", draft=True, reads_one=True)(
        partial(_get_recorded_file, _role, f"EvalRunResult{_role_name}Artifact")
    )
