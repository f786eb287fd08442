"""Deleting, purging and expiry leave nothing behind, and the ledger balanced."""

import io
import re

import pytest

from protocol import isles
from protocol.common.cli import CommandError
from protocol.greed import Kind, Outcome
from shard.games.isles.match import DELETED
from shard.sweeper import DAY_S, EXPIRY_MS, SLACK_S
from store import limits
from store.accounts import deletion, logins
from store.keys import KEY_PREFIX
from tessera.admin.deletions import POLICIES
from tests.support.simulated_isles import RACE

pytestmark = pytest.mark.slow

HOST = isles.Host(title="Another", race=RACE, settings=isles.Settings(size="small"))


def traces_of(world, account):
    """The keys that are named after an account, or that list it."""
    found = []
    for key in map(bytes.decode, world.redis.keys()):
        name = key.removeprefix(KEY_PREFIX)
        if re.search(r"(^names|^tokens|party-of)$", name):
            listed = world.redis.hkeys(key) if "party" in name else world.redis.hvals(key)
        elif re.search(r"(guests|deleting|scores)$", name):
            listed = world.redis.zrange(key, 0, -1)
        elif re.search(r"(party|tagged):", name):
            listed = world.redis.smembers(key)
        else:
            listed = re.findall(rb"(?:account|player|mailbox|current|finished):(\d+)$", name.encode())
        found += [name] * (str(account).encode() in listed)
    return found


def is_gone(world, account):
    return not world.redis.exists(f"{KEY_PREFIX}account:{account}")


def test_delete_takes_an_online_player_with_cargo_far_units_party_and_score(greed, admin):
    world = greed("A|. .|B .|.")
    counts = world.audit().counts
    tank, kit, _, _ = world.give("A", "tank/rifle", "kit", "bomb", "plane/rifle", credits=5)
    world.do("A", "load", kit, tank)
    world.play(".")
    x, y = world.at("A")
    assert world.do("A", "deploy", tank, x + 1, y) == Outcome.DONE
    world.do("A", "invite", "player-B")
    world.do("B", "join_party", "player-A")
    world.game_of("A").api.award(1, 10)
    world.do("A", "ask_leaderboard")
    admin("teleport", "player-A", 700, 700)
    admin("mute", "player-A")
    assert {"game:greed:scores", "game:greed:party-of", "game:isles:mailbox:1"} < {*traces_of(world, 1)}
    assert world.saved_entities()[tank]["kind"] == Kind.ALLY

    assert admin("delete", "player-A", "--yes") == "player-A is deleted"
    world.settle()
    assert (traces_of(world, 1), world.players["A"].client.ended.code) == ([], "deleted")
    result = world.audit()
    assert result.problems == []
    assert [result.counts[each] - counts[each] for each in ("units", "items", "credits")] == [-1, 0, -1000]
    assert world["B"].party == 0
    world.assert_views_match_store()
    assert world.join("A", x, y).view.me.credits == 1000
    assert "delete name='player-A'" in admin("log")


@pytest.mark.parametrize("moment", ["poll", "commit"])
def test_the_shards_finish_a_deletion_whose_command_and_shard_died(greed, admin, moment):
    world = greed("AB")
    world.give("A", "kit")
    world.call(deletion.start([1], POLICIES))
    admin.start_sweeper()
    world.run_until(lambda: world.reader.locations()[1].zone == "door", step_ms=1)
    world.when(lambda request, _: request.name == moment, lambda: world.restart("shard-1"))
    assert world.audit().problems == []
    world.run_until(lambda: is_gone(world, 1), step_ms=100)
    result = world.audit()
    assert (traces_of(world, 1), result.problems, result.counts["items"]) == ([], [], 0)
    assert world.incarnations() == {"shard-1": "2"}


def test_with_no_shard_a_deletion_says_that_it_is_unfinished_and_can_be_repeated(greed, admin, monkeypatch):
    world = greed("A")
    world.kill("shard-1")
    with monkeypatch.context() as patch:
        patch.setattr("tessera.admin.deletions.LOGOUT_WAIT_S", -19)
        with pytest.raises(CommandError, match="1 of 1 accounts are closed but not gone"):
            admin("delete", "player-A", "--yes")
    with pytest.raises(CommandError, match="being deleted"):
        admin("grant", "player-A", "--credits", 1)
    world.start("shard-1")
    admin("delete", "player-A", "--yes")
    assert (traces_of(world, 1), world.audit().problems) == ([], [])


def test_a_sweeper_without_a_game_leaves_its_players_deletions_to_one_that_has_it(greed, admin):
    world = greed("A")
    world.players["A"].quit()
    world.run(1500)
    world.call(deletion.start([1], POLICIES))
    admin.start_sweeper(games=["isles"])
    world.run(10_000)
    assert (world.call(deletion.still_deleting([1])), world.audit().counts["players"]) == ([1], 1)
    admin.start_sweeper(shard_id="other")
    world.run(10_000)
    assert (traces_of(world, 1), world.audit().problems) == ([], [])


def test_deletions_that_wait_for_one_games_shard_hold_up_no_others(greed, admin, monkeypatch):
    monkeypatch.setattr(limits, "DELETION_BATCH", 2)
    world = greed("ABCDE")
    for player in world.players.values():
        player.quit()
    world.run(1500)
    world.kill("shard-1")
    world.redis.delete(f"{KEY_PREFIX}game:greed:shards")  # As a new epoch does.
    world.call(deletion.start([1, 2, 3, 4, 5], POLICIES))
    world.call(deletion.finish(POLICIES))  # which fills the entry zone's inbox
    queue = f"{KEY_PREFIX}deleting"
    front = world.redis.zrange(queue, 0, 1)
    world.call(deletion.finish(POLICIES))
    assert set(front).isdisjoint(world.redis.zrange(queue, 0, 1))


def test_purge_takes_the_tagged_in_batches_and_only_when_told_to(greed, admin, monkeypatch):
    monkeypatch.setattr(limits, "DELETION_BATCH", 4)
    world = greed("A")
    for number in range(11):
        world.call(logins.log_in("greed", f"token{number}", "holder", new_name=f"bot{number}", tag="swarm"))
    world.run(1000)
    with pytest.raises(CommandError, match="give --yes"):
        admin("purge")
    monkeypatch.setattr("sys.stdin", terminal := io.StringIO("n\ny\n"))
    terminal.isatty = lambda: True
    with pytest.raises(CommandError, match="nothing was deleted"):
        admin("purge")
    assert world.audit().counts["players"] == 12

    assert admin("purge").endswith("Deleted 11 accounts tagged swarm")
    result = world.audit()
    assert (result.problems, result.counts["players"]) == ([], 1)
    assert [trace for account in range(2, 13) for trace in traces_of(world, account)] == []
    assert admin("purge") == "Deleted 0 accounts tagged swarm"


def test_a_deleted_player_leaves_their_seats_and_their_lines(islands, admin):
    ada, bo, _ = islands.match("Ada", "Bo", "Cy")
    played = ada.view.match.id
    ada.do(isles.Say(text="my address is"))
    ada.do(HOST)
    bo.do(isles.Open(match=ada.view.match.id))
    admin("delete", "Ada", "--yes")
    islands.run(1000)
    assert bo.view.message == "That match has been called off."
    bo.do(isles.Open(match=played))
    seat = bo.view.match.seats[0]
    assert (seat.name, seat.is_out, bo.view.match.state, list(bo.view.chat)) == (DELETED, True, "playing", [])
    assert (traces_of(islands, 1), islands.problems()) == ([], [])


def test_a_guest_expires_never_early_never_online_and_not_for_days_that_the_world_was_stopped(greed, admin):
    world = greed("AB")
    world.players["A"].quit()
    world.timeline.skipped_s += 2 * DAY_S + 3600
    admin.start_sweeper(guest_days=2)
    world.run(EXPIRY_MS + 500)
    assert world.redis.zcard(f"{KEY_PREFIX}guests") == 2
    world.timeline.skipped_s += SLACK_S
    world.run_until(lambda: is_gone(world, 1), 3 * EXPIRY_MS, step_ms=200)
    assert (traces_of(world, 1), world.audit().problems) == ([], [])
    assert world.play(".", "B") == [Outcome.WAITED]

    world.players["B"].quit()
    world.settle()
    for name in ("shard-1", "gateway-1", "gateway-2"):
        world.kill(name)

    def guests_after(hours):
        world.timeline.skipped_s += hours * 3600
        world.run(EXPIRY_MS + 500)
        return world.redis.zcard(f"{KEY_PREFIX}guests")

    # A stop, a clock that leaps and is set right, and then the whole term again.
    hours = (1000 * 24, 5000 * 24, -5000 * 24, 23, 23, 3)
    assert [*map(guests_after, hours)] == [1, 1, 1, 1, 1, 0]


def test_finished_and_unstarted_matches_expire_with_their_keys_but_no_others(islands, admin):
    ada = islands.join("Ada")
    ids = []
    for requests in ([], [isles.Start(), isles.Resign()], [isles.Start()]):
        for request in (HOST, *requests):
            ada.do(request)
        ids.append(ada.view.match.id)
    assert sorted(card.state for card in ada.view.lobby.mine) == ["over", "playing", "waiting"]
    islands.timeline.skipped_s += DAY_S + 3600
    admin.start_sweeper(match_days=1)
    islands.run(EXPIRY_MS + 500)
    assert len(ada.view.lobby.mine) == 3
    islands.timeline.skipped_s += SLACK_S
    islands.run(EXPIRY_MS + 9000)

    assert [card.id for card in ada.view.lobby.mine] == ids[2:]
    redis, prefix = islands.redis, f"{KEY_PREFIX}game:isles:"
    for key in (key for each in ids[:2] for key in redis.keys(f"*{each}*")):
        assert (redis.hkeys(key), redis.ttl(key) > 0) == ([b"released"], True)
    assert redis.hkeys(f"{prefix}cards") == [ids[2].encode()]
    assert (redis.exists(f"{prefix}idle", f"{prefix}finished:1"), islands.problems()) == (0, [])
