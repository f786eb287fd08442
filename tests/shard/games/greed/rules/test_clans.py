"""Clans and the world channel, with the players on different shards."""

import json

import msgpack
import pytest

from protocol.common.cli import CommandError
from protocol.greed import NAME, Outcome, Rank, Verb
from protocol.greed.notices import ChannelChat, Chat, Clan, ClanInvitation, ClanMember, Info, encode_notice
from shard.games.greed.limits import WORLD_CHAT_BURST, WORLD_CHAT_RATE
from shard.games.greed.messages import Mute, PlayerMessage
from shard.games.greed.tools.clans import rename_clan
from store.accounts import moderation
from store.accounts.admin_actions import FOR_EVER_S
from tests.support.simulated_world import TICK_MS

DONE = Outcome.DONE
RED = 0xFF0000


@pytest.fixture
def world(town):
    """A leads the clan, C is in it, and B is not."""
    world = town("AB|.C")
    world.do("A", "found_clan", "Iron Wolves", "WOLF", RED)
    enlist(world, "A", "C")
    return world


def enlist(world, host, guest):
    assert world.do(host, "invite_to_clan", f"player-{guest}") == DONE
    assert world.do(guest, "join_clan", f"player-{host}") == DONE


def lines(world, name):
    return [(line.channel, line.name, line.text) for line in world.players[name].heard(Chat)]


def last_info(world, name):
    return world.players[name].heard(Info)[-1].text


def test_a_clan_is_founded_joined_ranked_and_left(world):
    members = [ClanMember("player-A", Rank.LEADER, True), ClanMember("player-C", Rank.MEMBER, True)]
    assert [world.players[name].view.clan for name in "AC"] == [Clan("Iron Wolves", "WOLF", RED, members)] * 2
    assert world.players["C"].heard(ClanInvitation) == [ClanInvitation("player-A", "Iron Wolves")]
    assert [world[name].clan for name in "ABC"] == [1, 0, 1]
    assert [world.do(name, "invite_to_clan", "player-B") for name in "BC"] == [
        Outcome.NO_CLAN,
        Outcome.RANK_TOO_LOW,
    ]
    world.do("A", "set_rank", "player-C", Rank.OFFICER)
    enlist(world, "C", "B")
    world.do("C", "remove_from_clan", "player-A")
    assert last_info(world, "C") == "Your rank does not allow that."
    world.do("C", "remove_from_clan", "player-B")
    assert last_info(world, "B") == "player-C has removed you from the clan."
    world.do("A", "leave_clan")
    assert world.players["C"].view.clan.members == [ClanMember("player-C", Rank.LEADER, True)]
    assert [(world[name].clan, world.players[name].view.clan) for name in "AB"] == [(0, Clan())] * 2


def test_a_clan_with_a_bad_or_taken_name_is_not_founded(world):
    player = world.players["B"]
    bad = ["<b>\nTAG", "Wоlves\nTAG", "Fine\nT", "Fine\nA B", "Fine"]  # noqa: RUF001
    turns = player.send(*(player.client._submit(Verb.FOUND_CLAN, RED, text=text.encode()) for text in bad))
    turns += player.send(player.client._submit(Verb.FOUND_CLAN, 2**24, text=b"Fine\nTAG"))
    world.pass_time(1)
    assert [turn.outcome for turn in turns] == [Outcome.BAD_TEXT] * len(bad) + [Outcome.BAD_AMOUNT]
    world.do("B", "found_clan", "Others", "w0lf", RED)
    assert (world["B"].clan, "looks like that tag" in last_info(world, "B")) == (0, True)


def test_one_who_was_removed_while_offline_learns_of_it(world):
    world.players["C"].quit()
    world.settle()
    world.do("A", "ask_clan")
    assert [each.online for each in world.players["A"].view.clan.members] == [True, False]
    world.do("A", "remove_from_clan", "player-C")
    world.log_in_again("C")
    world.do("C", "say", "hi")
    world.do("C", "say", "hi")
    assert (world["C"].clan, world.players["A"].heard(Chat)[-1].tag) == (0, None)


def test_a_member_keeps_their_tag_over_a_border_with_no_read_of_the_roster(world):
    world.requests.clear()
    world.play("ww", "C")
    world.play("sww", "C")
    world.do("C", "say", "hi")
    assert world.game_of("C") is world.game_of("A")
    assert world.players["B"].heard(Chat)[-1].tag == "WOLF"
    assert "read_groups" not in {request.name for request, _ in world.requests}


@pytest.mark.parametrize("ticks", range(4))
def test_one_who_crosses_as_they_join_is_told_of_their_clan(town, ticks):
    world = town("A|. .|B")
    world.do("B", "found_clan", "Rust", "RST", RED)
    world.do("B", "invite_to_clan", "player-A")
    player = world.players["A"]
    player.send(player.client.join_clan("player-B"))
    world.run(ticks * TICK_MS)
    world.play("e")
    assert (world["A"].clan, player.view.clan.name) == (1, "Rust")


def test_a_member_whose_shard_dies_still_learns_of_a_change(world):
    world.when(
        lambda request, _: request.name == "use_group",
        lambda: world.timeline.at(0, lambda: world.restart("shard-2")),
    )
    world.do("A", "remove_from_clan", "player-C")
    world.play(".", "C")
    assert (world["C"].clan, world.players["C"].view.clan) == (0, Clan())


def test_the_clans_channel_reaches_its_members_and_the_worlds_everybody(world):
    assert world.do("B", "tell_clan", "hi") == Outcome.NO_CLAN
    world.do("A", "tell_clan", "ours")
    world.do("C", "tell_world", "all")
    ours, everybodys = ("clan", "player-A", "ours"), ("world", "player-C", "all")
    assert [lines(world, name) for name in "ABC"] == [[ours, everybodys], [everybodys], [ours, everybodys]]
    assert world.players["B"].heard(Chat)[0].tag == "WOLF"


def test_mutes_ignores_and_reports_cover_both_channels(world):
    world.do("A", "tell_clan", "rude")
    world.do("A", "tell_world", "ruder")
    for name in "BC":
        world.do(name, "report", "player-A", "abuse")
        world.do(name, "ignore", "player-A")
    reports = map(json.loads, world.call(moderation.read_reports(NAME, 10)))
    assert [each["lines"] for each in reports] == [["ruder"], ["rude", "ruder"]]
    for action in (("tell_clan", "more"), ("tell_world", "more"), ("invite_to_clan", "player-B")):
        assert world.do("A", *action) == DONE
    assert [len(world.players[name].heard(Chat | ClanInvitation)) for name in "BC"] == [1, 3]
    world.put_in_inbox("0,0", 1, PlayerMessage(mute=Mute(number=1, until_s=FOR_EVER_S)).encode())
    world.settle()
    for action in (("tell_clan", "more"), ("tell_world", "more"), ("found_clan", "Rude", "RUDE", RED)):
        assert world.do("A", *action) == Outcome.MUTED


def test_the_world_channel_has_a_limit_for_each_player_and_one_for_all(town):
    world, tries = town("AB|CD"), WORLD_CHAT_RATE.burst + 1
    sent = [
        player.send(*(player.client.tell_world("spam") for _ in range(tries)))
        for player in world.players.values()
    ]
    world.settle()
    assert [[turn.outcome for turn in turns].count(Outcome.TOO_OFTEN) for turns in sent] == [1] * 4
    (heard,) = {len(lines(world, name)) for name in "ABCD"}
    told = [each.text for player in world.players.values() for each in player.heard(Info)]
    assert heard in (WORLD_CHAT_BURST, WORLD_CHAT_BURST + 1)
    assert heard + sum("busy" in text for text in told) == 4 * WORLD_CHAT_RATE.burst


def test_the_first_releases_clients_get_no_chat_notice_with_a_channel_that_they_lack(world):
    world.do("A", "tell_clan", "ours")
    world.do("A", "tell_world", "all")
    assert [type(line) for line in world.players["C"].heard(Chat)] == [ChannelChat] * 2
    assert msgpack.unpackb(encode_notice(world.players["C"].heard(Chat)[0]))["type"] != Chat.type


def test_an_operator_renames_a_clan_and_frees_its_old_name(world):
    with pytest.raises(CommandError, match="in no clan"):
        rename_clan(world, "player-B", "Sheep", "BAA")
    with pytest.raises(CommandError, match="a tag is"):
        rename_clan(world, "player-C", "Sheep", "B")
    assert rename_clan(world, "player-C", "Sheep", "BAA") == "Iron Wolves"
    world.do("B", "found_clan", "Iron Wolves", "WOLF", 0)
    clans = [world.players[name].view.clan for name in "AB"]
    assert [(each.name, each.tag, each.colour) for each in clans] == [
        ("Sheep", "BAA", RED),
        ("Iron Wolves", "WOLF", 0),
    ]
