"""Parties, clans and invitation codes, one script at a time."""

import contextlib
from random import Random

import pytest

from store.accounts import deletion, groups, logins, online
from store.accounts.groups import LEADER, MEMBER, OFFICER, Group, Groups, Membership
from store.accounts.invitation_codes import InvitationCodes
from store.backup.backup_keys import read_pieces, write_pieces
from store.client.connections import BlockingConnection
from store.errors import Refused
from store.keys import KEY_PREFIX
from store.world.checks.keys import find_defects
from store.world.commits import Changes, Location
from tests.support.scripted_store import GAME, ScriptedStore, commit_of

HOUR_MS = 3_600_000
NOW_S = 2_000_000_000
NAMES = ("Ada", "Bob", "Cyd", "Dee", "Eve")
ADA, BOB, CYD, DEE, EVE = ACCOUNTS = range(1, 6)
PARTIES, CLANS = Groups(GAME, 3, HOUR_MS), Groups(GAME, 4, HOUR_MS, "clan")
CODES = InvitationCodes(GAME, 3, 3600, 2)
POLICIES = [deletion.DeletionPolicy(GAME, False, b"log out", b"deleted")]
BODY = b"changed"


@pytest.fixture
def store(shared_redis):
    shared_redis.client().flushall()
    store = ScriptedStore(shared_redis)
    for name in NAMES:
        store.call(logins.log_in(GAME, name, name, new_name=name))
    return store


@pytest.fixture
def clan(store):
    """Dee leads it, Cyd is an officer, and Bob a member."""
    store.call(found(DEE, "Iron Wolves", "WOLF"))
    bring_in(store, CLANS, DEE, BOB, CYD)
    store.call(CLANS.set_rank(DEE, "Cyd", OFFICER, BODY))


def key(name):
    return f"{KEY_PREFIX}game:{GAME}:{name}"


def found(account, name, tag):
    return CLANS.found_clan(account, name, tag, 0x123456, BODY)


def bring_in(store, kind, host, *guests):
    for guest in guests:
        store.call(kind.invite(host, NAMES[guest - 1], b"come"))
        store.call(kind.join(guest, NAMES[host - 1], BODY))


def group_of(store, kind, account):
    return store.call(kind.read([account]))[account]


def ranks(store, kind, account):
    return {each.account: each.rank for each in group_of(store, kind, account).members}


def log_out(store, account):
    changes = Changes(locations={account: Location("west", b"record")})
    store.call(commit_of(store.register(f"shard-{account}"), 1, changes))


def delete(store, account):
    log_out(store, account)
    store.call(deletion.start([account], POLICIES))
    store.call(deletion.finish(POLICIES))


@pytest.mark.parametrize(("max_size", "refusal"), [(2, "group_full"), (3, None)])
def test_the_game_says_how_large_a_group_is(store, max_size, refusal):
    parties = Groups(GAME, max_size, HOUR_MS)
    for name in ("Bob", "Cyd"):
        store.call(parties.invite(ADA, name, b"come"))
    store.call(parties.join(BOB, "Ada", BODY))

    assert store.refusal_of(parties.join(CYD, "Ada", BODY)) == refusal
    assert tuple(each.name for each in group_of(store, parties, ADA).members) == NAMES[:max_size]


def test_the_game_says_how_long_an_invitation_lasts(store):
    store.call(PARTIES.invite(ADA, "Bob", b"come"))

    assert HOUR_MS / 2 < store.redis.pttl(key("invitation:2:1")) <= HOUR_MS


def test_a_party_that_was_stored_with_no_leader_gets_one_who_stays_so(store):
    store.redis.sadd(key("party:7"), CYD, BOB)
    store.redis.hset(key("party-of"), mapping={BOB: 7, CYD: 7})
    assert ranks(store, PARTIES, CYD) == {BOB: LEADER, CYD: MEMBER}
    bring_in(store, PARTIES, CYD, ADA)
    assert ranks(store, PARTIES, CYD) == {ADA: MEMBER, BOB: LEADER, CYD: MEMBER}


@pytest.mark.usefixtures("clan")
def test_a_rank_reaches_only_those_below_it(store):
    refused = [
        CLANS.invite(BOB, "Ada", BODY),
        CLANS.invite(EVE, "Ada", BODY),
        CLANS.remove(BOB, "Cyd", BODY, BODY),
        CLANS.remove(CYD, "Dee", BODY, BODY),
        CLANS.set_rank(CYD, "Bob", OFFICER, BODY),
    ]
    assert {store.refusal_of(each) for each in refused} == {"rank_too_low"}
    assert store.refusal_of(CLANS.remove(EVE, "Bob", BODY, BODY)) == "not_member"
    assert store.refusal_of(CLANS.set_rank(DEE, "Dee", MEMBER, BODY)) == "oneself"
    store.call(CLANS.remove(CYD, "Bob", BODY, BODY))
    store.call(CLANS.set_rank(DEE, "Cyd", LEADER, BODY))
    assert ranks(store, CLANS, DEE) == {CYD: LEADER, DEE: OFFICER}


@pytest.mark.usefixtures("clan")
def test_an_invitation_is_to_one_clan_and_lapses_with_its_officers_rank(store):
    store.call(CLANS.invite(CYD, "Ada", BODY))
    store.call(CLANS.set_rank(DEE, "Cyd", MEMBER, BODY))
    assert store.refusal_of(CLANS.join(ADA, "Cyd", BODY)) == "not_invited"
    store.call(CLANS.leave(CYD, BODY))
    store.call(found(CYD, "Rust", "RST"))
    assert store.refusal_of(CLANS.join(ADA, "Cyd", BODY)) == "not_invited"
    store.call(CLANS.invite(CYD, "Dee", BODY))
    assert store.refusal_of(CLANS.join(DEE, "Cyd", BODY)) == "in_clan"
    assert store.refusal_of(found(DEE, "Other", "OTH")) == "in_clan"


@pytest.mark.usefixtures("clan")
@pytest.mark.parametrize(
    ("name", "tag", "refusal"),
    [
        ("iron_wolves", "NEW", "name_taken"),
        ("lr0n VVolves", "NEW", "name_taken"),
        ("Wolf", "NEW", "name_taken"),
        ("Others", "W0LF", "tag_taken"),
        ("New", "NEW", None),
    ],
)
def test_no_clan_has_a_name_or_tag_that_looks_like_anothers(store, name, tag, refusal):
    assert store.refusal_of(found(ADA, name, tag)) == refusal


def expire(store, account):
    log_out(store, account)
    store.redis.hset(f"{KEY_PREFIX}account:{account}", "seen", 1)
    due = [each for each in store.call(deletion.read_due_guests(NOW_S, POLICIES)) if each.account == account]
    assert store.call(deletion.expire_guests([(due[0], False)], NOW_S, None, NOW_S, POLICIES)) == 1
    store.call(deletion.finish(POLICIES))


@pytest.mark.usefixtures("clan")
@pytest.mark.parametrize(
    "go", [lambda store, account: store.call(CLANS.leave(account, BODY)), delete, expire]
)
def test_a_clan_passes_to_an_officer_then_to_a_member_and_ends_with_the_last(store, go):
    go(store, DEE)
    assert ranks(store, CLANS, BOB) == {BOB: MEMBER, CYD: LEADER}
    go(store, CYD)
    assert ranks(store, CLANS, BOB) == {BOB: LEADER}
    go(store, BOB)
    assert store.redis.keys(key("clan*")) == []
    store.call(found(ADA, "Iron Wolves", "WOLF"))
    assert group_of(store, CLANS, ADA).id == 2


@pytest.mark.usefixtures("clan")
def test_memberships_say_whose_party_and_clan_an_account_is_in(store):
    bring_in(store, PARTIES, ADA, BOB)
    store.call(deletion.start([CYD], POLICIES))
    assert store.call(groups.read_memberships(GAME, [ADA, BOB, CYD, 99])) == {
        ADA: Membership(True, 1, 0, "", 0),
        BOB: Membership(True, 1, 1, "WOLF", 0x123456),
        CYD: Membership(False, 0, 0, "", 0),
        99: Membership(False, 0, 0, "", 0),
    }


def test_any_run_of_requests_leaves_each_group_one_leader_and_its_indexes_right(store, shared_redis):
    rng, sizes = Random(1), set()
    for _ in range(300):
        kind, (account, other) = rng.choice((PARTIES, CLANS)), rng.sample(ACCOUNTS, 2)
        name = NAMES[other - 1]
        requests = [
            [kind.leave(account, BODY)],
            [kind.remove(account, name, BODY, BODY)],
            [CLANS.set_rank(account, name, rng.randrange(3), BODY)],
            [found(account, name, name)],
            *[[kind.invite(other, NAMES[account - 1], BODY), kind.join(account, name, BODY)]] * 4,
        ]
        with contextlib.suppress(Refused):
            for request in rng.choice(requests):
                store.call(request)
        for member, group in store.call(kind.read(ACCOUNTS)).items():
            by_account = {each.account: each.rank for each in group.members}
            assert group == Group() or (member in by_account and [*by_account.values()].count(LEADER) == 1)
            sizes.add((kind.kind, len(by_account)))
    assert sizes == {("party", 0), ("party", 2), ("party", 3), *(("clan", size) for size in range(5))}
    assert find_defects(BlockingConnection(shared_redis.url)) == []


def test_a_code_works_once_and_only_the_latest_stand(store):
    oldest, first, second = codes = [store.call(CODES.make(ADA, NOW_S)) for _ in range(3)]
    assert len(set(codes)) == 3
    assert first not in str(store.contents())
    assert all(0 < store.redis.ttl(each) <= CODES.lifetime_s for each in store.redis.keys(key("invitation*")))
    assert store.refusal_of(CODES.accept(ADA, first, BODY, BODY)) == "oneself"
    assert store.call(CODES.accept(BOB, first, BODY, BODY)) == ("Ada", True)
    for code in (oldest, first, ""):
        assert store.refusal_of(CODES.accept(CYD, code, BODY, BODY)) == "bad_code"
    bring_in(store, PARTIES, BOB, DEE)
    assert store.refusal_of(CODES.accept(CYD, second, BODY, BODY)) == "group_full"
    assert ranks(store, PARTIES, BOB) == {ADA: LEADER, BOB: MEMBER, DEE: MEMBER}


def test_a_code_rests_on_the_worlds_secret(store):
    go_back, code = store.save(), store.call(CODES.make(ADA, NOW_S))
    go_back()
    store.redis.hset(f"{KEY_PREFIX}world", "secret", "0" * 64)
    assert store.call(CODES.make(ADA, NOW_S)) != code


def test_a_deleted_account_leaves_no_code_status_or_place_in_the_list(store):
    before = set(store.contents())
    store.call(CODES.make(ADA, NOW_S))
    store.call(online.update_online(GAME, [ADA], NOW_S))
    store.call(online.exchange_statuses(GAME, {ADA: online.Exchange({ADA: b"here"}, [BOB])}, NOW_S, 10))
    added = set(store.contents()) - before
    delete(store, ADA)
    assert (len(added), added & set(store.contents())) == (4, set())


def test_a_status_counts_only_while_it_is_recent_and_intact(store):
    def exchange(own, other, now_s):
        exchanges = {own: online.Exchange({own: b"status"}, [other])}
        return store.call(online.exchange_statuses(GAME, exchanges, now_s, 10))[own]

    assert exchange(ADA, BOB, NOW_S) == {BOB: None}
    assert [exchange(BOB, ADA, NOW_S + age_s) for age_s in (10, 11)] == [{ADA: b"status"}, {ADA: None}]
    store.redis.setrange(key("status:1"), 12, "x")
    assert exchange(BOB, ADA, NOW_S) == {ADA: None}


@pytest.mark.usefixtures("clan")
def test_a_backup_has_clans_leaders_and_codes(store):
    bring_in(store, PARTIES, BOB, ADA)
    code, before = (
        store.call(CODES.make(BOB, NOW_S)),
        [group_of(store, kind, BOB) for kind in (PARTIES, CLANS)],
    )
    pieces = list(read_pieces(store.redis))
    store.redis.flushall()
    write_pieces(store.redis, pieces)
    assert [group_of(store, kind, BOB) for kind in (PARTIES, CLANS)] == before
    assert store.refusal_of(CODES.accept(CYD, code, BODY, BODY)) is None


@pytest.mark.usefixtures("clan")
@pytest.mark.parametrize("is_met_first", [False, True])
@pytest.mark.parametrize(
    ("damage", "name"),
    [
        (("DEL", "clan-of"), "Iron Wolves"),
        (("DEL", "clan-names"), "Iron Wolves"),
        (("DEL", "clan-members:1"), "Iron Wolves"),
        (("SADD", "clan-members:9", BOB), "Iron Wolves"),
        (("HSET", "clan:1", "name", "Iron Wolver"), "Iron Wolves"),
        (("HSET", "clan:1", "name", b"\xff\xfe"), "Clan 1"),
        (("DEL", "clan:1"), "Clan 1"),
    ],
)
def test_damage_to_a_clan_is_found_and_repaired(store, shared_redis, damage, name, is_met_first):
    before, connection = ranks(store, CLANS, BOB), BlockingConnection(shared_redis.url)
    store.redis.execute_command(damage[0], key(damage[1]), *damage[2:])
    if is_met_first:
        assert group_of(store, CLANS, BOB).name in ("", "Iron Wolves", "Clan 1")
    assert find_defects(connection)
    for _ in range(3):
        for defect in find_defects(connection):
            store.call(defect.repair)
    assert find_defects(connection) == []
    assert (group_of(store, CLANS, BOB).name, ranks(store, CLANS, BOB)) == (name, before)
    assert store.refusal_of(found(ADA, "Iron Wolves", "NEW")) == (None if name == "Clan 1" else "name_taken")
