"""Paging, errors, headers and routing."""

import re

import pytest

from mockplatform.api.platform_routes import NOT_MOCKED
from mockplatform.app import create_app, get_gateway
from mockplatform.contract import spec
from tests.support import ROOT, UNKNOWN_ID


@pytest.fixture
def results(mock_platform):
    return f"runs/{mock_platform.runs['many-pages'].id}/results"


def get_pagination(api, path, **query):
    return list(api.call("GET", path, params=query).json()["meta"]["pagination"].values())


def test_the_routes_and_the_spec_are_the_same_both_ways():
    app = create_app("empty")
    served = {
        (method, re.sub(r"<(?:\w+:)?(\w+)>", r"{\1}", rule.rule), operation.name, operation.draft)
        for rule in app.url_map.iter_rules()
        if (operation := get_gateway(app).operations.get(rule.endpoint))
        and operation.name not in (NOT_MOCKED, "getOpenApi")
        for method in rule.methods - {"HEAD"}
    }
    assert served == {
        (operation.method.upper(), operation.path, operation.name, bool(operation.draft))
        for operation in spec.list_operations()
    }


@pytest.mark.parametrize("size", [7, 100])
def test_following_next_page_returns_every_row_once(api, v1, results, size):
    all_ids = [row["id"] for row in v1.get(results)]
    assert len(set(all_ids)) == 250
    assert [row["id"] for row in api.get_rows(results, size)] == all_ids


def test_without_parameters_v1_returns_every_result_and_v2_returns_twenty(v1, v2, results):
    assert get_pagination(v1, results) == [1, 250, 250, None, 1]
    assert get_pagination(v1, results, pageNumber=1) == get_pagination(v2, results) == [1, 250, 20, 2, 13]


def test_a_page_past_the_end_is_empty_and_an_empty_list_has_no_pages(api, results):
    assert api.get(results, pageNumber=99) == []
    assert get_pagination(api, results, pageNumber=99) == [99, 250, 20, None, 13]
    assert get_pagination(api, "datasets", name="nothing like it") == [1, 0, 20, None, 0]


@pytest.mark.mock_platform(page_size=3)
def test_the_page_size_setting_pages_every_list(api, results):
    assert get_pagination(api, results) == [1, 250, 3, 2, 84]
    assert get_pagination(api, "evaluators")[2] == 3
    assert get_pagination(api, results, pageSize=50)[2] == 50


@pytest.mark.parametrize(("query", "size"), [("%2B2", 2), ("02", 2), ("", 20), ("3&pageSize=4", 3)])
def test_integers_are_read_as_go_reads_them(v2, results, query, size):
    assert get_pagination(v2, f"{results}?pageSize={query}")[2] == size


@pytest.mark.parametrize(
    ("value", "status"),
    [("1.0", 400), (" 1", 400), ("1_0", 400), ("٣", 400), ("9" * 30, 400), ("0", 422), ("101", 422)],
)
def test_an_invalid_page_size_is_rejected_and_never_clamped(v1, v2, results, value, status):
    in_v1, in_v2 = (api.call("GET", results, params={"pageSize": value}) for api in (v1, v2))
    assert in_v1.status_code == 422
    assert in_v2.status_code == status
    assert list(in_v1.json()) == ["message", "errorId"]
    assert "pageSize" in in_v1.json()["message"]
    assert list(in_v2.json()["validationDetails"]) == ["pageSize"]


def test_v2_reports_both_paging_errors_and_the_malformed_one_wins(v2, results):
    response = v2.call("GET", f"{results}?pageNumber=0&pageSize=x")
    assert response.status_code == 400
    assert list(response.json()["validationDetails"]) == ["pageNumber", "pageSize"]


def test_an_id_must_be_a_uuid_and_in_v2_in_lower_case(v1, v2, results):
    upper_case_path = results.replace(results[5:41], "01990000-0000-7000-8000-00000000FFFF")
    assert [api.get_status("GET", path) for api in (v1, v2) for path in ("runs/7/results", upper_case_path)] == [
        422,
        404,
        400,
        400,
    ]
    assert list(v2.call("GET", upper_case_path).json()["validationDetails"]) == ["runId"]


def test_v1_names_what_was_not_found_and_v2_has_a_fixed_message(v1, v2):
    in_v1, in_v2 = (api.call("GET", f"runs/{UNKNOWN_ID}") for api in (v1, v2))
    assert in_v1.json()["message"] == in_v2.headers["X-Mock-Cause"] == f"EvalRun not found: {UNKNOWN_ID}"
    assert in_v2.json()["message"] == "Unable to get run"
    assert in_v1.json()["errorId"] != in_v2.json()["errorId"]


@pytest.mark.parametrize("path", ["datasets/", "nothing", "/api", "/nothing"])
def test_an_unknown_path_is_a_plain_404_and_never_a_redirect(api, path):
    response = api.call("GET", path)
    assert response.status_code == 404
    assert response.headers["Content-Type"] == "text/plain; charset=utf-8"


def test_a_wrong_method_is_a_plain_405_with_allow(api):
    response = api.call("PUT", f"runs/{UNKNOWN_ID}")
    assert response.status_code == 405
    assert response.headers["Allow"] == "DELETE, GET, HEAD"
    assert response.text == "Method Not Allowed\n"


def test_the_request_id_is_echoed_or_else_new_even_from_the_cache(api):
    request_ids = [
        api.call("GET", "datasets", headers={"X-Request-ID": id}).headers["X-Request-ID"] for id in ("a", "", "")
    ]
    assert request_ids[0] == "a"
    assert request_ids[1] != request_ids[2]


@pytest.mark.parametrize(
    ("method", "path"),
    [
        ("POST", "/api/v1/platform/workflows"),
        ("GET", "/api/v1/agentCards"),
    ],
)
def test_what_is_not_mocked_returns_501_and_names_the_feature(api, method, path):
    response = api.call(method, path, faulty=True)
    assert response.status_code == 501
    assert "does not mock" in response.json()["message"]


def test_agents_and_models_follow_the_state(api, mock_platform):
    experiment = f"experiments/{mock_platform.experiments['support-smoke'].id}"
    api.send("PATCH", experiment, {"targetAgent": "Newcomer", "models": [{"model": "tiny"}]})
    assert "Newcomer" in [agent["name"] for agent in api.get(f"/api/{api.version}/platform/agents")]
    assert {"general", "tiny"} <= {model["alias"] for model in api.get(f"/api/{api.version}/platform/models")}


def test_the_spec_is_served(api):
    for path in ("/openapi.yaml", "/api/v2/openapi.yaml"):
        assert api.call("GET", path).content == (ROOT / "openapi.yaml").read_bytes()


def test_the_api_setting_makes_it_an_old_or_a_current_server(mock_platform, v1, v2):
    def get_statuses():
        responses = [api.call("GET", "datasets", faulty=True) for api in (v1, v2)]
        release = v1.call("GET", "/api/v1/version").json()["products"][0]["version"]
        return (
            [response.status_code for response in responses],
            release,
            v1.get_status("GET", "/api/v1/platform/health"),
        )

    assert get_statuses() == ([200, 200], "v2.583.0", 200)
    mock_platform.configure(api="v2")
    assert get_statuses() == ([410, 200], "v2.583.0", 200)
    assert "/api/v2/platform" in v1.call("GET", "anything").json()["message"]
    mock_platform.configure(api="v1")
    assert get_statuses() == ([200, 404], "v2.348.0", 200)
