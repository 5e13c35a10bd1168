"""The data parts of task events: LLM requests and responses, token usage, tool calls and saved files."""

from collections.abc import Sequence
from typing import NamedTuple

from mockplatform.domain.simulation.events import build_data_part
from mockplatform.domain.trace_reader import ARTIFACT_NOTIFICATION_TOOL
from mockplatform.domain.types import trials
from mockplatform.domain.types.file_records import File
from mockplatform.domain.types.records import Json
from mockplatform.domain.types.trials import Call, Delegation, Step, Tokens, ToolCall, get_calls
from mockplatform.json_codec import encode_json

MODEL_METADATA = {"model_family": "other", "model_provider": "other", "model_type": "local"}
"""How the platform classifies a model whose name it does not know."""
FINAL_MODEL_METADATA = MODEL_METADATA | {
    "model_usages": [{"family": "other", "provider": "other", "served_from": "local"}]
}
TOOL_METADATA = {"tool_categories": ["builtin"]}

_REDACTED = "<REDACTED>"
_JSON_TYPES = {str: "string", bool: "boolean", int: "integer", float: "number", list: "array"}


def build_config(agent_name: str, steps: Sequence[Step]) -> Json:
    """Build a request's `config`, which declares each tool that `steps` call."""
    declarations = {trials.get_tool_name(call): _declare_tool(call) for step in steps for call in get_calls(step)}
    tools = [{"function_declarations": list(declarations.values())}]
    return {"system_instruction": f"You are {agent_name}.", "tools": tools}


def _declare_tool(call: Call) -> Json:
    description = f"Delegate a task to {call.peer}." if isinstance(call, Delegation) else f"Call {call.tool}."
    arguments = trials.get_tool_arguments(call)
    types = {key: {"type": _JSON_TYPES.get(type(value), "object")} for key, value in arguments.items()}
    parameters = {"type": "object", "properties": types, "required": sorted(types)}
    return {"name": trials.get_tool_name(call), "description": description, "parameters": parameters}


def build_user_content(text: str) -> Json:
    return {"role": "user", "parts": [{"text": text}]}


def build_turn_contents(text: str, function_calls: Sequence[Json], responses: Sequence[object]) -> list[Json]:
    """Build the contents that report a finished turn to the LLM. The platform logs only the size of `args`."""
    parts: list[Json] = [{"text": text}] if text else []
    results = []
    for call, response in zip(function_calls, responses, strict=True):
        parts.append({"function_call": call | {"args": f"<binary data: {len(encode_json(call['args']))} bytes>"}})
        function_response = {"id": call["id"], "name": call["name"], "response": response}
        results.append({"role": "user", "parts": [{"function_response": function_response}]})
    return [{"role": "assistant", "parts": parts}, *results]


def build_response(parts: list[Json], model: str, tokens: Tokens, **fields: object) -> Json:
    """Build an `llm_response` data part. `fields` are added beside its `content`."""
    usage_metadata = {
        "prompt_token_count": tokens.sent,
        "candidates_token_count": tokens.output or 0,
        "total_token_count": tokens.total,
    }
    data = {"content": {"role": "model", "parts": parts}, "partial": False, "usage_metadata": usage_metadata, **fields}
    return build_data_part("llm_response", data=data, usage={**_serialize_tokens(tokens), "model": model})


def build_token_usage(tokens: Tokens, last_turn_tokens: Tokens, model: str | None) -> Json:
    """Build a task's `token_usage`. It has `by_model` only if `model` is given."""
    counts = _serialize_tokens(tokens) | {"cache_write_tokens": tokens.cache_creation or 0}
    return {
        **{f"total_{name}": value for name, value in counts.items()},
        **({"by_model": {model: counts}} if model else {}),
        "by_source": {"agent": counts},
        "last_input_tokens": last_turn_tokens.sent,
        "total_tokens": tokens.total,
    }


def _serialize_tokens(tokens: Tokens) -> dict[str, int]:
    return {
        "input_tokens": tokens.sent,
        "cached_input_tokens": tokens.cache_read or 0,
        "output_tokens": tokens.output or 0,
        "reasoning_tokens": tokens.reasoning or 0,
    }


def build_function_call(call_id: str, call: Call) -> Json:
    return {"id": call_id, "name": trials.get_tool_name(call), "args": trials.get_tool_arguments(call)}


def build_tool_start(function_call: Json, parallel_group_id: str | None = None) -> Json:
    fields = _identify_call(function_call) | {"tool_args": function_call["args"]}
    return build_data_part("tool_invocation_start", **fields, parallel_group_id=parallel_group_id)


def build_tool_result(function_call: Json, result_data: object) -> Json:
    return build_data_part("tool_result", **_identify_call(function_call), result_data=result_data, llm_usage=None)


def _identify_call(function_call: Json) -> Json:
    return {"tool_name": function_call["name"], "function_call_id": function_call["id"]}


def build_pending_authentication_result(function_call: Json) -> Json:
    return {
        "status": "pending",
        "_pending_auth_credential_key": _REDACTED,
        "_pending_auth_follower": _REDACTED,
        "_pending_auth_marker": _REDACTED,
        "_pending_auth_function_call_id": function_call["id"],
        "_pending_auth_original_args": function_call["args"],
    }


def build_authentication_request(
    credential: str, call_id: str, *, agent_name: str, task_id: str, run_as: str | None, is_peer: bool = False
) -> Json:
    return build_data_part(
        "authentication_required",
        target_agent=agent_name,
        target_agent_task_id=task_id,
        user_id=run_as or "system:eval",
        client_id="" if is_peer else "evals",
        auth_uri=_REDACTED,
        code_verifier=_REDACTED,
        auth_request_function_call_id=call_id,
        credential_key=credential,
        gateway_task_id=None,
    )


class SavedFile(NamedTuple):
    """A file that an agent writes in its final LLM turn. `text` is None if the content is not shown in events."""

    file: File
    text: str | None
    call_id: str
    """The id of the platform's own call of `ARTIFACT_NOTIFICATION_TOOL`."""

    def build_progress_parts(self, *, is_node_output: bool) -> list[Json]:
        """Build the data parts up to `artifact_saved`. A node's output is a working file, which is not streamed."""
        file = self.file
        receiving, saving = (
            build_data_part("agent_progress_update", status_text=f"{action} {file.filename}")
            for action in ("Generating", "Storing")
        )
        fields = {"filename": file.filename, "description": None if is_node_output else f"The file {file.filename}"}
        saved_fields = fields | {"function_call_id": self.call_id, "mime_type": file.mime_type, "version": file.version}
        if is_node_output:
            saved = build_data_part("artifact_saved", **saved_fields, size_bytes=file.size_bytes, tags=["__working"])
            return [receiving, saving, saved]
        started = fields | dict.fromkeys(("artifact_chunk", "function_call_id", "mime_type", "version"))
        started |= {"status": "in-progress"}
        stages = (
            {"bytes_transferred": 0},
            {"bytes_transferred": file.size_bytes, "artifact_chunk": self.text, "mime_type": file.mime_type},
            {"bytes_transferred": file.size_bytes, "status": "completed", **saved_fields},
        )
        start, chunk, end = (build_data_part("artifact_creation_progress", **started | stage) for stage in stages)
        saved = build_data_part("artifact_saved", **saved_fields, size_bytes=file.size_bytes)
        return [receiving, start, chunk, saving, end, saved]

    def format_save_block(self) -> str:
        """Format the markup with which an LLM's text creates the file."""
        attributes = f'filename="{self.file.filename}" mime_type="{self.file.mime_type}"'
        return f"«««save_artifact: {attributes}\n{self.text or ''}\n»»»\n"

    def build_notification_call(self) -> Json:
        args = {"filename": self.file.filename, "status": "success", "version": self.file.version}
        return build_function_call(self.call_id, ToolCall(ARTIFACT_NOTIFICATION_TOOL, args))

    def build_notification_part(self) -> Json:
        metadata = {"tool_name": ARTIFACT_NOTIFICATION_TOOL}
        return {"kind": "data", "data": self.build_notification_result(), "metadata": metadata}

    def build_notification_result(self) -> Json:
        args: Json = self.build_notification_call()["args"]
        return args | {"message": "The file was saved."}
