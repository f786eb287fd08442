"""No number of strangers, online or not, can keep a mech from a trigger, a room or a road."""

import random
from itertools import product

import pytest

from clients.python_bot.navigation import OFFSETS
from protocol.greed import EventKind, Outcome
from tests.support.greed.items import ItemHarness, trigger
from tests.support.greed.maps import Ally, Mech

WALL = Ally("barrier", None, owner="Z")


def fenced(drawing, places, piece=WALL, **legend):
    """Z has put a piece on each place, and logged out."""
    harness = ItemHarness(drawing, size=64, **legend)
    harness.add("Z", 60, 60, Mech())
    for number, place in enumerate(places):
        harness.add(f"fence{number}", *place, piece)
    harness.extract_player("Z")
    del harness.players["Z"]
    harness.tick()
    return harness


@pytest.mark.parametrize("piece", [WALL, Mech()], ids=["walls", "mechs"])
@pytest.mark.parametrize("arm", [4, 9])
def test_arms_round_a_trigger_do_not_keep_a_mech_from_it(piece, arm):
    arms = [(10 + dx * away, 10 + dy * away) for dx, dy in OFFSETS for away in range(1, arm + 1)]
    harness = fenced(". " * 10 + "A.........s", arms, piece, s=trigger("sign"))
    assert Outcome.TRIGGERED in harness.play("e" * 13)
    assert harness.recovered().entities() == harness.entities()


def test_a_row_that_is_too_long_to_slip_past_closes_no_road():
    harness = fenced("A " + "#" * 45, [(x, 0) for x in range(1, 41)])
    harness.play("e" * 18)
    assert harness.at("A") == (41, 0)


@pytest.mark.parametrize(
    ("drawing", "keys", "end"),
    [
        ("AB# #.#", "es", (1, 1)),
        ("AB. #.#", "es", (1, 1)),
        ("ABCD. ##.##", "ees", (2, 1)),
        ("ABs #.#", "ees", (1, 1)),
        ("ABCD. #..##", "es", (1, 1)),
    ],
    ids=["bend", "junction", "far junction", "before a sign", "wide door"],
)
def test_a_way_to_one_side_is_not_slipped_past(drawing, keys, end):
    harness = ItemHarness(drawing, s=trigger("sign"))
    harness.play(keys)
    assert harness.at("A") == end


def test_a_trigger_in_an_alcove_is_not_slipped_past():
    assert ItemHarness("AB. #s#", s=trigger("sign")).play("es") == [Outcome.MOVED, Outcome.TRIGGERED]


@pytest.mark.parametrize("drawing", ["... AB. ...", "... AB. .s.", "#.. AB. ..#", "### AB. ###"])
def test_a_stranger_who_closes_nothing_stays_put(drawing):
    harness = ItemHarness(drawing, s=trigger("shop"))
    assert (harness.play("e"), harness.at("B")) == ([Outcome.SLIPPED], (1, 1))


@pytest.mark.parametrize(("ours", "theirs"), [("grass", "village"), ("wilds", "grass"), ("water", "grass")])
def test_no_player_is_moved_into_danger_or_water(ours, theirs):
    harness = ItemHarness("AB#", A=Mech("plane", on=ours), B=Mech(on=theirs))
    assert (harness.play("ee"), harness.at("B")) == ([Outcome.BLOCKED] * 2, (1, 0))


def test_a_player_in_a_dead_end_is_moved_only_by_a_second_push_and_sees_who_did_it():
    harness = ItemHarness("AB#")
    assert harness.play("ee") == [Outcome.BLOCKED, Outcome.MOVED]
    assert [(each.me.x, each.me.y) for each in map(harness.view, "AB")] == [(1, 0), (0, 0)]
    (event,) = harness.players["B"].client.events
    assert (event.kind, event.source.name, event.target.name) == (EventKind.DISPLACED, "A", "B")


@pytest.mark.parametrize(("drawing", "end"), [("Ag.# ##.# ####", (2, 1)), ("Ag.# ####", (2, 0))])
def test_a_stranger_behind_a_gate_does_not_hold_it(drawing, end):
    harness = fenced(drawing, [(2, 0)], g=trigger("gate"))
    assert harness.api.pass_gate(harness.account(), harness.ids["g"], 1)
    assert harness.at("A") == end


def maze(rng, side):
    """Returns its drawing, and the tiles that can be walked to from the top left one."""
    floor = {place for place in product(range(side), repeat=2) if rng.random() < 0.72} | {(0, 0)}
    reached, edge = {(0, 0)}, [(0, 0)]
    for x, y in edge:
        beyond = sorted({(x + dx, y + dy) for dx, dy in OFFSETS} & floor - reached)
        reached.update(beyond)
        edge += beyond
    rows = ("".join(".#"[(x, y) not in reached] for x in range(side + 1)) for y in range(side + 1))
    return "A" + " ".join(rows)[1:], edge


@pytest.mark.parametrize("seed", range(12))
def test_a_mech_that_wanders_through_a_crowded_maze_comes_to_its_trigger(seed):
    piece = WALL if seed % 2 else Mech()
    rng = random.Random(seed)
    drawing, tiles = next(each for each in iter(lambda: maze(rng, 6), None) if len(each[1]) > 20)
    harness = fenced(drawing, rng.sample(tiles[1:-1], rng.choice((6, 12, len(tiles) - 2))), piece)
    harness.build("s", *tiles[-1], trigger("sign"))
    assert any(Outcome.TRIGGERED in harness.play(rng.choice("nesw")) for _ in range(3000))
