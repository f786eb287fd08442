"""A key is damaged under running shards: all play on, and nothing is lost that memory still has."""

import pytest

from protocol.greed import Outcome
from store.client.requests import ignore, request
from store.keys import KEY_PREFIX
from tests.support.simulated_world import STILL, SimulatedWorld

pytestmark = pytest.mark.slow

WEST, EAST = "zone:0,0", "zone:1,0"


@pytest.fixture
def world(shared_redis, connection):
    world = SimulatedWorld(shared_redis, "A.|..B")
    world.run(STILL.checkpoint_ms + 1000)
    assert world.play("sn") == [Outcome.MOVED] * 2
    return world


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
@pytest.mark.parametrize("field", ["position", "checkpoint", "sum"])
def test_a_flipped_bit_in_a_zones_positions_is_repaired_with_nothing_lost(world, caplog, field, bit):
    flip(world, world.key(WEST), field, bit)
    assert plays_on_and_survives_a_crash(world) == set()
    assert "is damaged: its checksum does not match; it is repaired" in caplog.text


@pytest.mark.parametrize("field", ["sequence", "loads", "address"])
def test_a_shard_whose_own_record_is_damaged_joins_again(world, field):
    for key in world.redis.keys(world.key("shard:*")):
        flip(world, key, field)
    assert plays_on_and_survives_a_crash(world) == set()


@pytest.mark.parametrize("name", [WEST, "journal:0,0", "inbox:0,0", "called", "alarms", "moves", "owners"])
def test_a_key_of_another_type_is_quarantined_and_its_zone_saved_again(world, name):
    world.redis.set(world.key(name), "junk")
    assert plays_on_and_survives_a_crash(world) == {"set_aside"}
    assert world.redis.get(f"{KEY_PREFIX}quarantine:game:greed:{name}:1") == b"junk"


@pytest.mark.parametrize("name", ["journal:0,0", "inbox:1,0"])
def test_a_strangers_entry_in_a_stream_holds_up_nobody(world, name):
    world.redis.xadd(world.key(name), {"colour": "mauve"})
    assert world.play("eeww") == [Outcome.MOVED] * 4
    assert plays_on_and_survives_a_crash(world) == {"set_aside"}


def test_a_chunk_that_is_damaged_in_the_store_is_saved_again_when_a_neighbour_reads_it(world):
    flip(world, world.key(EAST), "part:24", 50)
    world.restart(world.owners()["0,0"])
    world.run(2000)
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
