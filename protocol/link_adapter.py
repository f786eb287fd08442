"""Lets asyncio carry a link for a state machine."""

import asyncio
from collections.abc import Callable
from typing import cast

from protocol.link import Peer, Wire


class LinkAdapter(asyncio.Protocol):
    """The event loop would only log a peer's exception. `on_crash` gets it instead, to stop the process."""

    _peer: Peer

    def __init__(self, connect: Callable[[Wire], Peer], on_crash: Callable[[Exception], None]) -> None:
        self._connect = connect
        self._on_crash = on_crash

    def connection_made(self, transport: asyncio.BaseTransport) -> None:
        self._peer = self._connect(cast(Wire, transport))

    def data_received(self, data: bytes) -> None:
        try:
            self._peer.data_received(data)
        except Exception as error:
            self._on_crash(error)

    def connection_lost(self, exc: Exception | None) -> None:
        self._peer.connection_lost()
