"""Seasons, from claims that the tests write as the rules of holdings would."""

import pytest

from protocol.greed import Outcome
from protocol.greed.notices import Banner, Info, PastSeason, Score
from shard.games.greed.messages import Announcement
from store.world.claims import DropClaim, SaveClaim
from tests.support.greed.stored_world import content
from tests.support.greed.town_content import TOWN
from tests.support.simulated_world import Prop

DAY_S = content().holdings.day_s


@pytest.fixture
def world(town):
    """It is the start of a season."""
    seasonal = TOWN.model_copy(update={"holdings": content().holdings})
    world = town("vAf|B", content=seasonal, v=Prop("sign", on="village"), f=Prop("sign"))
    world.pass_time(end_s(world) - now_s(world))
    return world


def now_s(world):
    return world.game_of("A").clock.unix_s


def end_s(world):
    return content().holdings.season_end_s(now_s(world))


def write(world, change):
    world.game_of("A").output.changes.writes.append(change)
    world.settle()


def hold(world, account, points_per_day, days=100):
    due_s, body = now_s(world) + days * DAY_S, Announcement(text="due").encode()
    write(
        world, SaveClaim(account, "1,0", account, points_per_day, 0, end_s(world), due_s, body, now_s(world))
    )


def season(world, name="A"):
    assert world.do(name, "ask_season") == Outcome.DONE
    world.settle()
    return world.players[name].view.season


def test_a_shards_clock_wakes_a_claim_in_its_zone_until_it_is_dropped(world):
    hold(world, 1, 10, days=1)
    world.pass_time(DAY_S - 60)
    assert world.players["B"].heard(Info).count(Info("due")) == 0
    world.pass_time(60)
    assert world.players["B"].heard(Info).count(Info("due")) == 1
    write(world, DropClaim(1, now_s(world)))
    world.pass_time(DAY_S)
    assert world.players["B"].heard(Info).count(Info("due")) == 1


def test_the_standings_count_points_that_are_still_accruing(world):
    hold(world, 1, 10)
    hold(world, 2, 30)
    world.pass_time(2 * DAY_S)
    shown, mine = season(world), Score(2, "player-A", 20)
    assert (shown.number, shown.ends_s, shown.hall_of_fame) == (1, end_s(world), [])
    assert (shown.mechs, shown.mine) == ([Score(1, "player-B", 60), mine], mine)


def test_the_last_standing_are_announced_once_and_named_in_villages_after_a_crash(world):
    world.do("B", "found_clan", "Rust", "RU", 0xFF0000)
    hold(world, 1, 20)
    hold(world, 2, 10)
    ended_s = end_s(world)
    world.pass_time(ended_s - now_s(world))
    world.restart("shard-1")
    world.pass_time(DAY_S)
    names = "player-A, and the clan Rust."
    for player in world.players.values():
        banners = [(each.title, each.text) for each in player.heard(Banner) if each.kind == "season"]
        assert banners == [("Season 1 is over", f"Last standing: {names}")]
    shown = season(world)
    assert (shown.number, shown.mechs, shown.clans) == (2, [], [])
    assert shown.hall_of_fame == [PastSeason(1, ended_s, Score(1, "player-A", 139), Score(1, "Rust", 69))]
    view = world.players["A"].view
    world.play("w")
    assert view.dialogue.text == f"Keep out, player-A. Last standing in season 1: {names}"
    world.play("e")
    assert view.dialogue.text == "Keep out, player-A."


def test_a_clan_has_what_its_members_earned_while_they_were_in_it(world):
    hold(world, 1, 10)
    world.do("B", "found_clan", "Rust", "RU", 0xFF0000)
    world.pass_time(DAY_S)
    world.do("B", "invite_to_clan", "player-A")
    world.do("A", "join_clan", "player-B")
    world.pass_time(2 * DAY_S)
    world.do("A", "leave_clan")
    world.pass_time(DAY_S)
    assert season(world).clans == [Score(1, "Rust", 20)]
    world.do("B", "leave_clan")
    assert season(world).clans == []
