"""What a throwaway world has saved, read from a snapshot and audited."""

import contextlib
from collections.abc import Mapping, Sequence, Set
from dataclasses import dataclass
from typing import Any

from protocol.greed import NAME
from shard.games.greed.content import load_content
from shard.games.greed.tools.audit import ASSETS, Problem, audit
from shard.games.greed.worldgen.world_plan import WorldPlan
from store.backup.snapshot import open_snapshot
from store.client.connections import BlockingConnection
from store.local.redis_program import find_redis
from store.world import identity
from store.world.reader import WorldReader


@dataclass(frozen=True)
class Stored:
    entities: Mapping[int, Mapping[str, Any]]
    problems: Sequence[Problem]
    surplus: Mapping[str, int]
    """The units and credits that exist, less those that the ledger accounts for."""
    off_land: Set[int] = frozenset()
    """The entities that are offline or in an inbox."""


def read_stored(redis_url: str) -> Stored:
    with (
        contextlib.closing(BlockingConnection(redis_url)) as live,
        open_snapshot(live.client, find_redis(lambda _: None)) as copy,
    ):
        inventory = WorldReader(copy.client, NAME)
        found = audit(inventory, WorldPlan.decode(copy.call(identity.read_game(NAME))), load_content())
        ledger = inventory.ledger()
    return Stored(
        {holding.entity["id"]: holding.entity for holding in found.holdings},
        found.problems,
        {
            asset: found.counts[asset]
            - ledger.get(f"{asset}.created", 0)
            + ledger.get(f"{asset}.destroyed", 0)
            for asset in ASSETS
        },
        {holding.entity["id"] for holding in found.holdings if holding.place != "land"},
    )
