"""Deploying, collecting, items, orders and fights between players work on another shard's tiles."""

import pytest

from protocol.greed import Kind, Order, Outcome
from tests.support.greed.maps import Hostile
from tests.support.simulated_world import BORDER, STILL, Prop

DONE = Outcome.DONE
EAST = (BORDER, 100)


def deploy_east(world, key="tank/rifle"):
    (world.ids["u"],) = world.give("A", key)
    assert world.do("A", "deploy", world.ids["u"], *EAST) == DONE
    return world.ids["u"]


def test_a_unit_is_deployed_and_collected_there_with_its_cargo_and_stats(town):
    world = town("A|. .|B")
    player = world.players["A"]
    tank, kit = world.give("A", "tank/rifle", "kit")
    world.do("A", "load", kit, tank)
    world.play(".")
    (before,) = player.things
    assert world.do("A", "deploy", tank, *EAST) == DONE
    assert (world.holder_of(kit).id, [each.id for each in player.view.army]) == (tank, [tank])
    assert (world.saved_entities()[tank]["kind"], world.saved_entities()[tank]["x"]) == (Kind.ALLY, BORDER)
    world.assert_views_match_store()
    assert world.play("e") == [Outcome.COLLECTED]
    assert (world.at("A"), player.things, player.view.army) == (EAST, [before], [])
    world.assert_views_match_store()


def test_two_units_are_deployed_on_one_border_tile_in_one_tick(town):
    world = town("A|.B")
    tanks = [world.give(name, "tank/rifle")[0] for name in "AB"]
    for player, tank in zip(world.players.values(), tanks, strict=True):
        player.send(player.client.deploy(tank, *EAST))
    world.settle()
    assert world.players["A"].turns[-1].outcome == DONE
    assert tanks[0] in world.saved_entities()
    assert sum((each["x"], each["y"]) == EAST for each in world.saved_entities().values()) == 1
    world.assert_views_match_store()


def test_an_item_dropped_there_is_picked_up_there(town):
    world = town("A|.B")
    kit = deploy_east(world, "kit")
    pile = world.holder_of(kit)
    assert (pile.kind, pile.x, world.players["A"].view.entities[pile.id].item) == (Kind.LOOT, BORDER, "kit")
    world.play("w", "B")
    assert world.holder_of(kit).id == world.ids["B"]
    world.assert_views_match_store()


def test_items_and_mega_items_reach_ghosts(town):
    gun = Hostile("boat", "feather")
    world = town("A|g.h .|..i j|...", g=gun, h=gun, i=gun, j=gun)
    bomb, mega_bomb = world.give("A", "bomb", "mega_bomb")
    assert world.do("A", "deploy", bomb, *EAST) == DONE
    assert [world.hurt(name) for name in "ghij"] == [40, 0, 0, 0]
    assert world.do("A", "use", mega_bomb) == DONE
    assert [world.hurt(name) for name in "ghij"] == [80, 40, 0, 40]
    assert [world.holder_of(each) for each in (bomb, mega_bomb)] == [None, None]


def test_a_ghost_unit_takes_powerups_and_orders(town):
    world = town("A|.. .|.B")
    tank = deploy_east(world)
    assert world.do("A", "give", *world.give("A", "plates"), tank) == DONE
    assert world.do("A", "order_step", tank, "east") == DONE
    assert (world["u"].powerup, world["u"].order) == ("plates", Order.STEP)
    assert world.do("B", "order_hold", tank) == Outcome.NO_SUCH_THING
    world.play(".")
    assert world.at("u") == (BORDER + 1, 100)
    assert world.do("A", "inspect", tank) == DONE
    assert world.players["A"].view.inspection.thing.powerup == "plates"


def test_a_repair_unit_there_repairs_its_mech_here(town):
    world = town("hA|.. ..|.B", h=Hostile("frail"))
    world.play(".ww")
    assert world.ids["h"] not in world.saved_entities()
    world.play("e")
    deploy_east(world, "tank/wrench")
    assert world.hurt("A") >= 100
    world.play("..")
    assert world.hurt("A") == 0


def test_a_units_kill_there_earns_xp_for_it_and_for_its_mech(town):
    world = town("A|.## .|#h# .|###", h=Hostile("frail", "feather"))
    deploy_east(world)
    world.play(".")
    assert world.ids["h"] not in world.saved_entities()
    assert (world["u"].xp, world["A"].xp, world.players["A"].view.quests.finished) == (5, 5 + 7, ["Hunt"])


def test_a_unit_lost_there_leaves_the_army(town):
    world = town("A|.h", h=Hostile("boat", "hammer"))
    tank = deploy_east(world, "frail/feather")
    world.play("..")
    assert (tank in world.saved_entities(), world.players["A"].view.army) == (False, [])


def test_a_unit_is_disbanded_on_land_that_nobody_has_loaded(town):
    world = town("tA|.", t=Prop("teleporter", (700, 600)))
    tank = deploy_east(world)
    world.play("w")
    world.run_until(lambda: "1,0" not in world.owners(), 10 * STILL.checkpoint_ms, 500)
    assert tank in world.saved_entities()
    assert world.do("A", "disband", tank) == DONE
    world.settle()
    assert (tank in world.saved_entities(), world.players["A"].view.army) == (False, [])
    assert world.do("A", "disband", tank) == Outcome.NO_SUCH_THING


@pytest.mark.parametrize("drawing", ["AB|.C", "A|B"], ids=["one shard", "two shards"])
def test_an_attacked_player_fights_back_at_one_turn_a_second(town, drawing):
    world = town(drawing, ground="wilds")
    world.pass_time(60)
    world.play(".", "B")
    attacker = world.players["A"]
    attacker.press("eee")
    world.run_until(lambda: attacker.is_settled)
    world.settle()
    first, _, third = attacker.confirmed_at_ms
    assert third - first >= 1900
    assert (world["A"].rival, world["B"].rival) == (world.ids["B"], world.ids["A"])
    assert 250 < world.hurt("B") <= 300
    assert 150 < world.hurt("A") < 300


def test_a_fight_between_units_reaches_their_mechs_on_another_shard(town):
    world = town("A|.. B|..", ground="wilds")
    world.pass_time(60)
    tank, (other,) = deploy_east(world), world.give("B", "tank/feather")
    assert world.do("B", "deploy", other, BORDER, 101) == DONE
    assert world.do("A", "order_attack", tank, other) == DONE
    world.play(".")
    assert (world["A"].rival, world["B"].rival) == (world.ids["B"], world.ids["A"])


@pytest.mark.parametrize(("second", "left"), [("bomb", ["bomb"]), ("mega_bomb", [])])
def test_an_item_whose_target_is_gone_when_it_lands_comes_back(town, second, left):
    world = town("A|h", h=Hostile("frail", "feather"))
    for item in world.give("A", "mega_bomb", "mega_bomb"):
        world.do("A", "use", item)
    first, second = world.give("A", "mega_bomb", second)
    player = world.players["A"]
    player.send(player.client.use(first))
    player.send(player.client.deploy(second, *EAST))
    world.settle()
    world.run(1000)
    assert [turn.outcome for turn in player.turns[-2:]] == [DONE, DONE]
    assert world.ids["h"] not in world.saved_entities()
    assert ([thing.item for thing in player.things], world.audit().problems) == (left, [])
