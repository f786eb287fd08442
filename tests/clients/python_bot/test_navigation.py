"""The SDK's step rule and path search, against the real core."""

import random
from collections import Counter

import pytest

from clients.python_bot import Outcome
from clients.python_bot.navigation import DIRECTIONS, open_directions, step_towards
from tests.support.greed.items import Carrier, ItemHarness, item

SIDE = 8


def random_land(rng):
    marks = rng.choices("..~~~#12347", k=SIDE * SIDE)
    marks[SIDE * SIDE // 2 + SIDE // 2] = "A"
    rows = ["".join(marks[start : start + SIDE]) + "#" for start in range(0, SIDE * SIDE, SIDE)]
    return " ".join([*rows, "#" * SIDE])


def mech_with(powerup, drawing, base="walker"):
    harness = ItemHarness(drawing, A=Carrier(base, holds={"it": item(powerup)} if powerup else {}))
    if powerup:
        assert harness.do("use", "it") == Outcome.DONE
    return harness


@pytest.mark.parametrize("base", ["walker", "plane", "boat"])
@pytest.mark.parametrize("powerup", [None, "climb", "amphibious"])
def test_the_step_rule_agrees_with_the_core(base, powerup):
    """Each walk outlasts its powerup, which leaves some mechs on a cliff or in the water."""
    outcomes = Counter()
    for seed in range(12):
        rng = random.Random(seed)
        harness = mech_with(powerup, random_land(rng), base)
        for turn in range(40):
            direction = rng.choice(DIRECTIONS)
            expected = Outcome.MOVED if direction in open_directions(harness.view()) else Outcome.BLOCKED
            assert harness.play(direction[0]) == [expected], f"seed {seed}, turn {turn}"
            outcomes[expected] += 1
        assert harness.view().me.powerup is None
    assert min(outcomes[Outcome.MOVED], outcomes[Outcome.BLOCKED]) > 20


@pytest.mark.parametrize(("powerup", "turns"), [(None, 8), ("climb", 4)])
def test_a_path_goes_round_a_cliff_unless_the_mech_can_climb_it(powerup, turns):
    harness = mech_with(powerup, "A.7.. ..7.. .....")
    for _ in range(turns):
        assert harness.play(step_towards(harness.view(), (4, 0))[0]) == [Outcome.MOVED]
    assert harness.at("A") == (4, 0)


def test_a_path_ends_with_a_bump_into_what_stands_on_the_goal():
    assert step_towards(mech_with(None, "A+").view(), (1, 0)) == "east"


def test_there_is_no_path_to_an_island():
    assert step_towards(mech_with(None, "A~.~ .~~~").view(), (2, 0)) is None
