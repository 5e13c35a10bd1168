"""The base class of the value types, including those in the database's JSON columns."""

from typing import Any

import msgspec

Json = dict[str, Any]
"""A JSON object without a static type: free-form data, or a serialized document."""


class Record(msgspec.Struct, frozen=True, omit_defaults=True, gc=False):
    """An immutable value with named fields. `msgspec.structs.replace` gives a changed copy."""


def serialize_record(record: Record | None) -> Any:
    """Return `record` as dicts and lists, without the fields that have their defaults."""
    return msgspec.json.decode(msgspec.json.encode(record))
