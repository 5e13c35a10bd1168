"""A client that is a Python function. Every case calls it on a new thread."""

import asyncio
import ctypes
import sys
import threading
import traceback
from collections.abc import Callable, Iterator, Mapping, Sequence, Set, ValuesView
from contextlib import contextmanager, suppress
from contextvars import copy_context
from dataclasses import dataclass, fields, is_dataclass
from datetime import date, time, timedelta
from enum import Enum
from functools import cache
from inspect import iscoroutine
from itertools import islice
from numbers import Number
from pathlib import PurePath
from threading import Lock, Thread, current_thread
from types import ModuleType
from typing import Any
from urllib.parse import urlsplit
from uuid import UUID
from weakref import WeakKeyDictionary

from mockplatform.drill.crashes import find_function_crash
from mockplatform.drill.decoding import decode_files
from mockplatform.drill.outcomes import MAX_ITEMS, MAX_OUTPUT_BYTES, RETURNED, ClientOutcome, replace_url
from mockplatform.errors import UserError
from mockplatform.json_codec import encode_json
from mockplatform.server.gateway import Gateway

_STOP_SECONDS = 0.2
_STOP_ATTEMPTS = 5
"""A finalizer or a bare `except` may swallow the exception that stops a function."""


@dataclass(frozen=True)
class FunctionClient:
    """A Python function under test. `call` takes the case's gateway and its URL."""

    name: str
    call: Callable[[Gateway, str], object]

    @contextmanager
    def start(self, gateway: Gateway, url: str) -> Iterator[_RunningFunction]:
        monitor, port = _get_connection_monitor(), urlsplit(url).port or 0
        monitor.start_case(port)
        running = _RunningFunction(lambda: self.call(gateway, url), url)
        try:
            yield running
        finally:
            monitor.end_case(port, is_aborted=not running.wait(0))
            running.stop()


class _CaseEnded(BaseException):
    """Raised inside a function to abort it. `except Exception` does not catch it."""


class _ConnectionMonitor:
    """Aborts a function's worker threads, which would otherwise retry forever and block the interpreter's exit.

    A thread belongs to a case if it has connected to the case's port. Once the case is aborted, the thread's next
    connection to that port raises _CaseEnded. A thread pool survives this, unlike an asynchronous exception.
    """

    def __init__(self) -> None:
        self._threads_by_port: dict[int, set[Thread]] = {}
        self._aborted_ports: WeakKeyDictionary[Thread, set[int]] = WeakKeyDictionary()
        self._unjoined_threads: list[Thread] = []
        sys.addaudithook(self._check_connection)

    def start_case(self, port: int) -> None:
        self._threads_by_port[port] = set()

    def end_case(self, port: int, *, is_aborted: bool) -> None:
        threads = self._threads_by_port.pop(port)
        for thread in list(threads) if is_aborted else ():
            self._aborted_ports.setdefault(thread, set()).add(port)
            self._unjoined_threads.append(thread)

    def join_aborted_threads(self) -> None:
        """Wait briefly for each thread, so that its exception is not reported during a later test."""
        threads, self._unjoined_threads = self._unjoined_threads, []
        for thread in set(threads):
            if thread.is_alive():
                thread.join(_STOP_SECONDS)

    def _check_connection(self, event: str, arguments: tuple[Any, ...]) -> None:
        if event != "socket.connect" or not isinstance(arguments[1], tuple):
            return
        port, thread = arguments[1][1], current_thread()
        if (threads := self._threads_by_port.get(port)) is not None:
            threads.add(thread)
        elif port in self._aborted_ports.get(thread, ()):
            arguments[0].close()
            raise _CaseEnded


_get_connection_monitor = cache(_ConnectionMonitor)
"""An audit hook cannot be removed, so there is one monitor, created by the first drill of a function."""


@contextmanager
def suppress_abort_warnings() -> Iterator[None]:
    """Suppress the report of a _CaseEnded in a finalizer or a worker thread, which pytest would turn into a warning."""
    monitor = _get_connection_monitor()
    unraisable_hook, thread_hook = sys.unraisablehook, threading.excepthook
    sys.unraisablehook = lambda failure: None if failure.exc_type is _CaseEnded else unraisable_hook(failure)
    threading.excepthook = lambda failure: None if failure.exc_type is _CaseEnded else thread_hook(failure)
    try:
        yield
    finally:
        monitor.join_aborted_threads()
        sys.unraisablehook, threading.excepthook = unraisable_hook, thread_hook


class _UncomparableValue(BaseException):
    """The function's return value contains an object whose data cannot be read."""


class _ResultTooLarge(BaseException):
    """The function's return value exceeds MAX_ITEMS or MAX_OUTPUT_BYTES."""


class _RunningFunction:
    def __init__(self, function: Callable[[], object], url: str) -> None:
        self._function, self._url = function, url
        self._outcome = ClientOutcome("was stopped", False, {})
        self._overflowed = False
        self._rejection: str | None = None
        self._has_ended = False
        self._end_lock = Lock()
        self._thread = Thread(target=copy_context().run, args=[self._run], name="mockplatform-drill", daemon=True)
        self._thread.start()

    def wait(self, seconds: float) -> bool:
        self._thread.join(seconds)
        return not self._thread.is_alive()

    def has_overflowed(self) -> bool:
        return self._overflowed

    def get_outcome(self) -> ClientOutcome:
        if self._rejection:
            raise UserError(self._rejection)
        return self._outcome

    def stop(self) -> None:
        """Raise _CaseEnded in the thread, which cannot be killed. It ends when it next runs Python code."""
        for _ in range(_STOP_ATTEMPTS):
            if self.wait(_STOP_SECONDS):
                return
            with self._end_lock:  # a new thread can reuse the id of an ended one, and must not get the exception
                if self._thread.ident and not self._has_ended:
                    thread_id = ctypes.c_ulong(self._thread.ident)
                    ctypes.pythonapi.PyThreadState_SetAsyncExc(thread_id, ctypes.py_object(_CaseEnded))

    def _run(self) -> None:
        with suppress(_CaseEnded):
            self._call_function()
        with suppress(_CaseEnded), self._end_lock:
            self._has_ended = True

    def _call_function(self) -> None:
        try:
            value = self._function()
            self._outcome = self._build_outcome(asyncio.run(value) if iscoroutine(value) else value)
        except _ResultTooLarge:
            self._overflowed = True
        except _UncomparableValue as error:
            self._rejection = str(error)
        except SystemExit as error:
            self._outcome = ClientOutcome(f"exited with {error.code or 0}", not error.code, {})
        except BaseException as error:  # pytest.fail raises no Exception
            error_output = "".join(traceback.format_exception(error, limit=-3))
            crash = find_function_crash(error)
            self._outcome = ClientOutcome(f"raised {type(error).__name__}", False, {}, error_output, crash)

    def _build_outcome(self, value: object) -> ClientOutcome:
        json_value = _to_json_value(value, RETURNED, ancestor_ids=frozenset())
        text = json_value if isinstance(json_value, str) else encode_json(json_value).decode()
        if len(text) > MAX_OUTPUT_BYTES:
            raise _ResultTooLarge
        return ClientOutcome("returned", True, {RETURNED: "" if value is None else replace_url(text, self._url)})


def _to_json_value(value: Any, path: str, ancestor_ids: frozenset[int]) -> Any:
    """Convert the value at `path` to JSON's types. An iterator is read to its end; an object becomes its attributes."""
    if value is None or type(value) in (bool, int, float):
        return value
    if id(value) in ancestor_ids:
        return "(circular reference)"
    ancestor_ids |= {id(value)}
    match value:
        case str():
            return value.encode(errors="backslashreplace").decode()
        case bytes() | bytearray():
            members = decode_files({"bytes": bytes(value)}).values()
            return "\n".join(content.decode(errors="backslashreplace") for content in members)
        case Number() | Enum() | date() | time() | timedelta() | UUID() | PurePath():
            return str(value)
        case BaseException():
            return repr(value)
        case Mapping():
            return {str(key): _to_json_value(item, f"{path}[{key!r}]", ancestor_ids) for key, item in value.items()}
        case Sequence() | Set() | ValuesView() | Iterator():
            items = list(islice(value, MAX_ITEMS + 1))
            if len(items) > MAX_ITEMS:
                raise _ResultTooLarge
            return [_to_json_value(item, f"{path}[{index}]", ancestor_ids) for index, item in enumerate(items)]
    attributes = _get_attributes(value)
    if not attributes:
        raise _UncomparableValue(
            f"Cannot compare {path}: an object of type {type(value).__name__} has no data attributes. "
            "Return text, numbers, lists, dicts or objects that consist of them."
        )
    return {name: _to_json_value(item, f"{path}.{name}", ancestor_ids) for name, item in attributes.items()}


def _get_attributes(value: Any) -> dict[str, Any]:
    """Return the compared fields of a dataclass, or the instance attributes and slots of another object."""
    if isinstance(value, type | ModuleType):
        return {}
    if is_dataclass(value):
        return {field.name: getattr(value, field.name) for field in fields(value) if field.compare}
    state: Any = object.__getstate__(value)
    dictionaries = state if isinstance(state, tuple) else [state]
    return {name: item for items in dictionaries for name, item in (items or {}).items() if not name.startswith("__")}
