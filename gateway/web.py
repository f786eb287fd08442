"""The web port: the browser client's files, and WebSockets that carry the same bytes as TCP."""

import asyncio
import logging
import socket
import time
from collections.abc import Collection
from dataclasses import dataclass
from http import HTTPStatus

from picows import (
    WSCloseCode,
    WSFrame,
    WSListener,
    WSMsgType,
    WSTransport,
    WSUpgradeRequest,
    WSUpgradeResponse,
    WSUpgradeResponseWithListener,
    ws_create_server,
)

from core_ext.relay.relay import Relay
from gateway import errors, origins
from gateway.listener import SEND_BUFFER_BYTES
from gateway.machine import Gateway
from gateway.site import Reply, Site, refusal
from protocol.limits import CLIENT_FRAME_BURST, HANDSHAKE_TIMEOUT_MS, MAX_WEB_MESSAGE_BYTES

SOCKET_PATH = b"/ws"
BACKLOG = 65535


@dataclass(frozen=True)
class WebPort:
    listening: socket.socket
    site: Site
    origins: Collection[str]
    """Pages that may connect, besides the world's own."""


class _Socket(WSListener):
    """Feeds the relay, and is the sink that it writes through."""

    _transport: WSTransport
    _slot: int | None = None

    def __init__(self, gateway: Gateway, relay: Relay) -> None:
        self._gateway = gateway
        self._relay = relay
        self._second = self._empty_messages = 0

    def on_ws_connected(self, transport: WSTransport) -> None:
        self._transport = transport
        raw = transport.underlying_transport.get_extra_info("socket")
        raw.setsockopt(socket.SOL_SOCKET, socket.SO_SNDBUF, SEND_BUFFER_BYTES)
        if self._relay.is_full():
            self.write(errors.FULL.encode())
            self._close(WSCloseCode.TRY_AGAIN_LATER)
        else:
            self._slot = self._gateway.add_client(lambda: self._relay.open(self))

    def on_ws_frame(self, transport: WSTransport, frame: WSFrame) -> None:
        kind = frame.msg_type
        if kind == WSMsgType.CLOSE:
            self._close(WSCloseCode.OK)
        elif kind == WSMsgType.TEXT:
            self._close(WSCloseCode.UNSUPPORTED_DATA, b"send binary messages")
        elif kind in (WSMsgType.PING, WSMsgType.PONG) or not frame.payload_size:
            self._count_empty_message()
            if kind == WSMsgType.PING and not self._is_behind():
                transport.send_pong(frame.get_payload_as_bytes())
        elif self._slot is not None:
            self._relay.feed(self._slot, frame.get_payload_as_bytes())

    def on_ws_disconnected(self, transport: WSTransport) -> None:
        if self._slot is not None:
            self._relay.hang_up(self._slot)

    def write(self, data: bytes) -> int:
        if self._is_behind():
            return 0
        self._transport.send(WSMsgType.BINARY, data)
        return len(data)

    def finish(self) -> None:
        self._transport.send_close(WSCloseCode.OK)

    def abort(self) -> None:
        self._slot = None
        self._transport.disconnect(graceful=False)

    def _is_behind(self) -> bool:
        stream = self._transport.underlying_transport
        return stream.is_closing() or stream.get_write_buffer_size() > 0

    def _close(self, code: WSCloseCode, reason: bytes | None = None) -> None:
        self._transport.send_close(code, reason)
        self._transport.disconnect(graceful=not self._is_behind())

    def _count_empty_message(self) -> None:
        """The relay limits the rate of frames, but never sees these."""
        second = int(time.monotonic())
        self._empty_messages = self._empty_messages + 1 if second == self._second else 1
        self._second = second
        if self._empty_messages > CLIENT_FRAME_BURST:
            self._close(WSCloseCode.POLICY_VIOLATION, b"too many messages")


def _respond(reply: Reply) -> WSUpgradeResponseWithListener:
    response = WSUpgradeResponse.create_ok_response(reply.body, reply.headers)
    response.status = reply.status
    return WSUpgradeResponseWithListener(response, None)


async def serve_web(port: WebPort, gateway: Gateway, relay: Relay) -> asyncio.Server:
    # It would log two lines for each file that a browser fetches.
    logging.getLogger("picows").setLevel(logging.WARNING)
    is_private = origins.is_loopback(port.listening.getsockname()[0])

    def route(request: WSUpgradeRequest) -> WSListener | WSUpgradeResponseWithListener:
        path, headers = request.path.partition(b"?")[0], request.headers
        if path != SOCKET_PATH:
            return _respond(port.site.get(path, headers))
        if origins.is_allowed(
            headers.get("Origin"), headers.get("Host", ""), port.origins, is_private=is_private
        ):
            return _Socket(gateway, relay)
        return _respond(
            refusal(HTTPStatus.FORBIDDEN, "This page's origin is not in the world's web_origins.")
        )

    return await ws_create_server(
        route,
        sock=port.listening,
        backlog=BACKLOG,
        websocket_handshake_timeout=HANDSHAKE_TIMEOUT_MS / 1000,
        enable_auto_pong=False,
        max_frame_size=MAX_WEB_MESSAGE_BYTES,
        read_buffer_init_size=2048,
        use_aiofastnet=False,
    )
