"""Deterministic UUIDv7 ids: the same input gives the same id."""

import re
from hashlib import blake2b

UUID_PATTERN = re.compile(r"[0-9a-f]{8}-[0-9a-f]{4}-[0-9a-f]{4}-[0-9a-f]{4}-[0-9a-f]{12}")


def hash_text(text: str) -> str:
    return blake2b(text.encode(), digest_size=9).hexdigest()


def derive_id(millis: int, source: str) -> str:
    """Return the id with the timestamp `millis` and the hash of `source` as its random bits."""
    time = f"{millis:012x}"
    return _format_uuid(f"{time[:8]}-{time[8:]}", hash_text(source))


def derive_child_id(parent: str, source: str) -> str:
    """Return an id with the timestamp of `parent` and the hash of `parent` and `source` as its random bits."""
    return _format_uuid(parent[:13], hash_text(f"{parent}/{source}"))


def _format_uuid(time: str, bits: str) -> str:
    return f"{time}-7{bits[:3]}-8{bits[3:6]}-{bits[6:]}"
