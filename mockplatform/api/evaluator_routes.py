"""Evaluators."""

from mockplatform.api.bodies.evaluators import parse_evaluator_patch, parse_new_evaluator
from mockplatform.api.request import ApiRequest
from mockplatform.api.routing import EVALUATIONS, ApiBlueprint
from mockplatform.domain.definitions import evaluators
from mockplatform.domain.storage.models import Evaluator
from mockplatform.domain.storage.store import Sort
from mockplatform.domain.types.records import Json
from mockplatform.sandbox.messages import NO_CONTENT, Response

blueprint = ApiBlueprint("evaluators", __name__, url_prefix=EVALUATIONS)

_SORTS = {"name": "name_key", "createdTime": "serial"}


@blueprint.operation("GET", "/evaluators", "listEvaluators")
def list_evaluators(request: ApiRequest) -> Response:
    page = request.parse_page()
    sort = request.parse_sort(_SORTS, Sort("serial", descending=False))
    matches = request.store.get_page(Evaluator, [], sort, page)
    return request.build_page_response(matches, request.serializer.serialize_evaluator)


@blueprint.operation("POST", "/evaluators", "createEvaluator")
def create_evaluator(request: ApiRequest) -> Response:
    evaluator = request.store.create(Evaluator, parse_new_evaluator(request))
    return request.build_created_response(request.serializer.serialize_evaluator(evaluator), ".getEvaluator")


@blueprint.operation("GET", "/evaluators/<id>", "getEvaluator")
def get_evaluator(request: ApiRequest, id: str) -> Json:
    return request.serializer.serialize_evaluator(request.store.get(Evaluator, id))


@blueprint.operation("PATCH", "/evaluators/<id>", "updateEvaluator")
def update_evaluator(request: ApiRequest, id: str) -> Json:
    store = request.store
    changes = parse_evaluator_patch(request, id)
    return request.serializer.serialize_evaluator(evaluators.update_evaluator(store, store.get(Evaluator, id), changes))


@blueprint.operation("DELETE", "/evaluators/<id>", "deleteEvaluator")
def delete_evaluator(request: ApiRequest, id: str) -> Response:
    evaluators.delete_evaluator(request.store, request.store.get(Evaluator, id))
    return NO_CONTENT
