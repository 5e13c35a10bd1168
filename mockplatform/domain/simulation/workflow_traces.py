"""The task events of a workflow's trial, built from its path when they are requested."""

from collections.abc import Iterator, Sequence
from itertools import chain, groupby, islice

from msgspec import UNSET
from msgspec.structs import replace

from mockplatform.domain import ids
from mockplatform.domain.simulation import agent_tasks, events, payloads, workflow_runs
from mockplatform.domain.simulation.agent_tasks import AgentRole, AgentTask, TraceContext, format_inline_file
from mockplatform.domain.simulation.events import EventWriter, Sender, StatusUpdate, build_data_part
from mockplatform.domain.simulation.payloads import SavedFile
from mockplatform.domain.simulation.workflow_runs import DEFAULT_NODE_ERROR
from mockplatform.domain.storage.models import Result
from mockplatform.domain.trace_reader import TraceCounts
from mockplatform.domain.types import trials
from mockplatform.domain.types.file_records import NewFile
from mockplatform.domain.types.records import Json
from mockplatform.domain.types.statuses import FailureKind
from mockplatform.domain.types.trials import Blocked, Call, Step, ToolCall, TraceSource, WorkflowFailure
from mockplatform.domain.types.workflows import Node, NodeOutcome, NodeRun
from mockplatform.json_codec import decode_json, encode_json

_NODE_STATUSES = {NodeOutcome.SUCCEEDED: "success", NodeOutcome.FAILED: "error", NodeOutcome.SKIPPED: "skipped"}
_TERMINATION_REASONS = {
    FailureKind.NODE_FAILED: "node_failed",
    FailureKind.PAUSED_FOR_INPUT: "paused_for_input",
    FailureKind.TIMEOUT: "workflow_timeout",
    FailureKind.CANCELLED: "cancelled",
    FailureKind.INVALID_INPUT: "invalid_input",
}
_FINAL_STATES = {FailureKind.CANCELLED: "canceled", FailureKind.PAUSED_FOR_INPUT: "input-required"}
_NULL_START_FIELDS = dict.fromkeys((
    "cases", "condition", "default_branch", "false_branch", "false_branch_label", "input_artifact_ref", "join_n",
    "join_strategy", "loop_delay", "max_iterations", "parent_node_id", "true_branch", "true_branch_label", "wait_for",
))  # fmt: skip
_ENGINE = Sender(events.UNKNOWN_ENTITY, is_workflow_engine=True)


def _assign_steps(source: TraceSource) -> tuple[Node | None, Sequence[Step]]:
    """Return the last agent node that started, and its steps. Without such a node, the engine makes the calls.

    In a blocked trial, the node must be unfinished. The platform's trace of that node ends before the turn's response,
    so that turn is omitted.
    """
    blocked = source.failure if isinstance(source.failure, Blocked) else None
    outcomes = (NodeOutcome.RAN,) if blocked else (NodeOutcome.SUCCEEDED, NodeOutcome.FAILED, NodeOutcome.RAN)
    runs = reversed(source.nodes or ())
    node = next((run.node for run in runs if run.node.is_agent and run.outcome in outcomes), None)
    if not (node and blocked):
        return node, source.steps
    if blocked.peer == node.agent_name:
        blocked = replace(blocked, peer=None)
    node_steps = agent_tasks.add_blocked_call(source.steps, blocked)
    last_calls = trials.get_calls(node_steps[-1])
    is_own_call = any(isinstance(call, ToolCall) and call.missing_credential for call in last_calls)
    return node, node_steps[:-1] if is_own_call else node_steps


def _is_rejected(source: TraceSource) -> bool:
    return isinstance(source.failure, WorkflowFailure) and source.failure.failure_kind == FailureKind.REJECTED


def count_activity(source: TraceSource) -> TraceCounts | None:
    """Count the LLM turns and tool calls that `WorkflowTraceBuilder` would report."""
    if _is_rejected(source):
        return None
    nodes = [run.node for run in source.nodes or () if run.outcome != NodeOutcome.SKIPPED]
    steps_node, steps = _assign_steps(source)
    turn_count = sum(node.is_agent for node in nodes)
    if steps_node:
        turn_count += agent_tasks.count_llm_turns(steps) - 1
    node_calls = [ToolCall(node.tool) for node in nodes if node.tool]
    return TraceCounts(turn_count, agent_tasks.count_tool_calls([*node_calls, *steps]))


class WorkflowTraceBuilder:
    """Builds the events that the workflow engine and its nodes' agents would have sent for one result."""

    def __init__(self, context: TraceContext, result: Result) -> None:
        self._context, self._result, self._name = context, result, context.target_name
        self._path = result.trace_source.nodes or ()
        self._failure = result.trace_source.failure
        self._failed_nodes = [run.node for run in self._path if run.outcome == NodeOutcome.FAILED]
        self._steps_node, self._steps = _assign_steps(result.trace_source)
        self._execution_id = workflow_runs.derive_execution_id(result.id)
        self._input = _parse_object((result.prompt or "").rpartition("\n\nInput: ")[2].strip())
        self._input_json = encode_json(self._input).decode()
        self._output = _parse_object(result.response or "") if result.error_message is None else None
        breakdown = result.token_breakdown
        self._tokens_by_node = {entry.node_id: entry.tokens for entry in breakdown.by_node} if breakdown else {}

    def build_events(self, writer: EventWriter) -> list[Json]:
        updates = [] if _is_rejected(self._result.trace_source) else list(self._generate_updates())
        task_events = writer.wrap_updates(updates)
        if not isinstance(self._failure, Blocked):
            task_events.append(writer.wrap_task(self._build_final_task()))
        return task_events

    def _generate_updates(self) -> Iterator[StatusUpdate]:
        start = build_data_part(
            "workflow_execution_start",
            workflow_name=self._name,
            execution_id=self._execution_id,
            input_artifact_ref=None,
            workflow_input=self._input,
        )
        yield StatusUpdate(Sender(self._name, is_workflow_engine=True), start)
        for _, runs in groupby(self._path, key=lambda run: set(run.node.depends_on)):
            yield from self._generate_group_updates(list(runs))
        if not self._steps_node:
            yield from self._generate_unassigned_updates()
        if not isinstance(self._failure, Blocked) and self._result.failure_kind != FailureKind.PAUSED_FOR_INPUT:
            has_succeeded = self._output is not None
            end = build_data_part(
                "workflow_execution_result",
                status="success" if has_succeeded else "error",
                output_artifact_ref=self._build_output_reference(self._name) if has_succeeded else None,
                error_message=self._result.error_message or self._describe_partial_failure(),
                workflow_output=self._output,
            )
            yield StatusUpdate(_ENGINE, end)

    def _generate_group_updates(self, runs: list[NodeRun]) -> Iterator[StatusUpdate]:
        """Yield the updates of nodes with equal dependencies. Each sends its first request before any finishes."""
        yield from (self._build_node_result(run) for run in runs if run.outcome == NodeOutcome.SKIPPED)
        started = [run for run in runs if run.outcome != NodeOutcome.SKIPPED]
        group_id = ids.derive_child_id(self._execution_id, f"group/{started[0].node.id}") if len(started) > 1 else None
        streams = [self._generate_node_updates(run) for run in started]
        for index, (run, stream) in enumerate(zip(started, streams, strict=True)):
            yield self._build_node_start(run.node, group_id, index if group_id else None)
            yield from islice(stream, 1 if run.node.is_agent or run.node.tool else 0)
        yield from chain.from_iterable(streams)

    def _generate_node_updates(self, run: NodeRun) -> Iterator[StatusUpdate]:
        """Yield the node's updates that follow its start."""
        node = run.node
        if node.is_agent:
            yield from self._generate_agent_updates(run)
        elif node.tool:
            sub_task_id = self._derive_sub_task_id(node)
            metadata = {"node_id": node.id, "node_type": node.type, "sub_task_id": sub_task_id, "retry_attempt": 0}
            metadata["retry_group_id"] = ids.derive_child_id(sub_task_id, "retry")
            call = ToolCall(node.tool, self._input, self._get_tool_result(run))
            yield from self._generate_call_updates(call, sub_task_id, metadata)
        if run.outcome in _NODE_STATUSES:
            yield self._build_node_result(run)

    def _generate_agent_updates(self, run: NodeRun) -> Iterator[StatusUpdate]:
        node, context = run.node, self._context
        agent_name, task_chain = node.agent_name or node.id, (self._derive_sub_task_id(node),)
        has_steps = node is self._steps_node
        has_output = workflow_runs.has_output(run, is_answered=not self._failure)
        output = self._create_output_file(node) if has_output else None
        status = _NODE_STATUSES.get(run.outcome)
        task = AgentTask(
            context,
            AgentRole.NODE,
            agent_name,
            Sender(agent_name, {"agent_name": agent_name}, context.create_forwarding_metadata(self._name, task_chain)),
            prompt=format_inline_file(f"wf_{node.id}_input_{task_chain[0][-8:]}.json", self._input_json),
            steps=self._steps if has_steps else (),
            answer=f"«result:artifact={output.file.filename} status={status}»" if output else None,
            tokens=self._tokens_by_node.get(node.id),
            files=[output] if output else [],
            task_chain=task_chain,
        )
        yield from task.generate_updates()
        if has_steps and isinstance(self._failure, Blocked) and not agent_tasks.is_blocked(task.steps):
            yield task.build_authentication_request(self._failure.credential, context.create_call_id())

    def _generate_unassigned_updates(self) -> Iterator[StatusUpdate]:
        """Yield the trial's calls and its request for authentication, which no agent node can send."""
        context = self._context
        for call in trials.iter_calls(self._steps):
            yield from self._generate_call_updates(call, context.create_call_id(), {})
        if isinstance(self._failure, Blocked):
            part = payloads.build_authentication_request(
                self._failure.credential,
                context.create_call_id(),
                agent_name=self._failure.peer or self._name,
                task_id=context.task_id,
                run_as=context.run_as,
            )
            yield StatusUpdate(Sender(self._name, {"agent_name": self._name}), part)

    def _generate_call_updates(self, call: Call, call_id: str, metadata: Json) -> Iterator[StatusUpdate]:
        """Yield a call that the engine makes itself."""
        metadata = metadata | {"agent_name": self._name, "workflow_name": self._name}
        sender = Sender(self._name, metadata, is_workflow_engine=True)
        function_call = payloads.build_function_call(call_id, call)
        yield StatusUpdate(sender, payloads.build_tool_start(function_call))
        if call.result is not UNSET:
            yield StatusUpdate(sender, payloads.build_tool_result(function_call, call.result))

    def _build_node_start(self, node: Node, parallel_group_id: str | None, index: int | None) -> StatusUpdate:
        agent_name = node.agent_name or (node.id if node.is_agent else None)
        part = build_data_part(
            "workflow_node_execution_start",
            node_id=node.id,
            node_type=node.type,
            agent_name=agent_name,
            tool_name=node.tool_name,
            sub_task_id=self._derive_sub_task_id(node) if agent_name or node.tool else None,
            depends_on=node.depends_on,
            parallel_group_id=parallel_group_id,
            iteration_index=index,
            **_NULL_START_FIELDS,
        )
        return StatusUpdate(Sender(agent_name or events.UNKNOWN_ENTITY, is_workflow_engine=True), part)

    def _build_node_result(self, run: NodeRun) -> StatusUpdate:
        node, has_succeeded = run.node, run.outcome == NodeOutcome.SUCCEEDED
        previews = {"input_preview": self._input_json}
        if has_succeeded:
            previews["output_preview"] = workflow_runs.format_node_output(node)
        part = build_data_part(
            "workflow_node_execution_result",
            node_id=node.id,
            status=_NODE_STATUSES[run.outcome],
            output_artifact_ref=self._build_output_reference(node.id) if has_succeeded else None,
            error_message=self._get_node_error(node) if run.outcome == NodeOutcome.FAILED else None,
            metadata=None if run.outcome == NodeOutcome.SKIPPED else previews,
        )
        return StatusUpdate(_ENGINE, part)

    def _build_final_task(self) -> Json:
        """Build the final task. Its data part is the output, and its text part is a status message."""
        result, kind = self._result, self._result.failure_kind
        metadata: Json = {"agent_name": self._name, "workflow_name": self._name, "execution_id": self._execution_id}
        metadata |= payloads.FINAL_MODEL_METADATA | self._build_failure_metadata()
        if any(run.node.tool and run.outcome != NodeOutcome.SKIPPED for run in self._path):
            metadata |= payloads.TOOL_METADATA
        if result.error_message is None:
            metadata["duration_seconds"] = result.duration
            text = f'The workflow "{self._name}" finished. {self._describe_partial_failure() or ""}'.strip()
            state, parts = "completed", [{"kind": "data", "data": self._output}, events.build_text_part(text)]
        else:
            metadata["error"] = result.error_message
            state = _FINAL_STATES.get(kind, "failed") if kind else "failed"
            parts = [events.build_text_part(result.error_message)]
        task_id, timestamp = self._context.task_id, events.format_event_time(result.created_at)
        message_id = ids.derive_child_id(task_id, "response")
        return events.build_task(task_id, task_id, state, parts, metadata, message_id=message_id, timestamp=timestamp)

    def _build_failure_metadata(self) -> Json:
        kind, failed_nodes = self._result.failure_kind, self._failed_nodes
        metadata: Json = {"termination_reason": _TERMINATION_REASONS[kind]} if kind in _TERMINATION_REASONS else {}
        if failed_nodes and kind == FailureKind.NODE_FAILED:
            metadata["failed_node_id"] = failed_nodes[-1].id
        if failed_nodes and kind == FailureKind.PARTIAL_FAILURE:
            errors = [{"node_id": node.id, "error_message": self._get_node_error(node)} for node in failed_nodes]
            metadata["partial_failure"] = {
                "failed_nodes": errors,
                "failed_node_id": errors[0]["node_id"],
                "error_message": errors[0]["error_message"],
                "skipped_nodes": [node.id for node in failed_nodes],
            }
        return metadata

    def _describe_partial_failure(self) -> str | None:
        if not (self._failed_nodes and self._result.failure_kind == FailureKind.PARTIAL_FAILURE):
            return None
        return f'The workflow continued after the failure of node "{self._failed_nodes[0].id}".'

    def _get_node_error(self, node: Node) -> str:
        """Return the cause in the trial's error message if `node` ended the workflow."""
        if self._result.failure_kind != FailureKind.NODE_FAILED or node is not self._failed_nodes[-1]:
            return DEFAULT_NODE_ERROR
        prefix = workflow_runs.format_node_failure(self._name, node, cause="")
        return (self._result.error_message or DEFAULT_NODE_ERROR).removeprefix(prefix)

    def _get_tool_result(self, run: NodeRun) -> object:
        if run.outcome == NodeOutcome.FAILED:
            return {"status": "error", "message": self._get_node_error(run.node)}
        return decode_json(workflow_runs.format_node_output(run.node)) if run.outcome != NodeOutcome.RAN else UNSET

    def _create_output_file(self, node: Node) -> SavedFile:
        text = workflow_runs.format_node_output(node)
        file = NewFile(workflow_runs.format_output_filename(node.id, self._execution_id), text.encode()).describe()
        return self._context.create_saved_file(file, text)

    def _build_output_reference(self, name: str) -> Json:
        return {"name": workflow_runs.format_output_filename(name, self._execution_id), "version": 0}

    def _derive_sub_task_id(self, node: Node) -> str:
        return ids.derive_child_id(self._execution_id, f"node/{node.id}")


def _parse_object(text: str) -> Json:
    """Return the JSON object in `text`, or else `text` wrapped in an object."""
    data = workflow_runs.parse_object(text)
    return {"text": text} if data is None else data
