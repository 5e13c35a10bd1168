"""What the pages answer, without a browser."""

import base64
import re
from urllib.parse import urlsplit

import pytest

from mockplatform.web import standalone
from mockplatform.web.activity import Activity
from tests.support import FIRST_SEED, UNKNOWN_ID, Api, build_documents

ID = "01990000-0000-7000-8000-0000000"
BROWSER = {"Accept": "text/html"}


def find_links(html, pattern):
    return [link.replace("&amp;", "&") for link in re.findall(f'href="([^"]*{pattern}[^"]*)"', html)]


def test_every_run_and_its_first_example_has_a_page(served):
    api = Api(served)
    runs = set(find_links(api.call("GET", "/").text, "/runs/"))
    assert len(runs) >= 18
    for run in runs:
        response = api.call("GET", run)
        assert response.status_code == 200
        for example in find_links(response.text, "/examples/")[:1]:
            activity = find_links(api.call("GET", example).text, "activity=")[0].removesuffix("#activity")
            assert 'id="activity"' in api.call("GET", activity).text


@pytest.mark.parametrize(
    ("path", "status", "text"),
    [
        ("/runs/al-passed", 404, "Did you mean"),
        (f"/runs/all-passed/examples/{UNKNOWN_ID}", 404, "not found"),
        (f"/results/{ID}00501/file?role=inputArtifact&filename=order-1042.csv", 404, "not found"),
        ("/connect?credential=unknown", 404, "not found"),
        ("/compare", 200, "Choose two to ten runs"),
        ("/compare?" + "run=skill-trial&" * 6, 422, "not 12"),
        ("/runs/many-pages?page=x", 200, "By scenario"),
        ("/requests", 200, "Journal"),
    ],
)
def test_a_wrong_address_gets_a_page_that_says_why(served, path, status, text):
    response = Api(served).call("GET", path)
    assert response.status_code == status
    assert text in response.text


def test_files_solutions_and_the_csv_download_as_attachments(served):
    api = Api(served)
    report = api.call("GET", "/runs/with-files").text
    example = api.call("GET", find_links(report, "/examples/")[0]).text
    file, solution, csv = (
        api.call("GET", link)
        for link in (find_links(example, "/file")[0], find_links(report, "/solution")[0], *find_links(report, "csv"))
    )
    assert file.content == api.call("GET", f"runResults/{ID}00401/inputArtifact/order-1042.csv").content
    assert file.headers["Content-Disposition"] == "attachment; filename=order-1042.csv"
    assert solution.json()["taskEvents"] == api.get(f"runResults/{ID}00401/taskEvents")
    assert csv.content == api.call("GET", f"runs/{ID}00004/export").content


@pytest.mark.mock_platform(seed=build_documents({"name": "r"}, examples=250))
def test_a_long_report_is_paged_and_every_example_is_on_one_page(v1):
    pages = [find_links(v1.call("GET", f"/runs/r?worst&page={number}").text, "/examples/") for number in (1, 2, 3)]
    assert [len(page) for page in pages] == [100, 100, 50]
    assert len({link for page in pages for link in page}) == 250


def test_a_cached_page_follows_changes_and_its_sandbox(mock_platform, v1):
    assert "Not connected" in v1.call("GET", "/runs/some-blocked").text
    with mock_platform.sandbox() as other:
        assert other.url in Api(other.url).call("GET", "/").text
        assert mock_platform.url in v1.call("GET", "/").text
    mock_platform.connect("payments-oauth")
    assert "Not connected" not in v1.call("GET", "/runs/some-blocked").text
    assert mock_platform.requests() == []


@pytest.mark.mock_platform(seed=FIRST_SEED, tokens=["all", "reader:read"])
def test_pages_need_a_token_and_buttons_a_scope(mock_platform):
    def get_status(method, path, token, **options):
        cookies = {f"mockplatform_token_{urlsplit(mock_platform.url).port}": token}
        return Api(mock_platform.url).get_status(method, path, cookies=cookies, **options)

    assert [get_status("GET", "/runs/monday", token) for token in ("all", "reader", "wrong", "")] == [
        200,
        200,
        401,
        401,
    ]
    assert get_status("GET", "/runs/monday", "wrong", headers=BROWSER) == 303
    run = f"/experiments/{mock_platform.experiments['bike-shop-nightly'].id}/run"
    for path in (
        run,
        "/groups/g/run-again",
        "/groups/g/finish",
        "/faults",
        "/credentials",
        "/start-over",
        "/private-copy",
    ):
        assert get_status("POST", path, "reader") == 403
        assert get_status("POST", path, "all", headers={"Origin": "https://elsewhere.example"}) == 403
    assert get_status("GET", "/_mock/dump", "all") == 401


@pytest.mark.parametrize(
    "back", ["https://elsewhere.example", "//elsewhere.example", "/\\elsewhere.example", "/a\r\nb: c"]
)
def test_a_form_cannot_send_the_browser_elsewhere(served, back):
    assert re.fullmatch(
        r"/\w[\w%./]*|/%5C.*", Api(served).call("POST", "/sign-in", data={"back": back}).headers["Location"]
    )


@pytest.mark.parametrize("by_url", [False, True])
def test_one_file_holds_the_solutions_and_a_shared_one_hides_them(cli, served, tmp_path, v1, by_url):
    arguments = ("view", "with-files", "--html", tmp_path / "r.html", *("--url", served) * by_url)
    row = v1.get(f"runResults/{ID}00401")
    content = v1.call("GET", f"runResults/{ID}00401/inputArtifact/order-1042.csv").content
    private = [
        row["agentResponse"],
        row["scores"][0]["reasoning"],
        base64.b64encode(content).decode(),
        "Show Activity",
        "$0.",
    ]
    cli(*arguments)
    html = (tmp_path / "r.html").read_text(encoding="utf-8")
    assert [text for text in private if text not in html] == []
    assert re.findall('(?:href|src|action)="(?!data:|#)', html) == []
    shared = cli(*arguments, "--force", "--shared", "--full").stdout + (tmp_path / "r.html").read_text(encoding="utf-8")
    assert [text for text in private if text in shared] == []
    assert shared.count("hidden, not missing") == 2


def test_one_file_holds_a_repeated_file_once_and_a_file_too_large_leaves_room_for_small_ones(cli, seed_file, tmp_path):
    repeated, too_large, small = (
        {"response": "Done.", "artifacts": [{"filename": name, "content": "x" * size}]}
        for name, size in (
            ("same.txt", standalone.MAX_FILE_BYTES * 3 // 5),
            ("large.txt", standalone.MAX_FILE_BYTES // 2),
            ("small.txt", 5),
        )
    )
    trials = [repeated, repeated, repeated, too_large, small]
    cli(
        "view",
        "r",
        "--seed",
        seed_file(build_documents({"name": "r", "trials": trials}, examples=5)),
        "--html",
        tmp_path / "r",
    )
    html = (tmp_path / "r").read_text(encoding="utf-8")
    assert re.findall('download="(.*?)"', html) == ["same.txt", "small.txt"]
    assert find_links(html, "#file-") == ["#file-1", "#file-1", "#file-1", "#file-2"]
    assert html.count("left out, as a report holds") == 1
    assert html.count("not available") == 0


def test_a_client_that_is_no_browser_keeps_the_platforms_404(v1):
    assert v1.call("GET", "/rnus").text == "404 page not found\n"
    assert v1.call("GET", "/api/v1/rnus", headers=BROWSER).text == "404 page not found\n"


def test_the_diagram_of_a_blocked_peer_ends_at_its_tool(v1, mock_platform):
    row = next(row for row in v1.get(f"runs/{mock_platform.runs['peer-blocked'].id}/results") if row["failureKind"])
    last = Activity.from_events(v1.get(f"runResults/{row['id']}/taskEvents"), "Shop", "").arrows[-1]
    assert last.source.name == "reissue_invoice"
    assert last.target.name == "BillingAgent"
    assert last.kind == "blocked"
    assert last.detail == "payments-oauth"


def test_events_of_an_unknown_shape_say_nothing():
    odd = [{}, {"full_payload": 1}, {"full_payload": {"result": {"status": {"message": {"parts": [1, {"data": []}]}}}}}]
    assert Activity.from_events(odd, "Shop", "") is None
