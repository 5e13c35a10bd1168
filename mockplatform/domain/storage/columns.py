"""Column types, and the columns of a table whose rows are read as records."""

from collections.abc import Callable, Iterator
from enum import Enum
from types import NoneType, UnionType
from typing import Any, get_args

import msgspec
import sqlalchemy
from sqlalchemy import Boolean, Column, Dialect, Double, Integer, String
from sqlalchemy.types import UserDefinedType

from mockplatform.domain.types.records import Record

_ENCODER = msgspec.json.Encoder()
_SCALAR_TYPES: dict[Any, Any] = {str: String, int: Integer, float: Double, bool: Boolean}


def encode_column_value(value: object) -> str | None:
    """Encode `value` as a `TypedJson` column stores it."""
    return None if value is None else _ENCODER.encode(value).decode()


class TypedJson(UserDefinedType[Any]):
    """A column that stores a value of `value_type` as JSON text."""

    cache_ok = True

    def __init__(self, value_type: Any) -> None:
        self.value_type = value_type

    def get_col_spec(self, **options: Any) -> str:
        return "TEXT"

    def bind_processor(self, dialect: Dialect) -> Callable[[Any], str | None]:
        return encode_column_value

    def result_processor(self, dialect: Dialect, coltype: object) -> Callable[[Any], Any]:
        decode = msgspec.json.Decoder(self.value_type).decode
        return lambda text: text and decode(text)


def build_enum_type(enum_class: type[Enum]) -> sqlalchemy.Enum:
    """Return a column type that stores the values of `enum_class`, not its member names."""
    return sqlalchemy.Enum(enum_class, values_callable=lambda members: [member.value for member in members])


def build_columns(record_type: type[Record]) -> Iterator[Column[Any]]:
    """Yield one column for each field of `record_type`. A field that is not a scalar or an enum is stored as JSON."""
    for field in msgspec.structs.fields(record_type):
        value_type, *other_types = get_args(field.type) if isinstance(field.type, UnionType) else [field.type]
        is_enum = isinstance(value_type, type) and issubclass(value_type, Enum)
        column_type = build_enum_type(value_type) if is_enum else _SCALAR_TYPES.get(value_type, TypedJson(value_type))
        yield Column(field.name, column_type, nullable=NoneType in other_types)
