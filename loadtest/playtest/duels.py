"""Every unit that a player can buy or find against every other, fought out by the real core."""

from collections.abc import Iterator
from dataclasses import dataclass, field
from functools import cached_property
from typing import Any, NamedTuple

from loadtest.playtest.duel_field import ACCOUNT, MIDDLE, DuelField
from protocol.greed import Kind, Verb
from shard.games.greed.content import Content

LEVEL = 10
MAX_TURNS = 200
TURNS_BETWEEN_CHECKS = 5
# Each side spends the price of this many of the dearer unit.
BUDGET_IN_UNITS = 2
FILE_LENGTH = 7
MAX_SQUAD = 4 * FILE_LENGTH
# A smaller lead, in shares of a side's HP, is a draw.
CLEAR_MARGIN = 0.1


class Design(NamedTuple):
    base: str
    turret: str

    def __str__(self) -> str:
        return f"{self.turret} {self.base}"


def roster(content: Content) -> list[Design]:
    """Walls and repair units are left out, since they do not fight."""
    finds = [find for shop in content.shops.values() for find in shop.goods]
    finds += [find for loot in content.loot.values() for find in loot.finds]
    designs = {Design(find.base, find.turret) for find in finds if find.base and find.turret}
    return sorted(design for design in designs if not content.turrets[design.turret].repairs)


def price_of(content: Content, design: Design, level: int = LEVEL) -> int:
    duel = DuelField(content)
    fields = {"kind": Kind.UNIT, "base": design.base, "turret": design.turret, "level": level}
    duel.dealings.grant(duel.mech, [(0, fields)])
    return int(duel.dealings.goods(duel.mech)[0]["price"])


def margin(content: Content, first: Design, second: Design, sizes: tuple[int, int] = (1, 1)) -> float:
    """From 1, if the first wins unhurt, to -1. Each fights once as the player's side, which moves first."""
    return (_fight(content, (first, second), sizes) - _fight(content, (second, first), sizes[::-1])) / 2


def _fight(content: Content, designs: tuple[Design, Design], sizes: tuple[int, ...]) -> float:
    bases = [content.bases[design.base] for design in designs]
    duel = DuelField(content, *("ground" if "ground" in base.crosses else "water" for base in bases))
    # The fight starts where they see each other, or where one of them can fire if that is sooner.
    reaches = (min(content.turrets[turret].max_range, content.bases[base].vision) for base, turret in designs)
    gap = max(min(base.vision for base in bases), *reaches)
    fronts = MIDDLE - (gap + 1) // 2, MIDDLE + gap // 2
    squads = [
        [
            duel.core.spawn_unit(*_position(front, rear, number), *design, LEVEL, 0, owner)
            for number in range(size)
        ]
        for design, size, front, rear, owner in zip(
            designs, sizes, fronts, (-1, 1), (ACCOUNT, None), strict=True
        )
    ]
    for _ in range(MAX_TURNS // TURNS_BETWEEN_CHECKS):
        for _ in range(TURNS_BETWEEN_CHECKS):
            duel.command(Verb.WAIT)
        if not all(any(map(duel.dealings.snapshot, squad)) for squad in squads):
            break
    left = duel.core.entities()
    ours, theirs = (
        sum(left[unit]["hp"] / left[unit]["max_hp"] for unit in squad if unit in left) / len(squad)
        for squad in squads
    )
    return float(ours - theirs)


def _position(front: int, rear: int, number: int) -> tuple[int, int]:
    rank, place = divmod(number, FILE_LENGTH)
    return front + rear * rank, MIDDLE + (place + 1) // 2 * (1 if place % 2 else -1)


Margins = dict[Design, dict[Design, float]]


@dataclass
class Duels:
    """Each duel is fought once, when it is first asked about."""

    content: Content
    _leads: dict[tuple[Design, Design, bool], float] = field(default_factory=dict, init=False)

    @cached_property
    def prices(self) -> dict[Design, int]:
        """Cheapest first."""
        prices = {design: price_of(self.content, design) for design in roster(self.content)}
        return dict(sorted(prices.items(), key=lambda entry: entry[1]))

    @cached_property
    def at_equal_level(self) -> Margins:
        """One against one."""
        return self._table(in_squads=False)

    @cached_property
    def at_equal_price(self) -> Margins:
        """Squad against squad."""
        return self._table(in_squads=True)

    def cheapest_counter(self, design: Design) -> Design | None:
        """The cheapest unit that beats this one alone."""
        return next(self.counters(design), None)

    def counters(self, design: Design, *, in_squads: bool = False) -> Iterator[Design]:
        """The units that beat this one, cheapest first."""
        return (other for other in self.prices if other != design and self.beats(other, design, in_squads))

    def beats(self, first: Design, second: Design, in_squads: bool = False) -> bool:
        return self._lead(first, second, in_squads) >= CLEAR_MARGIN

    def as_json(self) -> dict[str, Any]:
        return {
            "level": LEVEL,
            "units": [
                {
                    "base": design.base,
                    "turret": design.turret,
                    "price": price,
                    "equal_level": {str(k): round(v, 2) for k, v in self.at_equal_level[design].items()},
                    "equal_price": {str(k): round(v, 2) for k, v in self.at_equal_price[design].items()},
                }
                for design, price in self.prices.items()
            ],
        }

    def _table(self, *, in_squads: bool) -> Margins:
        return {
            design: {other: self._lead(design, other, in_squads) for other in self.prices if other != design}
            for design in self.prices
        }

    def _lead(self, first: Design, second: Design, in_squads: bool) -> float:
        if (first, second, in_squads) not in self._leads:
            sizes = (self._squad(first, second), self._squad(second, first)) if in_squads else (1, 1)
            lead = self._leads[first, second, in_squads] = margin(self.content, first, second, sizes)
            self._leads[second, first, in_squads] = -lead
        return self._leads[first, second, in_squads]

    def _squad(self, design: Design, other: Design) -> int:
        price = max(1, self.prices[design])
        return min(MAX_SQUAD, round(BUDGET_IN_UNITS * max(price, self.prices[other]) / price))


def wins(table: Margins, design: Design) -> list[Design]:
    return [other for other, lead in table[design].items() if lead >= CLEAR_MARGIN]


def losses(table: Margins, design: Design) -> list[Design]:
    return [other for other, lead in table[design].items() if lead <= -CLEAR_MARGIN]
