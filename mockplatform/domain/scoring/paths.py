"""The Workflow Path heuristic: the fraction of an example's node and tool expectations that are met."""

from collections import defaultdict
from collections.abc import Iterable
from typing import NamedTuple

from mockplatform.domain import trace_reader
from mockplatform.domain.types.expectations import ExpectedPath, NodeExpectation, ToolExpectation
from mockplatform.domain.types.records import Json
from mockplatform.domain.types.scores import Score
from mockplatform.domain.types.trials import Trial, get_tool_name, iter_calls
from mockplatform.domain.types.workflows import NodeOutcome

NESTING_SEPARATOR = " ▸ "
"""Separates the id of a nested workflow's node from the id of a node within it."""
SATISFIED_BY: dict[NodeExpectation, tuple[NodeOutcome | None, ...]] = {
    NodeExpectation.RAN: (NodeOutcome.SUCCEEDED, NodeOutcome.FAILED, NodeOutcome.RAN),
    NodeExpectation.NOT_RAN: (NodeOutcome.SKIPPED, None),
    NodeExpectation.SUCCEEDED: (NodeOutcome.SUCCEEDED,),
    NodeExpectation.FAILED: (NodeOutcome.FAILED,),
    NodeExpectation.SKIPPED: (NodeOutcome.SKIPPED,),
}
"""The outcomes that meet each expectation. None stands for a node that was not reached."""


class ActualPath(NamedTuple):
    """The outcome of each node that a trial reached, and the names of the tools that it called."""

    nodes: dict[str, NodeOutcome]
    tools: set[str]


def score_path(evaluator_id: str, expected: ExpectedPath, path: ActualPath) -> Score:
    """Score a trial's path, which passes only if every expectation is met."""
    failures = []
    for id, expectation in sorted(expected.nodes.items()):
        if (outcome := path.nodes.get(id)) not in SATISFIED_BY[expectation]:
            failures.append(f'node "{id}" expected {expectation}, was {outcome or "not run"}')
    for name, tool_expectation in sorted(expected.tools.items()):
        actual = ToolExpectation.CALLED if name in path.tools else ToolExpectation.NOT_CALLED
        if actual != tool_expectation:
            failures.append(f'tool "{name}" expected {tool_expectation}, was {actual}')
    total = len(expected.nodes) + len(expected.tools)
    held = total - len(failures)
    reasoning = f"{held} of {total} path assertions held. {'; '.join(failures)}".strip()
    return Score(evaluator_id, held / total, passed=not failures, reasoning=reasoning)


def get_actual_path(trial: Trial) -> ActualPath | None:
    """Return the trial's path, or None if its recorded events lack `workflow_execution_result`."""
    if trial.recorded.events is not None:
        return read_actual_path(trial.recorded.events)
    called = {run.node.tool for run in trial.nodes or () if run.outcome != NodeOutcome.SKIPPED}
    tools = {tool for tool in called if tool} | set(map(get_tool_name, iter_calls(trial.steps)))
    return ActualPath({run.node.id: run.outcome for run in trial.nodes or ()}, tools)


def read_actual_path(task_events: Iterable[Json]) -> ActualPath | None:
    reports: defaultdict[str, set[str]] = defaultdict(set)
    tools = set()
    has_ended = False
    templates = set()  # the nodes that a map repeats, which count as not run
    nested_runs: dict[str, str] = {}  # the id of each nested workflow's node, by the workflow that it runs
    for signal in trace_reader.read_signals(task_events):
        data = signal.data
        prefix = nested_runs[signal.agent] + NESTING_SEPARATOR if signal.agent in nested_runs else ""
        match data:
            case {"type": "workflow_node_execution_start", "node_id": str(id)} if data.get("parent_node_id"):
                templates.add(prefix + id)
            case {"type": "workflow_node_execution_start", "node_id": str(id)}:
                reports[prefix + id].add("start")
                if data.get("node_type") == "workflow":
                    nested_runs[str(data.get("agent_name"))] = prefix + id
            case {"type": "workflow_node_execution_result", "node_id": str(id), "status": str(status)}:
                reports[prefix + id].add(status)
            case {"type": "tool_invocation_start", "tool_name": str(name)}:
                tools.add(name)
            case {"type": "workflow_execution_result"} if not prefix:
                has_ended = True
    nodes = {id: _derive_outcome(seen) for id, seen in reports.items() if id not in templates}
    return ActualPath(nodes, tools) if has_ended else None


def _derive_outcome(reports: set[str]) -> NodeOutcome:
    if "error" in reports:
        return NodeOutcome.FAILED
    if reports == {"skipped"}:
        return NodeOutcome.SKIPPED
    return NodeOutcome.SUCCEEDED if "success" in reports else NodeOutcome.RAN
