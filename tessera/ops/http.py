"""A small read-only HTTP server. It has threads of its own, so it answers while the event loop is stuck."""

import asyncio
import contextlib
import logging
import socket
import threading
import time
from collections.abc import Callable, Mapping
from http import HTTPStatus
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer
from typing import Any
from urllib.parse import urlsplit

from prometheus_client import CONTENT_TYPE_PLAIN_0_0_4, CollectorRegistry, generate_latest

from gateway.http.origins import is_loopback
from gateway.http.request import READ_METHODS, Request, check_method, read_request
from gateway.http.site import SECURITY_HEADERS, Reply, refusal
from tessera.limits import MAX_HTTP_CONNECTIONS

log = logging.getLogger(__name__)

READ_TIMEOUT_S = 5.0
LOOP_TIMEOUT_S = 2.0  # twice the longest tick
ACCEPT_RETRY_S = 0.1

Handler = Callable[[str, Mapping[str, str]], Reply]
"""The reply to a GET, from its path, and its headers with their names in lower case."""


def ok(content_type: str, body: bytes) -> Reply:
    return Reply(HTTPStatus.OK, SECURITY_HEADERS | {"Content-Type": content_type}, body)


class Probes:
    """/metrics, /livez and /readyz, which every server process has."""

    def __init__(self, registry: CollectorRegistry, not_ready_reason: Callable[[], str | None]) -> None:
        self._loop = asyncio.get_running_loop()
        self._registry = registry
        self._not_ready_reason = not_ready_reason

    def handle(self, path: str, _headers: Mapping[str, str]) -> Reply:
        match path:
            case "/metrics":
                return ok(CONTENT_TYPE_PLAIN_0_0_4, generate_latest(self._registry))
            case "/livez":
                problem = self._not_live_reason()
            case "/readyz":
                problem = self._not_ready_reason() or self._not_live_reason()
            case "/readyz/haproxy":
                # To HAProxy's disable-on-404, that status means: keep its connections, and send no more.
                problem = self._not_live_reason()
                if not problem and (reason := self._not_ready_reason()):
                    return refusal(HTTPStatus.NOT_FOUND, reason)
            case _:
                return refusal(HTTPStatus.NOT_FOUND, "There is no such page.")
        return refusal(HTTPStatus.SERVICE_UNAVAILABLE, problem) if problem else ok("text/plain", b"ok\n")

    def _not_live_reason(self) -> str | None:
        has_run = threading.Event()
        try:
            self._loop.call_soon_threadsafe(has_run.set)
        except RuntimeError:
            return "stopping"
        return None if has_run.wait(LOOP_TIMEOUT_S) else "the event loop is stuck"


class HttpServer(ThreadingHTTPServer):
    """Serves from the moment it is made."""

    def __init__(self, listening: socket.socket, handler: Handler) -> None:
        super().__init__(listening.getsockname(), _RequestHandler, bind_and_activate=False)
        self.socket.close()
        self.socket = listening
        self._handler = handler
        self._is_private = is_loopback(listening.getsockname()[0])
        self._free_slots = threading.Semaphore(MAX_HTTP_CONNECTIONS)
        threading.Thread(target=self._serve, name="http", daemon=True).start()

    def close(self) -> None:
        with contextlib.suppress(OSError):
            self.socket.shutdown(socket.SHUT_RDWR)  # Wakes the thread that waits for a connection.
        self.server_close()

    def reply_to(self, request: Request) -> Reply:
        if refused := check_method(request.method, READ_METHODS):
            return refused
        try:
            host = urlsplit(f"//{request.host or request.headers.get('host', 'localhost')}").hostname
        except ValueError:
            return refusal(HTTPStatus.BAD_REQUEST, "The address or the Host header is malformed.")
        # Any site can point its own name at 127.0.0.1, and its pages could then read ours.
        if self._is_private and not is_loopback(host or ""):
            return refusal(HTTPStatus.FORBIDDEN, "This port is private: reach it as localhost or 127.0.0.1.")
        try:
            return self._handler(request.path, request.headers)
        except Exception:
            log.exception("could not answer a request for %r", request.path[:100])
            return refusal(HTTPStatus.INTERNAL_SERVER_ERROR, "That failed, and the log says why.")

    def get_request(self) -> tuple[socket.socket, Any]:
        try:
            return self.socket.accept()
        except OSError:
            time.sleep(ACCEPT_RETRY_S)  # Out of files, most likely. The base class would spin.
            raise

    def verify_request(self, *_: Any) -> bool:
        return self._free_slots.acquire(blocking=False)

    def finish_request(self, request: Any, client_address: Any) -> None:
        try:
            with contextlib.suppress(OSError):
                super().finish_request(request, client_address)
        finally:
            self._free_slots.release()

    def _serve(self) -> None:
        """Until the socket is closed. Unlike `serve_forever`, it never wakes while nobody connects."""
        with contextlib.suppress(ValueError, OSError):
            while True:
                self.handle_request()


class _RequestHandler(BaseHTTPRequestHandler):
    """One request. The base class limits its lines, and answers 501 to a method that has no `do_`."""

    server: HttpServer
    timeout = READ_TIMEOUT_S

    def do_HEAD(self) -> None:
        self._send_head()

    def do_GET(self) -> None:
        self.wfile.write(self._send_head())

    do_POST = do_PUT = do_PATCH = do_DELETE = do_OPTIONS = do_TRACE = do_CONNECT = do_GET

    def log_message(self, *_: Any) -> None:
        """Scrapes and probes would drown the log."""

    def _send_head(self) -> bytes:
        version = self.request_version.removeprefix("HTTP/")
        read = read_request(self.command, self.path, version, self.headers.items())
        status, headers, body = read if isinstance(read, Reply) else self.server.reply_to(read)
        self.send_response_only(status)
        self.send_header("Date", self.date_time_string())
        for name, value in (headers | {"Content-Length": str(len(body))}).items():
            self.send_header(name, value)
        self.end_headers()
        return body
