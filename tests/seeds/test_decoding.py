"""The text encodings of seed files."""

import io
import zipfile

import pytest

from mockplatform.seeds.diagnostics import SeedError
from mockplatform.seeds.loading import loader
from mockplatform.seeds.reading import documents

HEADER = "prompt;expected_response\r\n"
POLISH = HEADER + "Kiedy wyślecie moją książkę?;W środę\r\n"
WESTERN_SEED = "kind: dataset\nname: d\nspec: {examples: [{prompt: Un café}]}".encode("cp1252")


@pytest.fixture
def write_dataset(tmp_path):
    def write_dataset(content, encoding="null"):
        spec = f"{{examples_file: d.csv, encoding: {encoding}}}"
        (tmp_path / "d.yaml").write_text(f"kind: dataset\nname: d\nspec: {spec}")
        (tmp_path / "d.csv").write_bytes(content)
        return tmp_path

    return write_dataset


def load_spec(path, *, strict=False):
    return loader.load_seed(path, strict=strict)[1].as_json()[0]["spec"]


@pytest.mark.parametrize(
    ("encoding", "prompt", "response"),
    [
        ("cp1251", "Когда вы открываетесь?", "Утром, в девять"),
        ("cp932", "何時に開店しますか", "九時です"),
        ("gbk", "你们几点开门", "早上九点"),
        ("cp949", "몇 시에 여나요", "아홉 시"),
        ("cp1252", "Price of a café latte?", "£3.50"),
    ],
)
def test_a_common_code_page_is_detected(write_dataset, encoding, prompt, response):
    path = write_dataset(f"{HEADER}{prompt};{response}\r\n".encode(encoding))
    assert load_spec(path) == {"examples": [{"prompt": prompt, "expectedResponse": response}]}


@pytest.mark.parametrize(("options", "exit_code"), [((), 0), (("--strict",), 2)])
@pytest.mark.parametrize(
    ("content", "assumed_encoding"),
    [
        (POLISH.encode("cp1250"), "cp1251"),
        (f"{HEADER}Le café à 5 €;Oui\r\n".encode() + b"Et le th\xe9?;Non\r\n", "cp1252"),
        ((HEADER + "When does the shop open?;At nine\r\n" * 99 + "Когда?;x\r\n").encode("cp1251"), "cp1252"),
    ],
    ids=["other code page", "two encodings", "one Cyrillic row"],
)
def test_an_assumed_encoding_is_a_warning_that_fails_strict(
    write_dataset, cli, content, assumed_encoding, options, exit_code
):
    result = cli("validate", write_dataset(content), *options)
    assert f"d.csv: This is not UTF-8. The encoding {assumed_encoding} is assumed" in result.stderr
    assert result.exit_code == exit_code


@pytest.mark.parametrize(
    ("actual_encoding", "key"),
    [
        *(("cp1250", key) for key in ("cp1250", "Windows-1250", "1250")),
        *((encoding, "null") for encoding in ("utf-8", "utf-8-sig", "utf-16", "utf-16-le", "utf-32")),
        ("utf-8-sig", "UTF8"),
    ],
)
def test_unicode_or_a_declared_encoding_passes_strict(write_dataset, actual_encoding, key):
    assert load_spec(write_dataset(POLISH.encode(actual_encoding), key), strict=True) == {
        "examples": [{"prompt": "Kiedy wyślecie moją książkę?", "expectedResponse": "W środę"}]
    }


@pytest.mark.parametrize(
    ("encoding", "message"),
    [
        *((name, "encoding must be the name of a text encoding") for name in ("ansi-x", "base64", "undefined", "''")),
        ("ascii", "d.csv:2: This is not valid text in the encoding ascii"),
        ("cp1250", "d.csv: This is read as cp1250, but appears to be utf-8"),
    ],
)
def test_a_wrong_encoding_key_fails_strict(write_dataset, encoding, message):
    with pytest.raises(SeedError, match=message):
        load_spec(write_dataset(POLISH.encode(), encoding), strict=True)


def test_encoding_requires_an_examples_file():
    with pytest.raises(SeedError, match="encoding can be given only together with examples_file"):
        load_spec({"kind": "dataset", "name": "d", "spec": {"encoding": "cp1250"}})


def test_the_assumed_encoding_of_a_seed_document_fails_strict(tmp_path):
    (tmp_path / "d.yaml").write_bytes(WESTERN_SEED)
    with pytest.raises(SeedError, match=r"d\.yaml: This is not UTF-8\. The encoding cp1252 is assumed"):
        load_spec(tmp_path, strict=True)


def test_the_assumed_encoding_of_a_request_body_is_in_the_notice():
    assert "body: This is not UTF-8. The encoding cp1252" in documents.read_bytes(WESTERN_SEED, "body").notice


def test_the_encoding_of_a_skipped_file_gives_no_warning(write_dataset, cli):
    path = write_dataset(POLISH.encode())
    (path / "other.yaml").write_bytes("title: Un café".encode("cp1252"))
    assert cli("validate", path, "--strict").exit_code == 0


def build_workbook():
    with zipfile.ZipFile(buffer := io.BytesIO(), "w") as archive:
        archive.writestr(zipfile.ZipInfo("xl/workbook.xml"), "<workbook/>")
    return buffer.getvalue()


@pytest.mark.parametrize("encoding", ["null", "latin-1"])
@pytest.mark.parametrize(
    "content", [build_workbook(), bytes.fromhex("d0cf11e0a1b11ae1") + bytes(504)], ids=["xlsx", "xls"]
)
def test_a_workbook_is_rejected_with_the_format_to_save_it_in(write_dataset, content, encoding):
    with pytest.raises(SeedError, match=r"d\.csv: This is an Excel workbook.*CSV UTF-8"):
        load_spec(write_dataset(content, encoding))
