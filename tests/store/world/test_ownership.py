import pytest

from store.world import census, ownership, tick_input
from store.world.ownership import Transfer
from tests.support.scripted_store import GAME, ScriptedStore, commit_of


@pytest.fixture
def store(redis_server):
    return ScriptedStore(redis_server)


def beat(store, fence, draining=False):
    return store.call(ownership.heartbeat(fence, {}, draining=draining))


def owner_of(store, zone):
    return census.read_zones(store, GAME)[zone].owner


def assert_is_void(store, fence, peer):
    for request in (
        commit_of(fence, 1, keep_from=1, west={"section": b"late"}),
        tick_input.poll(fence, 0, []),
        ownership.heartbeat(fence, {}, draining=False),
        ownership.claim(fence, "free", 0),
        ownership.revoke(fence, peer.incarnation, 0),
        ownership.plan_transfers(fence, [Transfer("east", peer.incarnation, fence.incarnation)]),
    ):
        assert store.refusal_of(request) == "fenced"


def test_a_repeated_registration_is_the_same_incarnation(store):
    request = ownership.register(GAME, store.register("a").epoch, "b", "address", "nonce", restarted=True)
    fence = store.call(request)
    store.claim(fence, "west")
    assert (store.call(request), owner_of(store, "west")) == (fence, fence.incarnation)


def test_a_zone_has_one_owner_who_may_claim_it_again(store):
    first, second = store.register("a", "west"), store.register("b")
    store.commit(first, 1, keep_from=1, west={"section": b"section", "starts_journal": True})
    assert store.refusal_of(ownership.claim(second, "west", 1)) == "taken"
    assert store.claim(first, "west").starts == [(first.incarnation, 1)]


def test_a_stray_copy_of_a_claim_does_not_take_back_a_released_zone(store):
    fence = store.register("a")
    claim = ownership.claim(fence, "west", store.poll(fence).as_of)
    store.call(claim)
    store.commit(fence, 1, west={"release": True})
    assert store.refusal_of(claim) == "taken"
    assert store.claim(fence, "west").starts == []


def test_revoking_is_compare_and_set(store):
    suspect, judge = store.register("a", "west"), store.register("b", "east")
    seen = beat(store, judge).shards[suspect.incarnation].heartbeat
    beat(store, suspect)
    assert store.refusal_of(ownership.revoke(judge, suspect.incarnation, seen)) == "alive"
    store.call(ownership.revoke(judge, suspect.incarnation, seen + 1))
    assert store.poll(judge).ownerless == ["west"]
    assert_is_void(store, suspect, judge)


def test_a_new_epoch_revokes_every_incarnation_and_keeps_the_data(store):
    old = [store.register("a", "west"), store.register("b", "east")]
    store.commit(old[0], 1, keep_from=1, west={"section": b"section", "starts_journal": True})
    store.meet_server("first")
    assert len(beat(store, old[0]).shards) == 2
    store.meet_server("second")
    new = store.register("c")
    for fence in old:
        assert_is_void(store, fence, new)
    late = ownership.register(GAME, old[0].epoch, "d", "address", "nonce", restarted=False)
    assert store.refusal_of(late) == "fenced"
    assert store.poll(new).ownerless == ["east", "west"]
    assert store.claim(new, "west").starts == [(old[0].incarnation, 1)]
    assert store.reader.zone("west")[0].sections == [b"section"]


def test_a_planned_move_reaches_only_the_owner_and_ends_with_the_transfer(store):
    source, target = store.register("a", "west"), store.register("b", "east")
    moves = [Transfer(zone, source.incarnation, target.incarnation) for zone in ("west", "east")]
    store.call(ownership.plan_transfers(source, moves))
    assert (store.poll(source).moves, store.poll(target).moves) == ({"west": target.incarnation}, {})
    store.commit(source, 1, west={"release": True, "new_owner": target.incarnation})
    assert (store.poll(target).inboxes, beat(store, source).moves_pending) == ({"west": []}, 0)
    assert (
        store.refusal_of(commit_of(source, 2, keep_from=1, west={"section": b"late", "starts_journal": True}))
        == "not_owner"
    )


@pytest.mark.parametrize("is_gone", [False, True])
def test_a_zone_whose_new_owner_is_draining_or_gone_wants_another(store, is_gone):
    source, new_owner = store.register("a", "west"), store.register("b")
    store.call(ownership.retire(new_owner) if is_gone else ownership.heartbeat(new_owner, {}, draining=True))
    store.commit(source, 1, west={"release": True, "new_owner": new_owner.incarnation})
    assert store.poll(source).ownerless == ["west"]
