"""All the bots of a fault run, kept around one corner but for outings."""

import asyncio
import contextlib
import random
import secrets
import time
from collections.abc import AsyncIterator, Callable

from clients.python_bot import Bot, connect
from loadtest.errors import LoadError
from loadtest.verify.chaos.cluster import Cluster
from loadtest.verify.chaos.corners import WALK_RADIUS, Place
from loadtest.verify.chaos.findings import Finding
from loadtest.verify.chaos.player import Player, Record
from protocol.greed import NAME
from shard.grid.messages import Teleport
from store.accounts import mailboxes
from store.errors import Refused, Unavailable

BOTS = 18
MOST_UNCONFIRMED = 3
STRAY_RADIUS = 14
OUTING_RADIUS = 8
FETCH_S = 0.5
OUTING_S = 6
OUTING_CHANCE = 0.4
POLL_S = 0.02
# Far beyond any recovery, so that only a bot that is stuck for good meets it.
PATIENCE_S = 45


class Crowd:
    def __init__(self, players: list[Player], cluster: Cluster, rng: random.Random) -> None:
        self.players = players
        self._cluster = cluster
        self._rng = rng

    def findings(self) -> list[Finding]:
        return [finding for player in self.players for finding in player.findings]

    def records(self) -> list[Record]:
        return [player.record() for player in self.players]

    def play_at(self, corner: Place) -> None:
        for player in self.players:
            player.corner, player.is_resting = corner, False

    async def rest(self) -> list[Finding]:
        for player in self.players:
            player.is_resting = True
        return await self._wait(lambda player: player.bot.connected and not player.unconfirmed)

    async def play_again(self) -> list[Finding]:
        """Wait until each bot has taken a new turn and had it confirmed, or is told to wait for a repair."""
        now = time.monotonic()
        awaits_repair = bool(self._cluster.damage.flips)
        return await self._wait(
            lambda player: player.answered_since >= now or (awaits_repair and player.is_locked_out)
        )

    async def send_on_outings(self, places: list[Place]) -> None:
        while True:
            for player in self.players:
                player.outing = self._rng.choice(places) if self._rng.random() < OUTING_CHANCE else None
            await asyncio.sleep(OUTING_S)

    async def fetch_strays(self) -> None:
        """A mech starts in a village, and wakes in one after each death."""
        while True:
            for player in self.players:
                if _has_strayed(player) and player.bot.connected and not player.is_resting:
                    x, y = (at + self._rng.randrange(-WALK_RADIUS, WALK_RADIUS) for at in player.corner)
                    x, y = player.outing or (x, y)
                    order = Teleport(x=x, y=y, receipt=secrets.token_hex(8))
                    with contextlib.suppress(Unavailable, Refused):
                        await self._cluster.ask(mailboxes.post_to_player(NAME, player.name, order.encode()))
            await asyncio.sleep(FETCH_S)

    async def _wait(self, is_done: Callable[[Player], bool]) -> list[Finding]:
        with contextlib.suppress(TimeoutError):
            async with asyncio.timeout(PATIENCE_S):
                while not all(is_done(player) or player.findings for player in self.players):
                    await asyncio.sleep(POLL_S)
        return [
            Finding("unrecovered", f"{player.name} is still waiting after {PATIENCE_S} s ({_why(player)})")
            for player in self.players
            if not (is_done(player) or player.findings)
        ]


def _has_strayed(player: Player) -> bool:
    me, (x, y) = player.bot.me, player.spot
    return max(abs(me.x - x), abs(me.y - y)) > (OUTING_RADIUS if player.outing else STRAY_RADIUS)


def _why(player: Player) -> str:
    if player.is_locked_out:
        return "it is told that it is damaged"
    return player.bot.pause or ("it has been told nothing" if player.bot.connected else "it is not attached")


@contextlib.asynccontextmanager
async def gathered(
    cluster: Cluster, corner: Place, outings: list[Place], rng: random.Random
) -> AsyncIterator[Crowd]:
    async with contextlib.AsyncExitStack() as cleanup:

        async def join(number: int, seed: float) -> Player:
            name, url = f"Bot {number}", cluster.entrances[number % len(cluster.entrances)].url("tcp")
            bot = await cleanup.enter_async_context(connect(url, name=name))
            return Player(name, bot, cluster, corner, random.Random(seed))

        async def log_in(token: str) -> Bot:
            return await cleanup.enter_async_context(connect(cluster.entrances[0].url("tcp"), token=token))

        try:
            players = await asyncio.gather(*(join(number, rng.random()) for number in range(BOTS)))
        except OSError as error:
            raise LoadError(f"a bot could not join: {error}") from error
        crowd = Crowd(players, cluster, random.Random(rng.random()))
        tasks = [
            asyncio.create_task(crowd.send_on_outings(outings)),
            asyncio.create_task(crowd.fetch_strays()),
        ]
        for player in players:
            tasks.append(asyncio.create_task(player.come_back_after_lockouts(log_in)))
            tasks += [asyncio.create_task(player.play()) for _ in range(rng.randint(1, MOST_UNCONFIRMED))]
        try:
            yield crowd
        finally:
            for task in tasks:
                task.cancel()
            for outcome in await asyncio.gather(*tasks, return_exceptions=True):
                if isinstance(outcome, Exception):
                    raise outcome
