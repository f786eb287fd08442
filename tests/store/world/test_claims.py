import pytest

from store.keys import KEY_PREFIX
from store.limits import CLAIM_RETRY_S, MAX_BACKLOG_FOR_CLAIMS, MAX_WOKEN_CLAIMS, WAKING_BATCH
from store.world import tick_input
from store.world.claims import DropClaim, StoredClaim, wake_claims
from store.world.commits import Message
from tests.support.claim_world import END_S, ClaimWorld, claim
from tests.support.scripted_store import GAME


@pytest.fixture
def world(redis_server):
    return ClaimWorld(redis_server)


def woken(world, now_s):
    is_due = world.call(tick_input.poll(world.fence, 0, [], now_s)).has_due_claims
    assert bool(world.call(wake_claims(GAME, now_s))) == is_due
    return world.take("west")


def test_a_claim_is_posted_from_when_it_is_due_until_it_is_saved_or_dropped(world):
    world.write(claim(7, 1, due_s=100))
    assert world.reader.claims() == {7: StoredClaim("west", 1, 1, END_S, b"due 7")}
    assert woken(world, 99) == []
    assert woken(world, 100) == [Message(0, b"due 7")]
    assert woken(world, 99 + CLAIM_RETRY_S) == []
    assert woken(world, 100 + CLAIM_RETRY_S) == [Message(0, b"due 7")]
    world.write(claim(7, 2, due_s=500))
    assert woken(world, 499) == []
    assert woken(world, 500) == [Message(0, b"due 7")]
    world.write(DropClaim(7, 0))
    assert woken(world, 9999) == []
    assert world.redis.keys("*claim*") + world.redis.keys("*woken") + world.redis.keys("*scoring") == []


def test_many_claims_fall_due_only_as_fast_as_they_are_dealt_with(world):
    world.write(*(claim(number, 1) for number in range(3 * MAX_WOKEN_CLAIMS)))
    for _ in range(3):
        ticks = [woken(world, END_S) for _ in range(MAX_WOKEN_CLAIMS // WAKING_BATCH)]
        assert {len(each) for each in ticks} == {WAKING_BATCH}
        batch = [message for each in ticks for message in each]
        assert woken(world, END_S) == []
        world.write(*(DropClaim(int(each.body.split()[1]), END_S) for each in batch))
    assert world.reader.claims() == {}


def test_repeats_do_not_pile_up_in_a_zone_that_takes_no_messages(world):
    world.write(claim(7, 1, due_s=0))
    for number in range(MAX_BACKLOG_FOR_CLAIMS + 5):
        world.call(wake_claims(GAME, number * CLAIM_RETRY_S))
    assert len(world.take("west")) == MAX_BACKLOG_FOR_CLAIMS


def test_a_deleted_accounts_claims_are_due_at_once_and_name_it(world):
    world.write(claim(7, 1), claim(8, 2))
    world.delete(1)
    assert woken(world, 1) == [Message(1, b"due 7")]
    world.write(claim(7, 1, at_s=1))
    assert woken(world, 1 + CLAIM_RETRY_S) == [Message(1, b"due 7")]


def test_a_damaged_claim_is_quarantined_and_holds_up_no_other(world):
    world.write(claim(7, 1), claim(8, 2))
    world.redis.hset(f"{KEY_PREFIX}game:{GAME}:claim:7", "rate", "x")
    reader = world.reader
    assert [*reader.claims()] == [8]
    assert reader.take_damage() == ["claim 7 cannot be read: its checksum does not match"]
    for _ in range(2):
        world.call(wake_claims(GAME, END_S))
    assert world.take("west") == [Message(0, b"due 8")]
    assert len(reader.quarantined()) == 1


@pytest.mark.parametrize("index", ["claims", "claims-of:1", "scoring"])
def test_the_audit_finds_a_claim_that_an_index_has_lost_and_a_repair_lists_it_again(world, index):
    world.write(claim(7, 1))
    assert world.defects() == []
    world.redis.delete(key := f"{KEY_PREFIX}game:{GAME}:{index}")
    (defect,) = world.defects()
    world.call(defect.repair)
    assert (world.defects(), world.redis.exists(key)) == ([], 1)
