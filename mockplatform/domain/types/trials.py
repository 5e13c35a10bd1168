"""A trial: one attempt of the target at one example. Seeds, scripts and the simulation all use these types."""

from collections.abc import Iterable, Iterator
from math import fsum
from typing import Any, Self

from msgspec import UNSET, UnsetType
from msgspec.structs import astuple

from mockplatform.domain.types.expectations import ExpectedFacts, ExpectedPath
from mockplatform.domain.types.file_records import File, NewFile
from mockplatform.domain.types.records import Json, Record
from mockplatform.domain.types.scores import Score
from mockplatform.domain.types.statuses import Ending, FailureKind
from mockplatform.domain.types.workflows import NodeRun

_CONNECT_HINT = "Connect it and run again."


class ExampleSnapshot(Record, frozen=True):
    id: str
    sequence_number: int
    prompt: str | None
    expected_response: str | None
    input_file: File | None
    expected_file: File | None
    input_data: str | None = None
    expected_path: ExpectedPath | None = None
    expected_facts: ExpectedFacts | None = None


class Answered(Record, frozen=True, tag=True):
    response: str
    ideal_response: str | None = None
    """The simulated judges' reference if the example has no expected response."""
    no_verdict: bool = False
    """Whether the simulated judges give no verdict."""
    partial_failure: bool = False
    """Whether a branch of the workflow failed."""


class Blocked(Record, frozen=True, tag=True):
    """The outcome of a trial in which a tool lacked its credential."""

    tool: str
    credential: str
    peer: str | None = None
    """The agent that owns the tool, if that is not the target."""


class AgentError(Record, frozen=True, tag=True):
    """The outcome of a trial in which the agent reported an error. Every evaluator scores it 0."""

    text: str


class Unanswered(Record, frozen=True, tag=True):
    """The outcome of a trial without any response, for example in a cancelled run."""

    message: str
    failure_kind: FailureKind | None = None
    backfilled_by: Ending | None = None
    """The ending that stopped the run before this trial finished."""


class WorkflowFailure(Record, frozen=True, tag=True):
    """The outcome of a trial in which a workflow stopped without an answer. It is not scored."""

    failure_kind: FailureKind
    message: str


Failure = Blocked | AgentError | WorkflowFailure | Unanswered
Outcome = Answered | Failure

_WORKFLOW_MESSAGES = {
    FailureKind.NODE_FAILED: "A node of the workflow failed.",
    FailureKind.PAUSED_FOR_INPUT: "The workflow is waiting for a person's input, which an evaluation cannot give.",
    FailureKind.TIMEOUT: "The workflow timed out.",
    FailureKind.CANCELLED: "The workflow was cancelled.",
    FailureKind.INVALID_INPUT: "The example does not fit the workflow's input schema.",
    FailureKind.REJECTED: "The workflow rejected the request.",
}


def build_workflow_failure(kind: FailureKind, message: str | None = None) -> WorkflowFailure | Unanswered:
    """Build the outcome for any `kind` but `auth_required` and `partial_failure`. Invalid input is never sent."""
    message = message or _WORKFLOW_MESSAGES[kind]
    return Unanswered(message, kind) if kind == FailureKind.INVALID_INPUT else WorkflowFailure(kind, message)


class ToolCall(Record, frozen=True, tag=True):
    tool: str
    args: Json = {}
    result: Any = UNSET
    missing_credential: str | None = None


class Delegation(Record, frozen=True, tag=True):
    peer: str
    task: str = ""
    steps: tuple[Step, ...] = ()
    result: Any = UNSET


Call = ToolCall | Delegation


class ParallelCalls(Record, frozen=True, tag=True):
    """A step in which an agent makes several calls in one LLM turn. `text` precedes them in the LLM's response."""

    calls: tuple[Call, ...]
    text: str = ""


Step = Call | ParallelCalls


def get_tool_name(step: Call) -> str:
    """Return the name of the called tool. The platform exposes each peer to an agent as a tool."""
    return f"peer_{step.peer}" if isinstance(step, Delegation) else step.tool


def get_tool_arguments(step: Call) -> Json:
    return {"task_description": step.task} if isinstance(step, Delegation) else step.args


def get_calls(step: Step) -> tuple[Call, ...]:
    return step.calls if isinstance(step, ParallelCalls) else (step,)


def iter_calls(steps: Iterable[Step]) -> Iterator[Call]:
    """Yield the calls of `steps` in order, including those of peers."""
    for step in steps:
        for call in get_calls(step):
            yield call
            if isinstance(call, Delegation):
                yield from iter_calls(call.steps)


class Tokens(Record, frozen=True, rename="camel"):
    """A trial's token usage. An unknown count is None."""

    input: int | None = None
    output: int | None = None
    cache_read: int | None = None
    cache_creation: int | None = None
    reasoning: int | None = None
    """The reasoning tokens, which `output` includes."""

    @property
    def sent(self) -> int:
        """The platform's input count, which includes cache reads and cache writes."""
        return (self.input or 0) + (self.cache_read or 0) + (self.cache_creation or 0)

    @property
    def total(self) -> int:
        return self.sent + (self.output or 0)

    def get_share(self, index: int, part_count: int) -> Tokens:
        """Return part `index` of `part_count` near-equal parts, whose sum is this usage."""
        return Tokens(*((count + index) // part_count if count else count for count in astuple(self)))


class NodeTokens(Record, frozen=True):
    node_id: str
    models: tuple[str, ...]
    tokens: Tokens


class TokenBreakdown(Record, frozen=True):
    trace_id: str
    incomplete: bool
    """Whether some tokens may not have been counted."""
    by_node: tuple[NodeTokens, ...]
    unattributed: Tokens
    by_model: dict[str, Tokens]


class JudgeSpend(Record, frozen=True):
    cost: float | None = None
    seconds: float | None = None
    tokens: int | None = None


class Measures(Record, frozen=True, rename="camel"):
    """A trial's metrics that the platform does not store. Only reports show them."""

    cost: float | None = None
    turns: int | None = None
    agent_seconds: float | None = None
    skills: list[str] | None = None
    """The loaded skills. None if they were not measured."""
    judge: JudgeSpend | None = None
    reused: bool | None = None


class Recorded(Record, frozen=True):
    """A trial's fields as recorded from a real server. They are served verbatim, instead of derived values."""

    error_message: str | None = None
    failure_kind: FailureKind | UnsetType | None = UNSET
    events: list[Json] | None = None
    messages: list[Json] | None = None
    wire_fields: Json | None = None
    """Fields of the result row, under their API keys."""


class Trial(Record, frozen=True):
    outcome: Outcome
    duration: float | None = None
    steps: tuple[Step, ...] = ()
    artifacts: tuple[NewFile, ...] = ()
    scores: dict[str, Score | None] = {}
    """Scores by evaluator id. None suppresses the score; an absent evaluator computes its own."""
    tokens: Tokens | None = None
    measures: Measures | None = None
    recorded: Recorded = Recorded()
    nodes: tuple[NodeRun, ...] | None = None
    """The workflow's path. None for an agent, and until the path is simulated."""

    @property
    def response(self) -> str | None:
        return (self.outcome.response or None) if isinstance(self.outcome, Answered) else None

    @property
    def error_message(self) -> str | None:
        if self.recorded.error_message is not None:
            return self.recorded.error_message
        match self.outcome:
            case Answered():
                return None
            case Blocked(tool, credential, None):
                return f'Authentication required: tool {tool} needs the credential "{credential}". {_CONNECT_HINT}'
            case Blocked(tool, credential, peer):
                return f"{peer} needs a credential for tool {tool} ({credential}). {_CONNECT_HINT}"
            case AgentError(text):
                return f"Agent error: {text or 'unknown'}"
            case Unanswered(message) | WorkflowFailure(_, message):
                return message

    @property
    def failure_kind(self) -> FailureKind | None:
        if self.recorded.failure_kind is not UNSET:
            return self.recorded.failure_kind
        match self.outcome:
            case Answered(partial_failure=True):
                return FailureKind.PARTIAL_FAILURE
            case Blocked():
                return FailureKind.AUTH_REQUIRED
            case WorkflowFailure(kind) | Unanswered(_, kind):
                return kind
        return None

    @property
    def backfilled_by(self) -> Ending | None:
        return self.outcome.backfilled_by if isinstance(self.outcome, Unanswered) else None

    @property
    def is_scorable(self) -> bool:
        return isinstance(self.outcome, Answered | AgentError)

    @property
    def has_log(self) -> bool:
        """Whether it has task events."""
        if self.recorded.events is not None:
            return bool(self.recorded.events)
        return not isinstance(self.outcome, Unanswered)


class TraceSource(Record, frozen=True):
    """The data of a finished trial from which its task events are built, beyond its result row."""

    failure: Failure | None = None
    steps: tuple[Step, ...] = ()
    recorded: Recorded = Recorded()
    nodes: tuple[NodeRun, ...] | None = None


COST_DECIMALS = 10


class RunCost(Record, frozen=True, rename="camel"):
    """The target's spend in all trials, including blocked and errored ones. It excludes the evaluators' spend."""

    total: float | None = None
    """In dollars. None if no trial has a cost."""
    trials: int = 0
    """The number of results."""
    priced_trials: int = 0
    """The number of trials that `total` includes."""

    @classmethod
    def from_measures(cls, trial_measures: Iterable[Measures | None]) -> Self:
        costs = [measures.cost if measures else None for measures in trial_measures]
        known_costs = [cost for cost in costs if cost is not None]
        return cls(_sum_costs(known_costs), len(costs), len(known_costs))

    @classmethod
    def from_parts(cls, *parts: RunCost) -> Self:
        total = _sum_costs([part.total for part in parts if part.total is not None])
        return cls(total, sum(part.trials for part in parts), sum(part.priced_trials for part in parts))


def _sum_costs(costs: list[float]) -> float | None:
    return round(fsum(costs), COST_DECIMALS) if costs else None
