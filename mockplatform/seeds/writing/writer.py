"""Writes documents to a seed directory atomically."""

import os
import re
import sys
from collections.abc import Iterator, Sequence
from contextlib import ExitStack, contextmanager
from hashlib import sha256
from itertools import groupby
from pathlib import Path
from typing import Any
lazy import fcntl

import yaml

from mockplatform.domain.types.records import Json
from mockplatform.errors import UserError
from mockplatform.json_codec import decode_json
from mockplatform.seeds.diagnostics import ParseError
from mockplatform.seeds.format import encoding
from mockplatform.seeds.reading import directory, syntax
from mockplatform.seeds.writing.replacement import MANIFEST, Replacement, read_manifest

MAX_YAML_BYTES = 100_000
"""A larger document is written as JSON, which is read many times as fast."""


class _Dumper(yaml.CSafeDumper):
    def ignore_aliases(self, data: Any) -> bool:
        return True


_Dumper.add_implicit_resolver("tag:yaml.org,2002:float", re.compile(rf"(?:{syntax.LITERAL.pattern})\Z"), None)
_Dumper.add_representer(
    str, lambda dumper, text: dumper.represent_scalar("tag:yaml.org,2002:str", text, "|" if "\n" in text else None)
)


def check_directory(target: Path, *, force: bool) -> None:
    """Clean up after a killed write, and reject a non-empty `target` without `force`. Call it before slow work."""
    try:
        if target.exists():
            with _lock_directory(target):
                _prepare_directory(target, force=force)
    except OSError as error:
        raise UserError(f"Cannot write to {target}: {error.strerror}.") from None


def write_seed(
    documents: Sequence[Json], target: Path, *, force: bool, max_yaml_bytes: int = MAX_YAML_BYTES
) -> list[Path]:
    """Replace the seed that was written to `target`. Return the other document files there, which load with it."""
    check_directory(target, force=force)
    contents = dict(_render_files(documents, max_yaml_bytes))
    if sum(map(len, contents.values())) > directory.MAX_BYTES:
        raise UserError(f"The seed would exceed the limit of {directory.MAX_BYTES >> 20} MiB, so nothing was written.")
    contents[MANIFEST] = "".join(f"{name}\n" for name in contents).encode()
    try:
        target.mkdir(parents=True, exist_ok=True)
        with _lock_directory(target):
            _prepare_directory(target, force=force)  # again, since another command may have written there meanwhile
            return _replace_files(target, contents)
    except (OSError, ParseError) as error:
        cause = getattr(error, "strerror", error)
        raise UserError(f"Cannot write to {target}: {cause}. Nothing has changed there.") from None


@contextmanager
def _lock_directory(target: Path) -> Iterator[None]:
    """Lock `target`, so that a concurrent write is not rolled back as a killed one."""
    with ExitStack() as stack:
        if sys.platform != "win32":
            descriptor = os.open(target, os.O_RDONLY)
            stack.callback(os.close, descriptor)
            try:
                fcntl.flock(descriptor, fcntl.LOCK_EX | fcntl.LOCK_NB)
            except BlockingIOError:
                raise UserError(f"Another command is writing to {target}. Nothing has changed there.") from None
            except OSError:
                pass  # some network file systems cannot lock a directory
        yield


def _prepare_directory(target: Path, *, force: bool) -> None:
    Replacement(target).clean_up()
    if any(target.iterdir()) and not force:
        raise UserError(f"{target} is not empty. Add --force to replace the seed that was written there.")


def _replace_files(target: Path, contents: dict[str, bytes]) -> list[Path]:
    old = {*read_manifest(target / MANIFEST), *contents}
    paths = directory.SeedDirectory(target).list_document_files()
    others = [path for path in paths if path.relative_to(target).as_posix() not in old]
    if others:  # they may refer to the files that were attached before
        old = {name for name in old if name in contents or "/" not in name}
    Replacement(target).run(contents, old)
    return others


def _render_files(documents: Sequence[Json], max_yaml_bytes: int) -> Iterator[tuple[str, bytes]]:
    """Yield the name and content of each file. Names are numbered, because a seed is read in sorted order."""

    def get_file_stem(document: Json) -> str:
        kind = document["kind"]
        return f"{kind}-{_sanitize_file_name(document['name'])}" if kind in ("dataset", "run") else f"{kind}s"

    def add_attachment(content: bytes, filename: str) -> Json:
        """Add an attachment under a content-addressed path, so that `filename` cannot escape the directory."""
        path = f"files/{sha256(content).hexdigest()[:16]}/{_sanitize_file_name(filename)}"
        attachments[path] = content
        return {"path": path}

    attachments: dict[str, bytes] = {}
    digits = max(len(str(len(documents))), 3)
    for number, (name, file_documents) in enumerate(groupby(documents, get_file_stem), 1):
        raw = encoding.encode_documents(file_documents, add_attachment)
        if len(raw) > max_yaml_bytes:
            # Inside a string a quote is escaped, so this breaks lines only between the entries of a list.
            for start in (b'{"example":', b'{"sequenceNumber":'):
                raw = raw.replace(start, b"\n" + start)
            yield f"{number:0{digits}}-{name}.json", raw + b"\n"
        else:
            options: Json = {"sort_keys": False, "allow_unicode": True, "width": 120}
            text = str(yaml.dump_all(decode_json(raw), Dumper=_Dumper, **options))
            yield f"{number:0{digits}}-{name}.yaml", text.encode()
    yield from attachments.items()


def _sanitize_file_name(name: str) -> str:
    """Convert `name` to a portable file name. Windows reserves device names, with any extension."""
    plain = re.sub(r"[^a-z0-9_.]+", "-", name.lower())[-60:].strip(".-") or "unnamed"
    return re.sub(r"^(?=(?:con|prn|aux|nul|com\d|lpt\d)(?:\.|$))", "_", plain)
