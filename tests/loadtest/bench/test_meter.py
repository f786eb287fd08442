import math
import os
import subprocess
import sys
import time
from types import SimpleNamespace

import pytest

from loadtest.bench.cpu import cpu_seconds, rewrite_cpu_seconds
from loadtest.bench.meter import LATE_TICKS, TICKS, Meter, Reading, held_rate, late_tick_share
from loadtest.bench.metrics import Metrics
from loadtest.errors import InvalidRun
from store.world.presence import Process
from tests.support.wait import wait_until


def reading(at_s, ticks, late):
    gateways = Metrics({(TICKS, None): ticks, (LATE_TICKS, None): late})
    return Reading(at_s, {}, 0, {}, gateways, (at_s, at_s), Metrics({}))


@pytest.mark.parametrize(
    ("ticks", "late", "links", "share"),
    [(100, 0, 1, 0), (101, 0, 1, 0), (100, 5, 1, 0.05), (80, 10, 1, 0.3), (0, 0, 1, 1), (100, 0, 2, 0.5)],
)
def test_ticks_that_never_happened_are_late(ticks, late, links, share):
    first, last = reading(5, 40, 7), reading(15.01, 40 + ticks, 7 + late)
    assert late_tick_share(first, last, 0.1, links) == pytest.approx(share)


@pytest.mark.parametrize(("ticks", "links", "held"), [(95, 1, True), (94, 1, False), (100, 2, False)])
def test_a_world_that_skips_a_twentieth_of_its_ticks_has_fallen_behind(ticks, links, held):
    assert held_rate(reading(5, 40, 0), reading(15.01, 40 + ticks, 0), 0.1, links) == held


@pytest.mark.parametrize(("share", "expected"), [(0.25, 1), (0.6, 2.5), (0.99, 4)])
def test_a_quantile_is_linear_within_its_bucket(share, expected):
    metrics = Metrics({("t_bucket", bound): count for bound, count in {2: 50, 4: 90, math.inf: 100}.items()})
    assert metrics.quantile("t", share) == pytest.approx(expected)


def test_cpu_time_agrees_with_the_process_s_own_clock():
    before = time.process_time()
    assert before - 1e-3 <= cpu_seconds(os.getpid()) <= time.process_time() + 1e-3


@pytest.mark.skipif(sys.platform != "linux", reason="only Linux can pin")
def test_a_server_that_has_died_at_the_start_voids_the_run():
    with subprocess.Popen(["true"]) as gone:
        world = SimpleNamespace(processes=lambda: [Process("shard", "shard", gone.pid, None)])
    with pytest.raises(InvalidRun, match="died"):
        Meter(world, None).are_pinned(0)


def test_a_rewrite_of_redis_s_log_is_counted(redis_server):
    with redis_server.client() as client:
        before = rewrite_cpu_seconds(client, redis_server.pid)
        client.bgrewriteaof()
        wait_until(lambda: not client.info("persistence")["aof_rewrite_in_progress"])
        assert rewrite_cpu_seconds(client, redis_server.pid) > before
