import pytest

from store.accounts import logins
from store.accounts.groups import Groups
from store.keys import KEY_PREFIX
from tests.support.scripted_store import GAME, ScriptedStore

HOUR_MS = 3_600_000


@pytest.fixture
def store(shared_redis):
    shared_redis.client().flushall()
    store = ScriptedStore(shared_redis)
    for name in ("Ada", "Bob", "Cyd"):
        store.call(logins.log_in(GAME, name, name, new_name=name))
    return store


@pytest.mark.parametrize(("max_size", "refusal"), [(2, "group_full"), (3, None)])
def test_the_game_says_how_large_a_group_is(store, max_size, refusal):
    groups = Groups(GAME, max_size, HOUR_MS)
    for name in ("Bob", "Cyd"):
        store.call(groups.invite(1, name, b"come"))
    store.call(groups.join(2, "Ada", b"changed"))

    assert store.refusal_of(groups.join(3, "Ada", b"changed")) == refusal
    assert [each.name for each in store.call(groups.read([1]))[1].members] == ["Ada", "Bob", "Cyd"][:max_size]


def test_the_game_says_how_long_an_invitation_lasts(store):
    store.call(Groups(GAME, 2, HOUR_MS).invite(1, "Bob", b"come"))

    assert HOUR_MS / 2 < store.redis.pttl(f"{KEY_PREFIX}game:{GAME}:invitation:2:1") <= HOUR_MS
