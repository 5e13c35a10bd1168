import http.client
import time
from collections import Counter
from concurrent.futures import ThreadPoolExecutor
from urllib.parse import urlsplit

import pytest
import requests

from mockplatform.testing import ControlError
from tests.support import Api


def fetch_statuses(api, count, path="datasets"):
    return [api.get_status("GET", path, faulty=True) for _ in range(count)]


def start_request(platform, timeout=30):
    url = urlsplit(platform.url)
    connection = http.client.HTTPConnection(url.netloc, timeout=timeout)
    connection.request("GET", f"{url.path}/api/v1/platform/evaluations/datasets")
    return connection


def wait_until_fired(platform):
    for _ in range(6000):
        if platform.faults()[0].fired:
            return
        time.sleep(0.005)
    pytest.fail("The fault never fired.")


def test_a_fault_covers_both_versions_and_fires_on_the_nth_call(mock_platform, v1, v2):
    mock_platform.fail("listDatasets", status=503, skip=1, times=2)
    assert fetch_statuses(v1, 2) + fetch_statuses(v2, 2) == [200, 503, 503, 200]
    assert [(entry.status, entry.fault) for entry in mock_platform.requests()] == [
        (200, None),
        (503, 1),
        (503, 1),
        (200, None),
    ]


def test_faults_fire_in_the_order_in_which_they_were_set(mock_platform, v1):
    mock_platform.fail("listDatasets", status=500)
    forever = mock_platform.fail(path="*/datasets", method="get", status=502, times=None)
    assert fetch_statuses(v1, 3) == [500, 502, 502]
    mock_platform.clear_faults(forever)
    assert fetch_statuses(v1, 1) == [200]


@pytest.mark.parametrize(("page", "expected"), [(2, [200, 500]), (1, [500, 200])])
def test_a_fault_can_choose_one_page(mock_platform, v1, page, expected):
    mock_platform.fail("listDatasets", query={"pageNumber": page}, status=500)
    assert fetch_statuses(v1, 1) + fetch_statuses(v1, 1, "datasets?pageNumber=2") == expected


def test_a_status_comes_with_the_platforms_error_body(hosted):
    api = Api(hosted.url)
    hosted.fail("listDatasets", status=429, retry_after=7)
    hosted.fail("listDatasets", status=401)
    limited, expired = (api.call("GET", "datasets", faulty=True) for _ in range(2))
    assert list(limited.json()) == ["message", "errorId"]
    assert limited.headers["Retry-After"] == "7"
    assert expired.json()["errorType"] == "invalid_token"


@pytest.mark.parametrize(("body", "text"), [("<html>", "<html>"), ({"data": None}, '{"data":null}\n')])
def test_a_body_replaces_the_response_and_never_reaches_the_cache(hosted, body, text):
    hosted.fail("listDatasets", body=body, after=True)
    replaced, real = (Api(hosted.url).call("GET", "datasets", faulty=True) for _ in range(2))
    assert replaced.status_code == 200
    assert replaced.text == text
    assert "meta" in real.json()


@pytest.mark.parametrize("effect", [{"status": 500}, {"drop": "reset"}, {"drop": "truncate"}])
@pytest.mark.parametrize("after", [False, True])
def test_a_failed_write_takes_effect_only_with_after(hosted, effect, after):
    hosted.fail("createDataset", after=after, **effect)
    with pytest.raises(requests.RequestException):
        Api(hosted.url).call("POST", "datasets", json={"name": "twice"}, faulty=True).raise_for_status()
    assert ("twice" in hosted.datasets) is after


def test_drop_reset_sends_a_tcp_reset(hosted):
    hosted.fail("listDatasets", drop="reset")
    with pytest.raises(ConnectionResetError) as raised:
        start_request(hosted).getresponse()
    assert not isinstance(raised.value, http.client.RemoteDisconnected)
    assert hosted.requests()[0].status is None


def test_a_truncated_response_is_the_first_half_of_the_real_one(hosted):
    whole = Api(hosted.url).call("GET", "datasets").content
    hosted.fail("listDatasets", drop="truncate")
    with pytest.raises(http.client.IncompleteRead) as raised:
        start_request(hosted).getresponse().read()
    assert raised.value.partial == whole[: len(whole) // 2]


@pytest.mark.parametrize("effect", [{"drop": "hang"}, {"delay_ms": 300_000}])
def test_a_hung_or_delayed_request_blocks_no_other(hosted, effect):
    hosted.fail("listDatasets", **effect)
    held = start_request(hosted, timeout=0.1)
    wait_until_fired(hosted)
    api = Api(hosted.url)
    assert fetch_statuses(api, 1) == [200]
    assert api.get_status("POST", "datasets", json={"name": "meanwhile"}) == 201
    with pytest.raises(TimeoutError):
        held.getresponse()
    held.close()


def test_a_delayed_response_is_the_real_one(hosted):
    hosted.fail("listDatasets", delay_ms=10)
    assert Api(hosted.url).get("datasets") == Api(hosted.url).get("datasets")


def test_three_times_fails_exactly_three_of_200_concurrent_requests(hosted):
    hosted.fail("listDatasets", status=503, times=3)
    with ThreadPoolExecutor(20) as pool:
        seen = Counter(
            status for batch in pool.map(lambda _: fetch_statuses(Api(hosted.url), 10), range(20)) for status in batch
        )
    assert seen == {200: 197, 503: 3}


def test_no_fault_touches_the_control_api(mock_platform, v1):
    mock_platform.fail(path="*", status=500, times=None)
    assert [v1.get_status("GET", path, faulty=True) for path in ("/_mock/health", "/_mock/catalog", "runs")] == [
        200,
        200,
        500,
    ]


@pytest.mark.parametrize(
    ("fault", "cause"),
    [
        ({"operation": "listRunResult", "status": 500}, "'listRunResults'"),
        ({"operation": "getRun", "stauts": 500}, "'status'"),
        ({"operation": "getRun"}, "needs an effect"),
        ({"operation": "getRun", "method": "POST", "status": 500}, "getRun takes GET or HEAD"),
        ({"operation": "cancelRunV2", "method": "POST", "status": 500}, "cancelRunV2 takes PUT"),
        ({"status": 500}, "an operation or a path"),
        ({"path": "/runs/*/results", "status": 500}, "must start with /api/ or"),
        ({"path": "*", "delayMs": 600_001}, "600000"),
        ({"path": "*", "status": 500, "times": 0}, "times"),
        ({"path": "*", "drop": "explode"}, "reset, truncate, hang"),
        ([], "mapping"),
    ],
)
def test_a_fault_that_could_never_fire_is_rejected_with_the_cause(v1, fault, cause):
    response = v1.call("POST", "/_mock/faults", json=fault)
    assert response.status_code == 422
    assert cause in response.json()["message"]


def test_faults_have_limits(mock_platform):
    with pytest.raises(ControlError, match="1 MiB"):
        mock_platform.fail(path="*", body="x" * (1 << 20))
    for _ in range(1000):
        mock_platform.fail(path="*", status=500, times=None)
    with pytest.raises(ControlError, match="limit of 1,000 faults"):
        mock_platform.fail(path="*", status=500)


def add_fault(platform, **fault):
    return requests.post(f"{platform.url}/_mock/faults", json=fault, timeout=60)


def test_a_faults_headers_replace_those_of_the_response(hosted):
    headers = {"content-type": "text/html", "Location": "/login", "X-Request-ID": "proxy-1"}
    add_fault(hosted, operation="listDatasets", status=302, body="<html>", headers=headers)
    response = Api(hosted.url).call("GET", "datasets", faulty=True)
    assert response.status_code == 302
    assert {name: response.headers[name] for name in headers} == headers


@pytest.mark.parametrize(
    ("headers", "cause"),
    [
        ({"X-A": "1\r\nX-B: 2"}, "printable ASCII on one line"),
        ({"X-A": "é"}, "printable ASCII on one line"),
        ({"X A": "1"}, "not the name of an HTTP header"),
        ({"X-A\n": "1"}, "not the name of an HTTP header"),
        ({"content-length": "1"}, "the server sets"),
        ({"X-A": "x" * 4096}, "4,096 bytes"),
        ({f"X-{n}": "1" for n in range(51)}, "at most 50"),
    ],
)
def test_a_header_that_would_break_the_response_is_rejected(mock_platform, headers, cause):
    response = add_fault(mock_platform, path="*", headers=headers)
    assert response.status_code == 422
    assert cause in response.json()["message"]


def test_an_operations_v2_name_accepts_v2_alone(mock_platform, v1, v2):
    mock_platform.fail("listDatasetsV2", status=503, times=None)
    assert fetch_statuses(v1, 1) + fetch_statuses(v2, 1) == [200, 503]


def test_a_poll_whose_response_is_truncated_does_not_advance_the_run(mock_platform, v1):
    (run,) = v1.trigger(mock_platform.add_experiment().id)
    mock_platform.fail("getRun", drop="truncate", times=2)
    for _ in range(2):
        with pytest.raises(requests.RequestException):
            v1.get(f"runs/{run}")
    assert [v1.get(f"runs/{run}")["status"] for _ in range(4)] == ["pending", "running", "running", "completed"]
