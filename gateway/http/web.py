"""A connection to the web port: its HTTP/1.1 messages, until it ends or the relay takes it as a WebSocket."""

from email.utils import formatdate
from http import HTTPStatus

import h11

from gateway.http.request import Request, read_request
from gateway.http.routes import Routes, WebConfig, refuse_method
from gateway.http.site import Reply, refusal
from gateway.limits import MAX_REQUEST_BYTES, MAX_REQUESTS
from gateway.net.admission import Permit
from gateway.net.relay_adapter import LINGER_S, PendingConnection, RelayAdapter
from protocol.limits import HANDSHAKE_TIMEOUT_MS

_NO_HTTP = "That is no HTTP request."
_NO_BODY = refusal(HTTPStatus.BAD_REQUEST, "No request here has a body.")
_TOO_LONG = f"A request may have {MAX_REQUEST_BYTES} bytes."


class HttpConnection(PendingConnection):
    """Each request has the handshake's time to arrive and to be read."""

    def __init__(self, config: WebConfig, adapter: RelayAdapter, permit: Permit) -> None:
        super().__init__(adapter, permit)
        self._config = config
        self._http = h11.Connection(h11.SERVER, MAX_REQUEST_BYTES)
        self._request: Request | None = None
        self._requests = 0
        self._is_between_requests = True
        self._is_over = self._is_behind = self._is_head = False

    def begin(self) -> None:
        self.abort_after(LINGER_S if self.permit.refusal else HANDSHAKE_TIMEOUT_MS / 1000)

    def data_received(self, data: bytes) -> None:
        if not self._is_over:
            self._receive(data)
            self._serve()

    def pause_writing(self) -> None:
        self._is_behind = True
        self.transport.pause_reading()

    def resume_writing(self) -> None:
        self._is_behind = False
        if not self.transport.is_closing():
            self.transport.resume_reading()
            self._serve()

    def _receive(self, data: bytes) -> None:
        if self._is_between_requests:
            # RFC 9112 allows empty lines before a request, and h11 does not.
            if not (data := data.lstrip(b"\r\n")):
                return
            self._is_between_requests = False
            # A HELLO has no end of line, so h11 would keep its sender waiting.
            if not (self._requests or data[:3].isalpha()):
                self._reply(refusal(HTTPStatus.BAD_REQUEST, _NO_HTTP))
                return
        self._http.receive_data(data)

    def _serve(self) -> None:
        while not (self._is_over or self._is_behind or self.transport.is_closing()):
            try:
                event = self._http.next_event()
            except h11.RemoteProtocolError as error:
                self._reply(self._refusal_for(error))
                return
            if isinstance(event, h11.Request):
                self._start(event)
            elif self._request and isinstance(event, h11.EndOfMessage):
                self._reply(self._routes().answer(self._request))
            elif self._request and (
                isinstance(event, h11.Data) or self._http.they_are_waiting_for_100_continue
            ):
                self._reply(refuse_method(self._request) or _NO_BODY)
            else:
                return

    def _refusal_for(self, error: h11.RemoteProtocolError) -> Reply:
        status = HTTPStatus(error.error_status_hint)
        if status != HTTPStatus.REQUEST_HEADER_FIELDS_TOO_LARGE:
            return refusal(status, _NO_HTTP)
        has_line = b"\n" in self._http.trailing_data[0][:MAX_REQUEST_BYTES]
        return refusal(status if has_line else HTTPStatus.REQUEST_URI_TOO_LONG, _TOO_LONG)

    def _start(self, head: h11.Request) -> None:
        self._requests += 1
        self._is_head = head.method == b"HEAD"
        lines = [(name.decode(), value.decode("latin-1")) for name, value in head.headers]
        # h11 limits only a request that is still incomplete.
        if len(head.target) > MAX_REQUEST_BYTES:
            self._reply(refusal(HTTPStatus.REQUEST_URI_TOO_LONG, _TOO_LONG))
        elif len(head.target) + sum(len(f"{name}: {value}\r\n") for name, value in lines) > MAX_REQUEST_BYTES:
            self._reply(refusal(HTTPStatus.REQUEST_HEADER_FIELDS_TOO_LARGE, _TOO_LONG))
        else:
            read = read_request(head.method.decode(), head.target.decode(), head.http_version.decode(), lines)
            if isinstance(read, Reply):
                self._reply(read)
            else:
                self._request = read

    def _routes(self) -> Routes:
        ends = [(self.transport.get_extra_info(end) or [""])[0] for end in ("peername", "sockname")]
        return Routes(self._config, self.adapter, self.permit, ends)

    def _reply(self, reply: Reply) -> None:
        status, headers = reply.status, [*reply.headers.items(), ("Date", formatdate(usegmt=True))]
        if status == HTTPStatus.SWITCHING_PROTOCOLS:
            self._send(h11.InformationalResponse(status_code=status, headers=headers, reason=status.phrase))
            self._is_over = True
            if not self.transport.is_closing():
                self.pass_to_relay(is_websocket=True, early=self._http.trailing_data[0])
            return
        if status != HTTPStatus.NOT_MODIFIED:
            headers.append(("Content-Length", str(len(reply.body))))
        is_fault = status >= HTTPStatus.BAD_REQUEST and status != HTTPStatus.NOT_FOUND
        if is_fault or self.permit.refusal or self._requests >= MAX_REQUESTS:
            headers.append(("Connection", "close"))
        self._send(
            h11.Response(status_code=status, headers=headers, reason=status.phrase),
            h11.Data(b"" if self._is_head else reply.body),
            h11.EndOfMessage(),
        )
        self._request, self._is_head = None, False
        if self._http.our_state is h11.DONE and self._http.their_state is h11.DONE:
            self._await_next_request()
        else:
            self._finish()

    def _await_next_request(self) -> None:
        unread = self._http.trailing_data[0]
        self._http = h11.Connection(h11.SERVER, MAX_REQUEST_BYTES)
        self._is_between_requests = True
        self.begin()
        self._receive(unread)

    def _finish(self) -> None:
        self._is_over = True
        if self._http.their_state not in (h11.SEND_BODY, h11.ERROR):
            self.transport.close()
        elif not self.transport.is_closing():
            # Closing with input unread would reset the connection, and the answer could be lost.
            if self.transport.can_write_eof():
                self.transport.write_eof()
            self.abort_after(LINGER_S)

    def _send(self, *events: h11.Event) -> None:
        self.transport.write(b"".join(self._http.send(event) or b"" for event in events))
