"""What one player can make GREED compute or store."""

import json

import msgpack

from protocol.greed import NAME, Kind, Outcome
from protocol.greed.limits import MAX_CARRIED
from protocol.greed.notices import Info
from protocol.limits import COMMAND_WINDOW
from store.accounts import moderation
from tests.support.greed.maps import Mech
from tests.support.simulated_world import TICK_MS, Prop

TANK = {"kind": Kind.UNIT, "base": "tank", "turret": "rifle", "level": 1}
VILLAGERS = dict.fromkeys("ABC", Mech(on="village"))


def give_carrier(world, name, cargo=MAX_CARRIED - 1):
    made = world.game_of(name).api.grant(world.ids[name], [(0, TANK), *[(1, TANK)] * cargo])
    world.run(2000)
    return made[0]["id"]


def notes_of(world):
    return msgpack.unpackb(world["A"].notes)


def test_whoever_floods_a_large_trade_waits_alone_and_loses_no_command(town):
    world = town("AB. C,.", **VILLAGERS)
    for name, partner in ("AB", "BA"):
        world.do(name, "trade", world.ids[partner])
    world.do("A", "offer", give_carrier(world, "A"))
    rude, bystander = world.players["A"], world.players["C"]
    rude.view.catalog = {**rude.view.catalog, "queued_commands": COMMAND_WINDOW}
    flood = rude.send(*(rude.client.offer_credits(credits) for credits in range(1, 31)))
    turns = bystander.press("." * 10)
    world.run(22 * TICK_MS)
    assert [turn.outcome for turn in turns] == [Outcome.WAITED] * 10
    assert 5 < sum(turn.outcome is not None for turn in flood) < 25
    world.settle(10_000)
    assert [turn.outcome for turn in flood] == [Outcome.DONE] * 30
    assert rude.view.trade.mine.credits == 30


def test_what_one_player_can_have_committed_is_limited_and_logging_in_again_does_not_help(town):
    world = town("A")
    carrier = give_carrier(world, "A", MAX_CARRIED - 2)
    (other,) = world.give("A", "tank/rifle")
    world.do("A", "load", carrier, other)
    world.requests.clear()
    for _ in range(5):
        player = world.log_in_again("A")
        player.send(*(player.client.load(carrier, other) for _ in range(60)))
        world.run(2000)
    seconds = 10
    committed = sum(len(each.argument + each.bulk) for each, _ in world.requests if each.name == "commit")
    assert 50_000 * seconds < committed < 240_000 * seconds


def test_ordinary_play_is_never_held_back(town):
    world = town("As", s=Prop("store"))
    world.give("A", *["kit"] * 100)
    player = world.players["A"]
    world.play("e")
    turns = player.send(*(player.client.sell(player.view.shop.id, kit) for kit in player.things[:30]))
    # Three at a time, which is all that a client may send.
    assert world.run_until(lambda: turns[-1].outcome) <= 11 * TICK_MS


def test_one_player_cannot_push_the_reports_of_others_out(town):
    world = town("AB")
    world.do("B", "report", "player-A", "Spam")
    clock, outcomes = world.game_of("A").clock, []
    for _ in range(27):
        clock.elapsed_ms += 30_000
        outcomes.append(world.do("A", "report", "player-B", "No"))
    assert outcomes == [Outcome.DONE] * 25 + [Outcome.TOO_OFTEN] * 2
    assert "25 reports in a week" in world.players["A"].heard(Info)[-1].text
    world.pass_time(7 * 86_400)
    assert world.do("A", "report", "player-B", "Again") == Outcome.DONE
    reasons = [json.loads(report)["reason"] for report in world.call(moderation.read_reports(NAME, 100))]
    assert reasons == ["Spam", *["No"] * 25, "Again"]


def test_the_notes_remember_only_the_latest_chests(town):
    world = town("Ac", c=Prop("chest"))
    world.game_of("A").api.set_notes(1, msgpack.packb({"opened": list(range(1, 3000))}))
    world.play("ee")
    assert len(notes_of(world)["opened"]) == 2048
    assert world.players["A"].heard(Info)[-1].text == "You have emptied the chest already."


def test_an_ignore_list_of_format_1_still_works(town):
    world = town("AB")
    world.game_of("A").api.set_notes(1, msgpack.packb({"ignored": ["someone", "p1ayer-b"]}))
    world.do("B", "say", "Unheard")
    world.do("A", "unignore", "PLAYER-B")
    world.do("B", "say", "Heard")
    assert [notice.text for notice in world.players["A"].client.notices if notice.type == "chat"] == ["Heard"]
    assert notes_of(world)["ignored"] == ["someone"]
