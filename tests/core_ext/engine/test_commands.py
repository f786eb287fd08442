"""Each numbered command applies once, and no bytes from a client can harm the core."""

from contextlib import suppress

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from protocol.greed import Outcome, Verb
from protocol.limits import COMMAND_WINDOW
from protocol.link import Detached
from protocol.packing import varint
from protocol.view import Direction
from tests.support.arena import Arena
from tests.support.ghosts import BORDER, arena_at_the_border
from tests.support.maps import Hostile, Mech
from tests.support.players import routed

EAST = (Verb.MOVE, Direction.EAST)


def payload(*numbers):
    return b"".join(map(varint, numbers))


def test_only_the_next_number_applies():
    arena = Arena("A")
    route = arena.players["A"].route
    assert arena.send(b"".join(routed(route, payload(number, *EAST)) for number in (0, 1, 1, 3, 2, 1))) == []
    arena.tick_unheard(10)
    assert (arena.at("A"), arena["A"].last_command) == ((2, 0), 2)


def test_commands_on_an_older_route_are_dropped():
    arena = Arena("A")
    old_route = arena.players["A"].route
    arena.attach("A")
    arena.tick()
    assert arena.send(routed(old_route, payload(1, *EAST))) == []
    arena.tick()
    assert arena.at("A") == (0, 0)


def test_queued_commands_apply_once_across_an_attachment():
    arena = Arena("A")
    turns = arena.players["A"].press("eeeee")
    arena.tick()
    arena.attach("A")
    arena.tick(12)
    assert [turn.outcome for turn in turns] == [Outcome.MOVED] * 5
    assert arena.at("A") == (5, 0)


def test_a_snapshot_repeats_the_outcomes_that_a_client_missed():
    arena = Arena("A.#")
    player = arena.players["A"]
    turns = player.press("ee.")
    arena.send(player.take_commands())
    arena.tick_unheard(6)
    arena.attach("A")
    arena.tick()
    assert [turn.outcome for turn in turns] == [Outcome.MOVED, Outcome.BLOCKED, Outcome.WAITED]


@pytest.mark.parametrize(
    ("command", "reason"),
    [
        (b"", Detached.BAD_COMMAND),
        (payload(1), Detached.BAD_COMMAND),
        (payload(1, 99), Detached.BAD_COMMAND),
        (payload(1, Verb.MOVE), Detached.BAD_COMMAND),
        (payload(1, Verb.MOVE, 4), Detached.BAD_COMMAND),
        (payload(1, Verb.MOVE, 2**32), Detached.BAD_COMMAND),
        (payload(1, Verb.WAIT, 0), Detached.BAD_COMMAND),
        (payload(1, *EAST, 0, 0, 0, 0, 0), Detached.BAD_COMMAND),
        (b"\xff" * 11, Detached.BAD_COMMAND),
    ],
)
def test_a_bad_command_detaches_its_sender_and_nobody_else(command, reason):
    arena = Arena("A.B")
    sender = arena.players["A"]
    batch = routed(sender.route, command) + routed(sender.route, payload(1, *EAST))
    assert arena.send(batch) == [(sender.account, reason)]
    assert arena.play("s", "B") == [Outcome.MOVED]
    assert (arena.at("A"), sender.frame) == ((0, 0), None)


@pytest.mark.parametrize("number", [COMMAND_WINDOW + 1, 2**64 - 1])
def test_a_number_beyond_the_window_detaches_its_sender(number):
    arena = Arena("A.B")
    sender = arena.players["A"]
    far_ahead = routed(sender.route, payload(number, *EAST))
    assert arena.send(far_ahead) == [(sender.account, Detached.OUT_OF_WINDOW)]
    assert arena.play("s", "B") == [Outcome.MOVED]
    assert (arena.at("A"), sender.frame) == ((0, 0), None)


numbers = st.integers(0, 9) | st.integers(0, 2**64 - 1)
plausible = st.builds(payload, st.integers(0, 9), st.just(Verb.MOVE), st.integers(0, 3))
payloads = plausible | st.lists(numbers, max_size=7).map(lambda each: payload(*each)) | st.binary(max_size=24)
pieces = st.builds(routed, st.integers(0, 3), payloads) | st.binary(max_size=12)


@settings(max_examples=200, derandomize=True, deadline=None, database=None)
@given(st.lists(st.lists(pieces, max_size=12).map(b"".join), max_size=6))
def test_arbitrary_bytes_make_offenders_and_nothing_worse(batches):
    arena = Arena("A.B.h", size=32)
    offenders = []
    for batch in batches:
        offenders += arena.send(batch)
        arena.tick_unheard(2)
    accounts = [account for account, _ in offenders]
    assert sorted(accounts) in ([], [1], [2], [1, 2])
    assert {reason for _, reason in offenders} <= {Detached.BAD_COMMAND, Detached.OUT_OF_WINDOW}
    assert arena.recovered().entities() == arena.entities()


@settings(max_examples=60, derandomize=True, deadline=None, database=None)
@given(st.lists(st.tuples(st.lists(pieces, max_size=8).map(b"".join), st.binary(max_size=12)), max_size=6))
def test_arbitrary_commands_and_ghost_records_at_a_border_copy_and_lose_nobody(ticks):
    arena = arena_at_the_border(0)
    for y, (name, piece) in enumerate({"A": Mech(), "B": Mech(), "h": Hostile(turret="feather")}.items()):
        arena.add(name, BORDER - 1, y, piece)
    arena.tick()
    arena.send(routed(arena.players["A"].route, payload(1, *EAST)))
    arena.tick_unheard()
    for batch, records in ticks:
        arena.send(batch)
        with suppress(ValueError):
            arena.core.replay(1, records, 0)
        arena.tick_unheard(2)
    departed = [
        arena.recovered().core.describe_traveller(each[-1])["id"] for each in arena.core.take_departures()
    ]
    assert arena.ids["A"] in departed
    assert sorted([*arena.recovered().entities(), *departed]) == sorted(arena.ids.values())
