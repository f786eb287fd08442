from collections import Counter
from itertools import pairwise

import pytest

from shard.games.isles.rules import plan, resign, resolve
from shard.games.isles.rules.goods import KINDS
from shard.games.isles.rules.state import NEUTRAL
from tests.shard.games.isles.scenario import CASTLE_DEFENCE, CONTENT, PLAIN, Scenario, cast, move, order

ECONOMY = CONTENT.economy
GOLD = ECONOMY.castle_gold + 8 * ECONOMY.tile_gold
MANA = ECONOMY.castle_mana + ECONOMY.land_mana
HARVEST, RECRUIT, UPGRADE = (order(kind, castle=0) for kind in ("harvest", "recruit", "upgrade"))


def test_losing_the_last_castle_ends_the_match_and_the_losers_armies_vanish():
    scenario = Scenario()
    straggler = scenario.army(1, 2)
    scenario.play(move(scenario.army(0, 4), 5), rival=[move(straggler, 1)])
    assert (scenario.world.ending.winner, scenario.world.is_out(1), scenario.is_alive(straggler)) == (
        0,
        True,
        False,
    )
    assert scenario.refusal(RECRUIT).reason == "The match is over."


def test_the_last_castles_falling_together_is_a_draw():
    scenario = Scenario(undead=True)
    scenario.army(-2, 0, "zombie")
    scenario.army(-2, 5, "zombie")
    scenario.play()
    assert scenario.world.ending.winner is None


@pytest.mark.parametrize(
    ("castles", "level", "health", "winner"),
    [(1, 5, 900, 0), (0, 2, 1, 1), (0, 1, 101, 1), (0, 1, 100, None)],
)
def test_the_turn_limit_counts_castles_then_levels_then_health(castles, level, health, winner):
    scenario = Scenario(turn_limit=5)
    scenario.regions[1].side = 0 if castles else NEUTRAL
    scenario.regions[5].level = level
    scenario.army(0, 0, health=100)
    scenario.army(1, 5, health=health)
    scenario.play(turns=4)
    assert scenario.world.ending is None
    scenario.play()
    assert (scenario.world.ending.winner, scenario.world.turn) == (winner, 5)


def test_resigning_frees_castles_and_the_last_seat_left_wins():
    scenario = Scenario(seats=3)
    resign(CONTENT, scenario.world, 2)
    assert (scenario.world.ending, scenario.regions[3].side) == (None, NEUTRAL)
    assert plan(CONTENT, scenario.world, 2, []).offers == []
    resign(CONTENT, scenario.world, 0)
    assert scenario.world.ending.winner == 1


def test_an_order_replaces_the_one_that_it_cannot_stand_beside():
    scenario = Scenario()
    a, b, c = (scenario.army(0, 1) for _ in range(3))
    assert scenario.accept(move(a, 0), order("power", a), move(a, 2)) == [order("power", a), move(a, 2)]
    circle = [order("merge", a, target=b), order("merge", b, target=c), order("merge", c, target=a)]
    assert scenario.accept(*circle) == [circle[0], circle[2]]


def test_spells_come_before_moves_and_a_failed_order_costs_nothing():
    scenario = Scenario(rival="fallen")
    army = scenario.army(0, 0, health=1, max_health=100)
    income = scenario.board().income
    scenario.play(order("heal", army), order("power", army), rival=[cast("fireball", target=army)])
    assert len(scenario.told("failed")) == 2
    assert scenario.purse == {kind: 1000 + income.get(kind, 0) for kind in KINDS}


def test_a_recruit_is_in_time_to_defend():
    scenario = Scenario()
    raider = scenario.army(1, 1, health=1, attack=1)
    scenario.play(RECRUIT, rival=[move(raider, 0)])
    assert (scenario.regions[0].side, scenario.is_alive(raider)) == (0, False)


def test_an_order_that_a_resignation_made_pointless_fails():
    scenario = Scenario("fallen", seats=3)
    orders = scenario.accept(cast("fireball", target=scenario.army(2, 3)))
    resign(CONTENT, scenario.world, 2)
    assert plan(CONTENT, scenario.world, 0, orders).given == []
    resolve(CONTENT, scenario.world, {0: orders})
    assert (len(scenario.told("failed")), scenario.purse["red"]) == (1, 1000)


def test_a_foreign_or_malformed_order_is_refused_with_its_reason():
    scenario = Scenario()
    own = scenario.army(0, 0)
    assert scenario.refusal(move(scenario.army(1, 5), 4)).is_foreign
    assert scenario.refusal(order("recruit", castle=5)).is_foreign
    assert not scenario.refusal(order("recruit", castle=99)).is_foreign
    assert scenario.refusal(order("recruit", own, 0)).reason == "This order takes no army."
    assert scenario.refusal(order("move", own)).reason == "This order needs its castle."


def test_a_tile_at_height_0_falls_with_what_was_on_it():
    scenario = Scenario()
    scenario.shape(0, [1, 2], ["mine"])
    assert "1 tile falls" in scenario.offer(HARVEST).text
    scenario.play(HARVEST)
    assert [(tile.height, tile.feature) for tile in scenario.regions[0].tiles] == [(1, None)]
    assert scenario.told("crumble")


def test_ruins_give_each_of_five_outcomes_once():
    found = Counter()
    for seed in range(60):
        scenario = Scenario(seed=seed)
        scenario.shape(0, features=["ruins"])
        army = scenario.army(0, 0)
        gain = scenario.gain(order("explore", army))
        found[
            "gold" if gain == {"gold": CONTENT.ruins.gold}
            else "mana" if list(gain.values()) == [CONTENT.ruins.mana]
            else "artifact" if army.artifacts
            else "enemy" if army.health < army.max_health
            else "nothing"
        ] += 1  # fmt: skip
        assert scenario.refusal(order("explore", army)).reason == "There are no ruins here."
    assert len(found) == 5


def test_a_castle_collects_from_its_tiles_mines_and_rifts():
    scenario = Scenario()
    scenario.shape(0, features=["mine", "red", "ruins"])
    income = {"gold": GOLD + ECONOMY.mine_gold, "blue": MANA, "red": ECONOMY.rift_mana}
    assert scenario.board().income == income
    assert scenario.gain() == {}


def test_a_castle_with_no_tiles_keeps_a_small_yield():
    scenario = Scenario()
    scenario.shape(0, [])
    assert scenario.board().income == {"gold": ECONOMY.castle_gold, "blue": ECONOMY.castle_mana}
    assert scenario.refusal(HARVEST).reason == "No land is left to harvest."


def test_other_colours_convert_at_two_to_one():
    scenario, race = Scenario(), CONTENT.races[PLAIN]
    scenario.purse.update(blue=race.mana - 3, green=4, white=1, red=0)
    assert scenario.refusal(RECRUIT).reason == "Not enough mana."
    scenario.purse["red"] = 1
    cost = {"gold": race.gold, "blue": race.mana - 3, "green": 4, "white": 1, "red": 1}
    assert scenario.offer(RECRUIT).cost == cost
    assert scenario.gain(RECRUIT) == {kind: -amount for kind, amount in cost.items()}


def test_orders_share_one_purse():
    scenario = Scenario()
    scenario.purse["gold"] = CONTENT.races[PLAIN].gold
    assert scenario.offer(UPGRADE, after=[RECRUIT]).obstacle == "Not enough gold."
    assert scenario.refusal(UPGRADE, after=[RECRUIT]).reason == "Not enough gold."


def test_a_harvest_doubles_the_yield_and_sinks_every_tile():
    scenario = Scenario()
    assert scenario.gain(HARVEST) == {"gold": GOLD, "blue": MANA}
    assert scenario.heights(0) == [2] * 8


def test_an_upgrade_costs_gold_and_turns_and_raises_yield_and_defence():
    scenario = Scenario()
    assert scenario.gain(UPGRADE) == {"gold": -ECONOMY.upgrade_gold[0]}
    assert (scenario.regions[0].level, scenario.refusal(UPGRADE).reason) == (1, "Already being upgraded.")
    scenario.play(turns=ECONOMY.upgrade_turns - 1)
    castle = scenario.board().regions[0]
    assert (castle.level, castle.defence) == (2, CASTLE_DEFENCE + CONTENT.combat.level_defence)
    assert castle.income["gold"] == GOLD * (100 + ECONOMY.level_percent) // 100
    scenario.regions[0].level = 5
    assert "highest level" in scenario.refusal(UPGRADE).reason


def test_seasons_swap_every_delay_plus_one_die():
    scenario = Scenario(seasons=True, season_delay=2, turn_limit=1000)
    swaps = []
    for turn in range(300):
        scenario.play()
        swaps += [turn] * len(scenario.told("season"))
        assert scenario.world.is_winter == (len(swaps) % 2 == 1)
    assert {later - earlier for earlier, later in pairwise(swaps)} == set(range(3, 9))


def test_winter_halves_yields_and_slows_armies():
    scenario = Scenario()
    scenario.world.is_winter = True
    army = scenario.army(0, 0)
    assert scenario.board().income == {"gold": GOLD // 2, "blue": MANA // 2}
    assert scenario.offer(move(army, 1)).turns == 2
    scenario.play(move(army, 1))
    assert army.to == 1
    scenario.play()
    assert (army.at, army.to) == (1, None)


def test_a_castle_recruits_once_in_each_delay():
    scenario = Scenario(recruit_delay=3)
    scenario.regions[0].race = "elf"
    assert scenario.gain(RECRUIT) == {kind: -amount for kind, amount in CONTENT.races["elf"].price.items()}
    assert scenario.refusal(RECRUIT).reason == "Ready in 2 turns."
    scenario.play(turns=2)
    scenario.play(RECRUIT)
    assert [army.race for army in scenario.world.armies_at(0)] == ["elf", "elf"]


def test_a_captured_castle_keeps_its_race():
    scenario = Scenario()
    scenario.regions[1].race = "dwarf"
    scenario.play(move(scenario.army(0, 0), 1))
    scenario.play(order("recruit", castle=1))
    assert [army.race for army in scenario.world.armies_at(1)] == [PLAIN, "dwarf"]


def test_healing_is_to_full_in_a_castle_and_costs_less_than_an_army():
    scenario = Scenario()
    army = scenario.army(0, 0, health=1, max_health=5000)
    assert (
        "castle of yours"
        in scenario.refusal(order("heal", scenario.army(0, 1, health=1, max_health=9))).reason
    )
    paid = scenario.gain(order("heal", army))
    assert army.health == 5000
    assert all(0 < -paid[kind] < amount for kind, amount in CONTENT.races[PLAIN].price.items())


def test_a_very_long_plan_leaves_out_only_what_cannot_be_given():
    scenario = Scenario()
    army = scenario.army(0, 1, power_in=2)
    assert scenario.offer(order("power", army)).obstacle
    for _ in range(60):
        scenario.army(0, 1)
    offers = plan(CONTENT, scenario.world, 0, []).offers
    assert [offer.order for offer in offers if offer.order.army == army.id][:2] == [
        move(army, 0),
        move(army, 2),
    ]
    assert not any(offer.obstacle for offer in offers)
