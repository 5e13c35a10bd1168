import subprocess
import sys
from itertools import takewhile
from urllib.parse import urlsplit

import pytest

from mockplatform.cli import serve
from tests.support import MOCKPLATFORM, build_documents


@pytest.mark.parametrize(
    ("arguments", "cause"),
    [
        (["dmeo"], "Did you mean 'demo'?"),
        (["--now", "01/02/2027"], "more than one day"),
        (["--token", "secret:raed"], "must be scopes"),
        (["--tls-cert", "missing.pem"], "PEM"),
        (["empty", "--port", "TAKEN"], "Cannot listen on 127.0.0.1"),
    ],
)
def test_a_bad_start_is_one_message_and_exit_2(served, arguments, cause):
    arguments = [argument.replace("TAKEN", str(urlsplit(served).port)) for argument in arguments]
    ended = subprocess.run([*MOCKPLATFORM, "serve", *arguments], capture_output=True, text=True, timeout=60)
    assert ended.returncode == 2
    assert ended.stdout == ""
    assert "Traceback" not in ended.stderr
    assert cause in ended.stderr


def test_the_defaults_are_loopback_and_survive_a_kubernetes_service_of_the_same_name(monkeypatch):
    monkeypatch.setenv("MOCKPLATFORM_PORT", "tcp://192.0.2.7:80")
    options = serve.command.make_context("serve", []).params
    assert options["host"] == "127.0.0.1"
    assert options["port"] == 8700


@pytest.mark.slow
def test_the_demo_starts_without_the_large_libraries_that_it_does_not_need():
    command = [sys.executable, "-X", "importtime", *MOCKPLATFORM[1:], "serve", "--port", "0"]
    with subprocess.Popen(command, stdout=subprocess.PIPE, stderr=subprocess.STDOUT, text=True) as server:
        imported = {line.split()[-1] for line in takewhile(lambda line: "Listening" not in line, server.stdout)}
        server.terminate()
    assert "aiohttp.web_server" in imported
    assert imported & {"jsonschema_rs", "faker", "rich", "aiohttp.client", "multiprocessing"} == set()


def test_a_signal_during_loading_ends_it_in_silence(seed_file):
    seed = seed_file(build_documents(*({"name": f"r{n}"} for n in range(20)), examples=5000, runsPerExample=10))
    command = [sys.executable, "-X", "importtime", *MOCKPLATFORM[1:], "serve", seed, "--port", "0"]
    with subprocess.Popen(command, stdout=subprocess.PIPE, stderr=subprocess.PIPE, text=True) as server:
        next(line for line in server.stderr if line.endswith(".loader\n"))  # the last import before loading
        server.terminate()
        stdout, stderr = server.communicate(timeout=30)
    assert server.returncode == 0
    assert stdout == ""
    assert "Traceback" not in stderr
