import json
from collections import Counter

from loadtest.commands.playtest import playtest_isles
from loadtest.playtest.isles import pairings
from shard.games.isles.computer import choose_orders, orders_for
from shard.games.isles.rules import resign
from shard.games.isles.rules.state import NEUTRAL
from tests.shard.games.isles.scenario import CONTENT, Scenario, cast, move, order


def thoughts(scenario):
    return choose_orders(CONTENT, scenario.world.settings, scenario.board())


def moves(scenario):
    return [given for given in thoughts(scenario) if given.kind == "move"]


def test_it_attacks_what_it_can_beat_and_waits_otherwise():
    scenario = Scenario()
    army, guard = scenario.army(0, 0), scenario.army(NEUTRAL, 1, health=100)
    assert moves(scenario) == [move(army, 1)]
    guard.health = guard.max_health = 5000
    assert moves(scenario) == []


def test_it_holds_a_castle_that_is_attacked_and_uses_magic_there():
    scenario = Scenario("fallen")
    scenario.regions[1].side = 0
    army, foe = scenario.army(0, 1, "greenskin"), scenario.army(1, 2, to=1, progress=100)
    assert moves(scenario) == []
    assert {order("power", army), cast("fireball", target=foe)} <= set(thoughts(scenario))


def test_it_marches_to_relieve_a_castle():
    scenario = Scenario()
    for region in (1, 2, 3):
        scenario.regions[region].side = 0
    scenario.army(1, 1, health=100, to=2)
    assert move(scenario.army(0, 3), 2) in moves(scenario)


def test_it_harvests_only_while_no_tile_would_fall():
    scenario = Scenario()
    scenario.purse["gold"] = 0
    assert order("harvest", castle=0) in thoughts(scenario)
    scenario.shape(0, [1, 3])
    assert order("harvest", castle=0) not in thoughts(scenario)


def test_it_has_no_orders_once_it_is_out():
    scenario = Scenario(seats=3)
    resign(CONTENT, scenario.world, 0)
    assert orders_for(CONTENT, scenario.world, 0) == []


def test_a_round_of_the_playtest_pairs_every_two_races_once():
    assert set(Counter(frozenset(fixture.races) for fixture in pairings(240, 1)).values()) == {2}


def test_playtest_matches_end_and_use_every_kind_of_order(capsys):
    playtest_isles(8, 1, as_json=True)
    figures = json.loads(capsys.readouterr().out)
    assert figures["matches"] == figures["finished"] == 8
    wins = sum(rate * figures["played"][race] for race, rate in figures["win_rate"].items())
    assert round(wins) == 8 - figures["draws"]
    kinds = {name.partition(":")[0] for name in figures["orders"]}
    assert kinds == {"move", "merge", "heal", "explore", "power", "recruit", "upgrade", "harvest", "spell"}


def test_the_playtest_prints_a_table(capsys):
    playtest_isles(1, 1, as_json=False)
    assert "1 of 1 matches finished" in capsys.readouterr().out
