"""Each kind of damage is noticed, and the runbook's steps lead from it to a sound audit."""

import asyncio
import contextlib
import json
import re
import shlex
from random import Random

import pytest

from clients.python_bot import Disconnected, connect
from store import checksums, snapshot
from store.connections import BlockingConnection
from store.local import LocalRedis
from store.requests import KEY_PREFIX
from tests.support.guests import new_name
from tests.support.recorded_world import BACKUP, RecordedWorld, pieces
from tests.support.waiting import eventually
from tests.support.world import ROOT, World, call_tessera

# A pattern for a key and, after a space, for a field or an entry's field.
RECORDS = [
    *(rf"account:\d+ {name}" for name in ("name", "password", "ban_ends", "sum")),
    *(rf"game:greed:player:\d+ {name}" for name in ("record", "zone", "offline", "login")),
    *(rf"game:greed:zone:\S+ {name}" for name in (r"part:\d+", "head", "position", "checkpoint")),
    *(rf"game:isles:zone:match-\S+ {name}" for name in ("part:1", "part:2", "part:3", "head")),
    *(rf"game:greed:inbox:\S+ {name}" for name in ("body", "account", "name")),
    r"game:greed:journal:\S+ records",
    r"game:greed:content(:\w+ \S+| current)",
    r"game:greed:(mailbox:\d+|reports) ",
    r"game:greed:party-of \d+",
    r"game:isles:player:\d+ record",
    r"game:isles:inbox:\S+ body",
    r"game:isles:cards \S+",
    r"games greed",
    r"(names|tokens) .+",
    r"admin-log ",
]


def with_a_flipped_bit(pattern, random):
    spots = [
        (number, row, at)
        for number, piece in enumerate(pieces())
        for row, item in enumerate(piece.items)
        for at in {"hash": [1], "list": [0], "stream": range(2, len(item), 2)}.get(piece.kind, ())
        if item[at] and re.fullmatch(pattern.encode(), piece.name + b" " + (item[at - 1] if at else b""))
    ]
    number, row, at = random.choice(spots)
    items = [list(item) for item in pieces()[number].items]
    word, bit = bytearray(items[row][at]), random.randrange(8 * len(items[row][at]))
    word[bit // 8] ^= 1 << bit % 8
    items[row][at] = bytes(word)
    return [piece._replace(items=items) if each == number else piece for each, piece in enumerate(pieces())]


@pytest.mark.parametrize("pattern", RECORDS)
def test_a_flipped_bit_in_any_record_is_noticed_and_mended_with_nothing_lost(
    connection, shared_redis, pattern
):
    world = RecordedWorld(shared_redis.url, with_a_flipped_bit(pattern, Random(pattern)))
    ledger = world.redis.hgetall(f"{KEY_PREFIX}game:greed:ledger")
    assert world.problems()
    backup = RecordedWorld(f"{shared_redis.url}?db=1").connection if "content" in pattern else None
    done, left = world.repair(backup=backup)
    assert done and not left
    assert world.redis.hgetall(f"{KEY_PREFIX}game:greed:ledger") == ledger


def runbook_steps(heading):
    """The commands of an entry, in their order."""
    entry = (ROOT / "docs/runbook.md").read_text().split(f"\n## {heading}\n")[1].split("\n## ")[0]
    return [shlex.split(line, comments=True)[1:] for line in re.findall("^tessera .*", entry, re.MULTILINE)]


def first(redis, pattern, field=None):
    keys = sorted(redis.keys(KEY_PREFIX + pattern))
    return next(key for key in keys if field is None or redis.hexists(key, field))


def spoil(pattern, field, value=b"junk"):
    return lambda redis: redis.hset(first(redis, pattern, field), field, value)


def spoil_all_parts(redis):
    key = first(redis, "game:greed:zone:8,8")
    redis.hset(key, mapping={field: b"junk" for field in redis.hkeys(key) if field.startswith(b"part:")})


def unreadable_but_sealed(redis):
    """As a record that was damaged before its world had checksums."""
    redis.hset(first(redis, "game:greed:player:*", "record"), "record", checksums.seal_message(b"junk"))


DAMAGE = {
    "an offline player": spoil("game:greed:player:*", "record"),
    "an offline player from before checksums": unreadable_but_sealed,
    "where a player is": spoil("game:greed:player:*", "zone"),
    "a player's key": lambda redis: redis.set(first(redis, "game:greed:player:*", "record"), "junk"),
    "a zone's chunks": spoil_all_parts,
    "a zone's head": spoil("game:greed:zone:8,8", "head"),
    "a zone's key": lambda redis: redis.delete(first(redis, "game:greed:zone:8,8")),
    "a journal": lambda redis: redis.set(first(redis, "game:greed:journal:8,8"), "junk"),
    "an inbox": lambda redis: redis.delete(first(redis, "game:greed:inbox:8,8")),
    "a match": spoil("game:isles:zone:match-*", "part:3"),
    "a match's head": spoil("game:isles:zone:match-*", "head", b"\3"),
    "an account": spoil("account:*", "password"),
    "an account's key": lambda redis: redis.set(first(redis, "account:*", "password"), "junk"),
    "the names": lambda redis: redis.set(f"{KEY_PREFIX}names", "junk"),
    "the tokens": lambda redis: redis.delete(f"{KEY_PREFIX}tokens"),
    "the ledger": spoil("game:greed:ledger", "units.created"),
    "a counter": spoil("world", "commits"),
    "the world's key": lambda redis: redis.delete(f"{KEY_PREFIX}world"),
}
NEEDS_A_BACKUP = {
    "the content": spoil("game:greed:content:*", "rules.toml"),
    "the seed": spoil("games", "greed"),
}


@pytest.mark.parametrize("damage", [*DAMAGE, *NEEDS_A_BACKUP])
def test_the_runbook_leads_to_a_sound_audit(connection, shared_redis, monkeypatch, damage):
    # Nothing runs, so the world can stand for its snapshots, each of which would start a Redis.
    monkeypatch.setattr(snapshot, "open_snapshot", lambda *_: contextlib.nullcontext(connection))
    world = RecordedWorld(shared_redis.url)
    (DAMAGE | NEEDS_A_BACKUP)[damage](world.redis)
    _, listing, *mending, auditing = runbook_steps("TesseraRecordsSetAside")
    listed = call_tessera(*listing, "--json", redis=shared_redis.url)
    assert (listed.returncode, json.loads(listed.stdout)["sound"]) == (1, False)
    for step in mending:
        result = call_tessera(
            *[BACKUP if word == "EARLIER" else word for word in step], redis=shared_redis.url
        )
        assert not result.stderr
        if result.returncode == 0:
            break
    # Only a newcomer who had no mech yet is not in the backup.
    assert "--write-off" not in step or damage == "an inbox", result.stdout
    assert call_tessera(*auditing, redis=shared_redis.url).returncode == 0, result.stdout


@pytest.mark.parametrize("damage", DAMAGE)
def test_with_no_backup_all_can_be_written_off(connection, shared_redis, damage):
    world = RecordedWorld(shared_redis.url)
    DAMAGE[damage](world.redis)
    assert world.repair(write_off=True)[1] == []


def test_without_leave_to_write_off_a_lost_player_is_not_given_up(connection, shared_redis):
    world = RecordedWorld(shared_redis.url)
    DAMAGE["an offline player"](world.redis)
    assert {problem.kind for problem in world.repair()[1]} == {"location", "ledger", "set_aside"}


def test_a_backup_of_another_world_is_refused(redis_server):
    assert call_tessera("init", redis=redis_server.url, seed=99).returncode == 0
    refused = call_tessera("repair", "--from", BACKUP, redis=redis_server.url)
    assert "a backup of another world" in refused.stderr


def things(bot):
    return [*bot.view.slots, *bot.view.inventory]


async def run(world, *arguments):
    return await asyncio.to_thread(world.run, *arguments)


async def test_a_running_world_is_mended_from_a_backup_without_copying_what_has_changed_hands(tmp_path):
    with World(data=tmp_path / "data", grace_ms=100) as world:
        await asyncio.to_thread(world.up)
        redis = BlockingConnection(LocalRedis(world.data).url).client
        async with connect(world.url, name="Ada") as ada, connect(world.url, name="Bob") as bob:
            assert (
                await run(world, "admin", "grant", "Ada", "--unit", "light_tank/light_cannon", "--count", 2)
            ).returncode == 0
            assert (await run(world, "backup", tmp_path / "good")).returncode == 0
            for _ in range(50):
                if not ada.view.slots:
                    await ada.wait()
            await ada.deploy(ada.view.slots[0], ada.me.x + 1, ada.me.y)
            (kept,) = things(ada)
        player = f"{KEY_PREFIX}game:greed:player:1"
        await eventually(lambda: redis.hexists(player, "record"))
        redis.hset(player, "record", b"junk")

        saved = await run(world, "backup", tmp_path / "bad", "--json")
        assert (saved.returncode, json.loads(saved.stdout)["sound"]) == (1, False)
        assert "damaged" in saved.stderr and (tmp_path / "bad").exists()
        with pytest.raises(Disconnected, match="tessera repair"):
            async with connect(world.url, token=ada.token):
                pass
        async with connect(world.url, token=bob.token) as bystander:
            assert (await run(world, "repair", "--mend")).returncode == 1
            mended = await run(world, "repair", "--from", tmp_path / "good")
            assert mended.returncode == 0, mended.stdout
            await bystander.wait()
        async with connect(world.url, token=ada.token) as again:
            await again.wait()
            assert again.me.id == ada.me.id and kept.id in [thing.id for thing in things(again)]
        assert (await run(world, "audit")).returncode == 0


async def test_a_stopped_folder_is_mended_and_its_player_starts_again(tmp_path):
    name = new_name()
    with World(data=tmp_path, grace_ms=100) as world:
        await asyncio.to_thread(world.up)
        redis = BlockingConnection(LocalRedis(tmp_path).url).client
        async with connect(world.url, name=name) as bot:
            await bot.wait()
        redis.hset(f"{KEY_PREFIX}game:greed:player:1", "record", b"junk")
        redis.hset(first(redis, "game:greed:content:*"), "rules.toml", b"junk")
        await asyncio.to_thread(world.supervisor.stop)
        result = await run(world, "repair", "--write-off", "--json")
        assert (result.returncode, json.loads(result.stdout)["sound"]) == (0, True), result.stdout
        await asyncio.to_thread(world.up)
        async with connect(world.url, token=bot.token) as again:
            assert (again.me.name, again.me.id != bot.me.id) == (name, True)
        assert (await run(world, "audit")).returncode == 0


async def test_damaged_content_is_replaced_by_a_reload_or_mended_by_the_next_shard(tmp_path):
    with World(data=tmp_path) as world:
        await asyncio.to_thread(world.up)
        redis = BlockingConnection(LocalRedis(tmp_path).url).client
        key = first(redis, "game:greed:content:*")
        sound = redis.hgetall(key)
        redis.hset(key, "rules.toml", b"junk")
        assert (await run(world, "admin", "reload")).returncode == 0
        assert redis.hgetall(key) == sound
        redis.hset(key, "items.toml", b"junk")
        await asyncio.to_thread(world.start_shard)
        assert redis.hgetall(key) == sound
