"""A small read-only HTTP server. It has threads of its own, so it answers while the event loop is stuck."""

import asyncio
import contextlib
import logging
import socket
import threading
import time
from collections.abc import Callable, Mapping
from http import HTTPStatus
from http.server import BaseHTTPRequestHandler
from typing import Any
from urllib.parse import urlsplit

from prometheus_client import CONTENT_TYPE_PLAIN_0_0_4, CollectorRegistry, generate_latest

from gateway.http.origins import is_loopback
from gateway.http.site import SECURITY_HEADERS, Reply, refusal

log = logging.getLogger(__name__)

MAX_CONNECTIONS = 32
SILENCE_LIMIT_S = 5.0
LOOP_LIMIT_S = 2.0  # twice the longest tick
ACCEPT_RETRY_S = 0.1

Answer = Callable[[str, Mapping[str, str]], Reply]
"""The reply to a GET, from its path and headers."""


def ok(content_type: str, body: bytes) -> Reply:
    return Reply(HTTPStatus.OK, SECURITY_HEADERS | {"Content-Type": content_type}, body)


class Probes:
    """/metrics, /livez and /readyz, which every server process has."""

    def __init__(self, registry: CollectorRegistry, why_not_ready: Callable[[], str | None]) -> None:
        self._loop = asyncio.get_running_loop()
        self._registry = registry
        self._why_not_ready = why_not_ready

    def answer(self, path: str, _headers: Mapping[str, str]) -> Reply:
        match path:
            case "/metrics":
                return ok(CONTENT_TYPE_PLAIN_0_0_4, generate_latest(self._registry))
            case "/livez":
                problem = self._why_not_live()
            case "/readyz":
                problem = self._why_not_ready() or self._why_not_live()
            case _:
                return refusal(HTTPStatus.NOT_FOUND, "There is no such page.")
        return refusal(HTTPStatus.SERVICE_UNAVAILABLE, problem) if problem else ok("text/plain", b"ok\n")

    def _why_not_live(self) -> str | None:
        turned = threading.Event()
        try:
            self._loop.call_soon_threadsafe(turned.set)
        except RuntimeError:
            return "stopping"
        return None if turned.wait(LOOP_LIMIT_S) else "the event loop is stuck"


class HttpServer:
    """Serves from the moment it is made. While nobody connects, it never wakes."""

    def __init__(self, listening: socket.socket, answer: Answer) -> None:
        self._listening = listening
        self._answer = answer
        self._is_private = is_loopback(listening.getsockname()[0])
        self._room = threading.Semaphore(MAX_CONNECTIONS)
        self._is_closed = False
        threading.Thread(target=self._accept, name="http", daemon=True).start()

    def close(self) -> None:
        self._is_closed = True
        with contextlib.suppress(OSError):
            self._listening.shutdown(socket.SHUT_RDWR)  # Wakes the thread that waits in accept.
        self._listening.close()

    def reply_to(self, target: str, headers: Any) -> Reply:
        try:
            path, host = urlsplit(target).path, urlsplit(f"//{headers.get('Host', 'localhost')}").hostname
        except ValueError:
            return refusal(HTTPStatus.BAD_REQUEST, "The address or the Host header is malformed.")
        # Any site can point its own name at 127.0.0.1, and its pages could then read ours.
        if self._is_private and not is_loopback(host or ""):
            return refusal(HTTPStatus.FORBIDDEN, "This port is private: reach it as localhost or 127.0.0.1.")
        try:
            return self._answer(path, headers)
        except Exception:
            log.exception("could not answer a request for %r", path[:100])
            return refusal(HTTPStatus.INTERNAL_SERVER_ERROR, "That failed, and the log says why.")

    def _accept(self) -> None:
        while not self._is_closed:
            try:
                connection, address = self._listening.accept()
            except OSError:
                time.sleep(ACCEPT_RETRY_S)  # Out of files, most likely.
                continue
            if self._room.acquire(blocking=False):
                threading.Thread(target=self._converse, args=(connection, address), daemon=True).start()
            else:
                connection.close()

    def _converse(self, connection: socket.socket, address: Any) -> None:
        try:
            with connection, contextlib.suppress(OSError):
                _Exchange(connection, address, self)  # type: ignore[arg-type]
        finally:
            self._room.release()


class _Exchange(BaseHTTPRequestHandler):
    """One request. The base class limits its lines, and refuses methods other than these."""

    server: HttpServer  # type: ignore[assignment]
    timeout = SILENCE_LIMIT_S

    def do_HEAD(self) -> None:
        self._send_head()

    def do_GET(self) -> None:
        self.wfile.write(self._send_head())

    def log_message(self, *_: Any) -> None:
        """Scrapes and probes would drown the log."""

    def _send_head(self) -> bytes:
        status, headers, body = self.server.reply_to(self.path, self.headers)
        self.send_response_only(status)
        self.send_header("Date", self.date_time_string())
        for name, value in (headers | {"Content-Length": str(len(body))}).items():
            self.send_header(name, value)
        self.end_headers()
        return body
