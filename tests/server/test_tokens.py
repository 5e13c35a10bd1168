import pytest

from mockplatform.testing import ControlError
from tests.support import UNKNOWN_ID, Api

TOKENS = ["all", "reader:read", "maker:create", "a:key:apikey", "controller:control"]
pytestmark = pytest.mark.mock_platform(tokens=TOKENS)


@pytest.fixture
def as_(mock_platform):
    return lambda token, version="v1": Api(mock_platform.url, version, token)


@pytest.mark.parametrize(
    ("header", "status", "kind"),
    [
        (None, 401, "authentication_required"),
        ("Basic all", 401, "authentication_required"),
        ("Bearer wrong", 401, "invalid_token"),
        ("Bearer ällé", 401, "invalid_token"),
        ("bearer maker", 403, "authorization_failure"),
    ],
)
def test_sign_in_errors_have_the_platforms_shape_even_for_a_cached_response(api, as_, header, status, kind):
    as_("all", api.version).get("datasets")
    response = api.call("GET", "datasets", headers={"Authorization": header})
    assert response.status_code == status
    assert response.json()["errorType"] == kind
    assert response.headers["Content-Type"] == "application/json; charset=utf-8"
    assert "WWW-Authenticate" not in response.headers


def test_401_comes_before_routing_and_403_before_the_id(mock_platform, as_):
    mock_platform.configure(api="v2")
    assert [as_(None, version).get_status("GET", "nothing") for version in ("v1", "v2")] == [401, 401]
    assert as_("maker", "v2").get_status("GET", "runs/not-an-id") == 403


@pytest.mark.parametrize(
    ("scope", "method", "path"),
    [
        ("read", "PUT", "watchlist"),
        ("create", "POST", f"examples/{UNKNOWN_ID}/inputArtifact"),
        ("update", "PATCH", f"datasets/{UNKNOWN_ID}"),
        ("delete", "DELETE", f"runs/{UNKNOWN_ID}"),
        ("invoke", "POST", f"runs/{UNKNOWN_ID}/cancel"),
    ],
)
def test_every_route_needs_its_one_scope(mock_platform, as_, scope, method, path):
    scopes = ("read", "create", "update", "delete", "invoke")
    mock_platform.configure(tokens=[f"{candidate}:{candidate}" for candidate in scopes])
    assert [candidate for candidate in scopes if as_(candidate).get_status(method, path, json={}) != 403] == [scope]


def test_health_version_and_the_spec_need_no_token(as_):
    paths = ("/api/v1/platform/health", "/api/v2/platform/health", "/api/v1/version", "/openapi.yaml", "/_mock/health")
    assert {as_(None).get_status("GET", path) for path in paths} == {200}


def test_only_the_draft_routes_of_v2_reject_an_api_key(as_):
    statuses = [as_("a:key", api).get_status("GET", path) for api in ("v1", "v2") for path in ("datasets", "runGroups")]
    assert statuses == [200, 200, 200, 403]


def test_control_writes_and_dumps_need_the_control_scope(as_):
    calls = ("GET", "/_mock/catalog"), ("GET", "/_mock/dump"), ("DELETE", "/_mock/faults")
    assert {
        token: [as_(token).get_status(*call) for call in calls] for token in (None, "reader", "maker", "controller")
    } == {
        None: [401, 401, 401],
        "reader": [200, 403, 403],
        "maker": [403, 403, 403],
        "controller": [200, 200, 204],
    }


def test_a_sandbox_keeps_the_tokens_and_its_own_has_every_scope(mock_platform):
    with mock_platform.sandbox() as sandbox:
        statuses = [
            Api(sandbox.url, token=token).get_status("POST", "datasets", json={})
            for token in (None, "reader", sandbox.token)
        ]
    assert statuses == [401, 403, 422]


def test_no_response_repeats_a_token(mock_platform):
    assert mock_platform.settings()["tokens"][1] == "***:read"
    with pytest.raises(ControlError, match="must be scopes") as raised:
        mock_platform.configure(tokens=["half:of-a-secret"])
    assert "secret" not in str(raised.value)


@pytest.mark.mock_platform(tokens=[])
def test_tokens_set_later_outlive_the_buttons_and_guard_new_sandboxes(mock_platform, as_):
    mock_platform.configure(tokens=["late"])
    copy = mock_platform.url + as_("late").call("POST", "/private-copy").headers["Location"].rstrip("/")
    sandbox = as_("late").call("POST", "/_mock/sandboxes").json()["url"]
    assert as_("late").get_status("POST", "/start-over") == 303
    for url in (mock_platform.url, copy, sandbox):
        assert [Api(url, token=token).get_status("GET", "/") for token in (None, "late")] == [401, 200]
