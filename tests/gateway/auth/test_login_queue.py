from unittest.mock import Mock

import pytest

from gateway.auth import login_queue
from gateway.links import ShardLink
from tests.support.simulated_world import GATEWAYS


@pytest.fixture
def world(login_world, monkeypatch):
    monkeypatch.setattr(login_queue, "MAX_CONCURRENT_LOGINS", 4)
    monkeypatch.setattr(login_queue, "MIN_CONCURRENT_LOGINS", 2)
    return login_world()


def crowd(world, size):
    players = []
    for number in range(size):
        players.append(world.dial(name=f"Bot {number}"))
        world.run(5)
    return players


def in_progress(players):
    return sum(each.client.logged_in and not each.client.attached for each in players)


@pytest.mark.parametrize(("is_late", "most"), [(False, 4), (True, 2)])
def test_a_crowd_gets_in_a_few_at_a_time(world, monkeypatch, is_late, most):
    world.enter(name="Ada")
    if is_late:
        monkeypatch.setattr(ShardLink, "_tick_ms", property(lambda _: -1, lambda *_: None), raising=False)
    world.run(1000)
    players, seen = crowd(world, 10), set()

    def all_play():
        seen.add(in_progress(players))
        return all(each.client.attached for each in players)

    world.run_until(all_play, limit_ms=10_000)
    assert max(seen) == most
    assert [each.client.pause for each in players] == [None] * 10


def test_a_rush_grows_with_each_tick_on_time_and_halves_with_each_late_one():
    queue, sessions = login_queue.LoginQueue(Mock(now_ms=lambda: 0), Mock()), [Mock() for _ in range(6000)]
    for session in sessions:
        queue.join(session, is_resuming=False)

    def admitted_after(*are_late):
        for is_late in are_late:
            queue.note_tick(is_late)
        admitted = [each for each in sessions if each.admit.called]
        for session in admitted:
            session.admit.reset_mock()
        for session in admitted:
            queue.leave(session)
        return len(admitted)

    assert admitted_after() == 256
    assert admitted_after(False) == 384
    assert admitted_after(*[False] * 10) == 1024
    admitted_after(True)
    assert admitted_after(True, True, True, True) == 512
    assert admitted_after() == 128


def test_those_who_wait_are_told_their_place_and_stuck_logins_make_way(world):
    world.enter(name="Ada")
    world.kill("shard-1")
    players = crowd(world, 11)
    world.run(2000)
    assert [each.client.pause for each in players[4:]] == [
        f"The world is busy. You are number {place} in the queue." for place in range(1, 8)
    ]
    leaver = players.pop(4)
    leaver.process.kill()

    world.run_until(lambda: in_progress(players) > 4)
    assert [each.client.logged_in for each in players] == [True] * 8 + [False] * 2
    world.start("shard-1")
    world.run_until(lambda: all(each.client.attached for each in players))
    assert not leaver.client.logged_in
    world.enter(name="Bot 4")


def test_a_resume_goes_before_the_newcomers(world):
    ada = world.enter(name="Ada")
    world.kill("shard-1")
    ada.process.freeze(1000)
    world.restart(GATEWAYS[0])
    players = crowd(world, 6)
    world.run(2500)
    assert ada.client.pause == "The world is busy. You are number 1 in the queue."
    assert not players[-1].client.logged_in


def test_a_login_that_is_only_slow_keeps_its_place_for_longer(world, monkeypatch):
    monkeypatch.setattr(login_queue, "ADMISSION_MS", 6000)
    monkeypatch.setattr(ShardLink, "attach", lambda *_: None)
    players = crowd(world, 5)
    world.run(5000)
    assert in_progress(players) == 4
    world.run(2500)
    assert in_progress(players) == 5
