import pytest

from store.limits import MAX_MESSAGES_PER_TICK
from store.world.commits import Changes, Location, Message
from store.world.quarantine import Quarantined
from tests.support.scripted_store import ScriptedStore, commit_of

EVERY_BYTE = bytes(range(256))
LONG_NUMBER = 2**53 + 1


@pytest.fixture
def store(redis_server):
    return ScriptedStore(redis_server)


def busy_commit(fence, sequence):
    changes = Changes(
        messages=[("east", Message(LONG_NUMBER, EVERY_BYTE))],
        locations={LONG_NUMBER: Location("east"), 2: Location("west", EVERY_BYTE)},
        ledger={"credits.created": LONG_NUMBER},
        quarantined=[Quarantined("west", "a part", "it is corrupt", [EVERY_BYTE])],
    )
    return commit_of(
        fence, sequence, changes, 1, west={"section": EVERY_BYTE, "starts_journal": sequence == 1}
    )


def test_a_commit_saves_every_byte_and_rounds_no_number(store):
    store.call(busy_commit(store.register("a", "west"), 1))
    ((zone, saved, _),) = store.reader.zones()
    assert (zone, saved.sections) == ("west", [EVERY_BYTE])
    assert list(store.reader.messages()) == [("east", Message(LONG_NUMBER, EVERY_BYTE))]
    assert store.reader.locations() == {LONG_NUMBER: Location("east"), 2: Location("west", EVERY_BYTE)}
    assert store.reader.ledger() == {"credits.created": LONG_NUMBER}
    assert store.reader.quarantined() == [Quarantined("west", "a part", "it is corrupt", [EVERY_BYTE])]


def test_a_repeat_changes_nothing(store):
    request = busy_commit(store.register("a", "west"), 1)
    store.call(request)
    before = store.contents()
    store.call(request)
    assert store.contents() == before


def test_the_repeat_of_a_release_is_confirmed_though_the_zone_is_anothers_by_then(store):
    request = commit_of(store.register("a", "west"), 1, west={"release": True})
    store.call(request)
    store.register("b", "west")
    before = store.contents()
    store.call(request)
    assert store.contents() == before


@pytest.mark.parametrize("sequence", [1, 4])
def test_a_stale_or_skipped_sequence_is_refused(store, sequence):
    fence = store.register("a", "west")
    store.call(busy_commit(fence, 1))
    store.call(busy_commit(fence, 2))
    assert store.refusal_of(busy_commit(fence, sequence)) == "out_of_order"


def test_a_save_by_an_earlier_incarnation_is_refused(store):
    old = store.register("a", "west")
    store.call(busy_commit(store.register("a", "west", restarted=True), 1))
    assert store.refusal_of(busy_commit(old, 1)) == "fenced"


@pytest.mark.parametrize("other", ["east", "unowned"])
def test_one_zone_that_is_not_ours_refuses_the_whole_commit(store, other):
    fence = store.register("a", "west")
    store.register("b", "east")
    request = commit_of(
        fence,
        1,
        keep_from=1,
        **{zone: {"section": b"new", "starts_journal": True} for zone in ("west", other)},
    )
    assert store.refusal_of(request) == "not_owner"


def test_ten_thousand_messages_are_saved_at_once_and_each_delivered_once_in_order(store):
    sender, receiver = store.register("a"), store.register("b", "east")
    sent = [Message(number, b"body") for number in range(10_000)]
    store.call(commit_of(sender, 1, Changes(messages=[("east", message) for message in sent])))
    received, sequence = [], 0
    while inbox := store.poll(receiver).inboxes.get("east"):
        assert len(inbox) <= MAX_MESSAGES_PER_TICK
        received += [message for _, message in inbox]
        sequence += 1
        store.commit(receiver, sequence, east={"consumed": inbox[-1][0]})
    assert received == sent


def test_a_message_that_comes_between_a_poll_and_its_commit_is_kept(store):
    sender, receiver = store.register("a"), store.register("b", "east")
    store.call(commit_of(sender, 1, Changes(messages=[("east", Message(0, b"first"))])))
    ((position, _),) = store.poll(receiver).inboxes["east"]
    store.call(commit_of(sender, 2, Changes(messages=[("east", Message(0, b"second"))])))
    store.commit(receiver, 1, east={"consumed": position})
    assert [message.body for _, message in store.poll(receiver).inboxes["east"]] == [b"second"]
