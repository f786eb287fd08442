from collections import Counter
from itertools import pairwise

import pytest

from shard.games.isles.rules import plan, resign, resolve
from shard.games.isles.rules.goods import KINDS, army_price
from shard.games.isles.rules.state import NEUTRAL
from tests.shard.games.isles.scene import CASTLE_DEFENCE, CONTENT, PLAIN, Scene, cast, move, order

ECONOMY = CONTENT.economy
GOLD = ECONOMY.castle_gold + 8 * ECONOMY.tile_gold
MANA = ECONOMY.castle_mana + ECONOMY.land_mana
HARVEST, RECRUIT, UPGRADE = (order(kind, castle=0) for kind in ("harvest", "recruit", "upgrade"))


def test_losing_the_last_castle_ends_the_match_and_the_losers_armies_vanish():
    scene = Scene()
    straggler = scene.army(1, 2)
    scene.play(move(scene.army(0, 4), 5), rival=[move(straggler, 1)])
    assert (scene.world.ending.winner, scene.world.is_out(1), scene.is_alive(straggler)) == (0, True, False)
    assert scene.refusal(RECRUIT).reason == "The match is over."


def test_the_last_castles_falling_together_is_a_draw():
    scene = Scene(undead=True)
    scene.army(-2, 0, "zombie")
    scene.army(-2, 5, "zombie")
    scene.play()
    assert scene.world.ending.winner is None


@pytest.mark.parametrize(
    ("castles", "level", "health", "winner"),
    [(1, 5, 900, 0), (0, 2, 1, 1), (0, 1, 101, 1), (0, 1, 100, None)],
)
def test_the_turn_limit_counts_castles_then_levels_then_health(castles, level, health, winner):
    scene = Scene(turn_limit=5)
    scene.regions[1].side = 0 if castles else NEUTRAL
    scene.regions[5].level = level
    scene.army(0, 0, health=100)
    scene.army(1, 5, health=health)
    scene.play(turns=4)
    assert scene.world.ending is None
    scene.play()
    assert (scene.world.ending.winner, scene.world.turn) == (winner, 5)


def test_resigning_frees_castles_and_the_last_seat_left_wins():
    scene = Scene(seats=3)
    resign(CONTENT, scene.world, 2)
    assert (scene.world.ending, scene.regions[3].side) == (None, NEUTRAL)
    assert plan(CONTENT, scene.world, 2, []).offers == []
    resign(CONTENT, scene.world, 0)
    assert scene.world.ending.winner == 1


def test_an_order_replaces_the_one_that_it_cannot_stand_beside():
    scene = Scene()
    a, b, c = (scene.army(0, 1) for _ in range(3))
    assert scene.accept(move(a, 0), order("power", a), move(a, 2)) == [order("power", a), move(a, 2)]
    circle = [order("merge", a, target=b), order("merge", b, target=c), order("merge", c, target=a)]
    assert scene.accept(*circle) == [circle[0], circle[2]]


def test_spells_come_before_moves_and_a_failed_order_costs_nothing():
    scene = Scene(rival="fallen")
    army = scene.army(0, 0, health=1, max_health=100)
    income = scene.board().income
    scene.play(order("heal", army), order("power", army), rival=[cast("fireball", target=army)])
    assert len(scene.told("failed")) == 2
    assert scene.purse == {kind: 1000 + income.get(kind, 0) for kind in KINDS}


def test_a_recruit_is_in_time_to_defend():
    scene = Scene()
    raider = scene.army(1, 1, health=1, attack=1)
    scene.play(RECRUIT, rival=[move(raider, 0)])
    assert (scene.regions[0].side, scene.is_alive(raider)) == (0, False)


def test_an_order_that_a_resignation_made_pointless_fails():
    scene = Scene("fallen", seats=3)
    orders = scene.accept(cast("fireball", target=scene.army(2, 3)))
    resign(CONTENT, scene.world, 2)
    assert plan(CONTENT, scene.world, 0, orders).given == []
    resolve(CONTENT, scene.world, {0: orders})
    assert (len(scene.told("failed")), scene.purse["red"]) == (1, 1000)


def test_a_foreign_or_malformed_order_is_refused_with_its_reason():
    scene = Scene()
    own = scene.army(0, 0)
    assert scene.refusal(move(scene.army(1, 5), 4)).is_foreign
    assert scene.refusal(order("recruit", castle=5)).is_foreign
    assert not scene.refusal(order("recruit", castle=99)).is_foreign
    assert scene.refusal(order("recruit", own, 0)).reason == "This order takes no army."
    assert scene.refusal(order("move", own)).reason == "This order needs its castle."


def test_a_tile_at_height_0_falls_with_what_was_on_it():
    scene = Scene()
    scene.shape(0, [1, 2], ["mine"])
    assert "1 tile falls" in scene.offer(HARVEST).text
    scene.play(HARVEST)
    assert [(tile.height, tile.feature) for tile in scene.regions[0].tiles] == [(1, None)]
    assert scene.told("crumble")


def test_ruins_give_each_of_five_outcomes_once():
    found = Counter()
    for seed in range(60):
        scene = Scene(seed=seed)
        scene.shape(0, features=["ruins"])
        army = scene.army(0, 0)
        gain = scene.gain(order("explore", army))
        found[
            "gold" if gain == {"gold": CONTENT.ruins.gold}
            else "mana" if list(gain.values()) == [CONTENT.ruins.mana]
            else "artifact" if army.artifacts
            else "enemy" if army.health < army.max_health
            else "nothing"
        ] += 1  # fmt: skip
        assert scene.refusal(order("explore", army)).reason == "There are no ruins here."
    assert len(found) == 5


def test_a_castle_collects_from_its_tiles_mines_and_rifts():
    scene = Scene()
    scene.shape(0, features=["mine", "red", "ruins"])
    income = {"gold": GOLD + ECONOMY.mine_gold, "blue": MANA, "red": ECONOMY.rift_mana}
    assert scene.board().income == income
    assert scene.gain() == {}


def test_a_castle_with_no_tiles_keeps_a_small_yield():
    scene = Scene()
    scene.shape(0, [])
    assert scene.board().income == {"gold": ECONOMY.castle_gold, "blue": ECONOMY.castle_mana}
    assert scene.refusal(HARVEST).reason == "No land is left to harvest."


def test_other_colours_convert_at_two_to_one():
    scene, race = Scene(), CONTENT.races[PLAIN]
    scene.purse.update(blue=race.mana - 3, green=4, white=1, red=0)
    assert scene.refusal(RECRUIT).reason == "Not enough mana."
    scene.purse["red"] = 1
    cost = {"gold": race.gold, "blue": race.mana - 3, "green": 4, "white": 1, "red": 1}
    assert scene.offer(RECRUIT).cost == cost
    assert scene.gain(RECRUIT) == {kind: -amount for kind, amount in cost.items()}


def test_orders_share_one_purse():
    scene = Scene()
    scene.purse["gold"] = CONTENT.races[PLAIN].gold
    assert scene.offer(UPGRADE, after=[RECRUIT]).obstacle == "Not enough gold."
    assert scene.refusal(UPGRADE, after=[RECRUIT]).reason == "Not enough gold."


def test_a_harvest_doubles_the_yield_and_sinks_every_tile():
    scene = Scene()
    assert scene.gain(HARVEST) == {"gold": GOLD, "blue": MANA}
    assert scene.heights(0) == [2] * 8


def test_an_upgrade_costs_gold_and_turns_and_raises_yield_and_defence():
    scene = Scene()
    assert scene.gain(UPGRADE) == {"gold": -ECONOMY.upgrade_gold[0]}
    assert (scene.regions[0].level, scene.refusal(UPGRADE).reason) == (1, "Already being upgraded.")
    scene.play(turns=ECONOMY.upgrade_turns - 1)
    castle = scene.board().regions[0]
    assert (castle.level, castle.defence) == (2, CASTLE_DEFENCE + CONTENT.combat.level_defence)
    assert castle.income["gold"] == GOLD * (100 + ECONOMY.level_percent) // 100
    scene.regions[0].level = 5
    assert "highest level" in scene.refusal(UPGRADE).reason


def test_seasons_swap_every_delay_plus_one_die():
    scene = Scene(seasons=True, season_delay=2, turn_limit=1000)
    swaps = []
    for turn in range(300):
        scene.play()
        swaps += [turn] * len(scene.told("season"))
        assert scene.world.is_winter == (len(swaps) % 2 == 1)
    assert {later - earlier for earlier, later in pairwise(swaps)} == set(range(3, 9))


def test_winter_halves_yields_and_slows_armies():
    scene = Scene()
    scene.world.is_winter = True
    army = scene.army(0, 0)
    assert scene.board().income == {"gold": GOLD // 2, "blue": MANA // 2}
    assert scene.offer(move(army, 1)).turns == 2
    scene.play(move(army, 1))
    assert army.to == 1
    scene.play()
    assert (army.at, army.to) == (1, None)


def test_a_castle_recruits_once_in_each_delay():
    scene = Scene(recruit_delay=3)
    scene.regions[0].race = "elf"
    assert scene.gain(RECRUIT) == {kind: -amount for kind, amount in army_price(CONTENT.races["elf"]).items()}
    assert scene.refusal(RECRUIT).reason == "Ready in 2 turns."
    scene.play(turns=2)
    scene.play(RECRUIT)
    assert [army.race for army in scene.world.armies_at(0)] == ["elf", "elf"]


def test_a_captured_castle_keeps_its_race():
    scene = Scene()
    scene.regions[1].race = "dwarf"
    scene.play(move(scene.army(0, 0), 1))
    scene.play(order("recruit", castle=1))
    assert [army.race for army in scene.world.armies_at(1)] == [PLAIN, "dwarf"]


def test_healing_is_to_full_in_a_castle_and_costs_less_than_an_army():
    scene = Scene()
    army = scene.army(0, 0, health=1, max_health=5000)
    assert "castle of yours" in scene.refusal(order("heal", scene.army(0, 1, health=1, max_health=9))).reason
    paid = scene.gain(order("heal", army))
    assert army.health == 5000
    assert all(0 < -paid[kind] < amount for kind, amount in army_price(CONTENT.races[PLAIN]).items())


def test_a_very_long_plan_leaves_out_only_what_cannot_be_given():
    scene = Scene()
    army = scene.army(0, 1, power_in=2)
    assert scene.offer(order("power", army)).obstacle
    for _ in range(60):
        scene.army(0, 1)
    offers = plan(CONTENT, scene.world, 0, []).offers
    assert [offer.order for offer in offers if offer.order.army == army.id][:2] == [
        move(army, 0),
        move(army, 2),
    ]
    assert not any(offer.obstacle for offer in offers)
