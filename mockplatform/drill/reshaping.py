"""Backward-compatible changes to a JSON response, which a newer platform may make."""

from collections.abc import Callable
from typing import Any

from mockplatform.contract import spec
from mockplatform.contract.schemas import Node
from mockplatform.domain.types.records import Json
from mockplatform.json_codec import decode_json, encode_json
from mockplatform.sandbox.messages import JSON, Request, Response

UNKNOWN_FIELD_NAME = "addedByTheDrill"


def add_field(fields: Json) -> Json:
    return fields | {UNKNOWN_FIELD_NAME: UNKNOWN_FIELD_NAME}


def reverse_keys(fields: Json) -> Json:
    return dict(reversed(fields.items()))


def reverse_scores(fields: Json) -> Json:
    return fields | {"scores": fields["scores"][::-1]} if isinstance(fields.get("scores"), list) else fields


def reshape_response(response: Response, request: Request, reshape_object: Callable[[Json], Json]) -> Response:
    """Apply `reshape_object` to the objects of `response`. A download is unchanged: a client may save its bytes."""
    operation = spec.find_operation(request.method, request.path)
    message = operation.responses.get(str(response.status)) if operation else None
    if not message or JSON not in message.content or "Content-Disposition" in dict(response.headers):
        return response
    value = _reshape_value(decode_json(response.body, max_depth=400), message.content[JSON].flat, reshape_object)
    headers = [(name, text) for name, text in response.headers if name != "Content-Length"]
    return Response(encode_json(value) + b"\n", response.status, headers)


def _reshape_value(value: Any, schema: Node, reshape_object: Callable[[Json], Json]) -> Any:
    """Reshape the objects whose `schema` lists properties. A map such as summaryScores has data as its keys."""
    if isinstance(value, list):
        return [_reshape_value(item, schema.get("items", {}), reshape_object) for item in value]
    if not isinstance(value, dict):
        return value
    properties, others = schema.get("properties", {}), schema.get("additionalProperties")
    others = others if isinstance(others, dict) else {}
    fields = {key: _reshape_value(item, properties.get(key, others), reshape_object) for key, item in value.items()}
    return reshape_object(fields) if properties else fields
