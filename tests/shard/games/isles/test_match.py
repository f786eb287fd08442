"""Seats, turns, votes and the lobby, through the real protocol."""

import pytest

from protocol import isles
from protocol.isles import Outcome
from shard.games.isles.records import MatchStatus, Slot
from shard.games.isles.seats import next_turn_s
from tests.support.simulated_isles import CONTENT, RACE, SimulatedIsles


@pytest.fixture
def world(shared_redis):
    world = SimulatedIsles(shared_redis)
    yield world
    assert world.problems() == []


def test_a_friend_follows_the_link_and_computers_take_the_other_seats(world):
    ada, bo = world.match("Ada", "Bo", seats=4, start=False)
    ada.do(isles.SetComputer(seat=3, race=CONTENT.playable[5]))
    assert [seat.name for seat in bo.view.match.seats] == ["Ada", "Bo", None, "Computer 4"]
    assert bo.view.board is None
    assert bo.ask(isles.Start()) == (Outcome.FOREIGN, "Only the host can do that.")
    assert ada.ask(isles.SetComputer(seat=1))[0] == Outcome.ILLEGAL
    assert bo.ask(isles.Sit(race="zombie"))[0] == Outcome.ILLEGAL

    ada.do(isles.Start())

    seats = bo.view.match.seats
    assert [(seat.is_computer, seat.is_ready) for seat in seats] == [(False, False)] * 2 + [(True, True)] * 2
    assert seats[3].race == CONTENT.playable[5]
    assert [player.view.board for player in (ada, bo)] == [world.true_board(0), world.true_board(1)]


def test_a_turn_ends_when_everyone_is_ready_or_at_its_deadline(world):
    ada, bo = world.match("Ada", "Bo", turn_s=20)
    ada.end_turn()
    assert bo.view.match.turn == 1
    bo.end_turn()
    assert (ada.view.match.turn, ada.view.board.turn, ada.view.match.seconds_left) == (2, 2, 20)
    world.run(18_000)
    assert ada.view.match.turn == 2
    world.run(2_500)
    assert ada.view.match.turn == 3


@pytest.mark.parametrize(
    ("votes", "expected"),
    [
        ((600, None), 60),
        ((600, 300), 300),
        ((600, 300, None), 300),
        ((600, None, None), 60),
        ((600, 600, None, None), 60),
        ((10, 30, None), 60),
        ((10, 30, 20), 30),
        ((10, 10, 600), 60),
    ],
)
def test_a_majority_lengthens_turns_and_only_everyone_shortens_them(votes, expected):
    people = [Slot(account=number, name="person", vote_s=vote) for number, vote in enumerate(votes, 1)]
    voteless = [
        Slot(name="computer"),
        Slot(account=8, name="out", is_out=True),
        Slot(account=9, name="away", missed_turns=3),
    ]
    status = MatchStatus(
        id="", title="", settings=isles.Settings(), seed=b"", chairs=people + voteless, turn_s=60
    )
    assert next_turn_s(status) == expected


def test_a_vote_takes_effect_with_the_next_turn(world):
    ada, bo = world.match("Ada", "Bo")
    for player in (ada, bo):
        player.do(isles.Vote(turn_s=3600))
    assert (ada.view.match.turn_s, ada.view.match.next_turn_s) == (60, 3600)
    assert ada.view.match.seconds_left <= 60
    ada.end_turn()
    bo.end_turn()
    assert (ada.view.match.turn_s, ada.view.match.seconds_left) == (3600, 3600)
    assert [seat.vote_s for seat in ada.view.match.seats] == [None, None]


def test_a_computer_stands_in_after_three_missed_turns_until_the_owner_returns(world):
    ada, bo = world.match("Ada", "Bo", turn_s=10, undead=False)
    bo.quit()
    for turn in (1, 2, 3):
        assert not ada.view.match.seats[1].has_stand_in
        ada.end_turn()
        world.run_until(lambda turn=turn: ada.view.match.turn > turn, 12_000)
    assert ada.view.match.seats[1].has_stand_in
    idle = [army for army in world.true_board(1).armies if army.owner == 1]
    for _ in range(3):
        ada.end_turn()
    assert ada.view.match.turn == 7
    assert len([army for army in world.true_board(1).armies if army.owner == 1]) != len(idle)

    bo = world.come_back(bo)
    ada.end_turn()
    assert (bo.view.match.turn, ada.view.match.seats[1].has_stand_in) == (7, False)


def test_orders_can_be_changed_until_the_turn_ends(world):
    ada, bo = world.match("Ada", "Bo")
    before = ada.view.plan
    order = ada.give("recruit")
    assert [each.order for each in ada.view.plan.given] == world.stored().status.slots[0].orders == [order]
    ada.end_turn()
    ada.do(isles.Undo(turn=1, order=order))
    assert ada.view.plan == before
    assert ada.ask(isles.Undo(turn=1, order=order)) == (Outcome.ILLEGAL, "You have not given that order.")
    bo.end_turn()
    assert ada.ask(isles.Give(turn=1, order=order)) == (Outcome.LATE, "Turn 1 has ended.")
    assert ada.ask(isles.Give(turn=3, order=order)) == (Outcome.ILLEGAL, "This is turn 2.")


def test_a_foreign_or_illegal_order_is_refused_with_its_reason(world):
    ada, bo = world.match("Ada", "Bo", fog=False)
    onlooker = world.join("Cy")
    onlooker.do(isles.Open(match=ada.view.match.id))
    theirs = isles.Give(turn=1, order=ada.offer("move"))

    assert bo.ask(theirs)[0] == Outcome.FOREIGN
    assert onlooker.ask(theirs) == (Outcome.FOREIGN, "You have no seat in this match.")
    assert onlooker.ask(isles.Sit(race=RACE)) == (Outcome.LATE, "This match has started.")
    assert onlooker.view.board is None
    outcome, reason = ada.ask(isles.Give(turn=1, order=isles.Order(kind="move", army=2**31 - 1)))
    assert (outcome, len(reason) > 10) == (Outcome.ILLEGAL, True)
    assert [slot.orders for slot in world.stored().status.slots] == [[], []]


def test_resigning_ends_a_match_and_the_lobby_says_how(world):
    ada, bo = world.match("Ada", "Bo")
    assert [(card.is_your_turn, card.waiting_for) for card in bo.view.lobby.mine] == [(True, ["Ada", "Bo"])]
    bo.do(isles.Open())
    ada.end_turn()
    world.run(300)
    assert [(card.is_your_turn, card.waiting_for) for card in bo.view.lobby.mine] == [(True, ["Bo"])]

    ada.do(isles.Resign())
    world.run(300)

    assert (ada.view.match.state, ada.view.board.ending.winner) == ("over", 1)
    assert [player.view.lobby.mine[0].result for player in (ada, bo)] == ["lost", "won"]
    assert ada.ask(isles.Ready(turn=1)) == (Outcome.LATE, "This match is over.")
    assert not world.redis.keys("*:alarms")


def test_a_listed_match_shows_until_it_is_full_and_a_host_can_call_it_off(world):
    (ada,) = world.match("Ada", start=False, listed=True)
    world.match("Hermit", start=False)
    bo = world.join("Bo")
    world.run(300)
    (card,) = bo.view.lobby.listed
    bo.do(isles.Open(match=card.id))
    bo.do(isles.Sit(race=RACE))
    world.run(300)
    assert (bo.view.lobby.listed, len(bo.view.lobby.mine)) == ([], 1)

    ada.do(isles.Resign())
    world.run(1000)

    assert (bo.view.match, bo.view.message, bo.view.lobby.mine) == (
        None,
        "That match has been called off.",
        [],
    )


def test_a_link_to_no_match_leads_back_to_the_lobby_and_stores_nothing_for_long(world):
    ada = world.join("Ada")
    ada.do(isles.Open(match="a" * 16))
    assert ada.view.match is None
    assert "no such match" in ada.view.message
    world.run(6000)
    assert [world.redis.ttl(key) > 0 for key in world.redis.keys("*aaaaaaaa*")] == [True]


def test_chat_is_kept_stays_text_and_is_limited(world):
    ada, bo = world.match("Ada", "Bo")
    ada.do(isles.Say(text="<b>{0}</b>"))
    assert ada.ask(isles.Say(text="\x1b[2J"))[0] == Outcome.MALFORMED
    flood = [ada.send(isles.Say(text="again")) for _ in range(12)]
    world.run(600)
    assert Outcome.TOO_OFTEN in [turn.outcome for turn in flood]
    bo.quit()
    chat = list(world.come_back(bo).view.chat)
    assert chat == list(ada.view.chat)
    assert chat[0] == isles.Line(name="Ada", text="<b>{0}</b>")


def test_an_account_sits_in_a_limited_number_of_matches(world, monkeypatch):
    monkeypatch.setattr("shard.games.isles.validation.MAX_MATCHES", 2)
    ada, hosting = world.join("Ada"), isles.Host(title="More", race=RACE)
    ada.do(hosting)
    ada.do(hosting)
    assert ada.ask(hosting)[0] == Outcome.ILLEGAL
    ada.do(isles.Resign())
    world.run(1000)
    ada.do(hosting)
