"""The API as one blueprint: its access checks, and the error responses of each version."""

import re
from urllib.parse import quote

import flask
from werkzeug.exceptions import HTTPException, MethodNotAllowed
from werkzeug.routing import PathConverter

from mockplatform.api import (
    dataset_routes,
    evaluator_routes,
    experiment_routes,
    generation_routes,
    platform_routes,
    result_routes,
    run_routes,
    tool_auth_routes,
    watchlist_routes,
)
from mockplatform.api.routing import ANY_SCOPE, SERIALIZERS, OperationView
from mockplatform.domain import decision_rules
from mockplatform.domain.errors import (
    BusinessRuleError,
    ConflictError,
    MalformedParameterError,
    NotFoundError,
    NotMultipartError,
    PayloadTooLargeError,
    PlatformError,
    RateLimitError,
    UnknownFieldError,
)
from mockplatform.sandbox.messages import Operation, Response, build_text_response
from mockplatform.server.context import get_current_context
from mockplatform.server.errors import Statuses, get_http_status

_NOT_FOUND = build_text_response(404, "404 page not found")
_FIELDS_DETAILED_IN_V1 = ("agentNames", "expectedPath", "expectedFacts", "examples[", *decision_rules.SETTING_KEYS)
_STATUS_OVERRIDES: dict[str, Statuses] = {
    "v1": {MalformedParameterError: 422, NotMultipartError: 422, PayloadTooLargeError: 400},
    "v2": {"EXAMPLE_ARTIFACT_TOO_LARGE": 413, "EVALUATOR_IS_SYSTEM_DEFAULT": 409},
}

blueprint = flask.Blueprint("api", __name__)
for _routes in (
    result_routes,
    run_routes,
    experiment_routes,
    evaluator_routes,
    watchlist_routes,
    dataset_routes,
    generation_routes,
    tool_auth_routes,
    platform_routes,
):
    blueprint.register_blueprint(_routes.blueprint)


class RestOfPath(PathConverter):
    """A file name, which may be empty or contain a line break."""

    regex = r"[\s\S]*"
    part_isolating = False


def register_api(app: flask.Flask) -> dict[str, Operation]:
    """Add every version of the API to the app, and return the operation of each endpoint."""
    app.url_map.converters["rest"] = RestOfPath
    for version in SERIALIZERS:
        app.register_blueprint(blueprint, name=version, url_prefix=f"/api/{version}")
    app.add_url_rule("/openapi.yaml", view_func=platform_routes.get_openapi)
    for status in (404, 405):
        app.register_error_handler(status, _handle_routing_error)
    views = app.view_functions.items()
    return {endpoint: view.operation for endpoint, view in views if isinstance(view, OperationView)}


@blueprint.before_request
def check_access() -> Response | None:
    """Check, in the platform's order: authentication, the version, API key access, and the scope."""
    context = get_current_context()
    request, operation, caller = context.request, context.operation, context.caller
    is_public = request.method == "OPTIONS" or (operation and not operation.scope)
    if not caller and not is_public and request.path.startswith("/api/"):
        return context.check_scopes()
    if context.settings.api == "v1" and request.path.startswith("/api/v2/"):
        return _NOT_FOUND
    is_removed_in_v2 = request.path.startswith("/api/v1/platform/") and request.path != "/api/v1/platform/health"
    if context.settings.api == "v2" and is_removed_in_v2:
        return context.build_error_response(410, "This API version has been removed. Use /api/v2/platform.")
    if operation and operation.draft and caller and "apikey" in caller.scopes:
        return context.build_forbidden_response("API keys cannot call this route.")
    if operation and operation.scope and operation.scope != ANY_SCOPE:
        return context.check_scopes(operation.scope)
    return None


@blueprint.errorhandler(PlatformError)
def handle_platform_error(error: PlatformError) -> Response:
    context = get_current_context()
    operation = context.operation
    assert operation, "Only an operation's view raises within this blueprint."
    status = get_http_status(error, _STATUS_OVERRIDES[operation.version])
    message, headers = str(error), []
    if operation.version == "v2" and isinstance(error, NotFoundError | ConflictError | BusinessRuleError):
        # v2 has a fixed message for each route, so the mock reports the cause in an extra header.
        headers.append(("X-Mock-Cause", quote(message[:500], safe=" :;,'()/", errors="replace").strip()))
        message = _get_v2_message(error, operation)
    if isinstance(error, RateLimitError):
        headers.append(("Retry-After", str(error.retry_after)))
    details = error.details if operation.version == "v2" or _has_details_in_v1(error, operation) else None
    return context.build_error_response(status, message, details).with_headers(*headers)


def _has_details_in_v1(error: PlatformError, operation: Operation) -> bool:
    """v1 returns `validationDetails` for only a few kinds of error."""
    if operation.name == "triggerExperiment" and "evaluatorIds" in error.details:
        return True
    return isinstance(error, UnknownFieldError) or any(key.startswith(_FIELDS_DETAILED_IN_V1) for key in error.details)


def _get_v2_message(error: PlatformError, operation: Operation) -> str:
    if isinstance(error, BusinessRuleError) and error.code == "EVALUATOR_IS_SYSTEM_DEFAULT":
        return "Built-in evaluators cannot be deleted or changed, except for a judge's model"
    return "Unable to " + re.sub("([A-Z])", r" \1", operation.name).lower()


def _handle_routing_error(error: HTTPException) -> Response:
    """Return the plain-text 404 or 405 of Go's router, unless an access check fails first."""
    if error_response := check_access():
        return error_response
    if isinstance(error, MethodNotAllowed):
        allowed_methods = ", ".join(sorted(error.valid_methods or ()))
        return build_text_response(405, "Method Not Allowed").with_headers(("Allow", allowed_methods))
    return _NOT_FOUND
