"""The request pipeline: sandbox, origin check, fault, response cache, Flask, journal.

It does no I/O. `accept_request` uses no database, so an event loop can call it. `PendingRequest.finish` blocks.
"""

import io
import re
import sys
from collections.abc import Callable, Hashable, Mapping
from copy import copy
from dataclasses import dataclass
from functools import lru_cache
from typing import Any, Protocol

from flask import Flask, current_app
from werkzeug.exceptions import HTTPException
from werkzeug.http import parse_cookie
from werkzeug.test import run_wsgi_app

from mockplatform.domain import limits
from mockplatform.sandbox import messages, tokens
from mockplatform.sandbox.faults import InjectedFault
from mockplatform.sandbox.journal import JournalEntry
from mockplatform.sandbox.messages import Drop, Operation, OperationIndex, Outcome, Request, Response
from mockplatform.sandbox.sandboxes import URL_PREFIX, Sandbox, SandboxRegistry
from mockplatform.sandbox.state import CachedResponse
from mockplatform.server import origins
from mockplatform.server.context import ENVIRON_KEY, RequestContext, build_cookie_name

MAX_SEED_BYTES = 256 << 20
TOKEN_PLACEHOLDER = "YOUR_TOKEN"
"""The bearer token that the explorer sends. In a same-origin request the sign-in cookie's token replaces it."""
_SMALL_STATE_BYTES = 2 << 20
_SMALL_BODY_BYTES = 4096
_SMALL_STEP_COUNT = 100
_SLASHES = re.compile("//+")
_ROUTE_BEFORE_NAME = re.compile("/runs/|/_mock/(?:runs|experiments|credentials)/")


def get_body_limit(path: str) -> int:
    return MAX_SEED_BYTES if path.endswith(("/_mock/seed", "/_mock/sandboxes")) else limits.MAX_JSON_BYTES


@dataclass(slots=True)
class PendingRequest:
    context: RequestContext
    finish: Callable[[], Outcome]

    @property
    def is_small(self) -> bool:
        """Whether the request is certain to be fast once its sandbox is unlocked."""
        request, state = self.context.request, self.context.sandbox.state
        if not self.context.is_api or request.path.endswith(("/trigger", "/generate")):
            return False
        if len(request.body) >= _SMALL_BODY_BYTES or state.open_step_count > _SMALL_STEP_COUNT:
            return False
        reads_one = self.context.operation is not None and self.context.operation.reads_one
        return state.size < _SMALL_STATE_BYTES or (reads_one and not state.has_active_runs)


class Interceptor(Protocol):
    """Hooks that a gateway calls for each API request. The drill implements them."""

    def before_request(self, context: RequestContext) -> None:
        """Called before a fault is selected."""

    def after_request(
        self, context: RequestContext, real: Response | None, outcome: Outcome, *, faulted: bool
    ) -> Outcome:
        """Return the outcome to send. `real` is None if a fault prevented the request's execution."""

    def on_hang_ended(self) -> None:
        """Called by the aiohttp server when a request with `drop="hang"` ends."""


class Gateway:
    """The pipeline in front of the Flask app, on any server. `operations` maps Flask endpoints to API operations."""

    def __init__(
        self,
        app: Flask,
        operations: Mapping[str, Operation],
        sandboxes: SandboxRegistry,
        origin_policy: origins.OriginPolicy,
    ) -> None:
        self.operations, self.sandboxes = operations, sandboxes
        self.operation_index = OperationIndex(
            (operations[rule.endpoint], method)
            for rule in app.url_map.iter_rules()
            if rule.endpoint in operations
            for method in rule.methods or ()
        )
        self.on_request: Callable[[JournalEntry], None] | None = None
        """Called with each new journal entry, on the thread that handled the request."""
        self.interceptor: Interceptor | None = None
        self.caching = False
        """Whether to cache responses. A cached one bypasses Flask, so it is off for an app that may have user hooks."""
        self._origin_policy = origin_policy
        self._flask = app.wsgi_app
        self._routes = app.url_map.bind("")
        self._get_endpoint = lru_cache(maxsize=256)(self._match_endpoint)

    def with_sandboxes(self, sandboxes: SandboxRegistry, origin_policy: origins.OriginPolicy | None = None) -> Gateway:
        """Return a gateway to the same app for other `sandboxes`. Building another app would be much slower."""
        gateway = copy(self)
        gateway.sandboxes, gateway.on_request, gateway.interceptor = sandboxes, None, None
        gateway._origin_policy = origin_policy or self._origin_policy
        return gateway

    def handle(self, request: Request, root_path: str = "") -> Outcome:
        accepted = self.accept_request(request, root_path)
        return accepted.finish() if isinstance(accepted, PendingRequest) else accepted

    def accept_request(self, request: Request, root_path: str = "") -> Outcome | PendingRequest:
        root = self.sandboxes.root
        original_path = request.path
        context_or_response = self._build_context(request, self._origin_policy.public_path or root_path)
        settings = context_or_response.settings if isinstance(context_or_response, RequestContext) else root.settings
        if message := self._origin_policy.get_rejection_reason(request, needs_token=bool(settings.tokens)):
            return Outcome(messages.build_error_response(403, message, root.generate_id()))
        if request.method == "OPTIONS" and "Access-Control-Request-Method" in request.headers:
            return _add_headers(Outcome(origins.build_preflight_response(request)), request, root)
        if isinstance(context_or_response, Response):
            return _add_headers(Outcome(context_or_response), request, root)
        return self._dispatch(context_or_response, original_path)

    def _build_context(self, request: Request, root_path: str) -> RequestContext | Response:
        """Select the sandbox by URL or token. A deleted or expired one never falls back to the root sandbox."""
        sandboxes = self.sandboxes
        prefix = ""
        sandbox: Sandbox | None = sandboxes.root
        path = _SLASHES.sub("/", request.path)
        if root_path and f"{path}/".startswith(f"{root_path}/"):
            path = path.removeprefix(root_path)
        if path.startswith(URL_PREFIX):
            name = path.removeprefix(URL_PREFIX).partition("/")[0]
            prefix, sandbox = URL_PREFIX + name, sandboxes.find_by_name(name)
        if not sandbox:
            request.path = path.removeprefix(prefix)
            if request.is_page_request:
                return Response(b"", 303, [("Location", f"{self._origin_policy.public_url or root_path}/copy-gone")])
            message = "The sandbox does not exist: it was deleted, or it expired."
            return messages.build_error_response(404, message, sandboxes.root.generate_id())
        request.path = _restore_name_slashes(path.removeprefix(prefix) or "/", request.path)
        secret = tokens.parse_bearer_token(request.headers.get("Authorization", ""))
        if secret and secret.startswith(tokens.SANDBOX_PREFIX):
            owner = sandboxes.find_by_token(secret)
            if not owner or (prefix and owner is not sandbox):
                message = "The token belongs to a deleted or expired sandbox, or to another sandbox than the URL's."
                return messages.build_auth_error_response(401, message, sandbox.generate_id(), "invalid_token")
            sandbox = owner
        settings, public_url = sandbox.settings, self._origin_policy.public_url
        if settings.tokens and self._should_accept_cookie(request, secret):
            secret = parse_cookie(request.headers.get("Cookie", "")).get(build_cookie_name(request, public_url), secret)
        caller = tokens.DEFAULT_CALLER if secret == sandbox.token else tokens.find_caller(secret, settings.tokens)
        return RequestContext(request, sandboxes, sandbox, settings, secret, caller, root_path, prefix, public_url)

    def _should_accept_cookie(self, request: Request, secret: str | None) -> bool:
        """Whether the sign-in cookie authenticates the request. It does for the pages and for the explorer's calls."""
        if secret:
            return secret == TOKEN_PLACEHOLDER and self._origin_policy.is_same_origin(request)
        return not request.path.startswith(("/api/", "/_mock"))

    def _dispatch(self, context: RequestContext, original_path: str) -> Outcome | PendingRequest:
        request, sandbox = context.request, context.sandbox
        endpoint = self._get_endpoint(request.method, request.path)
        is_mock_route = bool(endpoint) or request.path.startswith(("/_mock", "/favicon"))
        context.is_api = request.path.startswith("/api/") or not is_mock_route
        context.during_run = sandbox.state.has_active_runs
        if context.is_api and "//" in original_path:
            return self._redirect(context, original_path)
        context.operation = self.operations.get(endpoint)
        if context.is_api and self.interceptor:
            self.interceptor.before_request(context)
        accepts_faults = context.is_api and not request.is_page_request
        fault = sandbox.faults.select_fault(request, context.operation) if accepts_faults else None
        if fault and fault.spec.alters_response and not fault.spec.after:
            context.advances_runs = False
        context.cache_key = _build_cache_key(context) if self.caching else None
        if fault and (placeholder := fault.spec.build_placeholder(request)):
            return self._finalize(context, fault, placeholder, is_real=False)
        if context.cache_key and (cached := sandbox.state.cache.get(context.cache_key)):
            context.next_page = cached.next_page
            return self._finalize(context, fault, cached.response)
        return PendingRequest(context, lambda: self._finalize(context, fault, self._call_flask(context)))

    def _redirect(self, context: RequestContext, original_path: str) -> Outcome:
        """Redirect to the path without doubled slashes. The request matches no operation, so no fault applies."""
        outcome = Outcome(context.build_redirect(context.request.path))
        context.request.path = original_path
        self._record(context, outcome, None)
        return _add_headers(outcome, context.request, context.sandbox)

    def _finalize(
        self, context: RequestContext, fault: InjectedFault | None, response: Response, *, is_real: bool = True
    ) -> Outcome:
        outcome = fault.spec.apply(response, context.sandbox.generate_id()) if fault else Outcome(response)
        if context.is_api:
            entry = self._record(context, outcome, fault)
            if self.interceptor:
                original = response if is_real else None
                outcome = self.interceptor.after_request(context, original, outcome, faulted=entry.is_altered)
        return _add_headers(outcome, context.request, context.sandbox)

    def _record(self, context: RequestContext, outcome: Outcome, fault: InjectedFault | None) -> JournalEntry:
        is_altered = fault is not None and fault.spec.alters_response
        status = None if outcome.drop in (Drop.RESET, Drop.HANG) else outcome.response.status
        next_page, fault_id = None if is_altered else context.next_page, fault.id if fault else None
        token_number = context.caller.token_number if context.caller else None
        request, operation, now = context.request, context.operation, context.sandbox.clock.now()
        body_bytes = len(request.body)
        entry = JournalEntry(
            request,
            operation,
            status,
            next_page,
            fault_id,
            is_altered,
            token_number,
            now,
            body_bytes,
            context.settings.api,
        )
        context.sandbox.journal.record(entry)
        if self.on_request:
            self.on_request(entry)
        return entry

    def _match_endpoint(self, method: str, path: str) -> str:
        """Return the endpoint that Flask will select, or an empty string."""
        try:
            return str(self._routes.match(path, method)[0])
        except HTTPException:
            return ""

    def _call_flask(self, context: RequestContext) -> Response:
        chunks, status, headers = run_wsgi_app(self._flask, _build_environ(context), buffered=True)
        response = Response(b"".join(chunks), int(status[:3]), headers.to_wsgi_list())
        if context.cache and context.cache_key and response.status == 200:
            size = len(response.body) + len(context.request.path) + len(context.request.query)
            context.cache.put(context.cache_key, CachedResponse(response, context.next_page, size))
        return response


def get_current_gateway() -> Gateway:
    gateway: Gateway = current_app.extensions["mockplatform"]
    return gateway


def get_operation_index() -> OperationIndex:
    """Return the API's operations, for a view of the current app."""
    return get_current_gateway().operation_index


def _restore_name_slashes(path: str, original_path: str) -> str:
    """Return `path` with the doubled slashes that a name in it, such as `https://host`, has in `original_path`."""
    if "//" not in original_path or not (route := _ROUTE_BEFORE_NAME.match(path)):
        return path
    slash_runs = list(re.finditer("/+", original_path))
    separator = slash_runs[-1 - path.count("/", route.end())]
    return route[0] + original_path[separator.start() + 1 :]


def _build_cache_key(context: RequestContext) -> Hashable | None:
    """Return every input of the response and its authorization except the data, or None if it is not cacheable."""
    request = context.request
    if request.method != "GET" or request.path.startswith("/_mock") or not context.advances_runs:
        return None
    if context.sandbox.has_time_driven_runs(context.settings):
        return None
    key = (request.path, request.query, context.caller, context.settings)
    # A page contains its URL.
    return key if context.is_api else (key, context.build_link(""), context.build_sandbox_url(context.sandbox))


def _add_headers(outcome: Outcome, request: Request, sandbox: Sandbox) -> Outcome:
    """Add the per-request headers, which are never cached."""
    request_id = request.headers.get("X-Request-ID")
    if not (request_id and request_id.isascii() and request_id.isprintable()):
        request_id = sandbox.generate_id()
    headers = [("X-Request-ID", request_id)]
    if (origin := request.headers.get("Origin")) and origin.isascii():
        headers += origins.build_cors_headers(origin)
    set_by_fault = {name.lower() for name, _ in outcome.response.headers}
    added = (header for header in headers if header[0].lower() not in set_by_fault)
    return Outcome(outcome.response.with_headers(*added), outcome.delay, outcome.drop)


def _build_environ(context: RequestContext) -> dict[str, Any]:
    request = context.request
    headers = {f"HTTP_{name.upper().replace('-', '_')}": value for name, value in request.headers.items()}
    headers.pop("HTTP_TRANSFER_ENCODING", None)
    return {
        **headers,
        ENVIRON_KEY: context,
        "REQUEST_METHOD": request.method,
        "SCRIPT_NAME": context.root_path + context.prefix,
        "PATH_INFO": request.path.encode(errors="replace").decode("latin-1"),
        "QUERY_STRING": request.query.encode(errors="replace").decode("latin-1"),
        "CONTENT_TYPE": request.headers.get("Content-Type", ""),
        "CONTENT_LENGTH": str(len(request.body)),
        "SERVER_NAME": "127.0.0.1",
        "SERVER_PORT": "80",
        "SERVER_PROTOCOL": "HTTP/1.1",
        "wsgi.url_scheme": request.scheme,
        "wsgi.input": io.BytesIO(request.body),
        "wsgi.errors": sys.stderr,
    }
