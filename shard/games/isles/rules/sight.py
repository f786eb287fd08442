"""What a seat can see, and what it remembers."""

from collections.abc import Iterable

from shard.games.isles.content import Content
from shard.games.isles.content.schema import Perks
from shard.games.isles.rules.state import Army, Region, World


def regions_in_sight(content: Content, world: World, seat: int) -> set[int]:
    if not world.settings.fog:
        return set(world.roads)
    seen = set()
    for region in world.castles_of(seat):
        seen.add(region.id)
        if region.race and content.races[region.race].castle.watches:
            seen.update(world.roads[region.id])
    for army in world.armies.values():
        if army.side == seat:
            seen.update(within_reach(world.roads, army.at, army.to))
    return seen


def within_reach(roads: dict[int, dict[int, int]], at: int, to: int | None) -> tuple[int, ...]:
    """The regions that an army sees, and that its power can reach."""
    return (at, *roads[at]) if to is None else (at, to)


def regions_sensed(content: Content, world: World, seat: int) -> set[int]:
    sensed: set[int] = set()
    for army in world.armies.values():
        if army.side == seat and (steps := army.perks(content).sense_range):
            near = set(within_reach(world.roads, army.at, army.to))
            # No further than the frontier, as a client has no place to draw what lies beyond.
            if steps > 1:
                near.update(*[world.roads[region] for region in near])
            sensed |= near
    return sensed


def is_stealthy(world: World, army: Army, perks: Perks) -> bool:
    if army.to is not None:
        return perks.invisible or perks.flies or (perks.snowborn and world.is_winter)
    return perks.invisible or (perks.snowborn and (world.is_winter or world.regions[army.at].land == "snow"))


def is_veiled(world: World, army: Army, perks: Perks) -> bool:
    return perks.veiled_in_forest and army.to is None and world.regions[army.at].land == "forest"


def remember(content: Content, world: World, seat: int, also: Iterable[int] = ()) -> None:
    memory = world.players[seat].memory
    for index in sorted(regions_in_sight(content, world, seat).union(also)):
        seen = world.regions[index]
        memory[index] = Region(
            seen.id, seen.name, seen.isle, seen.q, seen.r, seen.land, seen.tiles, seen.race, seen.node,
            seen.side, seen.level, seen.works, seen.artifacts,
        )  # fmt: skip
