"""What one account can make Isles compute or store."""

from itertools import pairwise

import pytest

from protocol import isles
from protocol.isles import Order, Outcome
from protocol.limits import MAX_SERVER_FRAME_BYTES
from shard.games.isles import rules
from shard.games.isles.game import Isles
from shard.games.isles.records import STATUS, WORLD, MatchStatus
from shard.games.isles.rules.armies import create_army
from shard.games.isles.rules.dice import Dice
from shard.rooms.records import HEAD, RoomMessage
from shard.rooms.server import RoomServer
from store.world.commits import Message
from store.world.journals import SavedZone
from tests.support.simulated_isles import CONTENT, RACE, SimulatedIsles

DAY_S = 86_400
LARGEST = isles.Settings(seats=8, size="large", fog=False, turn_limit=1000)


@pytest.fixture
def world(shared_redis):
    world = SimulatedIsles(shared_redis)
    yield world
    assert world.problems() == []


def let_pass(world, seconds):
    shard = world.servers.processes["shard-1"]
    shard.unix_s = lambda earlier=shard.unix_s: earlier() + seconds
    world.run(600)


def open_room(world, player):
    return world.games[-1].rooms[f"match-{player.view.match.id}"]


def add_armies(board, seat, at, count, race="treeman"):
    dice = Dice(b"seed", f"seat {seat}")
    return [create_army(CONTENT, board, dice, seat, race, at).id for _ in range(count)]


def test_a_match_ends_when_its_last_person_resigns(world):
    ada, bo = world.match("Ada", "Bo", seats=4)
    ada.do(isles.Resign())
    assert bo.view.match.state == "playing"
    bo.do(isles.Resign())
    assert (bo.view.match.state, bo.view.match.turn) == ("over", 1)
    assert bo.view.board.ending.reason.startswith("No person was left in the match")
    assert [player.view.lobby.mine[0].result for player in (ada, bo)] == ["lost", "lost"]
    assert not world.redis.keys("*:alarms")


def test_a_match_ends_when_its_last_person_loses_their_last_castle(world):
    (ada,) = world.match("Ada", seats=4)
    board = open_room(world, ada).match.world
    for holding in (*board.castles_of(0), *(army for army in board.armies.values() if army.side == 0)):
        holding.side = 1
    ada.end_turn()
    assert (ada.view.match.state, ada.view.board.ending.winner) == ("over", 1)


def test_a_match_goes_with_the_account_of_its_last_person(world):
    (ada,) = world.match("Ada", seats=4)
    world.games[-1].deliver(open_room(world, ada).zone, [Message(1, RoomMessage(type="vacate").encode())])
    world.run(1000)
    assert (ada.view.match, world.redis.keys("*:alarms"), world.redis.keys("*:cards")) == (None, [], [])


def test_a_match_that_was_stored_with_computers_alone_ends_when_it_is_opened(world):
    world.match("Ada", seats=4)
    match = world.stored()
    rules.resign(CONTENT, match.world, 0)
    match.status.slots[0].is_out = True
    game = RoomServer(Isles(CONTENT), 100, bytes)
    parts = {STATUS: match.status.encode(), WORLD: match.world.encode()}
    game.open_zone("match-old", SavedZone(HEAD), parts)
    game.begin_tick(match.status.deadline_s - 30)
    status = MatchStatus.decode(game.step().changes.zones["match-old"].checkpoint.parts[STATUS])
    assert (status.state, status.turn) == ("over", 1)


@pytest.mark.parametrize("returns", [True, False])
def test_a_match_whose_people_are_all_away_pauses_for_a_week_and_then_ends(world, returns):
    (ada,) = world.match("Ada", size="large", undead=False)
    ada.quit()
    for _ in range(24):
        let_pass(world, 60)
    let_pass(world, 6 * DAY_S)
    assert (world.stored().status.state, world.stored().status.turn) == ("playing", 21)
    if returns:
        ada = world.come_back(ada)
        assert (ada.view.match.turn, ada.view.match.seconds_left) == (21, 60)
    let_pass(world, DAY_S)
    status = world.stored().status
    assert (status.state, status.turn) == (("playing", 22) if returns else ("over", 21))


def test_links_that_lead_nowhere_leave_few_keys_and_never_bar_your_own_matches(world):
    (ada,) = world.match("Ada")
    own = ada.view.match.id
    outcomes = [ada.ask(isles.Open(match=letter * 16))[0] for letter in "abcdefghijklmn"]
    assert outcomes == [Outcome.DONE] * 10 + [Outcome.TOO_OFTEN] * 4
    ada.do(isles.Open(match=own))
    let_pass(world, 60)
    ada.do(isles.Open(match="z" * 16))


def test_a_player_who_hurries_the_largest_match_waits_alone_and_loses_nothing(world):
    (rude,) = world.match("Rude", **LARGEST.model_dump())
    (ada,) = world.match("Ada")
    turns, waits_ms = [], []
    for _ in range(40):
        if all(turn.outcome for turn in turns):
            turns.append(rude.send(isles.Ready(turn=rude.view.match.turn)))
        started_ms = world.timeline.now_ms
        ada.ask(isles.Vote(turn_s=90))
        waits_ms.append(world.timeline.now_ms - started_ms)
    world.run_until(lambda: turns[-1].outcome)
    assert max(waits_ms) <= 150
    assert {turn.outcome for turn in turns} <= {Outcome.DONE, Outcome.LATE}
    assert 8 < rude.view.match.turn < 25


def test_orders_that_wait_for_their_budget_keep_their_order_and_their_turn(world):
    (ada,) = world.match("Ada", turn_s=10, undead=False)
    recruit = ada.offer("recruit")
    world.games[-1]._budget.charge(1, 10**6)
    requests = [kind(turn=1, order=recruit) for kind in (isles.Give, isles.Undo, isles.Give)]
    turns = [ada.send(request) for request in requests]
    world.run(5000)
    assert [turn.outcome for turn in turns] == [None] * 3
    world.run_until(lambda: ada.view.match.turn == 2, 30_000)
    assert [turn.outcome for turn in turns] == [Outcome.DONE] * 3
    assert sum(army.owner == 0 for army in ada.view.board.armies) == 2


def test_a_seat_recruits_no_more_than_64_armies():
    board = rules.new_world(CONTENT, LARGEST, 1, [RACE] * 8)
    board.players[0].purse = dict.fromkeys(board.players[0].purse, 10**6)
    board.castles_of(1)[0].side = 0
    first, second = (Order(kind="recruit", castle=castle.id) for castle in board.castles_of(0))
    add_armies(board, 0, first.castle, 62)
    assert rules.add_order(CONTENT, board, 0, [first], first) == [first]
    with pytest.raises(rules.IllegalOrder, match="64 armies at most"):
        rules.add_order(CONTENT, board, 0, [first], second)


def test_the_plan_of_the_most_armies_fits_a_frame():
    board = rules.new_world(CONTENT, LARGEST, 1, [RACE] * 8)
    home = board.castles_of(0)[0].id
    board.players[0].purse = dict.fromkeys(board.players[0].purse, 10**6)
    own = add_armies(board, 0, home, 63)
    for seat in (1, 2, 3):
        add_armies(board, seat, next(iter(board.roads[home])), 63)
    chain = [Order(kind="merge", army=army, target=target) for army, target in pairwise(own)]
    assert len(isles.encode(rules.plan(CONTENT, board, 0, chain))) < MAX_SERVER_FRAME_BYTES / 3


def test_only_the_last_20_finished_matches_of_an_account_are_stored_unless_another_has_them(world):
    ada, bo = world.match("Ada", "Bo")
    shared, ids = ada.view.match.id, []
    ada.do(isles.Resign())
    for _ in range(23):
        world.games[-1]._commands.elapsed_ms += 5000
        let_pass(world, 1)
        ada.do(isles.Host(title="Again", race=RACE, settings=isles.Settings(size="small")))
        ada.do(isles.Start())
        ada.do(isles.Resign())
        ids.append(ada.view.match.id)
    world.run(1000)
    stored = {zone for zone, _, parts in world.reader.zones() if parts.get(WORLD)}
    assert stored == {f"match-{each}" for each in (shared, *ids[3:])}
    assert [card.id for card in ada.view.lobby.mine] == ids[:2:-1]
    assert [card.id for card in bo.view.lobby.mine] == [shared]
