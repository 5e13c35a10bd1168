"""Simulates a workflow's trial: its input, its path, and its token usage by node.

The mock evaluates no template and no condition. A correct trial takes its example's expected path.
"""

import re
from collections.abc import Mapping, Sequence

from marshmallow import ValidationError
from msgspec.structs import replace

from mockplatform.domain import ids
from mockplatform.domain.scoring.paths import SATISFIED_BY
from mockplatform.domain.types import trials
from mockplatform.domain.types.expectations import ExpectedPath, ToolExpectation
from mockplatform.domain.types.file_records import NewFile
from mockplatform.domain.types.records import Json
from mockplatform.domain.types.statuses import FailureKind
from mockplatform.domain.types.trials import Answered, ExampleSnapshot, TokenBreakdown, Tokens, Trial, Unanswered
from mockplatform.domain.types.workflows import Node, NodeOutcome, NodeRun
from mockplatform.json_codec import decode_json, encode_json
from mockplatform.validation.fields import FreeForm

DEFAULT_NODE_ERROR = "The node reported an error."

_OBJECT = FreeForm(dict)
_NOT_STARTED = (FailureKind.INVALID_INPUT, FailureKind.REJECTED)
_REPEATING_TYPES = ("map", "loop", "workflow")
_UNSAFE_FILENAME_CHARACTER = re.compile(r"[^\w.-]")


def format_input_prompt(example: ExampleSnapshot) -> str | None:
    """Return the `inputPrompt` of a workflow's result."""
    if example.input_data is None:
        return example.prompt
    return f"{example.prompt}\n\nInput: {example.input_data}" if (example.prompt or "").strip() else example.input_data


def normalize_output(text: str) -> str:
    """Return a JSON object in `text` as compact JSON with sorted keys. Other text is unchanged."""
    data = parse_object(text)
    return text if data is None else encode_json(data, sort_keys=True).decode()


def parse_object(text: str) -> Json | None:
    """Return the JSON object in `text`, or None if it is not one or exceeds the depth limit."""
    try:
        data: Json = _OBJECT.convert(decode_json(text))
    except ValueError, ValidationError:
        return None
    return data


def build_path(nodes: Sequence[Node], outcomes: Mapping[str, NodeOutcome]) -> tuple[NodeRun, ...]:
    """Return the path that reaches exactly the nodes in `outcomes`, in that order."""
    known = {node.id: node for node in nodes}
    return tuple(NodeRun(known.get(id) or Node(id), outcome) for id, outcome in outcomes.items())


def add_path(trial: Trial, nodes: Sequence[Node], expected: ExpectedPath | None, *, deviates: bool = False) -> Trial:
    """Add a path that matches the outcome, unless `trial` has one. With `deviates`, one expectation is not met."""
    if trial.nodes is not None:
        return trial
    if isinstance(trial.outcome, Unanswered) or trial.failure_kind in _NOT_STARTED:
        return replace(trial, nodes=())
    if not isinstance(trial.outcome, Answered):
        return replace(trial, nodes=_build_interrupted_path(nodes, trial.failure_kind))
    expected = expected or ExpectedPath()
    path = _build_expected_path(nodes, expected)
    if deviates and (id := min(expected.nodes, default=None)):
        is_skip_expected = NodeOutcome.SKIPPED in SATISFIED_BY[expected.nodes[id]]
        outcome = NodeOutcome.SUCCEEDED if is_skip_expected else NodeOutcome.SKIPPED
        path = [replace(run, outcome=outcome) if run.node.id == id else run for run in path]
    if trial.outcome.partial_failure and path and all(run.outcome != NodeOutcome.FAILED for run in path):
        path[-1] = replace(path[-1], outcome=NodeOutcome.FAILED)
    called_tools = {run.node.tool for run in path if run.outcome != NodeOutcome.SKIPPED}
    node_peers = {f"peer_{node.agent_name}" for node in nodes if node.agent_name}  # the platform never calls these
    expected_tools = (name for name, expectation in expected.tools.items() if expectation == ToolExpectation.CALLED)
    steps = trial.steps or tuple(
        trials.ToolCall(name, result={"status": "ok"})
        for name in expected_tools
        if name not in called_tools | node_peers
    )
    return replace(trial, nodes=tuple(path), steps=steps)


def _build_expected_path(nodes: Sequence[Node], expected: ExpectedPath) -> list[NodeRun]:
    """Return the path on which every node succeeds, unless `expected` excludes the node, its tool or its agent."""
    outcomes = {}
    for node in nodes:
        is_excluded = expected.tools.get(node.tool or f"peer_{node.agent_name}") == ToolExpectation.NOT_CALLED
        outcomes[node.id] = NodeOutcome.SKIPPED if is_excluded else NodeOutcome.SUCCEEDED
    outcomes |= {id: SATISFIED_BY[expected.nodes[id]][0] or NodeOutcome.SKIPPED for id in expected.nodes}
    return list(build_path(nodes, outcomes))


def _build_interrupted_path(nodes: Sequence[Node], kind: FailureKind | None) -> tuple[NodeRun, ...]:
    """Return the path on which the first half of `nodes` succeed, and the workflow stops in the next node."""
    last = NodeOutcome.FAILED if kind in (FailureKind.NODE_FAILED, None) else NodeOutcome.RAN
    middle = len(nodes) // 2
    reached = enumerate(nodes[: middle + 1])
    return tuple(NodeRun(node, last if index == middle else NodeOutcome.SUCCEEDED) for index, node in reached)


def format_node_failure(workflow_name: str, node: Node, cause: str) -> str:
    return f'The workflow "{workflow_name}" failed at node "{node.id}": {cause}'


def describe_node_failure(trial: Trial, workflow_name: str, nodes: Sequence[Node], cause: str) -> Trial:
    """Make the trial `node_failed`, with a message that names the workflow, the last failed node and `cause`."""
    failed_trial = replace(trial, outcome=trials.build_workflow_failure(FailureKind.NODE_FAILED))
    path = add_path(failed_trial, nodes, None).nodes or ()
    node = next((run.node for run in reversed(path) if run.outcome == NodeOutcome.FAILED), None)
    message = format_node_failure(workflow_name, node, cause) if node else None
    return replace(trial, outcome=trials.build_workflow_failure(FailureKind.NODE_FAILED, message))


def has_output(run: NodeRun, *, is_answered: bool) -> bool:
    """Whether the node is an agent node that finished its LLM turns and saved an output file.

    In an answered trial, a failed node saves its output and reports an error. In any other, its LLM call fails.
    """
    return run.node.is_agent and (
        run.outcome == NodeOutcome.SUCCEEDED or (run.outcome == NodeOutcome.FAILED and is_answered)
    )


def derive_execution_id(result_id: str) -> str:
    return ids.derive_child_id(result_id, "execution")


def format_output_filename(name: str, execution_id: str) -> str:
    return f"wf_{_UNSAFE_FILENAME_CHARACTER.sub('_', name)}_output_{execution_id[-8:]}.json"


def format_node_output(node: Node) -> str:
    return encode_json({"text": f"Output of node {node.id}."}).decode()


def add_node_outputs(trial: Trial, result_id: str) -> Trial:
    """Add the output file of each agent node to `trial.artifacts`."""
    execution_id, is_answered = derive_execution_id(result_id), isinstance(trial.outcome, Answered)
    outputs = {
        format_output_filename(run.node.id, execution_id): format_node_output(run.node).encode()
        for run in trial.nodes or ()
        if has_output(run, is_answered=is_answered)
    }
    return replace(trial, artifacts=(*trial.artifacts, *(NewFile(*output) for output in outputs.items())))


def build_token_breakdown(trial: Trial, trace_id: str, model: str) -> TokenBreakdown | None:
    """Split the trial's tokens evenly among the agent nodes with output. Return None if it has no task events."""
    if not trial.has_log:
        return None
    path = trial.nodes or ()
    tokens = trial.tokens or Tokens()
    is_answered = isinstance(trial.outcome, Answered)
    nodes = [run.node for run in path if has_output(run, is_answered=is_answered)]
    is_incomplete = not is_answered or any(
        run.outcome in (NodeOutcome.FAILED, NodeOutcome.RAN)
        or (run.outcome == NodeOutcome.SUCCEEDED and run.node.type in _REPEATING_TYPES)
        for run in path
    )
    by_node = (
        trials.NodeTokens(node.id, (model,), tokens.get_share(index, len(nodes))) for index, node in enumerate(nodes)
    )
    return TokenBreakdown(
        trace_id,
        is_incomplete,
        by_node=tuple(by_node) if trial.tokens else (),
        unattributed=Tokens() if nodes else tokens,
        by_model={model: tokens} if trial.tokens else {},
    )


def get_reported_cost(trial: Trial, breakdown: TokenBreakdown | None) -> float | None:
    """Return the cost that the platform reports, which is None unless `breakdown` is complete."""
    if trial.failure_kind == FailureKind.INVALID_INPUT and not breakdown:
        return 0
    return trial.measures.cost if trial.measures and breakdown and not breakdown.incomplete else None
