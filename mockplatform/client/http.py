"""The HTTP client for one server, with retries, redirects and proxies. It is independent of the platform's routes."""

import ipaddress
from collections.abc import Mapping
from contextlib import suppress
from io import BytesIO
from typing import Any, NamedTuple
from urllib.parse import quote, unquote, urlencode, urljoin, urlsplit
from urllib.request import getproxies, proxy_bypass

import urllib3
from urllib3 import exceptions

from mockplatform.errors import UserError
from mockplatform.json_codec import decode_json
from mockplatform.masking import mask_secrets, mask_token

TIMEOUT_SECONDS = 30.0
BULK_TIMEOUT_SECONDS = 600.0
"""The timeout for a request that loads or dumps a whole state."""
RETRIES = 3
BACKOFF_SECONDS = 0.2
MAX_RETRY_AFTER_SECONDS = 30
MAX_REDIRECTS = 5
MAX_RESPONSE_BYTES = 1024**3
_MAX_BODY_EXCERPT_LENGTH = 200
_MAX_MESSAGE_LENGTH = 4000
_TRANSIENT_STATUSES = {429, *range(500, 600)} - {501}


class ClientError(UserError):
    """A failed request. `status` is None if there was no response. If `transient`, a retry may succeed."""

    def __init__(self, message: str, status: int | None = None, *, transient: bool = False) -> None:
        super().__init__(message)
        self.status = status
        self.transient = transient or status in _TRANSIENT_STATUSES


class HttpResponse(NamedTuple):
    """A complete response. `request` is the method and URL, for error messages."""

    request: str
    status: int
    headers: Mapping[str, str]
    body: bytes

    def json(self) -> Any:
        try:
            return decode_json(self.body)
        except ValueError:
            raise ClientError(f"{self.request} did not return valid JSON. Check the URL.", self.status) from None

    def get_field(self, name: str) -> Any:
        """Return the top-level field `name`, or None if the body is not a JSON object."""
        try:
            return decode_json(self.body).get(name)
        except ValueError, AttributeError:
            return None


class _Retry(urllib3.Retry):
    """Ignores a malformed `Retry-After`, and stops retrying if it exceeds MAX_RETRY_AFTER_SECONDS."""

    def get_retry_after(self, response: urllib3.BaseHTTPResponse) -> float | None:
        with suppress(exceptions.InvalidHeader, ValueError):
            return super().get_retry_after(response)
        return None

    def increment(self, method: Any = None, url: Any = None, response: Any = None, *args: Any, **kwargs: Any) -> Any:
        is_too_long = response is not None and (self.get_retry_after(response) or 0) > MAX_RETRY_AFTER_SECONDS
        retry = self.new(total=0) if is_too_long else self
        return super(_Retry, retry).increment(method, url, response, *args, **kwargs)


class Client:
    """A thread-safe HTTP client for one server. Each path starts with `/` and is appended to `url`."""

    def __init__(
        self,
        url: str,
        token: str | None = None,
        *,
        insecure: bool = False,
        timeout: float = TIMEOUT_SECONDS,
        retries: int = RETRIES,
        max_response_bytes: int = MAX_RESPONSE_BYTES,
    ) -> None:
        if "@" in url.partition("//")[2].partition("/")[0] or "?" in url or "#" in url:
            raise ClientError("The URL must not contain a user name, password, query or fragment. Use --token.")
        try:
            scheme, host, port = self._origin = _parse_origin(url)
        except ValueError:
            raise ClientError(f"{url!r} is not a server URL. Expected a URL such as http://127.0.0.1:8700.") from None
        self._token = (token or "").strip()
        if not (self._token.isascii() and self._token.isprintable()):
            raise ClientError("The token contains a line break, a control character or a non-ASCII character.")
        if self._token and scheme == "http" and not (insecure or _is_local_host(host)):
            raise ClientError(f"The token would be sent to {host} unencrypted. Use https, or pass --insecure.")
        self.url = url.rstrip("/")
        self._timeout, self._max_response_bytes = timeout, max_response_bytes
        self._pool = _create_connection_pool(scheme, host, port, maxsize=8, timeout=timeout)
        self._retry = _Retry(
            retries,
            other=0,
            status_forcelist=_TRANSIENT_STATUSES,
            backoff_factor=BACKOFF_SECONDS,
            raise_on_status=False,
        )

    def __enter__(self) -> Client:
        return self

    def __exit__(self, *_: object) -> None:
        self._pool.clear()

    def send(
        self, method: str, path: str, *, query: Mapping[str, str | int] | None = None, body: bytes | None = None
    ) -> HttpResponse:
        """Return the response, with any status. `body` is JSON. Only a GET is retried or redirected."""
        url = self.url + path + (f"?{urlencode(query)}" if query else "")
        response = self._send_with_retries(method, url, body)
        for _ in range(MAX_REDIRECTS):
            if method != "GET" or response.status not in (301, 302, 303, 307, 308):
                break
            url = self._resolve_redirect(url, response)
            response = self._send_with_retries(method, url, body)
        return response

    def request(self, method: str, path: str, **options: Any) -> HttpResponse:
        """Call `send`, and raise ClientError unless the status is 2xx."""
        return self.require_success(self.send(method, path, **options))

    def require_success(self, response: HttpResponse) -> HttpResponse:
        """Return `response` if its status is 2xx. Otherwise raise a ClientError that names the cause."""
        if 200 <= response.status < 300:
            return response
        cause = ""
        if response.status == 401:
            cause = "The token has expired or is not valid." if self._token else "The server requires a token."
            cause += " Pass a valid one with --token or SAM_AUTH_TOKEN."
        elif response.status == 403 and response.get_field("errorType"):
            cause = "The token lacks permission: it needs another scope, or is an API key on a draft route."
        excerpt = self._sanitize_text(response.body[:_MAX_MESSAGE_LENGTH].decode(errors="replace"))
        server_message = response.get_field("message") or excerpt[:_MAX_BODY_EXCERPT_LENGTH]
        text = self._sanitize_text(f"{server_message} {response.get_field('validationDetails') or ''}")
        message = f"{response.request} returned {response.status}. {cause}".strip()
        raise ClientError(f"{message} Server message: {text}" if text else message, response.status)

    @property
    def has_token(self) -> bool:
        return bool(self._token)

    def mask_token(self, text: str) -> str:
        return mask_token(text, self._token)

    def _sanitize_text(self, text: str) -> str:
        """Return `text` masked and truncated, with a space for each control character other than a newline."""
        text = str(mask_secrets(self.mask_token(text)))[:_MAX_MESSAGE_LENGTH]
        if not text.isprintable():
            text = "".join(char if char.isprintable() or char == "\n" else " " for char in text)
        return text.strip()

    def _send_with_retries(self, method: str, url: str, body: bytes | None) -> HttpResponse:
        request = self._sanitize_text(f"{method} {url}")
        headers = {"Accept": "application/json, */*"}
        if body is not None:
            headers["Content-Type"] = "application/json"
        if self._token:
            headers["Authorization"] = f"Bearer {self._token}"
        retry = self._retry if method == "GET" else urllib3.Retry(False)
        try:
            while True:
                raw_response = self._pool.request(
                    method, url, body=body, headers=headers, retries=retry, redirect=False, preload_content=False
                )
                try:
                    content = self._read_body(raw_response, request)
                    return HttpResponse(request, raw_response.status, raw_response.headers, content)
                except (exceptions.ProtocolError, exceptions.ReadTimeoutError) as error:
                    # urllib3 does not retry a streamed body. `increment` raises when the retries are exhausted.
                    retry = (raw_response.retries or retry).increment(method, url, error=error)
                    retry.sleep()
        except exceptions.HTTPError as error:
            raise self._convert_error(request, error) from None

    def _read_body(self, raw_response: urllib3.BaseHTTPResponse, request: str) -> bytes:
        content = BytesIO()
        for chunk in raw_response.stream():
            content.write(chunk)
            if content.tell() > self._max_response_bytes:
                raw_response.close()
                raise ClientError(f"{request} returned more than the limit of {self._max_response_bytes:,} bytes.")
        return content.getvalue()

    def _convert_error(self, request: str, error: Exception | None) -> ClientError:
        match error:
            case exceptions.MaxRetryError():
                return self._convert_error(request, error.reason)
            case exceptions.SSLError():
                return ClientError(f"TLS with {self.url} failed: {error}. SSL_CERT_FILE can name your own CA.")
            case exceptions.ProxyError():
                message = f"The proxy for {self.url} failed: {self._sanitize_text(str(error.original_error))}. "
                message += f"Check {self._origin[0].upper()}_PROXY, or add the host to NO_PROXY."
            case exceptions.NewConnectionError():
                message = f"Cannot connect to {self.url}: {error.__cause__}. Is the server running?"
            case exceptions.TimeoutError():
                message = f"{request} timed out after {self._timeout:g} seconds."
            case _:
                message = f"{request} lost its connection: {self._sanitize_text(str(error))}"
        return ClientError(message, transient=True)

    def _resolve_redirect(self, url: str, response: HttpResponse) -> str:
        location = response.headers.get("Location", "")
        with suppress(ValueError):
            if location and _parse_origin(target := urljoin(url, location)) == self._origin:
                return target
        location = self._sanitize_text(location.partition("?")[0])
        raise ClientError(
            f"{response.request} redirects to '{location}', which is another origin and is not followed. "
            "If that is the server, pass its URL. If it is a sign-in page, pass a token.",
            response.status,
        )


def quote_segment(name: str) -> str:
    """Percent-encode an id or a filename as one path segment."""
    return quote(name, safe="")


def _parse_origin(url: str) -> tuple[str, str, int]:
    """Return the scheme, host and port. Raise ValueError if `url` is not an HTTP URL."""
    parts = urlsplit(url)
    if parts.scheme not in ("http", "https") or not parts.hostname:
        raise ValueError(url)
    return parts.scheme, parts.hostname, parts.port or (443 if parts.scheme == "https" else 80)


def _is_local_host(host: str) -> bool:
    try:
        address = ipaddress.ip_address(host)
    except ValueError:
        return host == "localhost"
    return address.is_loopback or address.is_unspecified


def _create_connection_pool(scheme: str, host: str, port: int, **options: Any) -> urllib3.PoolManager:
    """Create a pool that uses the environment's proxy, unless `host` is in NO_PROXY or is a loopback host."""
    proxy = getproxies().get(scheme)
    if not proxy or _is_local_host(host) or host.endswith(".localhost") or proxy_bypass(f"{host}:{port}"):
        return urllib3.PoolManager(**options)
    try:
        address = urllib3.util.parse_url(proxy if "://" in proxy else f"http://{proxy}")
        proxy_headers = urllib3.make_headers(proxy_basic_auth=unquote(address.auth) if address.auth else None)
        return urllib3.ProxyManager(address.url, proxy_headers=proxy_headers, **options)
    except ValueError:  # its message would contain the proxy's password
        raise ClientError(f"{scheme.upper()}_PROXY must be a URL like http://proxy.example.com:3128.") from None
