"""One player's turns, and the time that they give."""

import pytest

from protocol.greed import EventKind, Outcome
from protocol.limits import COMMAND_WINDOW
from tests.support.greed.core_harness import CoreHarness
from tests.support.greed.maps import Ally, Hostile, Mech


def blows_per_turn(harness, turns):
    blows = []
    for _ in range(turns):
        before = harness.hurt("A")
        harness.play(".")
        blows.append(harness.hurt("A") - before)
    return blows


def ticks_of_confirmation(harness, turns, ticks):
    confirmed = []
    for tick in range(ticks):
        harness.tick()
        confirmed += [tick] * (sum(turn.outcome is not None for turn in turns) - len(confirmed))
    return confirmed


@pytest.mark.parametrize(("key", "place"), [("n", (1, 0)), ("e", (2, 1)), ("s", (1, 2)), ("w", (0, 1))])
def test_a_mech_moves_in_four_directions(key, place):
    harness = CoreHarness("... .A. ...")
    assert harness.play(key) == [Outcome.MOVED]
    assert harness.at("A") == place


def test_only_turns_make_time_pass():
    harness = CoreHarness("A....h")
    harness.tick(100)
    assert harness.at("h") == (5, 0)
    assert harness.play(".") == [Outcome.WAITED]
    harness.tick(100)
    assert harness.at("h") == (4, 0)


def test_a_blocked_move_is_a_turn_too():
    harness = CoreHarness("A....h")
    assert harness.play("nw") == [Outcome.BLOCKED] * 2
    assert (harness.at("A"), harness.at("h")) == ((0, 0), (3, 0))


@pytest.mark.parametrize(
    ("mech", "unit", "blows"),
    [
        ("walker", "speed_200", [2, 2, 2, 2]),
        ("walker", "speed_50", [0, 1, 0, 1]),
        ("walker", "speed_135", [1, 1, 2, 1]),
        ("speed_200", "walker", [0, 1, 0, 1]),
        ("speed_50", "walker", [2, 2, 2, 2]),
    ],
)
def test_a_unit_acts_in_proportion_to_its_speed(mech, unit, blows):
    assert blows_per_turn(CoreHarness("Ah", A=Mech(mech), h=Hostile(unit, "feather")), 4) == blows


def test_speed_200_walks_two_tiles_a_turn():
    harness = CoreHarness("A.......h", h=Hostile("speed_200"))
    harness.play("..")
    assert harness.at("h") == (4, 0)


@pytest.mark.parametrize("base", ["walker", "speed_70", "speed_135", "speed_300", "speed_400"])
def test_equal_speeds_never_skip(base):
    assert blows_per_turn(CoreHarness("Ah", A=Mech(base), h=Hostile(base, "feather")), 150) == [1] * 150


def test_a_unit_with_nothing_to_do_saves_no_moves():
    harness = CoreHarness("A..h", h=Hostile("myopic", "feather"))
    harness.play("." * 20 + "e")
    assert (harness.at("h"), harness.hurt("A")) == ((2, 0), 0)


def test_speed_135_makes_its_four_moves_in_the_third_turn():
    assert blows_per_turn(CoreHarness("Ah", h=Hostile("burster", "feather")), 6) == [0, 0, 4, 0, 0, 4]


def test_moves_at_once_may_mix_steps_and_blows():
    harness = CoreHarness("A..h", h=Hostile("burster", "feather"))
    harness.play("...")
    assert (harness.at("h"), harness.hurt("A")) == ((1, 0), 2)


def test_the_mech_acts_first_then_allies_then_enemies():
    # The hostile has the lower id, so the order does not come from ids.
    harness = CoreHarness("Aha", a=Ally())
    harness.play("e")
    sources = [event.source.id for event in harness.players["A"].client.events if event.kind == EventKind.HIT]
    assert sources == [harness.ids[name] for name in "Aah"]


def test_an_enemy_that_an_ally_destroys_does_not_strike():
    harness = CoreHarness("Aha", a=Ally(), h=Hostile("frail"))
    harness.play(".")
    assert "h" not in harness
    assert harness.hurt("A") == harness.hurt("a") == 0


@pytest.mark.parametrize(
    ("base", "ticks"),
    [
        ("walker", [0, 2, 4, 6, 8]),
        ("speed_50", [0, 4, 8, 12, 16]),
        ("speed_135", [0, 1, 2, 4, 5]),
        ("speed_400", [0, 0, 1, 1, 2]),
    ],
)
def test_a_speed_100_turn_lasts_200_ms(base, ticks):
    harness = CoreHarness("A", A=Mech(base))
    assert ticks_of_confirmation(harness, harness.players["A"].press("eeeee"), 20) == ticks


def test_idle_time_buys_no_burst_of_turns():
    harness = CoreHarness("A")
    harness.tick(50)
    assert ticks_of_confirmation(harness, harness.players["A"].press("eee"), 6) == [0, 2, 4]


def test_three_commands_wait_and_the_rest_are_refused():
    harness = CoreHarness("A")
    harness.players["A"].client._window = COMMAND_WINDOW
    assert harness.play("e" * 8) == [Outcome.MOVED] * 4 + [Outcome.QUEUE_FULL] * 4
    assert harness.at("A") == (4, 0)
    assert harness.play("e") == [Outcome.MOVED]


def test_a_refused_command_gives_no_time():
    harness = CoreHarness("Ah", h=Hostile(turret="feather"))
    harness.players["A"].client._window = COMMAND_WINDOW
    harness.play("." * 8)
    assert harness.hurt("A") == 4


def test_attaching_again_does_not_cut_a_turn_short():
    harness = CoreHarness("A", A=Mech("speed_25"))
    harness.play("e")
    harness.attach("A")
    assert ticks_of_confirmation(harness, harness.players["A"].press("e"), 10) == [7]
