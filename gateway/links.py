"""The gateway's end of a link that carries players to one shard."""

from collections import deque
from collections.abc import Callable
from typing import Protocol

from core_ext.relay.relay import Relay
from gateway.hold_ups import HoldUp, HoldUps, Reason
from gateway.link_client import LinkClient
from gateway.link_faults import LinkFaults
from gateway.metrics import GatewayMetrics
from gateway.outage import Outage
from protocol import link
from protocol.link import ToGateway, ToShard
from protocol.packing import MapReader, ProtocolError, Reader, frame
from protocol.session import ServerFrame, Status
from store.client.clock import Clock
from store.world.ownership import ShardAddress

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


class ShardLink(LinkClient):
    CARRIES_PLAYERS = True

    def __init__(
        self,
        number: int,
        target: ShardAddress,
        nonce: bytes,
        *,
        relay: Relay,
        clock: Clock,
        metrics: GatewayMetrics,
        faults: LinkFaults,
        hold_ups: HoldUps,
        read_clients: Callable[[], None],
        on_tick: Callable[[bool], None],
        on_lost: Callable[[], object],
    ) -> None:
        """`on_tick` is told whether it was late."""
        super().__init__(target, nonce)
        self.number, self.relay, self.clock, self.metrics = number, relay, clock, metrics
        self.read_clients, self.on_tick, self.on_lost = read_clients, on_tick, on_lost
        self._faults, self._hold_ups = faults, hold_ups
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

    @property
    def hold_up(self) -> HoldUp | None:
        """What keeps all of its players from playing."""
        if self._status is SILENT or not self._authenticated:
            return HoldUp(Reason.LINK, self.target.shard_id)
        return HoldUp(Reason.SHARD_PAUSED, self.target.shard_id) if self._status.paused else None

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
        if not self._authenticated:
            return
        data = (frame(ToShard.COMMANDS, commands) if commands else b"") + self._unsent + ending
        self._unsent.clear()
        if data:
            self._send(data)

    def check_silence(self) -> bool:
        """Returns whether the shard has been quiet for so long that it may have been replaced."""
        silent_ms = self.clock.now_ms() - self._last_received_ms
        if silent_ms > LINK_TIMEOUT_MS:
            self.close(f"it has said nothing for {LINK_TIMEOUT_MS // 1000} s")
        elif silent_ms > SILENCE_WARNING_MS and self._status is not SILENT:
            self._faults.note_fault(self.target, "it has fallen silent")
            self._set_status(SILENT)
        return self._status is SILENT and not self._lost

    def _ended(self, fault: str | None) -> None:
        if fault:
            self._faults.note_fault(self.target, fault)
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
            self._faults.note_answer(self.target)
            self._set_status(Status(paused=False))
        super().data_received(data)

    def _welcomed(self, welcome: MapReader) -> None:
        self._faults.note_answer(self.target)
        self._tick_ms = self._hold_ups.tick_ms = welcome.required("tick_ms", int)
        self._catalog = frame(ServerFrame.CATALOG, welcome.required("catalog", bytes))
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
