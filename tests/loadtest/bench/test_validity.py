"""The checks that decide whether a run counts, against a real world."""

import contextlib
import os
import signal

import pytest

from loadtest.bench.player_pool import PlayerPool
from loadtest.bench.validity import (
    can_end_at,
    check_confirmed,
    check_moves,
    check_places,
    check_stored,
    check_views,
    compare_view,
    decode_view,
)
from loadtest.errors import InvalidRun
from loadtest.limits import MAX_DRIFT
from loadtest.stored import EntityIndex, read_stored
from loadtest.world import throwaway_world
from protocol.greed import Kind
from protocol.packing import frame
from protocol.session import ServerFrame
from protocol.view import Op
from tests.support.live_world import output_of
from tests.support.wait import wait_until

pytestmark = pytest.mark.slow

COUNT = 12
STEPS = 4
SIZE = 32
FULL_HP = 100


@contextlib.contextmanager
def joined():
    with (
        throwaway_world({"terrain": "open", "world_size": SIZE, "delivery": "strict", "seed": 1}) as world,
        contextlib.closing(PlayerPool(world.host, world.port, COUNT)) as players,
    ):
        players.join()
        yield world, players


@pytest.fixture(scope="module")
def walked():
    """What was stored before a walk, and the players after it. One lost its connection on the way."""
    with joined() as (world, players):
        before = read_stored(world.redis_url)
        start_walking(players)
        players.run_until(lambda: players.generator.stats()["sent"] >= COUNT, 60)
        players.generator.disconnect(3)
        finish_walking(players)
        yield before, players


@pytest.fixture
def fresh():
    with joined() as both:
        yield both


def start_walking(players):
    players.generator.start_walking(seed=1, period_s=0.1, steps=STEPS, timed=range(0), max_unconfirmed=3)


def finish_walking(players):
    players.run_until(lambda: players.generator.stats()["confirmed"] == COUNT * STEPS, 60)
    check_confirmed(players.generator)
    check_moves(players.generator)
    wait_until(lambda: complaint_about_views(players) is None)


def walked_to(players):
    places = map(players.generator.place, range(COUNT))
    return EntityIndex(
        {"id": mech, "kind": Kind.MECH, "x": x, "y": y, "hp": FULL_HP} for mech, x, y in places
    )


def check_against(stored, players, shards):
    saved = check_stored(players.generator, range(COUNT), stored)
    check_places(players.generator, range(COUNT), saved, SIZE, shards)


def complaint_about_views(players):
    players.run_for(0.05)
    try:
        check_views(players.generator, players.captured(), walked_to(players))
    except InvalidRun as error:
        return str(error)
    return None


def test_a_lost_connection_is_counted_and_resumed(walked):
    _, players = walked
    assert players.disconnects == 1


def test_unconfirmed_moves_void_a_run(fresh):
    world, players = fresh
    (shard,) = (process.pid for process in world.processes() if process.role == "shard")
    os.kill(shard, signal.SIGSTOP)
    start_walking(players)
    players.run_until(lambda: players.generator.stats()["sent"] == 3 * COUNT, 60)
    players.run_until(lambda: players.generator.stats()["due"] == COUNT * STEPS, 60)
    with pytest.raises(InvalidRun, match="of 48 commands, 36 were sent and only 0 confirmed"):
        check_confirmed(players.generator)


def test_a_mech_that_moves_without_a_step_voids_a_run(fresh):
    world, players = fresh
    start_walking(players)
    finish_walking(players)
    check_against(read_stored(world.redis_url), players, shards=4)
    _, x, y = players.generator.place(0)
    output_of("admin", "teleport", "Walker 0", str((x + SIZE // 2) % SIZE), str(y), "--data", world.data)
    assert "should see entity" in wait_until(lambda: complaint_about_views(players))
    with pytest.raises(InvalidRun, match=r"has walked to .* but is stored at"):
        check_against(read_stored(world.redis_url), players, shards=4)


def test_a_confirmed_step_that_is_not_stored_voids_a_run(walked):
    before, players = walked
    with pytest.raises(InvalidRun, match="not stored with the 4 steps"):
        check_against(before, players, shards=1)


def test_only_a_mech_that_could_reach_a_border_may_drift_and_only_a_little():
    assert can_end_at((100, 100), (100, 100), STEPS, [256])
    assert can_end_at((101, 252), (100, 252), STEPS, [256])
    assert can_end_at((258, 100), (259, 100), STEPS, [256])
    assert not can_end_at((101, 252), (100, 252), STEPS, [])
    assert not can_end_at((101, 240), (100, 240), STEPS, [256])
    assert not can_end_at((101 + MAX_DRIFT, 255), (100, 255), STEPS, [256])


def test_a_view_with_one_fault_voids_a_run(walked):
    _, players = walked
    saved = walked_to(players)
    own_id, x, y = players.generator.place(0)
    (received,) = players.captured()[0]
    faults = {
        "but sees it at": bytes([Op.MOVE, 0, 2, 0]),
        "but sees it at .* with 9 HP": bytes([Op.UPDATE, 0, 0x40, 9]),
        "but sees it nowhere": bytes([Op.LEAVE, 0]),
        "should see entity 0 nowhere": bytes([Op.ENTER, 99, 0, x, y, 0]),
        "the SDK rejects": bytes([Op.LEAVE, 99]),
    }
    for complaint, operation in faults.items():
        with pytest.raises(InvalidRun, match=complaint):
            compare_view(decode_view([received + frame(ServerFrame.VIEW, operation)], STEPS), own_id, saved)
