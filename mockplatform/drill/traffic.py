"""The log of one case's requests, with progress tracking and request limits."""

from collections import Counter, defaultdict
from dataclasses import dataclass
from enum import Enum, auto
from http import HTTPStatus
from typing import NamedTuple

TRIGGER = "triggerExperiment"
STATUS_READS = ("getRun", "getRunGroup", "getOperation", "listOperations", "listExperimentRuns", "listRunGroups")
RESULT_READS = ("listRunResults", "listRunGroupResults", "exportRun")


class Exchange(NamedTuple):
    operation: str
    """The operation's name, or an empty string for a path that the API does not have."""
    method: str
    target: str
    """The path with its query. A retry has the same one."""
    status: int
    """The status of the original response, even if a fault replaced it. 0 if the request was not executed."""
    faulted: bool
    during_run: bool
    """Whether a triggered run was active when the request arrived."""
    next_page: int | None
    time: float

    @property
    def key(self) -> tuple[str, str]:
        return self.method, self.target

    @property
    def succeeded(self) -> bool:
        return 200 <= self.status < 300

    @property
    def has_created_resource(self) -> bool:
        """Whether the request created a resource or started a job. An import does so too, but responds with 200."""
        is_import = self.succeeded and self.operation == "importExamples"
        return self.status in (HTTPStatus.CREATED, HTTPStatus.ACCEPTED) or is_import

    @property
    def is_poll(self) -> bool:
        return self.during_run and self.operation in (*STATUS_READS, *RESULT_READS)


class AbortReason(Enum):
    REQUESTS = auto()
    REPEATS = auto()
    POLLS = auto()
    OUTPUT = auto()
    UNANSWERED = auto()
    """The client was still waiting for the withheld response."""
    STALLED = auto()
    """The client made no progress for the length of the timeout."""
    DURATION = auto()


@dataclass(frozen=True)
class RequestLimits:
    """The request limits of one case. `repeats` counts identical requests with no progress between them."""

    requests: int
    repeats: int | None = None
    polls_after_run_end: int | None = None


class TrafficLog:
    """The requests of one case, up to the first that exceeds a limit.

    A request counts as progress if it is new, succeeds for the first time, or advances a run.
    """

    def __init__(self, limits: RequestLimits, start_time: float) -> None:
        self.exchanges: list[Exchange] = []
        self.progressed_at = start_time
        self.abort_reason: AbortReason | None = None
        self.max_repeat_count = 0
        self.limits = limits
        self._seen: set[tuple[tuple[str, str], bool]] = set()
        self._since_progress: defaultdict[tuple[str, str], list[Exchange]] = defaultdict(list)

    def record(self, exchange: Exchange, *, advances_run: bool) -> None:
        if self.abort_reason:
            return
        self.exchanges.append(exchange)
        if advances_run or (exchange.key, exchange.faulted) not in self._seen:
            self._seen.add((exchange.key, exchange.faulted))
            self._since_progress.clear()
            self.progressed_at = exchange.time
        attempts = self._since_progress[exchange.key]
        attempts.append(exchange)
        self.max_repeat_count = max(self.max_repeat_count, len(attempts))
        self.abort_reason = self._check_limits(attempts)

    def _check_limits(self, attempts: list[Exchange]) -> AbortReason | None:
        polls = self.limits.polls_after_run_end
        if polls and len(attempts) >= polls and attempts[-1].operation in STATUS_READS and not attempts[-1].during_run:
            return AbortReason.POLLS
        if len(attempts) == self.limits.repeats:
            return AbortReason.REPEATS
        return AbortReason.REQUESTS if len(self.exchanges) > self.limits.requests else None

    def get_most_repeated(self) -> list[Exchange]:
        """Return the attempts of the most repeated request since the last progress, preferring a faulted request."""
        groups = self._since_progress.values()
        return max(groups, key=lambda attempts: (attempts[-1].faulted, len(attempts)), default=[])

    def has_read_every_page(self) -> bool:
        last_pages = {exchange.target.partition("?")[0] for exchange in self.exchanges if not exchange.next_page}
        return all(exchange.target.partition("?")[0] in last_pages for exchange in self.exchanges)

    def count_writes(self) -> Counter[str]:
        """Return the number of successful writes, by operation."""
        writes = (exchange for exchange in self.exchanges if exchange.method != "GET")
        return Counter(write.operation for write in writes if write.succeeded)
