"""The LLM turns of one agent's task. The agent is the target, a peer, or the agent of a workflow's node."""

from collections.abc import Generator, Iterator, Sequence
from dataclasses import dataclass, field
from datetime import UTC, datetime
from enum import Enum, auto
from itertools import count

from msgspec import UNSET
from msgspec.structs import replace

from mockplatform.domain import ids
from mockplatform.domain.simulation import events, payloads
from mockplatform.domain.simulation.events import Sender, StatusUpdate, build_data_part, build_text_part
from mockplatform.domain.simulation.payloads import SavedFile
from mockplatform.domain.trace_reader import ARTIFACT_NOTIFICATION_TOOL
from mockplatform.domain.types import trials
from mockplatform.domain.types.file_records import File
from mockplatform.domain.types.records import Json
from mockplatform.domain.types.trials import Blocked, Call, Delegation, ParallelCalls, Step, Tokens, ToolCall
from mockplatform.json_codec import encode_json

_WEEKDAYS = ("Monday", "Tuesday", "Wednesday", "Thursday", "Friday", "Saturday", "Sunday")  # %A depends on the locale
_ARTIFACT_LOADING_TOOL = "load_artifact"
_NODE_INSTRUCTION = "Save your output as a JSON file, and report its name and status."


@dataclass
class TraceContext:
    task_id: str
    target_name: str
    model: str
    run_as: str | None
    start_time: int
    _call_numbers: Iterator[int] = field(default_factory=lambda: count(1))

    def create_call_id(self) -> str:
        return f"call_{next(self._call_numbers)}"

    def create_saved_file(self, file: File, text: str | None) -> SavedFile:
        return SavedFile(file, text, f"host-notify-{ids.derive_child_id(self.task_id, self.create_call_id())}")

    def create_forwarding_metadata(self, forwarded_from: str, task_chain: Sequence[str]) -> Json:
        return {
            "agent_name": self.target_name,
            "forwarded_from_peer": forwarded_from,
            "original_peer_event_taskId": task_chain[-1],
            "original_peer_event_timestamp": events.EVENT_TIME,
            "peer_task_chain": task_chain,
        }

    def format_time_header(self) -> str:
        time = datetime.fromtimestamp(self.start_time // 1000, UTC)
        return f"[Current time: {_WEEKDAYS[time.weekday()]}, {time:%Y-%m-%dT%H:%M:%SZ} (UTC)]"


class AgentRole(Enum):
    TARGET = auto()
    PEER = auto()
    NODE = auto()


@dataclass
class AgentTask:
    """One task of one agent. It has an LLM turn for each step, and a final turn unless it is blocked."""

    context: TraceContext
    role: AgentRole
    agent_name: str
    sender: Sender
    prompt: str
    steps: Sequence[Step]
    answer: str | None
    """None if the final LLM call gets no response."""
    tokens: Tokens | None
    """The usage of this agent's own turns."""
    files: Sequence[SavedFile] = ()
    task_chain: tuple[str, ...] = ()
    """The ids of the sub-tasks from the target's down to this one. Empty for the target."""
    _has_streamed_text: bool = False

    @property
    def task_id(self) -> str:
        return self.task_chain[-1] if self.task_chain else self.context.task_id

    def generate_updates(self) -> Iterator[StatusUpdate]:
        """Yield the task's status updates. A request holds only the last turn, unless the agent starts or resumes."""
        history = [payloads.build_user_content(f"{self.context.format_time_header()}\n{self.prompt}")]
        config = payloads.build_config(self.agent_name, self.steps)
        request: Json = {"contents": history.copy(), "config": config}
        for index, step in enumerate(self.steps):
            yield self._build_invocation(request)
            contents = yield from self._generate_call_turn(step, self._get_turn_tokens(index))
            history += contents
            was_suspended = any(isinstance(call, Delegation) for call in trials.get_calls(step))
            request = {"contents": history.copy(), "config": config} if was_suspended else {"contents": contents}
        if not is_blocked(self.steps):
            yield self._build_invocation(request)
            yield from self._generate_final_turn()

    def build_final_task(self) -> Json:
        parts = [saved.build_notification_part() for saved in self.files]
        files = [saved.file for saved in self.files]
        markers = "".join(f"«artifact_return:{file.filename}»" for file in files)
        metadata = self._build_final_metadata(self.context.model) | {"agent_name": self.agent_name}
        if files:
            metadata["produced_artifacts"] = [{"filename": file.filename, "version": file.version} for file in files]
        parts.append(build_text_part(f"{self.answer}{markers}"))
        message_id, context_id = f"msg-{self.task_id}-resp", self.context.task_id
        return events.build_task(
            self.task_id, context_id, "completed", parts, metadata, message_id=message_id, timestamp=events.EVENT_TIME
        )

    def build_error_data(self) -> Json:
        """Build the `data` of the JSON-RPC error that follows a failed LLM call."""
        return self._build_final_metadata(model=None) | {"llm_error_category": "unknown"}

    def _build_final_metadata(self, model: str | None) -> Json:
        metadata: Json = dict(payloads.FINAL_MODEL_METADATA)
        calls = [call for step in self.steps for call in trials.get_calls(step)]
        if tools := {call.tool for call in calls if isinstance(call, ToolCall)}:
            metadata |= payloads.TOOL_METADATA
        if _ARTIFACT_LOADING_TOOL in tools:
            metadata["builtin_categories"] = ["builtin_artifact_tools"]
        if any(isinstance(call, Delegation) for call in calls):
            metadata["peer_delegated"] = True
        if self.tokens and self._response_count:
            last_turn_tokens = self.tokens.get_share(self._response_count - 1, self._response_count)
            metadata["token_usage"] = payloads.build_token_usage(self.tokens, last_turn_tokens, model)
        return metadata

    @property
    def _response_count(self) -> int:
        return len(self.steps) + (self.answer is not None)

    def _get_turn_tokens(self, index: int) -> Tokens | None:
        return self.tokens.get_share(index, self._response_count) if self.tokens else None

    def _build_invocation(self, request: Json) -> StatusUpdate:
        sender, request = self.sender, request | {"model": self.context.model}
        if "config" in request and sender.metadata:
            sender = sender._replace(metadata=sender.metadata | payloads.MODEL_METADATA)
        if self.role is AgentRole.NODE:
            request["trailing"] = [payloads.build_user_content(_NODE_INSTRUCTION)]
        return StatusUpdate(sender, build_data_part("llm_invocation", request=request, usage=None))

    def _build_response(self, parts: list[Json], tokens: Tokens | None, **fields: object) -> StatusUpdate:
        part = payloads.build_response(parts, self.context.model, tokens or Tokens(), **fields)
        return StatusUpdate(self.sender, part)

    def _stream_text(self, text: str | None) -> Iterator[StatusUpdate]:
        """Yield a `streaming_text` update. The platform does not forward a sub-task's text."""
        if text and self.role is AgentRole.TARGET:
            yield StatusUpdate(self.sender, build_text_part(f"\n\n{text}" if self._has_streamed_text else text))
            self._has_streamed_text = True

    def _start_calls(self, function_calls: Sequence[Json]) -> Iterator[StatusUpdate]:
        group_id = None
        if len(function_calls) > 1:
            group_id = f"llm_batch_{ids.derive_child_id(self.task_id, 'batch/' + function_calls[0]['id'])}"
        for function_call in function_calls:
            yield StatusUpdate(self.sender, payloads.build_tool_start(function_call, group_id))

    def _build_result(self, function_call: Json, result_data: object) -> StatusUpdate:
        return StatusUpdate(self.sender, payloads.build_tool_result(function_call, result_data))

    def _generate_call_turn(self, step: Step, tokens: Tokens | None) -> Generator[StatusUpdate, None, list[Json]]:
        """Yield the LLM response that requests the step's calls, and the calls. Return the turn's new contents."""
        calls, text = trials.get_calls(step), step.text if isinstance(step, ParallelCalls) else ""
        function_calls = [payloads.build_function_call(self.context.create_call_id(), call) for call in calls]
        parts: list[Json] = [{"text": text}] if text else []
        yield from self._stream_text(text)
        yield self._build_response([*parts, *({"function_call": call} for call in function_calls)], tokens)
        yield from self._start_calls(function_calls)
        responses = list(map(self._get_immediate_result, calls, function_calls, strict=True))
        yield from map(self._build_result, function_calls, responses, strict=True)
        for index, (call, function_call) in enumerate(zip(calls, function_calls, strict=True)):
            if isinstance(call, Delegation):
                responses[index] = yield from self._run_delegation(call, function_call, tokens)
            elif call.missing_credential:
                yield self.build_authentication_request(call.missing_credential, function_call["id"])
        return payloads.build_turn_contents(text, function_calls, responses)

    def build_authentication_request(self, credential: str, call_id: str) -> StatusUpdate:
        part = payloads.build_authentication_request(
            credential,
            call_id,
            agent_name=self.agent_name,
            task_id=self.task_id,
            run_as=self.context.run_as,
            is_peer=self.role is AgentRole.PEER,
        )
        return StatusUpdate(self.sender, part)

    def _get_immediate_result(self, call: Call, function_call: Json) -> object:
        """Return the call's first `result_data`, which is pending for a delegation and for a blocked tool."""
        if isinstance(call, Delegation):
            return {"status": "pending", "peer_name": call.peer, "sub_task_id": self._derive_sub_task_id(function_call)}
        if call.missing_credential:
            return payloads.build_pending_authentication_result(function_call)
        return {} if call.result is UNSET else call.result

    def _derive_sub_task_id(self, function_call: Json) -> str:
        return ids.derive_child_id(self.context.task_id, function_call["id"])

    def _run_delegation(
        self, delegation: Delegation, function_call: Json, tokens: Tokens | None
    ) -> Generator[StatusUpdate, None, object]:
        """Yield the peer's updates and the call's second result. Return the response that the LLM receives.

        A trial's tokens exclude its peers, so the peer reports `tokens`, the usage of the turn that delegated.
        """
        task_chain = (*self.task_chain, self._derive_sub_task_id(function_call))
        forwarding_metadata = self.context.create_forwarding_metadata(delegation.peer, task_chain)
        forwarding_metadata["function_call_id"] = function_call["id"]
        sender = Sender(self.sender.source_entity, None, forwarding_metadata)
        answer = _get_peer_answer(delegation)
        peer = AgentTask(
            self.context,
            AgentRole.PEER,
            delegation.peer,
            sender,
            prompt=delegation.task,
            steps=delegation.steps,
            answer=answer,
            tokens=tokens,
            task_chain=task_chain,
        )
        yield from peer.generate_updates()
        if is_blocked(delegation.steps):
            return None
        if answer is None:
            yield self._build_result(function_call, delegation.result)
            return delegation.result
        yield self._build_result(function_call, peer.build_final_task())
        return {"status": "success", "message": answer, "task_state": "completed"}

    def _generate_final_turn(self) -> Iterator[StatusUpdate]:
        """Yield the answer. The platform adds a notification call for each file to the LLM's response."""
        yield from self._stream_text(self.answer)
        is_node = self.role is AgentRole.NODE
        for saved in self.files:
            yield from (StatusUpdate(self.sender, part) for part in saved.build_progress_parts(is_node_output=is_node))
        if self.answer is None:
            return
        tokens = self._get_turn_tokens(len(self.steps))
        if not self.files:
            yield self._build_response([{"text": self.answer}], tokens)
            return
        function_calls = [saved.build_notification_call() for saved in self.files]
        blocks = "".join(saved.format_save_block() for saved in self.files)
        text = f"{blocks}{self.answer}" if is_node else f"{self.answer}\n{blocks}"
        parts: list[Json] = [{"function_call": function_call} for function_call in function_calls]
        yield self._build_response([*parts, {"text": text}], tokens, turn_complete=True)
        yield from self._start_calls(function_calls)
        for function_call, saved in zip(function_calls, self.files, strict=True):
            yield self._build_result(function_call, saved.build_notification_result())


def _get_peer_answer(delegation: Delegation) -> str | None:
    """Return the text of the peer's answer, or None if the peer fails or is blocked."""
    result = delegation.result or "Done."
    if is_blocked(delegation.steps) or (isinstance(result, dict) and result.get("status") == "error"):
        return None
    return result if isinstance(result, str) else encode_json(result).decode()


def format_inline_file(filename: str, text: str) -> str:
    """Format a file's content as the platform inlines it in a prompt."""
    return f"--- Begin content of `{filename}` ---\n{text}\n--- End content of `{filename}` ---"


def add_blocked_call(steps: Sequence[Step], blocked: Blocked) -> tuple[Step, ...]:
    """Return `steps` with the blocked call in the last one. A call of that tool without a result is reused."""
    if marked_steps := _mark_blocked_call(steps, blocked):
        return marked_steps
    call = ToolCall(blocked.tool, missing_credential=blocked.credential)
    if not blocked.peer:
        return *steps, call
    if steps and isinstance(last := steps[-1], Delegation) and last.peer == blocked.peer:
        return *steps[:-1], replace(last, steps=(*last.steps, call))
    return *steps, Delegation(blocked.peer, f"Call {blocked.tool}.", (call,))


def _mark_blocked_call(steps: Sequence[Step], blocked: Blocked) -> tuple[Step, ...] | None:
    """Set `missing_credential` on the last step's unfinished call of `blocked.tool`. Return None if there is none."""
    calls = list(trials.get_calls(steps[-1])) if steps else []
    for index, call in enumerate(calls):
        if call.result is not UNSET:
            continue
        if isinstance(call, ToolCall) and call.tool == blocked.tool:
            calls[index] = replace(call, missing_credential=blocked.credential)
        elif isinstance(call, Delegation) and (peer_steps := _mark_blocked_call(call.steps, blocked)):
            calls[index] = replace(call, steps=peer_steps)
        else:
            continue
        last = steps[-1]
        return *steps[:-1], replace(last, calls=tuple(calls)) if isinstance(last, ParallelCalls) else calls[0]
    return None


def is_blocked(steps: Sequence[Step]) -> bool:
    """Whether the last step waits for a credential, directly or in a peer."""
    calls = trials.get_calls(steps[-1]) if steps else ()
    return any(is_blocked(call.steps) if isinstance(call, Delegation) else call.missing_credential for call in calls)


def count_llm_turns(steps: Sequence[Step]) -> int:
    """Count the turns of an agent and its peers: one for each step, and a final one unless the agent is blocked."""
    tasks = [steps, *(call.steps for call in trials.iter_calls(steps) if isinstance(call, Delegation))]
    return sum(len(task_steps) + (not is_blocked(task_steps)) for task_steps in tasks)


def count_tool_calls(steps: Sequence[Step]) -> int:
    return sum(trials.get_tool_name(call) != ARTIFACT_NOTIFICATION_TOOL for call in trials.iter_calls(steps))
