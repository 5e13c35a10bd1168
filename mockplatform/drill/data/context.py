"""The interface of a data case: a check that invokes the client on data of its choice."""

from collections.abc import Callable, Iterator, Sequence
from contextlib import contextmanager
from dataclasses import dataclass, field, replace
from functools import cached_property
from threading import Lock

from mockplatform.domain.types.records import Json
from mockplatform.drill.cases import Case, CaseCategory, ControlBody
from mockplatform.drill.commands import CommandClient
from mockplatform.drill.data.setup import DataTarget, build_initial_state
from mockplatform.drill.data.setup import NotApplicableError as NotApplicableError
from mockplatform.drill.data.trials import ALL_FAILED, CONTROL, RunData
from mockplatform.drill.outcomes import RETURNED, ClientOutcome
from mockplatform.drill.runner import CaseRunner, ClientUnderTest
from mockplatform.drill.traffic import AbortReason, Exchange, RequestLimits, TrafficLog

STDERR = "stderr"
_FAILURE_VALUES = ("false", "passed: false", "ok: false", "success: false", "fail", "failed")


class InconclusiveError(Exception):
    """A data case could not be evaluated. The message is the reason, such as "it did not end"."""


@dataclass(frozen=True)
class Invocation:
    """One execution of the client on `data`."""

    data: RunData
    outcome: ClientOutcome
    traffic: TrafficLog

    @property
    def exchanges(self) -> Sequence[Exchange]:
        return self.traffic.exchanges

    @cached_property
    def texts(self) -> dict[str, str]:
        """The outcome's texts by stream, and stderr."""
        return {**self.outcome.texts, STDERR: self.outcome.error_output}


@dataclass(frozen=True)
class DataFinding:
    """A defect in a data case. Each text but `headline` consists of sentences."""

    headline: str
    """Such as "It counts blocked trials as failures", without a full stop. Equal headlines are one finding."""
    served: str
    expected: str
    behaviour: str
    fix: str
    data: RunData
    """The data from which the report derives the `add_run` or `next_run` call."""
    output: str = ""
    """The line of the client's output that shows the defect."""
    extra_calls: Sequence[str] = ()
    """Further statements of the reproduction, such as a `mock_platform.fail` call."""


@dataclass(frozen=True)
class DataCase:
    """`check` returns a finding, or None for a match. It may raise NotApplicableError or InconclusiveError."""

    name: str
    """The case's id without the prefix `data/`."""
    description: str
    check: Callable[[DataContext], DataFinding | None]

    @property
    def case(self) -> Case:
        return Case(f"data/{self.name}", CaseCategory.DATA, self.description)


@dataclass
class DataInvoker:
    """Invokes one client on any data. It is thread-safe, and caches the invocations that depend on their data alone."""

    runner: CaseRunner
    target: DataTarget
    limits: RequestLimits
    _invocations: dict[str, Invocation | InconclusiveError] = field(default_factory=dict, init=False)
    _locks: dict[str, Lock] = field(default_factory=dict, init=False)

    def get_invocation(self, data: RunData) -> Invocation:
        key = repr(data)
        with self._locks.setdefault(key, Lock()):
            if key not in self._invocations:
                try:
                    self._invocations[key] = self.invoke_client(self.runner.client, data, {})
                except InconclusiveError as error:
                    self._invocations[key] = error
        if isinstance(result := self._invocations[key], InconclusiveError):
            raise InconclusiveError(*result.args)
        return result

    def invoke_client(self, client: ClientUnderTest, data: RunData, fault: ControlBody) -> Invocation:
        start = build_initial_state(self.runner.start, self.target, data)
        case = Case("data", CaseCategory.DATA, "The results are replaced.", fault)
        run = replace(self.runner, client=client, start=start).run(case, self.limits)
        if not run.outcome:
            is_output_limit = run.abort_reason == AbortReason.OUTPUT
            raise InconclusiveError("it exceeded the output limit" if is_output_limit else "it did not end")
        return Invocation(data, run.outcome, run.traffic)


@dataclass
class DataContext:
    """What one data case can do and see."""

    invoker: DataInvoker
    baseline_exchanges: Sequence[Exchange]
    invocations: list[Invocation] = field(default_factory=list)
    """The case's invocations without a fault or a kept directory. The crash rule and the reference apply to them."""

    @property
    def target(self) -> DataTarget:
        return self.invoker.target

    @property
    def is_triggering(self) -> bool:
        return self.target.run_id is None

    @property
    def control(self) -> Invocation:
        return self.invoker.get_invocation(CONTROL)

    @property
    def all_failed(self) -> Invocation:
        return self.invoker.get_invocation(ALL_FAILED)

    @property
    def is_gate(self) -> bool:
        return (
            self.has_passed(self.control) and not self.has_passed(self.all_failed) and not self.all_failed.outcome.crash
        )

    def has_passed(self, invocation: Invocation) -> bool:
        """Return whether a command exited with 0, or a function returned no False, FAIL or nonzero exit code."""
        outcome = invocation.outcome
        if self.control.outcome.texts.get(RETURNED) == "0" and outcome.texts.get(RETURNED) in ("1", "2", "3"):
            return False
        returned = (line.text.lower().replace('"', "") for line in outcome.lines if line.stream == RETURNED)
        return outcome.succeeded and not any(text in _FAILURE_VALUES for text in returned)

    def describe_result(self, invocation: Invocation) -> str:
        """Return how the client ended, such as `exited with 1` or `returned a failure`."""
        outcome = invocation.outcome
        if outcome.termination != "returned":
            return outcome.termination
        return "returned a success" if self.has_passed(invocation) else "returned a failure"

    def run(
        self, data: RunData | Sequence[Json], *, fault: ControlBody | None = None, client: ClientUnderTest | None = None
    ) -> Invocation:
        """Invoke the client on `data`, or on a list of trials. `client` comes from `keep_output_directory`."""
        data = data if isinstance(data, RunData) else RunData(list(data))
        if fault or client:
            return self.invoker.invoke_client(client or self.invoker.runner.client, data, fault or {})
        self.invocations.append(invocation := self.invoker.get_invocation(data))
        return invocation

    @contextmanager
    def keep_output_directory(self) -> Iterator[ClientUnderTest]:
        """Yield a `client` for `run`, whose invocations share one `{out}` directory."""
        if not isinstance(client := self.invoker.runner.client, CommandClient):
            raise NotApplicableError("a function has no output directory")
        with client.keep_output_directory() as kept_client:
            yield kept_client
