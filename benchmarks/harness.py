"""Starting servers on loopback, timing requests, and printing tables."""

import http.client
import json
import os
import re
import signal
import socket
import subprocess
import sys
import time
from contextlib import contextmanager, suppress
from pathlib import Path
from statistics import median

import psutil
import requests

MOCKPLATFORM = [sys.executable, "-m", "mockplatform"]
WORKLOADS = Path(__file__).parent / "workloads"
V1, V2 = (f"/api/{version}/platform/evaluations" for version in ("v1", "v2"))


class Http:
    """One kept-alive connection."""

    def __init__(self, port, prefix=""):
        self.connection, self.prefix = http.client.HTTPConnection("127.0.0.1", port, timeout=300), prefix

    def send(self, method, path, body=None, content_type="application/json"):
        body = json.dumps(body).encode() if isinstance(body, dict | list) else body
        self.connection.request(method, self.prefix + path, body, {"Content-Type": content_type})
        response = self.connection.getresponse()
        return response.status, response.read()

    def send_checked(self, *request):
        status, body = self.send(*request)
        assert status < 300, (request[:2], status, body[:500])
        return body

    def get_json(self, *request):
        return json.loads(self.send_checked(*request))


def build_raw_request(port, method, path):
    """Return a function that sends the request over a raw socket and reads its response, with minimal client time."""
    connection = socket.create_connection(("127.0.0.1", port))
    request = f"{method} {path} HTTP/1.1\r\nHost: localhost\r\nContent-Length: 0\r\n\r\n".encode()

    def send_request():
        connection.sendall(request)
        response = connection.recv(65536)
        while b"chunked" in response and not response.endswith(b"0\r\n\r\n"):
            response += connection.recv(65536)
        assert response.startswith(b"HTTP/1.1 2"), response

    return send_request


class Server:
    def __init__(self, process, port, start_seconds):
        self.process, self.port, self.start_seconds = process, port, start_seconds
        self.url = f"http://127.0.0.1:{port}"

    def get_memory_mb(self, kind="VmRSS"):
        return int(re.search(rf"{kind}:\s*(\d+)", Path(f"/proc/{self.process.pid}/status").read_text())[1]) / 1024

    def get_cpu_seconds(self):
        times = psutil.Process(self.process.pid).cpu_times()
        return times.user + times.system

    def measure_read_rate(self, path, client, seconds):
        """`client` is `requests`, `fetch`, or the number of connections that wrk opens."""
        if client == "fetch":
            return float(subprocess.check_output(["node", WORKLOADS / "read_page.mjs", self.url + path, str(seconds)]))
        if client != "requests":
            return self.measure_wrk_rate(path, client, seconds)
        response_count, end = 0, time.perf_counter() + seconds
        with requests.Session() as session:
            while time.perf_counter() < end:
                response_count += session.get(self.url + path).ok
        return response_count / seconds

    def measure_wrk_rate(self, path, connections, seconds):
        command = ["wrk", "-t1", f"-c{connections}", f"-d{seconds}", self.url + path]
        output = subprocess.check_output(command, text=True)
        assert "Non-2xx" not in output, output
        return float(re.search(r"Requests/sec:\s*([\d.]+)", output)[1])


@contextmanager
def start_server(command, probe="/_mock/health", **options):
    """Runs the command with `{port}` filled in, and waits for its first 200."""
    with socket.create_server(("127.0.0.1", 0)) as free:
        port = free.getsockname()[1]
    start_time = time.perf_counter()
    arguments = [str(part).replace("{port}", str(port)) for part in command]
    with subprocess.Popen(arguments, stdout=subprocess.DEVNULL, start_new_session=True, **options) as process:
        try:
            while not _is_ready(port, probe):
                assert process.poll() is None, f"{arguments} ended"
                assert time.perf_counter() - start_time < 300, f"{arguments} did not answer"
                time.sleep(0.005)
            yield Server(process, port, time.perf_counter() - start_time)
        finally:
            with suppress(ProcessLookupError):
                os.killpg(process.pid, signal.SIGKILL)


def _is_ready(port, path):
    with suppress(OSError, http.client.HTTPException):
        return Http(port).send("GET", path)[0] == 200
    return False


def build_serve_command(*arguments):
    return [*MOCKPLATFORM, "serve", "--port", "{port}", *arguments]


def measure_seconds(action, repeats=1, before=None):
    """The median time."""
    times = []
    for _ in range(repeats):
        if before:
            before()
        start_time = time.perf_counter()
        action()
        times.append(time.perf_counter() - start_time)
    return median(times)


def run_command(*command, **options):
    process = subprocess.run(list(map(str, command)), capture_output=True, text=True, **options)
    assert process.returncode == 0, process.stdout[-2000:] + process.stderr[-2000:]


def generate_seed(directory, examples):
    """A seed with one run of ten trials for each example."""
    run_command(
        *MOCKPLATFORM,
        "generate",
        "--examples",
        examples,
        "--runs",
        1,
        "--trials",
        10,
        "--random-seed",
        7,
        "-o",
        directory,
    )
    return directory


def format_duration(seconds):
    return f"{seconds:.2f} s" if seconds >= 0.1 else f"{seconds * 1000:.{1 if seconds >= 0.01 else 2}f} ms"


def print_table(header, rows):
    print(f"| {' | '.join(header)} |\n|{'---|' * len(header)}")
    for row in rows:
        print(f"| {' | '.join(map(str, row))} |", flush=True)
    print()


def print_growth_table(timings, scratch, options):
    """Prints `timings(directory, examples)` for a small run and a large one, each with ten trials of an example."""
    sizes = (50, 500) if options.quick else (500, 5000)
    for examples in sizes:
        (scratch / str(examples)).mkdir()
    small, large = (timings(scratch / str(examples), examples) for examples in sizes)
    print_table(
        ["Feature", *(f"{examples * 10:,} trials" for examples in sizes), "Growth"],
        [
            [name, format_duration(small[name]), format_duration(large[name]), f"{large[name] / small[name]:.1f}×"]
            for name in small
        ],
    )
