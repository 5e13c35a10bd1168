"""The gateway's data about a request, for the Flask views that handle it."""

import re
from collections.abc import Hashable, Iterator
from contextlib import contextmanager
from dataclasses import dataclass
from string import punctuation
from typing import Any, cast
from urllib.parse import quote

import flask
from werkzeug.local import LocalProxy

from mockplatform.domain.storage.store import DEV_USER, Store
from mockplatform.sandbox.messages import Operation, Request, Response, build_auth_error_response, build_error_response
from mockplatform.sandbox.sandboxes import URL_PREFIX, Sandbox, SandboxRegistry
from mockplatform.sandbox.settings import Settings
from mockplatform.sandbox.state import ResponseCache
from mockplatform.sandbox.tokens import Caller

ENVIRON_KEY = "mockplatform.context"
_TOKEN_COOKIE = "mockplatform_token"


@dataclass(slots=True)
class RequestContext:
    request: Request
    sandboxes: SandboxRegistry
    sandbox: Sandbox
    settings: Settings
    """The sandbox's settings when the request arrived. Later changes do not affect the request."""
    secret: str | None
    caller: Caller | None
    """None if a token is required and `secret` is not a valid one."""
    root_path: str
    """The path prefix under which the server is mounted."""
    prefix: str
    """The sandbox's path prefix, if the request's URL had one."""
    public_url: str | None
    operation: Operation | None = None
    is_api: bool = False
    """Whether faults and the journal apply: true for every path except the control routes and the pages."""
    during_run: bool = False
    """Whether a triggered run was unfinished when the request arrived."""
    advances_runs: bool = True
    """False for a poll that must not advance its run, because a fault replaces or drops its response."""
    next_page: int | None = None
    """The response's `nextPage`, for the journal."""
    cache_key: Hashable | None = None
    """None if the response must not be cached."""
    cache: ResponseCache | None = None
    """The cache of the state that the request's transaction read. None if it opened no transaction."""

    @contextmanager
    def open_transaction(self, *, write: bool = False, polls: bool = True) -> Iterator[Store]:
        """Open the request's transaction. With `polls`, a GET advances the runs that it returns."""
        user = self.caller.user if self.caller else DEV_USER
        polling = polls and self.advances_runs and self.request.method == "GET"
        with self.sandbox.open_transaction(self.settings, user, write=write, polling=polling) as (store, self.cache):
            yield store

    def build_error_response(self, status: int, message: str, details: dict[str, list[str]] | None = None) -> Response:
        return build_error_response(status, message, self.sandbox.generate_id(), details)

    def check_scopes(self, *scopes: str) -> Response | None:
        """Return a 401 without a valid token, a 403 if the caller has none of the scopes, and otherwise None."""
        if not self.caller:
            kind = "invalid_token" if self.secret else "authentication_required"
            message = "The token is not valid or has expired." if self.secret else "A bearer token is required."
            return build_auth_error_response(401, message, self.sandbox.generate_id(), kind)
        if scopes and self.caller.scopes.isdisjoint(scopes):
            return self.build_forbidden_response("You are not allowed to do this.")
        return None

    def build_forbidden_response(self, message: str) -> Response:
        return build_auth_error_response(403, message, self.sandbox.generate_id(), "authorization_failure")

    @property
    def server_url(self) -> str:
        host = self.request.headers.get("Host", "127.0.0.1")
        return self.public_url or f"{self.request.scheme}://{host}{self.root_path}"

    @property
    def cookie_name(self) -> str:
        return build_cookie_name(self.request, self.public_url)

    def build_sandbox_url(self, sandbox: Sandbox) -> str:
        return self.server_url + (URL_PREFIX + sandbox.name if sandbox.name else "")

    def build_link(self, path: str) -> str:
        """Return the URL of `path` in this sandbox: absolute if `public_url` is set, else relative to the host."""
        return (self.public_url or self.root_path) + self.prefix + path

    def build_redirect(self, path: str) -> Response:
        """Return a 307 to the decoded `path` in this sandbox, with the request's query string."""
        location = self.build_link(quote(path, safe="/:@$&+,;=", errors="replace"))
        if query := self.request.query:
            location += "?" + quote(query, safe=punctuation, errors="replace")
        headers = [("Content-Type", "text/html; charset=utf-8"), ("Location", location)]
        return Response(b"Temporary Redirect\n", 307, headers)

    def url_for(self, endpoint: str, **values: Any) -> str:
        """Return Flask's `url_for` with this sandbox's prefix."""
        return self.build_link(flask.url_for(endpoint, **values).removeprefix(flask.request.script_root))


def build_cookie_name(request: Request, public_url: str | None) -> str:
    """Return the sign-in cookie's name. It includes the port, since a browser sends a host's cookies to all ports."""
    host = public_url.split("/")[2] if public_url else request.headers.get("Host", "")
    port = re.search(r":([0-9]{1,5})$", host)
    return f"{_TOKEN_COOKIE}_{port[1]}" if port else _TOKEN_COOKIE


def get_current_context() -> RequestContext:
    """Return the current request's context. It is faster than the `context` proxy for repeated access."""
    return cast(RequestContext, flask.request.environ[ENVIRON_KEY])


context = cast(RequestContext, LocalProxy(get_current_context))
"""The current request's context. Like `flask.request`, it is for views and their hooks."""
