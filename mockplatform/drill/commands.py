"""A client that is a command. Every case runs it in a new process group, with an empty output directory."""

import os
import shlex
import signal
import subprocess
from collections.abc import Iterator, Sequence
from contextlib import contextmanager, suppress
from dataclasses import dataclass, replace
from hashlib import sha256
from pathlib import Path
from threading import Thread
from typing import IO, Self

from mockplatform.drill.crashes import find_command_crash
from mockplatform.drill.decoding import decode_files
from mockplatform.drill.outcomes import BINARY, MAX_FILES, MAX_OUTPUT_BYTES, STDOUT, ClientOutcome, replace_url
from mockplatform.drill.prerequisites import create_temporary_directory
from mockplatform.launching import launch_command
from mockplatform.server.gateway import Gateway

_GRACE_SECONDS = 2
_STDERR_TAIL_BYTES = 64 << 10
_OUTPUT_PATH = "1/2/3/4/5/out"
"""Nested, so that a file written to a path with `../` stays in the temporary directory."""


@dataclass(frozen=True)
class CommandClient:
    """A program with its arguments, in which `{url}` and `{out}` are replaced."""

    arguments: Sequence[str]
    temporary_directory: Path | None = None
    """The directory that contains `{out}`. If it is None, every invocation gets a new one."""

    @property
    def name(self) -> str:
        return shlex.join(self.arguments).replace("'{url}'", "{url}").replace("'{out}'", "{out}")

    @contextmanager
    def keep_output_directory(self) -> Iterator[Self]:
        """Yield a client whose invocations all use one output directory, which is deleted at the end of the block."""
        if self.temporary_directory:
            yield self
            return
        with create_temporary_directory() as directory:
            yield replace(self, temporary_directory=Path(directory))

    @contextmanager
    def start(self, gateway: Gateway, url: str) -> Iterator[_RunningCommand]:
        with self.keep_output_directory() as client:
            assert client.temporary_directory
            output_directory = client.temporary_directory / _OUTPUT_PATH
            output_directory.mkdir(parents=True, exist_ok=True)
            process = launch_command(
                [argument.replace("{out}", str(output_directory)) for argument in self.arguments],
                url,
                [token.secret for token in gateway.sandboxes.root.settings.tokens],
                {"MOCKPLATFORM_OUT": str(output_directory)},
                stdin=subprocess.DEVNULL,
                stdout=subprocess.PIPE,
                stderr=subprocess.PIPE,
                start_new_session=True,
            )
            running = _RunningCommand(process, client.temporary_directory, url)
            try:
                yield running
            finally:
                running.stop()


class _PipeReader(Thread):
    """A thread that reads `pipe` until EOF, or until the content exceeds MAX_OUTPUT_BYTES."""

    def __init__(self, pipe: IO[bytes] | None) -> None:
        super().__init__(daemon=True)
        assert pipe
        self._pipe = pipe
        self.content = bytearray()
        self.start()

    def run(self) -> None:
        with self._pipe:
            while len(self.content) <= MAX_OUTPUT_BYTES and (chunk := os.read(self._pipe.fileno(), 1 << 16)):
                self.content += chunk


class _RunningCommand:
    def __init__(self, process: subprocess.Popen[bytes], temporary_directory: Path, url: str) -> None:
        self._process, self._temporary_directory, self._url = process, temporary_directory, url
        self._output_directory = temporary_directory / _OUTPUT_PATH
        self._stdout, self._stderr = _PipeReader(process.stdout), _PipeReader(process.stderr)
        self._waiter = Thread(target=process.wait, daemon=True)
        self._waiter.start()

    def wait(self, seconds: float) -> bool:
        self._waiter.join(seconds)
        return not self._waiter.is_alive()

    def has_overflowed(self) -> bool:
        size = len(self._stdout.content) + len(self._stderr.content)
        for file_count, path in enumerate(self._list_files(), 1):
            with suppress(OSError):  # the client has just moved it
                size += path.stat().st_size
            if file_count > MAX_FILES:
                return True
        return size > MAX_OUTPUT_BYTES

    def get_outcome(self) -> ClientOutcome:
        self._stdout.join(_GRACE_SECONDS)  # a child, such as tee, may still be writing
        self.stop()
        paths = {f"{{out}}/{os.path.relpath(path, self._output_directory)}": path for path in self._list_files()}
        escaped_files = sorted(name for name in paths if name.startswith("{out}/../"))
        files = {name: paths[name].read_bytes() for name in sorted(paths.keys() - escaped_files)}
        contents = decode_files(files | {STDOUT: bytes(self._stdout.content)})
        texts = {stream: self._normalize_output(content) for stream, content in contents.items()}
        code = self._process.returncode
        termination = f"exited with {code}" if code >= 0 else f"was killed by signal {-code}"
        error_output = self._replace_placeholders(self._stderr.content[-_STDERR_TAIL_BYTES:].decode(errors="replace"))
        crash = find_command_crash(code, error_output)
        return ClientOutcome(termination, code == 0, texts, error_output, crash, files, contents, escaped_files)

    def stop(self) -> None:
        """Kill the process group. A command that is still running first gets SIGTERM and a grace period."""
        if self._waiter.is_alive():
            self._send_signal(signal.SIGTERM)
            self.wait(_GRACE_SECONDS)
        self._send_signal(signal.SIGKILL)
        self._waiter.join()
        for reader in (self._stdout, self._stderr):
            reader.join(_GRACE_SECONDS)

    def _send_signal(self, signal_number: int) -> None:
        with suppress(ProcessLookupError, PermissionError):  # the group has ended
            os.killpg(self._process.pid, signal_number)

    def _list_files(self) -> Iterator[Path]:
        paths = (Path(parent, name) for parent, _, names in os.walk(self._temporary_directory) for name in names)
        return (path for path in paths if path.is_file() and os.access(path, os.R_OK))

    def _normalize_output(self, content: bytes) -> str:
        if b"\0" in content:
            return BINARY + sha256(content).hexdigest()[:16]
        return self._replace_placeholders(content.decode("utf-8-sig", errors="backslashreplace"))

    def _replace_placeholders(self, text: str) -> str:
        for path in (self._output_directory.resolve(), self._output_directory):
            text = text.replace(str(path), "{out}")
        return replace_url(text, self._url)
