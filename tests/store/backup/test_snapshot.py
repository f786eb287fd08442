import contextlib
import io
import os
import signal
import subprocess
import sys
import tempfile

import psutil
import pytest
import redis

from store.backup import snapshot
from store.errors import StoreError
from tests.support.external_redis import HOST, ExternalRedis
from tests.support.redis_server import redis_program
from tests.support.wait import wait_until

MARK = b"0123456789" * 4
HOLD_A_SNAPSHOT = """
import pathlib, sys, redis
from store.backup.snapshot import open_snapshot
with open_snapshot(redis.Redis.from_url(sys.argv[1]), pathlib.Path(sys.argv[2])) as copy:
    print(copy.server_pid(), flush=True)
    sys.stdin.read()
"""


@pytest.fixture
def servers(tmp_path):
    with ExternalRedis(tmp_path) as servers:
        yield servers


@pytest.fixture(autouse=True)
def scratch(tmp_path, monkeypatch):
    """Too deep for a socket's path, and empty again after every test."""
    folder = tmp_path / ("deep" * 25)
    folder.mkdir()
    monkeypatch.setenv("TMPDIR", str(folder))
    monkeypatch.setattr(tempfile, "tempdir", str(folder))
    yield folder
    assert list(folder.iterdir()) == []


def trickle(data):
    return io.BufferedReader(Trickle(data))


class Trickle(io.BytesIO):
    def readinto(self, buffer):
        return super().readinto(memoryview(buffer)[:7])


@pytest.mark.parametrize("diskless", ["yes", "no"])
def test_a_snapshot_is_whole_private_and_stands_still(servers, scratch, diskless):
    server = servers.redis(f"repl-diskless-sync {diskless}", "databases 40", password="secret")
    live = redis.Redis(HOST, server.port, db=33, password="secret")
    large = os.urandom(3 * snapshot.BLOCK_BYTES)
    live.mset({"large": large, "small": "before"})
    with snapshot.open_snapshot(live, redis_program()) as copy:
        live.set("small", "after")
        assert copy.client.mget("large", "small") == [large, b"before"]
        assert [folder.stat().st_mode & 0o777 for folder in scratch.iterdir()] == [0o700]
        assert copy.client.config_get("port") == {"port": "0"}
        pid = copy.server_pid()
    assert not psutil.pid_exists(pid)
    wait_until(lambda: live.info("replication")["connected_slaves"] == 0)


def test_nothing_outlives_kill_9(servers, scratch):
    url = f"redis://{servers.redis().address}"
    with subprocess.Popen(
        [sys.executable, "-c", HOLD_A_SNAPSHOT, url, redis_program()],
        stdin=subprocess.PIPE,
        stdout=subprocess.PIPE,
        process_group=0,
    ) as holder:
        scratch_redis = int(holder.stdout.readline())
        children = psutil.Process(holder.pid).children()
        assert scratch_redis in [child.pid for child in children]
        os.killpg(holder.pid, signal.SIGKILL)

    def is_alive(process):
        with contextlib.suppress(psutil.NoSuchProcess):
            return process.status() != psutil.STATUS_ZOMBIE

    wait_until(lambda: not any(map(is_alive, children)))
    assert list(scratch.iterdir()) == []


@pytest.mark.parametrize(
    "line", ['rename-command SYNC ""', "user default on nopass ~* +@all -sync", 'rename-command REPLCONF ""']
)
def test_a_server_that_forbids_it(servers, line):
    with (
        pytest.raises(StoreError, match="will not give a snapshot, which takes SYNC and REPLCONF"),
        snapshot.open_snapshot(servers.redis(line).client, redis_program()),
    ):
        pass


def test_a_scratch_redis_that_is_too_old(servers, monkeypatch):
    download = snapshot.download

    def download_from_the_future(live, dump):
        download(live, dump)
        dump.seek(0)
        dump.write(b"REDIS0079")

    monkeypatch.setattr(snapshot, "download", download_from_the_future)
    with (
        pytest.raises(StoreError, match="is too old for this world's data"),
        snapshot.open_snapshot(servers.redis().client, redis_program()),
    ):
        pass


@pytest.mark.parametrize("framed", [b"\n\n$8\r\nthe dump", b"\n$EOF:" + MARK + b"\r\nthe dump" + MARK])
def test_a_dump_may_come_in_pieces_but_not_in_part(framed):
    snapshot._receive(trickle(framed), dump := io.BytesIO())
    assert dump.getvalue() == b"the dump"
    for length in (1, len(framed) - 1):
        with pytest.raises(ConnectionError, match="hung up"):
            snapshot._receive(trickle(framed[:length]), io.BytesIO())
