import msgpack
import pytest

from gateway.limits import RETRIES_AT_ONCE
from protocol.greed import Outcome
from tests.support.simulated_world import ONE_SHARD, SimulatedWorld

pytestmark = pytest.mark.slow


def test_only_a_few_look_for_a_dead_shard_and_all_follow_once_it_is_back(shared_redis, monkeypatch):
    monkeypatch.setattr("gateway.outage.RETRY_INTERVAL_MS", 60_000)
    world = SimulatedWorld(shared_redis, "A", ONE_SHARD)
    for number in range(2 * RETRIES_AT_ONCE):
        world.join(f"P{number}", 104 + 2 * number, 100)
    world.kill("shard-1")
    world.requests.clear()
    world.run(2000)
    requests = [msgpack.unpackb(each.argument) for each, _ in world.requests if each.name == "locate_players"]
    assert len({query["account"] for each in requests for query in each["queries"]}) == RETRIES_AT_ONCE
    world.start("shard-1")
    turns = [turn for player in world.players.values() for turn in player.press("s")]
    world.settle()
    assert [turn.outcome for turn in turns] == [Outcome.MOVED] * (2 * RETRIES_AT_ONCE + 1)


def test_one_who_is_refused_is_located_with_the_others_and_holds_up_none(shared_redis):
    world = SimulatedWorld(shared_redis, "A.B.C", ONE_SHARD)
    world.kill("shard-1")
    world.redis.hset(world.key("player:2"), "holder", "damaged")
    world.start("shard-1")
    assert [world.play("s", name) for name in "AC"] == [[Outcome.MOVED]] * 2
    assert world.players["B"].client.ended.code == "damaged"
    requests = [msgpack.unpackb(each.argument) for each, _ in world.requests if each.name == "locate_players"]
    assert max(len(each["queries"]) for each in requests) == 3
