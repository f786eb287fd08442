import pytest

from store.errors import StoreError
from store.keys import KEY_PREFIX
from store.limits import MAX_REPLACED_CONTENTS
from store.world import content, ownership, placement, tick_input
from store.world.content import ContentVersion
from tests.support.scripted_store import GAME, ScriptedStore

FIRST, SECOND, THIRD = (
    ContentVersion({"a.toml": text, "b.toml": "é\0".encode()}) for text in (b"1", b"2", b"")
)


@pytest.fixture
def store(redis_server):
    return ScriptedStore(redis_server)


def test_the_first_content_counts_until_it_is_replaced(store):
    assert store.call(content.read_content(GAME)) is None
    assert store.call(content.open_content(GAME, FIRST)) == FIRST
    assert store.call(content.open_content(GAME, SECOND)) == FIRST
    for _ in range(2):
        store.call(content.replace_content(GAME, FIRST, THIRD))
    assert store.refusal_of(content.replace_content(GAME, FIRST, SECOND)) == "overtaken"
    assert store.call(content.open_content(GAME, FIRST)) == THIRD
    assert not store.redis.keys(f"*{FIRST.digest}")


def test_a_shard_with_replaced_content_can_neither_poll_nor_claim(store):
    store.call(content.open_content(GAME, FIRST))
    fence = store.register("a")
    before = store.call(tick_input.poll(fence, 0, [], content=FIRST.digest))
    store.call(content.replace_content(GAME, FIRST, SECOND))
    assert store.refusal_of(tick_input.poll(fence, 0, [], content=FIRST.digest)) == content.STALE
    assert store.refusal_of(ownership.claim(fence, "z", before.as_of)) == "taken"
    after = store.call(tick_input.poll(fence, 0, [], content=SECOND.digest))
    assert store.refusal_of(ownership.claim(fence, "z", after.as_of)) is None


def test_a_successor_inherits_the_zones_and_the_cordon_of_its_predecessor_alone(store):
    old, other, new = store.register("a", "x"), store.register("b", "y"), store.register("a")
    store.call(placement.cordon([GAME], "a"))
    for _ in range(2):
        store.call(ownership.replace_incarnation(new, old))
    assert list(store.poll(new).inboxes) == ["x"]
    assert store.refusal_of(ownership.check_fence(old)) == "fenced"
    members = store.call(ownership.heartbeat(other, {}, draining=False)).shards
    assert [each.cordoned for each in members.values()] == [False, True]


def test_damaged_content_is_noticed(store):
    store.call(content.open_content(GAME, FIRST))
    store.redis.hset(f"{KEY_PREFIX}game:{GAME}:content:{FIRST.digest}", "a.toml", "7")
    with pytest.raises(StoreError, match="damaged"):
        store.call(content.read_content(GAME))


def test_the_latest_replaced_versions_are_kept_once_each(store):
    versions = [ContentVersion({"a.toml": b"%d" % n}) for n in range(MAX_REPLACED_CONTENTS + 3)]
    store.call(content.open_content(GAME, versions[0]))
    replaced = [content.ReplacedContent(version, at_s) for at_s, version in enumerate(versions[:-1])]
    for old, new in zip(replaced, versions[1:], strict=True):
        for _ in range(2):
            store.call(content.replace_content(GAME, old.version, new, old))
    assert store.call(content.read_replaced(GAME)) == replaced[2:]
