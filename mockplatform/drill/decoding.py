"""Decodes a client's output files: SQLite databases and zip, gzip and tar archives are read as data."""

import gzip
import sqlite3
import tarfile
import zipfile
import zlib
from collections.abc import Iterator, Mapping
from contextlib import closing, suppress
from io import BytesIO
from pathlib import Path
from typing import IO, Any

from mockplatform.drill.prerequisites import create_temporary_directory
from mockplatform.json_codec import decode_json, encode_json

MEMBER_SEPARATOR = "!"
MAX_DECODED_BYTES = 64 << 20
MAX_MEMBERS = 10_000
_MAX_DEPTH = 3
_SQLITE_HEADER = b"SQLite format 3\0"
_SQLITE_SIDECARS = ("-wal", "-shm", "-journal")
_TABLES_QUERY = "SELECT name FROM pragma_table_list WHERE type IN ('table', 'virtual') AND name NOT GLOB 'sqlite_*'"
_COLUMNS_QUERY = "SELECT name, type = 'INTEGER' COLLATE NOCASE, pk FROM pragma_table_info(?)"
_DECODING_ERRORS = (
    OSError, EOFError, ValueError, RuntimeError, zlib.error, zipfile.BadZipFile, tarfile.TarError, sqlite3.Error
)  # fmt: skip


def decode_files(files: Mapping[str, bytes]) -> dict[str, bytes]:
    """Return `files` with each archive replaced by its members, and each database by its tables as JSON Lines.

    A member is named `FILE!MEMBER`, and a table `FILE!TABLE.jsonl`. A file that is corrupt, or that exceeds
    MAX_DECODED_BYTES or MAX_MEMBERS, is returned unchanged.
    """
    return _Decoder().decode_files(files, depth=0)


class _Decoder:
    """Decodes files within one budget of bytes and members. Exceeding it raises ValueError."""

    def __init__(self) -> None:
        self._remaining_bytes, self._remaining_members = MAX_DECODED_BYTES, MAX_MEMBERS

    def decode_files(self, files: Mapping[str, bytes], depth: int) -> dict[str, bytes]:
        databases = [name for name, content in files.items() if content.startswith(_SQLITE_HEADER)]
        sidecars = {name + suffix for name in databases for suffix in _SQLITE_SIDECARS}
        decoded: dict[str, bytes] = {}
        for name, content in files.items():
            if name in sidecars:
                continue
            members = None
            if depth < _MAX_DEPTH:
                with suppress(*_DECODING_ERRORS):
                    members = self._read_members(name, content, files.get(f"{name}-wal", b""))
            decoded |= {name: content} if members is None else self.decode_files(members, depth + 1)
        return decoded

    def _read_members(self, name: str, content: bytes, write_ahead_log: bytes) -> dict[str, bytes] | None:
        if content.startswith(_SQLITE_HEADER):
            entries = self._read_database(content, write_ahead_log)
        elif content.startswith((b"PK\3\4", b"PK\5\6")):
            entries = self._read_zip(content)
        elif content.startswith(b"\x1f\x8b"):
            member_name = Path(name.rpartition(MEMBER_SEPARATOR)[2]).stem
            entries = iter([(member_name, self._read_stream(gzip.GzipFile(fileobj=BytesIO(content))))])
        elif content.startswith(b"ustar", 257):
            entries = self._read_tar(content)
        else:
            return None
        members: dict[str, bytes] = {}
        for index, (member_name, member_content) in enumerate(entries):
            self._consume_budget(member_count=1)
            key = f"{name}{MEMBER_SEPARATOR}{member_name}"
            members[f"{key}{MEMBER_SEPARATOR}{index}" if key in members else key] = member_content
        return members

    def _read_zip(self, content: bytes) -> Iterator[tuple[str, bytes]]:
        with zipfile.ZipFile(BytesIO(content)) as archive:
            for member in archive.infolist():
                if member.compress_type not in (zipfile.ZIP_STORED, zipfile.ZIP_DEFLATED):
                    raise ValueError("zipfile does not bound the output of this compression method.")
                if not member.is_dir():
                    yield member.filename, self._read_stream(archive.open(member))

    def _read_tar(self, content: bytes) -> Iterator[tuple[str, bytes]]:
        with tarfile.open(fileobj=BytesIO(content), mode="r:") as archive:
            for member in archive:
                if member.isfile() and (stream := archive.extractfile(member)):
                    yield member.name, self._read_stream(stream)

    def _read_database(self, content: bytes, write_ahead_log: bytes) -> Iterator[tuple[str, bytes]]:
        """Read a copy, since opening a database applies its write-ahead log."""
        with create_temporary_directory() as directory:
            Path(directory, "copy").write_bytes(content)
            Path(directory, "copy-wal").write_bytes(write_ahead_log)
            with closing(sqlite3.connect(Path(directory, "copy"))) as connection:
                connection.setlimit(sqlite3.SQLITE_LIMIT_LENGTH, MAX_DECODED_BYTES)
                connection.text_factory = lambda value: value.decode(errors="backslashreplace")
                for (table,) in sorted(connection.execute(_TABLES_QUERY)):
                    yield from self._read_table(connection, table)

    def _read_table(self, connection: sqlite3.Connection, table: str) -> Iterator[tuple[str, bytes]]:
        """Yield each BLOB as a member, then the rows. A rowid column is omitted: it depends on the insertion order."""
        columns = connection.execute(_COLUMNS_QUERY, [table]).fetchall()
        has_single_key = len(columns) > 1 and sum(bool(key_index) for _, _, key_index in columns) == 1
        names = [name for name, is_integer, key_index in columns if not (has_single_key and is_integer and key_index)]
        query = f"SELECT {', '.join(map(_quote_identifier, names))} FROM {_quote_identifier(table)}"
        lines = []
        for row in connection.execute(query):
            record = {}
            for name, value in zip(names, row, strict=True):
                if isinstance(value, bytes):
                    self._consume_budget(byte_count=len(value))
                    yield f"{table}/{name}", value
                else:
                    record[name] = _parse_cell(value)
            lines.append(encode_json(record) + b"\n")
            self._consume_budget(byte_count=len(lines[-1]))
        yield f"{table}.jsonl", b"".join(lines)

    def _read_stream(self, stream: IO[bytes] | gzip.GzipFile) -> bytes:
        with stream:
            content = stream.read(max(self._remaining_bytes, 0) + 1)
        self._consume_budget(byte_count=len(content))
        return content

    def _consume_budget(self, byte_count: int = 0, member_count: int = 0) -> None:
        self._remaining_bytes -= byte_count
        self._remaining_members -= member_count
        if self._remaining_bytes < 0 or self._remaining_members < 0:
            raise ValueError("The decoded output exceeds MAX_DECODED_BYTES or MAX_MEMBERS.")


def _quote_identifier(name: str) -> str:
    return '"' + name.replace('"', '""') + '"'


def _parse_cell(value: Any) -> Any:
    """Parse a cell that contains a JSON object or list, so that its key order does not affect a comparison."""
    if isinstance(value, str) and value.startswith(("{", "[")):
        with suppress(ValueError):
            return decode_json(value)
    return value
