"""What a player can tell of a fight from the view and the catalog. The server is authoritative."""

from collections import Counter
from math import ceil, inf
from typing import Literal, NamedTuple

from clients.python_bot.navigation import OFFSETS, Mobility, Place, effects_of, occupied, place_of, steps
from clients.python_bot.view import Entity, View, health
from protocol.greed import Kind
from protocol.greed.notices import Thing

Unit = Entity | Thing

# Odds between this and its inverse are too close to call: ground, flanking and the first blow decide.
CLEAR_ODDS = 1.5


class Matchup(NamedTuple):
    """A fight of one against one, on level ground."""

    deals: float
    takes: float
    """Both are damage in one turn, at the health that they have now."""
    odds: float
    """Above 1, the unit should win."""

    @property
    def verdict(self) -> Literal["strong", "even", "weak"]:
        return "strong" if self.odds >= CLEAR_ODDS else "weak" if self.odds <= 1 / CLEAR_ODDS else "even"


class Threat(NamedTuple):
    in_range: frozenset[Place]
    """What it can hit from where it stands."""
    after_moving: frozenset[Place]
    """What else it could walk up to and hit, with the moves that it can make in your next turn."""


def enemies(view: View) -> list[Entity]:
    """The units in view that could fight the mech, nearest first. Nobody fights on safe ground."""
    me, here = view.me, place_of(view.me)
    if (tile := view.tile(*here)) and tile.safe:
        return []
    found = [
        each
        for each in view.entities.values()
        if (view.is_hostile(each) or (me.rival and me.rival == _army_of(each))) and not _is_wall(view, each)
    ]
    return sorted(found, key=lambda each: (steps(here, place_of(each)), each.id))


def nearest_enemy(view: View) -> Entity | None:
    return next(iter(enemies(view)), None)


def close_enemies(view: View, place: Place | None = None) -> list[Entity]:
    """Those that forbid a recall and slow a road: near the mech, or after one of its army."""
    me, alert_steps = view.me, view.catalog.get("alert_steps", view.catalog["view_radius"])
    return [
        each
        for each in enemies(view)
        if steps(place or place_of(me), place_of(each)) <= alert_steps or is_attacking(view, each)
    ]


def is_attacking(view: View, enemy: Entity) -> bool:
    target = view.entities.get(enemy.target)
    return target is not None and _army_of(target) == view.me.id


def turn_ms(view: View, place: Place | None = None) -> int:
    """How long a turn lasts that the mech begins on its tile, or on another."""
    usual = max(1, int(view.catalog["turn_ms"] * 100 / _speed(view, view.me)))
    tile = view.tile(*(place or place_of(view.me)))
    bonus: int = view.content("tiles", tile.key).get("speed_percent", 0) if tile else 0
    if not bonus or view.me.rival or close_enemies(view, place):
        return usual
    return max(1, usual * 100 // (100 + bonus))


def matchup(view: View, unit: Unit, enemy: Entity) -> Matchup:
    """How a unit, carried or in the field, would fare against an enemy."""
    ours, theirs = _Fighter(view, unit), _Fighter(view, enemy)
    deals, takes = ours.damage_per_turn(theirs), theirs.damage_per_turn(ours)
    our_hp = unit.hp - takes * theirs.free_turns(ours)
    their_hp = enemy.hp - deals * ours.free_turns(theirs)
    if ours.explodes:
        return Matchup(deals, takes, deals / max(1, enemy.hp) if our_hp > 0 else 0)
    if theirs.explodes:
        return Matchup(deals, takes, unit.hp / takes if their_hp > 0 and takes else inf)
    our_power, their_power = ours.power(deals, our_hp), theirs.power(takes, their_hp)
    odds = our_power / their_power if their_power else inf if our_power else 1
    # One that would run out of shots first is left to ram.
    all_shots = ours.shots * deals * 100 / ours.speed / max(1, enemy.hp) if ours.shots else inf
    return Matchup(deals, takes, min(odds, all_shots) if all_shots < 1 else odds)


def gun_range(view: View, unit: Unit) -> tuple[int, int]:
    """The fewest and the most steps at which it can strike. It is (1, 0) for one that cannot."""
    fighter = _Fighter(view, unit)
    return (fighter.min_range, fighter.max_range) if fighter.strength else (1, 0)


def threatened_tiles(view: View, enemy: Entity) -> Threat:
    """The tiles, other than solid and safe ones, on which an enemy could hit a unit in your next turn."""
    fighter = _Fighter(view, enemy)
    if not fighter.strength:
        return Threat(frozenset(), frozenset())
    near, far = fighter.min_range, fighter.max_range
    ring = [
        (dx, dy)
        for dx in range(-far, far + 1)
        for dy in range(-far, far + 1)
        if near <= abs(dx) + abs(dy) <= far
    ]

    def hit_from(posts: set[Place]) -> frozenset[Place]:
        places = {(x + dx, y + dy) for x, y in posts for dx, dy in ring}
        return frozenset(
            place
            for place in places - {place_of(enemy)}
            if (tile := view.tile(*place)) and tile.surface != "solid" and not tile.safe
        )

    at_once = view.content("bases", enemy.base)["moves_at_once"]
    volleys = ceil(fighter.speed / _speed(view, view.me) / at_once)
    # A move is a blow and then a step, so the last step comes too late.
    posts = _walk(view, enemy, volleys * at_once - 1 if fighter.can_move else 0)
    in_range = hit_from({place_of(enemy)})
    return Threat(in_range, hit_from(posts) - in_range)


class _Fighter:
    """A unit's stats, with its level and its effects worked in."""

    def __init__(self, view: View, unit: Unit) -> None:
        self._unit, self._effects = unit, Counter(effects_of(view, unit))
        base = view.content("bases", unit.base)
        self.base_class, self.speed = base["class"], _speed(view, unit)
        self.can_move = not (base["fixed"] or self._effects["rooted"] or self._effects["stun"])
        turret = view.content("turrets", unit.turret) if unit.turret else None
        self.shots = 0 if self._effects["free_shots"] else unit.shots
        """0 if they never run out, or are not known."""
        knows_shots = isinstance(unit, Thing) or unit is view.me
        if (
            turret
            and not turret["repairs"]
            and (unit.shots or self._effects["free_shots"] or not knows_shots)
        ):
            strength, self.min_range = turret["strength"], turret["min_range"]
            self.max_range = turret["max_range"] + self._effects["range"]
            self.explodes, self._against = turret["explodes"], view.catalog["matrix"][turret["class"]]
        else:
            strength = 0 if _is_wall(view, unit) else view.catalog.get("ram_strength", 1)
            self.min_range, self.max_range, self.explodes, self._against = 1, 1, False, {}
        boss = view.catalog.get("bosses", {}).get(unit.enemy) if isinstance(unit, Entity) else None
        strength *= boss["strength_percent"] / 100 if boss else 1
        self._is_steady = bool(boss or self._effects["steady"])
        is_silenced = self._effects["jammed"] or self._effects["stun"]
        self.strength = 0 if is_silenced else strength * _level_strength(view, unit) / 100

    def damage_per_turn(self, victim: "_Fighter") -> float:
        edge = self._against.get(victim.base_class, 0)
        blow: float = self.strength * (1 if self._is_steady else health(self._unit))
        for percent in (
            self._effects["strength"],
            max(0, edge) if self._effects["piercing"] else edge,
            -victim._effects["armour"],
        ):
            blow *= 1 + percent / 100
        return blow if self.explodes else blow * self.speed / 100

    def free_turns(self, other: "_Fighter") -> float:
        """For how long it fires before the other can answer."""
        gap: int = self.max_range - other.max_range
        if gap <= 0 or not self.strength:
            return 0
        return gap * 100 / other.speed if other.can_move else inf

    def power(self, damage_per_turn: float, hp_left: float) -> float:
        """Of two units that weaken with their wounds, the one with more of this outlasts the other."""
        if hp_left <= 0:
            return 0
        if self._is_steady:
            return 2 * damage_per_turn * hp_left
        return damage_per_turn * hp_left**2 / self._unit.hp


def _walk(view: View, unit: Entity, moves: int) -> set[Place]:
    mobility, taken = Mobility.of(view, unit), occupied(view)
    reached = edge = {place_of(unit)}
    for _ in range(moves):
        edge = {
            (x + dx, y + dy)
            for x, y in edge
            for dx, dy in OFFSETS
            if (there := view.tile(x + dx, y + dy))
            and not there.safe
            and mobility.can_step(view.tile(x, y), there)
        }.difference(reached, taken)
        reached = reached | edge
    return reached


def _army_of(entity: Entity) -> int:
    return entity.id if entity.kind == Kind.MECH else entity.owner if entity.kind == Kind.ALLY else 0


def _is_wall(view: View, unit: Unit) -> bool:
    return not unit.turret and bool(view.content("bases", unit.base)["fixed"])


def _level_strength(view: View, unit: Unit) -> int:
    percents: list[int] = view.catalog.get("level_strength", [100])
    return percents[min(max(1, unit.level), len(percents)) - 1]


def _speed(view: View, unit: Unit) -> float:
    percent = view.catalog.get("speed_percent_per_level", 0) * (max(1, unit.level) - 1)
    speed: float = view.content("bases", unit.base)["speed"] * (1 + percent / 100)
    return max(1, speed * (1 + effects_of(view, unit).get("speed", 0) / 100))
