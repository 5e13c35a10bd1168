import signal
import subprocess

import pytest

from tests.support import MOCKPLATFORM

API = "$MOCKPLATFORM_URL/api/v1/platform/evaluations"
JSON = "-H 'Content-Type: application/json'"


@pytest.fixture
def shell(cli, program):
    program("curl")
    return lambda script, *options: cli("exec", "--seed", "empty", *options, "--", "sh", "-c", script)


@pytest.mark.parametrize(("script", "code"), [("exit 0", 0), ("exit 7", 7), ("kill -KILL $$", 137)])
def test_it_exits_with_the_commands_code(shell, script, code):
    assert shell(script).exit_code == code


def test_the_command_gets_the_address_in_three_ways(shell):
    script = '[ {url} = "$MOCKPLATFORM_URL" ] && [ {url} = "$SAM_WEBUI_URL" ] && curl -sf {url}/_mock/health'
    assert shell(script).exit_code == 0


@pytest.mark.parametrize(("options", "seen"), [((), "none none"), (("--token", "a:read", "--token", "b"), "a a")])
def test_a_real_token_never_reaches_the_command(shell, monkeypatch, capfd, options, seen):
    monkeypatch.setenv("SAM_AUTH_TOKEN", "real")
    monkeypatch.setenv("SAM_PLATFORM_TOKEN", "real")
    shell('echo "${SAM_AUTH_TOKEN-none} ${SAM_PLATFORM_TOKEN-none}"', *options)
    assert capfd.readouterr().out == f"{seen}\n"


@pytest.mark.parametrize(
    ("script", "diagnostic"),
    [
        (f"curl -s {API}/datasets?page=2", "error: GET /api/v1/platform/evaluations/datasets: query parameter"),
        (
            f"""curl -s {JSON} -d '{{"name": "mine"}}' {{url}}/_mock/sandboxes
            curl -s {JSON} -d '{{"operation": "getRun", "status": 500}}' {{url}}/_sandbox/mine/_mock/faults""",
            "error: in sandbox mine, the fault on getRun never fired",
        ),
    ],
    ids=["violation", "unfired fault"],
)
def test_what_went_wrong_is_printed_and_fails_only_verify(shell, script, diagnostic):
    lenient, strict = shell(script), shell(script, "--verify")
    assert lenient.exit_code == 0
    assert strict.exit_code == 1
    assert diagnostic in lenient.stderr


def test_verify_passes_a_correct_command_in_silence(shell):
    result = shell(f"curl -s {API}/datasets", "--verify")
    assert result.exit_code == 0
    assert result.stderr == ""


def test_a_missing_command_is_named(cli):
    result = cli("exec", "--seed", "empty", "--", "no-such-program")
    assert result.exit_code == 2
    assert result.stderr == "Error: Cannot run 'no-such-program': No such file or directory.\n"


def test_a_signal_reaches_the_command():
    script = "trap 'exit 9' TERM; curl -s {url}/_mock/health; while :; do sleep 0.05; done"
    with subprocess.Popen(
        [*MOCKPLATFORM, "exec", "--seed", "empty", "--", "sh", "-c", script], stdout=subprocess.PIPE
    ) as process:
        process.stdout.readline()
        process.send_signal(signal.SIGTERM)
        assert process.wait() == 9
