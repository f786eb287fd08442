"""The checks that decide whether a run counts, against a real world."""

import contextlib
import os
import signal

import pytest

from loadtest.errors import InvalidRun
from loadtest.players import Players
from loadtest.stored import read_stored
from loadtest.validity import (
    MAX_DRIFT,
    can_end_at,
    check_moves,
    check_places,
    check_views,
    compare_view,
    decode_view,
)
from loadtest.world import throwaway_world
from protocol.packing import frame
from protocol.session import ServerFrame
from protocol.view import Op
from tests.support.waiting import wait_until

COUNT = 12
STEPS = 4
SIZE = 32


@pytest.fixture
def world():
    with throwaway_world({"terrain": "open", "world_size": SIZE, "delivery": "strict", "seed": 1}) as world:
        yield world


@pytest.fixture
def players(world):
    with contextlib.closing(Players(world.host, world.port, COUNT)) as players:
        players.join()
        yield players


def start_walking(players):
    players.swarm.start_walking(seed=1, period_s=0.1, steps=STEPS, timed=range(0), max_unconfirmed=3)


def finish_walking(players):
    players.run_until(lambda: players.swarm.tally()["confirmed"] == COUNT * STEPS, 60)
    check_moves(players, COUNT * STEPS)
    wait_until(lambda: complaint_about_views(players) is None)


def walked_to(players):
    return {entity_id: (x, y) for entity_id, x, y in map(players.swarm.place, range(COUNT))}


def complaint_about_views(players):
    players.run_for(0.05)
    try:
        check_views(players, walked_to(players))
    except InvalidRun as error:
        return str(error)
    return None


def test_a_lost_connection_is_counted_and_resumed(players):
    start_walking(players)
    players.run_until(lambda: players.swarm.tally()["sent"] >= COUNT, 60)
    players.swarm.disconnect(3)
    finish_walking(players)
    assert players.disconnects == 1


def test_unconfirmed_moves_void_a_run(world, players):
    (shard,) = (process.pid for process in world.processes() if process.role == "shard")
    os.kill(shard, signal.SIGSTOP)
    start_walking(players)
    players.run_until(lambda: players.swarm.tally()["sent"] == 3 * COUNT, 60)
    with pytest.raises(InvalidRun, match="of 48 moves, 36 were sent and only 0 confirmed"):
        check_moves(players, COUNT * STEPS)


def test_a_mech_that_moves_without_a_step_voids_a_run(world, players):
    start_walking(players)
    finish_walking(players)
    assert check_places(players, read_stored(world.redis_url), shards=4) == walked_to(players)
    _, x, y = players.swarm.place(0)
    world.command("admin", "teleport", "Walker 0", str((x + SIZE // 2) % SIZE), str(y))
    assert "should see mech" in wait_until(lambda: complaint_about_views(players))
    with pytest.raises(InvalidRun, match=r"has walked to .* but is stored at"):
        check_places(players, read_stored(world.redis_url), shards=4)


def test_a_confirmed_step_that_is_not_stored_voids_a_run(world, players):
    before = read_stored(world.redis_url)
    start_walking(players)
    finish_walking(players)
    with pytest.raises(InvalidRun, match="not stored with the 4 steps"):
        check_places(players, before, shards=1)


def test_only_a_mech_that_could_reach_a_border_may_drift_and_only_a_little():
    assert can_end_at((100, 100), (100, 100), STEPS, [256])
    assert can_end_at((101, 252), (100, 252), STEPS, [256])
    assert can_end_at((258, 100), (259, 100), STEPS, [256])
    assert not can_end_at((101, 252), (100, 252), STEPS, [])
    assert not can_end_at((101, 240), (100, 240), STEPS, [256])
    assert not can_end_at((101 + MAX_DRIFT, 255), (100, 255), STEPS, [256])


def test_a_view_with_one_fault_voids_a_run(players):
    start_walking(players)
    finish_walking(players)
    truth = walked_to(players)
    own_id, x, y = players.swarm.place(0)
    (received,) = players.captured()[0]
    faults = {
        "but sees it at": bytes([Op.MOVE, 0, 2, 0]),
        "but sees it nowhere": bytes([Op.LEAVE, 0]),
        "should see mech 0 nowhere": bytes([Op.ENTER, 99, 0, x, y, 0]),
        "the SDK rejects": bytes([Op.LEAVE, 99]),
    }
    for complaint, operation in faults.items():
        with pytest.raises(InvalidRun, match=complaint):
            compare_view(decode_view([received + frame(ServerFrame.VIEW, operation)], STEPS), own_id, truth)
