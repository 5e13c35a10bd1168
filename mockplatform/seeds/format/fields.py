"""The marshmallow fields that only seeds have, attached files among them."""

import base64
from collections.abc import Callable
from contextvars import ContextVar
from pathlib import Path, PurePosixPath
from typing import Any

from marshmallow import ValidationError

from mockplatform.domain import ids, limits, rules
from mockplatform.domain.types.records import Json
from mockplatform.seeds.diagnostics import ParseError
from mockplatform.validation.fields import NestedMapping, Number, Text, UnquotedScalar, Value
from mockplatform.validation.schema import LenientSchema

read_attachment: ContextVar[Callable[[str], tuple[Path, bytes]]] = ContextVar("read_attachment")
"""Reads a file that the current document refers to."""
_CONTENT_SOURCE_ERROR = "needs exactly one of path, content, base64"


class Millis(int):
    """Milliseconds since the epoch. The encoder writes this type as an ISO time."""


class SeedTime(rules.Time):
    def convert(self, value: Any) -> Millis:
        return value if isinstance(value, Millis) else Millis(super().convert(value))


class Id(Value[str]):
    def convert(self, value: Any) -> str:
        if isinstance(value, str) and ids.UUID_PATTERN.fullmatch(id := value.strip().lower()):
            return id
        raise ValidationError("must be a UUID, such as 01990000-0000-7000-8000-000000000001")


class Name(Text):
    def convert(self, value: Any) -> str:
        return rules.normalize_name(super().convert(value))


class Count(Number):
    def __init__(self, low: int = 0, high: int = limits.MAX_INTEGER) -> None:
        super().__init__(low, high, whole=True)


class ExampleReference(Value[int | str]):
    """An example's sequence number or its id."""

    _NUMBER = Count(1)

    def convert(self, value: Any) -> int | str:
        if isinstance(value, str) and ids.UUID_PATTERN.fullmatch(value.lower()):
            return value.lower()
        try:
            return int(self._NUMBER.convert(value))
        except ValidationError:
            raise ValidationError(f"must be an example's sequence number, from 1, or its id, not '{value}'") from None


class ScoreField(NestedMapping):
    """A score mapping, or its short form: a number or a choice's label."""

    _NUMBER = Number(0, 1)
    _LABEL = Text()

    def convert_short_form(self, value: Any) -> float | str:
        parsed = value.value if isinstance(value, UnquotedScalar) else value
        return self._NUMBER.convert(value) if type(parsed) in (int, float) else self._LABEL.convert(value)

    def _deserialize(self, value: Any, attr: Any, data: Any, *args: Any, **kwargs: Any) -> Any:
        return super()._deserialize(value, attr, data) if isinstance(value, dict) else self.convert_short_form(value)


class _Bytes(Value[bytes]):
    def convert(self, value: Any) -> bytes:
        return value if isinstance(value, bytes) else Text().convert(value).encode()


def _decode_base64(text: str) -> bytes:
    try:
        return base64.b64decode("".join(text.split()), validate=True)
    except ValueError:
        raise ValidationError("is not valid base64") from None


def get_content(file: Json) -> bytes:
    """Return the bytes of an inline file."""
    return _decode_base64(file["base64"]) if "base64" in file else _Bytes().convert(file["content"])


class FileMetadataSchema(LenientSchema):
    filename = Text(required=True, validate=rules.reject_blank)
    mimeType = Text()
    version = Count()
    size = Count()
    contentHash = Text()


class FileSchema(FileMetadataSchema):
    """A file with its content or path. A file whose content was deleted has only a `size`."""

    filename = Text(validate=rules.reject_blank)
    path = Text()
    content = _Bytes()
    base64 = Text(post_load=_decode_base64)


def _read_content(file: Json) -> Json:
    sources = len(file.keys() & {"path", "content", "base64"})
    if sources > 1 or (not sources and "size" not in file):
        raise ValidationError(_CONTENT_SOURCE_ERROR)
    if "base64" in file:
        file["content"] = file.pop("base64")
    if (path := file.pop("path", None)) is not None:
        file.setdefault("filename", PurePosixPath(path.replace("\\", "/")).name)
        try:
            _, file["content"] = read_attachment.get()(path)
        except ParseError as error:
            raise ValidationError(str(error)) from None
    if "filename" not in file:
        raise ValidationError("needs a filename")
    return file


def create_file_field(*checks: rules.Rule) -> NestedMapping:
    """Return a field for a file mapping or a path. It loads the bytes into `content`, and then applies `checks`."""
    return NestedMapping(
        FileSchema,
        pre_load=lambda value: {"path": value} if isinstance(value, str) else value,
        post_load=[_read_content, *checks],
    )


def validate_example_file(file: Json) -> Json:
    if "content" not in file:
        raise ValidationError(_CONTENT_SOURCE_ERROR)
    if len(file["content"]) > limits.MAX_FILE_BYTES:
        raise ValidationError(f"is larger than the platform's limit of {limits.MAX_FILE_BYTES} bytes")
    return file
