"""Origin and Host checks. The server may hold recorded runs, so other sites' pages must not read it."""

import ipaddress
import logging
import re
from collections.abc import Iterable
from functools import lru_cache
from urllib.parse import urlsplit

from mockplatform.errors import UserError
from mockplatform.sandbox.messages import NO_CONTENT, Headers, Request, Response

_LOG = logging.getLogger("mockplatform")
_EXPOSED_HEADERS = "Location, Content-Disposition, Retry-After, X-Request-ID, X-Mock-Cause"
_PRIVATE_SUFFIXES = (".local", ".localdomain", ".internal", ".svc", ".lan", ".home.arpa", ".test")
_HEALTH_PATHS = ("/_mock/health", "/api/v1/platform/health", "/api/v2/platform/health")


class OriginPolicy:
    """The allowed origins and host names. The Host check prevents DNS rebinding."""

    def __init__(
        self,
        allowed: Iterable[str] = (),
        public_url: str | None = None,
        hosts: Iterable[str] = (),
        *,
        on_loopback: bool = True,
    ) -> None:
        self._allowed = {origin if origin == "*" else _parse_origin(origin, "--cors-origin") for origin in allowed}
        self._hosts = set(map(_parse_allowed_host, hosts))
        self._on_loopback = on_loopback
        self.public_url = public_url.rstrip("/") if public_url else None
        self.public_path = ""
        self._public_origin = _parse_origin(self.public_url, "--public-url") if self.public_url else None
        if self.public_url:
            self._hosts.add(_parse_hostname(self.public_url))
            self.public_path = urlsplit(self.public_url).path
        self._warn_once = lru_cache(maxsize=100)(_LOG.warning)

    def get_rejection_reason(self, request: Request, *, needs_token: bool) -> str | None:
        """Return why `request` is rejected, or None. `needs_token` is whether its sandbox requires a token."""
        host, origin = request.headers.get("Host", ""), request.headers.get("Origin")
        message = None
        if host and not self._is_allowed_host(host, needs_token) and request.path not in _HEALTH_PATHS:
            message = f"The host {host[:200]!r} is not allowed. Allow it with --allow-host."
        elif origin is not None and not self._is_allowed_origin(origin) and not self.is_same_origin(request):
            message = f"The origin {origin[:200]!r} is not allowed. Allow it with --cors-origin."
        elif origin is None and _is_cross_site_embed(request) and "*" not in self._allowed:
            message = "A page of another site may not embed this server. Allow it with --cors-origin '*'."
        if message:
            self._warn_once(message)
        return message

    def _is_allowed_host(self, host: str, needs_token: bool) -> bool:
        if _is_local(f"//{host}"):
            return True
        name = _parse_hostname(f"//{host}")
        if name in self._hosts or "*" in self._hosts:
            return True
        if any(name.endswith(suffix) for suffix in self._hosts if suffix.startswith(".")):
            return True
        return not self._on_loopback and (needs_token or _is_private(name))

    def _is_allowed_origin(self, origin: str) -> bool:
        return "*" in self._allowed or origin.lower() in self._allowed or _is_local(origin)

    def is_same_origin(self, request: Request) -> bool:
        """Whether `Origin` is absent or the server's own. A rebound name fails the Host check or the token check."""
        host, origin = request.headers.get("Host", "").lower(), request.headers.get("Origin")
        if origin is None or origin.lower() == self._public_origin:
            return True
        return bool(host) and origin.partition("://")[2].lower() == host


def _is_private(name: str) -> bool:
    """Whether `name` is an IP address, or cannot be registered in the public DNS."""
    return bool(name) and ("." not in name or name.endswith(_PRIVATE_SUFFIXES) or _parse_ip_address(name) is not None)


def _parse_allowed_host(text: str) -> str:
    if not re.fullmatch(r"\*|\.?[\w-][\w.-]*", text, re.ASCII):
        raise UserError(f"--allow-host must be a name such as mock.example.com, a .suffix or *, not {text!r}.")
    return text.lower().removesuffix(".")


def _is_cross_site_embed(request: Request) -> bool:
    """Whether an image or script tag of another site made the request. It has no Origin, yet could advance a run."""
    return request.headers.get("Sec-Fetch-Site") == "cross-site" and request.headers.get("Sec-Fetch-Mode") == "no-cors"


def build_cors_headers(origin: str) -> Headers:
    allow = ("Access-Control-Allow-Origin", origin), ("Access-Control-Allow-Credentials", "true")
    return [*allow, ("Access-Control-Expose-Headers", _EXPOSED_HEADERS), ("Vary", "Origin")]


def build_preflight_response(request: Request) -> Response:
    requested_headers = request.headers.get("Access-Control-Request-Headers", "")
    headers = {
        "Access-Control-Allow-Methods": "GET, HEAD, POST, PUT, PATCH, DELETE",
        "Access-Control-Allow-Headers": requested_headers if requested_headers.isascii() else "",
        "Access-Control-Allow-Private-Network": "true",
        "Access-Control-Max-Age": "600",
    }
    return NO_CONTENT.with_headers(*headers.items())


def is_loopback(host: str) -> bool:
    address = _parse_ip_address(host)
    return address.is_loopback if address else host == "localhost" or host.endswith(".localhost")


@lru_cache(maxsize=64)
def _is_local(url: str) -> bool:
    return is_loopback(_parse_hostname(url))


def _parse_hostname(url: str) -> str:
    try:
        return (urlsplit(url).hostname or "").removesuffix(".")
    except ValueError:
        return ""


def _parse_ip_address(host: str) -> ipaddress.IPv4Address | ipaddress.IPv6Address | None:
    try:
        return ipaddress.ip_address(host)
    except ValueError:
        return None


def _parse_origin(url: str, option: str) -> str:
    """Return the URL's origin as a browser sends it: in lower case, and without the default port."""
    if not _parse_hostname(url) or not url.isascii() or not url.lower().startswith(("http://", "https://")):
        raise UserError(f"{option} must be a URL such as https://mock.example.com, not {url!r}.")
    scheme, netloc, *_ = urlsplit(url.lower())
    return f"{scheme}://{netloc.removesuffix(':443' if scheme == 'https' else ':80')}"
