"""The shard's figures agree with what its players saw and with what Redis holds."""

from unittest.mock import patch

import pytest
from prometheus_client import CollectorRegistry

from loadtest.bench.metrics import Metrics
from loadtest.verify.simulation import servers
from protocol.greed import Outcome
from shard.metrics import ShardMetrics
from tests.support.simulated_world import TICK_MS, TURN_MS


@pytest.fixture
def total():
    """Adds a sample up over all the shards."""
    registries = []

    def metrics(*_):
        registries.append(CollectorRegistry())
        return ShardMetrics(registries[-1], Outcome)

    with patch.object(servers, "ShardMetrics", metrics):
        yield lambda name, **labels: sum(
            each.get_sample_value(f"tessera_shard_{name}", labels) for each in registries
        )


def test_commands_refusals_and_crossings_are_counted_once(town, total):
    world = town("A.|.. ..|.B")
    before = total("commands_total"), total("crossings_total")
    assert world.play("eee") == [Outcome.MOVED] * 3
    assert world.do("A", "use", 12345) == Outcome.NO_SUCH_THING
    assert (total("commands_total"), total("crossings_total")) == (before[0] + 4, before[1] + 1)
    assert total("refusals_total", reason="no_such_thing") == 1
    assert total("refusals_total", reason="too_far") == 0
    assert total("turn_seconds_count") == total("commands_total")
    steps = total("phase_seconds_count", phase="step")
    assert steps == total("tick_seconds_count") > total("phase_seconds_count", phase="commit") > 0
    assert total("phase_seconds_count", phase="gather") == steps


def test_a_turn_s_time_includes_its_wait_behind_the_one_before(town, total):
    world = town("A...")
    world.play("ee")
    assert total("turn_seconds_count") == 2
    assert total("turn_seconds_bucket", le="0.05") == 1
    assert total("turn_seconds_sum") == pytest.approx(TURN_MS / 1000, abs=TICK_MS / 2000)


def test_a_frozen_shard_s_tick_is_late_for_not_running(town, total):
    world = town("A...")
    world.play("e")
    world.timeline.run_for(TICK_MS - world.timeline.now_ms % TICK_MS + TICK_MS / 2)
    before = total("cause_seconds_total", cause="not_running", late="true")
    world.servers.processes["shard-1"].freeze(4 * TICK_MS)
    world.timeline.run_for(10 * TICK_MS)
    assert total("late_ticks_total", cause="not_running") == 1
    lost_s = total("cause_seconds_total", cause="not_running", late="true") - before
    assert 3 * TICK_MS <= 1000 * lost_s <= 4 * TICK_MS
    for wait in ("input", "commit_wait"):
        assert total("cause_seconds_total", cause=wait, late="false") > 0


def test_chunks_are_counted_as_they_come_and_go(town, total):
    world = town("A.|.. ..|.B")
    games = world.games.values()
    in_memory = sum(game.core.has_chunk(x, y) for game in games for x in range(32) for y in range(32))
    assert total("chunks", kind="ghost") > 0
    assert total("chunks", kind="owned") + total("chunks", kind="ghost") == in_memory
    for player in world.players.values():
        player.process.kill()
    world.run_until(lambda: total("chunks", kind="owned") == total("chunks", kind="ghost") == 0, 60_000, 500)


def test_a_shard_is_ready_only_between_joining_and_draining(town):
    world = town("A...")
    world.start("shard-2")
    node = world.servers.nodes["shard-2"]
    assert node.not_ready_reason == "joining"
    world.run_until(lambda: node.not_ready_reason is None)
    node.drain(lambda: None)
    assert node.not_ready_reason == "draining"


def test_a_long_stall_is_not_reported_as_one_second():
    registry = CollectorRegistry()
    ShardMetrics(registry, Outcome).commit.observe(8)
    measured = Metrics(
        {
            (sample.name, float(sample.labels["le"])): sample.value
            for family in registry.collect()
            for sample in family.samples
            if "le" in sample.labels
        }
    )
    assert 2.5 < measured.quantile("tessera_shard_commit_seconds", 0.99) <= 10
