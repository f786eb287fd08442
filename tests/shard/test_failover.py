"""Processes die, freeze, join and drain, and play goes on."""

from itertools import pairwise

import msgpack
import pytest

from protocol.greed import Outcome
from protocol.session import ErrorCode
from shard.membership import COOLDOWN_ROUNDS
from tests.support.greed.maps import Hostile
from tests.support.simulated_world import (
    BORDER,
    FOUR_SHARDS,
    PLANNING,
    STILL,
    TICK_MS,
    SimulatedWorld,
)

PLAYABLE_MS = 5000
STEPS_OF_A_CROSSING = [
    "command sent",
    "departure saved",
    "gateway redirected",
    "arrival read",
    "landing saved",
    "landing shown",
]


def at_step(world, step, action):
    """Have A walk east over the border, and act when the crossing has got as far as `step`."""
    reached = []
    target = world.incarnations()["shard-2"].encode()

    def is_the_step(request, reply):
        if step == "departure saved":
            return request.name == "commit" and b"on_foot" in request.argument
        if step == "gateway redirected":
            return request.name == "locate_players"
        if step == "arrival read":
            return request.name == "poll" and "on_foot" in repr(reply)
        return (
            request.name == "commit" and msgpack.unpackb(request.argument, raw=True)[b"incarnation"] == target
        ) and b"player-A" in request.argument + request.bulk

    turns = world.players["A"].press("eee")
    if step in ("command sent", "landing shown"):
        world.run_until(lambda: step == "command sent" or turns[0].outcome is not None, step_ms=1)
        action()
    else:
        world.when(is_the_step, lambda: (action(), reached.append(step)))
        world.run_until(lambda: reached, step_ms=1)
    return turns


def assert_all_play_again_in_time(world):
    for name in "BC":
        world.players[name].press(".")
    world.run_until(lambda: all(player.is_settled for player in world.players.values()), PLAYABLE_MS)


def assert_walked_on_as_one_mech(world, turns):
    world.settle()
    assert [turn.outcome for turn in turns] == [Outcome.MOVED] * 3
    assert (world.at("A"), world["A"].last_command) == ((BORDER + 2, 100), 3)
    world.assert_views_match_store()


@pytest.mark.parametrize("step", STEPS_OF_A_CROSSING)
@pytest.mark.parametrize("victim", ["shard-1", "shard-2", "gateway-1"])
def test_a_death_at_any_step_of_a_crossing_leaves_one_mech_playable_within_5_s(shared_redis, victim, step):
    world = SimulatedWorld(shared_redis, ".A|... B.|..C")
    turns = at_step(world, step, lambda: world.kill(victim))
    assert_all_play_again_in_time(world)
    assert_walked_on_as_one_mech(world, turns)
    assert {player.connections for player in world.players.values()} == {1 + victim.startswith("gateway")}


@pytest.mark.parametrize(
    ("victim", "step"),
    [
        ("shard-1", "command sent"),
        ("shard-1", "departure saved"),
        ("shard-2", "arrival read"),
        ("shard-2", "landing saved"),
    ],
)
def test_a_shard_frozen_past_its_lease_in_mid_crossing_wakes_to_no_effect(shared_redis, victim, step):
    world = SimulatedWorld(shared_redis, ".A|... B.|..C")
    frozen = world.incarnations()[victim]
    turns = at_step(world, step, lambda: world.servers.processes[victim].freeze(3 * STILL.lease_ms))
    assert_all_play_again_in_time(world)
    assert victim not in world.incarnations()
    assert_walked_on_as_one_mech(world, turns)
    before, shown = world.saved_entities(), len(world.players["A"].frames)
    world.run_until(lambda: world.incarnations().get(victim, frozen) != frozen, step_ms=TICK_MS)
    world.settle()
    assert (world.saved_entities(), len(world.players["A"].frames)) == (before, shown)


def test_a_player_whose_client_dies_leaves_no_ghost_across_the_border(shared_redis):
    world = SimulatedWorld(shared_redis, "A|B")
    world.players["A"].process.kill()
    world.run(STILL.grace_ms + 5 * TICK_MS)
    assert list(world.players["B"].view.entities) == [world.ids["B"]]
    assert list(world.games["shard-2"].core.entities()) == [world.ids["B"]]


@pytest.mark.parametrize("restarted", [False, True])
def test_views_return_to_the_truth_after_a_watched_shard_dies_in_a_fight(shared_redis, restarted):
    world = SimulatedWorld(
        shared_redis, "B..|..C ---+--- hA.|.g. D..|...", FOUR_SHARDS, h=Hostile("frail"), g=Hostile("frail")
    )
    world.players["A"].press("wee.e")
    world.run(450)
    (world.restart if restarted else world.kill)("shard-3")
    world.run_until(lambda: world.players["A"].is_settled)
    world.settle()
    world.assert_views_match_store()
    assert world.ids["h"] not in world.players["B"].view.entities
    assert all(world.ids["A"] in shown for shown in world.players["B"].frames)


@pytest.mark.parametrize("crossing", [False, True])
def test_a_second_login_in_mid_fight_takes_over_the_same_mech(shared_redis, crossing):
    world = SimulatedWorld(shared_redis, "A|. .|h", h=Hostile("boat", "rifle"))
    world.play("..")
    first, hostile = world.players["A"], world["h"]
    if crossing:
        first.press("e")
        world.run_until(lambda: b"on_foot" in world.requests[-1][0].argument, step_ms=0.5)
    second = world.log_in_again("A")
    world.settle()
    assert first.client.ended.code == ErrorCode.REPLACED
    assert (second.view.me.id, second.view.me.hp) == (world.ids["A"], 800 - 100 * crossing)
    assert vars(world["h"]) == vars(hostile) | {"shots": hostile.shots - crossing}
    assert (world.play("n"), world["A"].last_command) == ([Outcome.MOVED], 3 + crossing)


def crowd_four_zones(world, per_zone):
    for zone in range(4):
        for number in range(per_zone):
            world.join(f"P{zone}{number}", 100 + zone % 2 * BORDER + 2 * number, 100 + zone // 2 * BORDER)


def land_of(world):
    return {zone: shard for zone, shard in world.owners().items() if zone != "door"}


def assert_stays_put(world):
    placed = land_of(world)
    for _ in range(COOLDOWN_ROUNDS + 3):
        world.run(PLANNING.plan_ms)
        assert land_of(world) == placed


def test_a_new_shard_takes_its_share(shared_redis):
    world = SimulatedWorld(shared_redis, owners={"0,0": "shard-1"}, timing=PLANNING)
    crowd_four_zones(world, 2)
    world.start("shard-2")
    world.run(3 * PLANNING.plan_ms)
    taken = sorted(zone for zone, shard in land_of(world).items() if shard == "shard-2")
    assert taken in (["0,0", "0,1"], ["0,0", "1,0"], ["0,1", "1,1"], ["1,0", "1,1"])
    assert_stays_put(world)
    assert {(player.pauses, player.connections) for player in world.players.values()} == {(0, 1)}


def test_a_hot_shard_sheds_zones_and_does_not_flap(shared_redis):
    world = SimulatedWorld(shared_redis, timing=PLANNING)
    crowd_four_zones(world, 1)
    world.move_zones({"0,0": "shard-1", "0,1": "shard-1", "1,0": "shard-2", "1,1": "shard-2"})
    for number in range(7):
        world.join(f"H{number}", 100 + 2 * number, 104)
    world.run(5 * PLANNING.plan_ms)
    assert land_of(world) == {"0,0": "shard-1", "0,1": "shard-2", "1,0": "shard-2", "1,1": "shard-2"}
    assert_stays_put(world)


@pytest.mark.parametrize("seed", range(4))
def test_a_drain_pauses_play_for_under_500_ms_and_disconnects_nobody(shared_redis, seed):
    world = SimulatedWorld(shared_redis, "A..|..B ---+--- C..|..D", FOUR_SHARDS, seed=seed)
    turns = [turn for player in world.players.values() for turn in player.press("we" * 8)]
    world.run(1000 + 50 * seed)
    world.servers.nodes["shard-1"].drain(lambda: world.kill("shard-1"))
    world.settle()
    assert not world.servers.processes["shard-1"].alive
    assert {turn.outcome for turn in turns} == {Outcome.MOVED}
    for player in world.players.values():
        # From one turn to the next, so a turn's own 200 ms are in it.
        assert max(after - before for before, after in pairwise(player.confirmed_at_ms)) < 500
        assert (player.pauses, player.connections) == (0, 1)
        assert all(len(shown) == 4 for shown in player.frames)
