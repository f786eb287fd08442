import json
from collections import Counter

from loadtest.commands.playtest_isles import report_isles
from loadtest.playtest.isles import pairings
from shard.games.isles.computer import orders_for, think
from shard.games.isles.rules import resign
from shard.games.isles.rules.state import NEUTRAL
from tests.shard.games.isles.scene import CONTENT, Scene, cast, move, order


def thoughts(scene):
    return think(CONTENT, scene.world.settings, scene.board())


def moves(scene):
    return [given for given in thoughts(scene) if given.kind == "move"]


def test_it_attacks_what_it_can_beat_and_waits_otherwise():
    scene = Scene()
    army, guard = scene.army(0, 0), scene.army(NEUTRAL, 1, health=100)
    assert moves(scene) == [move(army, 1)]
    guard.health = guard.max_health = 5000
    assert moves(scene) == []


def test_it_holds_a_castle_that_is_attacked_and_uses_magic_there():
    scene = Scene("fallen")
    scene.regions[1].side = 0
    army, foe = scene.army(0, 1, "greenskin"), scene.army(1, 2, to=1, progress=100)
    assert moves(scene) == []
    assert {order("power", army), cast("fireball", target=foe)} <= set(thoughts(scene))


def test_it_marches_to_relieve_a_castle():
    scene = Scene()
    for region in (1, 2, 3):
        scene.regions[region].side = 0
    scene.army(1, 1, health=100, to=2)
    assert move(scene.army(0, 3), 2) in moves(scene)


def test_it_harvests_only_while_no_tile_would_fall():
    scene = Scene()
    scene.purse["gold"] = 0
    assert order("harvest", castle=0) in thoughts(scene)
    scene.shape(0, [1, 3])
    assert order("harvest", castle=0) not in thoughts(scene)


def test_it_has_no_orders_once_it_is_out():
    scene = Scene(seats=3)
    resign(CONTENT, scene.world, 0)
    assert orders_for(CONTENT, scene.world, 0) == []


def test_a_round_of_the_playtest_pairs_every_two_races_once():
    assert set(Counter(frozenset(fixture.races) for fixture in pairings(240, 1)).values()) == {2}


def test_playtest_matches_end_and_use_every_kind_of_order(capsys):
    report_isles(8, 1, as_json=True)
    figures = json.loads(capsys.readouterr().out)
    assert figures["matches"] == figures["finished"] == 8
    wins = sum(rate * figures["played"][race] for race, rate in figures["win_rate"].items())
    assert round(wins) == 8 - figures["draws"]
    kinds = {name.partition(":")[0] for name in figures["orders"]}
    assert kinds == {"move", "merge", "heal", "explore", "power", "recruit", "upgrade", "harvest", "spell"}


def test_the_playtest_prints_a_table(capsys):
    report_isles(1, 1, as_json=False)
    assert "1 of 1 matches finished" in capsys.readouterr().out
