"""Lets asyncio carry a link for a state machine."""

import asyncio
from collections.abc import Callable
from typing import cast

from protocol.link import LinkReceiver, LinkTransport


class LinkAdapter(asyncio.Protocol):
    """The event loop would only log a receiver's exception. `on_crash` gets it, to stop the process."""

    _receiver: LinkReceiver

    def __init__(
        self, connect: Callable[[LinkTransport], LinkReceiver], on_crash: Callable[[Exception], None]
    ) -> None:
        self._connect = connect
        self._on_crash = on_crash

    def connection_made(self, transport: asyncio.BaseTransport) -> None:
        self._receiver = self._connect(cast(LinkTransport, transport))

    def data_received(self, data: bytes) -> None:
        try:
            self._receiver.data_received(data)
        except Exception as error:
            self._on_crash(error)

    def connection_lost(self, exc: Exception | None) -> None:
        self._receiver.connection_lost()
