import pytest

from mockplatform.sandbox.messages import Request, Response
from mockplatform.sandbox.state import CachedResponse, ResponseCache
from mockplatform.testing import ControlError
from tests.support import Api


def test_the_journal_holds_api_requests_and_can_be_filtered(mock_platform, v1, v2):
    v1.get("datasets", pageSize=5)
    v2.call("POST", "datasets", json={"name": ""})
    v1.call("GET", "/v1/misspelt")
    v1.call("GET", "/_mock/catalog")
    assert [(entry.operation, entry.version, entry.status) for entry in mock_platform.requests()] == [
        ("listDatasets", "v1", 200),
        ("createDataset", "v2", 422),
        (None, None, 404),
    ]
    assert mock_platform.requests("listDatasets")[0].query == {"pageSize": "5"}
    assert [entry.body for entry in mock_platform.requests(method="post", status=422)] == [{"name": ""}]
    with pytest.raises(ControlError, match="Did you mean 'listDatasets'"):
        mock_platform.requests("listDataset")
    mock_platform.clear_requests()
    assert mock_platform.requests() == []


def test_credentials_are_masked(v1):
    headers = {
        "Authorization": "Bearer hunter2",
        "Cookie": "a=hunter2",
        "X-Api-Key": "hunter2",
        "X-Auth-Key": "hunter2",
    }
    v1.call(
        "POST", "datasets?access_token=hunter2&key=hunter2", headers=headers, json={"auth": {"password": "hunter2"}}
    )
    response = v1.call("GET", "/_mock/requests")
    assert "hunter2" not in response.text
    assert response.json()["requests"][0]["headers"]["authorization"] == "***"


@pytest.mark.parametrize(("request_count", "body_size", "kept_count"), [(10_003, 0, 10_000), (19, 1_000_000, 16)])
def test_the_journal_is_bounded_and_counts_dropped_requests(mock_platform, v1, request_count, body_size, kept_count):
    gateway = mock_platform._connection.gateway
    for index in range(request_count):  # a redirect is journalled without calling Flask
        gateway.handle(Request("POST", "/api//datasets", f"n={index}", {}, bytes(body_size)))
    journal = v1.call("GET", "/_mock/requests").json()
    assert [entry["query"]["n"] for entry in journal["requests"]] == [str(3 + index) for index in range(kept_count)]
    assert journal["dropped"] == 3
    with pytest.warns(UserWarning, match="oldest 3 requests"):
        mock_platform.requests(status=200)


@pytest.mark.parametrize(
    "body", [b"[" * 250 + b"]" * 250, b"[" * 1000 + b"]" * 1000, b"\xff", b" " * (2 << 20)], ids=len
)
def test_no_body_breaks_the_journal(mock_platform, v1, body):
    v1.call("POST", "datasets", data=body)
    assert [entry.status for entry in mock_platform.requests()] == [400]


def test_the_response_cache_is_bounded_in_bytes():
    cache = ResponseCache(25_000)
    for key, size in (("a", 10_000), ("b", 10_000), ("huge", 30_000), ("c", 10_000)):
        cache.put(key, CachedResponse(Response(bytes(size), 200, []), None, size))
    assert [key for key in ("a", "b", "huge", "c") if cache.get(key)] == ["b", "c"]


def test_the_journal_is_filtered_by_path_and_by_a_v2_name(mock_platform, v1, v2):
    for api, path in ((v1, "datasets"), (v2, "datasets"), (v2, "experiments")):
        api.get(path)
    assert [entry.version for entry in mock_platform.requests(path="*/datasets")] == ["v1", "v2"]
    assert [entry.version for entry in mock_platform.requests("listDatasetsV2")] == ["v2"]


@pytest.mark.mock_platform(tokens=["first-secret", "second-secret"])
def test_the_journal_numbers_a_requests_token_and_never_shows_it(mock_platform):
    for token in ("second-secret", "first-secret", "wrong-secret"):
        Api(mock_platform.url, token=token).call("GET", "datasets")
    assert [entry.token_number for entry in mock_platform.requests()] == [2, 1, None]
    assert "secret" not in repr(mock_platform.requests())
