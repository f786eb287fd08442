"""Seeing, fighting and walking across a border are as they are on one shard."""

from itertools import pairwise

import pytest

from protocol.greed import EventKind, Kind, Outcome, pack_place
from tests.support.greed.maps import Hostile
from tests.support.greed.tiny_content import CONTENT, RULES
from tests.support.simulated_world import (
    BORDER,
    FOUR_SHARDS,
    TICK_MS,
    TURN_MS,
    TWO_SHARDS,
    SimulatedWorld,
)

CORNER = """
    B...|...C
    ...A|....
    ----+----
    ....|....
    D...|...E
"""
TOGETHER = dict.fromkeys(TWO_SHARDS, "shard-1")
GUN = Hostile("boat", "peashooter")
# What the network may add to a difference between two times.
JITTER_MS = 10


def assert_nothing_flickered(world):
    for player in world.players.values():
        assert all(set(shown) == set(world.ids.values()) for shown in player.frames)


def path_shown(player, entity_id):
    places = [shown[entity_id] for shown in player.frames]
    return places[:1] + [place for before, place in pairwise(places) if place != before]


def story(world, keys):
    """Where everything stands after each turn, and with what HP."""
    told = []
    for key in keys:
        outcome, truth = world.play(key), world.saved_entities()
        pieces = {name: truth.get(entity_id) for name, entity_id in world.ids.items()}
        told.append((outcome, {name: e and (e["x"], e["y"], e["hp"]) for name, e in pieces.items()}))
    return told


def test_players_on_four_shards_see_each_other_move(shared_redis):
    world = SimulatedWorld(shared_redis, CORNER, FOUR_SHARDS)
    for name in "BCDE":
        world.players[name].press("n")
    world.settle()
    assert all(len(player.view.entities) == 5 for player in world.players.values())
    world.assert_views_match_store()


@pytest.mark.parametrize("seed", range(3))
def test_a_walk_round_a_corner_shows_everyone_every_step_and_no_flicker(shared_redis, seed):
    world = SimulatedWorld(shared_redis, CORNER, FOUR_SHARDS, seed=seed)
    assert world.play("eswn" * 2) == [Outcome.MOVED] * 8
    lap = [(BORDER, BORDER - 1), (BORDER, BORDER), (BORDER - 1, BORDER), (BORDER - 1, BORDER - 1)]
    for player in world.players.values():
        assert path_shown(player, world.ids["A"]) == [lap[-1], *lap, *lap]
        assert (player.pauses, player.connections) == (0, 1)
    assert_nothing_flickered(world)


@pytest.mark.parametrize("seed", range(6))
def test_a_crossing_keeps_a_held_key_going_and_adds_at_most_two_ticks(shared_redis, seed):
    world = SimulatedWorld(shared_redis, "A...|....", seed=seed)
    assert world.play("e" * 9) == [Outcome.MOVED] * 9
    times = world.players["A"].confirmed_at_ms
    delays = [at_ms - times[0] - turn * TURN_MS for turn, at_ms in enumerate(times)]
    assert max(delays) <= 2 * TICK_MS + JITTER_MS
    assert world.at("A") == (BORDER + 5, 100)


def test_zigzagging_over_a_border_wins_no_turns(shared_redis):
    world = SimulatedWorld(shared_redis, "A|.")
    world.play("ew" * 8)
    times = world.players["A"].confirmed_at_ms
    assert times[-1] - times[0] >= 15 * TURN_MS - TICK_MS


@pytest.mark.parametrize(
    ("drawing", "keys", "hostile"),
    [
        pytest.param("A..|..h", "......", Hostile(), id="it comes over to the player"),
        pytest.param("A..|.h", "........", Hostile("speed_50"), id="slowly"),
        pytest.param("h.A.|....", "eeeee..", Hostile(), id="it follows the player over"),
        pytest.param("hA|....", "eee..", Hostile(), id="at their heels"),
        pytest.param("h..|A...", "ee....", Hostile(), id="from the shard that they left"),
        pytest.param("A|h", "eee", Hostile(), id="blows at the border"),
        pytest.param("A.|..h", ".eew.", Hostile("boat", "rifle"), id="shots over it"),
        pytest.param("A|h", "......", Hostile("burster", "feather"), id="volleys"),
        pytest.param("A|h", "...", Hostile("speed_200", "feather"), id="two blows a turn"),
    ],
)
def test_a_fight_at_a_border_goes_as_on_one_shard(shared_redis, drawing, keys, hostile):
    expected = story(SimulatedWorld(shared_redis, drawing, TOGETHER, h=hostile), keys)
    world = SimulatedWorld(shared_redis, drawing, h=hostile)
    assert story(world, keys) == expected
    assert world.hurt("A") > 0
    assert_nothing_flickered(world)


def test_a_unit_that_crosses_away_from_a_turn_is_not_given_it_twice(shared_redis):
    drawing = """
        ###|#.
        A#h|..
        .##|..
        ...|..
    """
    expected = story(SimulatedWorld(shared_redis, drawing, TOGETHER), "." * 9)
    assert story(SimulatedWorld(shared_redis, drawing), "." * 9) == expected
    assert expected[0][1]["h"][0] == BORDER


def test_a_fast_unit_keeps_the_moves_that_a_crossing_cut_short(shared_redis):
    world = SimulatedWorld(shared_redis, "A......|h", h=Hostile("speed_300"))
    story(world, "..")
    assert world.at("h") == (BORDER - 6, 100)


@pytest.mark.parametrize("starter", ["walker", "speed_200", "speed_400"])
def test_a_held_key_gives_a_unit_over_the_border_all_of_its_time(shared_redis, starter):
    content = CONTENT.model_copy(update={"rules": RULES.model_copy(update={"starter_base": starter})})
    world = SimulatedWorld(shared_redis, "A|h", content=content, h=GUN)
    world.play("." * 24)
    assert world.hurt("A") == 24 * 100 // CONTENT.bases[starter].speed


def test_zigzagging_over_a_border_dodges_no_shots(shared_redis):
    world = SimulatedWorld(shared_redis, "A|.h", h=GUN)
    world.play("ew" * 6)
    assert world.hurt("A") == 12


def test_a_unit_chases_a_player_round_a_corner(shared_redis):
    world = SimulatedWorld(shared_redis, "A..|... ...|... ---+--- ...|... ...|h..", FOUR_SHARDS)
    story(world, "." * 7)
    assert world.hurt("A") == 200
    assert_nothing_flickered(world)


def test_players_on_both_sides_do_not_make_a_unit_faster(shared_redis):
    world = SimulatedWorld(shared_redis, "A.|h.B", h=GUN)
    for player in world.players.values():
        player.press("." * 20)
    world.settle()
    # The ghost's turns come late by at most one.
    assert 20 <= world.hurt("A") + world.hurt("B") <= 21


@pytest.mark.parametrize("drawing", ["A|h..B", "B..h|A", "B.A|h"])
def test_a_paused_player_takes_one_round_of_blows_a_turn_beside_a_busy_stranger(shared_redis, drawing):
    world = SimulatedWorld(shared_redis, drawing, h=GUN)
    world.players["B"].press("." * 30)
    world.run(2000)
    assert (world.hurt("A"), world.hurt("B") > 5) == (0, True)
    world.play(".")
    assert world.hurt("A") == 1


def test_a_kill_across_a_border_is_seen_from_both_sides_and_its_loot_picked_up(shared_redis):
    world = SimulatedWorld(shared_redis, "B.A|h.C", h=Hostile("frail", credits=7))
    assert world.play("e") == [Outcome.ATTACKED]
    for player in world.players.values():
        assert [(each.kind, each.source.id, each.target.id) for each in player.client.events] == [
            (kind, world.ids["A"], world.ids["h"]) for kind in (EventKind.HIT, EventKind.DESTROYED)
        ]
    assert (world.play("e"), world["A"].credits) == ([Outcome.MOVED], 1007)
    world.assert_views_match_store()


@pytest.mark.parametrize("seed", range(2))
def test_each_command_applies_once_round_a_corner_with_slow_links(shared_redis, seed):
    world = SimulatedWorld(shared_redis, CORNER, FOUR_SHARDS, seed=seed)
    world.network.extra_delay_ms = 60
    turns = world.players["A"].press("eswn" * 3 + "ewew" + "nn")
    world.settle(30_000)
    assert [turn.outcome for turn in turns] == [Outcome.MOVED] * 18
    assert (world.at("A"), world["A"].last_command) == ((BORDER - 1, BORDER - 3), 18)


@pytest.mark.parametrize("seed", range(3))
def test_of_two_who_enter_one_tile_from_two_shards_one_gets_it(shared_redis, seed):
    world = SimulatedWorld(shared_redis, ".A|.. --+-- ..|B.", FOUR_SHARDS, seed=seed)
    world.players["A"].press("e")
    world.players["B"].press("n")
    world.settle()
    distances = sorted(abs(x - BORDER) + abs(y - BORDER + 1) for x, y in map(world.at, "AB"))
    assert distances == [0, 1]
    world.assert_views_match_store()


@pytest.mark.parametrize(("beyond", "lands_at"), [(".", BORDER + 2), ("#", BORDER - 1)])
def test_a_blocked_arrival_never_lands_behind_a_wall(shared_redis, beyond, lands_at):
    world = SimulatedWorld(shared_redis, f"##|#### #A|.B{beyond}# ##|####")
    owner = world.games["shard-2"].core
    pad = {"kind": Kind.TRIGGER, "trigger": "repair_pad", "post": pack_place(BORDER, 101)}
    # The tile is taken just after the mech has left for it.
    world.when(
        lambda request, _: b"on_foot" in request.argument,
        lambda: owner.populate([(0, pad)]),
    )
    world.play("e")
    assert world.at("A") == (lands_at, 101)
    assert all(world.ids["A"] in shown for shown in world.players["B"].frames)
    world.assert_views_match_store()


@pytest.mark.parametrize("seed", range(3))
def test_a_zone_transfer_under_walking_players_shows_no_flicker(shared_redis, seed):
    world = SimulatedWorld(shared_redis, "A..|..B h..|..g", h=GUN, g=GUN, seed=seed)
    turns = [turn for player in world.players.values() for turn in player.press("ns" * 10)]
    for owners in (TOGETHER, TWO_SHARDS, {"0,0": "shard-2", "1,0": "shard-1"}):
        world.move_zones(owners)
        world.run(1000)
    world.settle()
    assert {turn.outcome for turn in turns} == {Outcome.MOVED}
    assert [(player.pauses, player.connections) for player in world.players.values()] == [(0, 1)] * 2
    assert_nothing_flickered(world)
    world.assert_views_match_store()


def test_a_ghost_player_makes_the_owner_load_its_land_and_keep_it(shared_redis):
    world = SimulatedWorld(shared_redis, "A.|.")
    owner = world.games["shard-2"].core
    assert [owner.has_chunk(8, y) for y in range(7)] == [False, False, True, True, True, False, False]
    world.play("s" * 28)
    world.run(20_000)
    assert [owner.has_chunk(8, y) for y in range(7)] == [False, False, False, True, True, True, False]
    assert [entity["ghost"] for entity in owner.entities().values()] == [True]
    assert world.owners()["1,0"] == "shard-2"


def test_an_empty_world_ends_with_only_the_entry_zone_open_and_no_commits(shared_redis):
    world = SimulatedWorld(shared_redis, "A..|.h. ---+--- ...|..B", FOUR_SHARDS)
    world.play("...")
    for player in world.players.values():
        player.quit()
    world.run_until(lambda: list(world.owners()) == ["door"], 30_000, step_ms=1000)
    world.requests.clear()
    world.run(10_000)
    assert {request.name for request, _ in world.requests} == {"poll", "heartbeat", "read_evictions"}
    assert [(game.core.entities(), game.core.take_stats().ghost_chunks) for game in world.games.values()] == [
        ({}, 0)
    ] * 4


def test_a_command_that_passes_an_unread_snapshot_is_confirmed_and_applied_once(town):
    world = town("A...|...B")
    player, (x, y) = world.players["A"], world.at("A")
    unread = []
    player.data_received = unread.append
    world.move_zones({"0,0": "shard-2"})
    world.run(10 * TICK_MS)
    (turn,) = player.press("e")
    world.run(10 * TICK_MS)
    del player.data_received
    player.data_received(b"".join(unread))
    assert player.client.ended is None
    world.settle()
    assert (turn.outcome, turn.number, world.at("A")) == (Outcome.MOVED, 1, (x + 1, y))


def test_land_that_is_asked_for_again_while_it_is_on_its_way_is_no_failure(shared_redis, monkeypatch, caplog):
    monkeypatch.setattr("shard.grid.ghosts.RESUBSCRIBE_TICKS", 1)
    world = SimulatedWorld(shared_redis, CORNER, FOUR_SHARDS)
    world.settle()
    world.assert_views_match_store()
    assert "has failed" not in caplog.text
