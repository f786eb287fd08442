"""A shard: one incarnation after another. One that is fenced drops all it holds, and rejoins.

So does one whose content has been replaced, but the next inherits its zones, and recovers them as after a
crash. An incarnation therefore plays by one content, and its links carry one catalog.
"""

import logging
from collections.abc import Callable
from dataclasses import dataclass

from protocol.link import LinkReceiver, LinkTransport
from shard.context import ShardContext
from shard.game import ContentProvider, Game
from shard.tick import TickLoop
from store.errors import Refused, StoreError
from store.world import content, identity, ownership
from store.world.content import ContentVersion
from store.world.identity import World
from store.world.ownership import Fence

log = logging.getLogger(__name__)

NONCE_BYTES = 8


@dataclass(frozen=True)
class ShardIdentity:
    game: str
    game_settings: bytes
    id: str
    address: str
    """Where gateways reach it."""
    build: str = ""
    """Names its code. What has crashed other code is not held against this."""


class _ClosedLink:
    """A link that came between two incarnations."""

    def data_received(self, data: bytes) -> None: ...

    def connection_lost(self) -> None: ...


class Shard:
    def __init__(
        self,
        identity: ShardIdentity,
        make_game: Callable[[], Game],
        context: ShardContext,
        content_provider: ContentProvider | None = None,
    ) -> None:
        self._identity = identity
        self._make_game = make_game
        self._context = context
        self._content = content_provider
        self._predecessor: Fence | None = None
        self._loop: TickLoop | None = None
        self._has_joined = False
        self._on_drained: Callable[[], None] | None = None
        self._join()

    @property
    def not_ready_reason(self) -> str | None:
        """Why it is not ready for players: "joining", "draining" or "paused". Any thread may ask."""
        if self._on_drained is not None:
            return "draining"
        loop = self._loop
        return "joining" if loop is None else loop.not_ready_reason

    def connect(self, transport: LinkTransport) -> LinkReceiver:
        if self._loop is None:
            transport.abort()
            return _ClosedLink()
        return self._loop.connect(transport)

    def drain(self, on_drained: Callable[[], None]) -> None:
        """Hand every zone to the peers, and leave the world."""
        self._on_drained = on_drained
        if self._loop is not None:
            self._loop.drain()

    def _join(self) -> None:
        # A predecessor's zones are drained by its successor.
        if self._on_drained is not None and self._predecessor is None:
            self._on_drained()
        else:
            self._context.store.call(identity.open_world(), self._open_game)

    def _open_game(self, opened: World | Refused) -> None:
        if isinstance(opened, Refused):
            raise opened
        me = self._identity
        # Redis may have been rolled back to before the game was opened.
        self._context.store.call(identity.open_game(me.game, me.game_settings), self._check_settings)
        if (content_provider := self._content) is None:
            self._register(opened)
            return

        def adopt(stored: ContentVersion | Refused) -> None:
            if isinstance(stored, Refused):
                raise stored
            if stored.digest != content_provider.version.digest:
                log.info("switching from content %s to %s", content_provider.version.digest, stored.digest)
                content_provider.adopt(stored)
                self._context.metrics.content_reloads.inc()
            self._register(opened)

        self._context.store.call(content.open_content(me.game, content_provider.version), adopt)

    def _check_settings(self, stored: bytes | Refused) -> None:
        if stored != self._identity.game_settings:
            raise StoreError("this Redis now holds another world than the one that the shard started in")

    def _register(self, opened: World) -> None:
        me, nonce = self._identity, self._context.random_bytes(NONCE_BYTES).hex()
        self._context.store.call(
            ownership.register(
                me.game, opened.epoch, me.id, me.address, nonce, restarted=not self._has_joined
            ),
            lambda fence: self._inherit(opened, fence),
        )

    def _inherit(self, opened: World, fence: Fence | Refused) -> None:
        if isinstance(fence, Refused):
            self._join()
            return
        self._has_joined = True
        predecessor, self._predecessor = self._predecessor, None
        # After a rollback, the predecessor's number may be another shard's.
        if predecessor is None or predecessor.epoch != fence.epoch:
            self._context.metrics.incarnations.inc()
            self._start(opened, fence)
        else:
            self._context.store.call(
                ownership.replace_incarnation(fence, predecessor), lambda _: self._start(opened, fence)
            )

    def _start(self, opened: World, fence: Fence) -> None:
        log.info("joined the world as incarnation %s, at %s", fence.incarnation, self._identity.address)
        if self._content:
            self._context.metrics.content.info({"hash": self._content.version.digest})
        self._loop = TickLoop(
            self._make_game(),
            self._context,
            shard_id=self._identity.id,
            fence=fence,
            content=self._content.version.digest if self._content else None,
            build=self._identity.build,
            link_secret=opened.link_secret,
            on_end=lambda refusal: self._ended(fence, refusal),
        )
        if self._on_drained is not None:
            self._loop.drain()

    def _ended(self, fence: Fence, refusal: Refused | None) -> None:
        self._loop = None
        if refusal is not None and refusal.reason == content.STALE:
            self._predecessor = fence
            self._join()
            return
        if refusal is not None:
            log.warning(
                "incarnation %s is over (%s): its zones are no longer this shard's; joining again",
                fence.incarnation,
                refusal.reason,
            )
        self._context.store.call(ownership.retire(fence), lambda _: self._join())
