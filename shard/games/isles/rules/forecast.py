"""The odds of an attack, from what can be seen on the bridge and at the castle."""

from collections.abc import Sequence
from dataclasses import replace
from fractions import Fraction
from functools import cache
from itertools import product

from protocol.isles import Forecast, Order, Region
from shard.games.isles.content.schema import Magic
from shard.games.isles.rules.armies import absorb
from shard.games.isles.rules.combat import Combatant, blow, combatant, trade_blows
from shard.games.isles.rules.dice import DIE_FACES
from shard.games.isles.rules.outlook import Outlook
from shard.games.isles.rules.state import Army


def as_ordered(outlook: Outlook, army: Army, orders: Sequence[Order]) -> Army:
    """The army after this turn's merges into it, and with the blessings ordered for it."""
    content = outlook.content
    army = replace(army, effects=dict(army.effects))
    for order in orders:
        magic: Magic | None = None
        if order.kind == "merge" and order.target == army.id and order.army is not None:
            absorb(army, as_ordered(outlook, outlook.armies[order.army], [o for o in orders if o != order]))
        elif order.kind == "power" and order.army == army.id:
            magic = content.races[army.race].power
        elif order.spell and order.target == army.id:
            magic = content.spells[order.spell]
        if magic and magic.on in ("self", "friend"):
            army.health = min(army.max_health, army.health + magic.heal)
            if magic.friend_effect:
                army.effects[magic.friend_effect] = magic.turns
    return army


def forecast(outlook: Outlook, army: Army, region: int, turns: int) -> Forecast:
    """For this army alone, arriving in so many turns."""
    content, castle = outlook.content, outlook.regions.get(region)
    duels = [
        *_duels(outlook, army, outlook.oncoming(army, region), None, 1),
        *_duels(outlook, army, outlook.foes_at(region), castle, turns),
    ]
    odds = {army.health: Fraction(1)}
    for attacker, defender, foe, ground in duels:
        dealt, taken = blow(content, attacker, defender, ground), blow(content, defender, attacker, ground)
        first = _first_strike_odds(attacker.initiative - defender.initiative, outlook.settings.dice)
        after: dict[int, Fraction] = {}
        for health, chance in odds.items():
            if_first = trade_blows(health, dealt, foe.health, taken)[0]
            if_second = trade_blows(foe.health, taken, health, dealt)[1]
            for left, likelihood in ((if_first, first), (if_second, 1 - first)):
                if left and likelihood:
                    after[left] = after.get(left, 0) + chance * likelihood
        odds = after
    wins = sum(odds.values())
    return Forecast(
        win_percent=round(100 * wins),
        health_left=round(sum(left * chance for left, chance in odds.items()) / wins) if wins else 0,
        is_certain=region not in outlook.uncertain,
    )


def _duels(
    outlook: Outlook, army: Army, foes: list[Army], ground: Region | None, turns: int
) -> list[tuple[Combatant, Combatant, Army, Region | None]]:
    """At one place, in the order in which they are fought."""
    content = outlook.content
    is_home = ground is not None and ground.owner == army.side
    attacker = combatant(content, _on_arrival(army, turns, content.combat.root_effect), is_home)
    duels = [
        (attacker, combatant(content, _on_arrival(foe, turns), outlook.holds_castle(foe)), foe, ground)
        for foe in foes
    ]
    return sorted(duels, key=lambda duel: (-duel[1].initiative, duel[2].id))


def _on_arrival(army: Army, turns: int, shed: str | None = None) -> Army:
    lasting = {key: left for key, left in army.effects.items() if key != shed and not 0 < left < turns}
    return replace(army, effects=lasting)


@cache
def _first_strike_odds(lead: int, has_dice: bool) -> Fraction:
    faces = range(DIE_FACES if has_dice else 1)
    margins = [lead + own - other for own, other in product(faces, faces)]
    return Fraction(sum(2 if margin > 0 else margin == 0 for margin in margins), 2 * len(margins))
