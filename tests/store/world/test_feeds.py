import pytest

from store.keys import KEY_PREFIX
from store.limits import FEED_ITEMS
from store.world import ownership
from store.world.commits import Changes
from store.world.feeds import Feed, ToOwner, ToPeer
from tests.support.scripted_store import GAME, ScriptedStore, commit_of


@pytest.fixture
def store(redis_server):
    return ScriptedStore(redis_server)


def send(store, sender, sequence, reader, *bodies):
    store.call(commit_of(sender, sequence, Changes(to_peers=[ToPeer(reader.incarnation, b) for b in bodies])))


def test_a_feed_has_each_item_once_in_the_order_of_the_commits(store):
    first, second, reader = store.register("a"), store.register("b"), store.register("c", "west")
    send(store, second, 1, reader, b"one two")
    store.call(commit_of(first, 1, Changes(to_owners=[ToOwner("west", b""), ToOwner("nobody's", b"lost")])))
    assert store.poll(reader).feed == Feed(2, [(second.incarnation, b"one two"), (first.incarnation, b"")])
    assert store.poll(reader, 2).feed == Feed(2, [])
    send(store, first, 2, reader, b"three")
    assert store.poll(reader, 2).feed == Feed(3, [(first.incarnation, b"three")])


@pytest.mark.parametrize("position", [0, 1])
def test_a_reader_that_is_too_far_behind_is_told_and_reads_on_from_the_end(store, position):
    sender, reader = store.register("a"), store.register("b")
    send(store, sender, 1, reader, *[b"old"] * (FEED_ITEMS + 2))
    assert store.poll(reader, position).feed == Feed(FEED_ITEMS + 2, (), has_gap=True)
    send(store, sender, 2, reader, b"new")
    assert store.poll(reader, FEED_ITEMS + 2).feed.items == [(sender.incarnation, b"new")]


def test_an_item_that_needs_an_owner_has_its_zone_want_one(store):
    sender = store.register("a")
    items = [ToOwner("west", b"", needs_owner=True), ToOwner("east", b"")]
    store.call(commit_of(sender, 1, Changes(to_owners=items)))
    assert store.poll(sender).ownerless == ["west"]


def test_a_feed_ends_with_its_reader(store):
    sender, reader = store.register("a"), store.register("b")
    send(store, sender, 1, reader, b"early")
    store.call(ownership.retire(reader))
    send(store, sender, 2, reader, b"late")
    assert store.redis.keys(f"{KEY_PREFIX}game:{GAME}:feed:*") == []
    assert store.poll(sender).shards == {sender.incarnation}
