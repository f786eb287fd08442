"""A new match: the same land, guards and bridges for every seat."""

from collections.abc import Sequence

from protocol.isles import Settings
from protocol.isles.limits import MIN_SEATS
from shard.games.isles.content import Content
from shard.games.isles.rules.armies import create_army, create_guard
from shard.games.isles.rules.dice import Dice
from shard.games.isles.rules.goods import KINDS, LAND_OF, SPHERES
from shard.games.isles.rules.map_layout import Site, lay_out
from shard.games.isles.rules.sight import remember
from shard.games.isles.rules.state import Feature, Player, Region, Tile, World


def new_world(content: Content, settings: Settings, seed: int, races: Sequence[str]) -> World:
    if len(races) != settings.seats or not set(races) <= content.races.keys():
        raise ValueError(f"a match of {settings.seats} seats needs as many playable races, not {list(races)}")
    key = seed.to_bytes(16)
    dice = Dice(key, "map")
    numbers = content.map
    layout = getattr(numbers.sizes, settings.size)[settings.seats - MIN_SEATS]
    sites, bridges = lay_out(numbers, layout, settings.seats, dice)
    world = World(
        settings=settings,
        seed=key,
        players=[Player(race, dict.fromkeys(KINDS, 0) | content.races[race].price) for race in races],
        regions=[],
        bridges=[
            (one, other, numbers.land_bridge if sites[one].isle == sites[other].isle else numbers.sky_bridge)
            for one, other in bridges
        ],
        armies={},
        unfound_artifacts=dice.shuffled(content.artifacts),
        season_in=settings.season_delay + dice.die(),
    )
    names = sorted({start + end for start in numbers.name_starts for end in numbers.name_ends})
    for site, name in zip(sites, dice.shuffled(names), strict=False):
        _add_region(content, world, site, name, dice)
    for seat in range(settings.seats):
        remember(content, world, seat)
    return world


def _add_region(content: Content, world: World, site: Site, name: str, dice: Dice) -> None:
    # Twins roll the same numbers from these, which is what makes the starts fair.
    twin_dice = Dice(world.seed, f"twin {site.twin}")
    seat = site.home_of if site.is_start else None
    race = dice.pick(content.playable) if seat is None else world.players[seat].race
    sphere = content.races[race].sphere
    heights = getattr(content.map.heights, world.settings.height)
    lowest = min(heights) if site.home_of is None else max(min(heights), content.map.home_height)
    top = twin_dice.pick(heights)
    tiles = []
    for q, r in site.tiles:
        feature: Feature | None = None
        if twin_dice.chance(getattr(content.map.feature_percent, world.settings.resources)):
            rift = sphere if site.is_start else dice.pick(SPHERES)
            features: list[Feature] = ["mine", "mine", rift, rift, "ruins"]
            feature = twin_dice.pick(features)
        tiles.append(Tile(q, r, max(lowest, top - twin_dice.chance(30)), feature))
    region = Region(len(world.regions), name, site.isle, *site.hex, LAND_OF[sphere], tuple(tiles), race)
    world.regions.append(region)
    if seat is not None:
        region.side = seat
        create_army(content, world, dice, seat, race, region.id)
    elif site.home_of is not None:
        create_guard(content, world, dice, race, region.id, content.map.home_guard)
    else:
        create_guard(content, world, dice, race, region.id, content.map.wild_guard)
        if site.is_first and world.unfound_artifacts:
            region.artifacts = (world.unfound_artifacts.pop(),)
