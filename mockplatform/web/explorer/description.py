"""The OpenAPI descriptions as the explorer shows them. The files themselves are never changed."""

from functools import cache
from importlib.resources import files

import yaml

from mockplatform.domain.types.records import Json
from mockplatform.web.explorer.examples import BODY_FIELDS, ExampleValues
lazy from mockplatform.contract import spec

_METHODS = ("get", "post", "put", "patch", "delete")
_DESTRUCTIVE_NAMES = frozenset({
    "cancelRun", "disconnectToolAuth", "uploadExampleInputArtifact", "uploadExampleExpectedArtifact",
    "setWatchlist", "replaceSeed",
})  # fmt: skip
"""The operations that discard data, besides every DELETE and every PATCH of a record."""
_POLL_SOURCES = {
    "getRun": "triggerExperiment",
    "getOperationV2": "triggerExperimentV2",
    "getRunGroupV2": "triggerExperimentV2",
    "getGenerationV2": "generateDatasetV2",
    "getDatasetOperationV2": "generateExamplesV2",
}
"""For each polled operation, the operation whose response supplies its ids through an OpenAPI link."""
_POLLING_ADVICE = {
    "triggerExperiment": "`getRun`, until its `status` is neither `pending` nor `running`.",
    "triggerExperimentV2": "`getOperationV2`, until its `status` is neither `pending` nor `inProgress`.",
}
_MANUAL_ID_NOTES = {
    "getRunV2": "Copy a run's id from the response of `getRunGroupV2`.",
    "finishGeneration": "Copy the id from the response of `generateDatasetV2` or `generateExamplesV2`.",
}
_NO_VALUE_NOTE = "No example: the server has no suitable data, or the page was loaded without a token."
_DESTRUCTIVE_NOTE = "No example, because this operation deletes or overwrites data."


def load_platform_api(served_version: str) -> Json:
    """Return openapi.yaml without the API version that the server does not serve."""
    document = spec.load_document()
    absent = {"v1": "v2", "v2": "v1"}.get(served_version)
    return document | {
        "tags": [tag for tag in document["tags"] if tag["name"].split()[0] != absent],
        "paths": {path: item for path, item in document["paths"].items() if not path.startswith(f"/api/{absent}/")},
    }


@cache
def load_control_api() -> Json:
    document: Json = yaml.load((files("mockplatform.control") / "openapi.yaml").read_bytes(), yaml.CSafeLoader)
    return document


def build_served_description(document: Json, server: str, values: ExampleValues) -> Json:
    """Return a copy of `document` for `server`, with examples from `values`."""
    paths = {
        path: {method: _build_operation(document, path, method, values) for method in item if method in _METHODS}
        for path, item in document["paths"].items()
    }
    return document | {"servers": [{"url": server}], "paths": paths}


def _build_operation(document: Json, path: str, method: str, values: ExampleValues) -> Json:
    """Return the operation with its path's parameters copied in, since Swagger UI loses those on a deep link."""
    item = document["paths"][path]
    operation: Json = dict(item[method])
    operation_id = operation["operationId"]
    name = operation_id.removesuffix("V2")
    has_id = "{" in path
    is_destructive = method == "delete" or (method == "patch" and has_id) or name in _DESTRUCTIVE_NAMES
    note = _DESTRUCTIVE_NOTE if is_destructive else _get_id_source_note(operation_id)

    operation["parameters"] = []
    for declared in (*item.get("parameters", ()), *item[method].get("parameters", ())):
        parameter = _resolve_reference(document, declared)
        if parameter["in"] == "path":
            collection = path.partition(f"/{{{parameter['name']}}}")[0].rpartition("/")[2]
            example = None if note else values.get_value(name, collection)
            parameter = {key: value for key, value in parameter.items() if key != "example"}
            parameter = parameter | {"example": example} if example else _append_note(parameter, note or _NO_VALUE_NOTE)
        operation["parameters"].append(parameter)

    if "requestBody" in operation:
        body = _resolve_reference(document, operation["requestBody"])
        is_blanked = is_destructive and not has_id
        operation["requestBody"] = (
            _clear_body(body, _DESTRUCTIVE_NOTE) if is_blanked else _fill_body(document, body, name, values)
        )
    if accepted := operation["responses"].get("202"):
        links = {key: link for key, link in accepted["links"].items() if link["operationId"] in _POLL_SOURCES}
        operation["responses"] = operation["responses"] | {"202": accepted | {"links": links}}
    if advice := _POLLING_ADVICE.get(operation_id):
        operation = _append_note(operation, f"**What to poll:** {advice} Executing this fills in the id there.")
    return operation


def _get_id_source_note(operation_id: str) -> str | None:
    """Return where the ids of `operation_id` come from, or None if they come from the server's data."""
    if source := _POLL_SOURCES.get(operation_id):
        return f"Filled in when you execute `{source}`, unless you have typed a value."
    return _MANUAL_ID_NOTES.get(operation_id)


def _fill_body(document: Json, body: Json, operation_name: str, values: ExampleValues) -> Json:
    """Return `body` with the server's values in its schema's example, or with no example if a value is missing."""
    media = body["content"].get("application/json")
    examples = media and _resolve_reference(document, media["schema"]).get("examples")
    if not examples:
        return body
    fields = {key: values.get_value(operation_name, key) for key in BODY_FIELDS.intersection(examples[0])}
    if not all(fields.values()):
        return _clear_body(body, _NO_VALUE_NOTE)
    return body | {"content": body["content"] | {"application/json": media | {"example": examples[0] | fields}}}


def _clear_body(body: Json, note: str) -> Json:
    """Return `body` with empty examples. Without an `example`, Swagger UI would generate one from the schema."""
    content = {media_type: media | {"example": ""} for media_type, media in body["content"].items()}
    return _append_note(body, note) | {"content": content}


def _append_note(node: Json, note: str) -> Json:
    return node | {"description": f"{node.get('description', '')}\n\n{note}".strip()}


def _resolve_reference(document: Json, node: Json) -> Json:
    if "$ref" not in node:
        return node
    section, name = node["$ref"].split("/")[-2:]
    component: Json = document["components"][section][name]
    return component
