import pytest

from store.accounts.mailboxes import SendToPlayer
from store.keys import ENTRY_ZONE
from store.limits import DELETION_BATCH
from store.world.commits import Message
from tests.support.claim_world import ClaimWorld


@pytest.fixture
def world(redis_server):
    return ClaimWorld(redis_server)


def test_a_deleted_accounts_mail_goes_back_to_the_game_in_batches_and_before_its_record(world):
    bodies = [b"parcel %d" % number for number in range(DELETION_BATCH + 1)]
    world.write(*(SendToPlayer(1, body, True) for body in bodies))
    assert [*world.reader.mailboxes()] == [Message(1, body) for body in bodies]
    first, second, last = world.delete(1)
    assert (len(first), last) == (DELETION_BATCH, [])
    assert first + second == [*(Message(0, body) for body in bodies), Message(1, b"Ada")]
    assert [*world.reader.mailboxes()] == []


def test_a_kept_message_for_no_account_goes_back_to_the_game(world):
    world.delete(1)
    world.write(SendToPlayer(1, b"late", True), SendToPlayer(99, b"stray", True), SendToPlayer(1, b"", False))
    assert world.take(ENTRY_ZONE) == [Message(0, b"late"), Message(0, b"stray")]


def test_a_kept_message_waits_for_an_account_whose_player_is_missing(world):
    world.write(SendToPlayer(1, b"parcel", True), locations={1: None})
    assert [*world.reader.mailboxes()] == [Message(1, b"parcel")]
