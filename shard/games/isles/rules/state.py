"""A match's whole secret state, and its saved form."""

import zlib
from collections.abc import Iterable
from dataclasses import dataclass, field
from functools import cached_property
from typing import Literal, NamedTuple

import msgpack
from pydantic import TypeAdapter

from protocol.isles import Ending, Goods, Happening, Settings, Sphere
from shard.games.isles.content.schema import Content, Land, Perks

# The sides that are not seats.
NEUTRAL, UNDEAD = -1, -2
# What an army covers in a turn at normal speed. A bridge is a whole number of these long.
STRIDE = 100

Feature = Literal["mine", "ruins"] | Sphere


class Tile(NamedTuple):
    q: int
    r: int
    height: int
    feature: Feature | None


@dataclass
class Region:
    id: int
    name: str
    isle: int
    q: int
    r: int
    land: Land
    tiles: tuple[Tile, ...]
    race: str | None
    node: Literal["castle", "tomb", "empty"] = "castle"
    side: int = NEUTRAL
    level: int = 1
    works: int = 0
    artifacts: tuple[str, ...] = ()
    effects: dict[str, int] = field(default_factory=dict)
    """Turns left of each."""
    recruit_in: int = 0
    upgrade_in: int = 0
    deaths: int = 0


@dataclass
class Army:
    id: int
    side: int
    race: str
    at: int
    health: int
    max_health: int
    attack: int
    initiative: int
    level: int = 1
    xp: int = 0
    to: int | None = None
    progress: int = 0
    artifacts: tuple[str, ...] = ()
    effects: dict[str, int] = field(default_factory=dict)
    """Turns left of each, or 0 for roots, which last until it moves."""
    power_in: int = 0
    waited: int = 0
    burned_by: int | None = None
    """The seat that last set it alight."""

    def perks(self, content: Content) -> Perks:
        # Neutral guards have no trait, so that no start is harder than another.
        return content.perks(None if self.side == NEUTRAL else self.race, self.artifacts, tuple(self.effects))


@dataclass
class Player:
    race: str
    purse: Goods
    is_out: bool = False
    cooldowns: dict[str, int] = field(default_factory=dict)
    memory: dict[int, Region] = field(default_factory=dict)
    """Each explored region, as it was last seen."""
    report: list[Happening] = field(default_factory=list)


@dataclass
class World:
    settings: Settings
    seed: bytes
    players: list[Player]
    regions: list[Region]
    bridges: list[tuple[int, int, int]]
    """Two regions, and the turns between them."""
    armies: dict[int, Army]
    unfound_artifacts: list[str]
    season_in: int
    turn: int = 1
    is_winter: bool = False
    deaths: int = 0
    ending: Ending | None = None

    @cached_property
    def roads(self) -> dict[int, dict[int, int]]:
        """From each region, the turns to each neighbour."""
        roads: dict[int, dict[int, int]] = {region.id: {} for region in self.regions}
        for one, other, length in self.bridges:
            roads[one][other] = roads[other][one] = length
        return roads

    def is_out(self, seat: int) -> bool:
        return self.players[seat].is_out

    def armies_at(self, region: int) -> list[Army]:
        return [army for army in self.armies.values() if army.at == region and army.to is None]

    def castles_of(self, seat: int) -> list[Region]:
        return [region for region in self.regions if region.side == seat]

    def encode(self) -> bytes:
        body = msgpack.packb(_WORLD.dump_python(self, exclude_defaults=True))
        return msgpack.packb([zlib.crc32(body), body])

    @staticmethod
    def decode(data: bytes, content: Content) -> "World":
        """Raises ValueError if it is damaged, or names content that does not exist."""
        match msgpack.unpackb(data):
            case [int(checksum), bytes(body)] if zlib.crc32(body) == checksum:
                world = _WORLD.validate_python(msgpack.unpackb(body, strict_map_key=False))
            case _:
                raise ValueError("the saved match is damaged")
        if unknown := _unknown_keys(world, content):
            raise ValueError(f"the saved match names unknown content: {', '.join(sorted(unknown))}")
        return world


_WORLD = TypeAdapter(World)


def standing_by_region(armies: Iterable[Army]) -> dict[int, list[Army]]:
    """Those that are not on a bridge."""
    standing: dict[int, list[Army]] = {}
    for army in armies:
        if army.to is None:
            standing.setdefault(army.at, []).append(army)
    return standing


def _unknown_keys(world: World, content: Content) -> set[str]:
    regions = world.regions + [region for player in world.players for region in player.memory.values()]
    carriers: list[Region | Army] = [*regions, *world.armies.values()]
    races = {player.race for player in world.players} | {region.race for region in regions if region.race}
    races |= {army.race for army in world.armies.values() if army.side != UNDEAD}
    horrors = {army.race for army in world.armies.values() if army.side == UNDEAD}
    artifacts = {key for carrier in carriers for key in carrier.artifacts} | set(world.unfound_artifacts)
    effects = {key for carrier in carriers for key in carrier.effects}
    spells = {key for player in world.players for key in player.cooldowns}
    return (
        (races - content.races.keys())
        | (horrors - content.horrors.keys())
        | (artifacts - content.artifacts.keys())
        | (effects - content.effects.keys())
        | (spells - content.spells.keys())
    )
