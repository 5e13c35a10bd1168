"""Runs a client through one case, and aborts the case when it exceeds a limit."""

from concurrent.futures import CancelledError
from contextlib import AbstractContextManager
from dataclasses import dataclass, field
from threading import Event
from typing import Protocol

from mockplatform.drill.cases import Case
from mockplatform.drill.config import DrillConfig
from mockplatform.drill.environment import CaseEnvironment, CaseRun, InitialState
from mockplatform.drill.outcomes import ClientOutcome
from mockplatform.drill.traffic import AbortReason, RequestLimits
from mockplatform.server import async_server
from mockplatform.server.gateway import Gateway

MAX_TIMEOUTS_PER_CASE = 10
_TIMEOUT_MARGIN = 1.1
"""The drill's timeouts are multiplied by this, so that a client with an equal timeout expires first."""
_CHECK_SECONDS = 0.1


class RunningClient(Protocol):
    def wait(self, seconds: float) -> bool:
        """Wait for at most `seconds`, and return whether the client has ended."""

    def has_overflowed(self) -> bool:
        """Return whether the client's output exceeds a limit."""

    def get_outcome(self) -> ClientOutcome:
        """Return the client's result. Call this only after the client has ended."""


class ClientUnderTest(Protocol):
    @property
    def name(self) -> str: ...

    def start(self, gateway: Gateway, url: str) -> AbstractContextManager[RunningClient]:
        """Run the client against the mock at `url`, and stop it at the end of the block."""


@dataclass(frozen=True)
class CaseRunner:
    """Starts one server per case, so that the client's URL has no path and cases are isolated."""

    client: ClientUnderTest
    start: InitialState
    timeout: float
    config: DrillConfig
    interrupted: Event = field(default_factory=Event)

    @property
    def idle_timeout(self) -> float:
        return max(self.timeout, self.config.min_idle_timeout_seconds)

    def run(self, case: Case, limits: RequestLimits) -> CaseRun:
        environment = CaseEnvironment(self.start, case, limits, self.config)
        gateway, run = environment.gateway, environment.run
        with async_server.serve_in_thread(gateway) as url, self.client.start(gateway, url) as running:
            # Setting `abort_reason` excludes the requests that the client sends while it is being stopped.
            run.traffic.abort_reason = run.abort_reason = self._supervise_client(running, environment)
            run.outcome = None if run.abort_reason else running.get_outcome()
        environment.finish_run()
        return run

    def _supervise_client(self, running: RunningClient, environment: CaseEnvironment) -> AbortReason | None:
        deadline = self.config.get_time() + MAX_TIMEOUTS_PER_CASE * self.idle_timeout
        while not self.interrupted.is_set():
            has_ended = running.wait(_CHECK_SECONDS)
            if environment.run.traffic.abort_reason:
                return environment.run.traffic.abort_reason
            if running.has_overflowed():
                return AbortReason.OUTPUT
            if has_ended:
                return None
            waited = (self.config.get_time() - environment.run.traffic.progressed_at) / _TIMEOUT_MARGIN
            if environment.is_response_withheld and waited > self.timeout:
                return AbortReason.UNANSWERED
            if waited > self.idle_timeout:
                return AbortReason.STALLED
            if self.config.get_time() > deadline:
                return AbortReason.DURATION
        raise CancelledError
