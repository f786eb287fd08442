"""The gateway: sessions on one side, links to shards on the other, and the relay between them.

Clients are read when a shard is about to step, and otherwise on a slow timer. The state machine is handed its
clock, store, relay, and ways to dial and to hash, and does no I/O of its own.
"""

import logging
from collections.abc import Callable, Collection
from typing import TypeVar

from core_ext.relay.connections import RelayEvent
from core_ext.relay.relay import Relay
from gateway import countdown, errors
from gateway.auth.hashing import HashQueue, Offload
from gateway.auth.login_limits import UNLIMITED, LoginLimits
from gateway.auth.login_queue import LoginQueue
from gateway.context import GatewayContext
from gateway.hold_ups import HoldUps
from gateway.limits import STORE_SILENCE_MS
from gateway.link_client import Dial
from gateway.link_faults import LinkFaults
from gateway.links import ShardLink
from gateway.locator import Locator
from gateway.metrics import GatewayMetrics
from gateway.prober import Prober
from gateway.session import Session
from protocol import link
from protocol.session import Delivery, ProbeReply
from store.accounts import logins
from store.accounts.door import Door
from store.accounts.logins import Destination, EndedLogins
from store.client.client import StoreClient
from store.client.clock import Clock
from store.errors import Refused
from store.world import ownership
from store.world.ownership import Fence

log = logging.getLogger(__name__)

T = TypeVar("T")

# Logins must go on when no shard is asking for commands.
IDLE_READ_MS = 125
SWEEP_MS = 1000
LINK_CHECK_MS = 400
EVICTION_CHECK_MS = 1000


class Gateway:
    def __init__(
        self,
        relay: Relay,
        *,
        clock: Clock,
        store: StoreClient,
        dial: Dial,
        games: Collection[str],
        delivery: Delivery,
        random_bytes: Callable[[int], bytes],
        metrics: GatewayMetrics,
        limits: LoginLimits = UNLIMITED,
        offload: Offload | None = None,
        release: str = "",
        tag: str = "",
    ) -> None:
        """Without `offload`, passwords are hashed on the caller's thread, which suits only a simulation."""
        self._relay = relay
        self._clock = clock
        self._dial = dial
        self._faults = LinkFaults(clock)
        self.hold_ups = HoldUps(clock)
        self.prober = Prober(clock, store, dial, games, random_bytes, self._faults)
        self.tag = tag
        """Tells ops which gateway a balancer has led it to, and tells strangers nothing."""
        self.has_store = True
        """Whether Redis has answered lately. Without it nobody can log in, or change shard."""
        self._store_answered_ms = clock.now_ms()
        metrics.store_up.set(True)
        self._probe_slots: set[int] = set()
        self._context = GatewayContext(
            relay,
            clock,
            store,
            metrics,
            random_bytes,
            self._link_to,
            games,
            delivery,
            limits,
            LoginQueue(clock, metrics.login_queue),
            HashQueue(offload or self._run_inline),
            Locator(store, clock),
            release,
            self.hold_ups,
            self._add_probe,
        )
        self._sessions: dict[int, Session] = {}
        self._links: dict[Fence, ShardLink] = {}
        self._door_state: tuple[int, bool, countdown.Stage | None] = 0, False, None
        self._idle_timer = clock.after(IDLE_READ_MS, self._read_when_idle)
        self._sweep()
        self._check_links()
        self._read_evictions(EndedLogins())

    @property
    def is_full(self) -> bool:
        return self._relay.is_full()

    def add_client(self, add_to_relay: Callable[[], int], address: str | None = None) -> int:
        """Start a session for the connection that `add_to_relay` adds. The relay must not be full.

        `address` is what the limits by address count it under, or None if they spare it.
        """
        self._relay.set_time(int(self._clock.now_ms()))
        slot = add_to_relay()
        self._sessions[slot] = Session(self._context, slot, self._context.limits.quota_of(address))
        return slot

    def stop(self) -> None:
        self._context.logins.close()
        for session in self._sessions.values():
            session.refuse(errors.STOPPING)
        for shard in list(self._links.values()):
            shard.close()

    def _read_clients(self) -> None:
        self._idle_timer.cancel()
        self._idle_timer = self._clock.after(IDLE_READ_MS, self._read_when_idle)
        self._relay.set_time(int(self._clock.now_ms()))
        self._relay.poll()
        self._handle_events()

    def _read_when_idle(self) -> None:
        self._read_clients()
        for shard in list(self._links.values()):
            shard.flush()

    def _sweep(self) -> None:
        self._relay.set_time(int(self._clock.now_ms()))
        self._relay.sweep()
        self._handle_events()
        self._context.metrics.players.set(sum(shard.players for shard in self._links.values()))
        self._context.logins.review()
        for slot in self._probe_slots:
            self._relay.send(slot, ProbeReply(self.tag).encode())
        self._clock.after(SWEEP_MS, self._sweep)

    def _add_probe(self, slot: int) -> None:
        self._probe_slots.add(slot)
        self._relay.send(slot, ProbeReply(self.tag).encode())

    def _check_store(self) -> None:
        has_store = self._clock.now_ms() - self._store_answered_ms < STORE_SILENCE_MS
        if has_store == self.has_store:
            return
        self.has_store = has_store
        self._context.metrics.store_up.set(has_store)
        if has_store:
            log.info("Redis answers again")
        else:
            log.warning("Redis does not answer: nobody can log in here, or move to another shard")

    def _check_links(self) -> None:
        for fence, shard in list(self._links.items()):
            if shard.check_silence():
                self._close_if_fenced(fence, shard)
        self._check_store()
        attached = [(hold_up, shard.players) for shard in self._links.values() if (hold_up := shard.hold_up)]
        self.hold_ups.count(attached, has_store=self.has_store)
        self._clock.after(LINK_CHECK_MS, self._check_links)

    def _close_if_fenced(self, fence: Fence, shard: ShardLink) -> None:
        # A frozen shard keeps its sockets open, and one that is only slow must not lose its players.
        def on_result(result: object) -> None:
            if isinstance(result, Refused):
                shard.close()

        self._context.store.try_once(ownership.check_fence(fence), on_result)

    def _read_evictions(self, after: EndedLogins) -> None:
        def on_result(evictions: EndedLogins | Refused) -> None:
            assert not isinstance(evictions, Refused)
            self._store_answered_ms = self._clock.now_ms()
            if evictions.accounts:
                for session in self._sessions.values():
                    if evictions.has_gap or session.account in evictions.accounts:
                        session.check_login()
            self._watch_door(evictions.door)
            self._clock.after(EVICTION_CHECK_MS, lambda: self._read_evictions(evictions))

        self._context.store.call(logins.read_evictions(after), on_result)

    def _watch_door(self, door: Door) -> None:
        now_s = self._clock.unix_s()
        state = door.number, door.is_closed(now_s), countdown.stage_of(door, now_s)
        if state != self._door_state:
            self._door_state = state
            for session in self._sessions.values():
                session.door_changed(door, now_s)

    def _run_inline(self, work: Callable[[], T], callback: Callable[[T | None], None]) -> None:
        self._clock.after(0, lambda: callback(work()))

    def _handle_events(self) -> None:
        for event, slot, payload in self._relay.take_events():
            session = self._sessions[slot]
            match event:
                case RelayEvent.HELLO:
                    session.handle_hello(payload)
                case RelayEvent.ACCOUNT:
                    session.handle_account_request(payload)
                case RelayEvent.BYE:
                    session.quit()
                case RelayEvent.FELL_BEHIND:
                    session.fell_behind()
                case RelayEvent.CAUGHT_UP:
                    session.caught_up()
                case RelayEvent.GONE:
                    self._sessions.pop(slot).disconnected()
                    self._probe_slots.discard(slot)
                    self._relay.forget(slot)
                case _:
                    session.refuse(errors.FOR_RELAY_EVENT[event])

    def _link_to(self, destination: Destination) -> ShardLink:
        fence = destination.shard
        if fence not in self._links:
            taken = {shard.number for shard in self._links.values()}
            shard = self._links[fence] = ShardLink(
                next(number for number in range(link.MAX_LINKS) if number not in taken),
                destination,
                self._context.random_bytes(link.NONCE_BYTES),
                relay=self._relay,
                clock=self._clock,
                metrics=self._context.metrics,
                faults=self._faults,
                hold_ups=self.hold_ups,
                read_clients=self._read_clients,
                on_tick=self._context.logins.note_tick,
                on_lost=lambda: self._links.pop(fence),
            )
            shard.open(self._dial)
        return self._links[fence]
