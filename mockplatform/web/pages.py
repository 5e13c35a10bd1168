"""Functions that all views share: page rendering, redirects and curl commands."""

import shlex
from typing import Any, NamedTuple
from urllib.parse import quote

import flask
from werkzeug import Response

from mockplatform.server.context import context
from mockplatform.web.render import escape_controls

_HEADERS = {
    "Content-Security-Policy": (
        "default-src 'none'; script-src 'self'; connect-src 'self'; style-src 'self' 'unsafe-inline'; "
        "img-src data:; base-uri 'none'; frame-ancestors 'self'"
    ),
    "X-Content-Type-Options": "nosniff",
    "Referrer-Policy": "same-origin",
    "Cache-Control": "no-store",
}


class PageContext(NamedTuple):
    """The caller's session and location, for the page header and for forms."""

    needs_token: bool
    scopes: frozenset[str] | None
    """None if the caller has not signed in."""
    in_private_copy: bool
    shared_home: str
    path_and_query: str
    """Relative to the sandbox. Forms send it as their `back` field."""

    @property
    def is_read_only(self) -> bool:
        return self.scopes is not None and self.scopes.isdisjoint(("invoke", "control"))


def render_page(template: str, *, live: bool = False, **values: Any) -> flask.Response:
    """Render `template`. A `live` page refetches itself every second, which at the poll pace also advances its runs."""
    visitor = PageContext(
        needs_token=bool(context.settings.tokens),
        scopes=context.caller.scopes if context.caller else None,
        in_private_copy=bool(context.sandbox.name),
        shared_home=f"{context.root_path}/",
        path_and_query=get_path_and_query(),
    )
    html = flask.render_template(template, live=live, visitor=visitor, **values)
    return flask.Response(escape_controls(html), headers=_HEADERS)


def get_path_and_query() -> str:
    return f"{quote(context.request.path)}?{context.request.query}".removesuffix("?")


def redirect_to(endpoint: str, **values: Any) -> Response:
    return flask.redirect(flask.url_for(endpoint, **values), 303)


def redirect_back() -> Response:
    """Redirect to the form's `back` field, which is always treated as a path within this sandbox."""
    path = flask.request.form.get("back", "/").lstrip("/")
    return flask.redirect(f"{flask.request.script_root}/{quote(path, safe='/?=&#%+')}", 303)


def build_curl_command(path: str, method: str = "GET", *, show_headers: bool = False) -> str:
    """Return the curl command that requests `path`. A relative `path` is under the evaluations API."""
    settings = context.settings
    api = f"/api/{'v2' if settings.api == 'v2' else 'v1'}/platform/evaluations/"
    url = context.build_sandbox_url(context.sandbox) + (path if path.startswith("/") else api + path)
    authorization = ' -H "Authorization: Bearer $SAM_AUTH_TOKEN"' if settings.tokens else ""
    options = ["-i"] if show_headers else []
    options += {"GET": [], "HEAD": ["--head"]}.get(method, ["-X", method])
    return shlex.join(["curl", *options, url]) + authorization
