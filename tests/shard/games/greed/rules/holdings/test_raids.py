"""A raid, from the first blow to the reports of it."""

import pytest

from protocol.greed import Kind, Outcome
from protocol.greed.limits import HOLDING_RADIUS
from shard.games.greed.content.schema.bosses import Bosses
from shard.games.greed.limits import MAX_RAID_PAUSE_S
from tests.support.greed.holding_content import CONTENT, DAY_S, HOUR_S, MEND_S, RAID_S

DONE = Outcome.DONE
# One blow of a mech destroys it, and it stays where it is.
TARGET = "tent/feather"


@pytest.fixture
def raided(held):
    """A's garrison stands in a row between its flag and R, who can raid it."""

    def make(*row, reserve=(), gap=0, **options):
        mill = held("Af" + "." * (len(row) + gap) + "R", **options)
        mill.units = [mill.station(design, (1 + east, 0)) for east, design in enumerate(row)]
        mill.reserve = [mill.station(design) for design in reserve]
        mill.world.pass_time(HOUR_S + DAY_S // 10)
        return mill

    return make


def test_a_new_claim_is_safe_for_an_hour(held):
    mill = held("Af.R")
    guard = mill.station("tank/fist", (1, 0))
    assert mill.view("R").holdings[mill.flag].stance == "safe"
    assert mill.world.play("w", "R") == [Outcome.TRIGGERED]
    assert mill.infos("R")[-1].startswith("player-A has only just taken this.")
    assert mill.world.do("R", "target", guard) == Outcome.BAD_TARGET
    assert mill.world.hurt("R") == 0
    mill.world.pass_time(HOUR_S)
    assert mill.view("R").is_hostile(mill.view("R").entities[guard])
    mill.world.play(".", "R")
    assert mill.world.hurt("R") > 0


def test_the_raider_takes_flag_and_store_and_the_absent_holder_reads_of_it(raided):
    mill = raided(TARGET, TARGET, TARGET)
    world = mill.world
    world.do("A", "improve", mill.flag, "works")
    world.do("A", "improve", mill.flag, "works")
    mill.log_out("A")
    world.play("www", "R")
    assert world["R"].xp == 0
    assert not any(each["kind"] == Kind.LOOT for each in world.saved_entities().values())
    world.play("w", "R")
    shown = mill.view("R").holdings[mill.flag]
    assert (shown.stance, shown.management.improvements[0].tier) == ("own", 1)
    looted = world["R"].credits - 1000
    assert looted >= 240

    player = mill.log_in("A")
    (report,) = player.view.estate.reports
    assert (report.kind, report.raider, report.lost_credits) == ("captured", "player-R", looted)
    assert (len(report.fallen), len(report.returned), len(player.things)) == (3, 2, 2)
    assert report.text in mill.infos("A")
    assert player.view.estate.places == []
    assert [claim.account for claim in world.reader.claims().values()] == [2]


def test_the_flag_cannot_be_taken_past_a_defender_but_past_walls_and_mines(held):
    mill = held("AfR")
    world = mill.world
    guard = mill.station(TARGET, (0, 3))
    wall, mine = mill.station("barrier/", (0, -3)), mill.station("target/charge", (1, -3))
    world.pass_time(HOUR_S)
    world.play("w", "R")
    assert mill.infos("R")[-1] == "You cannot take it yet: 1 defender still stands."
    world.play("ssswennnw", "R")
    assert mill.view("R").holdings[mill.flag].stance == "own"
    assert {thing.id for thing in world.players["A"].things} == {guard, wall, mine}


def test_each_fall_brings_the_best_counter_out_of_the_reserve(raided):
    content = CONTENT.model_copy(update={"rules": CONTENT.rules.model_copy(update={"starter_base": "tank"})})
    mill = raided(TARGET, reserve=("walker/machine_gun", "walker/fist"), content=content)
    mill.world.play("w", "R")
    on_land = mill.world.saved_entities()
    assert [unit in on_land for unit in mill.reserve] == [False, True]
    assert (mill.view("R").holdings[mill.flag].defenders, mill.view("R").holdings[mill.flag].reserve) == (
        2,
        1,
    )


def test_a_reserve_comes_out_when_nobody_else_guards_the_flag(raided):
    mill = raided(reserve=["walker/fist"])
    mill.world.play("w", "R")
    assert mill.infos("R")[-1] == "Its reserve comes out against you!"
    assert mill.reserve[0] in mill.world.saved_entities()
    assert mill.view("A").holdings[mill.flag].is_raided


def test_the_holder_is_told_at_once_and_can_change_nothing_until_the_raid_is_over(raided):
    mill = raided(TARGET, TARGET)
    world = mill.world
    world.play("w", "R")
    assert mill.infos("A")[-1].startswith("player-R is raiding the Mill near ")
    assert world.do("A", "collect_store", mill.flag) == Outcome.UNDER_ATTACK
    assert world.do("A", "relieve", mill.flag, mill.units[0]) == Outcome.UNDER_ATTACK
    world.do("A", "abandon", *mill.place)
    assert mill.infos("A")[-1].startswith("You cannot abandon it")
    world.pass_time(MAX_RAID_PAUSE_S // 2)
    assert mill.shown("R").defenders == 1, "a raider may think"
    world.pass_time(MAX_RAID_PAUSE_S // 2 + RAID_S)
    assert [report.kind for report in mill.view().estate.reports] == ["repelled"]
    assert world.do("A", "collect_store", mill.flag) == DONE


def test_the_fallen_are_rebuilt_one_by_one_in_real_time(raided):
    mill = raided(TARGET, TARGET, TARGET)
    world = mill.world
    world.play("ww", "R")
    mill.log_out("A", "R")
    world.pass_time(RAID_S + MEND_S)
    mill.log_in("A")
    assert mill.shown().defenders == 2
    assert len(mill.view().estate.reports[0].fallen) == 2
    world.pass_time(MEND_S)
    places = [(each["x"], each["y"]) for each in map(world.saved_entities().get, mill.units)]
    assert places == [mill.at(east, 0) for east in (1, 2, 3)]


def test_a_raider_with_no_room_for_the_flag_only_loots(held):
    mill = held("AfRg")
    world = mill.world
    world.play("e", "R")
    world.pass_time(HOUR_S + DAY_S // 10)
    world.play("w", "R")
    assert world["R"].credits >= 1240
    assert mill.shown().stance == "own"
    assert [(each.kind, each.raider) for each in mill.view().estate.reports] == [("looted", "player-R")]
    for _ in range(3):
        world.pass_time(HOUR_S // 10)
        world.play("w", "R")
    assert len(mill.view().estate.reports) == 1
    world.pass_time(HOUR_S)
    assert sum(each.lost_credits for each in mill.view().estate.reports) == world["R"].credits - 1000


def test_a_garrison_cannot_be_lured_away_and_goes_back_to_its_post(raided):
    mill = raided("speed_200/feather", gap=2)
    world, (unit,) = mill.world, mill.units
    world.play("e" * (HOLDING_RADIUS + 1), "R")
    world.play("." * 20, "R")
    assert max(frame[unit][0] for frame in world.players["R"].frames if unit in frame) == mill.at(13, 0)[0]
    world.play("." * 20)
    assert world.players["A"].frames[-1][unit] == mill.at(1, 0)


def test_a_blow_rouses_defenders_who_cannot_see_that_far(raided):
    mill = raided(TARGET, gap=3)
    world = mill.world
    guard = mill.station("myopic/fist", (-2, 1))
    world.play("www", "R")
    assert world.players["R"].frames[-1][guard] == mill.at(-2, 1)
    world.play("w..", "R")
    assert world.players["R"].frames[-1][guard] != mill.at(-2, 1)


def test_a_garrison_returns_the_fire_of_a_raider_who_outranges_it(raided):
    content = CONTENT.model_copy(update={"bosses": Bosses(return_fire_percent=50)})
    mill = raided("bunker/fist", gap=3, content=content)
    world = mill.world
    world.do("R", "swap_turrets", world.ids["R"], mill.give("tank/peashooter", "R"))
    world.play("...", "R")
    assert world.hurt("R") > 0


def test_a_garrison_that_destroys_a_mech_starts_no_duel_and_takes_nothing(raided):
    mill = raided("frail/hammer")
    world = mill.world
    world.give("R", *["kit"] * 3, credits=10_000)
    assert (world["R"].deaths, world["R"].rival) == (1, 0)
    assert not any(each["kind"] == Kind.LOOT for each in world.saved_entities().values())
    assert world.saved_entities()[mill.units[0]]["inventory"] == []


def test_a_unit_of_a_garrison_cannot_be_captured(raided):
    mill = raided("bunker/feather")
    (net,) = mill.world.give("R", "capture")
    mill.world.play("w" * 6, "R")
    assert mill.world.do("R", "deploy", net, *mill.at(1, 0)) == Outcome.BAD_TARGET


@pytest.mark.parametrize("blows", [1, 2, 3])
def test_a_shard_that_is_killed_in_a_raid_loses_nothing(raided, blows):
    mill = raided(TARGET, TARGET)
    world = mill.world
    mill.log_out("A")
    world.players["R"].press("w" * blows)
    world.run(200 * blows)
    world.restart("shard-1")
    world.settle(20_000)
    world.play("w" * (3 - blows), "R")
    assert world["f"].owner == world.ids["R"]
    (report,) = mill.log_in("A").view.estate.reports
    assert (len(report.fallen), len(report.returned)) == (2, 1)
    assert world.audit().problems == []


def test_a_raider_on_another_shard_is_told_of_the_holding(held):
    mill = held("Af" + "." * HOLDING_RADIUS + "|R")
    mill.world.run(2000)
    assert mill.view("R").holdings[mill.flag].stance == "safe"
