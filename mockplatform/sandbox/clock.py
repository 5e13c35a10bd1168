"""A sandbox's time."""

import time
from dataclasses import dataclass

from mockplatform.domain import times
from mockplatform.domain.errors import InvalidInputError


@dataclass(frozen=True)
class Clock:
    """The wall clock or a frozen time, plus an offset. Times are in milliseconds."""

    frozen_at: int | None = None
    offset: int = 0

    def now(self) -> int:
        return (time.time_ns() // 1_000_000 if self.frozen_at is None else self.frozen_at) + self.offset

    def with_added_seconds(self, seconds: float) -> Clock:
        clock = Clock(self.frozen_at, self.offset + round(seconds * 1000))
        if clock.now() > times.MAX_TIME:
            raise InvalidInputError.from_field("advanceSeconds", "would advance the clock past the year 9998")
        return clock
