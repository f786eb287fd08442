"""The raiding pilot on generated land, with the shipped numbers."""

import random
from dataclasses import replace

import pytest

from clients.python_bot import Raider, Temper
from clients.python_bot.pilots.errands import Errand
from clients.python_bot.pilots.restraint import ResidentRestraint
from loadtest.playtest import season_start
from protocol.greed.notices import MapHolding, MapVillage, WorldMap
from shard.games.greed.content import load_content
from shard.games.greed.worldgen.world_plan import WorldPlan
from store.world.commits import Message
from tests.support.greed.wild_harness import WildHarness

CONTENT = load_content().model_copy(update={"carrier": None})
DAY_S = CONTENT.holdings.day_s


class Keep:
    """The site by the first village, which a veteran has claimed and left."""

    def __init__(self):
        self.world = world = WildHarness(WorldPlan(seed=0, size=1024), CONTENT)
        self.site = world.land.holding_sites(*world.land.start_for(1))[0]
        self.place = self.site.x, self.site.y
        self.holding = self.shown_to(self.visit(1, level=25))
        world.log_out(1)
        world.pass_time(DAY_S // 2)

    def shown_to(self, view):
        return next(each for each in view.holdings.values() if each.place == self.place)

    def visit(self, account, level, owner=None, temper=None, has_army=True):
        world, player = self.world, self.world.join(account)
        for message in season_start.gifts(CONTENT, level, random.Random(1)):
            if has_army or not (message.gift and message.gift.base):
                world.post(world.locations[account].zone, Message(account, message.encode()))
        world.settle()
        world.teleport(account, self.site.x, self.site.y + 10)
        pilot = Raider(random.Random(1), temper=temper)
        errand = pilot.errand = Errand("take", self.place, MapHolding("", self.place, self.site.level, owner))
        while pilot.errand is errand:
            turn = pilot.decide(player.view).send(player.client)
            while turn.outcome is None:
                world.tick()
            pilot.learn(turn.outcome)
        return player.view


@pytest.fixture
def keep():
    return Keep()


def test_it_claims_garrisons_improves_and_pays(keep):
    holding, management = keep.holding, keep.holding.management

    assert holding.stance == "own"
    assert management.worth > 0.6 * management.budget
    assert len({CONTENT.bases[each.thing.base].base_class for each in management.garrison}) > 1
    assert sum(each.tier for each in management.improvements) > 3
    assert management.paid_until_s > holding.now_s + 1.5 * DAY_S


def test_it_leaves_alone_a_garrison_that_it_could_not_beat(keep):
    view = keep.visit(2, level=6, owner="player 1", has_army=False)

    assert (keep.shown_to(view).stance, keep.shown_to(view).is_raided) == ("enemy", False)


def test_a_bare_mech_cannot_rush_the_flag(keep):
    view = keep.visit(2, level=6, owner="player 1", temper=Temper(caution=0), has_army=False)

    assert view.estate.places == []
    assert view.me.deaths or view.me.hp < view.me.max_hp / 2


def test_a_veterans_garrison_on_beginners_land_falls_to_a_mech_of_half_its_level(keep):
    view = keep.visit(2, level=12, owner="player 1")

    assert view.estate.places == [keep.place]


def map_of(*owners):
    """The first site lies by a starting village. A name in brackets is a bot's."""
    places = [(300 * number, 0) for number in range(len(owners))]
    villages = [MapVillage("", place, 1 + 5 * number) for number, place in enumerate(places)]
    sites = [
        MapHolding("", (x + 50, y), 5, owner, is_bot=str(owner).startswith("["))
        for (x, y), owner in zip(places, owners, strict=True)
    ]
    return WorldMap(0, 16, [], villages, sites)


@pytest.mark.parametrize(
    ("owners", "allowed"),
    [
        pytest.param((None, None, "Ann"), [False, True, True], id="wild beginners' land"),
        pytest.param(("Ann", None, "[Bot]"), [False, True, True], id="a beginner's holding"),
        pytest.param((None, "Ann", "[Bot]", "[Bot]"), [False, False, True, True], id="half of the land"),
    ],
)
def test_what_a_worlds_own_bots_leave_to_people(owners, allowed):
    world_map = map_of(*owners)

    assert [ResidentRestraint().allows(site, world_map) for site in world_map.holdings] == allowed


def test_a_worlds_own_bots_raid_a_person_once_a_day_between_them():
    restraint, world_map = ResidentRestraint(), map_of(None, "Ann", "Ann", "Bob", "[Bot]")
    _, first, second, other, bots = world_map.holdings

    assert all(restraint.may_strike(site, 0, DAY_S) for site in (first, other, bots, bots))
    assert not restraint.may_strike(second, DAY_S - 1, DAY_S)
    assert not restraint.allows(second, world_map)
    assert restraint.allows(second, replace(world_map, now_s=DAY_S))
