"""How signals and the terminal reach the command of `exec`."""

import os
import pty
import shlex
import signal
import subprocess
import sys
from contextlib import contextmanager, suppress

import pytest

from tests.support import MOCKPLATFORM

CLIENT = """
import os, signal, sys, time, urllib.request

numbers = {signal.SIGINT, signal.SIGTERM, signal.SIGHUP, signal.SIGUSR1}
signal.pthread_sigmask(signal.SIG_BLOCK, numbers)
print("ready", input(), flush=True)
while received := signal.sigtimedwait(numbers, 0.5 if "status" in dir() else 10):
    time.sleep(0.3)  # the shell exits during this cleanup
    status = urllib.request.urlopen(os.environ["MOCKPLATFORM_URL"] + "/_mock/health").status
    print(signal.Signals(received.si_signo).name, status, flush=True)
"""
CLIENT_COMMAND = [sys.executable, "-c", CLIENT]
SHELL_COMMAND = ["sh", "-c", f"{shlex.join(CLIENT_COMMAND)}; true"]
ACQUIRE_TERMINAL = (
    "import fcntl, os, sys, termios; fcntl.ioctl(0, termios.TIOCSCTTY); os.execv(sys.argv[1], sys.argv[1:])"
)
# A background job inherits ignored signals, and a shell never restores those.
RESTORE_SIGNALS = (
    "import os, signal, sys; [signal.signal(number, signal.SIG_DFL) for number in (signal.SIGINT, signal.SIGHUP)]; "
    "os.execv(sys.argv[1], sys.argv[1:])"
)


@contextmanager
def start_exec(command, *, has_terminal):
    """Yield the process of `exec` and the descriptor that types into its stdin, once the client has read a line."""
    keyboard, terminal = pty.openpty()
    prefix = [sys.executable, "-c", ACQUIRE_TERMINAL] if has_terminal else []
    arguments = [
        sys.executable,
        "-c",
        RESTORE_SIGNALS,
        *prefix,
        *MOCKPLATFORM,
        "exec",
        "--seed",
        "empty",
        "--",
        *command,
    ]
    with subprocess.Popen(
        arguments, stdin=terminal, stdout=subprocess.PIPE, text=True, start_new_session=True
    ) as process:
        try:
            os.write(keyboard, b"typed\n")
            assert process.stdout.readline() == "ready typed\n"
            yield process, keyboard
        finally:
            with suppress(ProcessLookupError):
                os.killpg(process.pid, signal.SIGKILL)
            os.close(keyboard)
            os.close(terminal)


@pytest.mark.slow
@pytest.mark.parametrize(
    ("name", "has_terminal"), [("SIGTERM", False), ("SIGTERM", True), ("SIGHUP", False), ("SIGINT", False)]
)
def test_the_child_of_a_shell_gets_a_stop_signal_once_and_can_use_the_mock_in_its_cleanup(name, has_terminal):
    with start_exec(SHELL_COMMAND, has_terminal=has_terminal) as (process, _):
        process.send_signal(signal.Signals[name])
        assert process.stdout.read() == f"{name} 200\n"
        assert process.wait() == 128 + signal.Signals[name]


@pytest.mark.slow
def test_an_interactive_command_gets_ctrl_c_once():
    with start_exec(CLIENT_COMMAND, has_terminal=True) as (process, keyboard):
        os.write(keyboard, b"\x03")
        assert process.stdout.read() == "SIGINT 200\n"
        assert process.wait() == 0


@pytest.mark.slow
def test_a_user_signal_reaches_only_the_command():
    script = f"trap 'echo shell; kill $!' USR1; exec 3<&0; {shlex.join(CLIENT_COMMAND)} <&3 & wait; wait"
    with start_exec(["sh", "-c", script], has_terminal=False) as (process, _):
        process.send_signal(signal.SIGUSR1)
        assert process.stdout.read() == "shell\nSIGTERM 200\n"


@pytest.mark.slow
def test_a_descendant_that_ignores_sigterm_does_not_block_the_exit():
    script = "(trap '' TERM; read line; echo ready $line; sleep 600); true"
    with start_exec(["sh", "-c", script], has_terminal=False) as (process, _):
        process.terminate()
        assert process.wait(60) == 143


def test_a_signal_while_the_command_starts_is_forwarded():
    command = [*MOCKPLATFORM, "exec", "--seed", "empty", "--", "sh", "-c", "kill $PPID; exec sleep 30"]
    assert subprocess.run(command, timeout=60).returncode == 143


def test_the_command_inherits_an_ignored_signal():
    command = ["nohup", *MOCKPLATFORM, "exec", "--seed", "empty", "--", "sh", "-c", "kill -HUP $$; echo alive"]
    assert subprocess.check_output(command, text=True, timeout=60) == "alive\n"
