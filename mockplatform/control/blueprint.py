"""The blueprint of all control routes, with their access check and error handler."""

import flask

from mockplatform.control import data_routes, run_routes, traffic_routes
from mockplatform.domain.errors import PlatformError
from mockplatform.errors import UserError
from mockplatform.sandbox.messages import Response
from mockplatform.server.context import context
from mockplatform.server.errors import get_http_status

blueprint = flask.Blueprint("control", __name__, url_prefix="/_mock")
for _routes in (data_routes, run_routes, traffic_routes):
    blueprint.register_blueprint(_routes.blueprint)


@blueprint.before_request
def check_access() -> Response | None:
    if flask.request.endpoint == "control.data.get_health":
        return None
    if flask.request.method in ("GET", "HEAD") and flask.request.endpoint != "control.data.dump_state":
        return context.check_scopes("read", "control")
    return context.check_scopes("control")


@blueprint.errorhandler(UserError)
def handle_error(error: UserError) -> Response:
    details = error.details if isinstance(error, PlatformError) else None
    return context.build_error_response(get_http_status(error), str(error), details)
