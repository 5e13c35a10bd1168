import gzip
import sqlite3
import tarfile
import zipfile
from contextlib import closing
from io import BytesIO

import pytest

from mockplatform.drill import decoding
from mockplatform.drill.decoding import decode_files


def build_zip(members):
    with zipfile.ZipFile(buffer := BytesIO(), "w", zipfile.ZIP_DEFLATED) as archive:
        for name, content in members.items():
            archive.writestr(name, content)
    return buffer.getvalue()


def test_nested_archives_are_replaced_by_their_members():
    files = {"a.zip": build_zip({"rows.csv.gz": gzip.compress(b"1,2")}), "b.txt": b"text"}
    assert decode_files(files) == {"a.zip!rows.csv.gz!rows.csv": b"1,2", "b.txt": b"text"}


def test_a_compressed_tar_archive_is_replaced_by_its_members(tmp_path):
    (tmp_path / "rows.csv").write_bytes(b"1,2")
    with tarfile.open(fileobj=(buffer := BytesIO()), mode="w:gz") as archive:
        archive.add(tmp_path / "rows.csv", "rows.csv")
    assert decode_files({"a.tar.gz": buffer.getvalue()}) == {"a.tar.gz!a.tar!rows.csv": b"1,2"}


def test_a_database_is_read_with_its_write_ahead_log_and_without_rowids(tmp_path):
    with closing(sqlite3.connect(tmp_path / "db", autocommit=True)) as connection:
        connection.execute("PRAGMA journal_mode = WAL")
        connection.execute("CREATE TABLE results (serial INTEGER PRIMARY KEY, body TEXT, file BLOB)")
        connection.execute("""INSERT INTO results VALUES (7, '{"score": 1}', x'00ff')""")
        files = {path.name: path.read_bytes() for path in tmp_path.iterdir()}
    assert decode_files(files) == {"db!results/file": b"\0\xff", "db!results.jsonl": b'{"body":{"score":1}}\n'}


@pytest.mark.parametrize(
    "content",
    [
        gzip.compress(bytes(2000)),
        build_zip({"a": bytes(600), "b": bytes(600)}),
        build_zip(dict.fromkeys("abcdef", b"")),
        gzip.compress(b"truncated")[:-6],
        b"PK\3\4 corrupt",
        b"SQLite format 3\0 corrupt",
    ],
    ids=["large gzip", "large zip", "many members", "truncated gzip", "corrupt zip", "corrupt database"],
)
def test_a_file_that_is_corrupt_or_exceeds_a_limit_is_not_decoded(monkeypatch, content):
    monkeypatch.setattr(decoding, "MAX_DECODED_BYTES", 1000)
    monkeypatch.setattr(decoding, "MAX_MEMBERS", 5)
    assert decode_files({"file": content}) == {"file": content}
