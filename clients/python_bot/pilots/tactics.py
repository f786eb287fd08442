"""Fighting: choose the foes, deploy what counters them, spend items, and collect the army afterwards."""

from itertools import product
from math import sqrt
from typing import Literal

from clients.python_bot.navigation import Mobility, Place, place_of, places_in_reach, steps
from clients.python_bot.pilots.appraisal import health
from clients.python_bot.pilots.commands import Ideas, do
from clients.python_bot.pilots.routes import approach
from clients.python_bot.pilots.scene import Scene
from clients.python_bot.view import Entity
from protocol.greed import Order
from protocol.greed.notices import Thing

Doctrine = Literal["counters", "random", "never"]
"""Which units a pilot deploys. The last two are there to measure the first against."""

# It deploys until its side is this many times as strong as the foes.
SAFE_MARGIN = 3.5
DEPLOYING_STEPS = 8
GATE_STEPS = 14
# Enemies this close to its target will join in.
PACK_STEPS = 6
# A unit with less than this share of the best carried unit's odds stays in the hold.
WORTH_DEPLOYING = 0.4
BATTLE_EFFECTS = frozenset(
    (
        "strength",
        "armour",
        "regeneration",
        "leech",
        "thorns",
        "splash",
        "steady",
        "piercing",
        "range",
        "speed",
    )
)


class Fight:
    """The fight of this moment. With no `target` there is none."""

    def __init__(self, scene: Scene, doctrine: Doctrine, quarry: str | None, hunting_steps: int) -> None:
        self._scene = scene
        self._doctrine = doctrine
        self.target = self._choose_target(quarry, hunting_steps)
        self.foes = [
            each
            for each in scene.hostiles
            if self.target
            and (
                each is self.target
                or self._is_attacking(each)
                or (self._is_armed(each) and steps(place_of(each), place_of(self.target)) <= PACK_STEPS)
            )
        ]

    def ideas(self) -> Ideas:
        if (target := self.target) is None:
            return
        scene = self._scene
        margin = sum(sqrt(scene.appraiser.odds(each, self.foes)) for each in (scene.me, *scene.allies))
        needs_help = margin < SAFE_MARGIN or not (target.turret or scene.allies)
        yield from self._use_items(is_hard=margin < 1.5)
        is_deploying = needs_help and scene.steps_to(target) <= DEPLOYING_STEPS and self._reserves()
        if is_deploying and scene.can_deploy:
            yield from self._deploy(target)
        if scene.can_deploy and margin < SAFE_MARGIN:
            yield from self._throw_items()
        yield from self._give_orders()
        yield from self._take_turn(target, holds_back=bool(is_deploying) and margin < 2)

    def appeal(self, unit: Thing) -> float:
        """How much the pilot would like this unit in the fight."""
        appraiser = self._scene.appraiser
        if self._doctrine == "never" or not appraiser.is_soldier(unit):
            return 0
        return appraiser.odds(unit, self.foes) if self._doctrine == "counters" else 1

    def _is_armed(self, hostile: Entity) -> bool:
        return bool(hostile.turret) and not self._scene.appraiser.turret(hostile)["explodes"]

    def _is_attacking(self, hostile: Entity) -> bool:
        scene = self._scene
        is_after_us = hostile.target == scene.me.id or any(hostile.target == each.id for each in scene.allies)
        return is_after_us and self._is_armed(hostile)

    def _choose_target(self, quarry: str | None, hunting_steps: int) -> Entity | None:
        scene, memory = self._scene, self._scene.memory
        if scene.is_safe:
            return None
        engaged = {ally.target for ally in scene.allies}
        pressing = [each for each in scene.hostiles if self._is_attacking(each) or each.id in engaged]
        sought = [
            each
            for each in scene.hostiles
            if (quarry and each.enemy == quarry)
            or (self._is_armed(each) and scene.steps_to(each) <= hunting_steps)
        ]
        reach = scene.appraiser.reach(scene.me) if scene.me.shots else 1
        for hostile in (*pressing, *sought):
            aim = "foe", hostile.id
            if scene.steps_to(hostile) <= reach:
                return hostile
            if memory.shuns(aim):
                continue
            if not (hostile.id in engaged or approach(scene, place_of(hostile), reach)):
                memory.shun(aim, 4)
            elif memory.persists(aim, patience=25, rest=150, left=hostile.hp):
                return hostile
        return None

    def _reserves(self) -> list[Thing]:
        """The carried units that are worth deploying, best first."""
        scene = self._scene
        if len(scene.view.army) >= scene.me.army_cap:
            return []
        appeals = {unit.id: self.appeal(unit) for unit in scene.units}
        least = WORTH_DEPLOYING * max(appeals.values(), default=0)
        units = [unit for unit in scene.units if appeals[unit.id] > least]
        if self._doctrine == "random":
            scene.memory.rng.shuffle(units)
        return sorted(units, key=lambda unit: -appeals[unit.id])

    def _deploy(self, target: Entity) -> Ideas:
        for unit in self._reserves():
            if unit.slot and (place := footing(self._scene, unit, place_of(target))):
                yield do.deploy(unit, *place)

    def _give_orders(self) -> Ideas:
        """Send each unit that is idle, or wasted on its enemy, against the foe that it hurts most."""
        scene, appraiser = self._scene, self._scene.appraiser
        for ally in filter(appraiser.is_soldier, scene.allies):
            if scene.memory.shuns(("order", ally.id)):
                continue
            harm = {
                foe.id: appraiser.damage(ally.base, ally.turret, appraiser.class_of(foe))
                / (PACK_STEPS + max(0, steps(place_of(ally), place_of(foe)) - appraiser.reach(ally)))
                for foe in self.foes
            }
            best = max(harm, key=harm.__getitem__)
            if harm[best] > 1.5 * harm.get(ally.target, 0):
                scene.memory.shun(("order", ally.id), 3)
                yield do.order_attack(ally, best)

    def _use_items(self, *, is_hard: bool) -> Ideas:
        scene, me = self._scene, self._scene.me
        for thing in scene.view.slots:
            if not thing.item or (item := scene.appraiser.item(thing))["harmful"]:
                continue
            if "repair" in item["effects"]:
                if health(me) < 0.55:
                    yield do.use(thing)
                for ally in scene.allies:
                    if health(ally) < 0.45 and scene.steps_to(ally) <= me.reach:
                        yield do.give(thing, ally)
            elif is_hard and not me.powerup and BATTLE_EFFECTS & item["effects"].keys():
                yield do.use(thing)

    def _throw_items(self) -> Ideas:
        scene = self._scene
        reached = places_in_reach(scene.view, scene.here)
        close = [foe for foe in self.foes if place_of(foe) in reached]
        for thing, foe in product(scene.view.slots, sorted(close, key=lambda foe: -foe.hp)):
            if not (thing.item and scene.appraiser.item(thing)["harmful"]):
                continue
            effects = scene.appraiser.effects(thing)
            if "capture" in effects:
                is_apt = 100 * health(foe) <= effects["capture"] and foe.level <= scene.me.level
            else:
                is_apt = "damage" in effects or bool(foe.powerup) == ("cleanse" in effects)
            if is_apt:
                yield do.deploy(thing, foe.x, foe.y)

    def _take_turn(self, target: Entity, *, holds_back: bool) -> Ideas:
        scene, me = self._scene, self._scene.me
        reach = scene.appraiser.reach(me) if me.shots else 1
        distance = scene.steps_to(target)
        if 1 < distance <= reach:
            if me.target != target.id:
                yield do.target(target)
            yield do.wait()
        # It lets the army form, or go first, unless it is under fire already.
        is_under_fire = any(
            foe.target == me.id and scene.steps_to(foe) <= scene.appraiser.reach(foe) for foe in self.foes
        )
        is_sheltering = health(me) < 0.4 and bool(scene.allies)
        may_wait = distance > 1 and not is_under_fire and (holds_back or is_sheltering)
        if may_wait and scene.memory.persists(("holding", target.id), patience=12, rest=20):
            yield do.wait()
        step = approach(scene, place_of(target), 0 if reach == 1 or distance == 1 else reach)
        yield step or do.wait()


def footing(scene: Scene, unit: Thing, towards: Place) -> Place | None:
    """The free tile within reach from which a unit can soonest fire at a place."""
    surfaces, firing_steps = Mobility.of(scene.view, unit).surfaces, scene.appraiser.reach(unit)
    places = [
        place
        for place in places_in_reach(scene.view, scene.here)
        if place not in scene.occupants
        and (tile := scene.view.tile(*place))
        and tile.surface in surfaces
        and not tile.safe
    ]
    return min(places, key=lambda place: abs(steps(place, towards) - firing_steps), default=None)


def regroup(scene: Scene) -> Ideas:
    """Call the units in view back, and step on each."""
    if len(scene.allies) > 2:
        yield from (do.use(each) for each in scene.view.slots if "recall" in scene.appraiser.effects(each))
    if not (scene.allies and scene.memory.persists("regroup", patience=40, rest=100, left=len(scene.allies))):
        return
    # Units cannot pass a gate, so it is no use calling them to one.
    gates = scene.memory.chart.find("gate", scene.here)
    may_call = not gates or steps(gates[0], scene.here) > GATE_STEPS
    for ally in scene.allies:
        is_straying = scene.steps_to(ally) > 2 and ally.order != Order.GO
        if may_call and is_straying and not scene.memory.shuns(("order", ally.id)):
            scene.memory.shun(("order", ally.id), 4)
            yield do.order_go(ally, *scene.here)
    yield from filter(None, (approach(scene, place_of(ally)) for ally in scene.allies))


def loot(scene: Scene, within: int) -> Ideas:
    for pile in scene.piles:
        aim = "pile", pile.id
        if not 0 < scene.steps_to(pile) <= within or place_of(pile) in scene.occupants:
            continue
        if not scene.memory.persists(aim, patience=30, rest=500):
            continue
        if step := approach(scene, place_of(pile)):
            yield step
        else:
            scene.memory.shun(aim, 15)
