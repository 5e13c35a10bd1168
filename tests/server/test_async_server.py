"""HTTP-level behaviour of the real servers."""

import signal
import socket
import time
from concurrent.futures import ThreadPoolExecutor
from itertools import chain
from urllib.parse import urljoin, urlsplit

import pytest
import requests
import trustme

from mockplatform import MockPlatform
from tests.support import FIRST_SEED, Api, start_server

DATASETS = "/api/v1/platform/evaluations/datasets"


def send_raw_request(url, head):
    """Send `head` unchanged, and return the socket."""
    parts = urlsplit(url)
    connection = socket.create_connection((parts.hostname, parts.port), timeout=30)
    connection.sendall(head.format(path=parts.path + DATASETS).replace("\n", "\r\n").encode("latin-1"))
    return connection


def read_first_and_final_status(url, head):
    with send_raw_request(url, head) as connection, connection.makefile("rb") as lines:
        statuses = (line.split()[1] for line in lines if line.startswith(b"HTTP/"))
        first = next(statuses)
        return first, next(status for status in chain([first], statuses) if status != b"100")


@pytest.mark.slow
def test_two_starts_serve_the_same_bytes_under_any_hash_seed_zone_and_locale():
    def fetch_responses(env):
        with start_server("--now", "2027-01-01 10:00", "--pace", "instant", env=env) as server:
            api = Api(server.url)
            responses = [api.call("GET", "runs/nope").content]
            for experiment in api.get("experiments"):
                api.trigger(experiment["id"])
                for run in api.get(f"experiments/{experiment['id']}/runs"):
                    responses += [run, api.call("GET", f"runs/{run['id']}/export").content]
                    for row in api.get(f"runs/{run['id']}/results", pageSize=1):
                        responses += [row, api.call("GET", f"runResults/{row['id']}/taskEvents").content]
            return [*responses, api.call("GET", "/_mock/dump").content]

    one = {"PYTHONHASHSEED": "1", "TZ": "Asia/Kolkata", "LC_ALL": "C", "PYTHONUTF8": "0", "PYTHONCOERCECLOCALE": "0"}
    with ThreadPoolExecutor() as pool:
        first, second = pool.map(fetch_responses, [one, {"PYTHONHASHSEED": "2", "TZ": "UTC", "LC_ALL": "C.UTF-8"}])
    assert first == second


def test_sixteen_clients_writing_at_once_lose_no_write(hosted):
    examples = f"datasets/{Api(hosted.url).send('POST', 'datasets', {'name': 'busy'})['id']}/examples"

    def write_examples(client):
        api = Api(hosted.url, ("v1", "v2")[client % 2])
        for n in range(5):
            example = api.send("POST", examples, {"prompt": f"{client}/{n}"})
            assert example["id"] in [row["id"] for row in api.get(examples, content=f"{client}/")]

    with ThreadPoolExecutor(16) as pool:
        list(pool.map(write_examples, range(16)))
    rows = Api(hosted.url).get_rows(examples)
    assert [row["sequenceNumber"] for row in rows] == list(range(1, 81))
    assert len({row["prompt"] for row in rows}) == 80


def test_head_works_wherever_get_does(hosted):
    for path in ("datasets", "/_mock/catalog", "/_mock/health", "/openapi.yaml"):
        get_response, head = (Api(hosted.url).call(method, path) for method in ("GET", "HEAD"))
        assert head.status_code == 200
        assert head.content == b""
        assert int(head.headers["Content-Length"]) == len(get_response.content)


@pytest.mark.parametrize("path", [f"/{DATASETS}", DATASETS.replace("/v1/", "//v1///")])
def test_doubled_slashes_redirect_to_the_clean_path_with_the_query(mock_platform, served, path):
    for url in (mock_platform.url, served):
        response = requests.get(f"{url}{path}?name=a%20b", allow_redirects=False)
        assert response.status_code == 307
        assert urljoin(url, response.headers["Location"]) == f"{url}{DATASETS}?name=a%20b"


def test_a_redirected_write_is_applied_once(hosted):
    response = requests.post(f"{hosted.url}/{DATASETS}", json={"name": "redirected"})
    assert [hop.status_code for hop in (*response.history, response)] == [307, 201]


def test_a_chunked_upload_arrives_whole(hosted):
    assert Api(hosted.url).send("POST", "datasets", data=iter([b'{"name":', b'"chunks"}']))["name"] == "chunks"


@pytest.mark.parametrize("header", ["Expect: 100-continue", "Connection: Upgrade, HTTP2-Settings\nUpgrade: h2c"])
def test_expect_and_upgrade_headers_do_not_lose_the_body(hosted, header):
    head = f"POST {{path}} HTTP/1.1\nHost: localhost\n{header}\nContent-Length: 12\n\n"
    with send_raw_request(hosted.url, head) as connection, connection.makefile("rb") as lines:
        if "Expect" in header:
            assert b" 100 " in lines.readline()
        connection.sendall(b'{"name":"j"}')
        assert next(line for line in lines if line.startswith(b"HTTP") and b" 100 " not in line).split()[1] == b"201"


@pytest.mark.parametrize(
    ("method", "length_header", "status"),
    [("GET", "", b"200"), ("POST", "", b"400"), ("POST", "Content-Length: 0\n", b"400")],
)
def test_expect_without_a_body_gets_100_before_the_final_status(hosted, method, length_header, status):
    head = f"{method} {{path}} HTTP/1.1\nHost: localhost\nExpect: 100-Continue\n{length_header}\n"
    assert read_first_and_final_status(hosted.url, head) == (b"100", status)


def test_expect_with_an_oversized_body_gets_100_before_the_rejection(served):
    head = "POST {path} HTTP/1.1\nHost: localhost\nExpect: 100-continue\nContent-Length: 16777217\n\n"
    assert read_first_and_final_status(served, head) == (b"100", b"400")


def test_expect_is_ignored_in_http_1_0(served):
    assert read_first_and_final_status(served, "GET {path} HTTP/1.0\nExpect: 100-continue\n\n") == (b"200", b"200")


@pytest.mark.skipif(not socket.has_dualstack_ipv6(), reason="the system has no IPv6")
def test_the_ipv6_wildcard_host_serves_ipv4_and_ipv6():
    with start_server("empty", "--host", "::") as server:
        urls = [server.url.replace("[::]", address) for address in ("127.0.0.1", "[::1]")]
        assert [Api(url).get_status("GET", "datasets") for url in urls] == [200, 200]


def test_an_oversized_body_is_rejected_before_it_is_sent(served):
    with send_raw_request(served, "POST {path} HTTP/1.1\nHost: localhost\nContent-Length: 16777217\n\n") as connection:
        assert connection.recv(12) == b"HTTP/1.1 400"


def test_an_oversized_chunked_body_is_400_in_v1_and_413_in_v2(hosted):
    responses = [Api(hosted.url, api).call("POST", "datasets", data=iter([b" " * (17 << 20)])) for api in ("v1", "v2")]
    assert [(response.status_code, "16 MiB" in response.text) for response in responses] == [(400, True), (413, True)]


def test_non_utf8_bytes_break_neither_a_response_nor_the_journal(hosted):
    head = "GET {path}/%ff?name=%ff HTTP/1.1\nHost: localhost\nX-Request-ID: \xff\nAuthorization: Bearer \xff\n\n"
    with send_raw_request(hosted.url, head) as connection:
        assert connection.recv(12).endswith(b" 422")
    assert len(hosted.requests()) == 1


def test_slow_and_disconnecting_clients_block_no_other_request(served):
    heads = ("GET {path} HTTP/1.1\nHost: loc", "POST {path} HTTP/1.1\nHost: localhost\nContent-Length: 99\n\n ")
    with MockPlatform(url=served) as platform:
        waiting = [send_raw_request(platform.url, head) for head in heads for _ in range(100)]
        send_raw_request(platform.url, "GET {path} HTTP/1.1\nHost: localhost\n\n").close()
        assert Api(platform.url).get_status("POST", "datasets", json={"name": "through"}) == 201
        for connection in waiting:
            connection.close()


@pytest.mark.parametrize("stop", [signal.SIGTERM, signal.SIGINT])
def test_a_signal_stops_the_server_during_a_hang_without_log_output(stop):
    with start_server("empty") as server:
        with send_raw_request(server.url, "GET / HTTP/1.1\nAuthorization: Bearer secret\0\n\n") as broken:
            assert broken.recv(12).endswith(b" 400")
        requests.post(f"{server.url}/_mock/faults", json={"path": "*", "drop": "hang"})
        with send_raw_request(server.url, "GET {path} HTTP/1.1\nHost: localhost\n\n"):
            for _ in range(6000):
                if requests.get(f"{server.url}/_mock/faults").json()["faults"][0]["fired"]:
                    break
                time.sleep(0.005)
            else:
                pytest.fail("The fault never fired.")
            server.process.send_signal(stop)
            assert server.process.wait(30) == 0
            assert server.process.stderr.read() == ""


@pytest.mark.slow
def test_https_with_options_from_the_environment(tmp_path):
    authority = trustme.CA()
    certificate = authority.issue_cert("127.0.0.1")
    authority.cert_pem.write_to_path(tmp_path / "ca.pem")
    certificate.cert_chain_pems[0].write_to_path(tmp_path / "cert.pem")
    certificate.private_key_pem.write_to_path(tmp_path / "key.pem")
    options = {
        "SEED": f"empty {FIRST_SEED}",
        "TOKEN": "a b:read",
        "TLS_CERT": tmp_path / "cert.pem",
        "TLS_KEY": tmp_path / "key.pem",
    }
    with start_server(env={f"MOCKPLATFORM_{name}": str(value) for name, value in options.items()}) as server:
        assert server.url.startswith("https://127.0.0.1:")
        verify = {"verify": str(tmp_path / "ca.pem")}
        assert Api(server.url, token="b").send("GET", "datasets", **verify)[0]["name"] == "bike-shop"
        assert (
            Api(server.url, token="a").call("POST", "/_mock/sandboxes", **verify).json()["url"].startswith(server.url)
        )
        assert Api(server.url).get_status("GET", "datasets", **verify) == 401
