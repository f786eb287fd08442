"""The asyncio shell around a shard."""

import asyncio
import secrets
import socket
from collections.abc import Callable

from prometheus_client import CollectorRegistry

from protocol.link_adapter import LinkAdapter
from shard.game import Game
from shard.machine import Shard, Timing
from shard.metrics import ShardMetrics
from store.asking import Store
from store.clock import LoopClock
from store.errors import Refused, StoreError
from store.ownership import Fence
from store.world import World


class ShardService:
    """Ticks from the moment it is made. `ended` is done once it has stopped, or has been fenced."""

    def __init__(
        self,
        game: Game,
        store: Store,
        world: World,
        fence: Fence,
        timing: Timing,
        registry: CollectorRegistry,
    ) -> None:
        self.ended: asyncio.Future[None] = asyncio.get_running_loop().create_future()
        self._shard = Shard(
            game,
            clock=LoopClock(),
            store=store,
            fence=fence,
            timing=timing,
            link_secret=world.link_secret,
            random_bytes=secrets.token_bytes,
            metrics=ShardMetrics(registry),
            on_end=self._on_end,
        )

    async def listen(self, listening: socket.socket, on_crash: Callable[[Exception], None]) -> asyncio.Server:
        return await asyncio.get_running_loop().create_server(
            lambda: LinkAdapter(self._shard.connect, on_crash), sock=listening
        )

    def stop(self) -> None:
        self._shard.stop()

    def _on_end(self, refusal: Refused | None) -> None:
        if refusal is None:
            self.ended.set_result(None)
        else:
            self.ended.set_exception(
                StoreError(
                    f"this shard has lost its world to a newer shard, or to a reset of Redis ({refusal})"
                )
            )
