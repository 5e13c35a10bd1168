"""An API request as a handler receives it: its parameters, its body, and the envelopes of its response."""

import re
from collections.abc import Callable, Collection, Mapping, Sequence
from typing import Any
from urllib.parse import parse_qsl

from werkzeug.datastructures import FileStorage, MultiDict

from mockplatform.api import multipart
from mockplatform.api.bodies.decoding import Struct, decode_body
from mockplatform.api.responses import build_attachment_response, build_item_response, encode_json_array
from mockplatform.domain import ids, limits
from mockplatform.domain.definitions import files
from mockplatform.domain.errors import (
    InvalidInputError,
    MalformedInputError,
    MalformedParameterError,
    PayloadTooLargeError,
)
from mockplatform.domain.storage.store import ALL_ITEMS, Page, PageRequest, Sort, Store
from mockplatform.domain.types.records import Json
from mockplatform.json_codec import encode_json
from mockplatform.sandbox.messages import JSON, Request, Response
from mockplatform.serialization.serializer import ApiSerializer
from mockplatform.server.context import RequestContext
from mockplatform.server.gateway import get_body_limit

DEFAULT_PAGE_SIZE = 20
MAX_PAGE_NUMBER = 1_000_000

_INTEGER = re.compile(r"([+-]?)0*([0-9]{1,19})")
_INVALID_IN_QUERY = re.compile(r";|%(?![0-9A-Fa-f]{2})")
_GZIP_SIGNATURE = b"\x1f\x8b"


def read_request_body(request: Request) -> bytes:
    """Return the body of `request`, or raise if it is too large or compressed."""
    if request.too_large:
        raise PayloadTooLargeError(f"The request body is larger than {get_body_limit(request.path) >> 20} MiB.")
    if request.body.startswith(_GZIP_SIGNATURE):
        raise MalformedInputError(
            "The body is compressed with gzip, which the API does not read. Send it uncompressed."
        )
    return request.body


class ApiRequest:
    """One request to the API, with its open transaction and the serializer of its version."""

    def __init__(self, context: RequestContext, store: Store, serializer: ApiSerializer) -> None:
        self.context, self.store, self.serializer = context, store, serializer
        self.version, self.is_v1 = serializer.version, serializer.is_v1
        self._parameters = _parse_query(context.request.query)
        self.query = {key: value for key, value in self._parameters.items() if value}

    def get_filters(self, *names: str) -> dict[str, str]:
        return {name: self.query[name] for name in names if name in self.query}

    def parse_uuid(self, name: str, text: str) -> str:
        """Parse the value `text` of the path or query parameter `name`. Only v1 accepts upper case."""
        text = text.lower() if self.is_v1 else text
        if not ids.UUID_PATTERN.fullmatch(text):
            raise MalformedInputError.from_parameter(name, "must be a UUID in canonical form")
        return text

    def parse_choice(self, name: str, choices: Collection[str]) -> str | None:
        if (text := self.query.get(name)) and text not in choices:
            raise InvalidInputError.from_field(name, f"must be {' or '.join(choices)}")
        return text

    def _parse_integers(self, **ranges: tuple[int, int]) -> list[int | None]:
        """Parse query parameters as Go does. All errors are reported, and a malformed value determines the status."""
        values: list[int | None] = []
        details, is_malformed = {}, False
        for name, (low, high) in ranges.items():
            text = self.query.get(name)
            values.append(value := _parse_int64(text) if text else None)
            if text and value is None:
                details[name], is_malformed = ["must be an integer"], True
            elif value is not None and not low <= value <= high:
                details[name] = [f"must be from {low} to {high}"]
        if details:
            raise (MalformedParameterError if is_malformed else InvalidInputError).from_details(details)
        return values

    def parse_page(self, *, unpaged_in_v1: bool = False) -> PageRequest:
        """Parse the paging parameters. With `unpaged_in_v1`, v1 returns all items unless one is set."""
        number, size = self._parse_integers(pageNumber=(1, MAX_PAGE_NUMBER), pageSize=(1, limits.MAX_PAGE_SIZE))
        size = size or self.context.settings.page_size
        if unpaged_in_v1 and self.is_v1 and not (number or size):
            return ALL_ITEMS
        return PageRequest(number or 1, size or DEFAULT_PAGE_SIZE)

    def parse_sort(self, attributes: Mapping[str, str], default: Sort) -> Sort:
        if "sort" not in self.query:
            return default
        if len(self._parameters.getlist("sort")) > 1:
            raise InvalidInputError.from_field("sort", "must occur only once")
        if not (match := re.fullmatch(r"([^:]+)(?::(asc|desc))?", self.query["sort"])):
            raise MalformedInputError.from_parameter("sort", "must be FIELD, FIELD:asc or FIELD:desc")
        if match[1] not in attributes:
            raise InvalidInputError.from_field("sort", f"must name one of {', '.join(attributes)}")
        return Sort(attributes[match[1]], descending=match[2] == "desc")

    def read_body(self, shape: Struct, *, optional_in_v1: bool = False, keep_nulls: bool = False) -> Json:
        raw = read_request_body(self.context.request)
        if optional_in_v1 and self.is_v1 and not raw.strip():
            return {}
        return decode_body(raw, shape, keep_nulls=keep_nulls)

    def read_patch(self, shape: Struct) -> Json:
        """Decode the body of a PATCH, in which null differs from an absent field."""
        return self.read_body(shape, optional_in_v1=True, keep_nulls=True)

    def read_upload(self, *optional_parts: str) -> FileStorage:
        """Return the part named `file` of the multipart body, which may also have `optional_parts`."""
        if self.context.request.too_large:
            raise PayloadTooLargeError.from_details({"file": [f"is larger than {limits.MAX_JSON_BYTES >> 20} MiB"]})
        return multipart.read_file_part(read_request_body(self.context.request), optional_parts)

    def build_created_response(self, data: Json, endpoint: str, status: int = 201, **path_values: str) -> Response:
        """Build a response whose Location header is the URL of `data` at `endpoint`."""
        location = self.context.url_for(endpoint, id=data["id"], **path_values)
        return build_item_response(data, status).with_headers(("Location", location))

    def build_page_response[T](self, page: Page[T], serialize: Callable[[T], Any], status: int = 200) -> Response:
        number, size = page.request.number, page.request.size or page.count
        pages = -(-page.count // size) if size else 0
        self.context.next_page = next_page = number + 1 if number < pages else None
        meta = {"pageNumber": number, "count": page.count, "pageSize": size, "nextPage": next_page, "totalPages": pages}
        suffix = b',"meta":%b}\n' % encode_json({"pagination": meta})
        body = encode_json_array(map(serialize, page.items), prefix=b'{"data":', suffix=suffix)
        return Response(body, status, [("Content-Type", JSON)])

    def build_list_response[T](self, items: Sequence[T], page: PageRequest, serialize: Callable[[T], Any]) -> Response:
        return self.build_page_response(Page.from_sequence(items, page), serialize)

    def build_file_response(self, load_records: Callable[[], list[Any]], filename: str, label: str) -> Response:
        """Build the download of `filename`. `?version` is validated before `load_records` can raise NotFoundError."""
        (version,) = self._parse_integers(version=(0, 2**63 - 1))
        file, content = files.download_file(self.store, load_records(), filename, version, label)
        return build_attachment_response(content, filename, file.mime_type)


def _parse_query(query: str) -> MultiDict[str, str]:
    """Parse a query string as Go does, which ignores a pair that has a semicolon or an invalid percent escape."""
    pairs = (pair for pair in query.split("&") if not _INVALID_IN_QUERY.search(pair))
    return MultiDict(parse_qsl("&".join(pairs), keep_blank_values=True))


def _parse_int64(text: str) -> int | None:
    value = int(match[1] + match[2]) if (match := _INTEGER.fullmatch(text)) else None
    return value if value is not None and -(2**63) <= value < 2**63 else None
