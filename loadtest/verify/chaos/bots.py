"""All the bots of a fault run, kept around one corner but for detours. A few fight over a flag."""

import asyncio
import contextlib
import random
import secrets
import time
from collections.abc import AsyncIterator, Callable

from clients.python_bot import Bot, connect
from clients.python_bot.navigation import Place
from loadtest.errors import LoadError
from loadtest.limits import MAX_UNCONFIRMED
from loadtest.verify.chaos.bot import BotRecord, ChaosBot
from loadtest.verify.chaos.cluster import Cluster
from loadtest.verify.chaos.findings import Finding
from loadtest.verify.chaos.places import WALK_RADIUS
from loadtest.verify.chaos.process import wait_until
from protocol.greed import NAME
from shard.games.greed.messages import Gift, PlayerMessage
from shard.grid.messages import Body, Teleport
from store.accounts import mailboxes
from store.errors import Refused, Unavailable

BOTS = 18
STRAY_RADIUS = 14
DETOUR_RADIUS = 8
TELEPORT_S = 0.5
DETOUR_S = 6
DETOUR_CHANCE = 0.4
RAIDERS = 4
RAID_CHANCE = 0.8
RECRUITS = Gift(receipt="chaos", base="buggy", turret="machine_gun", count=2)
# Far beyond any recovery, so that only a bot that is stuck for good meets it.
RECOVERY_LIMIT_S = 45


class BotGroup:
    def __init__(self, players: list[ChaosBot], cluster: Cluster, rng: random.Random) -> None:
        self.players = players
        self._cluster = cluster
        self._rng = rng

    def findings(self) -> list[Finding]:
        return [finding for player in self.players for finding in player.findings]

    def records(self) -> list[BotRecord]:
        return [player.record() for player in self.players]

    def play_at(self, corner: Place) -> None:
        for player in self.players:
            player.corner, player.is_paused = corner, False

    async def pause(self) -> list[Finding]:
        for player in self.players:
            player.is_paused = True
        return await self._wait(lambda player: player.bot.connected and not player.unconfirmed)

    async def play_again(self) -> list[Finding]:
        """Wait until each bot has taken a new turn and had it confirmed, or is told to wait for a repair."""
        now = time.monotonic()
        awaits_repair = bool(self._cluster.corruption.flips)
        return await self._wait(
            lambda player: player.confirmed_since >= now or (awaits_repair and player.is_locked_out)
        )

    async def send_on_detours(self, places: list[Place], flag: Place) -> None:
        while True:
            for player in self.players:
                player.detour = self._rng.choice(places) if self._rng.random() < DETOUR_CHANCE else None
            for player in self.players[:RAIDERS]:
                if self._rng.random() < RAID_CHANCE:
                    player.detour = flag
                    if not player.is_paused:
                        await self._post(player, PlayerMessage(gift=RECRUITS))
            await asyncio.sleep(DETOUR_S)

    async def teleport_strays(self) -> None:
        """A mech starts in a village, and respawns in one after each death."""
        while True:
            for player in self.players:
                if _has_strayed(player) and player.bot.connected and not player.is_paused:
                    x, y = (at + self._rng.randrange(-WALK_RADIUS, WALK_RADIUS) for at in player.corner)
                    x, y = player.detour or (x, y)
                    await self._post(player, Teleport(x=x, y=y, receipt=secrets.token_hex(8)))
            await asyncio.sleep(TELEPORT_S)

    async def _post(self, player: ChaosBot, body: Body) -> None:
        with contextlib.suppress(Unavailable, Refused):
            await self._cluster.call(mailboxes.post_to_player(NAME, player.name, body.encode()))

    async def _wait(self, is_done: Callable[[ChaosBot], bool]) -> list[Finding]:
        def waiting() -> list[ChaosBot]:
            return [player for player in self.players if not (is_done(player) or player.findings)]

        await wait_until(lambda: not waiting(), RECOVERY_LIMIT_S)
        return [
            Finding("unrecovered", f"{each.name} is still waiting after {RECOVERY_LIMIT_S} s ({_why(each)})")
            for each in waiting()
        ]


def _has_strayed(player: ChaosBot) -> bool:
    me, (x, y) = player.bot.me, player.spot
    return max(abs(me.x - x), abs(me.y - y)) > (DETOUR_RADIUS if player.detour else STRAY_RADIUS)


def _why(player: ChaosBot) -> str:
    if player.is_locked_out:
        return "it is told that it is damaged"
    return player.bot.pause or ("it has been told nothing" if player.bot.connected else "it is not attached")


@contextlib.asynccontextmanager
async def connected_bots(
    cluster: Cluster, corner: Place, detours: list[Place], flag: Place, rng: random.Random
) -> AsyncIterator[BotGroup]:
    urls = [proxy.url("tcp") for proxy in cluster.client_proxies]
    async with contextlib.AsyncExitStack() as cleanup:

        async def join(number: int, seed: float) -> ChaosBot:
            name = f"Bot {number}"
            bot = await cleanup.enter_async_context(connect(urls[number % len(urls)], name=name))
            return ChaosBot(name, bot, cluster, corner, random.Random(seed))

        async def log_in(token: str) -> Bot:
            return await cleanup.enter_async_context(connect(urls[0], token=token))

        try:
            players = await asyncio.gather(*(join(number, rng.random()) for number in range(BOTS)))
        except OSError as error:
            raise LoadError(f"a bot could not join: {error}") from error
        bots = BotGroup(players, cluster, random.Random(rng.random()))
        tasks = [
            asyncio.create_task(bots.send_on_detours(detours, flag)),
            asyncio.create_task(bots.teleport_strays()),
        ]
        for player in players:
            tasks.append(asyncio.create_task(player.come_back_after_lockouts(log_in)))
            tasks += [asyncio.create_task(player.play()) for _ in range(rng.randint(1, MAX_UNCONFIRMED))]
        try:
            yield bots
        finally:
            for task in tasks:
                task.cancel()
            for outcome in await asyncio.gather(*tasks, return_exceptions=True):
                if isinstance(outcome, Exception):
                    raise outcome
