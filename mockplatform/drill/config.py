"""The drill's internal limits and its clock. Users cannot change them."""

import time
from collections.abc import Callable
from dataclasses import dataclass


@dataclass(frozen=True)
class DrillConfig:
    max_baseline_requests: int = 2000
    max_repeats: int = 300
    max_delay_seconds: float = 8
    retry_after_seconds: int = 2
    min_idle_timeout_seconds: float = 10
    """The lower bound of the idle timeout, so that a client can start and exit on a loaded machine."""
    slow_run_seconds: float = 10
    """The maximum delay of a slow run, so that a client with a long polling interval does not slow the drill."""
    get_time: Callable[[], float] = lambda: time.clock_gettime(time.CLOCK_MONOTONIC)
    """Returns seconds from a monotonic clock that freezegun does not patch."""
