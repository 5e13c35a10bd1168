"""The blueprint of all pages, with their access check and error pages."""

import flask
from flask.typing import ResponseReturnValue
from werkzeug.routing import BaseConverter, UUIDConverter

from mockplatform.errors import UserError
from mockplatform.server.context import context
from mockplatform.server.errors import get_http_status
from mockplatform.web import actions, home_page, request_pages, result_pages, sign_in
from mockplatform.web.pages import build_curl_command, render_page
lazy from mockplatform.reports.sources.selection import RunLookupError

_PUBLIC_ENDPOINTS = ("pages.static", "pages.actions.get_deleted_copy_page")
_TRIGGER_ENDPOINTS = ("pages.actions.start_run", "pages.actions.rerun_group")


class IdConverter(BaseConverter):
    """A UUID, as text. A route that requires one does not match a run's name such as `team/examples/new`."""

    regex = UUIDConverter.regex


blueprint = flask.Blueprint(
    "pages", __name__, template_folder="templates", static_folder="static", static_url_path="/static"
)
blueprint.record_once(lambda state: state.app.url_map.converters.update(id=IdConverter))
for _pages in (actions, home_page, request_pages, result_pages, sign_in):
    blueprint.register_blueprint(_pages.blueprint)
blueprint.add_app_template_global(build_curl_command)
blueprint.add_app_template_global(lambda: True, "is_served")


@blueprint.before_request
def check_access() -> ResponseReturnValue | None:
    """Send a browser without a sufficient token to the sign-in form. Any other client gets the API's 401 or 403."""
    scope = "read"
    if flask.request.method == "POST" or flask.request.endpoint == "pages.actions.get_reset_form":
        scope = "invoke" if flask.request.endpoint in _TRIGGER_ENDPOINTS else "control"
    is_public = flask.request.endpoint in _PUBLIC_ENDPOINTS or flask.request.blueprint == "pages.sign_in"
    if is_public or (context.caller and scope in context.caller.scopes):
        return None
    return sign_in.redirect_to_form(scope) if context.request.is_page_request else context.check_scopes(scope)


@blueprint.before_app_request
def render_not_found_page() -> ResponseReturnValue | None:
    """Return an HTML 404 for an unknown path to a browser. Any other client gets the platform's plain text."""
    if flask.request.routing_exception and context.request.is_page_request:
        return render_page("error.html", message=f"There is no page at {context.request.path}."), 404
    return None


@blueprint.errorhandler(UserError)
def render_error_page(error: UserError) -> ResponseReturnValue:
    return render_page("error.html", message=str(error)), get_http_status(error, {RunLookupError: 404})
