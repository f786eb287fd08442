import pytest

from gateway.limits import PROBES
from protocol.greed import Outcome
from tests.support.simulated_world import ONE_SHARD, SimulatedWorld

pytestmark = pytest.mark.slow


def test_only_a_few_look_for_a_dead_shard_and_all_follow_once_it_is_back(shared_redis, monkeypatch):
    monkeypatch.setattr("gateway.outage.PROBE_MS", 60_000)
    world = SimulatedWorld(shared_redis, "A", ONE_SHARD)
    for number in range(2 * PROBES):
        world.join(f"P{number}", 104 + 2 * number, 100)
    world.kill("shard-1")
    world.requests.clear()
    world.run(2000)
    assert (
        len({request.argument for request, _ in world.requests if request.name == "locate_player"}) == PROBES
    )
    world.start("shard-1")
    turns = [turn for player in world.players.values() for turn in player.press("s")]
    world.settle()
    assert [turn.outcome for turn in turns] == [Outcome.MOVED] * (2 * PROBES + 1)
