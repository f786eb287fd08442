"""Every unit that a player can buy or find against every other, fought out by the real core."""

from collections.abc import Iterator
from dataclasses import dataclass, field
from functools import cached_property
from typing import Any, NamedTuple

from loadtest.limits import MAX_DUEL_TURNS, MAX_SQUAD, RANK_LENGTH
from loadtest.playtest.duel_field import ACCOUNT, MIDDLE, DuelField
from protocol.greed import Kind, Verb
from shard.games.greed.content import Content

LEVEL = 10
TURNS_BETWEEN_CHECKS = 5
# Each side spends the price of this many of the costlier unit.
BUDGET_IN_UNITS = 2
# A smaller lead, in shares of a side's HP, is a draw.
CLEAR_MARGIN = 0.1


class UnitType(NamedTuple):
    base: str
    turret: str

    def __str__(self) -> str:
        return f"{self.turret} {self.base}"


def roster(content: Content) -> list[UnitType]:
    """Walls and repair units are left out, since they do not fight."""
    finds = [find for shop in content.shops.values() for find in shop.goods]
    finds += [find for loot in content.loot.values() for find in loot.finds]
    unit_types = {UnitType(find.base, find.turret) for find in finds if find.base and find.turret}
    return sorted(unit_type for unit_type in unit_types if not content.turrets[unit_type.turret].repairs)


def price_of(content: Content, unit_type: UnitType) -> int:
    duel = DuelField(content)
    fields = {"kind": Kind.UNIT, "base": unit_type.base, "turret": unit_type.turret, "level": LEVEL}
    duel.api.grant(duel.mech, [(0, fields)])
    return int(duel.api.goods(duel.mech)[0]["price"])


def margin(content: Content, first: UnitType, second: UnitType, sizes: tuple[int, int] = (1, 1)) -> float:
    """From 1, if the first wins unhurt, to -1. Each fights once as the player's side, which moves first."""
    return (_fight(content, (first, second), sizes) - _fight(content, (second, first), sizes[::-1])) / 2


def _fight(content: Content, unit_types: tuple[UnitType, UnitType], sizes: tuple[int, ...]) -> float:
    bases = [content.bases[unit_type.base] for unit_type in unit_types]
    duel = DuelField(content, *("ground" if "ground" in base.crosses else "water" for base in bases))
    # The fight starts where they see each other, or where one of them can fire if that is sooner.
    reaches = (
        min(content.turrets[turret].max_range, content.bases[base].vision) for base, turret in unit_types
    )
    gap = max(min(base.vision for base in bases), *reaches)
    fronts = MIDDLE - (gap + 1) // 2, MIDDLE + gap // 2
    squads = [
        [
            duel.core.spawn_unit(*_position(front, rear, number), *unit_type, LEVEL, 0, owner)
            for number in range(size)
        ]
        for unit_type, size, front, rear, owner in zip(
            unit_types, sizes, fronts, (-1, 1), (ACCOUNT, None), strict=True
        )
    ]
    for _ in range(MAX_DUEL_TURNS // TURNS_BETWEEN_CHECKS):
        for _ in range(TURNS_BETWEEN_CHECKS):
            duel.command(Verb.WAIT)
        if not all(any(map(duel.api.snapshot, squad)) for squad in squads):
            break
    left = duel.core.entities()
    ours, theirs = (
        sum(left[unit]["hp"] / left[unit]["max_hp"] for unit in squad if unit in left) / len(squad)
        for squad in squads
    )
    return float(ours - theirs)


def _position(front: int, rear: int, number: int) -> tuple[int, int]:
    rank, place = divmod(number, RANK_LENGTH)
    return front + rear * rank, MIDDLE + (place + 1) // 2 * (1 if place % 2 else -1)


@dataclass
class Duels:
    """Each duel is fought once, when it is first asked about."""

    content: Content
    _leads: dict[tuple[UnitType, UnitType, bool], float] = field(default_factory=dict, init=False)

    @cached_property
    def prices(self) -> dict[UnitType, int]:
        """Cheapest first."""
        prices = {unit_type: price_of(self.content, unit_type) for unit_type in roster(self.content)}
        return dict(sorted(prices.items(), key=lambda entry: entry[1]))

    def leads(self, unit_type: UnitType, *, in_squads: bool) -> dict[UnitType, float]:
        """Its margin over each other unit: one against one, or in squads of equal price."""
        return {other: self._lead(unit_type, other, in_squads) for other in self.prices if other != unit_type}

    def record(self, unit_type: UnitType, *, in_squads: bool) -> tuple[int, int]:
        """Its wins and its losses."""
        leads = self.leads(unit_type, in_squads=in_squads).values()
        return sum(lead >= CLEAR_MARGIN for lead in leads), sum(lead <= -CLEAR_MARGIN for lead in leads)

    def cheapest_counter(self, unit_type: UnitType) -> UnitType | None:
        """The cheapest unit that beats this one alone."""
        return next(self.counters(unit_type), None)

    def counters(self, unit_type: UnitType, *, in_squads: bool = False) -> Iterator[UnitType]:
        """The units that beat this one, cheapest first."""
        return (
            other for other in self.prices if other != unit_type and self.beats(other, unit_type, in_squads)
        )

    def beats(self, first: UnitType, second: UnitType, in_squads: bool = False) -> bool:
        return self._lead(first, second, in_squads) >= CLEAR_MARGIN

    def as_json(self) -> dict[str, Any]:
        units: list[dict[str, Any]] = []
        for unit_type, price in self.prices.items():
            units.append(unit_type._asdict() | {"price": price})
            for key, in_squads in (("equal_level", False), ("equal_price", True)):
                leads = self.leads(unit_type, in_squads=in_squads)
                units[-1][key] = {str(other): round(lead, 2) for other, lead in leads.items()}
        return {"level": LEVEL, "units": units}

    def _lead(self, first: UnitType, second: UnitType, in_squads: bool) -> float:
        if (first, second, in_squads) not in self._leads:
            sizes = (self._squad(first, second), self._squad(second, first)) if in_squads else (1, 1)
            lead = self._leads[first, second, in_squads] = margin(self.content, first, second, sizes)
            self._leads[second, first, in_squads] = -lead
        return self._leads[first, second, in_squads]

    def _squad(self, unit_type: UnitType, other: UnitType) -> int:
        price = max(1, self.prices[unit_type])
        return min(MAX_SQUAD, round(BUDGET_IN_UNITS * max(price, self.prices[other]) / price))
