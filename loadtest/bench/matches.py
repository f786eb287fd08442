"""Open matches of Isles of Drought, to run beside a benchmark. Each has one person and three computers."""

import asyncio

import redis

from clients.python_bot import isles
from loadtest.world import ThrowawayWorld
from protocol.isles import NAME
from shard.games.isles.records import StoredCard
from store.keys import KEY_PREFIX, LISTINGS

SEATS = 4
# Within what one account may host in a burst.
MATCHES_PER_HOST = 10
HOSTS_AT_ONCE = 25


def open_matches(world: ThrowawayWorld, count: int, turn_s: int) -> None:
    """The hosts then leave, so every turn ends at its deadline."""

    async def host(first: int, slots: asyncio.Semaphore) -> None:
        async with slots, isles.connect(world.url, name=f"Host {first}") as bot:
            races = [race.key for race in bot.view.catalog.races if race.sphere] if bot.view.catalog else []
            for number in range(first, min(count, first + MATCHES_PER_HOST)):
                settings = isles.Settings(seats=SEATS, turn_s=turn_s)
                await bot.host(f"Match {number}", races[number % len(races)], settings)
                await bot.start()

    async def host_all() -> None:
        slots = asyncio.Semaphore(HOSTS_AT_ONCE)
        await asyncio.gather(*(host(first, slots) for first in range(0, count, MATCHES_PER_HOST)))

    asyncio.run(host_all())


def count_turns(client: redis.Redis) -> int:
    cards: list[bytes] = client.hvals(f"{KEY_PREFIX}game:{NAME}:{LISTINGS}")  # type: ignore[assignment]
    return sum(StoredCard.decode(card).card.turn for card in cards)
