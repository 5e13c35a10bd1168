"""For each fault, a curl command whose request the fault matches."""

import re
from collections.abc import Iterator, Mapping, Sequence
from dataclasses import replace
from typing import NamedTuple
from urllib.parse import quote, urlencode

import flask
from werkzeug.routing import UUIDConverter

from mockplatform.sandbox.faults import FaultSpec, InjectedFault
from mockplatform.sandbox.messages import Operation, Request
from mockplatform.server.context import context
from mockplatform.server.gateway import get_current_gateway
from mockplatform.web.explorer.examples import ExampleValues
from mockplatform.web.pages import build_curl_command

UNKNOWN_ID = "00000000-0000-0000-0000-000000000000"
_PARAMETER = re.compile(r"(?<=/)(\w+)/<(?:\w+:)?\w+>")
_UUID = re.compile(UUIDConverter.regex)


class Candidate(NamedTuple):
    request: Request
    operation: Operation


def build_fault_commands(faults: Sequence[InjectedFault]) -> dict[int, str]:
    """Return the commands by fault id. A fault that is used up, or that matches no candidate, has none."""
    if not (active_faults := [fault for fault in faults if not fault.is_used_up]):
        return {}
    context.cache_key = None  # a transaction makes a response cacheable, but faults change without a write
    with context.open_transaction(polls=False) as store:
        ids = ExampleValues.from_store(store).path_values
    candidates = sorted(_list_candidates(ids), key=lambda candidate: candidate.operation.version)
    return {fault.id: command for fault in active_faults if (command := _build_command(fault.spec, candidates))}


def _list_candidates(ids: Mapping[str, str | None]) -> Iterator[Candidate]:
    """Yield a request for each served operation. A write has UNKNOWN_ID and no body, so that it changes nothing."""
    operations = get_current_gateway().operations
    for method in ("GET", "HEAD", "POST", "PUT", "PATCH", "DELETE"):
        for rule in flask.current_app.url_map.iter_rules():
            operation = operations.get(rule.endpoint)
            if operation and method in (rule.methods or ()) and context.settings.api in ("both", operation.version):
                path = _fill_parameters(rule.rule, ids if method == "GET" else {})
                yield Candidate(Request(method, path, "", {}), operation)


def _fill_parameters(rule: str, ids: Mapping[str, str | None]) -> str:
    return _PARAMETER.sub(lambda match: f"{match[1]}/{ids.get(match[1]) or UNKNOWN_ID}", rule)


def _build_command(spec: FaultSpec, candidates: Sequence[Candidate]) -> str | None:
    """Return the command of the first candidate that `spec` matches. A GET takes the id in `spec.path`, if any."""
    literal_id, query = _UUID.search(spec.path or ""), urlencode(spec.query)
    for request, operation in candidates:
        path = _UUID.sub(literal_id[0], request.path) if literal_id and request.method == "GET" else request.path
        if "<" not in path and spec.matches(replace(request, path=path, query=query), operation):
            return build_curl_command(f"{quote(path)}?{query}".removesuffix("?"), request.method, show_headers=True)
    return None
