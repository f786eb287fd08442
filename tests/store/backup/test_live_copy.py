"""The copy must be the world at one moment, whatever is written between its steps."""

import contextlib
import secrets
from random import Random

import pytest

from store import limits
from store.backup import live_copy
from store.backup.backup_keys import PREFIX, read_pieces
from store.backup.live_copy import copy_world
from store.client.connections import BlockingConnection
from store.errors import Damaged, StoreError
from store.keys import WORLD_KEY
from store.world import identity
from store.world.checks.repair import repair_keys

LARGE = 3 * limits.SNAPSHOT_PAGE
KINDS = ("hash", "set", "zset", "list", "stream", "string")


@pytest.fixture
def live(connection):
    connection.call(identity.create(secrets.token_bytes))
    return connection


@pytest.fixture
def scratch(shared_redis, live):
    with contextlib.closing(BlockingConnection(f"{shared_redis.url}?db=1")) as connection:
        yield connection.client


@pytest.fixture
def between_steps(monkeypatch):
    """Takes a function that is called, with the script's name, before each that a copy runs."""
    call = live_copy._Source.call

    def install(action):
        def call_after_action(source, request):
            action(request.name)
            return call(source, request)

        monkeypatch.setattr(live_copy._Source, "call", call_after_action)

    return install


def contents(client):
    found = {}
    for piece in read_pieces(client):
        items = [item for item in piece.items if item[0] != b"snapshots"]
        found.setdefault((piece.name, piece.kind, piece.expires_at_ms), []).extend(items)
    return {key: items if key[1] in ("list", "stream") else sorted(items) for key, items in found.items()}


class RandomWriter:
    """Uses each command that a script does, on small keys and on large ones."""

    def __init__(self, live, seed):
        self._live, self._rng = live, Random(seed)
        self._kinds = {PREFIX + b"key:%d" % number: KINDS[number % len(KINDS)] for number in range(18)}
        for number, (key, kind) in enumerate(self._kinds.items()):
            live.call(repair_keys(*self._additions(key, kind, LARGE if number < 12 else 3)))
        live.client.mset({PREFIX + b"filler:%d" % number: number for number in range(1200)})

    def write(self):
        for _ in range(self._rng.randrange(4)):
            self._live.call(repair_keys(*(each for _ in range(3) for each in self._change())))

    def _member(self):
        return b"%d" % self._rng.randrange(2 * LARGE)

    def _additions(self, key, kind, count):
        rng = self._rng
        for _ in range(count):
            member, value = self._member(), rng.randbytes(rng.choice([1, 9, 4000]))
            yield {
                "hash": ("HSET", key, member, value, self._member(), b"other"),
                "set": ("SADD", key, member, self._member(), member),
                "zset": ("ZADD", key, rng.choice(["NX", "GT", "CH"]), rng.randrange(99), member),
                "list": ("RPUSH", key, member),
                "stream": ("XADD", key, "MAXLEN", LARGE // 2, "0-*", "item", value),
                "string": ("SET", key, value),
            }[kind]

    def _change(self):
        rng = self._rng
        key, other = rng.sample(sorted(self._kinds), 2)
        kind, chance = self._kinds[key], rng.random()
        if chance < 0.5:
            return [*self._additions(key, kind, rng.randint(1, 3))]
        if chance < 0.53:
            self._kinds[key] = rng.choice(KINDS)
            return [
                ("DEL", PREFIX + b"filler:" + self._member(), key),
                *self._additions(key, self._kinds[key], rng.choice([0, 2, LARGE // 2])),
            ]
        if chance < 0.56:
            self._kinds[other] = kind
            return [
                *self._additions(key, kind, 1),
                (rng.choice(["RENAME", "COPY"]), key, other + b":new"),
                *self._additions(key, kind, 1),
                ("RENAME", key, other),
            ]
        if chance < 0.6:
            return [rng.choice([("PEXPIREAT", key, b"4000000000000"), ("PERSIST", key)])]
        removals = {
            "hash": [("HDEL", key, self._member(), self._member()), ("HINCRBY", key, "count", 1)],
            "set": [("SREM", key, self._member(), self._member())],
            "zset": [("ZREM", key, self._member())] * 5 + [("ZREMRANGEBYRANK", key, 0, 1)],
            "list": [("LTRIM", key, 1, -1), ("LREM", key, 1, self._member())],
            "stream": [
                ("XTRIM", key, "MINID", b"0-" + self._member()),
                ("XDEL", key, b"0-" + self._member()),
            ],
            "string": [("DEL", key)],
        }
        return [rng.choice(removals[kind])]


@pytest.mark.parametrize("seed", range(6))
def test_the_copy_is_the_world_as_it_stood_at_the_last_read(live, scratch, between_steps, seed):
    writer, steps = RandomWriter(live, seed), []

    def write(script):
        steps.append(script)
        if script != "lease_snapshot":
            writer.write()

    between_steps(write)
    copy_world(live.client, scratch)
    assert contents(scratch) == contents(live.client)
    assert steps.count("read_pages") > 5
    assert not live.client.keys(PREFIX + b"snapshot:*") and not live.client.hexists(WORLD_KEY, "snapshots")


def test_two_copies_at_once_are_both_whole(live, scratch, between_steps, shared_redis):
    writer, steps = RandomWriter(live, 1), []

    def write_or_copy(script):
        steps.append(script)
        if len(steps) == 5:
            with contextlib.closing(BlockingConnection(f"{shared_redis.url}?db=2")) as second:
                copy_world(live.client, second.client)
                assert contents(second.client) == contents(live.client)
        elif script != "lease_snapshot":
            writer.write()

    between_steps(write_or_copy)
    copy_world(live.client, scratch)
    assert contents(scratch) == contents(live.client)
    assert not scratch.hexists(WORLD_KEY, "snapshots")


def test_a_script_that_fails_halfway_is_copied_as_unfinished(live, scratch, between_steps):
    first, wrong = PREFIX + b"first", PREFIX + b"wrong"
    live.client.set(wrong, "text")
    unsent = [repair_keys(("SET", first, 1), ("SADD", wrong, 1))]

    def fail(script):
        if script == "read_changes" and unsent:
            assert isinstance(live.send(unsent.pop()), Damaged)

    between_steps(fail)
    copy_world(live.client, scratch)
    assert scratch.get(first) == b"1" and scratch.hexists(WORLD_KEY, "unfinished")
    assert contents(scratch) == contents(live.client)


def test_the_log_of_a_killed_command_expires_and_then_costs_nothing(live, scratch):
    live_copy._Copier(live_copy._Source(live.client), scratch).lease("open")
    live.call(identity.barrier())
    (log,) = live.client.keys(PREFIX + b"snapshot:*")
    assert live.client.xlen(log) == 2 and 0 < live.client.pttl(log) <= limits.SNAPSHOT_LEASE_MS
    live.client.pexpireat(log, 1)
    live.call(identity.barrier())
    assert live.client.keys() == [WORLD_KEY.encode()] and not live.client.hexists(WORLD_KEY, "snapshots")


def expire_the_log(live):
    live.client.delete(*live.client.keys(PREFIX + b"snapshot:*"))


def write_without_the_right_to_log(live):
    live.client.execute_command("ACL SETUSER default -xadd")
    try:
        live.call(identity.barrier())
    finally:
        live.client.execute_command("ACL SETUSER default +@all")


def cut_the_connection(live):
    live.client.client_kill_filter(_type="normal", skipme=True)


@pytest.mark.parametrize("fault", [expire_the_log, write_without_the_right_to_log, cut_the_connection])
def test_a_copy_that_may_have_missed_a_change_fails(live, scratch, between_steps, fault):
    between_steps(lambda script: script == "read_changes" and fault(live))
    with pytest.raises(StoreError, match="cannot take a snapshot"):
        copy_world(live.client, scratch)


def test_a_full_redis_is_copied(live, scratch, redis_server):
    with contextlib.closing(BlockingConnection(redis_server.url)) as full:
        full.call(identity.create(secrets.token_bytes))
        full.client.config_set("maxmemory", 1)
        copy_world(full.client, scratch)
        assert scratch.hget(WORLD_KEY, "id") == full.client.hget(WORLD_KEY, "id")


def test_a_world_of_the_first_format_is_copied_only_while_it_stands_still(live, scratch, between_steps):
    live.client.hset(WORLD_KEY, "format", 1)
    copy_world(live.client, scratch)
    assert contents(scratch) == contents(live.client)
    between_steps(lambda _: live.client.hincrby(WORLD_KEY, "commits"))
    with pytest.raises(StoreError, match="something has used it"):
        copy_world(live.client, scratch)
