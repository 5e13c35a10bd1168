"""Enum values from a server that this version does not know."""

import json
import re

import pytest
import requests
from werkzeug import Response

from mockplatform import MockPlatform
from tests.reports.support import build_run
from tests.support import build_documents


@pytest.fixture(params=["v1", "v2"])
def serve_with_replacement(request, mock_platform):
    """Proxy a mock as a real server, with a regular expression replaced in each response. Returns the URL."""
    with MockPlatform(
        build_documents(build_run("a", "pp"), build_run("b", "pb")), pace="instant", api=request.param
    ) as upstream:

        def start_proxy(pattern, replacement):
            def forward_request(request):
                if request.path.startswith("/_mock"):
                    return Response(status=404)
                response = requests.request(
                    request.method, upstream.url + request.full_path, json=request.get_json(silent=True), timeout=10
                )
                body = re.sub(pattern, replacement, response.text)
                return Response(body, response.status_code, content_type="application/json")

            mock_platform.httpserver.expect_request(re.compile(".*")).respond_with_handler(forward_request)
            return mock_platform.url

        yield start_proxy


@pytest.mark.parametrize("arguments", [("view", "--last"), ("gate", "--last", "--threshold", 0), ("run", "e")])
@pytest.mark.parametrize("status", ['"archived"', "null", "[]"])
def test_an_unknown_run_status_exits_with_2(cli, serve_with_replacement, arguments, status):
    url = serve_with_replacement(r'"status":"completed\w*"', f'"status":{status}')
    result = cli(*arguments, "--url", url)
    assert result.exit_code == 2
    assert f"has the unknown status {json.loads(status)!r}" in result.stderr


def test_an_unknown_failure_kind_counts_as_a_failed_trial(cli, serve_with_replacement):
    result = cli("view", "--last", "--url", serve_with_replacement('"auth_required"', '"quota"'))
    assert "1 of 2 trials failed. quota (1 trial)" in result.stdout
    assert "1 of 2 verdicts passed" in result.stdout


def test_an_unknown_evaluator_type_keeps_its_verdicts(cli, serve_with_replacement):
    result = cli("view", "--last", "--url", serve_with_replacement(r'"type":"\w+"', '"type":"panel"'))
    assert "1 of 1 verdict passed" in result.stdout


@pytest.mark.parametrize("serve_with_replacement", ["v1"], indirect=True)  # v2 has no such field
def test_an_unknown_target_type_exits_with_2(cli, serve_with_replacement):
    result = cli("view", "--last", "--url", serve_with_replacement('"target_type":"agent"', '"target_type":"swarm"'))
    assert result.exit_code == 2
    assert "swarm" in result.stderr
