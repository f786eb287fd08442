"""The computer's spells and powers. It goes by what each does, so new content needs no new code."""

from collections.abc import Iterator
from typing import Any

from shard.games.isles.computer.context import ComputerContext, might
from shard.games.isles.content.schema import Magic
from shard.games.isles.rules.goods import SPHERES
from shard.games.isles.rules.sight import within_reach
from shard.games.isles.rules.state import NEUTRAL, Army

# A battle that it leads by this much, in percent, is not worth mana.
CERTAIN_WIN = 300
# Mana that it keeps for recruits and battles.
RESERVE = 30

Target = dict[str, Any]


def support_battles(context: ComputerContext) -> None:
    content = context.content
    for own, foes in sorted(context.battles, key=lambda battle: -sum(map(might, battle[1]))):
        if sum(map(might, own)) * 100 > sum(map(might, foes)) * CERTAIN_WIN:
            continue
        strongest, foe = max(own, key=might), max(foes, key=might)
        for army in own:
            power = content.races[army.race].power
            if not army.power_in and (target := _battle_target(context, power, army, foe)) is not None:
                context.order("power", army=army.id, **target)
        if foe.side != NEUTRAL:
            for key, spell in _ready_spells(context):
                if (target := _battle_target(context, spell, strongest, foe)) is not None:
                    context.order("spell", spell=key, **target)


def spend_spare_mana(context: ComputerContext) -> None:
    for army in context.known.own:
        power = context.content.races[army.race].power
        if army.power_in or ("power", army.id) in context.draft.entries:
            continue
        if power.finds_mana or power.gold or power.cleanses or _has_spare(context, power):
            any(
                context.order("power", army=army.id, **target)
                for target in _peacetime_targets(context, power, army)
            )
    for key, spell in _ready_spells(context):
        if _has_spare(context, spell):
            any(
                context.order("spell", spell=key, **target)
                for target in _peacetime_targets(context, spell, None)
            )


def _has_spare(context: ComputerContext, magic: Magic) -> bool:
    return sum(context.draft.left[sphere] for sphere in SPHERES) >= RESERVE + 2 * magic.mana


def _ready_spells(context: ComputerContext) -> list[tuple[str, Magic]]:
    return [
        (key, context.content.spells[key])
        for key, turns in context.known.board.cooldowns.items()
        if not turns and ("spell", key) not in context.draft.entries
    ]


def _battle_target(context: ComputerContext, magic: Magic, friend: Army, foe: Army) -> Target | None:
    content = context.content
    if magic.on in ("foe", "undead"):
        weakens = magic.foe_effect and content.effects[magic.foe_effect].attack_percent
        return {"target": foe.id} if magic.damage or weakens else None
    if magic.on == "castle":
        return {"castle": foe.at} if magic.damage and foe.to is None and foe.at != friend.at else None
    if magic.on == "home":
        return {} if magic.builds_works and foe.to == friend.at else None
    helps = 0 < magic.heal <= friend.max_health - friend.health
    if magic.friend_effect and magic.friend_effect not in friend.effects:
        effect, race = content.effects[magic.friend_effect], content.races.get(foe.race)
        helps = bool(
            effect.attack_percent
            or effect.defence
            or (effect.smite_percent and (race is None or race.sphere == "red"))
            or (effect.bridge_attack_percent and foe.to is not None and _is_marching(context, friend))
        )
    if not helps:
        return None
    return {} if magic.on == "self" else {"target": friend.id}


def _is_marching(context: ComputerContext, army: Army) -> bool:
    entry = context.draft.entries.get(("action", army.id))
    return army.to is not None or (entry is not None and entry[0].kind == "move")


def _has_far_to_go(context: ComputerContext, army: Army) -> bool:
    entry = context.draft.entries.get(("action", army.id))
    return entry is not None and entry[1].turns > 1


def _peacetime_targets(context: ComputerContext, magic: Magic, user: Army | None) -> Iterator[Target]:
    """Uses outside a battle, best first."""
    known, effects = context.known, context.content.effects
    if magic.on in ("foe", "undead"):
        reach = within_reach(known.roads, user.at, user.to) if user else known.roads
        hinders = magic.foe_effect and not effects[magic.foe_effect].attack_percent
        for foe in sorted(known.foes, key=might, reverse=True):
            is_coming = foe.to in context.threats
            is_worth_it = (magic.damage and foe.side != NEUTRAL) or (hinders and is_coming)
            if is_worth_it and (foe.at in reach or foe.to in reach):
                yield {"target": foe.id}
    elif magic.on == "friend":
        for army in known.own:
            if 0 < magic.heal <= army.max_health - army.health:
                yield {"target": army.id}
    elif magic.on == "castle":
        yield from ({"castle": region} for region in _regions_for(context, magic, user is None))
    elif user and _is_useful(context, magic, user):
        yield {}


def _is_useful(context: ComputerContext, power: Magic, user: Army) -> bool:
    effects = context.content.effects
    if power.cleanses:
        reach = within_reach(context.known.roads, user.at, user.to)
        return any(
            effects[key].is_ill for army in context.known.own if army.at in reach for key in army.effects
        )
    if power.friend_effect:
        effect = effects[power.friend_effect]
        hurries = effect.speed_percent > 0 and _has_far_to_go(context, user)
        return hurries or (effect.invisible and user.at in context.threats)
    return not power.builds_works or user.at in context.threats


def _regions_for(context: ComputerContext, magic: Magic, is_spell: bool) -> list[int]:
    known = context.known
    if magic.damage or magic.sink_percent or magic.levels_lost:
        return [
            region.id
            for region in known.board.regions
            if region.in_sight
            and region.owner not in (None, known.seat)
            and (
                (magic.damage and known.foes_at(region.id))
                or (magic.levels_lost and region.level > 1)
                or (magic.sink_percent == 100 and region.id in known.standing and region.tiles)
            )
        ]
    if magic.friend_effect:
        return [army.at for army in known.own if army.to is None and _has_far_to_go(context, army)]
    castles = sorted(known.castles, key=lambda castle: -castle.income.get("gold", 0)) if is_spell else []
    if magic.raises:
        # It never pays, so it is only for land that an enemy could sink, from gold that has no other use.
        is_rich = context.draft.left["gold"] >= 150
        return [
            c.id
            for c in castles
            if is_rich and c.id in context.threats and any(t.height == 1 for t in c.tiles)
        ]
    return [castle.id for castle in castles if castle.land != magic.land and not castle.effects]
