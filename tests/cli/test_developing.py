"""`serve --watch`, `--history` and `--log`."""

import os
import pty
import shutil
import subprocess
import threading
import time

import pytest

from tests.support import MOCKPLATFORM, Api, build_documents, start_server

DATASET = "kind: dataset\nname: {name}\nspec:\n  examples_file: rows.csv\n"


def wait_for_stderr(server, text):
    """The lines of stderr up to the one that has this text. A server that never prints it is killed."""
    deadline = threading.Timer(60, server.process.kill)
    deadline.start()
    lines = [server.process.stderr.readline()]
    while text not in lines[-1]:
        lines.append(server.process.stderr.readline())
        assert lines[-1], lines
    deadline.cancel()
    return "".join(lines)


def save_file(path, text):
    """As editors do, by replacing the file."""
    path.with_name("draft.tmp").write_text(text)
    path.with_name("draft.tmp").replace(path)


@pytest.mark.slow
def test_watch_follows_edits_and_serves_the_last_valid_state_through_a_broken_one(tmp_path):
    seed, rows = tmp_path / "seed.yaml", tmp_path / "rows.csv"
    save_file(seed, DATASET.format(name="first"))
    save_file(rows, "prompt\nOne?\n")
    with start_server(seed, "--watch") as server:
        api = Api(server.url)

        def get_example_counts():
            return {dataset["name"]: dataset["exampleCount"] for dataset in api.get("datasets")}

        api.send("POST", "datasets", {"name": "written"})
        save_file(seed, DATASET.format(name="first") + "  exmples: []\n")
        assert "seed.yaml:5" in wait_for_stderr(server, "The last valid state is still served.")
        save_file(seed, DATASET.format(name="first"))
        wait_for_stderr(server, "valid again, and unchanged")
        assert get_example_counts() == {"first": 1, "written": 0}
        save_file(seed, DATASET.format(name="second"))
        wait_for_stderr(server, "Reloaded the seeds.")
        assert get_example_counts() == {"second": 1}
        save_file(rows, "prompt\nOne?\nTwo?\n")
        wait_for_stderr(server, "Reloaded the seeds.")
        api.call("POST", "/_mock/reset")
        assert get_example_counts() == {"second": 2}


@pytest.mark.slow
def test_watch_goes_on_when_the_directory_is_deleted_and_recreated(tmp_path):
    def write_seed(name):
        (tmp_path / "seed").mkdir(exist_ok=True)
        save_file(tmp_path / "seed/seed.yaml", f"kind: dataset\nname: {name}")

    write_seed("first")
    with start_server(tmp_path / "seed", "--watch") as server:
        shutil.rmtree(tmp_path / "seed")
        wait_for_stderr(server, "The last valid state is still served.")
        time.sleep(0.5)  # the watch finds the folder gone
        for name in ("second", "third"):
            write_seed(name)
            wait_for_stderr(server, "Reloaded the seeds.")
            assert [dataset["name"] for dataset in Api(server.url).get("datasets")] == [name]


@pytest.mark.slow
@pytest.mark.parametrize(
    ("directory", "attachment"),
    [("node_modules/.venv/.idea/.tox/seed", "rows.csv"), ("seed", "node_modules/rows.csv"), ("seed", "flycheck_1.csv")],
)
def test_watch_follows_paths_that_file_watchers_ignore_by_default(tmp_path, directory, attachment):
    rows = tmp_path / directory / attachment
    rows.parent.mkdir(parents=True)
    rows.write_text("prompt\nOne?\n")
    save_file(tmp_path / directory / "seed.yaml", DATASET.format(name="first").replace("rows.csv", attachment))
    with start_server(tmp_path / directory, "--watch") as server:
        (tmp_path / "edited.csv").write_text("prompt\nOne?\nTwo?\n")
        (tmp_path / "edited.csv").replace(rows)
        wait_for_stderr(server, "Reloaded the seeds.")
        assert Api(server.url).get("datasets")[0]["exampleCount"] == 2


@pytest.mark.slow
def test_history_gives_a_run_a_day_up_to_now_and_the_same_again_after_an_edit(seed_file):
    seed = seed_file(build_documents())
    with start_server(seed, "--history", 3, "--now", "2026-10-03T12:00:00Z", "--watch") as server:
        api = Api(server.url)

        def list_runs():
            return api.get_rows(f"experiments/{api.get('experiments')[0]['id']}/runs")

        before = list_runs()
        assert sorted(run["startedAt"][:10] for run in before) == ["2026-10-01", "2026-10-02", "2026-10-03"]
        seed_file([*build_documents(), {"kind": "dataset", "name": "another"}])
        wait_for_stderr(server, "Reloaded the seeds.")
        assert [run["summaryScores"] for run in list_runs()] == [run["summaryScores"] for run in before]


def test_log_prints_every_request_with_its_fault_and_without_credentials():
    with start_server("empty", "--log", "--now", "2026-10-03") as server:
        api = Api(server.url)
        api.call("POST", "/_mock/faults", json={"operation": "listDatasets", "status": 503})
        api.call("GET", "datasets?pageSize=3", faulty=True)
        api.call("GET", "/api/%1B[2J%0A?access_token=hunter2hunter2", faulty=True)
        first, second = wait_for_stderr(server, "404").splitlines()
    target = "/api/v1/platform/evaluations/datasets?pageSize=3"
    assert first == f"2026-10-03T00:00:00.000Z listDatasets GET {target} -> 503 (fault 1)"
    assert second.isprintable()
    assert "hunter2" not in second


def test_a_terminal_gets_the_log_unasked():
    screen, terminal = pty.openpty()
    command = [*MOCKPLATFORM, "serve", "empty", "--port", "0"]
    with subprocess.Popen(command, stdout=subprocess.PIPE, stderr=terminal, text=True) as server:
        os.close(terminal)
        try:
            Api(server.stdout.readline().split()[-1]).get("datasets")
        finally:
            server.terminate()
    with os.fdopen(screen, "rb", buffering=0) as shown:
        assert b" listDatasets GET " in shown.read(1000)
