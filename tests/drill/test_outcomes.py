"""What the drill reads from a client, and how it stops one."""

import hashlib
import os
import signal
import subprocess
import sys
import threading
import time
from base64 import b64encode
from datetime import date
from decimal import Decimal

import pytest
import requests

from mockplatform import UserError
from mockplatform.drill.commands import CommandClient
from mockplatform.drill.comparison import ExpectedOutput
from mockplatform.drill.outcomes import ClientOutcome
from tests.drill.support import API, SEED, get_failure_report, get_headlines
from tests.drill.test_command import is_running
from tests.support import MOCKPLATFORM

pytestmark = pytest.mark.mock_platform(SEED)

EXPORTER = """
import gzip, json, os, pickle, sqlite3, sys, urllib.request, zipfile
results_url, output_format, max_pages = sys.argv[1:]
os.chdir(os.environ["MOCKPLATFORM_OUT"])
rows, page = [], 1
while page and page <= int(max_pages):
    body = json.load(urllib.request.urlopen(f"{results_url}?pageNumber={page}", timeout=60))
    rows += body["data"]
    page = body["meta"]["pagination"]["nextPage"]
if output_format == "sqlite":
    with sqlite3.connect("rows.db") as connection:
        connection.execute("CREATE TABLE results (id TEXT, body TEXT)")
        connection.executemany("INSERT INTO results VALUES (?, ?)", [(row["id"], json.dumps(row)) for row in rows])
elif output_format == "zip":
    with zipfile.ZipFile("rows.zip", "w") as archive:
        archive.writestr("rows.json", json.dumps(rows))
elif output_format == "gzip":
    open("rows.json.gz", "wb").write(gzip.compress(json.dumps(rows).encode()))
else:
    open("rows.pickle", "wb").write(pickle.dumps(rows))
print("done")
"""
WORKER_TEST = """
import threading, time
from concurrent.futures import ThreadPoolExecutor
import pytest, requests
from mockplatform.drill.config import DrillConfig
from mockplatform.drill.engine import DrillOptions
from mockplatform.testing.controls import Controls
from mockplatform.testing.drilling import drill_function

POOL = ThreadPoolExecutor(1)

def retry_forever(url):
    while True:
        try:
            response = requests.get(url + "/api/v1/platform/evaluations/datasets", timeout=60)
            response.raise_for_status()
            return response.text
        except Exception:
            time.sleep(0.01)

def run_in_pool(platform):
    return POOL.submit(retry_forever, platform.url).result()

def run_in_thread(platform):
    results = []
    thread = threading.Thread(target=lambda: results.append(retry_forever(platform.url)), daemon=False)
    thread.start()
    thread.join()
    return results

@pytest.mark.parametrize("client", [run_in_pool, run_in_thread])
def test_client(mock_platform, client):
    options = DrillOptions(case="*-always", config=DrillConfig(max_repeats=5))
    with pytest.raises(AssertionError, match="in 2 cases"):
        drill_function(mock_platform._connection, client, Controls, options)
"""


@pytest.fixture
def drill_exporter(cli, mock_platform, tmp_path):
    (tmp_path / "export.py").write_text(EXPORTER)
    (run,) = requests.get(
        f"{mock_platform.url}{API}/experiments/{mock_platform.experiments['nightly'].id}/runs"
    ).json()["data"]
    command = [sys.executable, tmp_path / "export.py", f"{{url}}{API}/runs/{run['id']}/results"]
    return lambda cases, *arguments: cli("drill", "--seed", SEED, "--case", cases, "--", *command, *arguments)


@pytest.mark.slow
@pytest.mark.parametrize("output_format", ["sqlite", "zip", "gzip", "pickle"])
def test_an_exporter_that_stores_only_the_first_page_in_a_binary_file_is_found(drill_exporter, output_format):
    assert get_headlines(drill_exporter("page-size", output_format, "1").stdout) == [
        "It does not read every page of a list"
    ]


@pytest.mark.parametrize("output_format", ["sqlite", "zip", "gzip"])
def test_an_exporter_that_stores_every_response_in_a_binary_file_has_no_finding(drill_exporter, output_format):
    assert drill_exporter("[puk]*", output_format, "99").exit_code == 0


def test_a_changed_file_that_cannot_be_decoded_makes_the_case_inconclusive(drill_exporter):
    assert "{out}/rows.pickle differs" in drill_exporter("unknown-field", "pickle", "99").stderr


def test_outputs_that_are_binary_or_never_stable_are_named():
    def build_outcome(nonce):
        texts = {"stdout": "done", "{out}/a": "binary content with the checksum 1", "{out}/b": f"row {nonce}"}
        return ClientOutcome("exited with 0", True, texts)

    assert ExpectedOutput([build_outcome("x"), build_outcome("y")], []).uncompared_outputs == ["{out}/a", "{out}/b"]


def run_command(client, platform):
    with client.start(platform._connection.gateway, platform.url) as running:
        running.wait(60)
        return running.get_outcome()


def test_a_file_above_the_output_directory_is_listed(mock_platform):
    client = CommandClient(["sh", "-c", "echo > {out}/../../../../escaped.txt"])
    assert run_command(client, mock_platform).escaped_files == ["{out}/../../../../escaped.txt"]


def test_invocations_can_share_an_output_directory(mock_platform):
    with CommandClient(["sh", "-c", "echo row >> {out}/rows"]).keep_output_directory() as client:
        run_command(client, mock_platform)
        assert run_command(client, mock_platform).files == {"{out}/rows": b"row\nrow\n"}


def get_examples(platform, page=1):
    dataset_id = platform.datasets["questions"].id
    return requests.get(f"{platform.url}{API}/datasets/{dataset_id}/examples?pageNumber={page}", timeout=60)


class Summary:
    def __init__(self, count):
        self.count, self.parent, self.day, self.rate = count, self, date(2026, 1, 1), Decimal("0.5")


class SlottedSummary:
    __slots__ = ("_count",)

    def __init__(self, count):
        self._count = count


@pytest.mark.slow
@pytest.mark.parametrize("summary_type", [Summary, SlottedSummary])
def test_a_plain_object_is_compared_by_its_attributes(mock_platform, summary_type):
    def count_examples(platform):
        return summary_type(len(get_examples(platform).json()["data"]))

    assert "count: 4" in get_failure_report(mock_platform, count_examples, case="page-size")


def test_an_object_without_readable_data_is_rejected(mock_platform):
    with pytest.raises(UserError, match=r"Cannot compare the return value\['summary'\]\.count: .* type lock"):
        mock_platform.drill(lambda platform: get_examples(platform) and {"summary": Summary(threading.Lock())})


@pytest.mark.parametrize(
    "encode", [bytes.hex, lambda digest: digest.hex()[:8], lambda digest: b64encode(digest).decode()]
)
def test_a_hash_of_a_response_may_change_with_a_new_field(mock_platform, encode):
    def hash_response(platform):
        response = get_examples(platform)
        return {"count": len(response.json()["data"]), "hash": encode(hashlib.sha256(response.content).digest())}

    assert mock_platform.drill(hash_response, case="unknown-field").findings == []


@pytest.mark.slow
def test_a_change_beside_a_hash_is_found(mock_platform):
    def count_fields(platform):
        response = get_examples(platform)
        return f"{len(response.json()['data'][0])} fields, {hashlib.sha256(response.content).hexdigest()}"

    assert "unknown-field" in get_failure_report(mock_platform, count_fields, case="unknown-field")


def test_a_retried_generation_is_a_double_write(mock_platform):
    def generate_examples(platform):
        url = f"{platform.url}{API}/datasets/{platform.datasets['questions'].id}/examples/generate"
        return any(requests.post(url, json={"targetAgent": "Agent", "numExamples": 2}, timeout=60).ok for _ in "12")

    report = get_failure_report(mock_platform, generate_examples, case="generateExamples/first/504")
    assert get_headlines(report) == ["It makes generateExamples take effect twice"]


@pytest.mark.slow
def test_pytest_exits_after_a_function_retried_forever_in_a_worker_thread(pytester):
    pytester.makepyfile(WORKER_TEST)
    result = pytester.runpytest_subprocess("-W", "error::pytest.PytestUnhandledThreadExceptionWarning", timeout=120)
    result.assert_outcomes(passed=2)


@pytest.mark.slow
def test_sigquit_leaves_no_process_running(tmp_path):
    pid_file = tmp_path / "pids"
    script = f"sleep 600 & echo $$ $! > {pid_file}.new; mv {pid_file}.new {pid_file}; wait"
    with subprocess.Popen([*MOCKPLATFORM, "drill", "--seed", SEED, "--", "sh", "-c", script], cwd=tmp_path) as process:
        while process.poll() is None and not pid_file.exists():
            time.sleep(0.05)
        process.send_signal(signal.SIGQUIT)
    running_pids = [pid for pid in pid_file.read_text().split() if is_running(pid)]
    for pid in running_pids:
        os.kill(int(pid), signal.SIGKILL)
    assert running_pids == []
