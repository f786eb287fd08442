"""A key is damaged under running shards: all play on, and nothing is lost that memory still has."""

from dataclasses import replace

import pytest

from protocol.greed import Outcome
from store.client.requests import ignore, request
from store.keys import KEY_PREFIX
from tests.support.simulated_world import ONE_SHARD, STILL, SimulatedWorld

pytestmark = pytest.mark.slow

WEST, EAST = "zone:0,0", "zone:1,0"
OF_A_SHARD = ["journal:{}", "journal-zones:{}", "feed:{}"]


@pytest.fixture
def world(shared_redis, connection):
    world = SimulatedWorld(shared_redis, "A.|..B")
    world.run(STILL.checkpoint_ms + 1000)
    assert world.play("sn") == [Outcome.MOVED] * 2
    return world


def west_owner(world):
    return world.incarnations()[world.owners()["0,0"]]


def flip(world, name, field, bit=0):
    stored = bytearray(world.redis.hget(name, field))
    stored[-1 - bit // 8] ^= 1 << bit % 8
    world.redis.hset(name, field, bytes(stored))


def plays_on_and_survives_a_crash(world):
    """Returns the kinds of problem that are left."""
    for _ in range(2):
        for name in "AB":
            assert world.play("sn", name) == [Outcome.MOVED] * 2
        world.run(1000)
        for name in world.incarnations():
            world.restart(name)
        world.run(1000)
    return {problem.kind for problem in world.audit().problems}


@pytest.mark.parametrize("bit", [0, 1, 2, 6])
@pytest.mark.parametrize("field", ["journals", "checkpoint", "sum"])
def test_a_flipped_bit_in_a_zones_own_fields_is_repaired_with_nothing_lost(world, caplog, field, bit):
    # The shard dies while the zone has changes that only the journal has.
    world.players["A"].press("s")
    world.run_until(lambda: world.redis.hget(world.key(WEST), "journals"))
    flip(world, world.key(WEST), field, bit)
    world.restart(world.owners()["0,0"])
    assert world.play("n") == [Outcome.MOVED]
    assert plays_on_and_survives_a_crash(world) == set()
    assert "is damaged: its checksum does not match; it is repaired" in caplog.text


@pytest.mark.parametrize("field", ["sequence", "loads", "address"])
def test_a_shard_whose_own_record_is_damaged_joins_again(world, field):
    for key in world.redis.keys(world.key("shard:*")):
        flip(world, key, field)
    assert plays_on_and_survives_a_crash(world) == set()


@pytest.mark.parametrize(
    "name", [WEST, "inbox:0,0", "called", "alarms", "moves", "owners", "journaled", *OF_A_SHARD]
)
def test_a_key_of_another_type_is_quarantined_and_its_zone_saved_again(world, name):
    name = name.format(west_owner(world))
    # Or a checkpoint might be all that the shard writes, which deletes its journal.
    world.run(STILL.checkpoint_ms)
    world.redis.set(world.key(name), "junk")
    assert plays_on_and_survives_a_crash(world) == {"set_aside"}
    assert world.redis.get(f"{KEY_PREFIX}quarantine:game:greed:{name}:1") == b"junk"


@pytest.mark.parametrize("name", ["journal:{}", "feed:{}", "inbox:1,0"])
def test_a_strangers_entry_in_a_stream_holds_up_nobody(world, name):
    world.run(STILL.checkpoint_ms)
    world.redis.xadd(world.key(name.format(west_owner(world))), {"colour": "mauve"})
    assert world.play("eeww") == [Outcome.MOVED] * 4
    assert plays_on_and_survives_a_crash(world) == {"set_aside"}


def test_a_journal_that_has_gone_is_replaced_from_memory(shared_redis, caplog):
    world = SimulatedWorld(shared_redis, "A.|..B", timing=replace(STILL, checkpoint_ms=60_000))
    assert world.play("sn") == [Outcome.MOVED] * 2
    assert world.redis.delete(world.key(f"journal:{west_owner(world)}"))
    assert plays_on_and_survives_a_crash(world) == set()
    assert caplog.text.count("Redis has lost some of this shard's journal") == 1


@pytest.mark.parametrize("damage", ["delete", "garble"])
def test_ghosts_come_again_after_their_feed_is_damaged(world, caplog, damage):
    feed = world.key(f"feed:{west_owner(world)}")
    world.servers.processes[world.owners()["0,0"]].freeze(600)
    world.players["B"].press("s")
    world.run(500)
    if damage == "garble":
        world.redis.xadd(feed, {"item": "junk"}, id="0-*")
    else:
        world.redis.delete(feed)
    world.run(1500)
    world.assert_views_match_store()
    assert caplog.text.count("starting all ghosts again") == 1


def test_a_lone_shard_joins_again_if_the_store_forgets_who_owns_its_zones(shared_redis):
    world = SimulatedWorld(shared_redis, "A", ONE_SHARD, timing=replace(STILL, checkpoint_ms=60_000))
    world.redis.delete(world.key("owners"))
    world.join("B", 102, 100)
    assert plays_on_and_survives_a_crash(world) == set()


def test_a_zone_whose_key_has_gone_is_saved_again(world):
    world.redis.delete(world.key(WEST))
    assert plays_on_and_survives_a_crash(world) == {"set_aside"}


def test_a_flipped_bit_in_a_chunk_that_no_shard_has_loses_nothing(world):
    for key in map(world.key, (WEST, EAST)):
        for field in world.redis.hkeys(key):
            if field.startswith(b"part:"):
                flip(world, key, field, 50)
    for name in world.incarnations():
        world.restart(name)
    world.run(2000)
    assert plays_on_and_survives_a_crash(world) == {"set_aside"}


def test_a_write_to_an_index_of_another_type_holds_up_nobody(world, connection):
    world.redis.set(f"{KEY_PREFIX}tokens", "junk")
    connection.call(request("moderate", ignore, account="1", action="reset_password", password="x"))
    assert world.play("sn", "B") == [Outcome.MOVED] * 2


def test_a_token_that_leads_to_another_account_does_not_open_it(world):
    tokens = f"{KEY_PREFIX}tokens"
    world.redis.hset(tokens, mapping=dict.fromkeys(world.redis.hkeys(tokens), 2))
    impostor = world.log_in_again("A", wait=False)
    world.run(1000)
    assert impostor.client.last_error.code == "damaged"
    assert world.play("sn", "B") == [Outcome.MOVED] * 2
