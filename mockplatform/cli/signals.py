"""Temporary signal handlers."""

import signal
from collections.abc import Callable, Iterable, Iterator
from contextlib import ExitStack, contextmanager

STOP_SIGNALS = [number for number in signal.Signals if number.name in ("SIGINT", "SIGTERM", "SIGHUP", "SIGQUIT")]
"""Selected by name, because Windows has no SIGHUP or SIGQUIT."""


@contextmanager
def handle_signals(numbers: Iterable[int], handler: Callable[..., object]) -> Iterator[None]:
    with ExitStack() as stack:
        for number in numbers:
            stack.callback(signal.signal, number, signal.signal(number, handler))
        yield
