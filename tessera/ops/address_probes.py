"""Connects to the world's addresses as a player would.

Through a public address it also stays connected to each gateway. When the link between a balancer and one
gateway is cut, new connections go elsewhere, and only those that were there already are stuck.
"""

import asyncio
import contextlib
import ssl
import time
from collections.abc import AsyncGenerator, Callable, Container, Iterable, Mapping
from typing import NamedTuple

from protocol.common.streams import Address, default_tls, open_stream
from protocol.limits import MAX_SERVER_FRAME_BYTES
from protocol.packing import FrameSplitter, ProtocolError, frame
from protocol.session import ClientFrame, Error, Hello, ProbeReply, ServerFrame
from tessera.ops.reports import why_unreachable

CONNECT_INTERVAL_S = 5.0
RECHECK_INTERVAL_S = 1.0
CONNECT_TIMEOUT_S = 3.0
# One try may meet a gateway just as it stops.
SECOND_TRY_S = 0.5
# A gateway sends a reply each second. This must pass before a balancer gives the gateway up.
SILENCE_S = 2.5
READ_BYTES = 4096


class AddressState(NamedTuple):
    url: str
    fault: str | None
    """Why no new connection works."""
    gateways: dict[str, float | None]
    """Those that it has led to, by id, each with the seconds for which it has not, if it no longer does."""


async def _replies(address: Address, tls: ssl.SSLContext | None) -> AsyncGenerator[str, None]:
    """The gateway's tag, each time that it says it. Ends with an OSError."""
    reader, writer = await open_stream(address, tls)
    try:
        writer.write(Hello("", probe=True).encode())
        splitter = FrameSplitter(MAX_SERVER_FRAME_BYTES)
        while data := await reader.read(READ_BYTES):
            for kind, payload in splitter.feed(data):
                if kind == ServerFrame.ERROR:
                    raise ConnectionError(Error.decode(payload).message)
                if kind == ServerFrame.PROBE:
                    yield ProbeReply.decode(payload).gateway
                    writer.write(frame(ClientFrame.KEEPALIVE))
        raise ConnectionError("it hung up")
    except ProtocolError as error:
        raise ConnectionError(f"it is no gateway: {error}") from error
    finally:
        writer.close()


class _AddressProbe:
    def __init__(
        self, address: Address, tls: ssl.SSLContext | None, tags: Callable[[], Iterable[str]]
    ) -> None:
        """`tags` has those of the gateways to stay connected to."""
        self._address, self._tls, self._tags = address, tls, tags
        self.fault: str | None = None
        self.heard_s: dict[str, float] = {}
        self._held: dict[str, asyncio.Task[None]] = {}

    async def run(self) -> None:
        async with asyncio.TaskGroup() as self._tasks:
            while True:
                tags = set(self._tags())
                for gone in self.heard_s.keys() - tags:
                    del self.heard_s[gone]
                    if gone in self._held:
                        self._held.pop(gone).cancel()
                # At once, since a balancer then spreads them.
                tries = max(1, sum(not self.hears(tag) for tag in tags))
                faults = await asyncio.gather(*(self._connect_twice() for _ in range(tries)))
                self.fault = next(filter(None, faults), None)
                await asyncio.sleep(RECHECK_INTERVAL_S if self.fault else CONNECT_INTERVAL_S)

    def hears(self, tag: str) -> bool:
        return tag in self.heard_s and time.monotonic() - self.heard_s[tag] < SILENCE_S

    async def _connect_twice(self) -> str | None:
        if await self._connect() is None:
            return None
        await asyncio.sleep(SECOND_TRY_S)
        return await self._connect()

    async def _connect(self) -> str | None:
        replies = _replies(self._address, self._tls)
        try:
            tag = await asyncio.wait_for(anext(replies), CONNECT_TIMEOUT_S)
        except OSError as error:
            return why_unreachable(error)
        except Exception as error:  # Under `tessera up`, what answers there must not stop the world.
            return f"it is no gateway: {error!r}"
        if self.hears(tag) or tag not in self._tags():
            await replies.aclose()
            return None
        if silent := self._held.get(tag):
            silent.cancel()
        self.heard_s[tag] = time.monotonic()
        self._held[tag] = self._tasks.create_task(self._hold(tag, replies))
        return None

    async def _hold(self, tag: str, replies: AsyncGenerator[str, None]) -> None:
        with contextlib.suppress(OSError):
            async for _ in replies:
                self.heard_s[tag] = time.monotonic()
        del self._held[tag]
        # Players whose connection is closed while it works, as by a balancer's restart, just reconnect.
        if self.hears(tag):
            del self.heard_s[tag]


class AddressProbes:
    def __init__(self, public: Iterable[Address]) -> None:
        self._public = set(public)
        self._probes: dict[Address, tuple[_AddressProbe, asyncio.Task[None]]] = {}
        self._ids: Mapping[str, str] = {}

    def update(self, ids: Mapping[str, str], own_urls: Iterable[str], tasks: asyncio.TaskGroup) -> None:
        """`ids` has the gateways by tag. Their own addresses are probed only if there is no public one."""
        self._ids = ids
        wanted = self._public or set(map(Address.parse, own_urls))
        for gone in self._probes.keys() - wanted:
            self._probes.pop(gone)[1].cancel()
        for address in wanted - self._probes.keys():
            if self._public:
                probe = _AddressProbe(address, default_tls(), lambda: self._ids)
            else:
                probe = _AddressProbe(address, _trusting_all(), tuple)
            self._probes[address] = probe, tasks.create_task(probe.run())

    def states(self, running: Container[str]) -> list[AddressState]:
        now_s = time.monotonic()
        return [
            AddressState(
                address.url,
                probe.fault,
                {
                    self._ids[tag]: None if probe.hears(tag) else now_s - heard_s
                    for tag, heard_s in probe.heard_s.items()
                    if tag in self._ids and self._ids[tag] in running
                },
            )
            for address, (probe, _) in sorted(self._probes.items())
        ]


def _trusting_all() -> ssl.SSLContext:
    """A certificate names the world, and not each gateway. A probe sends nothing secret."""
    context = ssl.SSLContext(ssl.PROTOCOL_TLS_CLIENT)
    context.check_hostname, context.verify_mode = False, ssl.CERT_NONE
    return context
