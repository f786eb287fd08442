"""Claiming a site, what it yields and costs, and how a tenure ends."""

import pytest

from protocol.greed import Kind, Outcome
from shard.games.greed.plugin import GreedPlugin
from store.accounts import deletion
from store.limits import CLAIM_RETRY_S
from tests.support.greed.holding_content import DAY_S, HOUR_S
from tests.support.greed.maps import Hostile

DONE = Outcome.DONE


def test_a_flag_is_claimed_only_once_its_guard_is_beaten(site):
    mill = site("Af b.", b=Hostile("target", "feather"))
    mill.world.play("e")
    assert mill.infos("A") == ["You cannot claim it yet: 1 guard still stands."]
    assert mill.view().holdings[mill.flag].stance == "wild"
    mill.world.play("sne")
    shown = mill.view().holdings[mill.flag]
    assert (shown.stance, shown.owner, shown.management.garrison) == ("own", "player-A", [])
    assert mill.view().estate.places == [mill.place]
    assert [claim.account for claim in mill.world.reader.claims().values()] == [1]
    assert mill.world["f"].owner == mill.world.ids["A"]


def test_a_guard_that_no_mech_can_walk_up_to_does_not_hold_the_flag(site):
    mill = site("Af.~~~ ...~b~ ...~~~", b=Hostile("target", "feather"))
    mill.world.play("e")
    assert mill.view().holdings[mill.flag].stance == "own"


def test_a_mech_holds_no_more_than_its_level_allows_until_it_abandons_one(held):
    mill = held("gAf")
    world = mill.world
    world.play("w")
    assert mill.infos("A")[-1] == "You can hold no more than you do. Abandon a holding, or reach level 10."
    unit = mill.station("tank/fist", (2, 0))
    assert world.do("A", "abandon", *world.at("g")) == Outcome.NOT_YOURS
    assert world.do("A", "abandon", *mill.place) == DONE
    assert world.holder_of(unit).id == world.ids["A"]
    assert mill.view().holdings[mill.flag].stance == "wild"
    world.play("w")
    assert mill.view().estate.places == [world.at("g")]


@pytest.mark.parametrize("visits", [1, 6])
def test_the_store_fills_by_real_time_however_often_it_is_looked_at(held, visits):
    mill = held()
    claimed_s = mill.shown().safe_until_s - HOUR_S
    for _ in range(visits):
        mill.world.pass_time((HOUR_S + DAY_S // 2) // visits)
        shown = mill.shown()
    assert shown.store_credits == pytest.approx((shown.now_s - claimed_s - HOUR_S) / 10, abs=1)
    assert [unit.base for unit in shown.management.store_units] == ["tank"]


def test_the_store_holds_a_day_and_is_collected_once(held):
    mill = held()
    world = mill.world
    assert world.do("A", "collect_store", mill.flag) == Outcome.NO_EFFECT
    assert world.do("A", "pay_upkeep", mill.flag, 2) == DONE
    mill.log_out("A")
    world.pass_time(2 * DAY_S)
    player = mill.log_in("A")
    before = player.view.me.credits
    assert world.do("A", "collect_store", mill.flag) == DONE
    assert (world["A"].credits - before, len(player.things)) == (2400, 2)
    assert mill.shown().store_credits < 2


def test_a_holding_yields_nothing_while_its_upkeep_is_unpaid(held):
    mill = held()
    world = mill.world
    world.pass_time(mill.shown().management.paid_until_s - mill.now_s)
    world.do("A", "collect_store", mill.flag)
    world.pass_time(DAY_S // 2)
    assert mill.shown().store_credits == 0
    before = world["A"].credits
    assert world.do("A", "pay_upkeep", mill.flag, 0) == Outcome.BAD_AMOUNT
    assert world.do("A", "pay_upkeep", mill.flag, 1) == DONE
    world.pass_time(DAY_S // 10)
    assert before - world["A"].credits == 100
    assert mill.shown().store_credits == pytest.approx(240, abs=2)


def test_no_upkeep_is_taken_for_after_it_would_go_wild(held):
    mill = held()
    assert mill.world.do("A", "pay_upkeep", mill.flag, 2**31) == DONE
    management = mill.shown().management
    assert management.paid_until_s == pytest.approx(management.wild_s, abs=DAY_S // 100)
    assert mill.world.do("A", "pay_upkeep", mill.flag, 1) == Outcome.NO_EFFECT


def test_each_tier_costs_more_and_raises_the_yield_and_the_upkeep(held):
    mill = held()
    world = mill.world
    outcomes = [world.do("A", "improve", mill.flag, key) for key in ("works", "moat", "works", "works")]
    assert outcomes == [DONE, Outcome.NO_SUCH_THING, DONE, Outcome.FULLY_IMPROVED]
    management = mill.shown().management
    assert (management.credits_per_day, management.upkeep_per_day) == (4800, 130)
    assert world["A"].credits == 1000 - 300


def test_an_improvement_needs_the_credits(held):
    mill = held()
    mill.world.game_of("A").api.charge(1, 950)
    assert mill.world.do("A", "improve", mill.flag, "works") == Outcome.TOO_DEAR
    assert mill.shown().management.improvements[0].tier == 0


@pytest.mark.parametrize(("looked_after_days", "kind"), [((), "wild"), ((2, 2, 2), "season")])
def test_it_goes_wild_with_nobody_near_and_gives_everything_back(held, looked_after_days, kind):
    mill = held()
    world = mill.world
    veteran = mill.station("tank/fist", (2, 0), level=9)
    reserve = mill.station("walker/fist")
    for days in looked_after_days:
        world.pass_time(days * DAY_S)
        world.play("e")
    mill.log_out("A")
    world.restart("shard-1")
    world.pass_time(3 * DAY_S)
    world.run_until(lambda: not world.reader.claims(), 20_000, 500)
    assert not any(each["kind"] == Kind.HOSTILE for each in world.saved_entities().values())

    player = mill.log_in("A")
    levels = {thing.id: thing.level for thing in player.things}
    assert (levels[veteran], levels[reserve], len(levels)) == (9, 1, 4)
    assert world["A"].credits > 3000
    estate = player.view.estate
    assert (estate.places, estate.unread, estate.reports[0].kind) == ([], 1, kind)
    assert world.do("A", "read_reports") == DONE
    assert player.view.estate.unread == 0


def test_the_rules_do_nothing_for_a_holding_with_nobody_near(held):
    mill = held()
    mill.station("tank/fist", (2, 0))
    mill.log_out("A")
    notes = mill.world["f"].notes
    mill.world.pass_time(HOUR_S)
    mill.world.run(5000)
    assert mill.world["f"].notes == notes


def test_a_deleted_holder_loses_the_flag_and_the_ledger_balances(held):
    mill = held("Af B.")
    world = mill.world
    assert world.do("A", "invite", "player-B") == world.do("B", "join_party", "player-A") == DONE
    mill.station("tank/fist", (2, 0))
    lent = mill.station("tank/fist", (2, 1), "B")
    world.pass_time(DAY_S)
    mill.log_out("A")
    policies = [GreedPlugin().deletion_policy]
    world.call(deletion.start([1], policies))
    for _ in range(5):
        world.call(deletion.finish(policies))
        world.pass_time(CLAIM_RETRY_S)
    assert world["f"].owner == 0
    assert world.holder_of(lent).id == world.ids["B"]
    assert world.audit().counts["units"] == 2
