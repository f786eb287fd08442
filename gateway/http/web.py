"""The web port: the browser client's files, and the opening of WebSockets, which the relay then takes."""

import base64
import hashlib
from collections.abc import Collection, Mapping
from dataclasses import dataclass
from http import HTTPStatus

import h11

from gateway.http import key_cookies, origins
from gateway.http.site import Reply, StaticSite, refusal
from gateway.limits import MAX_REQUEST_BYTES, MAX_REQUESTS
from gateway.net.admission import Permit
from gateway.net.listener import NEEDS_TLS
from gateway.net.relay_adapter import LINGER_S, PendingConnection, RelayAdapter
from protocol.limits import HANDSHAKE_TIMEOUT_MS

SOCKET_PATH = b"/ws"
MOVING_PAGE = b"/moving.html"
_ACCEPT_SUFFIX = b"258EAFA5-E914-47DA-95CA-C5AB0DC85B11"


@dataclass(frozen=True)
class WebConfig:
    site: StaticSite
    origins: Collection[str]
    """Pages that may connect, besides the world's own."""
    is_private: bool


class HttpConnection(PendingConnection):
    """One connection's requests. Each has the handshake's time to arrive and to be read."""

    def __init__(self, config: WebConfig, adapter: RelayAdapter, permit: Permit) -> None:
        super().__init__(adapter, permit)
        self._config = config
        self._http = h11.Connection(h11.SERVER, MAX_REQUEST_BYTES)
        self._request: h11.Request | None = None
        self._requests = 0
        self._is_new = True
        self._is_over = self._is_behind = False

    def begin(self) -> None:
        self.abort_after(LINGER_S if self.permit.refusal else HANDSHAKE_TIMEOUT_MS / 1000)

    def data_received(self, data: bytes) -> None:
        if self._is_over:
            return
        # A HELLO has no end of line, so h11 would keep its sender waiting.
        if self._is_new and not data[:3].isalpha():
            self._refuse(HTTPStatus.BAD_REQUEST, "That is no HTTP request.")
            return
        self._is_new = False
        self._http.receive_data(data)
        self._serve()

    def pause_writing(self) -> None:
        self._is_behind = True
        self.transport.pause_reading()

    def resume_writing(self) -> None:
        self._is_behind = False
        if not self.transport.is_closing():
            self.transport.resume_reading()
            self._serve()

    def _serve(self) -> None:
        while not (self._is_over or self._is_behind or self.transport.is_closing()):
            try:
                event = self._http.next_event()
            except h11.RemoteProtocolError as error:
                self._refuse(HTTPStatus(error.error_status_hint), "That is no HTTP request.")
                return
            if isinstance(event, h11.Request):
                self._request = event
            elif isinstance(event, h11.Data):
                self._refuse(HTTPStatus.BAD_REQUEST, "No request here has a body.")
            elif isinstance(event, h11.EndOfMessage) and self._request:
                self._handle(self._request)
            else:
                return

    def _handle(self, request: h11.Request) -> None:
        self._requests += 1
        path = request.target.partition(b"?")[0]
        headers = {name.decode(): value.decode("latin-1") for name, value in request.headers}
        if path == key_cookies.PATH and request.method in key_cookies.METHODS and not self.permit.refusal:
            self._reply(key_cookies.handle(request.method, headers, self._ends()))
        elif request.method not in (b"GET", b"HEAD"):
            self._refuse(HTTPStatus.METHOD_NOT_ALLOWED, "Only GET and HEAD work here.")
        elif path == SOCKET_PATH:
            self._upgrade(headers)
        elif self.permit.refusal is NEEDS_TLS and path == b"/":
            # Only a page of this origin can reach the login keys that were stored before the world had TLS.
            self.adapter.count_refusal(self.permit)
            self._reply(
                self._config.site.get(MOVING_PAGE, {})._replace(status=HTTPStatus.BAD_REQUEST), last=True
            )
        elif self.permit.refusal is NEEDS_TLS and path.startswith(b"/common/"):
            self._reply(self._config.site.get(path, headers), last=True)
        elif error := self.permit.refusal:
            self.adapter.count_refusal(self.permit)
            status = HTTPStatus.BAD_REQUEST if error is NEEDS_TLS else HTTPStatus.SERVICE_UNAVAILABLE
            self._refuse(status, f"Sorry: {error.message}.")
        else:
            self._reply(self._config.site.get(path, headers))

    def _ends(self) -> list[str]:
        """The addresses at both ends of the connection, and the client's if a balancer has named it."""
        ends = [(self.transport.get_extra_info(end) or [""])[0] for end in ("peername", "sockname")]
        return [*ends, self.permit.address.partition("/")[0]] if self.permit.address else ends

    def _upgrade(self, headers: Mapping[str, str]) -> None:
        config, key = self._config, headers.get("sec-websocket-key")
        wanted = headers.get("upgrade", "").lower(), headers.get("sec-websocket-version")
        if not key or wanted != ("websocket", "13"):
            self._refuse(HTTPStatus.BAD_REQUEST, "This is a WebSocket, of version 13.")
        elif not origins.is_allowed(
            headers.get("origin"), headers.get("host", ""), config.origins, is_private=config.is_private
        ):
            self._refuse(HTTPStatus.FORBIDDEN, "This page's origin is not in the world's web_origins.")
        else:
            digest = hashlib.sha1(key.encode("latin-1") + _ACCEPT_SUFFIX, usedforsecurity=False).digest()
            agreed = [("Upgrade", "websocket"), ("Connection", "Upgrade")]
            agreed.append(("Sec-WebSocket-Accept", base64.b64encode(digest).decode()))
            self._send(
                h11.InformationalResponse(status_code=101, headers=agreed, reason="Switching Protocols")
            )
            self._is_over = True
            if not self.transport.is_closing():
                self.pass_to_relay(is_websocket=True, early=self._http.trailing_data[0])

    def _refuse(self, status: HTTPStatus, reason: str) -> None:
        self._reply(refusal(status, reason), last=True)

    def _reply(self, reply: Reply, *, last: bool = False) -> None:
        headers = list(reply.headers.items())
        if reply.status != HTTPStatus.NOT_MODIFIED:
            headers.append(("Content-Length", str(len(reply.body))))
        if last or self._requests >= MAX_REQUESTS:
            headers.append(("Connection", "close"))
        has_body = not (self._request and self._request.method == b"HEAD")
        self._request = None
        self._send(
            h11.Response(status_code=reply.status, headers=headers, reason=reply.status.phrase),
            h11.Data(reply.body if has_body else b""),
            h11.EndOfMessage(),
        )
        if self._http.our_state is h11.DONE and self._http.their_state is h11.DONE:
            self._http.start_next_cycle()
            self.begin()
        else:
            self._is_over = True
            self.transport.close()

    def _send(self, *events: h11.Event) -> None:
        self.transport.write(b"".join(self._http.send(event) or b"" for event in events))
