"""Decodes the multipart body of an upload or an import."""

import io
import re
from collections import Counter
from collections.abc import Collection

import flask
from werkzeug.datastructures import FileStorage
from werkzeug.exceptions import RequestEntityTooLarge
from werkzeug.formparser import FormDataParser
from werkzeug.http import parse_options_header

from mockplatform.domain.errors import InvalidInputError, MalformedInputError, NotMultipartError, UnknownFieldError

_FILE_REQUIRED = "is required, as a part with a filename"


class InMemoryRequest(flask.Request):
    """Keeps file parts in memory. Werkzeug would write large ones to a temporary directory, which may not exist."""

    def make_form_data_parser(self) -> FormDataParser:
        parser = super().make_form_data_parser()
        parser.stream_factory = lambda *args, **kwargs: io.BytesIO()
        return parser


def read_file_part(body: bytes, optional_parts: Collection[str]) -> FileStorage:
    """Return the part named `file` of the current request's `body`, which may also have `optional_parts`."""
    request = flask.request
    if request.mimetype != "multipart/form-data":
        raise NotMultipartError("The Content-Type must be multipart/form-data, with the file in a part named 'file'.")
    parser = request.make_form_data_parser()
    parser.silent = False
    try:
        _, form, files = parser.parse(io.BytesIO(body), request.mimetype, len(body), request.mimetype_params)
    except RequestEntityTooLarge:
        raise MalformedInputError("The multipart body has too many parts, or a field that is too long.") from None
    except ValueError as error:
        raise MalformedInputError(f"The multipart body cannot be parsed: {error}") from None
    part_counts = Counter(name for parts in (form, files) for name, _ in parts.items(multi=True))
    details = {}
    for name, count in part_counts.items():
        if name != "file" and name not in optional_parts:
            details[str(name)[:255]] = ["is not a part that this route accepts"]
        elif count > 1:
            details[name] = ["must occur only once"]
    if details:
        raise UnknownFieldError.from_details(details if "file" in files else {"file": [_FILE_REQUIRED]} | details)
    if "file" not in files:
        raise InvalidInputError.from_field("file", _FILE_REQUIRED)
    upload = files["file"]
    upload.filename = _parse_filename(upload.headers["Content-Disposition"])
    return upload


def _parse_filename(disposition: str) -> str | None:
    """Go treats a backslash as an escape only before punctuation, and keeps any other. Werkzeug would drop it."""
    escaped = re.sub(r"""(\\[()<>@,;:\\"/\[\]?=])|\\""", lambda match: match[1] or r"\\", disposition)
    return parse_options_header(escaped)[1].get("filename")
