"""Examples' files, and import and export of examples."""

from urllib.parse import quote

import pytest

from tests.support import FIRST_SEED

pytestmark = pytest.mark.mock_platform(FIRST_SEED)
EXAMPLE = "examples/01990000-0000-7000-8000-0000000000e1"
INPUT = f"{EXAMPLE}/inputArtifact"


@pytest.fixture
def examples(v1):
    return f"datasets/{v1.send('POST', 'datasets', {'name': 'new'})['id']}/examples"


def list_texts(api, examples):
    return [(row["prompt"], row["expectedResponse"]) for row in api.get_rows(examples)]


@pytest.mark.mock_platform("empty")
def test_replacing_a_file_keeps_old_exports_and_changes_new_runs(v1):
    def run_experiment():
        (id,) = v1.trigger(experiment["id"])
        assert any(v1.get(f"runs/{id}")["status"] == "completed" for _ in range(100))
        (row,) = v1.get(f"runs/{id}/results")
        return f"runResults/{row['id']}/inputArtifact/order.txt", f"runs/{id}/export"

    dataset = v1.send("POST", "datasets", {"name": "orders"})["id"]
    example = v1.send("POST", f"datasets/{dataset}/examples", {"prompt": "Sum it.", "expectedResponse": "Two."})["id"]
    v1.upload(f"examples/{example}/inputArtifact", "order.txt", b"one")
    settings = {"name": "e", "datasetId": dataset, "targetAgent": "A", "evaluatorIds": [v1.get("evaluators")[1]["id"]]}
    experiment = v1.send("POST", "experiments", settings)
    old_file, old_export = run_experiment()
    csv = v1.call("GET", old_export).text
    assert v1.call("GET", old_file).text == "one"
    assert "order.txt@0" in csv

    v1.upload(f"examples/{example}/inputArtifact", "order.txt", b"two")
    assert v1.get_status("GET", old_file) == 404
    assert v1.call("GET", old_export).text == csv
    new_file, new_export = run_experiment()
    assert v1.call("GET", new_file).text == "two"
    assert "order.txt@1" in v1.call("GET", new_export).text


def test_the_version_of_a_replaced_file_increments_in_v1_and_is_zero_in_v2(v1, v2):
    uploads = (v1, b"a"), (v1, b"a"), (v1, b"b"), (v1, b"c"), (v2, b"d")
    assert [api.upload(INPUT, "a.txt", content).json()["data"]["version"] for api, content in uploads] == [
        0,
        0,
        1,
        2,
        0,
    ]


def test_the_same_upload_changes_nothing_but_one_after_a_removal_is_another_file(api):
    example = EXAMPLE.replace("e1", "e2") + "/expectedArtifact"
    row = api.get("runs/01990000-0000-7000-8000-000000000001/results")[2]
    download = f"runResults/{row['id']}/expectedArtifact/summary.md"
    api.upload(example, "summary.md", b"Two inner tubes.\n")
    assert api.get_status("GET", download) == 200
    assert [api.get_status("DELETE", example) for _ in range(2)] == [204, 204]
    api.upload(example, "summary.md", b"Two inner tubes.\n")
    assert api.get_status("GET", download) == 404
    assert api.get_status("GET", f"{example}/summary.md") == 200


@pytest.mark.parametrize(
    ("name", "header"),
    [
        ("a b.txt", 'filename="a b.txt"'),
        ("50%+#1.txt", "filename=50%+#1.txt"),
        ("résumé 2026.txt", "filename*=utf-8''r%C3%A9sum%C3%A9%202026.txt"),
        ("数据.csv", "filename*=utf-8''%E6%95%B0%E6%8D%AE.csv"),
        ("rows.csv.gz", "filename=rows.csv.gz"),
    ],
)
def test_filenames_with_special_characters_round_trip(api, name, header):
    api.upload(INPUT, name, b"\x1f\x8b\0")
    assert api.get(EXAMPLE)["inputArtifact"]["filename"] == name
    response = api.call("GET", f"{INPUT}/{quote(name)}")
    assert response.content == b"\x1f\x8b\0"
    assert response.headers["Content-Disposition"] == f"attachment; {header}"
    assert "Content-Encoding" not in response.headers


def test_a_name_or_type_cannot_break_a_header(mock_platform, api):
    file = {"filename": "a\r\nX-Evil: 1", "mimeType": "text/plain\r\nX-Evil: 1", "content": "x"}
    mock_platform.add_seed(
        {"kind": "dataset", "name": "d", "spec": {"examples": [{"prompt": "p", "inputArtifact": file}]}}
    )
    (example,) = api.get(f"datasets/{mock_platform.datasets['d'].id}/examples")
    response = api.call("GET", f"examples/{example['id']}/inputArtifact/{quote(file['filename'])}")
    assert response.text == "x"
    assert "X-Evil" not in response.headers


@pytest.mark.parametrize(
    ("name", "declared", "stored"),
    [
        ("a.csv", "text/plain", "text/csv"),
        ("a.csv", "application/x-own", "application/x-own"),
        ("a.json", None, "application/json"),
        ("a.txt", "application/octet-stream", "application/octet-stream"),
    ],
)
def test_the_declared_type_wins_unless_it_is_generic(api, name, declared, stored):
    assert api.upload(INPUT, name, b"x", declared).json()["data"]["mimeType"] == stored


@pytest.mark.parametrize("name", ["a..b", ".", "x.metadata.json", "user:a", "project_bm25_index.zip"])
def test_a_reserved_name_is_rejected(api, name):
    assert api.upload(INPUT, name, b"x").status_code == 422


def test_a_file_must_fit_and_an_expected_one_must_be_text(v1, v2):
    assert [api.upload(INPUT, "a.bin", bytes(10_000_001)).status_code for api in (v1, v2)] == [422, 413]
    assert "EXPECTED_ARTIFACT_NOT_TEXT" in v1.upload(f"{EXAMPLE}/expectedArtifact", "a.png", b"x").text
    assert v1.get_status("POST", INPUT, data=b"no multipart") == 422
    assert v1.get(EXAMPLE)["inputArtifact"] is None


def test_an_import_trims_skips_and_ignores_sequence_numbers(api, examples):
    content = (
        '\ufeffsequence_number, expected_response,prompt,notes\r\n9," a\r\nb ", one \r\n\r\n8,x,\r\n7,,"t""wo"\r\n'
    )
    response = api.upload(f"{examples}/import", "e.csv", content.encode())
    assert response.json()["data"] == {"created": 2, "skipped": 1, "dropped": 0, "limit": 5000}
    assert list_texts(api, examples) == [("one", "a\nb"), ('t"wo', None)]


def test_only_v1_takes_the_file_as_the_raw_body(v1, v2, examples):
    assert v1.get_status("POST", f"{examples}/import", data="prompt\na") == 200
    assert v1.get_status("POST", f"{examples}/import", json=[{"prompt": "b", "expected_response": " c "}]) == 200
    assert v2.get_status("PUT", f"{examples}/import", data="prompt\na") == 400
    assert list_texts(v2, examples) == [("a", None), ("b", " c ")]


@pytest.mark.parametrize(
    ("name", "content", "cause"),
    [
        ("e.csv", b'prompt\na\n\nsay "hi"\n', "row 2"),
        ("e.csv", b'prompt\na\n"open', "row 2"),
        ("e.csv", b"prompt;expected_response\na;b", "';'"),
        ("e.csv", b"Prompt,expected_response\na,b", "'prompt'"),
        ("e.csv", b"prompt,Expected Response\na,b", "'expected_response'"),
        ("e.csv", b"My examples\nprompt\na", "first line"),
        ("e.csv", b"prompt\ncaf\xe9", "UTF-8"),
        ("e.csv", b"", "empty"),
        ("e.json", b'[{"prompt": "a"}, {"prompt": 5}]', "row 2"),
        ("e.json", b'[{"prompt": "a", "colour": 1}]', "colour"),
        ("e.json", b"{}", "array"),
        ("e.txt", b"prompt\na", ".csv"),
    ],
)
def test_an_import_that_the_platform_would_misread_adds_nothing_and_names_the_cause(
    api, examples, name, content, cause
):
    response = api.upload(f"{examples}/import", name, content)
    assert response.status_code == 422
    assert list_texts(api, examples) == []
    assert cause in response.json()["message"]


def test_rows_past_the_limit_are_dropped_and_then_the_dataset_is_full(v1, examples):
    counts = v1.call("POST", f"{examples}/import", data="prompt\n" + "a\n" * 5002).json()["data"]
    assert counts["created"] == 5000
    assert counts["dropped"] == 2
    assert "DATASET_EXAMPLE_CAP_REACHED" in v1.call("POST", examples, json={"prompt": "a"}).text


@pytest.mark.parametrize("format", ["csv", "json"])
def test_an_export_imports_to_the_same_text(api, examples, format):
    original_texts = [("=1+1", "'-x"), ('a,"b"\nc', None)]
    for prompt, expected in original_texts:
        api.send("POST", examples, {"prompt": prompt, "expectedResponse": expected})
    exported = api.call("GET", f"{examples}/export?format={format}").content
    if format == "csv":
        assert exported == b'sequence_number,prompt,expected_response\n1,\'=1+1,\'\'-x\n2,"a,""b""\nc",\n'
    api.upload(f"{examples}/import", f"e.{format}", exported)
    assert list_texts(api, examples) == original_texts * 2
