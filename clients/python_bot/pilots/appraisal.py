"""What things are worth, in a fight and in credits. These are a player's estimates from the catalog."""

from collections.abc import Iterable, Sequence
from math import sqrt
from statistics import harmonic_mean
from typing import Any

from clients.python_bot.view import Entity, View, health
from protocol.greed.notices import Thing

Unit = Entity | Thing

RAM_DAMAGE = 3.0
WORTH_OF_A_TILE_OF_RANGE = 0.12
MINIMUM_RANGE_DISCOUNT = 0.75
# How much a counter's HP, and the damage that it takes, count beside the damage that it deals.
BULK_EXPONENT, HARM_EXPONENT = 0.35, 0.8


class Appraiser:
    def __init__(self, view: View) -> None:
        self._view = view
        self._damage: dict[tuple[str | None, str | None, str], float] = {}
        # The classes of unit that come looking for a fight on land.
        self.classes = sorted(
            {row["class"] for row in view.catalog["bases"] if "ground" in row["crosses"] and not row["fixed"]}
        )

    def base(self, unit: Unit) -> dict[str, Any]:
        return self._view.content("bases", unit.base)

    def turret(self, unit: Unit) -> dict[str, Any]:
        return self._view.content("turrets", unit.turret)

    def item(self, thing: Thing) -> dict[str, Any]:
        return self._view.content("items", thing.item)

    def effects(self, thing: Thing) -> dict[str, int]:
        return self.item(thing)["effects"] if thing.item else {}

    def class_of(self, unit: Unit) -> str:
        return str(self.base(unit)["class"])

    def reach(self, unit: Unit) -> int:
        return int(self.turret(unit)["max_range"]) if unit.turret else 1

    def price(self, thing: Thing) -> int:
        if thing.item:
            return int(self.item(thing)["price"])
        parts = self.base(thing)["price"] + (self.turret(thing)["price"] if thing.turret else 0)
        levels = self._view.catalog["price_per_level"] * (thing.level - 1)
        return int(parts + levels) + sum(map(self.price, thing.cargo))

    def is_soldier(self, unit: Unit) -> bool:
        """Whether it can follow the mech into any fight, and be collected afterwards."""
        if not (unit.base and unit.turret):
            return False
        base, turret = self.base(unit), self.turret(unit)
        return "ground" in base["crosses"] and not (base["fixed"] or turret["explodes"] or turret["repairs"])

    def damage(self, base: str | None, turret: str | None, victim_class: str) -> float:
        """In one turn, at full health, with something added for the first shots that range buys."""
        key = base, turret, victim_class
        if key not in self._damage:
            blow = RAM_DAMAGE
            if turret and not (row := self._view.content("turrets", turret))["repairs"]:
                blow = row["strength"] * (1 + self._view.catalog["matrix"][row["class"]][victim_class] / 100)
                blow *= 1 + WORTH_OF_A_TILE_OF_RANGE * (row["max_range"] - 1)
                blow *= MINIMUM_RANGE_DISCOUNT if row["min_range"] > 1 else 1
            self._damage[key] = max(1.0, blow) * self._view.content("bases", base)["speed"] / 100
        return self._damage[key]

    def odds(self, unit: Unit, foes: Sequence[Entity]) -> float:
        """Above 1, the unit should beat all these foes alone. The roots of several units' odds add up."""
        turns_to_win, taken = self._exchange(unit, foes)
        return unit.hp * health(unit) / (turns_to_win * taken)

    def merit(self, unit: Unit, foes: Sequence[Entity]) -> float:
        """As a counter. Foes may pass a unit by, so hurting them counts for more than outlasting them."""
        turns_to_win, taken = self._exchange(unit, foes)
        return float(health(unit) / turns_to_win * unit.hp**BULK_EXPONENT / taken**HARM_EXPONENT)

    def _exchange(self, unit: Unit, foes: Sequence[Entity]) -> tuple[float, float]:
        """The turns that a whole unit needs to destroy the foes, and the damage that it takes in one."""
        own_class = self.class_of(unit)
        turret = unit.turret if unit.shots or isinstance(unit, Entity) else None
        turns_to_win = sum(foe.hp / self.damage(unit.base, turret, self.class_of(foe)) for foe in foes)
        taken = sum(self.damage(foe.base, foe.turret, own_class) * self._vigour(foe) for foe in foes)
        return max(1e-3, turns_to_win), max(1e-3, taken)

    def _vigour(self, foe: Entity) -> float:
        boss = self._view.catalog.get("bosses", {}).get(foe.enemy)
        return boss["strength_percent"] / 100 if boss else health(foe)

    def strength(self, unit: Unit, victim_class: str) -> float:
        """Once it is repaired and loaded."""
        return sqrt(unit.max_hp * self.damage(unit.base, unit.turret, victim_class))

    def mean_strength(self, unit: Unit) -> float:
        return sum(self.strength(unit, each) for each in self.classes) / len(self.classes)

    def army_strength(self, units: Iterable[Thing], size: int) -> float:
        """Counts only the `size` best against each class, so it prizes an answer to everything."""
        soldiers = [unit for unit in units if self.is_soldier(unit)]
        return sum(
            sum(sorted((self.strength(unit, each) for unit in soldiers), reverse=True)[:size])
            for each in self.classes
        )

    def value_on_mech(self, unit: Unit) -> float:
        """Of a unit's turret. The mech must be able to hit whatever it bumps into."""
        if not unit.turret or (row := self.turret(unit))["min_range"] > 1 or row["explodes"]:
            return 0
        return harmonic_mean([self.damage(self._view.me.base, unit.turret, each) for each in self.classes])
