"""Sandboxes: isolated copies of the server's state. The shared state is the root sandbox, whose name is empty."""

import secrets
import time
from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import replace
from itertools import count
from threading import Lock, RLock
from weakref import WeakKeyDictionary

from mockplatform.domain import ids
from mockplatform.domain.errors import ConflictError, MockLimitError, NotFoundError
from mockplatform.domain.runs import pace
from mockplatform.domain.storage.store import DEV_USER, Pace, Store
from mockplatform.sandbox.clock import Clock
from mockplatform.sandbox.faults import FaultList
from mockplatform.sandbox.journal import Journal
from mockplatform.sandbox.settings import Settings
from mockplatform.sandbox.state import ResponseCache, State, get_closed_state
from mockplatform.sandbox.tokens import SANDBOX_PREFIX

URL_PREFIX = "/_sandbox/"
MAX_SANDBOXES = 1000
MAX_TOTAL_BYTES = 2 << 30
IDLE_SECONDS = 3600
MAX_IDLE_SECONDS = 7 * 86_400

REQUEST_ID_PREFIX = ids.derive_id(0x0199_0000_0000, "request")[:24]
"""The start of every request id and error id: a UUID with a fixed timestamp, which a counter completes."""


class DataQuota:
    """Limits the total data size of a server's sandboxes: each starting state once, plus each private copy."""

    def __init__(self, max_bytes: int = MAX_TOTAL_BYTES) -> None:
        self._max_bytes = max_bytes
        self._reservations: WeakKeyDictionary[Sandbox, tuple[State, int]] = WeakKeyDictionary()
        self._lock = Lock()

    def reserve_bytes(self, sandbox: Sandbox, start: State, copy_bytes: int = 0) -> None:
        """Replace the reservation of `sandbox`. Raises MockLimitError if the total would exceed the limit."""
        reservation = start, copy_bytes
        with self._lock:
            previous_start, previous_bytes = self._reservations.get(sandbox, (None, 0))
            starts = (state for state, _ in self._reservations.values())
            if copy_bytes > previous_bytes or (start is not previous_start and start not in starts):
                reservations = {**self._reservations, sandbox: reservation}.values()
                shared_bytes = sum(state.size for state in {state for state, _ in reservations})
                if shared_bytes + sum(size for _, size in reservations) > self._max_bytes:
                    raise MockLimitError(
                        f"The data of all sandboxes together would exceed the limit of {self._max_bytes >> 20:,} MiB. "
                        "Delete or reset unused sandboxes."
                    )
            self._reservations[sandbox] = reservation

    def release(self, sandbox: Sandbox) -> None:
        with self._lock:
            self._reservations.pop(sandbox, None)


class Sandbox:
    """One isolated copy of the server's state: data, settings, clock, faults and journal."""

    def __init__(
        self, start: State, settings: Settings, quota: DataQuota, name: str = "", parent: str | None = None
    ) -> None:
        self.start, self.start_settings, self._quota = start, settings, quota
        self.name, self.parent = name, parent
        self.token = SANDBOX_PREFIX + secrets.token_hex(16)
        self.idle_seconds: float = IDLE_SECONDS
        self.used_at = time.monotonic()
        self.lock = RLock()
        self.state, self._is_closed = start, False
        self.reset()

    def reset(self, settings: Settings | None = None) -> None:
        """Restore the starting state, with `settings` or else the starting settings."""
        with self.lock:
            self.replace_data(self.start)
            self.settings = settings or self.start_settings
            self.clock = Clock(self.settings.now)
            self.faults = FaultList()
            self.journal = Journal()
            self._id_numbers = count(1)

    @property
    def is_expired(self) -> bool:
        return time.monotonic() - self.used_at > self.idle_seconds

    @property
    def start_settings_with_current_tokens(self) -> Settings:
        """The starting settings with the current tokens, so that a reset or a copy does not disable authentication."""
        return replace(self.start_settings, tokens=self.settings.tokens or self.start_settings.tokens)

    def replace_data(self, start: State) -> None:
        """Make `start` the starting state and the current one. Faults, journal, clock and settings are unchanged."""
        with self.lock:
            self.require_open()
            self._quota.reserve_bytes(self, start)
            previous_state = self.state
            self.start = self.state = start
            previous_state.close_if_private()

    def close(self) -> None:
        """Free the private data once any open transaction has ended. A later transaction raises NotFoundError."""
        with self.lock:
            self._is_closed = True
            self.state.close_if_private()
            # A reference cycle can keep this sandbox alive, and it must not keep an unused starting state alive too.
            self.start = self.state = get_closed_state()
            self._quota.release(self)

    def require_open(self) -> None:
        if self._is_closed:
            raise NotFoundError("Sandbox", self.name)

    @contextmanager
    def lock_for_reconfiguration(self) -> Iterator[None]:
        """Lock the sandbox for a change of clock or settings, after advancing its runs under the current ones."""
        with self.lock:
            if self.has_time_driven_runs(self.settings):
                with self.open_transaction(self.settings):
                    pass
            yield

    def generate_id(self) -> str:
        """Return the next request or error id. The sequence restarts at every reset."""
        return f"{REQUEST_ID_PREFIX}{next(self._id_numbers):012x}"

    def has_time_driven_runs(self, settings: Settings) -> bool:
        """Whether runs advance without any write request."""
        return self.state.has_active_runs and settings.pace in (Pace.CLOCK, Pace.INSTANT)

    @contextmanager
    def open_transaction(
        self, settings: Settings, user: str = DEV_USER, *, write: bool = False, polling: bool = False
    ) -> Iterator[tuple[Store, ResponseCache]]:
        """Yield a store and the cache of its data. Only reads of a shared state are concurrent."""
        policy = settings.policy
        state = self.state
        if state.shared and not write:
            with state.database.open_transaction() as transaction:
                yield Store(transaction, self.clock.now(), user, policy), state.cache
            return
        with self.lock, self._open_writable_state() as state:
            # Runs advance before the request reads them, and again if it wrote, since it may have triggered one.
            with state.database.open_transaction() as transaction:
                store = Store(transaction, self.clock.now(), user, policy, polling and policy.pace == Pace.POLL)
                if state.has_active_runs:
                    pace.advance_to_now(store)
                yield store, state.cache
                if changed := transaction.has_written():
                    pace.advance_to_now(store)
                    open_step_count = pace.count_open_steps(store)
                    self._quota.reserve_bytes(self, self.start, state.database.size)
            if changed:
                state.record_change(open_step_count)
                self.state = state

    @contextmanager
    def _open_writable_state(self) -> Iterator[State]:
        """Yield the sandbox's private state. A new copy reserves quota first, and is closed if nothing is written."""
        self.require_open()
        state = self.state
        try:
            self._quota.reserve_bytes(self, self.start, self.state.size)
            if state.shared:
                state = state.create_private_copy()
            yield state
        except MemoryError:
            raise MockLimitError("The server is out of memory. Delete or reset unused sandboxes.") from None
        finally:
            if state is not self.state:
                state.close_if_private()
            self._quota.reserve_bytes(self, self.start, 0 if self.state.shared else self.state.size)


class SandboxRegistry:
    """All the sandboxes of a server. One that is unused for its `idle_seconds` expires."""

    def __init__(self, start: State, settings: Settings, quota: DataQuota | None = None) -> None:
        self._quota = quota or DataQuota()
        self.root = Sandbox(start, settings, self._quota)
        self._by_name: dict[str, Sandbox] = {}
        self._by_token: dict[str, Sandbox] = {}
        self._lock = Lock()
        self._last_expiry_check_at = 0.0

    def create(
        self, parent: Sandbox, start: State, settings: Settings, name: str | None, idle_seconds: float
    ) -> Sandbox:
        parent.require_open()
        if len(self._by_name) >= MAX_SANDBOXES or name or time.monotonic() > self._last_expiry_check_at + 1:
            self.delete_expired()
        with self._lock:
            if name in self._by_name:
                raise ConflictError(f"A sandbox named '{name}' already exists.")
            if len(self._by_name) >= MAX_SANDBOXES:
                raise MockLimitError(f"The limit of {MAX_SANDBOXES:,} sandboxes is reached. Delete unused ones.")
            sandbox = Sandbox(start, settings, self._quota, name or secrets.token_hex(12), parent.name)
            sandbox.idle_seconds = idle_seconds
            self._by_name[sandbox.name] = self._by_token[sandbox.token] = sandbox
        return sandbox

    def list_all(self) -> list[Sandbox]:
        """Return the root, then the other sandboxes, oldest first."""
        return [self.root, *self._by_name.values()]

    def find_by_name(self, name: str) -> Sandbox | None:
        return self._mark_used(self._by_name.get(name))

    def find_by_token(self, token: str) -> Sandbox | None:
        return self.root if token == self.root.token else self._mark_used(self._by_token.get(token))

    def delete(self, name: str, requester: Sandbox) -> None:
        """Delete a sandbox. `requester` may delete itself and its children; the root may delete any."""
        sandbox = self.find_by_name(name)
        if not sandbox or requester.name not in ("", sandbox.name, sandbox.parent):
            raise NotFoundError("Sandbox", name)
        self._remove_sandbox(sandbox)

    def close(self) -> None:
        for sandbox in self.list_all():
            sandbox.close()

    def delete_expired(self) -> None:
        self._last_expiry_check_at = time.monotonic()
        for sandbox in list(self._by_name.values()):
            if sandbox.is_expired:
                self._remove_sandbox(sandbox)

    def _mark_used(self, sandbox: Sandbox | None) -> Sandbox | None:
        """Update `used_at` and return `sandbox`. If it has expired, delete it and return None."""
        if sandbox and sandbox.is_expired:
            self._remove_sandbox(sandbox)
            return None
        if sandbox:
            sandbox.used_at = time.monotonic()
        return sandbox

    def _remove_sandbox(self, sandbox: Sandbox) -> None:
        with self._lock:
            if self._by_token.pop(sandbox.token, None):
                del self._by_name[sandbox.name]
        sandbox.close()
