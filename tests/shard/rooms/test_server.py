"""What any room game gets, shown with one that shares no code with Isles."""

import pytest

from protocol.limits import COMMAND_WINDOW
from protocol.link import Detached
from protocol.packing import varint
from protocol.rooms import REQUEST, Outcome
from shard.rooms import limits
from shard.rooms.containment import FAULT, QUARANTINED
from shard.rooms.records import RoomMessage
from store.keys import KEY_PREFIX
from store.world.commits import Message
from tests.shard.rooms.auction import BIDS, Bid, Sale, Sell, SimulatedAuction, Visit
from tests.support.planted_bugs import plant


@pytest.fixture
def world(shared_redis):
    return SimulatedAuction(shared_redis)


def open_sale(world, seconds=60):
    ada, bo = world.join("Ada"), world.join("Bo")
    ada.do(Sell(seconds=seconds))
    bo.do(Visit(lot=ada.view["lot"]["id"]))
    return ada, bo


def problem_kinds(world):
    return [problem.kind for problem in world.problems()]


def test_a_match_is_listed_joined_played_and_shown_to_each_member(world):
    ada = world.join("Ada")
    assert ada.ask(Bid(by=1)) == (Outcome.ILLEGAL, "Visit a lot first.")
    ada.do(Sell(seconds=60))
    bo = world.join("Bo")
    world.run(500)
    (listed,) = bo.view["lobby"]["public"]
    bo.do(Visit(lot=listed["id"]))
    bo.do(Bid(by=5))
    world.run(500)
    assert [(each.view["lot"]["price"], each.view["lot"]["is_leading"]) for each in (ada, bo)] == [
        (5, False),
        (5, True),
    ]
    assert (ada.view["lobby"]["own"], bo.view["lobby"]["own"]) == ([ada.view["lot"]], [])
    assert world.problems() == []


@pytest.mark.parametrize("moment", ["poll", "commit"])
def test_each_command_runs_once_when_its_shard_is_killed(world, moment):
    ada, bo = open_sale(world)
    shard, amounts = world.servers.processes["shard-1"], [2**power for power in range(20)]
    turns = [player.send(Bid(by=by)) for player, by in zip([ada, bo] * 10, amounts, strict=True)]
    world.run_until(lambda: turns[0].outcome)
    # With the next commands on their way, or saved and not yet confirmed.
    world.when(lambda request: request.name == moment, shard.kill)
    world.run_until(lambda: not shard.alive)
    assert turns[-1].outcome is None
    assert (world.stored().lot.price > ada.view["lot"]["price"]) == (moment == "commit")
    world.servers.start("shard-1")
    world.run_until(lambda: all(turn.outcome == Outcome.DONE for turn in turns))
    assert sorted(world.stored().bids.amounts) == amounts
    assert (ada.view["lot"]["price"], world.problems()) == (sum(amounts), [])


@pytest.mark.parametrize("number", [varint(2 + COMMAND_WINDOW), b"\xff" * 9 + b"\x7f"])
def test_a_command_numbered_beyond_the_window_detaches_its_client(world, number):
    open_sale(world)
    server, payload = world.games[-1], number + varint(REQUEST)
    viewer = server.rooms.viewers[1]
    batch = varint(viewer.route) + varint(len(payload)) + payload
    assert server.receive(viewer.link, batch) == [(1, Detached.OUT_OF_WINDOW)]


def test_a_timer_fires_in_a_match_that_everyone_has_left(world):
    ada, bo = open_sale(world, seconds=20)
    bo.do(Bid(by=3))
    ada.quit()
    bo.quit()
    world.run(12_000)
    assert not any(room.match for room in world.games[-1].rooms.values())
    world.run(10_000)
    assert world.stored().lot.finished_s is not None
    bo = world.come_back(bo)
    assert (bo.view["lot"]["is_leading"], bo.core.last_confirmed) == (True, 2)
    assert bo.ask(Bid(by=1)) == (Outcome.LATE, "It is sold.")


def test_a_command_that_raises_is_rolled_back_alone(world, monkeypatch, rule_failures):
    ada, _ = open_sale(world)
    plant(monkeypatch, Sale, "bid", when=lambda _, __, by: by == 13, after=True)
    turns = [ada.send(Bid(by=by)) for by in (13, 1, 13, 2)]
    world.run_until(lambda: turns[-1].outcome)
    assert [turn.outcome for turn in turns] == [Outcome.FAILED, Outcome.DONE] * 2
    assert (ada.view["refusal"]["reason"], ada.view["lot"]["price"]) == (FAULT, 3)
    assert world.stored().bids.amounts == [1, 2]


def test_a_timer_that_raises_quarantines_its_match(world, monkeypatch, rule_failures):
    plant(monkeypatch, Sale, "on_timer", after=True)
    ada, bo = open_sale(world, seconds=3)
    world.run(5000)
    assert [each.view["hall"]["message"] for each in (ada, bo)] == [QUARANTINED] * 2
    assert problem_kinds(world) == ["set_aside"]


def test_a_match_plays_on_without_a_damaged_part_that_is_not_essential(world):
    ada, _ = open_sale(world)
    ada.do(Bid(by=1))
    world.servers.processes["shard-1"].kill()
    world.redis.hset(f"{KEY_PREFIX}game:auction:zone:match-{ada.view['lot']['id']}", f"part:{BIDS}", b"wrong")
    world.servers.start("shard-1")
    ada.do(Bid(by=2))
    assert (ada.view["lot"]["price"], world.stored().bids.amounts) == (3, [2])
    assert problem_kinds(world) == ["set_aside"]


def test_a_full_match_admits_only_its_own_players(world, monkeypatch):
    ada, _ = open_sale(world)
    lot = ada.view["lot"]["id"]
    monkeypatch.setattr(limits, "MAX_MEMBERS", 1)
    ada.do(Visit(lot=None))
    cy = world.join("Cy")
    for player in (cy, ada):
        player.do(Visit(lot=lot))
    assert ("Too many" in cy.view["hall"]["message"], ada.view["lot"]["id"]) == (True, lot)


def test_an_announcement_reaches_every_member_and_an_idle_match_expires(world):
    ada, bo = open_sale(world, seconds=2)
    world.run(3000)
    zone, server = f"match-{ada.view['lot']['id']}", world.games[-1]
    server.deliver(zone, [Message(0, RoomMessage(type="info", text="Closing soon").encode())])
    world.run(500)
    assert [each.view["info"]["text"] for each in (ada, bo)] == ["Closing soon"] * 2
    server.deliver(
        zone, [Message(0, RoomMessage(type="expire", time_s=world.stored().lot.finished_s).encode())]
    )
    world.run(1000)
    assert ("lot" in ada.view, ada.view["lobby"]["own"], world.problems()) == (False, [], [])
