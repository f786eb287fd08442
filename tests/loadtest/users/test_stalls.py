"""A stall fails a run, and counts for all the time that it lasted."""

import contextlib
import socket
from concurrent.futures import ThreadPoolExecutor

import psutil
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from loadtest.limits import LONG_WAIT_S, MAX_STALL_MS
from loadtest.users.stalls import Stalls, StallTimer
from tests.support.live_world import LIMIT_S
from tests.support.swarm import PATIENT, PRELUDE, SLOW_ANSWERS, run_locust, run_swarm
from tests.support.wait import wait_until


class Player:
    def __init__(self):
        self.now, self.stalls, self.omitted_ms = 0.0, Stalls(), []
        self.timer = StallTimer(self._record, lambda: self.now)

    def _record(self, stall, transport, action, omitted_ms):
        self.stalls.add(stall)
        self.omitted_ms += omitted_ms

    def act(self, think_s, wait_s):
        self.now += think_s
        self.timer.start("tcp", "move", self.now)
        self.now += wait_s
        self.timer.stop()


def test_a_stall_counts_for_the_actions_that_it_prevented():
    player = Player()
    for _ in range(10_000):
        player.act(1.9, 0.1)

    player.act(1.9, 9)

    assert player.omitted_ms == pytest.approx([7000, 5000, 3000], abs=5)
    assert (player.stalls.longest_ms, player.stalls.total_s) == pytest.approx((9000, 9))


def test_a_wait_that_is_timed_from_the_one_before_counts_once():
    player = Player()
    player.act(0, 8)
    omitted_ms = list(player.omitted_ms)

    player.timer.start("tcp", "resolve turn", 0)
    player.timer.stop()

    assert (player.omitted_ms, player.stalls.total_s) == (omitted_ms, 8)


@settings(deadline=None, derandomize=True, max_examples=100)
@given(st.lists(st.tuples(st.integers(0, 600), st.integers(0, 160).map(lambda n: n / 8)), min_size=1))
def test_thinking_is_never_a_stall_and_waiting_always_is(actions):
    player, waits = Player(), [wait_s for _, wait_s in actions]
    for action in actions:
        player.act(*action)

    assert player.stalls.longest_ms == 1000 * max(waits)
    assert player.stalls.total_s == sum(each for each in waits if each > LONG_WAIT_S)
    assert all(0 < each < 1000 * max(waits) for each in player.omitted_ms)


WALKER = """
class Walker(GreedUser):
    wait_time = constant(0.02)
    turns = 0

    @task
    def walk(self):
        self.turns += 1
        if self.turns == 40:
            pathlib.Path("playing").touch()
        self.act("wait", self.core.wait())
"""


@contextlib.contextmanager
def frozen(process):
    process.suspend()
    try:
        yield
    finally:
        process.resume()


def shard_of(town, game):
    (shard,) = wait_until(lambda: [each for each in town.status()["processes"] if each.get("game") == game])
    return psutil.Process(shard["pid"])


@pytest.mark.slow
def test_a_frozen_redis_fails_a_run_with_workers_and_shows_in_its_percentiles(town, tmp_path):
    (tmp_path / "mine.py").write_text(PRELUDE + WALKER)
    (redis,) = (each for each in town.supervisor.descendants() if each.name().startswith("redis"))
    flags = "--locustfile=mine.py", "--mix=walker", "--users=2", "--workers=2", *SLOW_ANSWERS

    with ThreadPoolExecutor() as pool:
        running = pool.submit(run_swarm, tmp_path, town.url, *flags)
        wait_until((tmp_path / "playing").exists, LIMIT_S)
        with frozen(redis), contextlib.suppress(TimeoutError):
            running.result(5)
        (tmp_path / "done").touch()
    result = running.result()

    assert (result.returncode, result.summary["failures"]) == (1, [])
    assert "the longest stall, in '" in result.stderr.splitlines()[-1]
    assert result.summary["longest_stall_ms"] > MAX_STALL_MS
    # Uncorrected, only two samples would be slow.
    assert result.summary["total"]["requests"] > 40
    assert result.summary["total"]["p95_ms"] > 1000
    assert f"Longest stall: {result.summary['longest_stall_ms']:,} ms" in result.stderr


@pytest.mark.slow
def test_a_freeze_that_outlasts_the_run_fails_it_even_if_failures_may(town, tmp_path):
    (tmp_path / "mine.py").write_text(PRELUDE + WALKER + "\n    def on_stop(self):\n        pass\n")
    gateway = psutil.Process(town.process("gateway")["pid"])
    flags = "-f", "mine.py", "--users=1", *SLOW_ANSWERS, "--timeout=4", "--max-failure-ratio=1"

    with ThreadPoolExecutor() as pool:
        running = pool.submit(run_locust, tmp_path, town.url, *flags)
        wait_until((tmp_path / "playing").exists, LIMIT_S)
        with frozen(gateway):
            (tmp_path / "done").touch()
            result = running.result()

    assert result.returncode == 1
    assert result.summary["longest_stall_ms"] >= 4000
    assert result.summary["breaches"][0].startswith("the longest stall")


@pytest.mark.slow
def test_a_killed_shard_fails_a_run_whose_user_is_only_thinking(town, tmp_path):
    thinker = """
class Thinker(IslesUser):
    wait_time = constant(600)

    @task
    def think(self):
        pathlib.Path("playing").touch()

@events.request.add_listener
def end_after_the_pause(name, **_):
    if name in ("pause", "resume"):
        done()
"""
    (tmp_path / "mine.py").write_text(PRELUDE + thinker)

    with ThreadPoolExecutor() as pool:
        flags = "-f", "mine.py", "--users=1", *SLOW_ANSWERS
        running = pool.submit(run_locust, tmp_path, town.url, *flags)
        wait_until((tmp_path / "playing").exists, LIMIT_S)
        # Its replacement has to wait, however fast the machine is.
        with frozen(psutil.Process(town.supervisor.pid)), contextlib.suppress(TimeoutError):
            shard_of(town, "isles").kill()
            running.result(1)

    nobody_played, *_, stall = running.result().summary["breaches"]
    assert nobody_played == "nobody played: no command was confirmed"
    assert stall.startswith("the longest stall in a paused world")


@pytest.mark.slow
@pytest.mark.usefixtures("town")
def test_logins_and_web_requests_that_hang_are_stalls(tmp_path):
    browser = """
class Browser(HttpUser):
    host = "http://127.0.0.1:{}"

    @task
    def look(self):
        gevent.spawn_later(2, done)
        self.client.get("/")
"""
    with socket.create_server(("127.0.0.1", 0)) as mute:
        port = mute.getsockname()[1]
        (tmp_path / "mine.py").write_text(PRELUDE + WALKER + browser.format(port))
        flags = "-f", "mine.py", "--users=2", *PATIENT, "--timeout=0.2", "--max-stall-ms=900"
        summary = run_locust(tmp_path, f"tcp://127.0.0.1:{port}", *flags, "--max-failure-ratio=1").summary

    assert {(each["action"], each["reason"]) for each in summary["failures"]} == {
        ("sign up", "no answer in 0.2 s"),
        ("/", "no answer by the time that its user was stopped"),
    }
    assert [each.partition(",")[0] for each in summary["breaches"]] == [
        "nobody played: no command was confirmed",
        "the longest stall",
    ]
