"""When a frame goes out."""

import pytest

from protocol.view import Result
from tests.support.arena import Arena
from tests.support.maps import Ally, Hostile, Mech
from tests.support.players import operations_in, split_batch

PACED = Mech(paced=True)


def ticks_with_frames(arena, ticks):
    sent = []
    for tick in range(ticks):
        arena.tick()
        if arena.players["A"].frame:
            sent.append(tick)
    return sent


@pytest.mark.parametrize("key", "e.n")
def test_a_result_goes_out_in_its_tick(key):
    arena = Arena("A", A=PACED)
    arena.players["A"].press(key)
    assert ticks_with_frames(arena, 6) == [0]


@pytest.mark.parametrize(
    ("drawing", "key", "tick"), [("A..B", "w", 0), ("A.B", "e", 0), ("A...B", "w", 3), ("A..B", "e", 3)]
)
def test_a_step_within_two_tiles_goes_at_once_and_any_other_after_300_ms(drawing, key, tick):
    arena = Arena(drawing, A=PACED)
    arena.players["B"].press(key)
    assert ticks_with_frames(arena, 8) == [tick]


def test_strict_delivery_sends_a_distant_step_at_once():
    arena = Arena("A..........B")
    arena.players["B"].press("e")
    assert ticks_with_frames(arena, 8) == [0]


def test_a_change_to_ones_own_army_goes_at_once():
    arena = Arena("A", A=PACED)
    arena.add("a", 9, 0, Ally())
    assert ticks_with_frames(arena, 8) == [0]
    arena.add("h", 9, 9, Hostile())
    assert ticks_with_frames(arena, 8) == [3]


def test_distant_changes_ride_along_with_a_result():
    arena = Arena("A.....B", A=PACED)
    arena.play("e", "B")
    arena.players["A"].press(".")
    assert ticks_with_frames(arena, 8) == [0]
    assert arena.players["A"].view.entities[arena.ids["B"]].x == 7


def test_a_stream_of_distant_changes_does_not_put_the_frame_off():
    arena = Arena("A.....B", A=PACED, B=Mech("speed_200"))
    arena.players["B"].press("s" * 12)
    assert ticks_with_frames(arena, 12) == [3, 7, 11]


@pytest.mark.parametrize(("drawing", "keys"), [("A............B", "ssee"), ("AB", "....")])
def test_a_view_in_which_nothing_shows_gets_no_frames(drawing, keys):
    arena = Arena(drawing)
    arena.players["B"].press(keys)
    assert ticks_with_frames(arena, 20) == []


def test_an_idle_world_saves_and_sends_nothing():
    arena = Arena("Ah.B")
    arena.play("e")
    arena.tick()
    assert (arena.journals, arena.batch) == ([], b"")


def test_frames_with_results_come_first_in_the_batch():
    arena = Arena("A.B.C.D.E")
    for name in "BE":
        arena.players[name].press("s")
    arena.tick()
    confirms = [isinstance(operations_in(body)[-1], Result) for _, body in split_batch(arena.batch)]
    assert confirms == [True, True, False, False, False]


def test_a_detached_player_gets_nothing_that_was_due():
    arena = Arena("A.....B", A=PACED)
    arena.play("e", "B")
    arena.detach("A")
    for _ in range(5):
        arena.tick()
        assert arena.batch == b""
