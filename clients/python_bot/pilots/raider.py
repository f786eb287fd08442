"""The pilot that takes part in the struggle for the land."""

import random
from itertools import chain

from clients.python_bot.fights import close_enemies, is_attacking
from clients.python_bot.navigation import Place, place_of, steps
from clients.python_bot.pilots import garrison, quests, raids, stewardship, upkeep
from clients.python_bot.pilots.commands import Candidates, do
from clients.python_bot.pilots.context import Context
from clients.python_bot.pilots.errands import Errand, Planner, has_room
from clients.python_bot.pilots.pilot import Quester
from clients.python_bot.pilots.restraint import Restraint
from clients.python_bot.pilots.tactics import Doctrine
from clients.python_bot.pilots.temper import Temper, day_s
from clients.python_bot.view import View
from protocol.greed import Verb
from protocol.greed.notices import Holding, Management, WorldMap

EXPLORING_TILES = 14
# How long it waits for the map, and how long it leaves that alone once it has offered nothing to do.
MAP_TURNS, IDLE_TURNS = 12, 300
ERRAND_TURNS, SITE_TURNS = 1000, 150
# From here it sees a flag and those who stand by it, and few of them see it.
SCOUTING_TILES = 10
RAIDING_STEPS = 10
ARRIVED_STEPS = 5
# A beacon is worth its price if it saves so many steps.
BEACON_STEPS = 50
# What it guesses that a garrison may cost, for each level of a site that it has not held.
WORTH_PER_LEVEL = 350


class Raider(Quester):
    """Claims, garrisons and tends holdings, and raids those that it should beat. Between times it quests."""

    def __init__(
        self,
        rng: random.Random | None = None,
        doctrine: Doctrine = "counters",
        *,
        temper: Temper | None = None,
        restraint: Restraint | None = None,
    ) -> None:
        super().__init__(rng, doctrine)
        self.errand: Errand | None = None
        self.is_idle = False
        """Whether the latest map offered it nothing to do."""
        self._temper = temper or Temper()
        self._restraint = restraint or Restraint()
        self._planner = Planner(self._temper, self._restraint)
        self._shortfalls: dict[Place, int] = {}
        self._teleporters: set[Place] = set()
        self._view: View | None = None
        self._map: WorldMap | None = None
        self._explored: Place | None = None
        self._map_turn = self._errand_turn = self._deaths = 0

    def _candidates(self, ctx: Context) -> Candidates:
        if ctx.view is not self._view:
            if self._view is not None:
                self._end_errand(ctx)
            self._view, self._deaths, self._map = ctx.view, ctx.me.deaths, ctx.view.world_map
        if not ctx.view.catalog.get("holding_levels"):
            self.is_idle = True
            yield from super()._candidates(ctx)
            return
        # A village's own square shows all of its sites, so it looks more often there.
        stride = EXPLORING_TILES // 2 if ctx.is_safe else EXPLORING_TILES
        if self._explored is None or raids.tiles_between(ctx.here, self._explored) >= stride:
            self._explored = ctx.here
            yield do.explore()
        wanted_worth = self._wanted_worth(ctx)
        if ctx.view.shop:
            yield from stewardship.stock_up(ctx, ctx.view.shop, wanted_worth)
        yield from (each for each in self._play(ctx) if not stewardship.would_miss(ctx, each, wanted_worth))

    def _play(self, ctx: Context) -> Candidates:
        has_died, self._deaths = ctx.me.deaths != self._deaths, ctx.me.deaths
        if self.errand and (has_died or ctx.memory.turn - self._errand_turn > ERRAND_TURNS):
            self._give_up(ctx, self.errand)
        if self.errand:
            yield from self._town.use_shop(ctx)
            yield from self._run(ctx, self.errand)
        if self.errand is None:
            yield from self._plan(ctx)
        if self.is_idle:
            yield from super()._candidates(ctx)
        yield from self._survive(ctx, None, hunting_steps=0)
        if self.errand:
            yield from self._router.roam(ctx)

    # Choosing

    def _plan(self, ctx: Context) -> Candidates:
        turn, world_map = ctx.memory.turn, ctx.view.world_map
        if world_map is not None and world_map is not self._map:
            self._map, self._errand_turn, self._map_turn = world_map, turn, turn + IDLE_TURNS
            # Quests lead from village to village anyway.
            may_explore = quests.next_task(ctx) is None
            self.errand = self._planner.choose(ctx, world_map, may_explore=may_explore)
            self.is_idle = self.errand is None
        elif turn >= self._map_turn:
            self._map_turn = turn + MAP_TURNS
            yield do.ask_map()

    def _end_errand(self, ctx: Context) -> None:
        self.errand, self.is_idle, self._map_turn, ctx.memory.raided_flag = None, False, 0, 0

    def _give_up(self, ctx: Context, errand: Errand, days: float = 1) -> None:
        owner = errand.site.owner if errand.site else ctx.me.name if errand.kind == "tend" else None
        now_s = self._map.now_s if self._map else 0
        self._planner.put_off(errand.place, owner, now_s + round(days * day_s(ctx.view)))
        self._end_errand(ctx)

    def _wanted_worth(self, ctx: Context) -> int:
        """Of the recruits that it would like to have with it."""
        if self.errand and self.errand.site and has_room(ctx):
            return WORTH_PER_LEVEL * self.errand.site.level
        return max((self._shortfalls.get(place, 0) for place in ctx.view.estate.places), default=0)

    # The way there

    def _run(self, ctx: Context, errand: Errand) -> Candidates:
        yield from self._touch_teleporter(ctx)
        if errand.kind == "explore" and steps(ctx.here, errand.place) <= ARRIVED_STEPS:
            self._give_up(ctx, errand)
            return
        flag = ctx.occupants.get(errand.place)
        is_there = raids.tiles_between(ctx.here, errand.place) <= SCOUTING_TILES
        if errand.kind != "explore" and (errand.is_judged or (flag and is_there)):
            yield from self._visit(ctx, errand, flag.id if flag else ctx.memory.raided_flag)
        else:
            yield from self._travel(ctx, errand.place)

    def _travel(self, ctx: Context, goal: Place) -> Candidates:
        yield from self._use_beacon(ctx, goal)
        # It does not sort its slots for enemies that it means to walk past.
        is_passing = bool(ctx.hostiles) and not any(is_attacking(ctx.view, each) for each in ctx.hostiles)
        for command in self._survive(ctx, None, hunting_steps=0):
            if not (is_passing and command.verb == Verb.STOW):
                yield command
        yield from self._town.visit_services(ctx, shops=ctx.is_safe and self._wants_shops(ctx))
        yield from self._town.retreat(ctx)
        yield from self._town.go_to(ctx, goal, slack=ARRIVED_STEPS)

    def _touch_teleporter(self, ctx: Context) -> Candidates:
        """That of each village that it passes, so that it can come back."""
        landmarks, dialogue = ctx.memory.known_map.landmarks, ctx.view.dialogue
        for trigger in ctx.triggers if ctx.is_safe else ():
            if landmarks[place := place_of(trigger)].effect != "teleporter" or place in self._teleporters:
                continue
            if dialogue and dialogue.speaker == trigger.id:
                self._teleporters.add(place)
            elif ctx.memory.keeps_trying(("teleporter", place), patience=40, cooldown=IDLE_TURNS):
                yield from self._router.walk(ctx, place)

    def _wants_shops(self, ctx: Context) -> bool:
        is_short = upkeep.ammo_left(ctx) < 0.5 or not any(stewardship.is_beacon(ctx, e) for e in ctx.items)
        if ctx.me.credits <= stewardship.RESERVE_CREDITS:
            return is_short
        return is_short or stewardship.recruits_worth(ctx) < self._wanted_worth(ctx) * 3 // 4

    def _use_beacon(self, ctx: Context, goal: Place) -> Candidates:
        """If the way by the nearest village and its teleporter is much shorter."""
        beacons = [each for each in ctx.view.slots if stewardship.is_beacon(ctx, each)]
        if not (beacons and self._map and self._map.villages) or ctx.allies or close_enemies(ctx.view):
            return
        villages = [each.place for each in self._map.villages]
        home = min(steps(ctx.here, each) for each in villages)
        onward = min(steps(goal, each) for each in villages)
        if min(home, steps(ctx.here, goal) - onward) >= BEACON_STEPS:
            yield do.use(beacons[0])

    # At a site

    def _visit(self, ctx: Context, errand: Errand, flag: int) -> Candidates:
        holding = ctx.view.holdings.get(flag)
        if not ctx.memory.keeps_trying(
            ("site", errand.place), SITE_TURNS, 1, left=holding.defenders if holding else 0
        ):
            self._give_up(ctx, errand)
        elif holding is None or not errand.is_seen:
            errand.is_seen = True
            yield do.ask_holding(flag)
            yield do.wait()
        elif holding.stance == "own" and holding.management:
            yield from self._tend(ctx, holding, holding.management)
        elif (
            errand.site is None
            or holding.owner != errand.site.owner
            or holding.stance not in ("wild", "enemy")
        ):
            self._give_up(ctx, errand, days=1 / 24)
        elif raids.is_beaten(ctx) or self._has_looted(ctx, errand, holding):
            self._give_up(ctx, errand)
        elif errand.is_judged or self._judge(ctx, errand, holding):
            yield from self._fight(ctx, holding)

    def _has_looted(self, ctx: Context, errand: Errand, holding: Holding) -> bool:
        return errand.is_judged and not (has_room(ctx) or holding.store_credits >= holding.level)

    def _judge(self, ctx: Context, errand: Errand, holding: Holding) -> bool:
        if raids.margin(ctx, holding) < self._temper.caution:
            self._give_up(ctx, errand, days=2)
            return False
        if errand.site and not self._restraint.may_strike(errand.site, holding.now_s, day_s(ctx.view)):
            self._give_up(ctx, errand)
            return False
        errand.is_judged, ctx.memory.raided_flag = True, holding.flag
        return True

    def _fight(self, ctx: Context, holding: Holding) -> Candidates:
        is_careful = self._doctrine == "counters"
        fighting = self._survive(ctx, None, hunting_steps=RAIDING_STEPS if holding.defenders else 0)
        for command in chain(fighting, raids.advance(ctx, holding, self._router)):
            yield raids.behind_the_army(ctx, holding, command) if is_careful else command

    def _tend(self, ctx: Context, holding: Holding, management: Management) -> Candidates:
        yield from self._survive(ctx, None, hunting_steps=0)
        if raids.tiles_between(ctx.here, holding.place) > SCOUTING_TILES:
            yield from self._router.walk(ctx, holding.place)
        chores = [
            e for e in stewardship.tend(ctx, holding, management, self._temper) if not ctx.memory.avoids(e)
        ]
        if chores:
            yield from chores
            yield do.wait()
        self._shortfalls[holding.place] = garrison.shortfall(management)
        due_s = stewardship.next_visit_s(holding, management)
        self._planner.put_off(holding.place, ctx.me.name, max(due_s, holding.now_s + day_s(ctx.view) // 24))
        self._end_errand(ctx)
