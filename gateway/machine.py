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
from store import ownership
from store.accounts import Destination
from store.asking import Store
from store.clock import Clock
from store.errors import Refused
from store.ownership import Fence

# Logins must go on when no shard is asking for commands.
IDLE_READ_MS = 125
SWEEP_MS = 1000
LINK_CHECK_MS = 400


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
        random_bytes: Callable[[int], bytes],
        metrics: GatewayMetrics,
    ) -> None:
        self._relay = relay
        self._clock = clock
        self._dial = dial
        self._around = Surroundings(relay, clock, store, metrics, random_bytes, self._link_to, delivery)
        self._sessions: dict[int, Session] = {}
        self._links: dict[Fence, ShardLink] = {}
        self._read_ms = clock.now_ms()
        self._read_when_idle()
        self._sweep()
        self._check_links()

    def add_client(self, add_to_relay: Callable[[], int], address: str | None = None) -> int:
        """Start a session for the connection that `add_to_relay` adds. The relay must not be full.

        `address` is what the limits by address count it under, or None if they spare it.
        """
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
        self._around.metrics.players.set(sum(shard.players for shard in self._links.values()))
        self._clock.after(SWEEP_MS, self._sweep)

    def _check_links(self) -> None:
        for fence, shard in list(self._links.items()):
            if shard.check_silence():
                self._close_if_fenced(fence, shard)
        self._clock.after(LINK_CHECK_MS, self._check_links)

    def _close_if_fenced(self, fence: Fence, shard: ShardLink) -> None:
        # A frozen shard keeps its sockets open, and one that is only slow must not lose its players.
        def on_answer(answer: Refused | None) -> None:
            if isinstance(answer, Refused):
                shard.close()

        self._around.store.ask(ownership.check_fence(fence), on_answer, lambda _: False)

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

    def _link_to(self, destination: Destination) -> ShardLink:
        fence = destination.shard
        if fence not in self._links:
            taken = {shard.number for shard in self._links.values()}
            shard = self._links[fence] = ShardLink(
                next(number for number in range(link.MAX_LINKS) if number not in taken),
                relay=self._relay,
                clock=self._clock,
                metrics=self._around.metrics,
                secret=destination.link_secret,
                nonce=self._around.random_bytes(link.NONCE_BYTES),
                read_clients=self._read_clients,
                on_lost=lambda: self._forget_link(fence),
            )
            self._dial(destination.address, shard.connected, shard.connection_lost)
        return self._links[fence]

    def _forget_link(self, fence: Fence) -> None:
        del self._links[fence]
