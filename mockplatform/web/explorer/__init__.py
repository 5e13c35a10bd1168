"""The API explorer: Swagger UI on an adapted description. It reveals no data to a caller without a token."""

from importlib.resources import files
from pathlib import Path

import flask
from werkzeug import Response

from mockplatform.domain.types.records import Json
from mockplatform.server.context import context
from mockplatform.server.gateway import TOKEN_PLACEHOLDER
from mockplatform.web.pages import render_page
lazy from mockplatform.web.explorer.description import build_served_description, load_control_api, load_platform_api
lazy from mockplatform.web.explorer.examples import ExampleValues

blueprint = flask.Blueprint("explorer", __name__)


@blueprint.get("/docs")
def get_explorer_page() -> Response:
    """Show the explorer. It sends `TOKEN_PLACEHOLDER`, for which the gateway reads the sign-in cookie."""
    api = "control" if flask.request.args.get("api") == "control" else "platform"
    is_signed_in = context.settings.tokens and context.caller
    return render_page("explorer.html", api=api, token_placeholder=TOKEN_PLACEHOLDER if is_signed_in else "")


@blueprint.get("/docs/")
def redirect_trailing_slash() -> Response:
    return flask.redirect(flask.url_for(".get_explorer_page"))


@blueprint.get("/docs/<any(platform, control):api>.json")
def get_description(api: str) -> Json:
    values = ExampleValues()
    if context.caller and "read" in context.caller.scopes:
        with context.open_transaction(polls=False) as store:
            values = ExampleValues.from_store(store)
    document = load_control_api() if api == "control" else load_platform_api(context.settings.api)
    return build_served_description(document, f"{flask.request.script_root}/", values)


@blueprint.get("/docs/<any('swagger-ui.css', 'swagger-ui-bundle.js'):name>")
def get_asset(name: str) -> Response:
    return flask.send_from_directory(Path(str(files("flask_swagger_ui"))) / "dist", name)
