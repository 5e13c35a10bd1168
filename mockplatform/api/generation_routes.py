"""Generating datasets and examples. v1 returns the generated resources, and v2 returns an operation to poll."""

from mockplatform.api.bodies.decoding import Struct
from mockplatform.api.bodies.fields import find_missing_fields, validate_fields
from mockplatform.api.request import ApiRequest
from mockplatform.api.responses import build_item_response
from mockplatform.api.routing import ACTION, EVALUATIONS, ApiBlueprint
from mockplatform.domain import limits, rules
from mockplatform.domain.definitions import datasets, generation
from mockplatform.domain.definitions.generation import GenerationOptions
from mockplatform.domain.errors import NotFoundError
from mockplatform.domain.storage.models import Dataset, Generation, GenerationStatus
from mockplatform.domain.storage.store import ALL_ITEMS, Page, Sort
from mockplatform.domain.types.records import Json
from mockplatform.sandbox.messages import Response
from mockplatform.serialization.v2 import serialize_generation

blueprint = ApiBlueprint("generation", __name__, url_prefix=EVALUATIONS)

_BODY = Struct({"targetAgent": str, "numExamples": int, "focus": str})
_RULES = {"targetAgent": rules.normalize_name, "numExamples": rules.limit_range(1, limits.MAX_EXAMPLES)}


def _parse_options(request: ApiRequest) -> GenerationOptions:
    values = request.read_body(_BODY)
    values = validate_fields(values, _RULES, find_missing_fields(values, *_RULES))
    return GenerationOptions(values["targetAgent"], values["numExamples"], values.get("focus"))


@blueprint.operation(ACTION, "/datasets/generate", "generateDataset", scope="create", draft=True)
def generate_dataset(request: ApiRequest) -> Response:
    options = _parse_options(request)
    if not request.is_v1:
        data = serialize_generation(generation.start_generation(request.store, options))
        return request.build_created_response(data, ".getGeneration", 202)
    dataset = generation.generate_examples(request.store, options)
    return build_item_response(request.serializer.serialize_dataset(dataset), 201)


@blueprint.operation(ACTION, "/datasets/<datasetId>/examples/generate", "generateExamples", scope="create", draft=True)
def generate_examples(request: ApiRequest, dataset_id: str) -> Response:
    options = _parse_options(request)
    dataset = request.store.get(Dataset, dataset_id)
    if not request.is_v1:
        data = serialize_generation(generation.start_generation(request.store, options, dataset))
        return request.build_created_response(data, ".getDatasetOperation", 202, datasetId=dataset_id)
    generation.generate_examples(request.store, options, dataset)
    new_examples = datasets.list_examples(request.store, dataset_id)[-options.example_count :]
    page = Page.from_sequence(new_examples, ALL_ITEMS)
    return request.build_page_response(page, request.serializer.serialize_example, 201)


@blueprint.operation("GET", "/datasetOperations/<id>", "getGeneration", draft=True, version="v2")
def get_generation(request: ApiRequest, id: str) -> Json:
    operation = request.store.get(Generation, id)
    if not operation.makes_dataset:
        raise NotFoundError(Generation.label, id)
    return _poll_and_serialize(request, operation)


@blueprint.operation("GET", "/datasets/<datasetId>/operations/<id>", "getDatasetOperation", draft=True, version="v2")
def get_dataset_operation(request: ApiRequest, dataset_id: str, id: str) -> Json:
    operation = request.store.get(Generation, id)
    if operation.dataset_id != dataset_id:
        raise NotFoundError(Generation.label, id)
    return _poll_and_serialize(request, operation)


@blueprint.operation("GET", "/datasets/<datasetId>/operations", "listDatasetOperations", draft=True, version="v2")
def list_dataset_operations(request: ApiRequest, dataset_id: str) -> Response:
    page = request.parse_page()
    sort = request.parse_sort({"createdTime": "serial"}, Sort("serial", descending=True))
    condition = Generation.dataset_id == request.store.get(Dataset, dataset_id).id
    operations = request.store.get_page(Generation, [condition], sort, page)
    return request.build_page_response(operations, lambda operation: _poll_and_serialize(request, operation))


def _poll_and_serialize(request: ApiRequest, operation: Generation) -> Json:
    generation.poll_generation(request.store, operation)
    if operation.status == GenerationStatus.IN_PROGRESS:
        request.context.cache_key = None  # it can time out without a write, so do not cache the response
    return serialize_generation(operation)
