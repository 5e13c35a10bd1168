"""Runs have one order, that of their creation, whatever their start times are."""

import pytest

from mockplatform import MockPlatform
from mockplatform.client.http import Client
from mockplatform.reports.sources.http import HttpSource, MockSource
from tests.support import Api, build_documents

SEED = build_documents({"name": "first"}, {"name": "second"})


@pytest.fixture(params=[None, "2026-01-01", "2026-09-14T10:00:00Z"], ids=["wall clock", "before the seed", "equal"])
def platform(request):
    with MockPlatform(SEED, pace="instant", now=request.param) as platform:
        yield platform


@pytest.fixture
def run_ids(platform):
    """The ids of the seeded runs and of one more for each way to create a run, oldest first."""
    api, experiment_id = Api(platform.url), platform.experiments["e"].id
    run_ids = [platform.runs["first"].id, platform.runs["second"].id, *api.trigger(experiment_id)]
    for body in ({"experiment": "e"}, {"experiment": "e", "startedAt": "2020-01-01"}):
        run_ids.append(api.call("POST", "/_mock/runs", json=body).json()["id"])
    catalog = api.call("POST", "/_mock/seed", json=[{"kind": "run", "name": "posted", "experiment": "e"}]).json()
    return [*run_ids, catalog["runs"]["posted"]["id"], *api.trigger(experiment_id)]


def list_run_ids(platform):
    runs = Api(platform.url).get_rows(f"experiments/{platform.experiments['e'].id}/runs")
    return [run["id"] for run in reversed(runs)]


def test_the_api_lists_runs_in_creation_order(platform, run_ids):
    assert list_run_ids(platform) == run_ids


@pytest.mark.parametrize(("source_type", "is_mock"), [(MockSource, True), (HttpSource, True), (HttpSource, False)])
def test_report_sources_list_runs_in_creation_order(platform, run_ids, source_type, is_mock):
    with Client(platform.url) as client:
        source = source_type(client)
        source.is_mock = is_mock
        assert [run.id for run in source.list_runs()] == run_ids


@pytest.mark.parametrize("command", ["dump", "record"])
def test_a_written_seed_loads_in_creation_order(platform, run_ids, command, cli, tmp_path):
    result = cli(command, platform.url, "-o", tmp_path / "seed")
    assert result.exit_code == 0, result.output
    with MockPlatform(tmp_path / "seed") as reloaded:
        assert list_run_ids(reloaded) == run_ids


@pytest.mark.parametrize(("score", "exit_code"), [(0, 1), (1, 0)])
def test_gate_last_gates_the_run_that_was_created_last(platform, cli, score, exit_code):
    platform.add_run(experiment="e", started_at="2030-01-01", trials=[{"score": 1 - score}] * 2)
    platform.add_run(experiment="e", trials=[{"score": score}] * 2)
    result = cli("gate", "--url", platform.url, "--last", "--threshold", "0.5")
    assert result.exit_code == exit_code, result.output


@pytest.mark.parametrize(
    ("path", "body"),
    [
        ("/_mock/runs", {"name": "added"}),
        ("/_mock/runs", {"name": "added", "experiment": "e"}),
        ("/_mock/seed", [{"kind": "run", "name": "added", "experiment": "e"}]),
    ],
)
def test_an_added_run_starts_at_the_sandbox_time(path, body):
    with MockPlatform(SEED, now="2026-01-01") as platform:
        api = Api(platform.url)
        api.call("POST", path, json=body)
        run_id = api.call("GET", "/_mock/catalog").json()["runs"]["added"]["id"]
        assert api.get(f"runs/{run_id}")["startedAt"].startswith("2026-01-01T00:00:00")
