import contextlib
import selectors
import shutil
import sys

import psutil
import pytest

from loadtest.bench.options import Options
from loadtest.bench.peers import run
from loadtest.bench.peers.connections import ColyseusConnection
from loadtest.bench.peers.programs import prepare
from loadtest.bench.peers.run import check_work, join, run_peer
from loadtest.bench.peers.server import ServerStats, running
from loadtest.bench.peers.walkers import Traffic, Walkers
from loadtest.errors import InvalidRun, LoadError
from tests.support.needs import missing

pytestmark = pytest.mark.slow

on_linux = pytest.mark.skipif(sys.platform != "linux", reason="the floor uses epoll")


@on_linux
def test_the_floor_is_measured_and_leaves_no_process(monkeypatch):
    monkeypatch.setattr(run, "WARM_UP_S", 0)
    before = psutil.Process().children()
    results = run_peer("floor", Options(20, seconds=1), print)
    assert results["payload_bytes_per_player_s"] == pytest.approx(20 * results["packets_per_player_s"])
    assert results["moves_per_player_s"] * results["seconds"] == pytest.approx(2, abs=0.3)
    assert results["cpu_us_per_player_s"] > 0
    assert results["disconnects"] == 0
    assert psutil.Process().children() == before


@pytest.mark.parametrize("peer", ["stateview", "handpacked"])
def test_colyseus_takes_moves_and_sends_updates_and_ends_with_its_input(peer):
    if not shutil.which("npm"):
        missing("Colyseus needs Node.js and npm")
    with running([*prepare(peer), "10"], None) as server, contextlib.ExitStack() as held:
        connections = [join(peer, server.port, held) for _ in range(10)]
        walkers = Walkers(connections, held.enter_context(selectors.DefaultSelector()))
        # More than joining alone sends.
        while min(connection.updates for connection in connections) < 5 or server.stats().moves < 10:
            walkers.walk(0.1)
            assert walkers.disconnects == 0
        server._input.close()
        assert psutil.Process(server.pid).wait(30) == 0


def test_websocket_messages_are_counted_however_they_are_cut():
    stream = (
        b"\x82\x03abc" + b"\x82\x7e\x01\x00" + bytes(256) + b"\x82\x7f" + (70_000).to_bytes(8) + bytes(70_000)
    )
    for size in (1, 7, len(stream)):
        connection = ColyseusConnection.__new__(ColyseusConnection)
        connection.payload_bytes, connection.updates, connection._unread = 0, 0, b""
        for start in range(0, len(stream), size):
            connection.count(stream[start : start + size])
        assert (connection.updates, connection.payload_bytes) == (3, 70_259)


@pytest.mark.parametrize(
    ("sent", "taken", "unanswered", "reason"),
    [(1500, 1500, 0, "sent only 1500"), (2000, 1500, 0, "took only 1500"), (2000, 2000, 6, "6 of 100")],
)
def test_a_run_in_which_work_was_left_undone_is_void(sent, taken, unanswered, reason):
    first = ServerStats(0, 0, 0, 0)
    check_work(100, 10, Traffic(2000, 1, 1, 0), first, ServerStats(10, 1, 100, 1980))
    with pytest.raises(InvalidRun, match=reason):
        check_work(100, 10, Traffic(sent, 1, 1, unanswered), first, ServerStats(10, 1, 100, taken))


def test_a_missing_node_is_named(monkeypatch, tmp_path):
    monkeypatch.setenv("PATH", str(tmp_path))
    with pytest.raises(LoadError, match="no 'node' on PATH"):
        run_peer("stateview", Options(10, seconds=1), print)


def test_a_peer_that_cannot_start_says_why():
    with pytest.raises(LoadError, match="stopped: no luck"), running(["sh", "-c", "echo no luck >&2"], None):
        pass
