"""A seed directory is written atomically, and reads back unchanged."""

import os
import shutil
from pathlib import Path

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from mockplatform import MockPlatform
from mockplatform.errors import UserError
from mockplatform.seeds.format.schemas import build_document
from mockplatform.seeds.reading import documents
from mockplatform.seeds.writing import writer
from tests.support import fetch_all_responses, read_directory

texts = st.text() | st.sampled_from(
    ["1e3", "tRuE", "007", "~", "<<", "1.", " a\n", "a\r\nb", "\x85", "\ufeff", '{"example":']
)
values = st.recursive(
    texts | st.none() | st.booleans() | st.integers(-(2**53), 2**53) | st.floats(allow_nan=False, allow_infinity=False),
    lambda inner: st.lists(inner, max_size=3) | st.dictionaries(texts, inner, max_size=3),
    max_leaves=8,
)


def build_dataset(name, filename="a.txt", content=b"a"):
    example = {"prompt": "p", "inputArtifact": {"filename": filename, "content": content}}
    return build_document("dataset", name, {"examples": [example]})


@pytest.mark.parametrize("yaml_bytes", [writer.MAX_YAML_BYTES, 0], ids=["YAML", "JSON"])
@settings(max_examples=60)
@given(text=texts, value=values)
def test_any_text_and_value_reads_back_as_it_was(tmp_path_factory, yaml_bytes, text, value):
    spec = {"experiment": "e", "variant": text, "config": {text: value}}
    directory = tmp_path_factory.mktemp("seed")
    writer.write_seed([build_document("run", "r", spec)], directory, force=False, max_yaml_bytes=yaml_bytes)
    assert [entry["spec"] for entry in documents.read_seed(directory).as_json()] == [spec]


@pytest.mark.parametrize("name", ["../../x", "/etc/x", "..\\x", "..", "C:x", "con.txt", "a\0b", "数据", "x" * 255])
def test_no_name_writes_a_file_outside_the_directory(tmp_path, name):
    writer.write_seed([build_dataset(name, name)], tmp_path / "a/seed", force=False)
    written = sorted(Path(path).parts for path in read_directory(tmp_path) if not path.endswith(".written"))
    assert [(parts[:2], len(parts)) for parts in written] == [(("a", "seed"), 3), (("a", "seed"), 5)]
    (read,) = documents.read_seed(tmp_path / "a/seed").as_json()
    assert read["name"] == name
    assert read["spec"]["examples"][0]["inputArtifact"] == {"filename": name, "content": "a"}


def test_force_replaces_only_what_was_written_there(tmp_path):
    writer.write_seed([build_dataset("old")], tmp_path, force=False)
    own = {"files/ca978112ca1bbdca/mine.txt": b"x", "README.md": b"y"}
    for name, content in own.items():
        (tmp_path / name).write_bytes(content)
    with pytest.raises(UserError, match="Add --force"):
        writer.write_seed([build_dataset("new")], tmp_path, force=False)
    assert writer.write_seed([build_dataset("new", content=b"b")], tmp_path, force=True) == []
    assert set(read_directory(tmp_path)) == {*own, ".written", "001-dataset-new.yaml", "files/3e23e8160039594a/a.txt"}


def test_a_users_document_stays_whatever_its_name_and_so_do_the_files_that_it_may_use(tmp_path):
    writer.write_seed([build_dataset("old")], seed := tmp_path / "seed", force=False)
    for path in (seed / "100-run-mine.yaml", tmp_path / "outside.txt"):
        path.write_text("a: 1")
    (seed / ".written").write_text((seed / ".written").read_text() + "../outside.txt\n")
    assert writer.write_seed([build_dataset("new", content=b"b")], seed, force=True) == [seed / "100-run-mine.yaml"]
    assert {"outside.txt", "seed/100-run-mine.yaml", "seed/files/ca978112ca1bbdca/a.txt"} <= set(
        read_directory(tmp_path)
    )


@pytest.mark.parametrize(("method", "nth"), [("write_bytes", 2), *(("rename", n) for n in range(1, 7))])
def test_a_failure_at_any_step_changes_nothing(tmp_path, monkeypatch, method, nth):
    writer.write_seed([build_dataset("old")], tmp_path, force=False)
    before, real, calls = read_directory(tmp_path), getattr(Path, method), iter(range(1, 99))

    def fail_nth_call(*arguments):
        if next(calls) == nth:
            raise OSError(28, "No space left on device")
        return real(*arguments)

    monkeypatch.setattr(Path, method, fail_nth_call)
    with pytest.raises(UserError, match="No space left on device"):
        writer.write_seed([build_dataset("new", content=b"b")], tmp_path, force=True)
    assert read_directory(tmp_path) == before


@pytest.mark.parametrize(
    "old", [[build_dataset("old"), build_dataset("kept", content=b"k")], []], ids=["over a seed", "first"]
)
def test_killed_at_any_step_the_directory_is_the_old_seed_or_the_new_and_the_next_write_cleans_up(tmp_path, old):
    new, seed, left = [build_dataset("new", content=b"b"), build_dataset("kept", content=b"c")], tmp_path / "seed", []
    writer.write_seed(new, tmp_path / "clean", force=False)
    if old:
        writer.write_seed(old, seed, force=False)

    def wrap_with_snapshot(step):
        def run_step(*arguments, **options):
            left.append(shutil.copytree(seed, tmp_path / str(len(left))))  # the state if the process is killed now
            return step(*arguments, **options)

        return run_step

    with pytest.MonkeyPatch.context() as patch:
        for step in ("rename", "unlink", "rmdir"):
            patch.setattr(os, step, wrap_with_snapshot(getattr(os, step)))
        writer.write_seed(new, seed, force=True)
    seen = set()
    for directory in left:
        read = documents.read_seed(directory).as_json()
        seen.add(tuple((entry["name"], entry["spec"]["examples"][0]["inputArtifact"]["content"]) for entry in read))
        writer.write_seed(new, directory, force=bool(read))
        assert read_directory(directory) == read_directory(tmp_path / "clean")
    assert seen == {(("old", "a"), ("kept", "k")) if old else (), (("new", "b"), ("kept", "c"))}


def test_a_second_writer_is_rejected_and_the_first_finishes(tmp_path, monkeypatch):
    writer.write_seed([build_dataset("old")], tmp_path, force=False)
    real_rename, errors = Path.rename, []

    def rename_after_second_writer(*arguments):
        with pytest.raises(UserError, match="Another command is writing") as error:
            writer.write_seed([build_dataset("second")], tmp_path, force=True)
        errors.append(error)
        return real_rename(*arguments)

    monkeypatch.setattr(Path, "rename", rename_after_second_writer)
    writer.write_seed([build_dataset("first")], tmp_path, force=True)
    assert errors
    assert [entry["name"] for entry in documents.read_seed(tmp_path).as_json()] == ["first"]


def test_a_dump_keeps_free_form_numbers_as_they_are(cli, tmp_path):
    model = {"a": 1.0, "b": 9223372036854775809, "c": -9223372036854775807}
    spec = {"datasetId": "d", "targetAgent": "A", "evaluatorIds": ["SQL"], "models": [model]}
    with MockPlatform([build_dataset("d"), build_document("experiment", "e", spec)]) as platform:
        cli("dump", platform.url, "-o", tmp_path)
    assert b'[{"a":1.0,"b":9223372036854775809,"c":-9223372036854775807}]' in documents.read_seed(tmp_path).as_bytes()


@pytest.mark.slow
@pytest.mark.parametrize("version", ["v1", "v2"])
def test_a_dump_of_the_demo_serves_the_same_bytes(cli, served, tmp_path, version):
    assert cli("dump", served, "-o", tmp_path).stdout.startswith(
        "Wrote 11 datasets, 12 experiments, 27 runs, 455 trials"
    )
    assert fetch_all_responses(tmp_path, version) == fetch_all_responses("demo", version)


def test_dump_of_what_is_no_mock_points_to_record(cli, httpserver, tmp_path):
    httpserver.expect_request("/_mock/dump").respond_with_data("", 404)
    result = cli("dump", httpserver.url_for(""), "-o", tmp_path / "seed")
    assert result.exit_code == 2
    assert "use `record`" in result.stderr
    assert list(tmp_path.iterdir()) == []
