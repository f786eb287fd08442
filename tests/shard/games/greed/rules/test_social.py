"""Chat, parties and the leaderboard, with the players on different shards."""

import json

import msgpack
import pytest

from protocol.greed import NAME, Outcome, Verb
from protocol.greed.limits import MAX_CHAT_CHARACTERS, MAX_PARTY
from protocol.greed.notices import Chat, Info, Invitation
from shard.games.greed.limits import REPORT_RATE, SOCIAL_RATE
from store.accounts import moderation
from tests.support.greed.maps import Hostile
from tests.support.simulated_world import TICK_MS

DONE = Outcome.DONE
FAR = "." * 12


@pytest.fixture
def world(town):
    """B is within A's earshot, and C is a step beyond."""
    return town("A|B...........C")


def lines(world, name):
    return [(line.channel, line.name, line.text) for line in world.players[name].heard(Chat)]


def last_info(world, name):
    return world.players[name].heard(Info)[-1].text


def band_together(world, host, guest):
    assert world.do(host, "invite", f"player-{guest}") == DONE
    assert world.do(guest, "join_party", f"player-{host}") == DONE


def test_local_chat_reaches_all_in_view_once(world):
    assert [world.do("A", "say", "hi"), world.do("A", "say", "hi")] == [DONE] * 2
    assert lines(world, "A") == lines(world, "B") == [("local", "player-A", "hi")] * 2
    assert lines(world, "C") == []


def test_a_shard_with_two_zones_in_earshot_passes_a_line_on_once(town):
    world = town("A|B -+- D|C", {"0,0": "shard-1", "1,0": "shard-2", "0,1": "shard-2", "1,1": "shard-2"})
    world.do("A", "say", "hi")
    world.restart("shard-1")
    world.do("A", "say", "hi")
    assert [len(lines(world, name)) for name in "ABCD"] == [2] * 4


def test_a_whisper_reaches_one_player_anywhere_or_says_why_not(world):
    world.do("A", "whisper", "PLAYER-C", "psst")
    assert lines(world, "C") == lines(world, "A") == [("private", "player-A", "psst")]
    assert (world.players["A"].heard(Chat)[0].to, lines(world, "B")) == ("player-C", [])
    world.do("A", "whisper", "nobody", "psst")
    assert last_info(world, "A") == "There is no player called nobody."
    world.players["C"].quit()
    world.settle()
    world.do("A", "whisper", "player-C", "psst")
    assert last_info(world, "A") == "player-C is not online."


def test_an_ignored_player_is_not_heard_even_after_a_new_login(world):
    world.do("B", "ignore", "Player-A")
    world.log_in_again("B")
    for action in (("say", "hi"), ("whisper", "player-B", "hi"), ("invite", "player-B")):
        assert world.do("A", *action) == DONE
    assert world.players["B"].heard(Chat | Invitation) == []
    world.do("B", "unignore", "player-a")
    world.do("A", "say", "sorry")
    assert lines(world, "B") == [("local", "player-A", "sorry")]


def test_a_report_quotes_what_the_server_heard_but_no_whisper_to_another(world):
    world.do("A", "say", "rude")
    world.do("A", "whisper", "player-B", "ruder")
    world.do("A", "whisper", "player-C", "secret")
    outcomes = [world.do("B", "report", "player-a", "abuse") for _ in range(REPORT_RATE.burst + 1)]
    assert outcomes == [DONE] * REPORT_RATE.burst + [Outcome.TOO_OFTEN]
    reports = [json.loads(each) for each in world.call(moderation.read_reports(NAME, 10))]
    assert [(each["by"], each["reason"], each["lines"]) for each in reports] == [
        ("player-B", "abuse", ["rude", "ruder"])
    ] * REPORT_RATE.burst


def test_a_flood_is_refused_and_a_new_login_does_not_reset_the_count(world):
    player = world.players["A"]
    turns = player.send(*(player.client.say(str(number)) for number in range(SOCIAL_RATE.burst + 3)))
    world.run_until(lambda: player.is_settled)
    assert [turn.outcome for turn in turns] == [DONE] * SOCIAL_RATE.burst + [Outcome.TOO_OFTEN] * 3
    world.log_in_again("A")
    assert world.do("A", "say", "more") == Outcome.TOO_OFTEN
    assert world.do("A", "say", "later") == DONE
    assert len(lines(world, "B")) == SOCIAL_RATE.burst + 1


@pytest.mark.parametrize("verb", [Verb.SAY, Verb.TELL_PARTY, Verb.WHISPER, Verb.INVITE, Verb.JOIN_PARTY])
def test_bad_text_is_refused(world, verb):
    bad = [b"", b"  ", b"\xff", b"a\x1b[2J", "\u202eevil".encode(), b"x" * (MAX_CHAT_CHARACTERS + 1)]
    player, address = world.players["A"], b"player-B\n" * (verb == Verb.WHISPER)
    turns = player.send(*(player.client._submit(verb, text=address + text) for text in bad))
    world.settle()
    assert [turn.outcome for turn in turns] == [Outcome.BAD_TEXT] * len(bad)
    assert world.players["B"].heard(Chat | Invitation) == []


def test_a_party_is_joined_by_invitation_talks_and_dissolves(world):
    assert [world.do("A", "tell_party", "hi"), world.do("A", "leave_party")] == [Outcome.NO_PARTY] * 2
    world.do("C", "join_party", "player-A")
    assert "has not invited you" in last_info(world, "C")
    band_together(world, "A", "C")
    assert world.players["C"].heard(Invitation) == [Invitation("player-A")]
    assert world.players["A"].view.party == world.players["C"].view.party == ["player-A", "player-C"]
    assert world["A"].party == world["C"].party != world["B"].party == 0
    world.do("C", "tell_party", "hi")
    assert [lines(world, name) for name in "ABC"] == [[line := ("party", "player-C", "hi")], [], [line]]
    world.do("A", "leave_party")
    assert [(world[name].party, world.players[name].view.party) for name in "AC"] == [(0, [])] * 2


def test_a_party_has_a_limit(town):
    world = town("ABCDEFG")
    *guests, last = "BCDEFG"
    world.do("A", "invite", f"player-{last}")
    for guest in guests:
        band_together(world, "A", guest)
    world.do(last, "join_party", "player-A")
    assert (last_info(world, last), len(world.players["A"].view.party)) == ("The party is full.", MAX_PARTY)


def test_joining_another_party_leaves_the_first(town):
    world = town("AB|CD")
    for guest in "BC":
        band_together(world, "A", guest)
    for name in ("player-A", "player-B"):
        world.do("A", "invite", name)
        assert "in one party" in last_info(world, "A")
    band_together(world, "D", "C")
    assert [world.players[name].view.party for name in "AC"] == [
        ["player-A", "player-B"],
        ["player-C", "player-D"],
    ]
    assert world["A"].party == world["B"].party != world["C"].party == world["D"].party
    world.do("C", "join_party", "player-A")
    assert "has not invited you" in last_info(world, "C")


def test_whispers_reach_a_player_who_zigzags_over_a_border(town):
    world = town("A|. .|B")
    world.players["A"].press("ew" * 8)
    speaker = world.players["B"]
    for number in range(SOCIAL_RATE.burst):
        speaker.send(speaker.client.whisper("player-A", str(number)))
        world.run(3 * TICK_MS)
    world.settle(10_000)
    assert sorted(text for _, _, text in lines(world, "A")) == [*map(str, range(SOCIAL_RATE.burst))]


def test_one_who_was_offline_learns_that_the_party_is_over(world):
    band_together(world, "A", "B")
    world.players["B"].quit()
    world.settle()
    world.do("A", "leave_party")
    world.log_in_again("B")
    world.settle()
    assert (world["B"].party, world.players["B"].view.party) == (0, [])


@pytest.mark.parametrize("change", ["join", "leave"])
@pytest.mark.parametrize("step", ["roster read", "roster saved"])
def test_a_member_whose_shard_dies_still_learns_of_a_change(world, change, step):
    if change == "leave":
        band_together(world, "A", "B")
    else:
        world.do("A", "invite", "player-B")
    before, first_life = world["A"].party, world.incarnations()["shard-1"]
    world.when(
        lambda request, _: (
            request.name == "read_groups" and "1" in msgpack.unpackb(request.argument)["accounts"]
            if step == "roster read"
            else request.name == "commit" and world["A"].party != before
        ),
        lambda: world.timeline.at(0, lambda: world.restart("shard-1")),
    )
    world.do("B", *(["leave_party"] if change == "leave" else ["join_party", "player-A"]))
    world.play(".")
    assert world.incarnations()["shard-1"] != first_life
    assert world["A"].party == world["B"].party != before
    assert world.players["A"].view.party == world.players["B"].view.party


def test_a_crossing_reads_no_roster_for_one_who_has_no_party(town):
    world, reads = town("A|. .|B"), []
    world.settle()
    world.when(lambda request, _: request.name == "read_groups", lambda: reads.append(1))
    world.play("e")
    world.settle()
    assert (world.game_of("A"), reads) == (world.game_of("B"), [])


@pytest.mark.parametrize("ticks", range(4))
def test_one_who_crosses_as_their_party_forms_learns_of_it_though_their_last_shard_dies(town, ticks):
    world = town("A|. .|B")
    world.do("A", "invite", "player-B")
    world.when(
        lambda request, _: request.name == "commit" and world.ids["A"] not in world.saved_entities(),
        lambda: world.timeline.at(0, lambda: world.restart("shard-1")),
    )
    joiner = world.players["B"]
    joiner.send(joiner.client.join_party("player-A"))
    world.run(ticks * TICK_MS)
    world.play("e")
    world.run(20 * TICK_MS)
    assert world.players["A"].view.party == ["player-A", "player-B"]


def test_a_party_shares_xp_and_quest_credit_across_a_border(town):
    world = town("B|Ah C|..", h=Hostile("frail", "feather"))
    band_together(world, "A", "B")
    world.play("e")
    assert [world[name].xp for name in "ABC"] == [5 + 7, 5 + 7, 0]


def test_party_members_are_teammates_and_cannot_fight(town):
    world = town("A|B", ground="wilds")
    band_together(world, "A", "B")
    world.pass_time(60)
    world.play(".", "B")
    assert world.do("A", "target", world.ids["B"]) == Outcome.BAD_TARGET
    world.do("B", "leave_party")
    assert world.do("A", "target", world.ids["B"]) == DONE


def test_the_leaderboard_ranks_the_players_of_all_shards_by_xp(town):
    world = town(
        f"gA{FAR}|{FAR}Bh .C{FAR}|{FAR}..", g=Hostile("frail", "feather"), h=Hostile("frail", "fist")
    )
    world.play("w")
    world.play("e", "B")
    world.players["B"].quit()
    for name in "AC":
        world.do(name, "ask_leaderboard")
    board = world.players["A"].view.leaderboard
    assert [(each.rank, each.name, each.level, each.xp) for each in board.top] == [
        (1, "player-B", 1, 57),
        (2, "player-A", 1, 17),
    ]
    assert (board.mine, world.players["C"].view.leaderboard.mine) == (board.top[1], None)
