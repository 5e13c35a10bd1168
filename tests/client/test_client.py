"""The client against stub servers, which can send responses that the mock never does."""

import socket
import ssl
import time

import pytest
import trustme
from werkzeug import Response

from mockplatform.client.http import Client, ClientError, quote_segment
from mockplatform.client.pagination import follow_pages
from mockplatform.client.platform import RemotePlatform
from tests.support import StubServer

V1 = "/api/v1/platform/evaluations"
V2 = "/api/v2/platform/evaluations"
TOKEN = "s3cret-t0ken"


@pytest.fixture(scope="module")
def servers():
    with StubServer() as first, StubServer() as second:
        yield first, second


@pytest.fixture
def stub(servers):
    for server in servers:
        server.clear()
    return servers[0]


@pytest.fixture
def client(stub):
    with Client(stub.url_for("/"), TOKEN) as client:
        yield client


@pytest.fixture
def platform(client):
    return RemotePlatform(client, "v1")


@pytest.fixture(autouse=True)
def sleep_durations(monkeypatch):
    sleep_durations = []
    monkeypatch.setattr(time, "sleep", sleep_durations.append)
    return sleep_durations


def build_page(rows, number, next_page):
    return {"data": rows, "meta": {"pagination": {"pageNumber": number, "nextPage": next_page}}}


@pytest.mark.parametrize(("v1_status", "api"), [(200, "v1"), (410, "v2"), (404, "v2")])
def test_finds_v1_where_it_is_served_under_any_prefix(stub, v1_status, api):
    stub.expect_request(f"/sam{V1}/experiments").respond_with_json({}, v1_status)
    stub.expect_request(f"/sam{V2}/experiments").respond_with_json({})
    assert RemotePlatform(Client(stub.url_for("/sam/"))).api == api


def test_a_server_with_neither_version_is_reported(stub):
    stub.no_handler_status_code = 404
    with pytest.raises(ClientError, match="has no evaluations API"):
        RemotePlatform(Client(stub.url_for("/"))).get("experiments")
    stub.no_handler_status_code = 500


def test_rows_come_from_every_page(stub, platform):
    for number, body in enumerate([build_page([1, 2], 1, 2), build_page([3], 2, None)], 1):
        query = {"name": "a b", "pageSize": "100", "pageNumber": str(number)}
        stub.expect_request(f"{V1}/datasets", query_string=query).respond_with_json(body)
    assert platform.fetch_rows("datasets", name="a b") == [1, 2, 3]


def test_a_server_that_repeats_a_page_is_rejected(stub, platform):
    stub.expect_request(f"{V1}/datasets").respond_with_json(build_page([1], 1, 2))
    with pytest.raises(ClientError, match="a page other than 2"):
        platform.fetch_rows("datasets")


def test_a_list_beyond_max_pages_is_an_error():
    endless_page = {"data": [1], "meta": {"pagination": {"nextPage": 2}}}
    with pytest.raises(ClientError, match="limit of 3 pages"):
        list(follow_pages("datasets", lambda _: endless_page, max_pages=3))


def test_a_response_beyond_max_response_bytes_is_an_error(stub):
    stub.expect_request("/big").respond_with_data("x" * 11)
    with Client(stub.url_for("/"), max_response_bytes=10) as client, pytest.raises(ClientError, match="of 10 bytes"):
        client.request("GET", "/big")


@pytest.mark.parametrize("body", [{"data": {"id": "r"}}, {"id": "r"}])
def test_an_object_may_come_wrapped_or_bare(stub, platform, body):
    stub.expect_request(f"{V1}/runs/r").respond_with_json(body)
    assert platform.get_object("runs/r") == {"id": "r"}


def test_a_name_stays_one_segment():
    assert quote_segment("50%+#1/é?.txt") == "50%25%2B%231%2F%C3%A9%3F.txt"


def test_a_get_is_retried_after_the_retry_after_delay(stub, client, sleep_durations):
    stub.expect_ordered_request("/x").respond_with_data("", 429, {"Retry-After": "7"})
    stub.expect_ordered_request("/x").respond_with_data("", 503, {"Retry-After": "soon"})
    stub.expect_ordered_request("/x").respond_with_json("fine")
    assert client.request("GET", "/x").json() == "fine"
    assert sleep_durations == [7, 0.4]


@pytest.mark.parametrize(
    ("method", "status", "headers", "requests"),
    [
        ("GET", 500, {}, 4),
        ("GET", 429, {"Retry-After": "3600"}, 1),
        ("GET", 501, {}, 1),
        ("GET", 404, {}, 1),
        ("POST", 503, {}, 1),
        ("PUT", 429, {}, 1),
        ("GET", 302, {"Location": "/x"}, 6),
        ("POST", 307, {"Location": "/x"}, 1),
    ],
)
def test_retries_are_bounded_and_only_for_gets(stub, client, method, status, headers, requests):
    stub.expect_request("/x").respond_with_data("", status, headers)
    with pytest.raises(ClientError) as raised:
        client.request(method, "/x")
    assert raised.value.status == status
    assert len(stub.log) == requests


@pytest.mark.parametrize("drop", ["reset", "truncate"])
def test_a_lost_connection_is_retried_only_for_a_get(mock_platform, drop):
    mock_platform.fail(path="*", drop=drop, times=None)
    for method in ("GET", "POST"):
        with pytest.raises(ClientError, match="lost its connection") as raised:
            Client(mock_platform.url).request(method, f"{V1}/datasets")
        assert raised.value.transient
    assert [request.method for request in mock_platform.requests()] == ["GET", "GET", "GET", "GET", "POST"]


def test_a_redirect_within_the_origin_keeps_the_token(stub, client):
    stub.expect_request("/old").respond_with_data("", 302, {"Location": "/new"})
    stub.expect_request("/new", headers={"Authorization": f"Bearer {TOKEN}"}).respond_with_json("moved")
    assert client.request("GET", "/old").json() == "moved"


def test_a_redirect_to_another_origin_is_not_followed(stub, servers, client):
    stub.expect_request("/old").respond_with_data("", 302, {"Location": servers[1].url_for("/new")})
    with pytest.raises(ClientError, match="another origin"):
        client.request("GET", "/old").json()
    assert servers[1].log == []


@pytest.mark.parametrize(
    ("status", "kind", "cause"),
    [(401, "invalid_token", "token has expired"), (403, "authorization_failure", "token lacks permission")],
)
def test_a_rejected_token_is_explained_and_never_shown(stub, client, status, kind, cause):
    stub.expect_request("/x").respond_with_json({"message": f"\x1b[2Jbad {TOKEN}", "errorType": kind}, status)
    with pytest.raises(ClientError, match=cause) as raised:
        client.request("GET", "/x").json()
    assert str(raised.value).endswith("Server message: [2Jbad ***")


def test_a_token_needs_insecure_over_plain_http_beyond_loopback():
    """The constructor sends no request."""
    with pytest.raises(ClientError, match="--insecure"):
        Client("http://platform.invalid", TOKEN)
    assert Client("http://platform.invalid/", TOKEN, insecure=True).url == "http://platform.invalid"
    for url in ("https://platform.invalid", "http://localhost:1", "http://[::1]:1"):
        assert Client(url, TOKEN).url == url


@pytest.mark.parametrize(
    "url", ["127.0.0.1:8700", "ftp://x", "http://", "http://x:port", "http://[", f"http://me:{TOKEN}@x", "http://x?a=1"]
)
def test_a_bad_url_is_rejected_without_its_password(url):
    with pytest.raises(ClientError, match="URL") as raised:
        Client(url)
    assert TOKEN not in str(raised.value)


def test_a_token_cannot_break_a_header():
    with pytest.raises(ClientError, match="line break"):
        Client("http://127.0.0.1", "a\r\nX-Other: b")


def test_a_timeout_and_a_connection_failure_are_distinguished():
    with socket.socket() as silent:
        silent.bind(("127.0.0.1", 0))
        client = Client(f"http://127.0.0.1:{silent.getsockname()[1]}", timeout=0.05)
        with pytest.raises(ClientError, match="Cannot connect"):
            client.request("GET", "/x").json()
        silent.listen()
        with pytest.raises(ClientError, match=r"timed out after 0\.05 seconds"):
            client.request("GET", "/x").json()


def test_a_page_that_is_not_json_is_reported(stub, client):
    stub.expect_request("/x").respond_with_response(Response("<html>Sign in</html>"))
    with pytest.raises(ClientError, match="did not return valid JSON"):
        client.request("GET", "/x").json()


def test_a_certificate_is_verified(tmp_path, monkeypatch):
    authority, context = trustme.CA(), ssl.SSLContext(ssl.PROTOCOL_TLS_SERVER)
    authority.issue_cert("127.0.0.1").configure_cert(context)
    authority.cert_pem.write_to_path(tmp_path / "ca.pem")
    with StubServer(ssl_context=context) as server:
        server.expect_request("/x").respond_with_json("trusted")
        with pytest.raises(ClientError, match="SSL_CERT_FILE"):
            Client(server.url_for("/"), insecure=True).request("GET", "/x").json()
        monkeypatch.setenv("SSL_CERT_FILE", str(tmp_path / "ca.pem"))
        assert Client(server.url_for("/")).request("GET", "/x").json() == "trusted"


@pytest.mark.parametrize("body", ['{"message": "Rejected password=hunter2x"}', "Rejected password=hunter2x"])
def test_an_error_message_masks_a_credential_that_the_server_sent(stub, client, body):
    stub.expect_request("/x").respond_with_data(body, 400)
    with pytest.raises(ClientError, match="Rejected password=") as raised:
        client.request("GET", "/x")
    assert "hunter2x" not in str(raised.value)
