"""Invitation codes, party members' statuses, and who is online, with the players on different shards."""

import pytest

from protocol.greed import Outcome
from protocol.greed.notices import Companion, Companions, Info, OnlinePlayer
from shard.games.greed import limits
from shard.games.greed.rules import invitations, online
from store.accounts.bots import enrol_bot
from tests.support.simulated_world import BORDER, Prop

APART = "A" + "." * 30 + "|" + "." * 30
HOME = (40, 40)


def last_info(world, name):
    return world.players[name].heard(Info)[-1].text


def band_together(world, host, *guests):
    for guest in guests:
        world.do(host, "invite", f"player-{guest}")
        world.do(guest, "join_party", f"player-{host}")


def accept(world, host, guest):
    world.do(host, "make_invitation")
    code = world.players[host].view.invitation_code.code
    assert world.do(guest, "accept_invitation", code.upper().replace("-", " ")) == Outcome.DONE
    world.settle()
    return code


def steps_between(world, one, other):
    return sum(abs(a - b) for a, b in zip(world.at(one), world.at(other), strict=True))


def requests_in_two_rounds(world):
    world.requests.clear()
    world.run(2 * limits.COMPANIONS_MS)
    return [request.name for request, _ in world.requests]


def test_a_code_takes_a_newcomer_to_a_friend_on_another_shard_once(town):
    world = town(f"{APART}Bt..............C", t=Prop("teleporter"))
    world.land._villages = [HOME, (BORDER + 200, 100)]
    code = accept(world, "B", "A")
    assert steps_between(world, "A", "B") == 1
    assert (world.players["A"].view.party, world.players["A"].view.party_leader) == (
        ["player-A", "player-B"],
        "player-B",
    )
    world.do("C", "accept_invitation", code)
    assert (world["C"].party, "used or out of date" in last_info(world, "C")) == (0, True)
    place = world.at("A")
    accept(world, "C", "A")
    assert (world.at("A"), world["A"].party) == (place, world["C"].party)
    world.assert_views_match_store()


def test_an_invited_newcomer_can_teleport_back_to_their_first_village(town):
    world = town(f"{APART}Bt", t=Prop("teleporter"))
    world.land._villages = [(BORDER - 40, 100), (BORDER + 40, 100)]
    accept(world, "B", "A")
    game = world.game_of("A")
    game.core.move_mech(1, world.at("t")[0] + 1, world.at("t")[1])
    world.play("w")
    assert world.players["A"].view.dialogue.places == [(BORDER - 40, 100)]


def test_a_code_moves_no_veteran(town, monkeypatch):
    world = town(f"{APART}B")
    monkeypatch.setattr(invitations.limits, "MAX_NEWCOMER_LEVEL", 1)
    world.game_of("A").api.award(1, world.content.rules.level_xp[1])
    place = world.at("A")
    accept(world, "B", "A")
    assert (world.at("A"), world["A"].party) == (place, 1)
    assert "teleporter" in last_info(world, "A")


def test_a_code_takes_nobody_behind_a_gate(town):
    world = town(f"{APART}B")
    place = world.at("B")
    world.land.locate = lambda key, x, y: (place[0] - 3, place[1]) if key == "gate" else None
    accept(world, "B", "A")
    assert world.at("A") == HOME


@pytest.mark.parametrize("shard", ["shard-1", "shard-2"])
def test_a_newcomer_arrives_though_a_shard_dies_as_the_code_is_used(town, shard):
    world = town(f"{APART}B")
    world.when(
        lambda request, _: request.name == "accept_invitation_code",
        lambda: world.timeline.at(0, lambda: world.restart(shard)),
    )
    accept(world, "B", "A")
    world.run_until(lambda: world.players["A"].place[0] > BORDER, 10_000)
    world.settle()
    assert (steps_between(world, "A", "B"), world["A"].party, world["B"].party) == (1, 1, 1)


def test_only_the_leader_removes_a_member_and_the_lead_passes_on(town):
    world = town("AB|CD")
    band_together(world, "C", "A", "B", "D")
    world.do("A", "remove_from_party", "player-B")
    assert "Only the party's leader" in last_info(world, "A")
    world.do("C", "remove_from_party", "player-B")
    assert (world["B"].party, last_info(world, "B")) == (0, "player-C has removed you from the party.")
    assert world.do("B", "remove_from_party", "player-A") == Outcome.NO_PARTY
    world.do("C", "leave_party")
    assert [world.players[name].view.party_leader for name in "ABCD"] == ["player-A", None, None, "player-A"]


def test_members_see_each_others_place_health_and_absence(town):
    world = town(f"{APART}BC")
    band_together(world, "A", "B", "C")
    world.play("s", "B")
    world.players["C"].quit()
    requests_in_two_rounds(world)
    saved = world["B"]
    assert world.players["A"].view.companions == [
        Companion("player-B", True, world.at("B"), 1, saved.hp, saved.max_hp),
        Companion("player-C"),
    ]
    assert world.players["B"].view.companions[0].place == world.at("A")
    told = len(world.players["A"].heard(Companions))
    assert requests_in_two_rounds(world).count("exchange_statuses") == 4
    assert len(world.players["A"].heard(Companions)) == told


def test_a_party_on_one_shard_asks_nothing_of_the_store_and_is_not_lost_at_a_border(town):
    world = town("BA|.. ..|.C")
    band_together(world, "A", "B")
    assert "exchange_statuses" not in requests_in_two_rounds(world)
    world.play("e")
    requests_in_two_rounds(world)
    assert world.players["B"].view.companions[0].place == world.at("A")
    assert all(each.members[0].place for name in "AB" for each in world.players[name].heard(Companions))
    assert world.players["C"].heard(Companions) == []


def test_a_teleporter_offers_the_village_nearest_to_a_member(town):
    world = town(f"t{APART}B", t=Prop("teleporter"))
    theirs = (BORDER + 50, 100)
    world.land._villages = [(BORDER - 50, 100), theirs]
    band_together(world, "A", "B")
    requests_in_two_rounds(world)
    world.play("w")
    assert world.players["A"].view.dialogue.choices == [f"{world.land.place_name(*theirs)}, near player-B"]
    world.do("A", "answer", 0)
    assert world.at("A") == theirs


def test_the_list_of_who_is_online_follows_logins_and_is_bounded(town, monkeypatch):
    world = town("AB|C")
    world.do("C", "found_clan", "Rust", "RST", 0)
    world.call(enrol_bot(world.players["A"].client.token))
    world.players["B"].quit()
    requests_in_two_rounds(world)
    for _ in range(2):
        world.do("A", "ask_online")
    listed = world.players["A"].view.online
    assert (listed.players, listed.total) == (
        [OnlinePlayer("player-C", 1, "RST"), OnlinePlayer("player-A", 1, is_bot=True)],
        2,
    )
    assert [request.name for request, _ in world.requests].count("list_online") == 1
    monkeypatch.setattr(online, "ONLINE_ROWS", 1)
    world.log_in_again("B")
    requests_in_two_rounds(world)
    world.do("C", "ask_online")
    listed = world.players["C"].view.online
    assert (listed.players, listed.total) == ([OnlinePlayer("player-B", 1)], 3)
