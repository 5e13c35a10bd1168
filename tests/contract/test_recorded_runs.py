"""`mockplatform check` on runs that were recorded from the real platform."""

import json

import pytest

from mockplatform import MockPlatform
from tests.recorded_server import SCENARIOS, serve_recorded_runs


def assert_check_passes(cli, url, version):
    report = json.loads(cli("check", url, "--api", version, "--runs", 100, "--json").stdout)
    assert report["failures"] + report["drift"] == []
    assert report["runs"] == len(SCENARIOS)


def test_the_recorded_runs_have_no_failure_and_no_drift(cli):
    with serve_recorded_runs() as server:
        assert_check_passes(cli, server.url, "v2")


@pytest.mark.slow
@pytest.mark.parametrize("version", ["v1", "v2"])
def test_the_mock_serves_the_recorded_runs_without_failure_or_drift(cli, tmp_path, version):
    with serve_recorded_runs() as server:
        result = cli("record", server.url, "-o", tmp_path / "seed")
    assert result.exit_code == 0, result.output
    with MockPlatform(str(tmp_path / "seed")) as platform:
        assert_check_passes(cli, platform.url, version)
