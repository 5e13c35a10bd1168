"""Support for test tools that patch the standard library: pyfakefs, gevent, pytest-socket and vcrpy."""

import os
import socket
import sys
from collections.abc import Iterator
from contextlib import AbstractContextManager, ExitStack, contextmanager, nullcontext
from importlib.util import find_spec
from pathlib import Path
from typing import Any

from mockplatform import bundled
from mockplatform.errors import UserError

# Resolved at import, since a fake file system would hide them later. chardet reads its models on first use.
_PACKAGES = [Path(spec.origin).parent for spec in map(find_spec, ("mockplatform", "chardet")) if spec and spec.origin]
_OWN_PATHS = [str(path) for path in (*_PACKAGES, bundled.SEEDS, bundled.OPENAPI)]


def add_package_files() -> None:
    """Under pyfakefs, add the files that the mock reads to the fake file system, read-only."""
    if file_system := _get_fake_file_system():
        file_system.add_real_paths([path for path in _OWN_PATHS if not file_system.exists(path)])


@contextmanager
def pause_fake_file_system() -> Iterator[None]:
    """Pause pyfakefs, if it is active, for the block."""
    with ExitStack() as stack:
        if file_system := _get_fake_file_system():
            file_system.pause()
            stack.callback(file_system.resume)
        yield


@contextmanager
def pause_socket_guard() -> Iterator[None]:
    """Pause pytest-socket, if it is loaded, for the block. This affects every thread, so keep the block short."""
    saved_attributes = {name: getattr(socket, name) for name in ("socket", "getaddrinfo", "gethostbyname")}
    if pytest_socket := sys.modules.get("pytest_socket"):
        pytest_socket.enable_socket()
    try:
        yield
    finally:
        vars(socket).update(saved_attributes)


def pause_cassettes() -> AbstractContextManager[object]:
    """Return a context in which vcrpy, if it is loaded, neither records nor replays requests."""
    vcr_patch = sys.modules.get("vcr.patch")
    return vcr_patch.force_reset() if vcr_patch else nullcontext()


def reject_gevent() -> None:
    """Raise UserError if gevent has patched threads: an event loop in a greenlet would block all the others."""
    monkey = sys.modules.get("gevent.monkey")
    if monkey and monkey.is_module_patched("threading"):
        raise UserError(
            "MockPlatform cannot start its own server under gevent's patches. Use the mock_platform fixture, "
            "or run `mockplatform serve` and pass its address as MockPlatform(url=...)."
        )


def _get_fake_file_system() -> Any:
    """Return pyfakefs's file system, or None. While pyfakefs is active, it replaces this module's `os`."""
    return getattr(os, "filesystem", None)
