"""`Land`, the interface of a generator, and the chunks that it makes. All positions are world tiles."""

from collections.abc import Iterator
from dataclasses import dataclass
from typing import NamedTuple, Protocol

from protocol.greed import Kind, pack_place
from shard.games.greed.content import Content
from shard.games.greed.content.blueprints import Blueprint, credits_in, of_enemy, of_loot
from shard.games.greed.worldgen.carrier_routes import Route
from shard.games.greed.worldgen.geometry import Box


@dataclass(frozen=True)
class UnitSpawn:
    """A hostile unit. It respawns `rebuild_s` after it has gone, or never if that is 0."""

    x: int
    y: int
    enemy: str
    level: int
    rebuild_s: int = 0


@dataclass(frozen=True)
class CacheSpawn:
    """A pile of loot for whoever comes first."""

    x: int
    y: int
    loot: str
    level: int
    rebuild_s: int = 0


@dataclass(frozen=True)
class TriggerSpawn:
    """A trigger, which blocks its tile. `level` is that of a shop's or a chest's units.

    A switch removes the doors within 24 tiles that have the same `goal`, and a door shuts again after its
    `rebuild_s`. A teleporter leads to its `goal`, or without one to each such teleporter that the player
    has touched.
    """

    x: int
    y: int
    trigger: str
    level: int = 1
    goal: tuple[int, int] | None = None
    rebuild_s: int = 0
    name: str = ""
    """Only one in `ChunkPlan.added` can have a name of its own."""

    def fields(self) -> dict[str, int | str | None]:
        goal = pack_place(*self.goal) if self.goal else 0
        return {"kind": Kind.TRIGGER, "trigger": self.trigger, "level": self.level, "goal": goal}


Spawn = UnitSpawn | CacheSpawn | TriggerSpawn


@dataclass(frozen=True)
class ChunkPlan:
    """32x32 tiles, row by row, as positions in `Content.tiles`. Tiles outside the world are solid."""

    tiles: bytes
    heights: bytes
    units: tuple[UnitSpawn, ...]
    triggers: tuple[TriggerSpawn, ...]
    caches: tuple[CacheSpawn, ...] = ()
    added: tuple[TriggerSpawn, ...] = ()
    """The triggers of additions.toml, which a stored chunk may lack. They are not among the blueprints."""

    def blueprints(self, content: Content) -> Iterator[Blueprint]:
        for trigger in self.triggers:
            yield 0, trigger.fields() | _spawner(trigger)
        for unit in self.units:
            yield from of_enemy(content, unit.enemy, unit.level, **_spawner(unit))
        for cache in self.caches:
            credits = credits_in(content, cache.loot, cache.level)
            yield 0, {"kind": Kind.LOOT, "credits": credits, **_spawner(cache)}
            yield from of_loot(content, cache.loot, cache.level, 1)


def _spawner(spawn: Spawn) -> dict[str, int]:
    return {"post": pack_place(spawn.x, spawn.y), "rebuild_s": spawn.rebuild_s}


class HoldingSite(NamedTuple):
    """A site that can be claimed. Its flag stands at x and y."""

    key: str
    """Of its row in `Content.sites`."""
    name: str
    x: int
    y: int
    level: int
    box: Box


class VillageInfo(NamedTuple):
    name: str
    x: int
    y: int
    level: int
    region: str


class ScatteredSite(NamedTuple):
    name: str
    box: Box
    level: int


class Land(Protocol):
    def chunk(self, chunk_x: int, chunk_y: int) -> ChunkPlan: ...

    def start_for(self, account: int) -> tuple[int, int]:
        """Where a newcomer begins. Accounts count from 1."""

    def nearest_village(self, x: int, y: int) -> tuple[int, int]:
        """A tile to respawn on after dying at this place."""

    def locate(self, subject: str, x: int, y: int) -> tuple[int, int] | None:
        """The nearest place that has the trigger or the enemy with this key, for a quest to point at."""

    def scattered_sites(self, x: int, y: int) -> list[ScatteredSite]:
        """Those of the zone that this tile is in."""

    def carrier_route(self, number: int) -> Route | None:
        """One of the stretches of road that the great carrier may walk."""

    def place_name(self, x: int, y: int) -> str:
        """The name of the nearest village."""

    def village_at(self, x: int, y: int) -> VillageInfo | None:
        """That of the zone that this tile is in."""

    def holding_sites(self, x: int, y: int) -> list[HoldingSite]:
        """Those of the zone that this tile is in."""
