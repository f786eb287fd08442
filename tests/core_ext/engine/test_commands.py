"""Each numbered command applies once, and no bytes from a client can harm the core."""

from contextlib import suppress

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from loadtest.batches import routed
from protocol.greed import Outcome, Verb
from protocol.limits import COMMAND_WINDOW
from protocol.link import Detached
from protocol.packing import varint
from protocol.view import Direction
from tests.support.greed.border import BORDER, harness_at_the_border
from tests.support.greed.core_harness import CoreHarness
from tests.support.greed.maps import Hostile, Mech

EAST = (Verb.MOVE, Direction.EAST)


def payload(*numbers):
    return b"".join(map(varint, numbers))


def test_only_the_next_number_applies():
    harness = CoreHarness("A")
    route = harness.players["A"].route
    assert (
        harness.send(b"".join(routed(route, payload(number, *EAST)) for number in (0, 1, 1, 3, 2, 1))) == []
    )
    harness.tick_unheard(10)
    assert (harness.at("A"), harness["A"].last_command) == ((2, 0), 2)


def test_commands_on_an_older_route_are_dropped():
    harness = CoreHarness("A")
    old_route = harness.players["A"].route
    harness.attach("A")
    harness.tick()
    assert harness.send(routed(old_route, payload(1, *EAST))) == []
    harness.tick()
    assert harness.at("A") == (0, 0)


def test_queued_commands_apply_once_across_an_attachment():
    harness = CoreHarness("A")
    turns = harness.players["A"].press("eeeee")
    harness.tick()
    harness.attach("A")
    harness.tick(12)
    assert [turn.outcome for turn in turns] == [Outcome.MOVED] * 5
    assert harness.at("A") == (5, 0)


def test_a_snapshot_repeats_the_outcomes_that_a_client_missed():
    harness = CoreHarness("A.#")
    player = harness.players["A"]
    turns = player.press("ee.")
    harness.send(player.take_commands())
    harness.tick_unheard(6)
    harness.attach("A")
    harness.tick()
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
    harness = CoreHarness("A.B")
    sender = harness.players["A"]
    batch = routed(sender.route, command) + routed(sender.route, payload(1, *EAST))
    assert harness.send(batch) == [(sender.account, reason)]
    assert harness.play("s", "B") == [Outcome.MOVED]
    assert (harness.at("A"), sender.frame) == ((0, 0), None)


@pytest.mark.parametrize("number", [COMMAND_WINDOW + 1, 2**64 - 1])
def test_a_number_beyond_the_window_detaches_its_sender(number):
    harness = CoreHarness("A.B")
    sender = harness.players["A"]
    far_ahead = routed(sender.route, payload(number, *EAST))
    assert harness.send(far_ahead) == [(sender.account, Detached.OUT_OF_WINDOW)]
    assert harness.play("s", "B") == [Outcome.MOVED]
    assert (harness.at("A"), sender.frame) == ((0, 0), None)


numbers = st.integers(0, 9) | st.integers(0, 2**64 - 1)
plausible = st.builds(payload, st.integers(0, 9), st.just(Verb.MOVE), st.integers(0, 3))
payloads = plausible | st.lists(numbers, max_size=7).map(lambda each: payload(*each)) | st.binary(max_size=24)
fragments = st.builds(routed, st.integers(0, 3), payloads) | st.binary(max_size=12)


@settings(max_examples=200, derandomize=True, deadline=None, database=None)
@given(st.lists(st.lists(fragments, max_size=12).map(b"".join), max_size=6))
def test_arbitrary_bytes_make_offenders_and_nothing_worse(batches):
    harness = CoreHarness("A.B.h", size=32)
    offenders = []
    for batch in batches:
        offenders += harness.send(batch)
        harness.tick_unheard(2)
    accounts = [account for account, _ in offenders]
    assert sorted(accounts) in ([], [1], [2], [1, 2])
    assert {reason for _, reason in offenders} <= {Detached.BAD_COMMAND, Detached.OUT_OF_WINDOW}
    assert harness.recovered().entities() == harness.entities()


@settings(max_examples=60, derandomize=True, deadline=None, database=None)
@given(st.lists(st.tuples(st.lists(fragments, max_size=8).map(b"".join), st.binary(max_size=12)), max_size=6))
def test_arbitrary_commands_and_ghost_records_at_a_border_copy_and_lose_nobody(ticks):
    harness = harness_at_the_border(0)
    for y, (name, model) in enumerate({"A": Mech(), "B": Mech(), "h": Hostile(turret="feather")}.items()):
        harness.add(name, BORDER - 1, y, model)
    harness.tick()
    harness.send(routed(harness.players["A"].route, payload(1, *EAST)))
    harness.tick_unheard()
    for batch, records in ticks:
        harness.send(batch)
        with suppress(ValueError):
            harness.core.replay(1, records, 0)
        harness.tick_unheard(2)
    departed = [
        harness.recovered().core.describe_record(each[-1])["id"] for each in harness.core.take_departures()
    ]
    assert harness.ids["A"] in departed
    assert sorted([*harness.recovered().entities(), *departed]) == sorted(harness.ids.values())
