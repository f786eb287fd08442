import contextlib
import os
import signal
import subprocess
import sys
import tempfile

import psutil
import pytest
import redis

from store.backup import snapshot
from store.keys import KEY_PREFIX
from store.limits import SNAPSHOT_BYTES
from tests.support.external_redis import HOST, ExternalRedis
from tests.support.redis_server import redis_program
from tests.support.wait import wait_until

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


def test_a_snapshot_is_whole_private_and_stands_still(servers, scratch):
    server = servers.redis("databases 40", password="secret")
    live = redis.Redis(HOST, server.port, db=33, password="secret")
    large, small = f"{KEY_PREFIX}large", f"{KEY_PREFIX}small"
    value = os.urandom(3 * SNAPSHOT_BYTES)
    live.mset({large: value, small: "before", "theirs": 1})
    with snapshot.open_snapshot(live, redis_program()) as copy:
        live.set(small, "after")
        assert copy.client.mget(large, small, "theirs") == [value, b"before", None]
        assert [folder.stat().st_mode & 0o777 for folder in scratch.iterdir()] == [0o700]
        assert copy.client.config_get("port") == {"port": "0"}
        pid = copy.server_pid()
    assert not psutil.pid_exists(pid)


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
