"""Fighting: choose the foes, deploy what counters them, spend items, and collect the army afterwards."""

from functools import cached_property
from itertools import product
from math import sqrt
from typing import Literal

from clients.python_bot.fights import close_enemies
from clients.python_bot.navigation import Mobility, Place, place_of, places_in_reach, steps
from clients.python_bot.pilots.appraisal import Unit
from clients.python_bot.pilots.commands import Candidates, do
from clients.python_bot.pilots.context import Context
from clients.python_bot.pilots.routes import approach, is_behind_gate, step_away, step_into
from clients.python_bot.view import Entity, health
from protocol.greed import Order
from protocol.greed.notices import Thing

Doctrine = Literal["counters", "random", "never"]
"""Which units a pilot deploys. The last two are there to measure the first against."""

# It deploys until its side is this many times as strong as the foes.
SAFE_MARGIN = 6
DEPLOYING_STEPS = 8
GATE_STEPS = 14
ASLEEP_STEPS = 24
# Enemies this close to its target will join in.
PACK_STEPS = 6
# A unit stays in the hold if it is less useful than this share of the best that is carried,
WORTH_DEPLOYING = 0.2
# or than this share of the last of those for which the field has room.
WORTH_A_PLACE = 0.6
# One in the field that is in danger or in the way is taken back below this share of the best.
WORTH_WITHDRAWING = 0.15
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
    """The fight of this moment. With no `target` there is none, and the `foes` are those to get ready for."""

    def __init__(self, ctx: Context, doctrine: Doctrine, quest_enemy: str | None, hunting_steps: int) -> None:
        self._ctx = ctx
        self._doctrine = doctrine
        self.target = self._choose_target(quest_enemy, hunting_steps)
        first = self.target or next(filter(self._is_armed, ctx.hostiles), None)
        self.foes = [
            each
            for each in ctx.hostiles
            if first
            and (
                each is first
                or self._is_attacking(each)
                or (self._is_armed(each) and steps(place_of(each), place_of(first)) <= PACK_STEPS)
            )
        ]

    @property
    def has_boss(self) -> bool:
        return any(foe.enemy in self._ctx.view.catalog.get("bosses", ()) for foe in self.foes)

    def candidates(self) -> Candidates:
        if (target := self.target) is None:
            return
        ctx = self._ctx
        margin = sum(sqrt(ctx.appraiser.odds(each, self.foes)) for each in (ctx.me, *ctx.allies))
        misfits = self._misfits()
        if len(misfits) > 1:
            yield from (do.use(each) for each in ctx.view.slots if "recall" in ctx.appraiser.effects(each))
        needs_help = self.has_boss or margin < SAFE_MARGIN or not (target.turret or ctx.allies)
        yield from self._use_items(is_hard=margin < 1.5)
        if margin < 1.5 and len(ctx.view.army) >= ctx.me.army_cap and any(map(self.usefulness, ctx.units)):
            # Units that were left behind at a death take up the places that it needs now.
            strays = (each for each in ctx.view.army if steps(ctx.here, (each.x, each.y)) > ASLEEP_STEPS)
            yield from (do.disband(each) for each in strays if each.id not in ctx.view.entities)
        is_deploying = needs_help and ctx.steps_to(target) <= DEPLOYING_STEPS and self.reserves
        if is_deploying and ctx.can_deploy:
            yield from self._deploy(target)
        if ctx.can_deploy and margin < SAFE_MARGIN:
            yield from self._throw_items()
        yield from self._give_orders(misfits)
        yield from (step_into(ctx, place_of(each)) for each in misfits if ctx.steps_to(each) == 1)
        yield from self._take_turn(target, holds_back=bool(is_deploying) and margin < 2)

    def usefulness(self, unit: Unit) -> float:
        """How much the pilot would like this unit in the fight."""
        appraiser = self._ctx.appraiser
        if self._doctrine == "never" or not appraiser.is_soldier(unit):
            return 0
        return appraiser.merit(unit, self.foes) if self._doctrine == "counters" else 1

    def _is_armed(self, hostile: Entity) -> bool:
        return bool(hostile.turret) and not self._ctx.appraiser.turret(hostile)["explodes"]

    def _is_attacking(self, hostile: Entity) -> bool:
        ctx = self._ctx
        is_after_us = hostile.target == ctx.me.id or any(hostile.target == each.id for each in ctx.allies)
        return is_after_us and self._is_armed(hostile)

    def _choose_target(self, quest_enemy: str | None, hunting_steps: int) -> Entity | None:
        ctx, memory = self._ctx, self._ctx.memory
        if ctx.is_safe:
            return None
        engaged = {ally.target for ally in ctx.allies}
        pressing = [each for each in ctx.hostiles if self._is_attacking(each) or each.id in engaged]
        sought = [
            each
            for each in ctx.hostiles
            if (quest_enemy and each.enemy == quest_enemy)
            or (self._is_armed(each) and ctx.steps_to(each) <= hunting_steps)
        ]
        reach = ctx.appraiser.reach(ctx.me) if ctx.me.shots else 1
        for hostile in (*pressing, *sought):
            goal = "foe", hostile.id
            if ctx.steps_to(hostile) <= reach:
                return hostile
            if memory.avoids(goal) or (hostile not in pressing and is_behind_gate(ctx, place_of(hostile))):
                continue
            if not (hostile.id in engaged or approach(ctx, place_of(hostile), reach)):
                memory.avoid(goal, 4)
            elif memory.keeps_trying(goal, patience=25, cooldown=150, left=hostile.hp):
                return hostile
        return None

    @cached_property
    def reserves(self) -> list[Thing]:
        """The carried units that are worth deploying, best first."""
        ctx = self._ctx
        room = ctx.me.army_cap - len(ctx.view.army)
        if room <= 0 or not ctx.units:
            return []
        scores = {unit.id: self.usefulness(unit) for unit in ctx.units}
        team = sorted(scores.values(), reverse=True)[:room]
        least = max(WORTH_DEPLOYING * team[0], WORTH_A_PLACE * team[-1])
        units = [unit for unit in ctx.units if scores[unit.id] > least]
        if self._doctrine == "random":
            ctx.memory.rng.shuffle(units)
        return sorted(units, key=lambda unit: -scores[unit.id])

    def _deploy(self, target: Entity) -> Candidates:
        for unit in self.reserves:
            if unit.slot:
                yield from deployments(self._ctx, unit, place_of(target))

    def _misfits(self) -> list[Entity]:
        """The deployed units that it would do better to swap for one that it carries."""
        best = max(map(self.usefulness, self._ctx.units), default=0)
        soldiers = filter(self._ctx.appraiser.is_soldier, self._ctx.allies)
        is_full = len(self._ctx.view.army) >= self._ctx.me.army_cap
        hunted = {foe.target for foe in self.foes}
        return [
            ally
            for ally in soldiers
            if (is_full or ally.id in hunted) and self.usefulness(ally) < WORTH_WITHDRAWING * best
        ]

    def _give_orders(self, misfits: list[Entity]) -> Candidates:
        """Call misfits back. Send each unit that is idle, or wasted, against the foe that it hurts most."""
        ctx, appraiser = self._ctx, self._ctx.appraiser
        for ally in filter(appraiser.is_soldier, ctx.allies):
            if ctx.memory.avoids(("order", ally.id)):
                continue
            if ally in misfits:
                if ally.order != Order.GO:
                    ctx.memory.avoid(("order", ally.id), 1)
                    yield do.order_go(ally, *ctx.here)
                continue
            harm = {
                foe.id: appraiser.damage(ally.base, ally.turret, appraiser.class_of(foe))
                / (PACK_STEPS + max(0, steps(place_of(ally), place_of(foe)) - appraiser.reach(ally)))
                for foe in self.foes
            }
            best = max(harm, key=harm.__getitem__)
            if harm[best] > 1.5 * harm.get(ally.target, 0):
                ctx.memory.avoid(("order", ally.id), 3)
                yield do.order_attack(ally, best)

    def _use_items(self, *, is_hard: bool) -> Candidates:
        ctx, me = self._ctx, self._ctx.me
        for thing in ctx.view.slots:
            if not thing.item or (item := ctx.appraiser.item(thing))["harmful"]:
                continue
            if "repair" in item["effects"]:
                if health(me) < 0.55:
                    yield do.give_anyway(thing, me)
                for ally in ctx.allies:
                    if health(ally) < 0.45 and ctx.steps_to(ally) <= me.reach and ctx.can_deploy:
                        yield do.deploy(thing, ally.x, ally.y)
            elif is_hard and not me.powerup and BATTLE_EFFECTS & item["effects"].keys():
                yield do.use(thing)

    def _throw_items(self) -> Candidates:
        ctx = self._ctx
        reached = places_in_reach(ctx.view, ctx.here)
        close = [foe for foe in self.foes if place_of(foe) in reached]
        for thing, foe in product(ctx.view.slots, sorted(close, key=lambda foe: -foe.hp)):
            if not (thing.item and ctx.appraiser.item(thing)["harmful"]):
                continue
            effects = ctx.appraiser.effects(thing)
            if foe.phase:
                is_suitable = "damage" in effects
            elif "capture" in effects:
                is_suitable = 100 * health(foe) <= effects["capture"] and foe.level <= ctx.me.level
            else:
                is_suitable = "damage" in effects or bool(foe.powerup) == ("cleanse" in effects)
            if is_suitable:
                yield do.deploy(thing, foe.x, foe.y)

    def _take_turn(self, target: Entity, *, holds_back: bool) -> Candidates:
        ctx, me = self._ctx, self._ctx.me
        reach = ctx.appraiser.reach(me) if me.shots else 1
        distance = ctx.steps_to(target)
        for boss in (foe for foe in self.foes if foe.phase and foe.target == me.id and ctx.allies):
            # A boss turns on whoever is closest, which had better be a unit.
            yield from step_away(ctx, place_of(boss))
        if 1 < distance <= reach:
            if me.target != target.id:
                yield do.target(target)
            yield do.wait()
        # It lets the army form, or go first, unless it is under fire already.
        is_under_fire = any(
            foe.target == me.id and ctx.steps_to(foe) <= ctx.appraiser.reach(foe) for foe in self.foes
        )
        is_sheltering = health(me) < 0.4 and bool(ctx.allies)
        may_wait = distance > 1 and not is_under_fire and (holds_back or is_sheltering)
        if may_wait and ctx.memory.keeps_trying(("holding", target.id), patience=12, cooldown=20):
            yield do.wait()
        step = approach(ctx, place_of(target), 0 if reach == 1 or distance == 1 else reach)
        yield step or do.wait()


def deployments(ctx: Context, unit: Thing, towards: Place) -> Candidates:
    """On the free tiles within reach, first those from which a unit can soonest fire at a place."""
    surfaces, firing_steps = Mobility.of(ctx.view, unit).surfaces, ctx.appraiser.reach(unit)
    places = [
        place
        for place in places_in_reach(ctx.view, ctx.here)
        if place not in ctx.occupants
        and place not in ctx.marked
        and (tile := ctx.view.tile(*place))
        and tile.surface in surfaces
        and not tile.safe
    ]
    places.sort(key=lambda place: abs(steps(place, towards) - firing_steps))
    yield from (do.deploy(unit, *place) for place in places)


def regroup(ctx: Context) -> Candidates:
    """Recall the army and its spoils. If an enemy forbids that, call the units back, and step on each."""
    if (ctx.allies or any(pile.owner for pile in ctx.piles)) and not close_enemies(ctx.view):
        yield do.recall()
    if len(ctx.allies) > 2:
        yield from (do.use(each) for each in ctx.view.slots if "recall" in ctx.appraiser.effects(each))
    if not (
        ctx.allies and ctx.memory.keeps_trying("regroup", patience=40, cooldown=100, left=len(ctx.allies))
    ):
        return
    # Units cannot pass a gate, so it is no use calling them to one.
    gates = ctx.memory.known_map.find("gate", ctx.here)
    may_call = not gates or steps(gates[0], ctx.here) > GATE_STEPS
    for ally in ctx.allies:
        is_straying = ctx.steps_to(ally) > 2 and ally.order != Order.GO
        if may_call and is_straying and not ctx.memory.avoids(("order", ally.id)):
            ctx.memory.avoid(("order", ally.id), 4)
            yield do.order_go(ally, *ctx.here)
    yield from filter(None, (approach(ctx, place_of(ally)) for ally in ctx.allies))


def loot(ctx: Context, within: int) -> Candidates:
    for pile in ctx.piles:
        goal = "pile", pile.id
        if not 0 < ctx.steps_to(pile) <= within or place_of(pile) in ctx.occupants:
            continue
        if ctx.is_in_rival_holding(place_of(pile)):
            continue
        if not ctx.memory.keeps_trying(goal, patience=30, cooldown=500):
            continue
        if step := approach(ctx, place_of(pile)):
            yield step
        else:
            ctx.memory.avoid(goal, 15)
