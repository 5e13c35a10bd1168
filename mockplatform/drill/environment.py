"""The mock of one case: a private copy of the initial state, configured for the case, with its traffic recorded."""

from collections import Counter
from collections.abc import Sequence
from dataclasses import dataclass, field, replace
from typing import Self

from multidict import CIMultiDict
from sqlalchemy import delete, select

from mockplatform.contract.violations import find_request_violations
from mockplatform.domain.runs import scripts
from mockplatform.domain.storage.database import Database
from mockplatform.domain.storage.models import QueuedScript, Run
from mockplatform.domain.storage.store import Pace
from mockplatform.domain.types.statuses import RunStatus
from mockplatform.drill.cases import EXTRA_POLLS, Case, CaseCategory
from mockplatform.drill.config import DrillConfig
from mockplatform.drill.outcomes import ClientOutcome
from mockplatform.drill.reshaping import reshape_response
from mockplatform.drill.traffic import TRIGGER, AbortReason, Exchange, RequestLimits, TrafficLog
from mockplatform.json_codec import encode_json
from mockplatform.sandbox.messages import Drop, Outcome, Request, Response
from mockplatform.sandbox.sandboxes import Sandbox, SandboxRegistry
from mockplatform.sandbox.settings import Settings
from mockplatform.sandbox.state import State
from mockplatform.server.context import RequestContext
from mockplatform.server.gateway import Gateway

_POLLS_UNTIL_RUNNING = 2


@dataclass(frozen=True)
class InitialState:
    """A snapshot of a sandbox's data and settings. Its clock is frozen, so that every case gets the same ids."""

    gateway: Gateway
    state: State
    open_step_count: int
    settings: Settings
    token: str

    @classmethod
    def from_sandbox(cls, gateway: Gateway, sandbox: Sandbox) -> Self:
        with sandbox.lock_for_reconfiguration():
            state, settings = sandbox.state, replace(sandbox.settings, now=sandbox.clock.now())
            if settings.pace == Pace.CLOCK:  # no run would ever finish
                settings = replace(settings, pace=Pace.POLL)
            copy = state if state.shared else State(Database(state.database))
            return cls(gateway, copy, state.open_step_count, settings, sandbox.token)

    def create_gateway(self, settings: Settings) -> Gateway:
        sandboxes = SandboxRegistry(self.state, settings)
        sandboxes.root.token = self.token
        if self.open_step_count:  # runs advance only in a private copy
            sandboxes.root.state = self.state.create_private_copy()
            sandboxes.root.state.record_change(self.open_step_count)
        return self.gateway.with_sandboxes(sandboxes)


@dataclass
class CaseRun:
    """The observations of one case. A finished one has either an `outcome` or an `abort_reason`."""

    case: Case
    traffic: TrafficLog
    applied: bool
    """Whether the case's fault has fired, or its scripted run was triggered."""
    outcome: ClientOutcome | None = None
    abort_reason: AbortReason | None = None
    statuses: Sequence[RunStatus] = ()
    """The final statuses of the runs of the client's last trigger."""
    polling_seconds: float = 0
    seconds: float = 0
    violations: Sequence[str] = ()
    scripts_used: Counter[str] = field(default_factory=Counter)


class CaseEnvironment:
    """Configures the mock for a case, and intercepts every request to its gateway."""

    def __init__(self, start: InitialState, case: Case, limits: RequestLimits, config: DrillConfig) -> None:
        self.case, self._config = case, config
        self._start_time = config.get_time()
        self.run = CaseRun(case, TrafficLog(limits, self._start_time), applied=not (case.fault or case.next_run))
        self.gateway = start.create_gateway(start.settings.with_changes(case.settings))
        self.gateway.interceptor = self
        self.sandbox = self.gateway.sandboxes.root
        self.is_response_withheld = False
        """Whether the client is waiting for a response that is never sent."""
        self._polls: list[float] = []
        self._has_triggered = False
        self._scripts_at_start = self._count_queued_scripts()
        if case.fault:
            self.sandbox.faults.add(case.fault, self.gateway.operation_index)

    def before_request(self, context: RequestContext) -> None:
        exchange = _build_exchange(context, status=0, faulted=False, time=self._config.get_time())
        if exchange.operation == TRIGGER and self.case.next_run and not self._has_triggered:
            self._has_triggered = True
            self.run.applied = self._queue_script(experiment_id=context.request.path.split("/")[-2])
        if exchange.is_poll and self.case.is_slow_run:
            self._polls.append(exchange.time)
            extra = len(self._polls) - _POLLS_UNTIL_RUNNING
            if 0 < extra <= EXTRA_POLLS and self.polling_seconds < self._config.slow_run_seconds:
                context.advances_runs = False

    def after_request(
        self, context: RequestContext, original: Response | None, outcome: Outcome, *, faulted: bool
    ) -> Outcome:
        exchange = _build_exchange(context, original.status if original else 0, faulted, self._config.get_time())
        self.run.applied |= faulted
        self.is_response_withheld |= outcome.drop == Drop.HANG
        advances_run = exchange.is_poll and not faulted and context.settings.pace == Pace.POLL
        self.run.traffic.record(exchange, advances_run=advances_run)
        if self.case.reshape_object and exchange.succeeded and exchange.method != "HEAD":
            response = reshape_response(outcome.response, context.request, self.case.reshape_object)
            return outcome._replace(response=response)
        return outcome

    def on_hang_ended(self) -> None:
        self.is_response_withheld = False

    @property
    def polling_seconds(self) -> float:
        """The time since the first poll of a slow run."""
        return self._config.get_time() - self._polls[0] if self._polls else 0

    def finish_run(self) -> None:
        """Record the final state in `run`, and free the sandbox's copy of the data."""
        run = self.run
        run.seconds, run.polling_seconds = self._config.get_time() - self._start_time, self.polling_seconds
        if run.traffic.count_writes()[TRIGGER]:
            with self.sandbox.open_transaction(self.sandbox.settings) as (store, _):
                rows = store.session.execute(select(Run.group_id, Run.status).order_by(Run.serial)).all()
            run.statuses = [row.status for row in rows if row.group_id == rows[-1].group_id]
        if self.case.category == CaseCategory.BASELINE:
            run.scripts_used = self._scripts_at_start - self._count_queued_scripts()
            entries = find_request_violations(self.sandbox.journal)
            lines = (f"{entry['operation'] or entry['path']}: {entry['reason']}" for entry in entries)
            run.violations = list(dict.fromkeys(lines))
        self.sandbox.reset()

    def _count_queued_scripts(self) -> Counter[str]:
        with self.sandbox.open_transaction(self.sandbox.settings) as (store, _):
            return Counter(scripts.get_queue_lengths(store))

    def _queue_script(self, experiment_id: str) -> bool:
        """Replace the experiment's queued scripts with the case's. Return False if the control route rejects it."""
        with self.sandbox.open_transaction(self.sandbox.settings, write=True) as (store, _):
            store.session.execute(delete(QueuedScript).filter_by(experiment_id=experiment_id))
        headers = CIMultiDict({"Authorization": f"Bearer {self.sandbox.token}"})
        path = f"/_mock/experiments/{experiment_id}/next-run"
        request = Request("POST", path, "", headers, encode_json(self.case.next_run))
        return self.gateway.handle(request).response.status == 204


def _build_exchange(context: RequestContext, status: int, faulted: bool, time: float) -> Exchange:
    request = context.request
    name = context.operation.name if context.operation else ""
    target = f"{request.path}?{request.query}"
    return Exchange(name, request.method, target, status, faulted, context.during_run, context.next_page, time)
