"""Hosts the gateway on aiohttp. A request that may be slow runs on a thread, not on the event loop."""

import asyncio
import logging
import socket
import ssl
import sys
from collections.abc import Callable, Iterator
from concurrent.futures import ThreadPoolExecutor
from contextlib import contextmanager, suppress
from threading import Thread
from typing import Any
from weakref import WeakKeyDictionary

from aiohttp import HttpVersion11, web
from aiohttp.http import HttpProcessingError

from mockplatform.errors import UserError
from mockplatform.sandbox.faults import MAX_DELAY_MS
from mockplatform.sandbox.messages import Drop, Outcome, Request
from mockplatform.sandbox.sandboxes import Sandbox
from mockplatform.server.gateway import Gateway, PendingRequest, get_body_limit
from mockplatform.server.wsgi import abort_on_close, truncate_body

if sys.platform == "win32":
    from asyncio import new_event_loop
else:
    from uvloop import new_event_loop

MAX_THREADS = 64
BODY_TIMEOUT_SECONDS = 60
"""How long a client may pause while it sends a request body."""
MAX_LINE_BYTES = 65_536
_SWEEP_SECONDS = 30
_SHUTDOWN_SECONDS = 10

# A malformed request gets a 400. Logging it would print a traceback that quotes the request, with its token.
_LOG = logging.getLogger("mockplatform.server.async_server")
_LOG.addFilter(lambda record: not (record.exc_info and isinstance(record.exc_info[1], HttpProcessingError)))


class AiohttpAdapter:
    """Passes each aiohttp request to the gateway, and applies the outcome's delay or drop."""

    def __init__(self, gateway: Gateway) -> None:
        self._gateway = gateway
        self._threads = ThreadPoolExecutor(MAX_THREADS, "mockplatform")
        self._sandbox_locks: WeakKeyDictionary[Sandbox, asyncio.Lock] = WeakKeyDictionary()

    async def handle_request(self, aiohttp_request: web.BaseRequest) -> web.StreamResponse:
        url = aiohttp_request.rel_url
        method, headers = aiohttp_request.method, aiohttp_request.headers
        request = Request(method, url.path, url.raw_query_string, headers, b"", aiohttp_request.scheme)
        if headers.get("Expect", "").lower() == "100-continue" and aiohttp_request.version >= HttpVersion11:
            # Also for an absent or oversized body: Java 17's HttpClient hangs on a final response without a 100.
            await aiohttp_request.writer.write(b"HTTP/1.1 100 Continue\r\n\r\n")
        if aiohttp_request.body_exists:
            await _read_body(aiohttp_request, request)
        outcome = self._gateway.accept_request(request)
        if isinstance(outcome, PendingRequest):
            # Shielded, so that a request whose client disconnects is still executed completely and journalled.
            outcome = _finish_on_loop(outcome) or await asyncio.shield(self._finish_on_thread(outcome))
        mock_response, delay, drop = outcome
        if delay:
            await asyncio.sleep(delay)
        if drop == Drop.HANG:
            await self._hang_until_disconnect()
        if drop:
            return await _drop_connection(aiohttp_request, outcome)
        return web.Response(status=mock_response.status, headers=mock_response.headers, body=mock_response.body)

    async def _hang_until_disconnect(self) -> None:
        """Send no response. aiohttp cancels this when the client disconnects."""
        try:
            await asyncio.sleep(MAX_DELAY_MS / 1000)
        finally:
            if self._gateway.interceptor:
                self._gateway.interceptor.on_hang_ended()

    async def _finish_on_thread(self, pending: PendingRequest) -> Outcome:
        """Run `pending` on a thread. A sandbox's API requests queue on the loop, where waiting needs no thread."""
        loop = asyncio.get_running_loop()
        if not pending.context.is_api:
            return await loop.run_in_executor(self._threads, pending.finish)
        async with self._sandbox_locks.setdefault(pending.context.sandbox, asyncio.Lock()):
            return await loop.run_in_executor(self._threads, pending.finish)

    async def serve(
        self, listener: socket.socket, tls: ssl.SSLContext | None, on_ready: Callable[[], None], stop: asyncio.Event
    ) -> None:
        limits: dict[str, Any] = {"max_line_size": MAX_LINE_BYTES, "max_field_size": MAX_LINE_BYTES}
        server = web.Server(
            self.handle_request,
            handler_cancellation=True,
            logger=_LOG,
            access_log=None,
            auto_decompress=False,
            **limits,
        )
        listening = await asyncio.get_running_loop().create_server(server, sock=listener, ssl=tls, backlog=1024)
        on_ready()
        while not stop.is_set():
            with suppress(TimeoutError):
                await asyncio.wait_for(stop.wait(), _SWEEP_SECONDS)
            self._gateway.sandboxes.delete_expired()
        listening.close()
        for connection in server.connections:
            connection.force_close()
        self._threads.shutdown(wait=False)


def _finish_on_loop(pending: PendingRequest) -> Outcome | None:
    """Run `pending` now if it is small and its sandbox is unlocked, else return None. A thread would cost as much."""
    if not (pending.is_small and pending.context.sandbox.lock.acquire(blocking=False)):
        return None
    try:
        return pending.finish()
    finally:
        pending.context.sandbox.lock.release()


async def _read_body(aiohttp_request: web.BaseRequest, request: Request) -> None:
    limit, chunks, size = get_body_limit(request.path), [], 0
    request.too_large = (aiohttp_request.content_length or 0) > limit
    try:
        while not request.too_large and not aiohttp_request.content.at_eof():
            async with asyncio.timeout(BODY_TIMEOUT_SECONDS):
                chunks.append(await aiohttp_request.content.readany())
            size += len(chunks[-1])
            request.too_large = size > limit
    except TimeoutError:
        raise web.HTTPRequestTimeout from None
    except web.RequestPayloadError, ConnectionError:
        raise web.HTTPBadRequest from None
    request.body = b"" if request.too_large else b"".join(chunks)


async def _drop_connection(aiohttp_request: web.BaseRequest, outcome: Outcome) -> web.StreamResponse:
    mock_response, transport = outcome.response, aiohttp_request.transport
    response = web.StreamResponse(status=mock_response.status, headers=mock_response.headers)
    if transport and outcome.drop == Drop.TRUNCATE:
        response.content_length, half = truncate_body(mock_response)
        await response.prepare(aiohttp_request)
        await response.write(half)
        transport.close()
    elif transport:
        abort_on_close(transport.get_extra_info("socket"))
        transport.abort()
    return response


def create_listener(host: str, port: int) -> socket.socket:
    """Return a listening socket. The `host` `::` accepts IPv4 connections too."""
    family = socket.AF_INET6 if ":" in host else socket.AF_INET
    is_dual_stack = family == socket.AF_INET6 and socket.has_dualstack_ipv6()
    try:
        return socket.create_server((host, port), family=family, backlog=1024, dualstack_ipv6=is_dual_stack)
    except (OSError, TypeError) as error:
        cause = str(getattr(error, "strerror", error)).partition(" (while")[0]
        raise UserError(f"Cannot listen on {host}:{port}: {cause}. Choose another --host or --port.") from None


def build_listener_url(listener: socket.socket, host: str, tls: ssl.SSLContext | None) -> str:
    address = f"[{host}]" if ":" in host else host
    return f"{'https' if tls else 'http'}://{address}:{listener.getsockname()[1]}"


def create_tls_context(certificate: str | None, key: str | None) -> ssl.SSLContext | None:
    if not certificate:
        if key:
            raise UserError("--tls-key needs --tls-cert.")
        return None
    context = ssl.SSLContext(ssl.PROTOCOL_TLS_SERVER)
    try:
        context.load_cert_chain(certificate, key, password="")
    except OSError as error:
        raise UserError(f"--tls-cert and --tls-key must be a matching pair of unencrypted PEM files: {error}") from None
    return context


def serve_forever(
    gateway: Gateway, listener: socket.socket, tls: ssl.SSLContext | None, on_ready: Callable[[], None]
) -> None:
    """Serve until the process exits. Only for a process of our own, since it changes the GIL's switch interval."""
    # With the default of 5 ms, a thread that is busy with a large export would stall small requests.
    sys.setswitchinterval(0.0005)
    new_event_loop().run_until_complete(AiohttpAdapter(gateway).serve(listener, tls, on_ready, asyncio.Event()))


@contextmanager
def serve_in_thread(gateway: Gateway, host: str = "127.0.0.1", tls: ssl.SSLContext | None = None) -> Iterator[str]:
    """Serve on a free port until the block exits. Yields the URL."""
    listener, loop, stop = create_listener(host, 0), new_event_loop(), asyncio.Event()
    url = build_listener_url(listener, host, tls)

    def run_loop() -> None:
        with asyncio.Runner(loop_factory=lambda: loop) as runner:
            runner.run(AiohttpAdapter(gateway).serve(listener, tls, lambda: None, stop))

    thread = Thread(target=run_loop, name="mockplatform", daemon=True)
    thread.start()
    try:
        yield url
    finally:
        loop.call_soon_threadsafe(stop.set)
        thread.join(_SHUTDOWN_SECONDS)
