"""A database and its response cache."""

from collections.abc import Hashable
from functools import cache
from threading import Lock
from typing import NamedTuple

from cachetools import LRUCache

from mockplatform.domain.storage.database import Database
from mockplatform.sandbox.messages import Response

MIN_CACHE_BYTES = 8 << 20
MAX_CACHE_BYTES = 256 << 20
_ENTRY_BYTES = 1024  # an estimate for the key, the headers and their objects


class CachedResponse(NamedTuple):
    """A response with its `nextPage`, and the size in bytes of its body and URL."""

    response: Response
    next_page: int | None
    size: int


class ResponseCache:
    """A thread-safe LRU cache of responses, of at most `limit` bytes."""

    def __init__(self, limit: int) -> None:
        self._responses = LRUCache[Hashable, CachedResponse](limit, getsizeof=lambda cached: cached.size + _ENTRY_BYTES)
        self._lock = Lock()

    def get(self, key: Hashable) -> CachedResponse | None:
        with self._lock:
            try:
                return self._responses[key]  # `get` would hash the key once more
            except KeyError:
                return None

    def put(self, key: Hashable, cached: CachedResponse) -> None:
        if self._responses.getsizeof(cached) <= self._responses.maxsize:
            with self._lock:
                self._responses[key] = cached


class State:
    """A sandbox's data. A starting state is `shared`: sandboxes read it concurrently, and copy it on write."""

    def __init__(self, database: Database, *, shared: bool = True, notice: str | None = None) -> None:
        self.database, self.shared = database, shared
        self.notice = notice
        """The warning about skipped parts of a seed that a request sent."""
        self.record_change(open_step_count=0)

    @property
    def has_active_runs(self) -> bool:
        """Whether a triggered run or a generation is unfinished."""
        return self.open_step_count > 0

    def record_change(self, open_step_count: int) -> None:
        """Record a data change, and clear the cache. `open_step_count` is the result of `pace.count_open_steps`."""
        self.open_step_count, self.size = open_step_count, self.database.size
        self.cache = ResponseCache(min(MIN_CACHE_BYTES + 2 * self.size, MAX_CACHE_BYTES))

    def close_if_private(self) -> None:
        """Free the database and the cache, unless the state is `shared`."""
        if not self.shared:
            self.database.close()
            self.open_step_count, self.cache = 0, ResponseCache(0)

    def create_private_copy(self) -> State:
        return State(Database(self.database), shared=False)


@cache
def get_closed_state() -> State:
    """Return the placeholder that a closed sandbox holds in place of its data."""
    state = State(Database(), shared=False)
    state.close_if_private()
    return state
