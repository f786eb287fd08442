"""A match through waiting, outages, failover and damage."""

import pytest

from protocol import isles
from shard.games.isles import rules
from shard.games.isles.records import CHAT, STATUS, WORLD
from store.keys import KEY_PREFIX
from tests.support.simulated_isles import CONTENT, SimulatedIsles


def zone_key(player):
    return f"{KEY_PREFIX}game:isles:zone:match-{player.view.match.id}"


def test_a_waiting_match_is_not_even_loaded_and_its_deadline_wakes_it(shared_redis):
    world = SimulatedIsles(shared_redis)
    (ada,) = world.match("Ada", turn_s=30)
    ada.quit()
    world.run(12_000)
    commits = world.commits
    world.run(15_000)
    assert (list(world.games[-1].rooms), world.commits, world.stored().status.turn) == (["door"], commits, 1)
    world.run(5_000)
    assert world.stored().status.turn == 2


def test_after_an_outage_a_match_resolves_one_turn_with_the_orders_that_were_confirmed(shared_redis):
    world = SimulatedIsles(shared_redis)
    ada, _ = world.match("Ada", "Bo", turn_s=10)
    order = ada.give("recruit")
    expected = world.stored().world
    rules.resolve(CONTENT, expected, {0: [order], 1: []})

    world.servers.processes["shard-1"].kill()
    world.run(45_000)
    world.servers.start("shard-1")
    world.run(5_000)

    assert ada.view.match.turn == 2
    assert world.stored().world.encode() == expected.encode()
    assert ada.view.board == world.true_board(0)


@pytest.mark.parametrize("moment", ["poll", "commit"])
def test_a_shard_killed_while_resolving_a_turn_resolves_it_once(shared_redis, moment):
    world = SimulatedIsles(shared_redis, shards=2)
    ada, bo = world.match("Ada", "Bo", turn_s=10)
    order = ada.give("recruit")
    expected, deadline_s = world.stored().world, world.stored().status.deadline_s
    rules.resolve(CONTENT, expected, {0: [order], 1: []})
    zone = f"match-{ada.view.match.id}"
    incarnation = world.redis.hget(f"{KEY_PREFIX}game:isles:owners", zone).decode()
    owner = world.servers.processes[
        world.redis.hget(f"{KEY_PREFIX}game:isles:shard:{incarnation}", "id").decode()
    ]

    # Just before it would work the turn out, or once it has saved the turn and shown it to nobody.
    world.when(lambda request: request.name == moment and owner.unix_s() >= deadline_s, owner.kill)
    world.run_until(lambda: not owner.alive, 12_000)
    assert (ada.view.match.turn, world.stored().status.turn) == (1, 1 + (moment == "commit"))
    world.run_until(lambda: ada.view.match.turn == bo.view.match.turn == 2, 5_000)

    assert world.stored().world.encode() == expected.encode()
    assert [ada.view.board, bo.view.board] == [world.true_board(0), world.true_board(1)]
    assert world.problems() == []


@pytest.mark.parametrize("ticks", range(5))
def test_hosting_makes_one_match_whenever_the_shard_dies(shared_redis, ticks):
    world = SimulatedIsles(shared_redis)
    ada = world.join("Ada")
    turn = ada.send(isles.Host(title="Once", race=CONTENT.playable[0]))
    world.run(100 * ticks)
    world.servers.processes["shard-1"].kill()
    world.servers.start("shard-1")
    world.run(3_000)
    assert (turn.outcome, ada.view.match.id) == (isles.Outcome.DONE, world.stored().status.id)
    assert world.problems() == []


def test_a_clock_that_is_set_back_does_not_lengthen_a_turn(shared_redis, monkeypatch):
    world = SimulatedIsles(shared_redis)
    (ada,) = world.match("Ada", turn_s=10)
    shard = world.servers.processes["shard-1"]
    monkeypatch.setattr(shard, "unix_s", lambda real=shard.unix_s: real() - 3600)
    world.run(12_000)
    assert ada.view.match.turn == 2


@pytest.mark.parametrize("part", [STATUS, WORLD, CHAT])
def test_a_damaged_match_is_quarantined_and_the_shard_lives(shared_redis, part):
    world = SimulatedIsles(shared_redis)
    (ada,) = world.match("Ada")
    world.servers.processes["shard-1"].kill()
    world.redis.hset(zone_key(ada), f"part:{part}", b"\x81\xa5lines\x07")
    assert "unreadable" in [problem.kind for problem in world.problems()]

    world.servers.start("shard-1")
    world.run(3_000)

    assert [problem.kind for problem in world.problems()] == ["set_aside"]
    assert b"\x81\xa5lines\x07" in world.reader.quarantined()[0].data
    assert ada.core.attached
    assert (ada.view.match is None) == (part != CHAT)


def test_the_audit_finds_a_player_who_is_not_where_they_are_listed(shared_redis):
    world = SimulatedIsles(shared_redis)
    world.match("Ada")
    world.redis.hset(f"{KEY_PREFIX}game:isles:player:1", "zone", "hall-1")
    assert [problem.kind for problem in world.problems()] == ["location"]
