import pytest

from mockplatform import UserError, create_app
from mockplatform.app import build_app
from mockplatform.sandbox.settings import Settings
from mockplatform.sandbox.state import State
from mockplatform.seeds.loading import loader
from mockplatform.server.origins import OriginPolicy
from tests.support import Api

DATASETS = "/api/v1/platform/evaluations/datasets"


@pytest.mark.parametrize(
    "headers",
    [
        {"Origin": "https://evil.example"},
        {"Origin": "http://localhost.evil.example"},
        {"Origin": "http://192.0.2.1"},
        {"Origin": "null"},
        {"Origin": "http://["},
        {"Host": "rebound.example:8700"},
        {"Sec-Fetch-Site": "cross-site", "Sec-Fetch-Mode": "no-cors"},
    ],
)
def test_a_cross_origin_page_can_neither_read_nor_reset(hosted, headers):
    api = Api(hosted.url)
    api.send("POST", "datasets", {"name": "kept"})
    for method, path in (("GET", "datasets"), ("POST", "/_mock/reset"), ("GET", "/")):
        response = api.call(method, path, headers=headers, faulty=True)
        assert response.status_code == 403
        assert "Access-Control-Allow-Origin" not in response.headers
    assert "kept" in hosted.datasets


def test_a_loopback_origin_gets_cors_headers_on_preflights_errors_and_faults(hosted):
    api, origin = Api(hosted.url), {"Origin": "http://localhost:5173"}
    hosted.configure(tokens=["t"])
    hosted.fail("listDatasets", status=503)
    preflight_headers = origin | {
        "Access-Control-Request-Method": "PATCH",
        "Access-Control-Request-Headers": "authorization",
    }
    responses = [api.call("OPTIONS", "datasets", headers=preflight_headers)]
    responses += [api.call("GET", path, headers=origin) for path in ("datasets", "datasets", "/nothing")]
    assert [response.status_code for response in responses] == [204, 503, 401, 404]
    assert {response.headers["Access-Control-Allow-Origin"] for response in responses} == {"http://localhost:5173"}
    assert responses[0].headers["Access-Control-Allow-Headers"] == "authorization"


def test_a_rejected_origin_is_logged_with_the_option_that_allows_it(caplog):
    client = create_app("empty", cors_origins=["https://Dash.example:443/"]).test_client()
    origins = ("https://dash.example", "https://other.example", "https://other.example")
    assert [client.get(DATASETS, headers={"Origin": origin}).status_code for origin in origins] == [200, 403, 403]
    assert caplog.messages == ["The origin 'https://other.example' is not allowed. Allow it with --cors-origin."]


def test_an_origin_must_be_a_url():
    with pytest.raises(UserError, match="--cors-origin must be a URL"):
        create_app("empty", cors_origins=["dash.example"])


@pytest.mark.parametrize("prefix", ["", "/mock"])
def test_the_public_url_is_allowed_and_used_in_links_whether_or_not_the_proxy_strips_it(prefix):
    client = create_app("empty", public_url="https://ci.example/mock/").test_client()
    headers = {"Host": "ci.example", "Origin": "https://ci.example"}
    sandbox = client.post(f"{prefix}/_mock/sandboxes", headers=headers, json={"name": "a"}).json
    assert sandbox["url"] == "https://ci.example/mock/_sandbox/a"
    response = client.post(f"{prefix}/_sandbox/a{DATASETS}", headers=headers, json={"name": "d"})
    assert response.headers["Location"] == f"{sandbox['url']}{DATASETS}/{response.json['data']['id']}"


@pytest.fixture(scope="module")
def beyond_loopback():
    """The app as `serve --host 0.0.0.0 --allow-host …` builds it."""
    origin_policy = OriginPolicy(hosts=["Mock.Example.com", ".ci.example"], on_loopback=False)
    return build_app(State(loader.load_seed("empty")[0]), Settings(), origin_policy).test_client()


@pytest.mark.parametrize(
    "host",
    [
        "192.0.2.7:8700",
        "[2001:db8::1]",
        "mock_1:8700",
        "mock.ci.svc",
        "a.cluster.local.",
        "mock.example.com",
        "a.ci.example",
    ],
)
def test_beyond_loopback_the_server_accepts_addresses_private_names_and_allowed_ones(beyond_loopback, host):
    assert beyond_loopback.get(DATASETS, headers={"Host": host}).status_code == 200


@pytest.mark.parametrize("host", ["rebound.example", "a.local.example", "notci.example", "192.0.2.7.rebound.example"])
def test_beyond_loopback_a_public_name_gets_only_health(beyond_loopback, host):
    paths = (DATASETS, "/", "/_mock/dump", "/_mock/health", "/api/v1/platform/health")
    responses = [beyond_loopback.get(path, headers={"Host": host}) for path in paths]
    assert [response.status_code for response in responses] == [403, 403, 403, 200, 200]
    assert "--allow-host" in responses[0].json["message"]


@pytest.mark.parametrize(
    ("host", "origin", "status"),
    [
        ("demo-box:8700", "http://demo-box:8700", 303),
        ("mock.example.com", "https://mock.example.com", 303),
        ("demo-box:8700", "http://demo-box:3000", 403),
        ("demo-box:8700", "http://other-box:8700", 403),
        ("rebound.example", "http://rebound.example", 403),
    ],
)
def test_beyond_loopback_only_the_servers_own_pages_may_post_a_form(beyond_loopback, host, origin, status):
    assert beyond_loopback.post("/private-copy", headers={"Host": host, "Origin": origin}).status_code == status


def test_beyond_loopback_a_sandbox_with_tokens_accepts_any_host(beyond_loopback):
    beyond_loopback.post("/_mock/sandboxes", json={"name": "guarded", "settings": {"tokens": ["t"]}})
    headers = {"Host": "any.example", "Authorization": "Bearer t"}
    paths = (f"/_sandbox/guarded{DATASETS}", DATASETS)
    assert [beyond_loopback.get(path, headers=headers).status_code for path in paths] == [200, 403]


def test_an_allowed_host_must_be_a_name():
    with pytest.raises(UserError, match="--allow-host must be a name"):
        create_app("empty", allow_hosts=["https://mock.example.com"])
