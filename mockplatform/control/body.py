"""Reads the body of a control request."""

from typing import Any

from mockplatform.api.request import read_request_body
from mockplatform.sandbox.messages import decode_json_body
from mockplatform.server.context import context


def read_raw_body() -> bytes:
    return read_request_body(context.request)


def read_json_body() -> Any:
    """Decode the body as JSON whatever its content type, so that `curl -d` works. No body is an empty object."""
    return decode_json_body(read_raw_body().strip() or b"{}")
