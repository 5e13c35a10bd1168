"""Signing in with a token, which a cookie then keeps, and signing out."""

from hmac import compare_digest
from urllib.parse import urlsplit

import flask
from werkzeug import Response

from mockplatform.sandbox import tokens
from mockplatform.server.context import context
from mockplatform.web.pages import get_path_and_query, redirect_back, redirect_to, render_page

blueprint = flask.Blueprint("sign_in", __name__)


def redirect_to_form(scope: str) -> Response:
    """Redirect to the form, with `back` set to the requested page, or to the referrer of a POST."""
    back = _get_referrer_path() if flask.request.method == "POST" else get_path_and_query()
    return redirect_to("pages.sign_in.get_form", back=back, scope=scope)


@blueprint.get("/sign-in")
def get_form() -> Response:
    query = flask.request.args
    caller = context.caller
    scope = query.get("scope")
    missing_scope = scope if caller and scope in tokens.SCOPES and scope not in caller.scopes else None
    back = query.get("back", "/")
    return render_page("sign_in.html", back=back, is_rejected="refused" in query, missing_scope=missing_scope)


@blueprint.post("/sign-in")
def submit_token() -> Response:
    """Keep a valid token in a cookie. The server and its private copies share that one cookie."""
    token = flask.request.form.get("token", "").strip()
    if not context.settings.tokens:
        return redirect_back()
    if not _is_valid_token(token):
        return redirect_to(".get_form", back=flask.request.form.get("back"), refused=1)
    response = redirect_back()
    secure = context.server_url.startswith("https:")
    path = context.root_path or "/"
    response.set_cookie(context.cookie_name, token, path=path, secure=secure, httponly=True, samesite="Lax")
    return response


@blueprint.post("/sign-out")
def sign_out() -> Response:
    response = redirect_to(".get_form", back=flask.request.form.get("back"))
    response.delete_cookie(context.cookie_name, path=context.root_path or "/")
    return response


def _is_valid_token(token: str) -> bool:
    is_sandbox_token = compare_digest(token.encode(), context.sandbox.token.encode())
    return is_sandbox_token or tokens.find_caller(token, context.settings.tokens) is not None


def _get_referrer_path() -> str:
    try:
        referrer = urlsplit(flask.request.referrer or "/")
    except ValueError:
        return "/"
    return f"{referrer.path.removeprefix(flask.request.script_root)}?{referrer.query}".removesuffix("?")
