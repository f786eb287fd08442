"""The gateway's end of a link to one shard."""

import hmac
import logging
from collections import deque
from collections.abc import Callable
from dataclasses import dataclass
from typing import Protocol

from core_ext.relay.relay import Relay
from gateway.metrics import GatewayMetrics
from gateway.outage import Outage
from protocol import link
from protocol.limits import MAX_LINK_FRAME_BYTES
from protocol.link import LinkReceiver, LinkTransport, ToGateway, ToShard
from protocol.packing import FrameSplitter, MapReader, ProtocolError, Reader, frame, map_frame
from protocol.session import ServerFrame, Status
from store.client.clock import Clock

log = logging.getLogger(__name__)

# A shard speaks at least once a second, also while it is paused.
SILENCE_WARNING_MS = 1500
LINK_TIMEOUT_MS = 10_000
SILENT = Status(True, "The world is paused, since its shard does not answer. Nothing is lost.")
CLOCK_SAMPLES = 100


class AttachedSession(Protocol):
    """What a link needs of a session."""

    def attached(self, catalog: bytes) -> None: ...

    def detached(self, reason: int) -> None: ...

    def link_lost(self, outage: Outage) -> None: ...

    def locate_later(self) -> None: ...

    def send_status(self, status: Status) -> None: ...


@dataclass(eq=False, repr=False)
class ShardLink:
    number: int
    relay: Relay
    clock: Clock
    metrics: GatewayMetrics
    secret: bytes
    nonce: bytes
    read_clients: Callable[[], None]
    on_tick: Callable[[bool], None]
    """Told whether it was late."""
    on_lost: Callable[[], object]

    def __post_init__(self) -> None:
        self._splitter = FrameSplitter(MAX_LINK_FRAME_BYTES)
        self._transport: LinkTransport | None = None
        self._authenticated = self._lost = False
        self._unsent = bytearray()
        self._sessions: dict[int, AttachedSession] = {}
        self._attached: set[int] = set()
        self._catalog = b""
        self._tick_ms = 0
        self._status = Status(paused=False)
        self._last_received_ms = self.clock.now_ms()
        # Our clock less the shard's, plus the delay. The least of them is close to the true difference.
        self._clock_differences: deque[float] = deque(maxlen=CLOCK_SAMPLES)

    @property
    def players(self) -> int:
        return len(self._attached)

    def attach(
        self, session: AttachedSession, route: int, account: int, attachment: int, strict: bool
    ) -> None:
        self._sessions[route] = session
        self._unsent += link.numbers_frame(ToShard.ATTACH, route, account, attachment, strict)
        if self._status.paused:
            session.send_status(self._status)

    def log_out(self, route: int) -> None:
        self._unsent += link.numbers_frame(ToShard.DETACH, route, True)

    def detach(self, route: int) -> None:
        self._remove(route)
        self._unsent += link.numbers_frame(ToShard.DETACH, route, False)

    def flush(self, ending: bytes = b"") -> None:
        """Send what has piled up, in one write."""
        commands = self.relay.take_commands(self.number)
        if self._transport is None or not self._authenticated:
            return
        data = (frame(ToShard.COMMANDS, commands) if commands else b"") + self._unsent + ending
        self._unsent.clear()
        if data:
            link.send(self._transport, data)

    def check_silence(self) -> bool:
        """Returns whether the shard has been quiet for so long that it may have been replaced."""
        silent_ms = self.clock.now_ms() - self._last_received_ms
        if silent_ms > LINK_TIMEOUT_MS:
            self.close()
        elif silent_ms > SILENCE_WARNING_MS:
            self._set_status(SILENT)
        return self._status is SILENT and not self._lost

    def close(self) -> None:
        if self._transport is not None:
            self._transport.abort()
        self.connection_lost()

    # The transport's side

    def connected(self, transport: LinkTransport) -> LinkReceiver:
        self._transport = transport
        if self._lost:
            transport.abort()
        return self

    def connection_lost(self) -> None:
        if self._lost:
            return
        self._lost = True
        self.relay.take_commands(self.number)
        self.on_lost()
        outage, sessions = Outage(self.clock), [*filter(None, map(self._remove, list(self._sessions)))]
        for session in sessions:
            session.link_lost(outage)
        outage.begin(session.locate_later for session in sessions)

    def data_received(self, data: bytes) -> None:
        self._last_received_ms = self.clock.now_ms()
        self.relay.set_time(int(self._last_received_ms))
        if self._status is SILENT:
            self._set_status(Status(paused=False))
        try:
            for kind, payload in self._splitter.feed(data):
                if self._lost:
                    return
                if self._authenticated:
                    self._handle(kind, payload)
                else:
                    self._handshake(kind, payload)
        except ProtocolError as error:
            log.warning("closed a link: %s", error)
            self.close()

    def _handshake(self, kind: int, payload: bytes) -> None:
        if kind == ToGateway.CHALLENGE and self._transport is not None:
            proof = link.proof(self.secret, b"gateway", payload)
            link.send(
                self._transport,
                map_frame(ToShard.HELLO, version=link.VERSION, nonce=self.nonce, proof=proof),
            )
            return
        take = MapReader(payload).required
        expected = link.proof(self.secret, b"shard", self.nonce)
        if kind != ToGateway.WELCOME or not hmac.compare_digest(take("proof", bytes), expected):
            raise ProtocolError("the shard does not know this world's secret")
        self._tick_ms = take("tick_ms", int)
        self._catalog = frame(ServerFrame.CATALOG, take("catalog", bytes))
        self._authenticated = True
        self.flush()

    def _handle(self, kind: int, payload: bytes) -> None:
        match kind:
            case ToGateway.GATHER:
                tick, shard_clock_us = link.read_numbers(payload, 2)
                self._clock_differences.append(self._last_received_ms - shard_clock_us / 1000)
                self.read_clients()
                self.flush(link.numbers_frame(ToShard.GATHERED, tick))
            case ToGateway.FRAMES:
                self._deliver(Reader(payload))
            case ToGateway.ATTACHED:
                (route,) = link.read_numbers(payload, 1)
                if route in self._sessions:
                    self._attached.add(route)
                    self._sessions[route].attached(self._catalog)
            case ToGateway.DETACHED:
                route, reason = link.read_numbers(payload, 2)
                if session := self._remove(route):
                    session.detached(reason)
            case ToGateway.STATUS:
                self._set_status(Status.decode(payload))
            case _:
                raise ProtocolError(f"there is no link frame of type {kind}")

    def _deliver(self, reader: Reader) -> None:
        due_ms = reader.varint() / 1000
        try:
            self.relay.deliver(self.number, reader.rest())
        except ValueError as error:
            raise ProtocolError(str(error)) from error
        if self._clock_differences:
            taken_ms = self.clock.now_ms() - (due_ms + min(self._clock_differences))
            self.metrics.tick.observe(taken_ms / 1000)
            if is_late := taken_ms > self._tick_ms:
                self.metrics.late_ticks.inc()
            self.on_tick(is_late)

    def _set_status(self, status: Status) -> None:
        if status != self._status:
            self._status = status
            for session in self._sessions.values():
                session.send_status(status)

    def _remove(self, route: int) -> AttachedSession | None:
        self._attached.discard(route)
        return self._sessions.pop(route, None)
