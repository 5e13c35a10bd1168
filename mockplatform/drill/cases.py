"""The drill's cases, which are planned from the requests that the client makes in the baseline case."""

from collections import defaultdict
from collections.abc import Callable, Iterator, Mapping, Sequence
from dataclasses import dataclass, field
from enum import Enum, auto
from typing import Any

from mockplatform.domain.types.statuses import Ending
from mockplatform.drill import reshaping
from mockplatform.drill.traffic import RESULT_READS, STATUS_READS, TRIGGER, Exchange
from mockplatform.json_codec import decode_json, encode_json
from mockplatform.sandbox.messages import to_snake_case

EXTRA_POLLS = 20
EXTRA_DELAY_SECONDS = 1.2
ControlBody = Mapping[str, Any]


class CaseCategory(Enum):
    """The category of a case, which selects the rules that evaluate it."""

    BASELINE = auto()
    PAGING = auto()
    SHAPE = auto()
    SPEED = auto()
    FAULT = auto()
    ENDING = auto()
    DATA = auto()
    REFERENCE = auto()


@dataclass(frozen=True)
class Case:
    """One run of the client. `fault`, `settings` and `next_run` are bodies for the control routes."""

    id: str
    category: CaseCategory
    description: str
    fault: ControlBody = field(default_factory=dict)
    settings: ControlBody = field(default_factory=dict)
    next_run: ControlBody = field(default_factory=dict)
    reshape_object: Callable[[dict[str, Any]], dict[str, Any]] | None = None

    @property
    def operation(self) -> str | None:
        return self.fault.get("operation")

    @property
    def is_slow_run(self) -> bool:
        return self.id == "slow-run"

    @property
    def reproduction(self) -> list[str]:
        """The `mock_platform` calls that reproduce this case in an ordinary test, if there are any."""
        if self.fault:
            effect = {key: value for key, value in self.fault.items() if key != "operation"}
            return [f'mock_platform.fail("{self.operation}", {_format_arguments(effect)})']
        if self.next_run:
            script_call = f"mock_platform.next_run(experiment, {_format_arguments(self.next_run)})"
            return ["experiment = mock_platform.add_experiment(4)", script_call]
        if self.settings and not self.is_slow_run:
            return [f"mock_platform.configure({_format_arguments(self.settings)})"]
        return []


BASELINE = Case("clean", CaseCategory.BASELINE, "Nothing is changed.")
REFERENCE = Case("reference", CaseCategory.REFERENCE, "Nothing is changed.")
SCORE_ORDER = Case(
    "score-order", CaseCategory.SHAPE, "The order of scores is reversed.", reshape_object=reshaping.reverse_scores
)
_RESPONSE_CASES = (
    Case("page-size", CaseCategory.PAGING, "The default page size is 1.", settings={"pageSize": 1}),
    Case("unknown-field", CaseCategory.SHAPE, "Every object has a new field.", reshape_object=reshaping.add_field),
    Case("key-order", CaseCategory.SHAPE, "The order of keys is reversed.", reshape_object=reshaping.reverse_keys),
    SCORE_ORDER,
)
_SPEED_CASES = (
    Case("fast-run", CaseCategory.SPEED, "The run finishes immediately.", settings={"pace": "instant"}),
    Case("slow-run", CaseCategory.SPEED, f"The run takes up to {EXTRA_POLLS} more polls.", settings={"pace": "poll"}),
)

_READ_FAULTS: dict[str, tuple[str, ControlBody]] = {"cut": ("has its response truncated", {"drop": "truncate"})}
_WRITE_FAULTS: dict[str, tuple[str, ControlBody]] = {
    "lost-reply": ("takes effect, but its response is lost", {"drop": "reset", "after": True}),
    "504": ("takes effect, but gets a proxy's 504", {"status": 504, "after": True}),
    # A client may trust the status line alone, so a write whose response starts must have taken effect.
    "cut": ("takes effect, but its response is truncated", {"drop": "truncate", "after": True}),
}
_ENDINGS: dict[str, tuple[str, ControlBody]] = {
    "cancelled": ("The run is cancelled halfway.", {"ending": Ending.CANCELLED}),
    "failed": ("The run fails halfway.", {"ending": Ending.FAILED}),
    "not-started": ("The run fails before its first trial.", {"ending": Ending.NOT_STARTED}),
    "timed-out": ("The run times out halfway.", {"ending": Ending.TIMED_OUT}),
    "agent-lost": ("The run loses its agent halfway.", {"ending": Ending.AGENT_LOST}),
    "blocked": ("One trial is blocked on a credential.", {"trials": [{"blocked": True}]}),
    "judge-down": ("The run's judges cannot be reached.", {"judgeDown": True}),
}


def plan_cases(baseline: Sequence[Exchange], *, runs_ended: bool, retry_after: int) -> list[Case]:
    """Return the cases for the `baseline` requests. `runs_ended` is true if its runs ended before the client did."""
    operations = [exchange.operation for exchange in baseline]
    after_trigger = operations[operations.index(TRIGGER) + 1 :] if TRIGGER in operations else []
    follows_run = runs_ended and any(name in (*STATUS_READS, *RESULT_READS) for name in after_trigger)
    cases = list(_RESPONSE_CASES)
    if follows_run or any(name in RESULT_READS for name in after_trigger):
        cases += _SPEED_CASES
    by_operation = defaultdict(list)
    for exchange in baseline:
        if exchange.operation:
            by_operation[exchange.operation].append(exchange)
    for exchanges in by_operation.values():
        cases += _plan_fault_cases(exchanges, retry_after)
    if first := next(iter(by_operation), None):
        hang = {"operation": first, "drop": "hang"}
        cases.append(Case("silence", CaseCategory.FAULT, f"The first {first} request is never answered.", hang))
    if follows_run:
        for name, (description, script) in _ENDINGS.items():
            cases.append(Case(f"ending/{name}", CaseCategory.ENDING, description, next_run=script))
    return cases


def explain_unplanned_groups(planned: Sequence[Case], baseline: Sequence[Exchange]) -> dict[str, str]:
    """Return the reason for each group of cases that `plan_cases` omitted, by the group's glob."""
    triggers = any(exchange.operation == TRIGGER for exchange in baseline)
    reason = "the client does not wait for its run to end" if triggers else "the client triggers no run"
    globs = {CaseCategory.SPEED: "*-run", CaseCategory.ENDING: "ending/*"}
    return {glob: reason for category, glob in globs.items() if all(case.category != category for case in planned)}


def build_slow_baseline_case(request_count: int, baseline_seconds: float, max_delay_seconds: float) -> Case:
    """Return a baseline case with delayed responses, so that any time that the client prints differs.

    The delays alone exceed `baseline_seconds`, which machine load may have inflated.
    """
    seconds = min(baseline_seconds + EXTRA_DELAY_SECONDS, max_delay_seconds)
    delay = {"path": "*", "times": None, "delayMs": 1000 * seconds / request_count}
    return Case("clean", CaseCategory.BASELINE, "Responses are delayed.", delay)


def _build_common_faults(retry_after: int) -> dict[str, tuple[str, ControlBody]]:
    html = {"body": "<h1>Bad Gateway</h1>", "headers": {"Content-Type": "text/html"}}
    return {
        "503-once": ("gets a 503", {"status": 503}),
        "503-always": ("gets a 503, as does every later one", {"status": 503, "times": None}),
        "429": (f"gets a 429 with Retry-After: {retry_after}", {"status": 429, "retryAfter": retry_after}),
        "502-html": ("gets a proxy's 502, in HTML", {"status": 502, **html}),
        "reset": ("has its connection reset", {"drop": "reset"}),
        "401-always": ("gets a 401, as does every later one", {"status": 401, "times": None}),
    }


def _plan_fault_cases(exchanges: Sequence[Exchange], retry_after: int) -> Iterator[Case]:
    """Yield a case for each fault at the first, the second and the last request of one operation."""
    ordinals = dict(enumerate(["first", "second"][: len(exchanges)]))
    ordinals.setdefault(len(exchanges) - 1, "last")
    for skip, ordinal in ordinals.items():
        exchange = exchanges[skip]
        matcher = {"operation": exchange.operation} | ({"skip": skip} if skip else {})
        request = f"The {ordinal} {exchange.operation}" if len(exchanges) > 1 else f"The {exchange.operation}"
        method_faults = _READ_FAULTS if exchange.method in ("GET", "HEAD") else _WRITE_FAULTS
        faults = _build_common_faults(retry_after) | method_faults
        if exchange.status == 204:
            del faults["cut"]
        for id, (text, effect) in faults.items():
            description = f"{request} request {text}."
            yield Case(f"{exchange.operation}/{ordinal}/{id}", CaseCategory.FAULT, description, {**matcher, **effect})


def _format_arguments(body: ControlBody) -> str:
    """Return `body` as Python keyword arguments. No value of a case contains a quote, so swapping quotes is safe."""
    values = decode_json(encode_json(body))
    return ", ".join(f"{to_snake_case(key)}={value!r}" for key, value in values.items()).replace("'", '"')
