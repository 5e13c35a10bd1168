"""Encodes documents as JSON, with ISO times, and with attachments inline or as paths."""

from base64 import b64encode
from collections.abc import Callable, Iterable

import msgspec

from mockplatform.domain import times
from mockplatform.domain.types.records import Json
from mockplatform.json_codec import encode_json
from mockplatform.seeds.format import schemas
from mockplatform.seeds.format.fields import Millis, get_content

FileWriter = Callable[[bytes, str], Json]
"""Takes a file's content and name, and returns its `path`, `content` or `base64` entry."""


def encode_documents(documents: Iterable[Json], write_file: FileWriter) -> bytes:
    values = [_convert_files(document, write_file) for document in documents]
    encoder = msgspec.json.Encoder(
        enc_hook=lambda value: times.format_iso(value) if type(value) is Millis else str(value)
    )
    return encode_json(msgspec.Raw(encoder.encode(values)))


def encode_inline(documents: Iterable[Json]) -> bytes:
    def write_file(content: bytes, _: str) -> Json:
        try:
            return {"content": content.decode()}
        except UnicodeDecodeError:
            return {"base64": b64encode(content).decode()}

    return encode_documents(documents, write_file)


def _convert_files(document: Json, write_file: FileWriter) -> Json:
    def convert_file(entry: Json | None) -> Json | None:
        if not entry or not entry.keys() & {"content", "base64"}:
            return entry
        metadata = {key: value for key, value in entry.items() if key not in ("content", "base64")}
        return metadata | write_file(get_content(entry), entry["filename"])

    spec = dict(document["spec"])
    if "examples" in spec:
        spec["examples"] = [
            example | {key: convert_file(example[key]) for key in schemas.ROLES if key in example}
            for example in spec["examples"]
        ]
    if "trials" in spec:
        spec["trials"] = [
            trial | {"artifacts": list(map(convert_file, trial["artifacts"]))} if "artifacts" in trial else trial
            for trial in spec["trials"]
        ]
    return document | {"spec": spec}
