"""Builds responses that contain an item, a file or a long JSON array."""

import io
import re
from collections.abc import Iterable
from itertools import batched, starmap
from typing import Any
from urllib.parse import quote

import msgspec

from mockplatform.domain.types import file_records
from mockplatform.domain.types.records import Json
from mockplatform.json_codec import encode_json
from mockplatform.sandbox.messages import JSON, NOSNIFF, Response

_HEADER_TOKEN = re.compile(r"[!#$%&'*+\-.0-9A-Z^_`a-z{|}~]+")
_BATCH_SIZE = 500


def build_item_response(data: Json, status: int = 200) -> Response:
    return Response(b'{"data":%b}\n' % encode_json(data), status, [("Content-Type", JSON)])


def build_attachment_response(content: bytes, filename: str, mime_type: str) -> Response:
    """Build a file download. `filename` is encoded as in Go, so that it cannot corrupt the header."""
    if _HEADER_TOKEN.fullmatch(filename):
        name = f"filename={filename}"
    elif filename.isascii() and filename.isprintable():
        name = 'filename="{}"'.format(re.sub(r'(["\\])', r"\\\1", filename))
    else:
        name = "filename*=utf-8''" + quote(filename, safe="!#$&+^`{|}")
    mime_type = mime_type if mime_type.isascii() and mime_type.isprintable() else ""
    headers = [("Content-Type", mime_type or file_records.BINARY_TYPE), ("Content-Disposition", f"attachment; {name}")]
    return Response(content, 200, [*headers, NOSNIFF])


def encode_indented_rows(rows: Iterable[Json]) -> bytes:
    """Encode an indented array of objects. Unlike `encode_json_array`, it does not reformat a `msgspec.Raw` member."""

    def encode_member(key: str, value: Any) -> bytes:
        text = bytes(value) if isinstance(value, msgspec.Raw) else encode_json(value, indent=True)
        return b"\n    %b: %b" % (encode_json(key), text.replace(b"\n", b"\n    "))

    objects = b",".join(b"\n  {%b\n  }" % b",".join(starmap(encode_member, row.items())) for row in rows)
    return b"[%b\n]\n" % objects if objects else b"[]\n"


def encode_json_array(
    items: Iterable[Any], *, prefix: bytes = b"", suffix: bytes = b"", indented: bool = False
) -> bytes:
    """Encode `items` in batches, which limits memory use and lets other threads run."""
    closing = b"\n]" if indented else b"]"
    buffer = io.BytesIO()
    separator = b""
    buffer.write(prefix + b"[")
    for batch in batched(items, _BATCH_SIZE, strict=False):
        without_brackets = memoryview(encode_json(batch, indent=indented))[1 : -len(closing)]
        buffer.writelines((separator, without_brackets))
        separator = b","
    buffer.write((closing if separator else b"]") + suffix)
    return buffer.getvalue()
