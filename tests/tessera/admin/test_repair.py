"""Each kind of damage is noticed, and the runbook's steps lead from it to a sound audit."""

import asyncio
import contextlib
import json
import re
import shlex
from random import Random

import pytest

from clients.python_bot import Disconnected, connect
from shard.admin.repair import examine
from shard.plugins.registry import installed_games
from shard.rooms.records import RoomMessage
from store import checksums
from store.accounts import admin_actions
from store.backup import backup_file, snapshot
from store.client.connections import BlockingConnection
from store.keys import KEY_PREFIX
from store.local.server import LocalRedis
from store.world import format_1, ownership, presence
from store.world.checks.repair import Update, repair_keys
from store.world.identity import open_world
from store.world.quarantine import Quarantined
from tests.support.bots import new_name
from tests.support.live_world import ROOT, LiveWorld, call_tessera
from tests.support.recorded_world import BACKUP, RecordedWorld, pieces
from tests.support.wait import eventually

pytestmark = pytest.mark.slow

# A pattern for a key and, after a space, for a field or an entry's field.
RECORDS = [
    *(rf"account:\d+ {name}" for name in ("name", "password", "ban_ends", "sum")),
    *(rf"game:greed:player:\d+ {name}" for name in ("record", "zone", "offline", "login")),
    *(rf"game:greed:zone:\S+ {name}" for name in (r"part:\d+", "head", "journals", "checkpoint")),
    *(rf"game:isles:zone:match-\S+ {name}" for name in ("part:1", "part:2", "part:3", "head")),
    *(rf"game:greed:inbox:\S+ {name}" for name in ("body", "account", "name")),
    r"game:greed:journal:\S+ records",
    r"game:greed:journal:\S+ index",
    r"game:greed:journaled \S+",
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
def test_a_flipped_bit_in_any_record_is_noticed_and_repaired_with_nothing_lost(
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


def remove(pattern, field):
    return lambda redis: redis.delete(first(redis, pattern, field))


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
    "the type of the world's key": lambda redis: redis.set(f"{KEY_PREFIX}world", "junk"),
    "the world's format": spoil("world", "format", b"r"),
    "an account that has gone": remove("account:*", "password"),
    "a player who has gone": remove("game:greed:player:*", "record"),
    "a match that has gone": remove("game:isles:zone:match-*", "part:3"),
    "a stranger's field in a zone": lambda redis: redis.hset(
        first(redis, "game:greed:zone:8,8"), "part:x", 1
    ),
    "a note from before checksums": lambda redis: redis.rpush(
        f"{KEY_PREFIX}game:greed:set-aside", checksums.seal(b"junk", checksums.QUARANTINED)
    ),
    "the world's key": lambda redis: redis.delete(f"{KEY_PREFIX}world"),
}
NEEDS_A_BACKUP = {
    "the content": spoil("game:greed:content:*", "rules.toml"),
    "the seed": spoil("games", "greed"),
    "the type of the games": lambda redis: redis.set(f"{KEY_PREFIX}games", "junk"),
}


@pytest.mark.parametrize("damage", [*DAMAGE, *NEEDS_A_BACKUP])
def test_the_runbook_leads_to_a_sound_audit(connection, shared_redis, monkeypatch, damage):
    # Nothing runs, so the world can stand for its snapshots, each of which would start a Redis.
    monkeypatch.setattr(snapshot, "open_snapshot", lambda *_: contextlib.nullcontext(connection))
    world = RecordedWorld(shared_redis.url)
    (DAMAGE | NEEDS_A_BACKUP)[damage](world.redis)
    _, listing, *repairing, auditing = runbook_steps("TesseraRecordsSetAside")
    listed = call_tessera(*listing, "--json", redis=shared_redis.url)
    assert (listed.returncode, json.loads(listed.stdout)["sound"]) == (1, False)
    for step in repairing:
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


def contents(world):
    """What players own, and who they are."""
    found = examine(world.connection, installed_games().values())
    accounts = {
        key: world.redis.hmget(key, checksums.FIELDS["account"])
        for key in world.redis.keys(f"{KEY_PREFIX}account:*")
    }
    indexes = [world.redis.hgetall(KEY_PREFIX + name) for name in ("names", "tokens")]
    return (
        found.problems,
        found.counts,
        accounts,
        indexes,
        {*world.redis.hkeys(f"{KEY_PREFIX}game:isles:cards")},
    )


@pytest.mark.parametrize("damage", [name for name in DAMAGE if name.endswith("has gone")])
def test_a_key_that_has_gone_is_noticed_and_comes_back_from_a_backup(connection, shared_redis, damage):
    world, backup = RecordedWorld(shared_redis.url), RecordedWorld(f"{shared_redis.url}?db=1")
    DAMAGE[damage](world.redis)
    assert world.repair()[1]
    world.repair(backup=backup.connection)
    assert contents(world) == contents(backup)


@pytest.mark.parametrize("damage", ["a match", "an account's key"])
def test_what_one_backup_lacks_is_kept_for_another(connection, shared_redis, damage):
    world, backup = RecordedWorld(shared_redis.url), RecordedWorld(f"{shared_redis.url}?db=1")
    for each in (world, backup):
        DAMAGE[damage](each.redis)
    assert world.repair(backup=backup.connection)[1]
    backup = RecordedWorld(f"{shared_redis.url}?db=1")
    world.repair(backup=backup.connection)
    assert contents(world) == contents(backup)


def test_an_account_takes_from_a_backup_only_what_was_damaged(connection, shared_redis):
    world, backup = RecordedWorld(shared_redis.url), RecordedWorld(f"{shared_redis.url}?db=1")
    sound, key = contents(world), first(world.redis, "account:*", "password")
    lifted_ban = Update("account", key, {"ban_ends": b"0", "ban_reason": b"spam"})
    backup.connection.call(repair_keys(updates=[lifted_ban]))
    world.redis.hset(key, "password", world.redis.hget(key, "password")[:-3])
    world.repair(backup=backup.connection)
    assert contents(world) == sound


@pytest.mark.parametrize("zone", ["game:greed:zone:8,8", "game:isles:zone:match-*"])
@pytest.mark.parametrize("at", [0, -1])
def test_a_flipped_bit_in_the_name_of_a_part_is_repaired(connection, shared_redis, zone, at):
    world = RecordedWorld(shared_redis.url)
    sound, key = contents(world), first(world.redis, zone)
    field = max(name for name in world.redis.hkeys(key) if name.startswith(b"part:"))
    flipped = bytearray(field)
    flipped[at] ^= 64
    world.redis.hset(key, bytes(flipped), world.redis.hget(key, field))
    world.redis.hdel(key, field)
    assert world.problems()
    world.repair()
    assert contents(world) == sound


def test_a_match_whose_card_is_lost_is_put_back_in_the_lobby(connection, shared_redis):
    world, cards = RecordedWorld(shared_redis.url), f"{KEY_PREFIX}game:isles:cards"
    sound = contents(world)
    world.redis.hset(cards, world.redis.hkeys(cards)[0], "junk")
    world.repair()
    assert contents(world) == sound


def test_the_same_player_message_is_put_back_for_each_who_had_it_quarantined(connection, shared_redis):
    world, body = RecordedWorld(shared_redis.url), RoomMessage(type="nudge").encode()
    for account in (1, 2):
        item = Quarantined.of_message("lobby", account, body, "a rule failed", is_intact=True)
        world.redis.rpush(f"{KEY_PREFIX}game:isles:set-aside", item.encode())
    done, left = world.repair(write_off=True)
    assert ([text.startswith("put back") for text in done], left) == ([True, True], [])


def test_a_world_that_has_lost_its_key_keeps_its_id_and_counts_on(connection, shared_redis):
    world, backup = RecordedWorld(shared_redis.url), RecordedWorld(f"{shared_redis.url}?db=1")
    key, last_order = f"{KEY_PREFIX}world", world.connection.call(admin_actions.next_number())
    world_id, commits = world.redis.hmget(key, "id", "commits")
    world.redis.delete(key)
    assert world.repair()[1]
    assert not world.repair(backup=backup.connection)[1]
    assert world.redis.hget(key, "id") == world_id
    assert int(world.redis.hget(key, "commits")) >= int(commits)
    assert world.connection.call(admin_actions.next_number()) > last_order


@pytest.mark.parametrize(
    ("name", "field", "value", "is_noticed"),
    [
        (b"game:greed:zone:8,8", b"position", b"1", False),
        (b"game:greed:zone:8,8", b"position", b"9999", False),
        (b"game:greed:zone:8,8", b"position", b"1y", False),
        (b"game:greed:player:1", b"login", b"q", True),
    ],
)
def test_a_number_that_was_damaged_before_the_migration_is_not_taken_for_sound(
    connection, shared_redis, name, field, value, is_noticed
):
    def damaged(piece):
        return piece._replace(items=[[field, value] if item[0] == field else item for item in piece.items])

    sound = contents(RecordedWorld(shared_redis.url))
    with BACKUP.open("rb") as file:
        old = [damaged(each) if each.name == name else each for each in backup_file.read(file, "it")[1]]
    world = RecordedWorld(shared_redis.url, [*format_1.convert(old)])
    assert bool(world.problems()) == is_noticed
    world.repair()
    assert contents(world) == sound


def test_nobody_is_written_off_while_a_shard_that_may_have_them_does_not_save(
    connection, shared_redis, monkeypatch
):
    for wait in ("SAVING_LIMIT_S", "IN_USE_WAIT_S"):
        monkeypatch.setattr(f"shard.admin.repair.{wait}", 0)
    monkeypatch.setattr("shard.admin.repair.MAX_ROUNDS", 3)
    monkeypatch.setattr(snapshot, "open_snapshot", lambda *_: contextlib.nullcontext(connection))
    monkeypatch.setattr(presence, "LIFETIME_MS", 600_000)
    world = RecordedWorld(shared_redis.url)
    connection.call(presence.announce(presence.Process("shard", "stalled", 1, "", "greed")))
    world.redis.delete(f"{KEY_PREFIX}game:greed:owners")
    epoch = connection.call(open_world()).epoch
    fence = connection.call(ownership.register("greed", epoch, "stalled", "", "nonce", restarted=False))
    connection.call(ownership.claim(fence, "8,8", as_of=2**53))
    DAMAGE["an inbox"](world.redis)
    result = call_tessera("repair", "--write-off", redis=shared_redis.url)
    assert (result.returncode, "Done" in result.stdout) == (1, False)
    assert "keeps these zones open: 8,8" in result.stdout


def test_a_backup_of_another_world_is_refused(redis_server):
    assert call_tessera("init", redis=redis_server.url, seed=99).returncode == 0
    refused = call_tessera("repair", "--from", BACKUP, redis=redis_server.url)
    assert "a backup of another world" in refused.stderr


def things(bot):
    return [*bot.view.slots, *bot.view.inventory]


async def run(world, *arguments):
    return await asyncio.to_thread(world.run, *arguments)


async def test_a_running_world_is_repaired_from_a_backup_without_copying_what_has_changed_hands(tmp_path):
    with LiveWorld(data=tmp_path / "data", grace_ms=100) as world:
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
            repaired = await run(world, "repair", "--from", tmp_path / "good")
            assert repaired.returncode == 0, repaired.stdout
            await bystander.wait()
        async with connect(world.url, token=ada.token) as again:
            await again.wait()
            assert again.me.id == ada.me.id and kept.id in [thing.id for thing in things(again)]
        assert (await run(world, "audit")).returncode == 0


async def test_a_mech_that_only_a_shard_still_has_is_saved_again_and_not_copied(tmp_path):
    with LiveWorld(data=tmp_path / "data") as world:
        await asyncio.to_thread(world.up)
        redis = (connection := BlockingConnection(LocalRedis(world.data).url)).client
        async with connect(world.url, name="Ada") as ada:
            zone = redis.hget(f"{KEY_PREFIX}game:greed:player:1", "zone").decode()
            key = f"{KEY_PREFIX}game:greed:zone:{zone}"
            connection.call(ownership.request_full_checkpoint("greed", zone))
            assert (await run(world, "backup", tmp_path / "good")).returncode == 0
            await eventually(lambda: redis.hget(key, "journals") == b"")
            redis.hdel(key, *(field for field in redis.hkeys(key) if field.startswith(b"part:")))
            repaired = await run(world, "repair", "--from", tmp_path / "good")
            assert (repaired.returncode, "brought back" in repaired.stdout) == (0, False), repaired.stdout
            await ada.move("north")
        assert (await run(world, "audit")).returncode == 0


async def test_a_stopped_folder_is_repaired_and_its_player_starts_again(tmp_path):
    name = new_name()
    with LiveWorld(data=tmp_path, grace_ms=100) as world:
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


async def test_damaged_content_is_replaced_by_a_reload_or_repaired_by_the_next_shard(tmp_path):
    with LiveWorld(data=tmp_path) as world:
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
