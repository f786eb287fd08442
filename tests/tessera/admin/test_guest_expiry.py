"""Which guests expire. test_deletions.py has when, and what becomes of them."""

import pytest

from protocol import isles
from shard.sweeper import DAY_S, EXPIRY_MS, SLACK_S
from store.accounts import deletion
from store.keys import KEY_PREFIX
from tessera.admin.deletions import POLICIES
from tests.support.simulated_isles import RACE

pytestmark = pytest.mark.slow

GUESTS = f"{KEY_PREFIX}guests"


def left_after(world, days):
    """A day at a time, since a longer leap would count as a stop."""
    for _ in range(days):
        world.timeline.skipped_s += DAY_S - SLACK_S // 4
        world.run(EXPIRY_MS + 500)
    names = (world.redis.hmget(key, "name", "closed") for key in world.redis.keys(f"{KEY_PREFIX}account:*"))
    return sorted(name.decode().removeprefix("player-") for name, closed in names if not closed)


def leave(world, *players):
    for player in players:
        player.quit()
    world.run(1500)


def test_only_a_mech_with_nothing_to_lose_expires(greed, admin):
    world = greed("ABCDEF")
    world.play("..", "A")
    world.give("B", "kit")
    world.give("C", credits=1)
    world.game_of("D").api.award(4, 1)
    world.play(".", "D")
    world.play("." * 101, "E")
    leave(world, *world.players.values())
    key = f"{KEY_PREFIX}game:greed:player:6"
    world.redis.hset(key, "record", world.redis.hget(key, "record")[:-1])
    admin.start_sweeper(guest_days=1)
    assert left_after(world, 4) == [*"BCDEF"]


def test_an_operator_may_give_those_who_have_played_a_term_too(greed, admin):
    world = greed("AB")
    world.give("B", "kit")
    leave(world, *world.players.values())
    admin.start_sweeper(guest_days=1, played_guest_days=4)
    assert (left_after(world, 4), left_after(world, 1)) == (["B"], [])


def test_a_guest_who_has_a_match_or_has_played_isles_stays(islands, admin):
    host, veteran, visitor = map(islands.join, ("Host", "Veteran", "Visitor"))
    host.do(isles.Host(title="Slow", race=RACE, settings=isles.Settings(size="small")))
    for _ in range(21):
        veteran.do(isles.Open(match=None))
    leave(islands, host, veteran, visitor)
    admin.start_sweeper(guest_days=1)
    assert left_after(islands, 2) == ["Host", "Veteran"]


def test_nobody_expires_from_a_game_that_is_left_out_until_it_is_back(greed, admin):
    world = greed("AB")
    world.give("B", "kit")
    leave(world, *world.players.values())
    without = admin.start_sweeper(guest_days=1, played_guest_days=1, games=["isles"])
    assert left_after(world, 4) == ["A", "B"]
    without.kill()
    admin.start_sweeper(guest_days=1)
    assert left_after(world, 3) == ["B"]


def test_a_wrong_index_deletes_nobody(greed, admin):
    world = greed("AB")
    world.players["B"].client.set_password("correct horse")
    world.players["B"].send()
    world.run(1000)
    leave(world, *world.players.values())
    admin.start_sweeper(guest_days=1)
    world.redis.zadd(GUESTS, {"1": 1, "2": 1, "77": 1})
    world.run(EXPIRY_MS + 500)
    assert (left_after(world, 0), world.redis.zrange(GUESTS, 0, -1)) == (["A", "B"], [b"1"])
    assert left_after(world, 2) == ["B"]


def test_a_gift_between_the_verdict_and_the_deletion_saves_a_guest(greed, admin):
    world = greed("A")
    leave(world, world.players["A"])
    later_s = 2**32
    (guest,) = world.call(deletion.read_due_guests(later_s, POLICIES))
    admin("grant", "player-A", "--credits", 5)
    assert world.call(deletion.expire_guests([(guest, False)], later_s, None, later_s, POLICIES)) == 0


def test_a_shard_with_shorter_terms_deletes_nobody_that_another_would_keep(greed, admin, caplog):
    world = greed("A")
    leave(world, *world.players.values())
    careful = admin.start_sweeper(guest_days=0, shard_id="careful")
    admin.start_sweeper(guest_days=1)
    assert left_after(world, 3) == ["A"]
    assert caplog.text.count("another shard's expiry settings") == 1

    careful.kill()
    for _ in range(SLACK_S // 500 + 1):
        assert left_after(world, 0) == ["A"]
        world.timeline.skipped_s += 500
        world.run(EXPIRY_MS)
    world.run(2 * EXPIRY_MS)
    assert left_after(world, 0) == []


def test_a_shard_that_restarts_with_shorter_terms_applies_them_at_once(greed, admin):
    world = greed("A")
    leave(world, *world.players.values())
    before = admin.start_sweeper(guest_days=0)
    assert left_after(world, 2) == ["A"]
    before.kill()
    admin.start_sweeper(guest_days=1)
    world.run(EXPIRY_MS)
    assert left_after(world, 0) == []


def test_a_clock_that_leaps_is_logged_once(greed, admin, caplog):
    world = greed("A")
    admin.start_sweeper(guest_days=1)
    world.run(EXPIRY_MS)
    world.timeline.skipped_s += 30 * DAY_S
    world.run(3 * EXPIRY_MS)
    assert caplog.text.count("or a clock has leapt, by 30 days") == 1


def test_nobody_expires_while_the_door_is_closed_or_for_as_long_again(greed, admin):
    world = greed("A")
    leave(world, *world.players.values())
    admin.start_sweeper(guest_days=2)
    assert left_after(world, 0) == ["A"]
    admin("door", "close")
    assert left_after(world, 5) == ["A"]
    admin("door", "open")
    assert (left_after(world, 2), left_after(world, 2)) == (["A"], [])
