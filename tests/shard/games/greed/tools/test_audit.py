"""Each kind of damage is planted in a sound world, and must be named."""

import random

import pytest

from shard.grid.recovery import HEADER
from store.checksums import MESSAGE, place_in_zone, seal, unseal
from store.world.commits import Location, Message, ZoneChanges
from store.world.quarantine import Quarantined
from tests.support.greed.stored_world import (
    EAST,
    IDS_ISSUED,
    WEST,
    StoredWorld,
    arrival,
    entity_id,
    key,
    unit,
)

pytestmark = pytest.mark.slow

MECH = unit(1, 5, 5, account=1)


@pytest.fixture
def world(redis_server):
    return StoredWorld(redis_server.url)


def found(world, kind):
    return [problem.text for problem in world.audit().problems if problem.kind == kind]


def test_units_count_on_land_in_flight_and_offline(world):
    result = world.audit()
    assert result.problems == []
    assert result.counts == {
        "zones": 1,
        "players": 3,
        "messages": 1,
        "entities": 4,
        "units": 4,
        "items": 0,
        "credits": 40,
    }


@pytest.mark.parametrize("x", [40, 300], ids=["same zone", "another zone"])
def test_a_copy_on_land(world, x):
    world.put_land(x, 5, unit(2, x, 5))
    (text,) = found(world, "duplicate")
    assert text.startswith(f"entity {entity_id(2)} exists 2 times")
    assert "at 6, 5" in text and f"at {x}, 5" in text


def test_a_copy_that_only_the_journal_holds(world):
    world.put_land(300, 5)
    section = HEADER.pack(0, 1 << 1) + unit(2, 300, 5)
    world.commit(sections={EAST: section}, zones={EAST: ZoneChanges(starts_journal=True)})
    assert found(world, "duplicate") == [f"entity {entity_id(2)} exists 2 times: at 6, 5 and at 300, 5"]


def test_a_copy_in_flight(world):
    world.commit(messages=[(EAST, Message(0, arrival(2, 256, 5)))])
    assert found(world, "duplicate") == [
        f"entity {entity_id(2)} exists 2 times: at 6, 5 and in the inbox of zone 1,0"
    ]


def test_a_copy_in_an_offline_record(world):
    world.commit(locations={1: Location(WEST, arrival(1, 5, 5, account=1))})
    assert found(world, "duplicate") == [
        f"entity {entity_id(1)} exists 2 times: at 5, 5 and in an offline player's record"
    ]


def test_a_lost_unit(world):
    world.put_land(5, 5, MECH)
    assert "the world holds 3 units, but the ledger says 4" in found(world, "ledger")


def test_credits_made_from_nothing(world):
    world.put_land(5, 5, MECH, unit(2, 6, 5, credits=11))
    assert world.audit().problems == [("ledger", "the world holds 41 credits, but the ledger says 40")]


def test_a_wrong_ledger(world):
    world.commit(ledger={"units.destroyed": 1})
    assert world.audit().problems == [("ledger", "the world holds 4 units, but the ledger says 3")]


def test_two_blockers_on_a_tile(world):
    world.put_land(5, 5, MECH, unit(2, 5, 5))
    (problem,) = world.audit().problems
    assert problem.kind == "overlap"
    assert all(str(word) in problem.text for word in (entity_id(1), entity_id(2), "both stand at 5, 5"))


def test_a_false_location(world):
    world.commit(locations={1: Location(EAST)})
    assert world.audit().problems == [
        ("location", "account 1 is listed in zone 1,0, but its mech is in zone 0,0")
    ]


def test_a_missing_mech(world):
    world.client.delete(key(f"inbox:{EAST}"))
    assert found(world, "location") == ["account 3 is listed in zone 1,0, but its mech is nowhere"]


def test_an_id_that_would_be_issued_again(world):
    world.put_land(5, 5, MECH, unit(IDS_ISSUED, 6, 5))
    assert world.audit().problems == []
    world.put_land(5, 5, MECH, unit(IDS_ISSUED + 1, 6, 5))
    assert world.audit().problems == [
        ("id", f"entity {entity_id(IDS_ISSUED + 1)} has an id that zone 0,0 would issue again")
    ]


def test_what_is_quarantined(world):
    world.commit(quarantined=[Quarantined(EAST, "a message", "it is not msgpack", [b"?"])])
    assert world.audit().problems == [
        ("set_aside", "a message of zone 1,0 is quarantined: it is not msgpack")
    ]


@pytest.mark.parametrize(
    ("command", "named"),
    [
        (("HSET", "zone:0,0", "part:0", "junk"), "part 0 of zone 0,0"),
        (("HSET", "zone:0,0", "head", "junk"), "zone 0,0"),
        (("HSET", "zone:0,0", "journals", "junk"), "zone 0,0"),
        (("HSET", "zone:0,0", "journals", "1:7"), "zone 0,0"),
        (("HSET", "zone:0,0", "part:x", "junk"), "zone 0,0"),
        (("HSET", "zone:0,0", "part:-1", "junk"), "part -1 of zone 0,0"),
        (("HSET", "zone:0,0", f"part:{10**18}", "junk"), f"part {10**18} of zone 0,0"),
        (("HSET", "zone:moon", "part:0", "junk"), "zone moon"),
        (("HSET", "zone:999,0", "part:0", "junk"), "zone 999,0"),
        (("XADD", "journal:1", "0-9", "junk", "junk"), "zone 1,0"),
        (("XADD", "inbox:0,0", "0-1", "junk", "junk"), "a message to zone 0,0"),
        (("HSET", "player:4", "record", "junk"), "the record of account 4"),
        (("HSET", "player:ada", "zone", "0,0"), "the location of account ada"),
        (("HSET", "ledger", "units.created", "junk"), "the ledger's line units.created"),
        (("SET", "zone:0,0", "junk"), "zone 0,0"),
        (("SET", "journal:1", "junk"), "the journal 1"),
        (("SET", "inbox:1,0", "junk"), "the inbox of zone 1,0"),
        (("SET", "player:1", "junk"), "the location of account 1"),
        (("SET", "ledger", "junk"), "the ledger"),
        (("SET", "set-aside", "junk"), "the list of what is quarantined"),
    ],
)
def test_unreadable_data_is_named_and_hides_nothing_else(world, command, named):
    started = {EAST: ZoneChanges(starts_journal=True)}
    world.commit(locations={9: Location(EAST)}, sections={EAST: HEADER.pack(0, 0)}, zones=started)
    world.client.execute_command(command[0], key(command[1]), *command[2:])
    assert any(text.startswith(f"{named} cannot be read: ") for text in found(world, "unreadable"))
    assert "account 9 is listed in zone 1,0, but its mech is nowhere" in found(world, "location")


def test_no_changed_byte_ends_the_audit_even_under_a_right_checksum(world):
    rng = random.Random(1)
    kinds = set()
    for name, field, place in [
        ("zone:0,0", "part:0", place_in_zone(WEST, 0)),
        ("zone:0,0", "head", place_in_zone(WEST, "head")),
        ("player:4", "record", MESSAGE),
    ]:
        sound = unseal(world.client.hget(key(name), field), place)
        for at in [*range(len(sound))] * 3:
            world.client.hset(key(name), field, seal(sound[:at] + rng.randbytes(1) + sound[at + 1 :], place))
            kinds |= {problem.kind for problem in world.audit().problems}
        world.client.hset(key(name), field, seal(sound, place))
    assert kinds >= {"unreadable", "ledger", "location", "id"}
