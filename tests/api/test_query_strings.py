"""How query parameters are parsed, and the lists that they filter or page."""

import http.client
import json
from contextlib import closing
from urllib.parse import urlsplit

import pytest

from tests.support import build_documents

pytestmark = pytest.mark.mock_platform(seed=build_documents({"name": "first"}))


@pytest.mark.parametrize("sort", ["name,createdTime", "-name", " name"])
def test_any_text_before_the_colon_is_a_sort_field(get_rejection, sort):
    assert get_rejection("GET", "datasets", params={"sort": sort}) == (422, ["sort"])


@pytest.mark.parametrize("sort", [":desc", "name:", "name:DESC", "name:asc:asc"])
def test_a_sort_without_a_field_or_with_an_invalid_direction_is_malformed(get_rejection, sort):
    assert get_rejection("GET", "datasets", params={"sort": sort}) == (400, ["sort"])


@pytest.mark.parametrize(("number", "status"), [(2**63 - 1, 422), (-(2**63), 422), (2**63, 400), (-(2**63) - 1, 400)])
def test_a_page_number_is_malformed_only_outside_int64(get_rejection, number, status):
    assert get_rejection("GET", f"datasets?pageNumber={number}") == (status, ["pageNumber"])


@pytest.mark.parametrize("pair", ["pageSize=%g1", "pageSize=1%", "pageSize=1;x=y", "sort=name;"])
def test_a_pair_with_an_invalid_escape_or_a_semicolon_is_ignored(mock_platform, served, pair):
    for url in (mock_platform.url, served):
        with closing(http.client.HTTPConnection(urlsplit(url).netloc)) as connection:  # requests would escape the %
            connection.request("GET", f"/api/v2/platform/evaluations/datasets?{pair}&pageSize=7")
            assert json.load(connection.getresponse())["meta"]["pagination"]["pageSize"] == 7


def test_setting_the_watchlist_pages_the_response(api):
    entries = api.send("PUT", "watchlist?pageSize=2&pageNumber=2", {"agentNames": ["A", "B", "C"]})
    assert [entry["agentName"] for entry in entries] == ["C"]


def test_setting_the_watchlist_with_invalid_paging_writes_nothing(api):
    assert api.get_status("PUT", "watchlist?pageSize=101", json={"agentNames": ["A"]}) == 422
    assert api.get("watchlist") == []


def test_run_groups_follow_the_experiments_current_target(api, mock_platform):
    api.send("PATCH", f"experiments/{mock_platform.experiments['e'].id}", {"targetAgent": "Successor"})
    assert [group["targetAgent"] for group in api.get("runGroups", targetAgent="Successor")] == ["Successor"]
    assert api.get("runGroups", targetAgent="Agent") == []
    assert [row["targetAgent"] for row in api.get("runGroupAgents")] == ["Successor"]


@pytest.mark.parametrize(("name", "group_count"), [("Agent", 1), ("Stranger", 0)])
def test_v1_filters_run_groups_by_agent(v1, name, group_count):
    assert len(v1.get("runGroups", agent=name)) == group_count


def test_v2_ignores_the_agent_filter_of_v1(v2):
    assert len(v2.get("runGroups", agent="Stranger")) == 1
