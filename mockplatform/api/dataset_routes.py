"""Datasets, their examples, and the examples' files."""

from functools import partial

from mockplatform.api import imports
from mockplatform.api.bodies import datasets as bodies
from mockplatform.api.request import ApiRequest, read_request_body
from mockplatform.api.responses import build_attachment_response, encode_indented_rows
from mockplatform.api.routing import ACTION, EVALUATIONS, ApiBlueprint
from mockplatform.domain import rules
from mockplatform.domain.definitions import datasets, files
from mockplatform.domain.errors import InvalidInputError
from mockplatform.domain.runs import exports
from mockplatform.domain.storage.models import Dataset, Example
from mockplatform.domain.storage.store import Sort
from mockplatform.domain.types import file_records
from mockplatform.domain.types.file_records import NewFile
from mockplatform.domain.types.records import Json
from mockplatform.sandbox.messages import JSON, NO_CONTENT, Response

blueprint = ApiBlueprint("datasets", __name__, url_prefix=EVALUATIONS)

_TIME_SORTS = {"createdTime": "serial", "updatedTime": "updated_at"}
_DATASET_SORTS = {
    "name": "name_key",
    **_TIME_SORTS,
    "exampleCount": "example_count",
    "experimentCount": "experiment_count",
}
_EXAMPLE_SORTS = {"sequenceNumber": "sequence_number", **_TIME_SORTS}


@blueprint.operation("GET", "/datasets", "listDatasets")
def list_datasets(request: ApiRequest) -> Response:
    page = request.parse_page()
    sort = request.parse_sort(_DATASET_SORTS, Sort("serial", descending=True))
    matches = datasets.search_datasets(request.store, request.query.get("name"), sort, page)
    return request.build_page_response(matches, request.serializer.serialize_dataset)


@blueprint.operation("POST", "/datasets", "createDataset")
def create_dataset(request: ApiRequest) -> Response:
    dataset = request.store.create(Dataset, bodies.parse_new_dataset(request))
    return request.build_created_response(request.serializer.serialize_dataset(dataset), ".getDataset")


@blueprint.operation("GET", "/datasets/<id>", "getDataset")
def get_dataset(request: ApiRequest, id: str) -> Json:
    return request.serializer.serialize_dataset(request.store.get(Dataset, id))


@blueprint.operation("PATCH", "/datasets/<id>", "updateDataset")
def update_dataset(request: ApiRequest, id: str) -> Json:
    changes = bodies.parse_dataset_patch(request)
    return request.serializer.serialize_dataset(request.store.update(request.store.get(Dataset, id), changes))


@blueprint.operation("DELETE", "/datasets/<id>", "deleteDataset")
def delete_dataset(request: ApiRequest, id: str) -> Response:
    datasets.delete_dataset(request.store, request.store.get(Dataset, id))
    return NO_CONTENT


@blueprint.operation("GET", "/datasets/<datasetId>/examples", "listExamples")
def list_examples(request: ApiRequest, dataset_id: str) -> Response:
    page = request.parse_page()
    sort = request.parse_sort(_EXAMPLE_SORTS, Sort("sequence_number", descending=False))
    dataset = request.store.get(Dataset, dataset_id)
    matches = datasets.search_examples(request.store, dataset, request.query.get("content"), sort, page)
    return request.build_page_response(matches, request.serializer.serialize_example)


@blueprint.operation("POST", "/datasets/<datasetId>/examples", "createExample")
def create_example(request: ApiRequest, dataset_id: str) -> Response:
    values = bodies.parse_new_example(request, dataset_id)
    example = datasets.add_example(request.store, request.store.get(Dataset, dataset_id), values)
    return request.build_created_response(request.serializer.serialize_example(example), ".getExample")


@blueprint.operation(ACTION, "/datasets/<datasetId>/examples/import", "importExamples", scope="create", draft=True)
def import_examples(request: ApiRequest, dataset_id: str) -> Json:
    content_type = request.context.request.headers.get("Content-Type", "").lower()
    if request.is_v1 and not content_type.startswith("multipart/"):
        is_json, content = JSON in content_type, read_request_body(request.context.request)
    else:
        upload = request.read_upload()
        if not (name := (upload.filename or "").lower()).endswith((".csv", ".json")):
            raise InvalidInputError.from_field("file", "must have a filename that ends in .csv or .json")
        is_json, content = name.endswith(".json"), upload.read()
    dataset = request.store.get(Dataset, dataset_id)
    rows = imports.parse_json_examples(content) if is_json else imports.parse_csv_examples(content)
    return datasets.import_examples(request.store, dataset, rows)._asdict()


@blueprint.operation("GET", "/datasets/<datasetId>/examples/export", "exportExamples", draft=True)
def export_examples(request: ApiRequest, dataset_id: str) -> Response:
    is_json = request.parse_choice("format", ("csv", "json")) == "json"
    stem = f"dataset-{dataset_id}-examples"
    examples = datasets.list_examples(request.store, request.store.get(Dataset, dataset_id).id)
    if not is_json:
        return build_attachment_response(exports.export_examples_csv(examples), f"{stem}.csv", "text/csv")
    rows = map(request.serializer.serialize_exported_example, examples)
    return build_attachment_response(encode_indented_rows(rows), f"{stem}.json", JSON)


@blueprint.operation("GET", "/examples/<id>", "getExample")
def get_example(request: ApiRequest, id: str) -> Json:
    return request.serializer.serialize_example(request.store.get(Example, id))


@blueprint.operation("PATCH", "/examples/<id>", "updateExample")
def update_example(request: ApiRequest, id: str) -> Json:
    changes = bodies.parse_example_patch(request, id)
    example = datasets.update_example(request.store, request.store.get(Example, id), changes)
    return request.serializer.serialize_example(example)


@blueprint.operation("DELETE", "/examples/<id>", "deleteExample")
def delete_example(request: ApiRequest, id: str) -> Response:
    datasets.delete_example(request.store, request.store.get(Example, id))
    return NO_CONTENT


def _upload_file(role: files.Role, request: ApiRequest, example_id: str) -> Json:
    if request.context.request.too_large:
        raise files.build_size_error()
    upload = request.read_upload("description")
    example = request.store.get(Example, example_id)
    name, content = (upload.filename or "").rstrip("/").rpartition("/")[2], upload.read()
    if not rules.is_filename(name):
        raise InvalidInputError.from_field("file", "must have a filename that is not reserved and has no '..' or slash")
    new_file = NewFile(name, content, file_records.resolve_upload_type(name, upload.content_type or ""))
    file = files.attach_file(request.store, example, role, new_file, count_versions=request.is_v1)
    return request.serializer.serialize_example_file(file)


def _delete_file(role: files.Role, request: ApiRequest, example_id: str) -> Response:
    files.detach_file(request.store, request.store.get(Example, example_id), role)
    return NO_CONTENT


def _get_file(role: files.Role, request: ApiRequest, example_id: str, filename: str) -> Response:
    return request.build_file_response(
        lambda: [getattr(request.store.get(Example, example_id), role)], filename, "EvalExampleArtifact"
    )


for _role_name, _role in files.ROLES.items():
    _path, _name = f"/examples/<exampleId>/{_role_name.lower()}Artifact", f"Example{_role_name}Artifact"
    blueprint.operation(ACTION, _path, f"upload{_name}", scope="create", draft=True)(partial(_upload_file, _role))
    blueprint.operation("DELETE", _path, f"delete{_name}", draft=True)(partial(_delete_file, _role))
    blueprint.redirect_to_trailing_slash(_path)
    blueprint.operation("GET", f"{_path}/<rest:filename>", f"get{_name}", draft=True, reads_one=True)(
        partial(_get_file, _role)
    )
