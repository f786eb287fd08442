import asyncio
import json
import random
import secrets
import stat
import subprocess
from datetime import datetime
from pathlib import Path

import pytest

from clients.python_bot import connect
from loadtest.world import TESSERA
from protocol.common.cli import CommandError
from shard.admin import admin_log
from store import limits
from store.backup import backup_file
from store.backup.backup_keys import PREFIX
from store.backup.last_backup import read_last_backup
from store.errors import StoreError
from store.keys import WORLD_KEY
from store.world import identity, presence
from tessera.admin.audit import audit_world
from tessera.admin.backup import back_up
from tessera.admin.restore import restore
from tessera.settings import Settings
from tests.support.border_bots import WORLD, crossing_bots
from tests.support.greed.stored_world import StoredWorld, key
from tests.support.live_world import LIMIT_S, LiveWorld
from tests.support.redis_server import RedisServer
from tests.support.wait import wait_until

pytestmark = pytest.mark.slow

FAR_FUTURE_MS = 4_000_000_000_000


@pytest.fixture
def stored(redis_server):
    return StoredWorld(redis_server.url)


@pytest.fixture
def settings(redis_server):
    return Settings(redis=redis_server.url)


@pytest.fixture
def file(stored, settings, tmp_path):
    back_up(settings, tmp_path / "good", overwrite=False)
    return tmp_path / "good"


def contents(client, pattern="*"):
    def read(name):
        match client.type(name):
            case b"stream":
                return client.xrange(name), client.xinfo_stream(name)["last-generated-id"]
            case b"zset":
                return client.zrange(name, 0, -1, withscores=True)
            case b"list":
                return client.lrange(name, 0, -1)
            case kind:
                return {b"string": client.get, b"hash": client.hgetall, b"set": client.smembers}[kind](name)

    return {name: (read(name), client.pexpiretime(name)) for name in client.keys(pattern)}


def add_keys_of_every_type(client):
    rng, pipeline = random.Random(1), client.pipeline()
    for size in (1, limits.MAX_PIECE_ITEMS, 2 * limits.MAX_PIECE_ITEMS + 1):
        names = [PREFIX + b"any:" + rng.randbytes(8) for _ in range(6)]
        words = [rng.randbytes(rng.randrange(40)) for _ in range(size)]
        pipeline.set(names[0], words[0]).sadd(names[1], *words).rpush(names[2], *words)
        pipeline.hset(names[3], mapping=dict(zip(words, reversed(words), strict=True)))
        pipeline.zadd(names[4], {word: rng.random() for word in words} | {"top": float("inf")})
        for number, word in enumerate(words, 1):
            pipeline.xadd(names[5], {"body": word}, f"0-{2 * number}")
        # Its last id is now past its last entry, and the shortest is empty.
        pipeline.xdel(names[5], f"0-{2 * size}")
        for name in rng.sample(names, 3):
            pipeline.pexpireat(name, FAR_FUTURE_MS + size)
    pipeline.execute()


def test_keys_of_every_type_come_back_and_no_others_are_touched(stored, settings, tmp_path):
    client = stored.client
    add_keys_of_every_type(client)
    client.set("theirs", "old")
    before = contents(client, "*:any:*")
    back_up(settings, tmp_path / "file", overwrite=False)
    client.delete(*list(before)[::2])
    client.mset({"theirs": "new", PREFIX + b"any:later": 1})
    restore(settings, tmp_path / "file", overwrite=True)
    assert contents(client, "*:any:*") == before
    assert client.keys("*theirs") == [b"theirs"]
    assert client.get("theirs") == b"new"


def test_a_restored_world_is_sound_and_its_old_shards_are_fenced(stored, settings, file):
    before, counts = stored.client.hgetall(WORLD_KEY), stored.audit().counts
    assert [entry["verb"] for entry in admin_log.read(stored.connection, 9)] == ["backup"]
    restore(settings, file, overwrite=True)
    assert (stored.audit().problems, stored.audit().counts) == ([], counts)
    after = stored.client.hgetall(WORLD_KEY)
    assert {name for name in after if after[name] != before.get(name)} == {b"epoch", b"secret", b"server"}
    assert not stored.client.exists(key("shards"), key("owners"))
    with pytest.raises(StoreError, match="fenced"):
        stored.commit(ledger={"credits.created": 1})
    assert [entry["verb"] for entry in admin_log.read(stored.connection, 9)] == ["backup", "restore"]


def test_only_a_sound_backup_is_recorded_as_the_last(stored, settings, tmp_path):
    stored.commit(ledger={"credits.created": 1})
    assert not back_up(settings, tmp_path / "unsound", overwrite=False).sound
    assert stored.connection.call(read_last_backup()) is None
    stored.commit(ledger={"credits.created": -1})
    taken_at = datetime.fromisoformat(back_up(settings, tmp_path / "sound", overwrite=False).taken_at)
    assert stored.connection.call(read_last_backup()) == taken_at.timestamp()


def test_a_backup_is_private_and_replaces_a_file_only_when_told(stored, settings, file):
    assert stat.S_IMODE(file.stat().st_mode) == 0o600
    good = file.read_bytes()
    with pytest.raises(CommandError, match="--overwrite"):
        back_up(settings, file, overwrite=False)
    with pytest.raises(CommandError, match=r"cannot write .*: No such file"):
        back_up(settings, file.parent / "missing" / "file", overwrite=False)
    stored.client.flushall()
    with pytest.raises(CommandError, match="holds no world"):
        back_up(settings, file, overwrite=True)
    assert (file.read_bytes(), list(file.parent.iterdir())) == (good, [file])
    stored.connection.call(identity.create(secrets.token_bytes))
    assert back_up(settings, file, overwrite=True).keys == 1
    assert list(file.parent.iterdir()) == [file]


def test_a_backup_that_is_killed_leaves_no_file(stored, redis_server, tmp_path):
    stored.client.execute_command("CLIENT PAUSE", 60_000, "WRITE")
    command = [*TESSERA, "backup", tmp_path / "file", "--redis", redis_server.url]
    with subprocess.Popen(command) as backup:
        wait_until(lambda: stored.client.info("clients")["blocked_clients"], LIMIT_S)
        assert len(list(tmp_path.iterdir())) == 1
        backup.kill()
    wait_until(lambda: not list(tmp_path.iterdir()))


def test_a_refused_restore_changes_nothing(stored, settings, file, tmp_path):
    before, good, bad = contents(stored.client), file.read_bytes(), tmp_path / "bad"
    with bad.open("wb") as other_format:
        backup_file.write(other_format, backup_file.Header(world_format=99, taken_at_s=0), [])
    for content, reason in [
        (bad.read_bytes(), "a world of format 99"),
        (good[:-1], "cut short or damaged"),
        (b"REDIS0011", "is not a backup"),
        (good.replace(b"backup 1", b"backup 2"), "a backup of format 2"),
    ]:
        bad.write_bytes(content)
        with pytest.raises((CommandError, StoreError), match=reason):
            restore(settings, bad, overwrite=True)
    with pytest.raises(CommandError, match="is a folder"):
        restore(settings, tmp_path, overwrite=True)
    with pytest.raises(StoreError, match="already holds a world"):
        restore(settings, file, overwrite=False)
    assert contents(stored.client) == before

    stored.connection.call(presence.announce(presence.Process("gateway", "gate-7", 1, None), 600_000))
    before = contents(stored.client)
    with pytest.raises(StoreError, match=r"is running \(gate-7\)"):
        restore(settings, file, overwrite=True)
    assert contents(stored.client) == before


def test_a_world_that_the_first_release_left_half_restored_is_only_restored(stored, settings, file):
    stored.client.delete(WORLD_KEY)
    stored.client.hset(WORLD_KEY, "format", identity.RESTORING)
    with pytest.raises(StoreError, match="half restored"):
        back_up(settings, file, overwrite=True)
    assert restore(settings, file, overwrite=True).replaced == "unreadable"
    assert stored.audit().problems == []


def test_a_damaged_data_folder_is_replaced_only_when_told(stored, settings, file, tmp_path):
    folder, counts = Settings(data=tmp_path / "data"), stored.audit().counts
    restore(folder, file, overwrite=False)
    for log in folder.data.rglob("*.aof"):
        log.write_bytes(b"damage")
    with pytest.raises(CommandError, match="already holds a world"):
        restore(folder, file, overwrite=False)
    restore(folder, file, overwrite=True)
    assert sorted(path.name for path in folder.data.glob("**/")) == ["appendonlydir", "data", "redis"]
    restore(settings, Path(back_up(folder, tmp_path, overwrite=False).file), overwrite=True)
    assert (stored.audit().problems, stored.audit().counts) == ([], counts)


async def test_a_backup_taken_while_bots_cross_between_shards_is_sound_and_their_tokens_work(tmp_path):
    with LiveWorld(data=tmp_path / "old", shards=2, **WORLD) as old:
        server = RedisServer(old.up().data)
        async with crossing_bots(old.url, server.url, 4) as crowd:
            result = await asyncio.to_thread(old.run, "backup", tmp_path / "file", "--json")
            await crowd.cross(1)
            await crowd.stop()
            bot = crowd.walkers[0].bot
        assert json.loads(result.stdout)["accounts"] == 4, result.stderr
        with pytest.raises(CommandError, match="is running"):
            restore(Settings(data=old.data), tmp_path / "file", overwrite=True)

    restore(Settings(data=tmp_path / "new"), tmp_path / "file", overwrite=False)
    audit = audit_world(Settings(data=tmp_path / "new"))
    assert (audit.problems, audit.counts["units"]) == ([], 4)
    with LiveWorld(data=tmp_path / "new", **WORLD) as new:
        async with connect(new.up().url, token=bot.token) as again:
            assert (again.me.id, again.me.y) == (bot.me.id, bot.me.y)
            assert (await again.move("north")).name == "MOVED"
