"""The wall clock jumps in every process at once, and the monotonic clock does not."""

import re
import time
from email.utils import parsedate_to_datetime
from pathlib import Path

import pytest
import redis

from clients.python_bot import connect
from store.local.server import LocalRedis
from tests.support import needs
from tests.support.bots import StraightWalk, unshielded
from tests.support.live_world import QUICK, LiveWorld, fetch, read_metrics

pytestmark = pytest.mark.slow

HOUR_S = 3600
DAY_S = 24 * HOUR_S
# libfaketime 0.9.10 makes clock_nanosleep, and so time.sleep, fail on a monotonic clock that it leaves alone.
SLEEP_BY_SELECT = "import select, time; time.sleep = lambda seconds: select.select([], [], [], seconds)"


def find_libfaketime():
    for library in Path("/usr/lib").glob("*/faketime/libfaketimeMT.so.1"):
        return library
    return needs.missing("this test needs Debian's libfaketime")


def hours_ahead(timestamp):
    return round((timestamp - time.time()) / HOUR_S)


def clock_of(metrics_url):
    with fetch(metrics_url) as response:
        return parsedate_to_datetime(response.headers["Date"]).timestamp()


async def test_play_goes_on_when_the_wall_clock_jumps_an_hour_either_way(tmp_path):
    offset = tmp_path / "offset"

    def set_clock(hours):
        draft = tmp_path / "draft"
        draft.write_text(f"{hours * HOUR_S:+}\n")
        draft.replace(offset)

    set_clock(0)
    (tmp_path / "sitecustomize.py").write_text(SLEEP_BY_SELECT)
    faked = {
        # With libc's malloc ahead of Redis's jemalloc, which deadlocks with libfaketime at start.
        "LD_PRELOAD": f"{find_libfaketime()} libc.so.6",
        "FAKETIME_TIMESTAMP_FILE": str(offset),
        "FAKETIME_NO_CACHE": "1",
        "FAKETIME_DONT_FAKE_MONOTONIC": "1",
        "PYTHONPATH": str(tmp_path),
        "TZ": "UTC",
    }
    with LiveWorld(data=tmp_path / "world") as world:
        world.up(variables=faked)
        shard, gateway = (world.process(role)["metrics_url"] for role in ("shard", "gateway"))

        def ticks():
            return read_metrics(shard)["tessera_shard_tick_seconds_count"]

        async with connect(world.url, name="Ada") as bot:
            walk = StraightWalk(bot)
            for hours in (1, 0, -1):
                started, ticks_before = time.monotonic(), ticks()
                set_clock(hours)
                await walk.steps(4)
                with redis.Redis.from_url(LocalRedis(world.data).url) as client:
                    clocks = [client.time()[0], clock_of(shard), clock_of(gateway)]
                assert list(map(hours_ahead, clocks)) == [hours] * 3
                assert ticks() - ticks_before <= (time.monotonic() - started) * 1000 / QUICK["tick_ms"] + 3
        assert read_metrics(gateway)["tessera_gateway_errors_total:timed_out"] == 0

        assert world.supervisor.stop() == 0
        output = world.supervisor.output
        hour, minute = map(int, re.search(r"^(\d\d):(\d\d):\d\d up: stopping", output, re.MULTILINE).groups())
        assert round((time.time() - hour * HOUR_S - minute * 60) % DAY_S / HOUR_S) == 1
        assert "restarting" not in output

        async with connect(world.up().url, token=bot.token) as again:
            assert unshielded(again.me) == unshielded(bot.me)
