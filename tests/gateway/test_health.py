"""What a gateway finds by probing its shards, and whom it counts as held up."""

import logging
from dataclasses import replace

import pytest

from gateway.hold_ups import HoldUp, Reason
from gateway.limits import HOLD_UP_SHOWN_MS, STORE_SILENCE_MS
from store.world import ownership
from tests.support.simulated_world import GATEWAYS, ONE_SHARD, TICK_MS, SimulatedWorld

pytestmark = pytest.mark.slow

TIMEOUT_MS = 1000


def gateway_of(world):
    return world.servers.gateways[GATEWAYS[0]]


def probe(world):
    found = []
    gateway_of(world).prober.probe(TIMEOUT_MS, found.append)
    world.run_until(lambda: found)
    return {result.shard: result for result in found[0]}


def held_up(world):
    return {key: tally.players for key, tally in gateway_of(world).hold_ups.recent().items()}


def commits(world):
    return sum(request.name == "commit" for request, _ in world.requests)


def test_a_probe_is_confirmed_by_a_commit_of_each_shard_and_makes_none_ask_for_commands(shared_redis):
    world = SimulatedWorld(shared_redis)
    world.run(1000)
    world.requests.clear()

    results = probe(world)

    assert {name: result.fault for name, result in results.items()} == {"shard-1": None, "shard-2": None}
    assert all(0 < result.seconds < 3 * TICK_MS / 1000 for result in results.values())
    assert commits(world) == 2
    world.run(1000)
    assert commits(world) == 2
    assert all(shard._loop._gateways == {} for shard in world.servers.nodes.values())


def test_no_probe_is_confirmed_while_redis_is_away(shared_redis):
    world = SimulatedWorld(shared_redis, "A", ONE_SHARD)
    probe(world)
    world.servers.database.restart(10_000)

    assert "cannot reach shard-1 at shard-1: it confirmed no command in 1 s" in probe(world)["shard-1"].fault
    assert held_up(world) == {HoldUp(Reason.SHARD_PAUSED, "shard-1"): 1}
    assert gateway_of(world).has_store
    world.run(STORE_SILENCE_MS)
    assert not gateway_of(world).has_store

    world.run(7000)
    assert gateway_of(world).has_store
    assert probe(world)["shard-1"].fault is None


def test_a_dead_shard_is_named_once_in_the_log_and_by_those_who_wait_for_it(shared_redis, caplog):
    world = SimulatedWorld(shared_redis, "A.B", ONE_SHARD)
    caplog.set_level(logging.INFO)
    world.kill("shard-1")
    world.run(5000)

    assert probe(world)["shard-1"].fault == "cannot reach shard-1 at shard-1: it is dead"
    assert held_up(world) == {HoldUp(Reason.LINK, "shard-1"): 2}
    assert caplog.messages == ["cannot reach shard-1 at shard-1: it is dead"]

    world.start("shard-1")
    world.run(3000)
    assert held_up(world) == {HoldUp(Reason.LINK, "shard-1"): 0}
    assert "reached shard-1 at shard-1 again" in caplog.messages
    assert any(message.startswith("recovered 1 zone (0,0)") for message in caplog.messages)
    world.run(HOLD_UP_SHOWN_MS)
    assert held_up(world) == {}


def test_a_restart_within_the_timeout_fails_no_probe(shared_redis):
    world = SimulatedWorld(shared_redis, owners=ONE_SHARD)
    probe(world)
    world.restart("shard-1")

    assert probe(world)["shard-1"].fault is None


def test_another_shard_at_a_shards_address_does_not_pass_for_it(shared_redis, monkeypatch):
    world, read_shards = SimulatedWorld(shared_redis), ownership.read_shards

    def at_one_address(games):
        request = read_shards(games)
        return replace(
            request,
            convert=lambda reply: [replace(each, address="shard-1") for each in request.convert(reply)],
        )

    monkeypatch.setattr(ownership, "read_shards", at_one_address)

    assert {name: result.fault for name, result in probe(world).items()} == {
        "shard-1": None,
        "shard-2": "cannot reach shard-2 at shard-1: shard-1 answers there",
    }


def test_logins_and_border_crossings_hold_nobody_up(shared_redis):
    world = SimulatedWorld(shared_redis, "A|.")
    world.play("ewew")

    assert held_up(world) == {}


def test_one_who_has_left_is_held_up_no_longer(shared_redis):
    world = SimulatedWorld(shared_redis, "A", ONE_SHARD)
    world.kill("shard-1")
    world.run(3000)
    world.players["A"].process.kill()
    world.run(5000)

    assert set(held_up(world).values()) == {0}
