"""What cannot be read is quarantined intact and reported once, and the shard lives."""

import pytest

from protocol.greed import NAME, Kind, Outcome
from shard.games.greed.messages import Blow
from shard.grid.chunk_loader import ChunkLoader
from shard.grid.messages import Arrive, Teleport, TeleportReceipt
from store.accounts import mailboxes
from store.keys import KEY_PREFIX
from tests.support.greed.maps import Hostile
from tests.support.greed.tiny_content import CONTENT
from tests.support.simulated_world import BORDER, ONE_SHARD, STILL, SimulatedWorld

pytestmark = pytest.mark.slow

# The hostile unit stands in part 24 of zone 1,0, which only it inhabits.
BORDERLAND = "A.|..h"
GUN = Hostile("boat", "peashooter")
PART = "part:24"


@pytest.fixture
def world(shared_redis):
    """Checkpointed, and then with a few entries in each journal."""
    world = SimulatedWorld(shared_redis, BORDERLAND, h=GUN)
    world.run(STILL.checkpoint_ms + 1000)
    world.players["A"].press("e..")
    world.run(700)
    return world


def restart_shards(world):
    for name in world.incarnations():
        world.restart(name)


def assert_quarantined_once_and_playable(world, caplog, damaged):
    for _ in range(2):
        restart_shards(world)
        world.run(1000)
        assert world.play("sn") == [Outcome.MOVED] * 2
        (item,) = world.reader.quarantined()
        assert any(damaged in data for data in item.data)
    assert [record.getMessage() for record in caplog.records if record.levelname == "ERROR"] == [
        f"quarantined {item.what} of zone {item.zone}: {item.reason}"
    ]
    assert {problem.kind for problem in world.audit().problems} <= {"set_aside", "ledger"}
    assert world.players["A"].view.tile(BORDER + 1, 100) is not None


@pytest.mark.parametrize("in_the_journal", [False, True])
@pytest.mark.parametrize(
    "damage", [lambda part: part[:-3], lambda part: b"\xee" + part, lambda part: b"\x01"]
)
def test_a_corrupt_chunk(world, caplog, damage, in_the_journal):
    if not in_the_journal:
        world.run(STILL.checkpoint_ms + 1000)
    damaged = damage(world.redis.hget(world.key("zone:1,0"), PART))
    world.redis.hset(world.key("zone:1,0"), PART, damaged)
    assert_quarantined_once_and_playable(world, caplog, damaged)


def test_a_zone_that_is_handed_over_in_the_tick_of_a_quarantine_keeps_its_checkpoint(world, monkeypatch):
    report_damage = ChunkLoader.report_damage

    def drain_on_damage(loader, changes):
        report_damage(loader, changes)
        if changes.quarantined:
            monkeypatch.undo()
            world.servers.nodes[world.owners()["1,0"]].drain(lambda: None)

    monkeypatch.setattr(ChunkLoader, "report_damage", drain_on_damage)
    world.redis.hset(world.key("zone:1,0"), PART, b"\x01")
    restart_shards(world)
    world.run(2000)
    assert world.play("sn") == [Outcome.MOVED] * 2
    assert len(world.reader.quarantined()) == 1
    assert {problem.kind for problem in world.audit().problems} <= {"set_aside", "ledger"}


def journal_of(world, zone):
    return world.key(f"journal:{world.incarnations()[world.owners()[zone]]}")


def rewrite_last_entry(world, zone, change):
    """Returns it, once `change` has been given its fields."""
    journal = journal_of(world, zone)
    entries = world.redis.xrange(journal)
    last = [fields for _, fields in entries if fields[b"records"]][-1]
    change(last)
    world.redis.delete(journal)
    for entry_id, fields in entries:
        world.redis.xadd(journal, fields, id=entry_id)
    return last


@pytest.mark.parametrize("damage", [lambda data: data[:9], lambda data: b"\xff" * 8 + data[8:]])
@pytest.mark.parametrize("field", [b"records", b"index"])
def test_a_corrupt_journal_entry(world, caplog, damage, field):
    last = rewrite_last_entry(world, "1,0", lambda fields: fields.update({field: damage(fields[field])}))
    assert_quarantined_once_and_playable(world, caplog, last[field])


@pytest.mark.parametrize("lost", [0, 1])
def test_a_gap_in_a_journal(world, caplog, lost):
    entries = world.redis.xrevrange(journal_of(world, "1,0"), count=2)
    world.redis.xdel(journal_of(world, "1,0"), entries[lost][0])
    assert_quarantined_once_and_playable(world, caplog, entries[1 - lost][1][b"records"])


@pytest.mark.parametrize("head", [b"short", b"\xff" * 16, b"\0" * 17, None])
def test_a_corrupt_or_missing_head_loses_nothing_and_issues_no_id_twice(world, caplog, head):
    world.run(STILL.checkpoint_ms + 1000)
    if head is None:
        world.redis.hdel(world.key("zone:1,0"), "head")
    else:
        world.redis.hset(world.key("zone:1,0"), "head", head)
    assert_quarantined_once_and_playable(world, caplog, head or b"")
    assert [problem.kind for problem in world.audit().problems] == ["set_aside"]


@pytest.mark.parametrize(
    "body",
    [
        b"\xc1",
        Arrive(x=BORDER, y=100, record=b"\x02\x01").encode(),
        Arrive(x=5, y=5, record=b"").encode(),
        Blow(x=BORDER, y=100, victim=-1, attacker=1, army=1, damage=1).encode(),
    ],
)
def test_an_unreadable_message_does_not_hold_up_the_arrival_behind_it(world, caplog, body):
    world.put_in_inbox("1,0", 0, body)
    assert world.play("e") == [Outcome.MOVED]
    assert_quarantined_once_and_playable(world, caplog, body)


def test_a_message_with_strange_fields(world, caplog):
    world.redis.xadd(world.key("inbox:1,0"), {"colour": "mauve"}, id="0-*")
    world.play("e")
    assert_quarantined_once_and_playable(world, caplog, b"colour\0mauve")


def test_a_corrupt_offline_record(world, caplog):
    world.join("B", 100, 100).quit()
    world.run(500)
    damaged = world.redis.hget(world.key("player:2"), "record")[:-4]
    world.redis.hset(world.key("player:2"), "record", damaged)
    unlucky = world.log_in_again("B", wait=False)
    world.run_until(lambda: unlucky.client.ended, 5000, 100)
    assert unlucky.client.ended.code == "damaged" and "tessera repair" in str(unlucky.client.ended)
    unlucky.process.kill()
    restart_shards(world)
    assert world.play("s") == [Outcome.MOVED]
    assert [item.data for item in world.reader.quarantined()] == [[damaged]]
    assert "quarantined a message for account 2" in caplog.text


@pytest.mark.parametrize("in_the_journal", [False, True])
def test_content_that_no_longer_exists_costs_only_the_units_made_of_it(shared_redis, caplog, in_the_journal):
    world = SimulatedWorld(shared_redis, "A.|..hg", h=GUN, g=Hostile("myopic"))
    if not in_the_journal:
        world.run(2 * STILL.checkpoint_ms)
    bases = {key: base for key, base in CONTENT.bases.items() if key != "boat"}
    world.content = world.content.model_copy(update={"bases": bases})
    assert_quarantined_once_and_playable(world, caplog, b"boat")
    assert set(world.players["A"].view.entities) == {world.ids["A"], world.ids["g"]}


@pytest.mark.parametrize("x", [-1, 5000, 2**16])
def test_a_teleport_out_of_the_world_leaves_the_mech_where_it_was(shared_redis, x):
    world = SimulatedWorld(shared_redis, "A", ONE_SHARD)
    world.call(mailboxes.post_to_player(NAME, "player-A", Teleport(x=x, y=5, receipt="order").encode()))
    world.run(1000)
    assert (
        TeleportReceipt.model_validate_json(world.redis.get(f"{KEY_PREFIX}receipt:order")).outcome
        == "no_room"
    )
    assert (world.play("s"), world.at("A")) == ([Outcome.MOVED], (100, 101))


def test_a_change_that_names_unknown_content_costs_only_its_own_entity(town):
    world = town("A.B", ONE_SHARD)
    world.run(2 * STILL.checkpoint_ms)
    for name, item in (("A", "bomb"), ("B", "kit")):  # In one entry of the journal.
        world.game_of(name).api.grant(world.ids[name], [(0, {"kind": Kind.ITEM, "item": item})])
    world.run(300)
    items = {key: item for key, item in world.content.items.items() if key != "bomb"}
    world.content = world.content.model_copy(update={"items": items})
    restart_shards(world)
    world.run(1000)
    other = world.players["B"]
    assert ([thing.item for thing in other.things], set(other.view.entities)) == (["kit"], {world.ids["B"]})
    assert any(b"bomb" in data for item in world.reader.quarantined() for data in item.data)
