"""`mockplatform list`."""

import json

import pytest

from mockplatform.reports.sources.http import HttpSource
from tests.support import build_documents

RUN_ID = "01990000-0000-7000-8000-00000000aa01"


@pytest.fixture
def seed(seed_file):
    spec = {"id": RUN_ID, "trials": [{"score": 1}], "model": "small", "startedAt": "2026-01-02T03:04:05Z"}
    documents = build_documents({"name": "team/old", **spec}, {"name": "new\x1b[2J"})
    return seed_file([*documents, documents[1] | {"name": "A draft"}])


def test_list_has_every_experiment_by_name_with_its_runs_newest_first(cli, seed):
    experiments = json.loads(cli("list", "--seed", seed, "--json").stdout)["experiments"]
    actual = [(experiment["name"], [run["name"] for run in experiment["runs"]]) for experiment in experiments]
    assert actual == [("A draft", []), ("e", ["new\x1b[2J", "team/old"])]


def test_list_prints_a_row_for_each_run(cli, seed):
    lines = cli("list", "--seed", seed).stdout.splitlines()
    assert lines[0] == f"2 experiments and 2 runs in seed {seed}"
    assert lines[-1].split() == [RUN_ID, "completed", "2026-01-02T03:04:05.000Z", "team/old", "team/old", "small"]


def test_list_escapes_control_characters(cli, seed):
    assert "new\\x1b[2J" in cli("list", "--seed", seed).stdout


def test_list_of_an_empty_seed_succeeds(cli):
    assert json.loads(cli("list", "--seed", "empty", "--json").stdout) == {"experiments": []}


def test_a_mock_lists_the_same_as_its_seed(cli, mock_platform):
    from_server = json.loads(cli("list", "--url", mock_platform.url, "--json").stdout)
    assert from_server == json.loads(cli("list", "--json").stdout)


@pytest.mark.parametrize("version", ["v1", "v2"])
def test_a_real_server_is_listed_through_the_api(cli, mock_platform, monkeypatch, seed, version):
    assert cli("load", mock_platform.url, seed).exit_code == 0
    mock_platform.configure(api=version, page_size=1)
    monkeypatch.setattr(HttpSource, "is_mock", False)
    draft, experiment = json.loads(cli("list", "--url", mock_platform.url, "--json").stdout)["experiments"]
    assert (draft["name"], draft["runs"]) == ("A draft", [])
    assert [(run["id"] == RUN_ID, run["name"]) for run in experiment["runs"]] == [(False, None), (True, None)]
