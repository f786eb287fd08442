"""A world of release 0.1.0 migrates by itself, whatever is killed, and whoever else is at it."""

import contextlib
import itertools
import json
import shutil
import threading
import time
from concurrent.futures import ThreadPoolExecutor
from types import SimpleNamespace

import pytest
import redis

from clients.python_bot import connect
from store.backup import backup_file, backup_keys, snapshot, staging
from store.backup.backup_keys import PREFIX, STAGING
from store.client.connections import BlockingConnection
from store.errors import StoreError
from store.keys import WORLD_KEY
from store.local.saved_world import LOG_FOLDER, SavedWorld
from store.world import format_1, migration, presence
from tessera import data_folder
from tessera.settings import Settings
from tests.compatibility.recordings import all_recordings
from tests.support.interrupts import kill_at
from tests.support.live_world import LiveWorld, call_tessera, error_line
from tests.support.redis_server import RedisServer, redis_program
from tests.support.wait import wait_until

pytestmark = pytest.mark.slow

RECORDING = all_recordings()[0]


def load_old_world(client):
    """As release 0.1.0 had it."""
    pipeline = client.pipeline().flushall()
    with RECORDING.world.open("rb") as file:
        for piece in backup_file.read(file, "it")[1]:
            for command in backup_keys.commands_for(piece, PREFIX):
                pipeline.execute_command(*command)
    pipeline.execute()


def as_set(pieces):
    fresh = (b"epoch", b"secret", b"server")
    return {
        (piece.name, number if piece.kind == "list" else 0, *item)
        for piece in pieces
        for number, item in enumerate(piece.items)
        if piece.expires_at_ms is None and not (piece.name == b"world" and item[0] in fresh)
    }


def format_of(client, expected):
    """Which format's whole world it holds."""
    return 1 + expected.index(as_set(backup_keys.read_pieces(client)))


@pytest.fixture(scope="module")
def expected(shared_redis):
    load_old_world(client := BlockingConnection(shared_redis.url).client)
    pieces = list(backup_keys.read_pieces(client))
    return [as_set(pieces), as_set(format_1.convert(pieces))]


@pytest.fixture
def client(redis_server):
    load_old_world(client := BlockingConnection(redis_server.url).client)
    return client


@pytest.fixture
def folder(tmp_path):
    with RedisServer(tmp_path / "data") as server:
        load_old_world(server.client())
    server.socket.unlink()
    return tmp_path / "data"


@pytest.fixture
def short_lease(monkeypatch):
    monkeypatch.setattr(staging, "LEASE_MS", 1)
    monkeypatch.setattr(migration, "POLL_S", 0.002)


def test_killed_before_any_round_trip_it_is_whole_and_the_next_takes_over(client, expected, short_lease):
    for step in itertools.count():
        if not kill_at(step, lambda: migration.migrate(client)):
            break
        assert format_of(client, expected) == 1
        migration.migrate(client)
        assert (format_of(client, expected), client.keys(PREFIX + STAGING + b"*")) == (2, [])
        load_old_world(client)
    assert step > 8 and format_of(client, expected) == 2


def test_a_folder_that_is_killed_before_any_change_of_a_file_keeps_its_copy(folder, expected):
    def migrate():
        data_folder.open_folder_world(Settings(data=data))

    for step in itertools.count():
        data = shutil.copytree(folder, folder.with_name(str(step)))
        with RedisServer(data) as server:
            was_killed = kill_at(step, migrate, folder=data)
            assert format_of(BlockingConnection(server.url).client, expected) == (1 if was_killed else 2)
            migrate()
            assert format_of(BlockingConnection(server.url).client, expected) == 2
        assert {path.name for path in data.glob("format*")} == {"format-1"}
        with snapshot.open_log(SavedWorld(data / "format-1").parts(), redis_program()) as copy:
            assert format_of(copy.client, expected) == 1
        if not was_killed:
            break
    assert step > 5


def test_one_of_many_migrates_and_the_others_wait(client, expected, monkeypatch, caplog):
    convert, waiting = format_1.convert, threading.Semaphore(0)

    def slowly(pieces):
        for _ in range(3):
            assert waiting.acquire(timeout=60)
        return convert(pieces)

    def note(record):
        if "waiting" in record.msg:
            waiting.release()
        return True

    monkeypatch.setattr(format_1, "convert", slowly)
    monkeypatch.setattr(staging, "LEASE_MS", 600_000)
    monkeypatch.setattr(migration.log, "filters", [note])
    with caplog.at_level("INFO"), ThreadPoolExecutor(4) as pool:
        list(pool.map(migration.migrate, [client] * 4))
    assert (caplog.text.count("migrating the world"), format_of(client, expected)) == (1, 2)


def test_one_that_waits_outlasts_a_swap_that_keeps_redis_busy(client, redis_server, expected, monkeypatch):
    admin, polls = redis_server.client(), itertools.count()
    admin.config_set("busy-reply-threshold", 1)
    admin.set(PREFIX + STAGING + b"alive", "")

    def is_busy():
        try:
            return not admin.ping()
        except redis.ResponseError:
            return True

    def between_polls(_):
        if next(polls) == 0:
            pool.submit(redis_server.client().eval, "while true do end", 0)
            wait_until(is_busy)
        else:
            admin.script_kill()
            wait_until(lambda: not is_busy())
            admin.delete(PREFIX + STAGING + b"alive")

    monkeypatch.setattr(migration, "time", SimpleNamespace(monotonic=time.monotonic, sleep=between_polls))
    with ThreadPoolExecutor() as pool:
        try:
            migration.migrate(client)
        finally:
            if is_busy():
                admin.script_kill()
    assert (next(polls), format_of(client, expected)) == (2, 2)


def test_it_is_refused_while_the_old_release_runs(client, redis_server, expected, monkeypatch):
    monkeypatch.setattr(migration, "RUNNING_TIMEOUT_S", 0)
    client.sadd(PREFIX + b"processes", "gateway:gate-7")
    client.set(PREFIX + b"process:gateway:gate-7", "{}", px=2 * presence.REMEMBERED_MS)
    line = error_line(call_tessera("init", "--redis", redis_server.url))
    assert "running (gate-7) under an earlier release: stop" in line
    assert "use that release's command" in error_line(call_tessera("audit", "--redis", redis_server.url))
    assert format_of(client, expected) == 1

    client.pexpire(PREFIX + b"process:gateway:gate-7", presence.REMEMBERED_MS)
    assert "already there" in call_tessera("init", "--redis", redis_server.url).stdout
    assert format_of(client, expected) == 2


def test_a_full_redis_keeps_the_old_world(client, expected):
    client.config_set("maxmemory", 1)
    with pytest.raises(StoreError, match="cannot migrate the world: Redis is out of memory"):
        migration.migrate(client)
    assert (format_of(client, expected), client.keys(PREFIX + STAGING + b"*")) == (1, [])


def test_other_commands_leave_it_as_it_is(client, redis_server, expected, folder, tmp_path):
    files = {path: path.read_bytes() for path in (folder / LOG_FOLDER).iterdir()}
    for where in (("--redis", redis_server.url), ("--data", folder)):
        audit = json.loads(call_tessera("audit", "--json", *where).stdout)
        assert audit["sound"] and audit["counts"].items() >= RECORDING.facts["counts"].items()
        assert call_tessera("backup", tmp_path / "file", "--overwrite", *where).returncode == 0
        with (tmp_path / "file").open("rb") as file:
            header, pieces = backup_file.read(file, "it")
            assert (header.world_format, as_set(pieces)) == (1, expected[0])
    for command in ("status", "admin find Ada"):
        assert "'tessera init'" in error_line(call_tessera(*command.split(), "--redis", redis_server.url))
    assert format_of(client, expected) == 1
    assert files == {path: path.read_bytes() for path in (folder / LOG_FOLDER).iterdir()}


@pytest.mark.parametrize("started_by", ["up", "shard and gateway"])
async def test_servers_migrate_it_as_they_start(folder, started_by):
    with contextlib.ExitStack() as held:
        own = {"terrain": None, "seed": None}
        if started_by == "up":
            world = held.enter_context(LiveWorld(data=folder, **own)).up()
            assert "format-1" in world.supervisor.output
        else:
            server = held.enter_context(RedisServer(folder))
            world = held.enter_context(LiveWorld(redis=server.url, **own))
            with ThreadPoolExecutor() as pool:
                for starting in [pool.submit(world.start_shard), pool.submit(world.start_gateway)]:
                    starting.result()
            assert server.client().hget(WORLD_KEY, "format") == b"2"
        async with connect(world.url, token=RECORDING.facts["tokens"]["Di"]) as bot:
            await bot.wait()
        assert world.call("audit").returncode == 0
