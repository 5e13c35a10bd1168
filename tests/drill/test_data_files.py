"""The data cases for files report each defect, and tolerate each policy that resembles one."""

from functools import partial
from urllib.parse import quote, quote_plus

import pytest
import requests

from mockplatform.errors import UserError
from tests.drill.support import API, CLIENTS, get_failure_report

pytestmark = pytest.mark.mock_platform(str(CLIENTS / "passing_seed.yaml"))
RUN_ID = "01990000-0000-7000-8000-000000000001"


def download_files(
    platform,
    api="v1",
    route="artifacts",
    encoders=(lambda name: quote(name, ""),),
    version=None,
    build_key=lambda row, name: f"{row['id']}/{name}",
    read=lambda response: response.content if response.ok else None,
):
    """Return the files of `route` by key. Each of `encoders` is tried until the download succeeds."""
    base_url = f"{platform.url}/api/{api}/platform/evaluations"
    files = {"run": RUN_ID}
    for row in requests.get(f"{base_url}/runs/{RUN_ID}/results", timeout=5).json()["data"]:
        for file in (row.get(route) or []) if route == "artifacts" else filter(None, [row.get(route)]):
            for encode in encoders:
                url = f"{base_url}/runResults/{row['id']}/{route}/{encode(file['filename'])}"
                if response := requests.get(url, params={"version": version}, timeout=5):
                    break
            files[build_key(row, file["filename"])] = read(response)
    return files


def save_files(directory, convert_name, platform):
    files = download_files(platform, build_key=lambda _, name: name)
    for name in files.keys() - {"run"}:
        (directory / convert_name(name)).write_bytes(files[name])
    return sorted(files)


def read_or_raise(response):
    if not response.ok:
        raise RuntimeError("The file was replaced.")
    return response.content


INPUT = {"route": "inputArtifact"}
DEFECTS = {
    "raw-name": ("special-filenames", {"encoders": [str]}, "got 404"),
    "form-encoded-input-name": ("special-filenames", INPUT | {"encoders": [quote_plus]}, "input-a+b.txt and got 404"),
    "version-0": ("file-version", {"version": 0}, "version=0 and got 404"),
    "input-version-0": ("file-version", INPUT | {"version": 0}, "version=0 and got 404"),
    "decoded": ("binary-file", {"read": lambda r: r.content.decode(errors="ignore")}, "corrupts binary files"),
    "keyed-by-name": ("same-filename", {"build_key": lambda _, name: name}, "lacks 5 of them"),
    "unchecked-status": ("replaced-file", INPUT | {"read": lambda r: r.content}, "body of the 404 response"),
}
POLICIES = {
    "encoded-name": ("special-filenames", {}),
    "encoded-after-404": ("special-filenames", {"encoders": [str, quote]}),
    "no-version": ("file-version", {}),
    "v2-input-version-0": ("file-version", INPUT | {"api": "v2", "version": 0}),
    "bytes": ("binary-file", {}),
    "text-only": ("binary-file", {"read": lambda r: r.text if "text" in r.headers["Content-Type"] else None}),
    "keyed-by-result": ("same-filename", {}),
    "skipped-404": ("replaced-file", INPUT),
    "deliberate-error": ("replaced-file", INPUT | {"read": read_or_raise}),
}


@pytest.mark.parametrize("api", ["v1", "v2"])
@pytest.mark.parametrize("name", DEFECTS)
def test_a_defect_is_reported_with_what_the_client_did(mock_platform, name, api):
    case, options, expected = DEFECTS[name]
    client = partial(download_files, api="v1" if name == "input-version-0" else api, **options)
    assert expected in " ".join(get_failure_report(mock_platform, client, case=f"data/{case}").split())


@pytest.mark.parametrize("name", DEFECTS)
def test_the_reproduction_adds_a_run_with_the_kind_of_file_that_the_client_downloads(mock_platform, name):
    case, options, _ = DEFECTS[name]
    report = get_failure_report(mock_platform, partial(download_files, **options), case=f"data/{case}")
    statements = report.partition("   Test ")[2].partition("\n\n")[0].splitlines()
    exec("\n".join(map(str.strip, statements)), variables := {"mock_platform": mock_platform})
    rows = requests.get(f"{mock_platform.url}{API}/runs/{variables['run'].id}/results", timeout=5).json()["data"]
    assert rows[0][options.get("route", "artifacts")]


@pytest.mark.parametrize(("case", "options"), POLICIES.values(), ids=POLICIES)
def test_a_policy_matches(mock_platform, case, options):
    report = mock_platform.drill(partial(download_files, **options), case=f"data/{case}")
    assert [verdict.status.name for verdict in report.verdicts] == ["MATCHED"]


def test_content_rules_do_not_apply_to_a_client_that_stores_no_content(mock_platform):
    with pytest.raises(UserError, match="stores no file unchanged"):
        mock_platform.drill(partial(download_files, read=lambda r: r.text[:9]), case="data/binary-file")


def test_a_trusted_filename_is_reported(mock_platform, tmp_path):
    report = get_failure_report(mock_platform, partial(save_files, tmp_path, str), case="data/parent-filename")
    assert "outside its output directory" in report


def test_a_trusted_filename_leaves_no_file_above_the_directory_of_the_client(mock_platform, tmp_path):
    (directory := tmp_path / "a/b/c/d/e").mkdir(parents=True)
    get_failure_report(mock_platform, partial(save_files, directory, str), case="data/parent-filename")
    assert not list(tmp_path.rglob("escaped.txt"))


def test_an_encoded_filename_matches(mock_platform, tmp_path):
    report = mock_platform.drill(partial(save_files, tmp_path, quote_plus), case="data/parent-filename")
    assert [verdict.status.name for verdict in report.verdicts] == ["MATCHED"]
