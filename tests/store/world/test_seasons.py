import pytest

from store import limits
from store.accounts.bots import enrol_bot
from store.accounts.rankings import Row, SetScores, read_ranking
from store.client.requests import script
from store.world.claims import DropClaim, Holder, read_holders
from store.world.seasons import Winners, read_season
from tests.support.claim_world import END_S, ClaimWorld, claim
from tests.support.scripted_store import GAME


@pytest.fixture
def world(redis_server):
    return ClaimWorld(redis_server)


def read(world, now_s, ends_s=END_S, **options):
    request = read_season(GAME, ends_s, now_s, rows=2, past_seasons=5, **options)
    return next(filter(None, (world.call(request) for _ in range(20))))


def test_points_go_to_whoever_held_a_claim_from_when_it_scores_until_the_seasons_end(world):
    world.write(claim(1, 1, 3), claim(2, 2, 2, scores_from_s=50), claim(3, 3))
    assert read(world, 40).accounts == [Row(1, "Ada", 120), Row(2, "Cyd", 40)]
    world.write(claim(1, 2, 3, at_s=100), DropClaim(3, 100))
    standings = read(world, 200, account=3)
    assert (standings.accounts, standings.own) == (
        [Row(1, "Bob", 600), Row(2, "Ada", 300)],
        Row(3, "Cyd", 100),
    )
    world.write(DropClaim(1, 5 * END_S))
    assert read(world, 6 * END_S).accounts[0] == Row(1, "Bob", 3 * 900 + 2 * 950)


def test_changes_to_one_claim_in_one_commit_count_each_second_once(world):
    world.write(claim(1, 1), claim(1, 1, at_s=10), DropClaim(1, 20), claim(1, 2, at_s=20))
    assert read(world, 25).accounts == [Row(1, "Ada", 20), Row(2, "Bob", 5)]


def test_only_the_points_of_others_may_lag(world):
    world.write(claim(1, 1), claim(2, 2))
    read(world, 100)
    assert read(world, 159, account=2, lag_s=60).accounts == [Row(1, "Bob", 159), Row(2, "Ada", 100)]
    assert read(world, END_S - 1).hall_of_fame == []
    assert read(world, END_S, lag_s=60).hall_of_fame[0].account.score == END_S


def test_a_season_of_many_claims_is_closed_in_steps_and_recorded_once(world):
    count = 2 * limits.SCORING_BATCH + 1
    world.write(*(claim(number, 1) for number in range(count)), claim(count, 2, end_s=2 * END_S))
    request = read_season(GAME, END_S, END_S, rows=1, past_seasons=1)
    assert [world.call(request) for _ in range(4)] == [None] * 4
    first = Winners(1, END_S, Row(1, "Ada", count * END_S), None)
    # From a shard whose clock is behind.
    world.write(claim(-1, 3, 10**6, at_s=END_S - 1))
    standings = read(world, END_S + 5, 2 * END_S)
    assert (standings.number, standings.hall_of_fame) == (2, [first])
    second = Winners(2, 2 * END_S, Row(1, "Bob", 2 * END_S), None)
    assert read(world, 9 * END_S, 10 * END_S).hall_of_fame == [second, first]
    assert [key.split(b":")[-2] for key in world.redis.keys("*standings*")] == [b"2000"]
    assert world.defects() == []


def test_the_hall_of_fame_forgets_its_oldest_seasons_and_keeps_their_numbers(world, monkeypatch, request):
    monkeypatch.setattr(limits, "MAX_PAST_SEASONS", 2)
    script.cache_clear()
    request.addfinalizer(script.cache_clear)
    world.write(*(claim(number, 1, end_s=number) for number in range(1, 5)))
    assert [each.number for each in read(world, 5).hall_of_fame] == [4, 3]
    assert len(world.redis.keys("*:season:*")) == 2


def test_a_deleted_account_leaves_the_standings_and_its_name_the_hall_of_fame(world):
    world.write(claim(1, 1, end_s=10), claim(2, 1))
    read(world, 20)
    world.delete(1)
    standings = read(world, 30)
    assert (standings.accounts, standings.hall_of_fame[0].account) == ([], Row(1, "", 10))
    assert world.call(read_holders(GAME, [1, 2])) == {}


def test_a_bot_holds_land_with_a_mark_and_is_never_ranked(world):
    assert world.refusal_of(enrol_bot("unknown")) == "bad_token"
    world.write(SetScores({1: 5, 2: 6}))
    for request in (enrol_bot("Ada"), enrol_bot("new", "Ada"), enrol_bot("new", "Ada")):
        world.call(request)
    assert world.refusal_of(enrol_bot("newer", "Ada")) == "name_taken"
    world.write(claim(1, 1), claim(4, 4)._replace(safe_until_s=9), SetScores({4: 9, 3: 7, 1: 8}))
    assert world.call(read_holders(GAME, [4, 5])) == {4: Holder(4, "[Ada]", 0, "", 0, True, 9)}
    assert world.call(read_ranking(GAME, 1, 5)) == ([Row(1, "Cyd", 7), Row(2, "Bob", 6)], None)
    assert world.redis.zrange(*world.redis.keys("*bot-scores"), 0, -1) == [b"1", b"4"]
    standings = read(world, END_S)
    assert (standings.number, standings.accounts, standings.hall_of_fame) == (1, [], [])
    world.delete(4)
    assert world.redis.smembers(*world.redis.keys("*bots")) == {b"1"}
