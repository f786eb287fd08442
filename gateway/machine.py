"""The gateway: sessions on one side, links to shards on the other, and the relay between them.

Clients are read when a shard is about to step, and otherwise on a slow timer. The machine is handed its
clock, store, relay and a way to dial, and does no I/O of its own.
"""

from collections.abc import Callable
from typing import Protocol

from core_ext.relay.connections import Notice
from core_ext.relay.relay import Relay
from gateway import errors
from gateway.links import ShardLink
from gateway.metrics import GatewayMetrics
from gateway.session import Session, Surroundings
from protocol import link
from protocol.link import Peer, Wire
from protocol.session import Delivery
from store.asking import Store
from store.clock import Clock

# Logins must go on when no shard is asking for commands.
IDLE_READ_MS = 125
SWEEP_MS = 1000


class Dial(Protocol):
    def __call__(self, address: str, on_wire: Callable[[Wire], Peer], on_failure: Callable[[], None]) -> None:
        """Start connecting to a shard, and call back later."""


class Gateway:
    def __init__(
        self,
        relay: Relay,
        *,
        clock: Clock,
        store: Store,
        dial: Dial,
        delivery: Delivery,
        link_secret: bytes,
        random_bytes: Callable[[int], bytes],
        metrics: GatewayMetrics,
    ) -> None:
        self._relay = relay
        self._clock = clock
        self._dial = dial
        self._link_secret = link_secret
        self._around = Surroundings(relay, clock, store, metrics, random_bytes, self._link_to, delivery)
        self._sessions: dict[int, Session] = {}
        self._links: dict[str, ShardLink] = {}
        self._read_ms = clock.now_ms()
        self._read_when_idle()
        self._sweep()

    def add_client(self, add_to_relay: Callable[[], int]) -> int:
        """Start a session for the connection that `add_to_relay` adds. The relay must not be full."""
        self._relay.set_time(int(self._clock.now_ms()))
        slot = add_to_relay()
        self._sessions[slot] = Session(self._around, slot)
        return slot

    def stop(self) -> None:
        for session in self._sessions.values():
            session.refuse(errors.STOPPING)
        for shard in list(self._links.values()):
            shard.close()

    def _read_clients(self) -> None:
        self._read_ms = self._clock.now_ms()
        self._relay.set_time(int(self._read_ms))
        self._relay.poll()
        self._handle_notices()

    def _read_when_idle(self) -> None:
        if self._clock.now_ms() - self._read_ms >= IDLE_READ_MS:
            self._read_clients()
            for shard in list(self._links.values()):
                shard.flush()
        self._clock.after(IDLE_READ_MS, self._read_when_idle)

    def _sweep(self) -> None:
        self._relay.set_time(int(self._clock.now_ms()))
        self._relay.sweep()
        self._handle_notices()
        for shard in list(self._links.values()):
            shard.check_silence()
        self._around.metrics.players.set(sum(shard.players for shard in self._links.values()))
        self._clock.after(SWEEP_MS, self._sweep)

    def _handle_notices(self) -> None:
        for notice, slot, payload in self._relay.take_notices():
            session = self._sessions[slot]
            match notice:
                case Notice.HELLO:
                    session.greet(payload)
                case Notice.BYE:
                    session.quit()
                case Notice.FELL_BEHIND:
                    session.fell_behind()
                case Notice.CAUGHT_UP:
                    session.caught_up()
                case Notice.GONE:
                    self._sessions.pop(slot).gone()
                    self._relay.forget(slot)
                case _:
                    session.refuse(errors.FOR_NOTICE[notice])

    def _link_to(self, address: str) -> ShardLink:
        if address not in self._links:
            taken = {shard.number for shard in self._links.values()}
            shard = self._links[address] = ShardLink(
                next(number for number in range(link.MAX_LINKS) if number not in taken),
                relay=self._relay,
                clock=self._clock,
                metrics=self._around.metrics,
                secret=self._link_secret,
                nonce=self._around.random_bytes(link.NONCE_BYTES),
                read_clients=self._read_clients,
                on_lost=lambda: self._forget_link(address),
            )
            self._dial(address, shard.connected, shard.connection_lost)
        return self._links[address]

    def _forget_link(self, address: str) -> None:
        del self._links[address]
