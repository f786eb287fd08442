"""When a frame goes out."""

import pytest

from loadtest.batches import split_batch
from protocol.view import Result
from tests.support.greed.batch_client import operations_in
from tests.support.greed.core_harness import CoreHarness
from tests.support.greed.maps import Ally, Hostile, Mech

PACED = Mech(paced=True)


def ticks_with_frames(harness, ticks):
    sent = []
    for tick in range(ticks):
        harness.tick()
        if harness.players["A"].frame:
            sent.append(tick)
    return sent


@pytest.mark.parametrize("key", "e.n")
def test_a_result_goes_out_in_its_tick(key):
    harness = CoreHarness("A", A=PACED)
    harness.players["A"].press(key)
    assert ticks_with_frames(harness, 6) == [0]


@pytest.mark.parametrize(
    ("drawing", "key", "tick"), [("A..B", "w", 0), ("A.B", "e", 0), ("A...B", "w", 3), ("A..B", "e", 3)]
)
def test_a_step_within_two_tiles_goes_at_once_and_any_other_after_300_ms(drawing, key, tick):
    harness = CoreHarness(drawing, A=PACED)
    harness.players["B"].press(key)
    assert ticks_with_frames(harness, 8) == [tick]


def test_strict_delivery_sends_a_distant_step_at_once():
    harness = CoreHarness("A..........B")
    harness.players["B"].press("e")
    assert ticks_with_frames(harness, 8) == [0]


def test_a_change_to_ones_own_army_goes_at_once():
    harness = CoreHarness("A", A=PACED)
    harness.add("a", 9, 0, Ally())
    assert ticks_with_frames(harness, 8) == [0]
    harness.add("h", 9, 9, Hostile())
    assert ticks_with_frames(harness, 8) == [3]


def test_distant_changes_ride_along_with_a_result():
    harness = CoreHarness("A.....B", A=PACED)
    harness.play("e", "B")
    harness.players["A"].press(".")
    assert ticks_with_frames(harness, 8) == [0]
    assert harness.players["A"].view.entities[harness.ids["B"]].x == 7


def test_a_stream_of_distant_changes_does_not_put_the_frame_off():
    harness = CoreHarness("A.....B", A=PACED, B=Mech("speed_200"))
    harness.players["B"].press("s" * 12)
    assert ticks_with_frames(harness, 12) == [3, 7, 11]


@pytest.mark.parametrize(("drawing", "keys"), [("A............B", "ssee"), ("AB", "....")])
def test_a_view_in_which_nothing_shows_gets_no_frames(drawing, keys):
    harness = CoreHarness(drawing)
    harness.players["B"].press(keys)
    assert ticks_with_frames(harness, 20) == []


def test_an_idle_world_saves_and_sends_nothing():
    harness = CoreHarness("Ah.B")
    harness.play("e")
    harness.tick()
    assert (harness.journals, harness.batch) == ([], b"")


def test_frames_with_results_come_first_in_the_batch():
    harness = CoreHarness("A.B.C.D.E")
    for name in "BE":
        harness.players[name].press("s")
    harness.tick()
    confirms = [isinstance(operations_in(body)[-1], Result) for _, body in split_batch(harness.batch)]
    assert confirms == [True, True, False, False, False]


def test_a_detached_player_gets_nothing_that_was_due():
    harness = CoreHarness("A.....B", A=PACED)
    harness.play("e", "B")
    harness.detach("A")
    for _ in range(5):
        harness.tick()
        assert harness.batch == b""
