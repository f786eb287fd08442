"""The board as one seat may see it. Everything else that a seat is told is worked out from this."""

from functools import lru_cache

from protocol import isles as wire
from shard.games.isles.content import Content
from shard.games.isles.rules.combat import castle_defence
from shard.games.isles.rules.goods import artifact_yield, current_yield, total
from shard.games.isles.rules.sight import is_stealthy, is_veiled, regions_in_sight, regions_sensed
from shard.games.isles.rules.state import STRIDE, Army, Region, Tile, World


def view(content: Content, world: World, seat: int | None) -> wire.Board:
    player = None if seat is None else world.players[seat]
    in_sight: set[int] = set()
    armies = []
    if world.ending:
        in_sight = set(world.roads)
        armies = [_army(content, world, army, army.side == seat, False) for army in world.armies.values()]
    elif seat is not None:
        in_sight = regions_in_sight(content, world, seat)
        armies = _armies_seen(content, world, seat, in_sight)
    known = (player.memory if player else {}) | {index: world.regions[index] for index in in_sight}
    regions = [_region(content, world, known[index], index in in_sight, seat) for index in sorted(known)]
    bridges = [bridge for bridge in world.bridges if bridge[0] in known or bridge[1] in known]
    frontier = [world.regions[end] for end in sorted({end for b in bridges for end in b[:2]} - known.keys())]
    from_artifacts = {} if seat is None else artifact_yield(content, world, seat)
    return wire.Board(
        turn=world.turn,
        seat=seat,
        is_winter=world.is_winter,
        purse=player.purse if player else {},
        income=total([from_artifacts, *(region.income for region in regions)]),
        cooldowns=_cooldowns(content, world, seat),
        regions=regions,
        frontier=[wire.Frontier(id=region.id, q=region.q, r=region.r) for region in frontier],
        bridges=[_bridge(bridge) for bridge in bridges],
        armies=sorted(armies, key=lambda army: army.id),
        report=player.report if player else [],
        ending=world.ending,
    )


def owner_of(side: int) -> int | None:
    return side if side >= 0 else None


def _cooldowns(content: Content, world: World, seat: int | None) -> dict[str, int]:
    if seat is None:
        return {}
    player = world.players[seat]
    sphere = content.races[player.race].sphere
    return {
        key: player.cooldowns.get(key, 0) for key, spell in content.spells.items() if spell.sphere == sphere
    }


def _armies_seen(content: Content, world: World, seat: int, in_sight: set[int]) -> list[wire.Army]:
    sensed = regions_sensed(content, world, seat)
    seen = []
    for army in world.armies.values():
        perks = army.perks(content)
        if army.side == seat:
            seen.append(_army(content, world, army, True, False))
        elif (army.at in in_sight or army.to in in_sight) and not is_stealthy(world, army, perks):
            seen.append(_army(content, world, army, False, is_veiled(world, army, perks)))
        elif ends := [end for end in (army.at, army.to) if end is not None and end in sensed]:
            seen.append(wire.Army(id=army.id, owner=owner_of(army.side), race=None, at=ends[0]))
    return seen


def _army(content: Content, world: World, army: Army, is_own: bool, is_hidden: bool) -> wire.Army:
    strength = _strength(army.health, army.max_health, army.attack, army.initiative, army.level, army.xp)
    return wire.Army(
        id=army.id,
        owner=owner_of(army.side),
        race=army.race,
        at=army.at,
        to=army.to,
        progress=0 if army.to is None else army.progress * 100 // (world.roads[army.at][army.to] * STRIDE),
        strength=None if is_hidden else strength,
        artifacts=[] if is_hidden else list(army.artifacts),
        effects=_effects(content, army.effects),
        power_in=army.power_in if is_own else 0,
    )


def _region(content: Content, world: World, region: Region, in_sight: bool, seat: int | None) -> wire.Region:
    is_own = in_sight and region.side == seat
    return wire.Region(
        id=region.id,
        name=region.name,
        isle=region.isle,
        q=region.q,
        r=region.r,
        in_sight=in_sight,
        land=region.land,
        tiles=_tiles(region.tiles),
        node=region.node,
        race=region.race,
        owner=owner_of(region.side),
        level=region.level,
        defence=castle_defence(content, region),
        works=region.works,
        artifacts=list(region.artifacts),
        effects=_effects(content, region.effects),
        income=current_yield(content, region, world.is_winter) if is_own else {},
        recruit_in=region.recruit_in if is_own else 0,
        upgrade_in=region.upgrade_in if is_own else 0,
    )


def _effects(content: Content, effects: dict[str, int]) -> list[wire.Effect]:
    return [
        wire.Effect(name=kind.name, text=kind.fill_in(kind.text), turns=turns, is_ill=kind.is_ill, key=key)
        for key, turns in effects.items()
        for kind in [content.effects[key]]
    ]


@lru_cache(maxsize=512)
def _tiles(tiles: tuple[Tile, ...]) -> list[wire.Tile]:
    return [wire.Tile(q=q, r=r, height=height, feature=feature) for q, r, height, feature in tiles]


@lru_cache(maxsize=512)
def _bridge(bridge: tuple[int, int, int]) -> wire.Bridge:
    return wire.Bridge(ends=bridge[:2], length=bridge[2])


@lru_cache(maxsize=512)
def _strength(health: int, most: int, attack: int, initiative: int, level: int, xp: int) -> wire.Strength:
    return wire.Strength(
        health=health, max_health=most, attack=attack, initiative=initiative, level=level, xp=xp
    )
