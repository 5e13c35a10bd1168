"""A trial's task events, built from its steps when they are requested."""

from mockplatform.domain import ids, trace_reader
from mockplatform.domain.definitions import files
from mockplatform.domain.runs import results, snapshots
from mockplatform.domain.simulation import agent_tasks, workflow_traces
from mockplatform.domain.simulation.agent_tasks import AgentRole, AgentTask, TraceContext, add_blocked_call
from mockplatform.domain.simulation.events import EventWriter, Sender
from mockplatform.domain.storage.models import Result
from mockplatform.domain.storage.store import Store
from mockplatform.domain.trace_reader import TraceCounts
from mockplatform.domain.types.file_records import File, is_text
from mockplatform.domain.types.records import Json
from mockplatform.domain.types.targets import TargetKind
from mockplatform.domain.types.trials import AgentError, Blocked, Step, TraceSource

_MAX_INLINE_FILE_BYTES = 100_000


def build_task_events(store: Store, result: Result) -> list[Json]:
    """Return the result's recorded events, or else simulate them."""
    if (recorded_events := result.trace_source.recorded.events) is not None:
        return recorded_events
    if not result.has_log:
        return []
    run = results.get_run_header(store, result.run_id)
    context = TraceContext(
        task_id=ids.derive_child_id(result.id, "task"),
        target_name=run.target.name,
        model=snapshots.resolve_model_name(store, run.model),
        run_as=run.run_as,
        start_time=max(result.created_at - round((result.duration or 0) * 1000), 0),
    )
    writer = EventWriter(context.task_id, context.start_time, result.created_at)
    if run.target.kind == TargetKind.WORKFLOW:
        return workflow_traces.WorkflowTraceBuilder(context, result).build_events(writer)
    return _build_agent_events(store, result, context, writer)


def build_messages(store: Store, result: Result) -> list[Json]:
    """Return the broker messages behind the events, as execution data holds them."""
    recorded_messages = result.trace_source.recorded.messages
    return convert_to_messages(build_task_events(store, result)) if recorded_messages is None else recorded_messages


def convert_to_messages(task_events: list[Json]) -> list[Json]:
    return [
        {"topic": event.get("solace_topic"), "payload": event.get("full_payload"), "wall_time": event.get("timestamp")}
        for event in task_events
    ]


def count_activity(source: TraceSource) -> TraceCounts | None:
    """Return what `trace_reader.count_activity` would for the trial's events, without building them."""
    if source.recorded.events is not None:
        return trace_reader.count_activity(source.recorded.events)
    if source.nodes is not None:
        return workflow_traces.count_activity(source)
    agent_steps = _get_agent_steps(source)
    return TraceCounts(agent_tasks.count_llm_turns(agent_steps), agent_tasks.count_tool_calls(agent_steps))


def _get_agent_steps(source: TraceSource) -> tuple[Step, ...]:
    return add_blocked_call(source.steps, source.failure) if isinstance(source.failure, Blocked) else source.steps


def _build_agent_events(store: Store, result: Result, context: TraceContext, writer: EventWriter) -> list[Json]:
    failure, prompt = result.trace_source.failure, result.prompt or ""
    if input_file := result.input_file:
        text = _read_inline_text(store, input_file)
        prompt += f"\n\nAttached file: {input_file.filename} ({input_file.mime_type}, {input_file.size_bytes} bytes)"
        prompt += "" if text is None else f"\n\n{agent_tasks.format_inline_file(input_file.filename, text)}"
    task = AgentTask(
        context,
        AgentRole.TARGET,
        context.target_name,
        Sender(context.target_name, {"agent_name": context.target_name}),
        prompt=prompt,
        steps=_get_agent_steps(result.trace_source),
        answer=None if isinstance(failure, AgentError | Blocked) else result.response or "",
        tokens=result.tokens,
        files=[context.create_saved_file(file, _read_inline_text(store, file)) for file in result.artifacts or ()],
    )
    task_events = writer.wrap_updates(list(task.generate_updates()))
    if isinstance(failure, AgentError):
        task_events.append(writer.wrap_error(failure.text, task.build_error_data()))
    elif not isinstance(failure, Blocked):
        task_events.append(writer.wrap_task(task.build_final_task()))
    return task_events


def _read_inline_text(store: Store, file: File) -> str | None:
    """Return the file's text, or None if it is binary, larger than `_MAX_INLINE_FILE_BYTES`, or no longer stored."""
    if not is_text(file.mime_type) or file.size_bytes > _MAX_INLINE_FILE_BYTES:
        return None
    content = files.read_content(store, file)
    return None if content is None else content.decode(errors="replace")
