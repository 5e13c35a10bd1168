"""The Flask application, with the gateway in front of it."""

from collections.abc import Iterable
from functools import cache
from typing import Any

import flask
from flask.json.provider import DefaultJSONProvider
from werkzeug.exceptions import HTTPException

from mockplatform.api import blueprint as api
from mockplatform.api.multipart import InMemoryRequest
from mockplatform.control import blueprint as control
from mockplatform.domain.storage.database import Database
from mockplatform.json_codec import encode_json
from mockplatform.sandbox.messages import Response
from mockplatform.sandbox.sandboxes import SandboxRegistry
from mockplatform.sandbox.settings import Settings
from mockplatform.sandbox.state import State
from mockplatform.seeds.loading import loader
from mockplatform.seeds.reading.documents import Sources
from mockplatform.server.context import context
from mockplatform.server.gateway import Gateway
from mockplatform.server.origins import OriginPolicy
from mockplatform.server.wsgi import WsgiApp
from mockplatform.web import blueprint as pages
from mockplatform.web import explorer, render


def create_app(
    seed: Sources = "demo",
    *,
    cors_origins: Iterable[str] = (),
    allow_hosts: Iterable[str] = (),
    public_url: str | None = None,
    **settings: Any,
) -> flask.Flask:
    """Return the mock as a WSGI application. `settings` are those of MockPlatform."""
    origin_policy = OriginPolicy(cors_origins, public_url, allow_hosts)
    start_settings = Settings().with_changes(settings)
    return build_app(State(loader.load_seed(seed)[0]), start_settings, origin_policy)


def build_app(start: State, settings: Settings, origin_policy: OriginPolicy) -> flask.Flask:
    app = flask.Flask("mockplatform", static_folder=None, template_folder=None)
    app.config["PROVIDE_AUTOMATIC_OPTIONS"] = False
    app.request_class = InMemoryRequest
    app.url_map.merge_slashes = False
    app.json = _CompactJson(app)
    app.jinja_options = render.JINJA_OPTIONS
    render.register_template_functions(app.jinja_env)
    operations = api.register_api(app)
    for module in (control, pages, explorer):
        app.register_blueprint(module.blueprint)
    app.after_request(_remove_content_type_of_204)
    app.register_error_handler(500, _handle_internal_error)
    gateway = app.extensions["mockplatform"] = Gateway(app, operations, SandboxRegistry(start, settings), origin_policy)
    app.wsgi_app = WsgiApp(gateway)  # type: ignore[method-assign]
    return app


def get_gateway(app: flask.Flask) -> Gateway:
    gateway: Gateway = app.extensions["mockplatform"]
    return gateway


def create_private_gateway(start: State, settings: Settings, origin_policy: OriginPolicy | None = None) -> Gateway:
    """Return a gateway with a response cache. No user can add hooks to its app, so a cache hit may bypass Flask."""
    gateway = get_gateway(_get_shared_app()).with_sandboxes(
        SandboxRegistry(start, settings), origin_policy or OriginPolicy()
    )
    gateway.caching = True
    return gateway


@cache
def _get_shared_app() -> flask.Flask:
    """Return the app of every private gateway. Its views hold no state, and compiling their routes takes 80 ms."""
    return build_app(State(Database.create_blank()), Settings(), OriginPolicy())


class _CompactJson(DefaultJSONProvider):
    """Encodes a view's dict like the API's responses: compact UTF-8, with keys in insertion order."""

    def response(self, *args: Any, **kwargs: Any) -> flask.Response:
        value = args[0] if len(args) == 1 else args or kwargs
        return flask.Response(encode_json(value) + b"\n", mimetype=self.mimetype)


def _remove_content_type_of_204(response: flask.Response) -> flask.Response:
    if response.status_code == 204:
        del response.headers["Content-Type"]
    return response


def _handle_internal_error(error: HTTPException) -> Response:
    return context.build_error_response(500, "Internal error in mockplatform. The server's log has the traceback.")
