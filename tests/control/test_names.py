"""A name works in place of an id, whichever characters it has."""

from urllib.parse import quote

import pytest

from tests.support import Api

NAMES = [
    "team/nightly", "/leading", "trailing/", "https://host//path/", "a/../b", "a/summary", "a/examples/b",
    "a/results.csv", "50%2F50", "é ?#&+;\\", "two\nlines",
]  # fmt: skip
COMBINED_NAME = "/" + " ".join(NAMES) + "/"


@pytest.mark.parametrize("name", NAMES)
def test_a_runs_name_works_in_the_control_routes_and_pages(hosted, name):
    api = Api(hosted.url)
    run = api.call("POST", "/_mock/runs", json={"name": name, "trials": [{"score": 1}]}).json()
    example_id = api.get(f"runs/{run['id']}/results")[0]["exampleId"]
    segment = quote(name, safe="")
    assert api.call("GET", f"/_mock/runs/{segment}/summary").json()["passed"] == 1
    assert api.call("GET", f"/_mock/runs/{segment}/attempts").json()["run"]["info"]["id"] == run["id"]
    assert api.call("POST", f"/_mock/runs/{segment}/advance").status_code == 422  # found, but it has ended
    assert run["id"] in api.call("GET", f"/runs/{segment}").text
    assert api.call("GET", f"/runs/{segment}/examples/{example_id}").status_code == 200
    assert api.call("GET", f"/compare?run={segment}&run=all-passed").status_code == 200


def test_an_experiments_name_works_in_the_control_routes_and_commands(hosted, cli):
    name = COMBINED_NAME
    api = Api(hosted.url)
    api.call("POST", "/_mock/experiments", json={"name": name})
    script = {"trials": [{"score": 0}]}
    assert api.call("POST", f"/_mock/experiments/{quote(name, safe='')}/next-run", json=script).status_code == 204
    hosted.configure(pace="instant")
    assert cli("run", name, "--url", hosted.url).exit_code == 0
    assert cli("gate", "--last", "--experiment", name, "--url", hosted.url, "--threshold", 1).exit_code == 1


def test_a_runs_name_works_in_the_commands(mock_platform, cli):
    name = COMBINED_NAME
    Api(mock_platform.url).call("POST", "/_mock/runs", json={"name": name, "trials": [{"score": 1}]})
    commands = [("view", name), ("compare", name, "all-passed"), ("gate", name, "--threshold", 1)]
    assert [cli(*command, "--url", mock_platform.url).exit_code for command in commands] == [0, 0, 0]
