"""The odds of an attack, from what can be seen on the bridge and at the castle."""

from collections.abc import Iterable
from dataclasses import replace
from fractions import Fraction
from functools import cache
from itertools import product
from typing import NamedTuple

from protocol.isles import Forecast, Order, Region
from shard.games.isles.content.schema import Magic
from shard.games.isles.rules.armies import absorb, regain_health
from shard.games.isles.rules.combat import Combatant, blow, combatant, trade_blows
from shard.games.isles.rules.dice import DIE_FACES
from shard.games.isles.rules.known_board import KnownBoard
from shard.games.isles.rules.state import Army


class OrderedArmies:
    """Each army after this turn's merges into it, and with the blessings ordered for it."""

    def __init__(self, known: KnownBoard, orders: Iterable[Order]) -> None:
        self._known = known
        self._armies: dict[int, Army] = {}
        self._orders: dict[int | None, list[Order]] = {}
        for order in orders:
            self._orders.setdefault(order.army if order.kind == "power" else order.target, []).append(order)

    def __getitem__(self, army_id: int) -> Army:
        if army_id not in self._armies:
            seen = self._known.armies[army_id]
            army = self._armies[army_id] = replace(seen, effects=dict(seen.effects))
            for order in self._orders.get(army_id, ()):
                self._apply(army, order)
        return self._armies[army_id]

    def _apply(self, army: Army, order: Order) -> None:
        content = self._known.content
        magic: Magic | None = None
        if order.kind == "merge" and order.army is not None:
            absorb(army, self[order.army])
        elif order.kind == "power":
            magic = content.races[army.race].power
        elif order.spell:
            magic = content.spells[order.spell]
        if magic and magic.on in ("self", "friend"):
            regain_health(army, magic.heal)
            if magic.friend_effect:
                army.effects[magic.friend_effect] = magic.turns


class _Odds(NamedTuple):
    ways: dict[int, int]
    """Of being left with each health."""
    out_of: int


class _Defender(NamedTuple):
    combatant: Combatant
    health: int
    id: int


class Forecaster:
    def __init__(self, known: KnownBoard) -> None:
        self._known = known
        self.duels = 0
        self._garrisons: dict[tuple[int, int], list[_Defender]] = {}

    def forecast(self, army: Army, region: int, turns: int) -> Forecast:
        """For this army alone, arriving in so many turns."""
        known = self._known
        if (region, turns) not in self._garrisons:
            self._garrisons[region, turns] = self._defenders(known.foes_at(region), turns)
        odds = _Odds({army.health: 1}, 1)
        odds = self._fight(odds, army, self._defenders(known.oncoming(army, region), 1), None, 1)
        odds = self._fight(odds, army, self._garrisons[region, turns], known.regions.get(region), turns)
        wins, health = sum(odds.ways.values()), sum(left * ways for left, ways in odds.ways.items())
        return Forecast(
            win_percent=round(Fraction(100 * wins, odds.out_of)),
            health_left=round(Fraction(health, wins)) if wins else 0,
            is_certain=region not in known.uncertain,
        )

    def _defenders(self, foes: list[Army], turns: int) -> list[_Defender]:
        """In the order in which they are fought."""
        content, holds_castle = self._known.content, self._known.holds_castle
        defenders = [
            _Defender(combatant(content, _on_arrival(foe, turns), holds_castle(foe)), foe.health, foe.id)
            for foe in foes
        ]
        return sorted(defenders, key=lambda each: (-each.combatant.initiative, each.id))

    def _fight(
        self, odds: _Odds, army: Army, defenders: list[_Defender], ground: Region | None, turns: int
    ) -> _Odds:
        if not defenders:
            return odds
        content, (ways, out_of) = self._known.content, odds
        is_home = ground is not None and ground.owner == army.side
        attacker = combatant(content, _on_arrival(army, turns, content.combat.root_effect), is_home)
        for defender, foe_health, _ in defenders:
            dealt, taken = (
                blow(content, attacker, defender, ground),
                blow(content, defender, attacker, ground),
            )
            lead = attacker.initiative - defender.initiative
            first, rolls = _first_strike_odds(lead, self._known.settings.dice)
            after: dict[int, int] = {}
            for health, count in ways.items():
                if_first = trade_blows(health, dealt, foe_health, taken)[0]
                if_second = trade_blows(foe_health, taken, health, dealt)[1]
                for left, likelihood in ((if_first, first), (if_second, rolls - first)):
                    if left and likelihood:
                        after[left] = after.get(left, 0) + count * likelihood
            ways, out_of = after, out_of * rolls
            self.duels += 1
            if not ways:
                break
        return _Odds(ways, out_of)


def _on_arrival(army: Army, turns: int, shed: str | None = None) -> Army:
    lasting = {key: left for key, left in army.effects.items() if key != shed and not 0 < left < turns}
    return replace(army, effects=lasting)


@cache
def _first_strike_odds(lead: int, has_dice: bool) -> tuple[int, int]:
    faces = range(DIE_FACES if has_dice else 1)
    margins = [lead + own - other for own, other in product(faces, faces)]
    return Fraction(
        sum(2 if margin > 0 else margin == 0 for margin in margins), 2 * len(margins)
    ).as_integer_ratio()
