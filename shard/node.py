"""A shard's process: one incarnation after another. One that is fenced drops all it holds, and rejoins."""

import logging
from collections.abc import Callable
from dataclasses import dataclass

from protocol.link import Peer, Wire
from shard.game import Game
from shard.machine import Shard
from shard.metrics import ShardMetrics
from shard.timing import Timing
from store import ownership, world
from store.asking import Store
from store.clock import Clock
from store.errors import Refused
from store.ownership import Fence
from store.world import World

log = logging.getLogger(__name__)

NONCE_BYTES = 8


@dataclass(frozen=True)
class Identity:
    game: str
    game_settings: bytes
    id: str
    address: str
    """Where gateways reach it."""


class _Unanswered:
    """A link that came between two incarnations."""

    def data_received(self, data: bytes) -> None: ...

    def connection_lost(self) -> None: ...


class Node:
    def __init__(
        self,
        identity: Identity,
        make_game: Callable[[], Game],
        *,
        clock: Clock,
        store: Store,
        timing: Timing,
        random_bytes: Callable[[int], bytes],
        metrics: ShardMetrics,
    ) -> None:
        self._identity = identity
        self._make_game = make_game
        self._clock = clock
        self._store = store
        self._timing = timing
        self._random_bytes = random_bytes
        self._metrics = metrics
        self._shard: Shard | None = None
        self._has_joined = False
        self._on_drained: Callable[[], None] | None = None
        self._join()

    @property
    def hindrance(self) -> str | None:
        """Why it is not ready for players: "joining", "draining" or "paused". Any thread may ask."""
        if self._on_drained is not None:
            return "draining"
        shard = self._shard
        return "joining" if shard is None else shard.hindrance

    def connect(self, wire: Wire) -> Peer:
        if self._shard is None:
            wire.abort()
            return _Unanswered()
        return self._shard.connect(wire)

    def drain(self, on_drained: Callable[[], None]) -> None:
        """Hand every zone to the peers, and leave the world."""
        self._on_drained = on_drained
        if self._shard is not None:
            self._shard.drain()

    def _join(self) -> None:
        if self._on_drained is not None:
            self._on_drained()
        else:
            self._store.ask(world.open_world(self._random_bytes), self._register)

    def _register(self, opened: World | Refused) -> None:
        if isinstance(opened, Refused):
            raise opened
        me = self._identity
        # Redis may have been rolled back to before the game was opened.
        self._store.ask(world.open_game(me.game, me.game_settings), lambda _: None)
        nonce = self._random_bytes(NONCE_BYTES).hex()
        self._store.ask(
            ownership.register(
                me.game, opened.epoch, me.id, me.address, nonce, restarted=not self._has_joined
            ),
            lambda fence: self._start(opened, fence),
        )

    def _start(self, opened: World, fence: Fence | Refused) -> None:
        if isinstance(fence, Refused):
            self._join()
            return
        self._has_joined = True
        self._metrics.incarnations.inc()
        self._shard = Shard(
            self._make_game(),
            clock=self._clock,
            store=self._store,
            fence=fence,
            timing=self._timing,
            link_secret=opened.link_secret,
            random_bytes=self._random_bytes,
            metrics=self._metrics,
            on_end=lambda refusal: self._ended(fence, refusal),
        )
        if self._on_drained is not None:
            self._shard.drain()

    def _ended(self, fence: Fence, refusal: Refused | None) -> None:
        self._shard = None
        if refusal is not None:
            log.warning("incarnation %s is over (%s); joining again", fence.incarnation, refusal.reason)
        self._store.ask(ownership.retire(fence), lambda _: self._join())
