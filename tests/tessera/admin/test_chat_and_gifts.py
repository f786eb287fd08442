"""Mutes, announcements, gifts, and the log of them."""

import json
from random import Random
from types import SimpleNamespace

import pytest

from protocol import isles
from protocol.common.cli import CommandError
from protocol.greed import Outcome
from protocol.greed.limits import MAX_CARRIED, MAX_CREDITS
from protocol.greed.notices import Chat, Info
from shard.admin import admin_log
from shard.games.greed.messages import Mute, PlayerMessage
from shard.rooms.records import RoomMessage
from store.accounts import admin_actions
from store.client.connections import BlockingConnection
from store.errors import Unavailable
from store.world.identity import create
from tests.support.simulated_isles import RACE


def told(player):
    """All but the quest that greets a newcomer."""
    return [line.text for line in player.heard(Info) if line.text != "Will you do Hunt?"]


def test_a_mute_covers_all_chat_outlasts_a_login_and_a_shard_and_then_ends(greed, admin):
    world = greed("A|B")
    world.do("A", "invite", "player-B")
    world.do("B", "join_party", "player-A")
    until = admin("mute", "PLAYER-a", "1h").removeprefix("PLAYER-a is muted ")
    assert told(world.players["A"])[-1] == f"An operator has muted you {until}."

    world.players["A"].quit()
    world.settle()
    world.restart("shard-1")
    world.log_in_again("A")
    attempts = [("say", "hi"), ("tell_party", "hi"), ("whisper", "player-B", "hi")]
    assert [world.do("A", *each) for each in attempts] == [Outcome.MUTED] * 3
    assert (world.players["B"].heard(Chat), world.do("B", "say", "hi")) == ([], Outcome.DONE)
    world.pass_time(3600)
    assert world.do("A", "say", "hi") == Outcome.DONE


def test_a_mute_waits_for_an_offline_player_and_a_late_one_cannot_undo_an_unmute(greed, admin):
    world = greed("A")
    world.players["A"].quit()
    world.settle()
    assert admin("mute", "player-A") == "player-A is muted until further notice"
    world.log_in_again("A")
    assert world.do("A", "say", "hi") == Outcome.MUTED
    admin("unmute", "player-A")
    late = PlayerMessage(mute=Mute(number=1, until_s=admin_actions.FOR_EVER_S)).encode()
    world.call(admin_actions.post_once("greed", 1, admin_actions.AdminAction(*["late"] * 4), late, late))
    world.settle()
    assert (told(world.players["A"])[-1], world.do("A", "say", "hi")) == ("You can chat again.", Outcome.DONE)


def test_a_mute_holds_in_isles_from_match_to_match(islands, admin):
    ada, bo = islands.match("Ada", "Bo", start=False)
    ada.send(isles.Open(match=None))
    admin("mute", "Ada")
    assert list(ada.view.info) == ["An operator has muted you until further notice."]
    ada.quit()
    ada = islands.come_back(ada)
    ada.do(isles.Host(title="Something rude", race=next(iter(ada.view.catalog.races)).key))
    islands.run_until(lambda: ada.view.match)
    assert ada.view.match.title == "Ada's match"
    ada.do(isles.Open(match=bo.view.match.id))
    assert ada.ask(isles.Say(text="hi"))[0] == isles.Outcome.MUTED
    admin("unmute", "Ada")
    ada.do(isles.Say(text="sorry"))
    assert [line.text for line in bo.view.chat] == ["sorry"]
    assert islands.problems() == []


def test_an_announcement_reaches_each_player_once_even_as_they_cross_a_border(greed, admin):
    world = greed("A|. .|B")
    for round_ in range(6):
        world.players["A"].press("ew")
        world.run(70 * round_)
        admin("announce", f" Back at {round_} ")
        world.settle()
    for player in world.players.values():
        assert told(player) == [f"Announcement: Back at {round_}" for round_ in range(6)]
    assert admin("announce", "Bye") == "Announced, with 2 players online"


def test_an_announcement_reaches_the_lobby_a_match_and_those_between(islands, admin):
    (ada,), bo, cy = islands.match("Ada"), islands.join("Bo"), islands.join("Cy")
    cy.send(isles.Host(title="Mine", race=RACE, settings=isles.Settings()))
    islands.run(100)
    islands.servers.database.execute(
        admin_actions.broadcast(
            admin_actions.AdminAction(*"abcd"), {"isles": RoomMessage(type="info", text="Hi").encode()}
        ),
        0,
    )
    islands.run(1500)
    assert [list(player.view.info) for player in (ada, bo, cy)] == [["Hi"]] * 3


def test_a_gift_goes_through_the_ledger_online_or_offline(greed, admin):
    world = greed("A|B.")
    (guard,), (x, y) = world.give("B", "tank/rifle"), world.at("B")
    world.do("B", "deploy", guard, x + 1, y)
    world.players["B"].quit()
    world.settle()
    before = world.audit().counts
    for name in ("player-A", "player-B"):
        printed = admin("grant", name, "--credits", 50, "--item", "KIT", "--count", 2)
        assert printed == f"{name} has been given 2x kit, 50 credits"
        admin("grant", name, "--unit", "tank/rifle", "--level", 3)
    after = world.audit()
    assert after.problems == []
    assert [after.counts[each] - before[each] for each in ("credits", "items", "units")] == [100, 4, 2]
    assert world.reader.locations()[2].record is not None

    world.log_in_again("B")
    world.settle()
    for player in world.players.values():
        things = sorted((each.item or each.base, each.level) for each in player.things)
        assert (player.view.me.credits, things) == (1050, [("kit", 0), ("kit", 0), ("tank", 3)])
    assert [each.id for each in world.players["B"].view.army] == [guard]
    assert told(world.players["A"])[0] == "An operator has given you 2x kit, 50 credits."


@pytest.mark.parametrize("moment", ["poll", "commit"])
def test_a_gift_is_given_once_though_a_reply_is_lost_and_the_shard_dies(greed, admin, monkeypatch, moment):
    world, attempt, lost = greed("A"), BlockingConnection.attempt, []

    def lose_a_reply(connection, request):
        reply = attempt(connection, request)
        if request.name != "post_once" or lost:
            return reply
        lost.append(request)
        world.when(
            lambda sent, reply: sent.name == moment and (b"given" in sent.argument or "gift" in repr(reply)),
            lambda: world.restart("shard-1"),
        )
        return Unavailable("the connection broke")

    monkeypatch.setattr(BlockingConnection, "attempt", lose_a_reply)
    admin("grant", "player-A", "--credits", 7)
    world.settle()
    assert (world["A"].credits, world.incarnations()) == (1007, {"shard-1": "2"})


def test_what_makes_no_sense_is_refused_and_changes_nothing(greed, admin):
    world = greed("A")
    world.give("A", "kit")
    before = world.audit().counts
    for arguments, explanation in [
        (["grant", "nobody", "--credits", 1], "no player is called 'nobody'"),
        (["grant", "player-A"], "say what to give"),
        (["grant", "player-A", "--credits", 5, "--item", "kitt"], "no item 'kitt'; did you mean kit"),
        (["grant", "player-A", "--unit", "tank/zzz"], "no turret 'zzz'; the turrets are fist"),
        (["grant", "player-A", "--unit", "tank", "--level", 61], "highest level is 60"),
        (["grant", "player-A", "--item", "kit", "--count", MAX_CARRIED], "room for 999 more"),
        (["grant", "player-A", "--credits", MAX_CREDITS], "a purse holds at most"),
        (["grant", "player-A", "--item", "\udc80"], "no key of the content"),
        (["mute", "\udc80"], "no player is called"),
        (["mute", "player-A", "soon"], "no duration"),
        (["announce", " "], "is blank"),
        (["announce", "\x1b[2J"], "control character"),
        (["announce", "x" * 501], "may have 500"),
    ]:
        with pytest.raises(CommandError, match=explanation):
            admin(*arguments)
    world.settle()
    assert (world.audit().counts, told(world.players["A"])) == (before, [])


def test_the_log_is_capped_and_holds_no_secret_and_no_control_code(admin, connection, monkeypatch):
    admin.world = SimpleNamespace(run=lambda _: None)
    connection.call(create(Random(1).randbytes))
    monkeypatch.setattr(admin_log, "MAX_LOG_ENTRIES", 2)
    monkeypatch.setenv("SUDO_USER", "root-ada")
    for verb in ("first", "second", "third"):
        admin_log.record(connection, verb, name="\x1b[2J", new_password="hunter2")
    actions = json.loads(admin("log", "--json"))["actions"]
    assert [(each["user"], each["verb"]) for each in actions] == [
        ("root-ada", "second"),
        ("root-ada", "third"),
    ]
    assert admin("log", "--last", 1).endswith(r"  third name='\x1b[2J' new_password='(hidden)'")
