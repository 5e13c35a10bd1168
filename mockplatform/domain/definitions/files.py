"""Attaching files to examples, and finding the bytes of a recorded file."""

from collections.abc import Iterable
from typing import Literal

from msgspec.structs import replace
from sqlalchemy import bindparam, delete, select

from mockplatform.domain import limits
from mockplatform.domain.errors import BusinessRuleError, NotFoundError
from mockplatform.domain.storage.models import Blob, Example
from mockplatform.domain.storage.store import Store
from mockplatform.domain.types.file_records import File, NewFile, is_text_file

Role = Literal["input_file", "expected_file"]
ROLES: dict[str, Role] = {"Input": "input_file", "Expected": "expected_file"}

_SELECT_CONTENT = select(Blob.content).where(Blob.location == bindparam("location"))


def build_size_error() -> BusinessRuleError:
    message = f"a file may have at most {limits.MAX_FILE_BYTES} bytes"
    return BusinessRuleError("EXAMPLE_ARTIFACT_TOO_LARGE", message, "file")


def attach_file(store: Store, example: Example, role: Role, upload: NewFile, *, count_versions: bool) -> File:
    """Replace the example's file for `role` with `upload`. Uploading an identical file has no effect."""
    file = upload.describe()
    if file.size_bytes > limits.MAX_FILE_BYTES:
        raise build_size_error()
    if role == "expected_file" and not is_text_file(file.filename, file.mime_type, upload.content):
        message = f"an expected file must be text, not {file.mime_type or 'binary data'}"
        raise BusinessRuleError("EXPECTED_ARTIFACT_NOT_TEXT", message, "file")
    current: File | None = getattr(example, role)
    if current and (current.filename, current.content_hash) == (file.filename, file.content_hash):
        return current
    detach_file(store, example, role)
    file = replace(file, location=store.allocate_id(), version=current.version + 1 if current and count_versions else 0)
    store.add(Blob(location=file.location, example_id=example.id, content=upload.content))
    setattr(example, role, file)
    return file


def detach_file(store: Store, example: Example, role: Role) -> None:
    if current := getattr(example, role):
        store.session.execute(delete(Blob).where(Blob.location == current.location))
        setattr(example, role, None)
    example.updated_at = store.now


def read_content(store: Store, file: File) -> bytes | None:
    """Return the content of `file`, or None if it has been replaced or removed."""
    store.transaction.flush()
    return store.execute(_SELECT_CONTENT, location=file.location).scalar()


def copy_file(store: Store, file: File) -> NewFile:
    """Return `file` with its content, as a file that can be stored again."""
    content = read_content(store, file)
    return NewFile(file.filename, content, file.mime_type, file.version, file.size_bytes, file.content_hash)


def download_file(
    store: Store, records: Iterable[File | None], filename: str, version: int | None, label: str
) -> tuple[File, bytes]:
    """Return the file `filename` among `records`, with its content: `version`, or else the highest version."""
    matches = [file for file in records if file and file.filename == filename and version in (None, file.version)]
    file = max(matches, key=lambda match: match.version, default=None)
    if file and (content := read_content(store, file)) is not None:
        return file, content
    raise NotFoundError(label, filename)
