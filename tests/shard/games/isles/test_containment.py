"""A rule that raises costs its own request or match, and wrong bytes cost only what they are part of."""

import pytest

from protocol import isles
from protocol.isles import Outcome
from shard.budget import Budget
from shard.games.isles import match, rules, seats
from shard.games.isles.game import Isles
from shard.games.isles.match import IslesMatch
from shard.games.isles.records import CHAT, STATUS, WORLD, MatchStatus, StoredCard
from shard.rate_limits import RateLimiter
from shard.rooms.commands import CommandRunner
from shard.rooms.containment import FAULT, QUARANTINED
from shard.rooms.records import HEAD, RoomMessage
from shard.rooms.room import Room
from shard.rooms.server import NOT_SHOWN
from store.world.commits import Checkpoint
from tests.support.planted_bugs import PLANTED, bug_at_return, plant
from tests.support.simulated_isles import RACE, SimulatedIsles
from tests.support.simulated_rooms import TICK_MS


@pytest.fixture
def world(shared_redis, monkeypatch):
    monkeypatch.setattr(RateLimiter, "take", lambda *_: True)
    monkeypatch.setattr(Budget, "must_wait", lambda *_: False)
    return SimulatedIsles(shared_redis)


def parts_of(world, match_id):
    (parts,) = (parts for zone, _, parts in world.reader.zones() if zone == f"match-{match_id}")
    return {part: parts.get(part) for part in (STATUS, CHAT, WORLD)}


def in_memory(world):
    matches = [room.match for room in world.games[-1].rooms.values() if room.match]
    return [
        (each.status.encode(), each.chat.encode(), each.world and each.world.encode()) for each in matches
    ]


def fail_at_many_steps(world, player, request):
    """Repeat a request with a bug ever later in it, until it gets through. Returns how often it failed."""
    guard, before, view = world.games[-1].guard, in_memory(world), player.view.match
    for failures in range(1000):
        number = failures + failures**4 // 2000
        with bug_at_return(number, lambda: guard.current and guard.current.kind.startswith("request")) as hit:
            outcome, reason = player.ask(request)
        if not hit:
            assert outcome == Outcome.DONE, reason
            world.run(3 * TICK_MS)
            return failures
        assert (outcome, reason) == (Outcome.FAILED, FAULT), hit
        assert (in_memory(world), player.view.match) == (before, view), hit
    raise AssertionError("the request never got through")


def test_each_request_fails_whole_wherever_the_bug_is(world, rule_failures):
    ada, bo = world.join("Ada"), world.join("Bo")
    settings = isles.Settings(size="small", seats=3, turn_s=3600)
    steps = [
        (ada, lambda: isles.Host(title="A match", race=RACE, settings=settings)),
        (bo, lambda: isles.Open(match=ada.view.match.id)),
        (bo, lambda: isles.Sit(race=RACE)),
        (ada, isles.Start),
        (ada, lambda: isles.Say(text="Hello")),
        (ada, lambda: isles.Give(turn=1, order=ada.offer("harvest"))),
        (bo, isles.Resign),
    ]
    for player, request in steps:
        assert fail_at_many_steps(world, player, request()) > 3
    stored = world.stored()
    assert ([line.text for line in stored.chat.lines], len(stored.status.slots[0].orders)) == (["Hello"], 1)
    assert ([stored.world.is_out(seat) for seat in range(3)], world.problems()) == (
        [False, True, False],
        [],
    )


def test_a_failed_request_keeps_what_others_did_in_the_same_tick(world, monkeypatch, rule_failures):
    players = ada, bo, cy = world.match("Ada", "Bo", "Cy", seats=4)
    plant(monkeypatch, rules, "resign", when=lambda _, __, seat: seat == 1, after=True)
    turns = [ada.send(isles.Resign()), bo.send(isles.Resign()), cy.send(isles.Say(text="Oh"))]
    world.run(5 * TICK_MS)
    assert [turn.outcome for turn in turns] == [Outcome.DONE, Outcome.FAILED, Outcome.DONE]
    assert [world.stored().world.is_out(seat) for seat in range(3)] == [True, False, False]
    assert all([seat.is_out for seat in each.view.match.seats[:2]] == [True, False] for each in players)


@pytest.mark.parametrize(
    ("owner", "name"),
    [(IslesMatch, "on_timer"), (match, "orders_for"), (rules, "resolve"), (rules.World, "encode")],
)
def test_a_match_whose_turn_fails_is_quarantined_as_it_was_before(
    world, monkeypatch, rule_failures, owner, name
):
    (ada,), (bo,) = world.match("Ada"), world.match("Bo")
    match_id = ada.view.match.id
    before = parts_of(world, match_id)
    with monkeypatch.context() as patch:
        plant(patch, owner, name, after=True)
        ada.end_turn()
        world.run(5 * TICK_MS)
    bo.end_turn()
    assert (bo.view.match.turn, len(world.games)) == (2, 1)
    assert (ada.view.match, ada.view.message, ada.view.lobby.mine) == (None, QUARANTINED, [])
    (item,) = world.reader.quarantined()
    assert (item.zone, PLANTED in item.reason) == (f"match-{match_id}", True)
    parts, _ = item.corrected_zone()
    assert (item.is_intact, parts[WORLD], MatchStatus.decode(parts[STATUS]).turn) == (True, before[WORLD], 1)
    assert [problem.kind for problem in world.problems()] == ["set_aside"]
    assert [record.getMessage() for record in rule_failures()] == [f"timer of match-{match_id} has failed"]


def test_a_fault_in_the_dispatcher_itself_costs_one_match(world, monkeypatch, rule_failures):
    (ada,), (bo,) = world.match("Ada"), world.match("Bo")
    plant(
        monkeypatch,
        CommandRunner,
        "_run_next",
        when=lambda _, viewer, __: viewer.member.name == "Ada" and viewer.room.match,
    )
    assert ada.ask(isles.Say(text="Hello")) == (Outcome.ILLEGAL, "Open a match first.")
    bo.end_turn()
    assert (bo.view.match.turn, [problem.kind for problem in world.problems()]) == (2, ["set_aside"])


def test_a_match_that_cannot_be_saved_confirms_nothing(world, monkeypatch, rule_failures):
    (ada,) = world.match("Ada")
    plant(monkeypatch, MatchStatus, "encode")
    assert ada.ask(isles.Vote(turn_s=20)) == (Outcome.ILLEGAL, "Open a match first.")
    assert [problem.kind for problem in world.problems()] == ["set_aside"]


def test_a_view_that_fails_is_left_out_and_its_player_can_still_act(world, monkeypatch, rule_failures):
    ada, bo = world.match("Ada", "Bo")
    plant(monkeypatch, rules, "plan", when=lambda _, __, seat, ___: seat == 0)
    for player in (ada, bo):
        player.end_turn()
    assert (ada.view.board.turn, bo.view.plan.turn) == (2, 2)
    assert NOT_SHOWN.text.encode() in ada.received
    ada.do(isles.Resign())
    assert world.problems() == []


@pytest.mark.parametrize(("owner", "name"), [(seats, "card_of"), (StoredCard, "view")])
def test_a_card_that_fails_is_left_out_of_the_lobby(world, monkeypatch, rule_failures, owner, name):
    plant(monkeypatch, owner, name, when=lambda shown, *_: "Ada" in repr(shown))
    world.match("Ada", start=False, listed=True)
    world.match("Bo", start=False, listed=True)
    cy = world.join("Cy")
    world.run(5 * TICK_MS)
    assert [card.names for card in cy.view.lobby.listed] == [["Bo"]]


def test_a_member_whose_arrival_fails_is_sent_to_the_lobby(world, monkeypatch, rule_failures):
    plant(monkeypatch, Isles, "create", after=True)
    (ada,) = world.match("Ada", start=False)
    world.run(5 * TICK_MS)
    assert (ada.view.match, ada.view.message, world.problems()) == (None, FAULT, [])


def test_a_logout_that_fails_is_tried_again(world, monkeypatch, rule_failures):
    ada = world.join("Ada")
    with monkeypatch.context() as patch:
        plant(patch, RoomMessage, "encode")
        ada.quit()
        world.run(5 * TICK_MS)
    assert world.reader.locations()[1].record is None
    world.run(15 * TICK_MS)
    assert (world.reader.locations()[1].record is not None, world.problems()) == (True, [])


def with_a_third_slot(checkpoint):
    status = MatchStatus.decode(checkpoint.parts[STATUS])
    status.slots.append(status.slots[-1])
    return Checkpoint(HEAD, checkpoint.parts | {STATUS: status.encode()})


@pytest.mark.parametrize("spoil", [lambda saved: Checkpoint(b"\x03", saved.parts), with_a_third_slot])
def test_a_match_with_wrong_bytes_is_quarantined_alone(world, monkeypatch, spoil):
    (ada,), (bo,) = world.match("Ada"), world.match("Bo")
    match_id, take_checkpoint = ada.view.match.id, Room.take_checkpoint
    with monkeypatch.context() as patch:
        patch.setattr(
            Room, "take_checkpoint", lambda *given: (made := take_checkpoint(*given)) and spoil(made)
        )
        ada.ask(isles.Vote(turn_s=20))
        world.servers.processes["shard-1"].kill()
    assert [problem.kind for problem in world.problems()] == ["unreadable"]
    world.servers.start("shard-1")
    bo.end_turn()
    assert (bo.view.match.turn, ada.view.match) == (2, None)
    assert [item.zone for item in world.reader.quarantined()] == [f"match-{match_id}"]
    assert [problem.kind for problem in world.problems()] == ["set_aside"]
