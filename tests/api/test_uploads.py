"""Multipart bodies, media types of uploads, and file routes without a filename."""

import pytest

from mockplatform import MockPlatform
from tests.support import UNKNOWN_ID, Api

DATASET_ID = "01a00000-0000-7000-8000-0000000000d1"
EXAMPLE_ID = "01a00000-0000-7000-8000-0000000000e1"
IMPORT = f"datasets/{DATASET_ID}/examples/import"
INPUT = f"examples/{EXAMPLE_ID}/inputArtifact"
EXPECTED = f"examples/{EXAMPLE_ID}/expectedArtifact"
FORM_DATA = "multipart/form-data; boundary=edge"
PART = '--edge\r\nContent-Disposition: form-data; name="file"; filename="t.csv"\r\n\r\nprompt\nWhy?\r\n'
END = "--edge--\r\n"
SEED = [{"kind": "dataset", "name": "d", "id": DATASET_ID, "examples": [{"id": EXAMPLE_ID, "prompt": "When?"}]}]

pytestmark = pytest.mark.mock_platform(seed=SEED)


@pytest.mark.parametrize("path", [IMPORT, INPUT])
@pytest.mark.parametrize(
    ("content_type", "body", "expected"),
    [
        ("multipart/form-data", PART + END, (400, [])),
        ("multipart/mixed; boundary=edge", PART + END, (400, [])),
        ("text/csv", "prompt\nWhy?\n", (400, [])),
        (FORM_DATA, PART, (400, [])),
        (FORM_DATA, "", (400, [])),
        (FORM_DATA, PART + PART + END, (400, ["file"])),
        (FORM_DATA, PART.replace('"file"', '"sheet"') + END, (400, ["file", "sheet"])),
        (FORM_DATA, PART + PART.replace('"file"', '"sheet"') + END, (400, ["sheet"])),
        (FORM_DATA, END, (422, ["file"])),
    ],
)
def test_an_invalid_multipart_body_names_only_the_invalid_parts(get_rejection, path, content_type, body, expected):
    assert get_rejection("PUT", path, data=body, headers={"Content-Type": content_type}) == expected


def test_the_body_is_decoded_before_the_example_is_looked_up(get_rejection):
    assert get_rejection("PUT", f"examples/{UNKNOWN_ID}/inputArtifact", {}) == (400, [])


def test_a_text_file_without_a_content_type_has_an_empty_media_type(v2):
    assert v2.upload(INPUT, "notes.txt", b"Noon.").json()["data"]["mimeType"] == ""
    assert v2.call("GET", f"{INPUT}/notes.txt").headers["Content-Type"] == "application/octet-stream"


@pytest.mark.parametrize(("content", "status"), [(b"Noon.", 200), (b"\0\7", 422)])
def test_an_expected_file_without_a_content_type_must_contain_text(api, content, status):
    assert api.upload(EXPECTED, "answer", content).status_code == status


def test_an_empty_media_type_survives_a_dump(v2, mock_platform):
    v2.upload(EXPECTED, "answer", b"Noon.")
    with MockPlatform(mock_platform.dump()) as restored:
        assert Api(restored.url, "v2").get(f"examples/{EXAMPLE_ID}")["expectedArtifact"]["mimeType"] == ""


def test_a_csv_file_with_only_cr_line_endings_is_one_header_row(api):
    response = api.upload(IMPORT, "t.csv", b"prompt,expected_response\rWhy?,So.\r")
    assert response.json()["data"]["created"] == 0


@pytest.mark.parametrize("path", [INPUT, EXPECTED, f"runResults/{UNKNOWN_ID}/artifacts"])
def test_a_file_route_without_a_filename_redirects_to_a_trailing_slash(v2, path):
    response = v2.call("GET", f"{path}?version=0")
    assert response.status_code == 307
    assert response.headers["Location"] == f"/api/v2/platform/evaluations/{path}/?version=0"


def test_the_allow_header_of_a_file_route_includes_the_redirect(v2):
    assert v2.call("PATCH", INPUT).headers["Allow"] == "DELETE, GET, HEAD, PUT"
