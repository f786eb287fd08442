"""Stored bytes are input too: the core refuses them, or plays on with them. See also ../test_fuzzing.py."""

from collections import Counter
from random import Random

import pytest

from loadtest.verify.fuzz.mutation import EXTREMES, mutated
from protocol.greed import FIELDS, Kind
from tests.support.greed.core_harness import CoreHarness
from tests.support.greed.items import ItemHarness
from tests.support.greed.maps import Ally, Hostile, Mech
from tests.support.greed.records import whole_record

NUMBERS = [field.name for field in FIELDS if field.table is None and field.name != "name"]
UNIT = {"hp": 1000, "max_hp": 1000, "base": "walker", "turret": "feather", "level": 1, "credits": 5}


def item_harness():
    harness = CoreHarness(
        "A.h#~ a+..g", size=32, A=Mech(turret="rifle"), a=Ally(), h=Hostile("frail", credits=9)
    )
    harness.checkpoint()
    harness.play(".ee")
    return harness


def play_on(harness):
    """Put whatever was loaded to use."""
    for player in harness.players.values():
        player.press("ees.")
    harness.tick(8)
    return harness.entities()


@pytest.mark.parametrize(
    "field", [field.name for field in FIELDS if field.name in NUMBERS and field.number < 32]
)
def test_an_extreme_field_of_a_carried_unit_is_refused_or_leaves_a_world_that_can_be_saved(field):
    for value in EXTREMES:
        harness = ItemHarness("...h", h=Hostile("frail", "pistol", credits=5))
        things = [
            UNIT | {"id": 9, "kind": Kind.UNIT, "slot": 1, field: value},
            UNIT | {"id": 8, "kind": Kind.UNIT},
        ]
        try:
            harness.insert_entity(whole_record(1 << 40, things, **UNIT, kind=Kind.MECH, account=7), 0, 0)
        except ValueError:
            continue
        harness.adopt("A", 7)
        harness.tick()
        harness.do("merge", 9, 8)
        harness.do("deploy", 9, 1, 0)
        assert play_on(harness) == harness.recovered().entities()


def test_a_mutated_record_in_transit_is_refused_without_a_trace_or_playable():
    record, random, fates = item_harness().extract_player("A"), Random(2), Counter()
    for _ in range(500):
        harness = CoreHarness(size=32)
        try:
            harness.insert_entity(mutated(record, random), 0, 0)
        except ValueError:
            assert harness.entities() == {}
            fates["refused"] += 1
        else:
            harness.tick()
            assert harness.recovered().entities() == harness.entities()
            fates["played"] += 1
    assert min(fates["refused"], fates["played"]) > 30


@pytest.mark.parametrize("field", NUMBERS)
@pytest.mark.parametrize("kind", [Kind.MECH, Kind.HOSTILE])
def test_an_extreme_field_is_refused_or_leaves_a_world_that_can_be_saved(kind, field):
    for value in EXTREMES:
        is_mech = kind == Kind.MECH
        harness = CoreHarness(
            "..h" if is_mech else "A", size=32, A=Mech(credits=5), h=Hostile("boat", "hammer", credits=5)
        )
        fields = UNIT | {"kind": kind, "account": 7 * is_mech, field: value}
        try:
            harness.insert_entity(whole_record(1 << 40, **fields), 1, 0)
        except ValueError:
            continue
        if is_mech and fields["account"]:
            harness.adopt("A", fields["account"])
        assert play_on(harness) == harness.recovered().entities()


def test_a_unit_cannot_load_with_hours_of_moves_saved_up():
    with pytest.raises(ValueError, match="out of range"):
        CoreHarness().insert_entity(whole_record(9, **UNIT, kind=Kind.HOSTILE, saved_time=2**40), 0, 0)


def test_content_that_no_longer_exists_is_named():
    with pytest.raises(ValueError, match="no content is called 'zeppelin'"):
        CoreHarness().insert_entity(whole_record(9, **UNIT | {"base": "zeppelin"}, kind=Kind.HOSTILE), 0, 0)


def test_a_mech_cannot_land_twice():
    harness = CoreHarness("A")
    record = harness.extract_player("A")
    harness.insert_entity(record, 0, 0)
    with pytest.raises(ValueError, match="in the world twice"):
        harness.insert_entity(record, 5, 5)
