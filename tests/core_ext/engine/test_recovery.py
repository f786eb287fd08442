"""What is saved is enough to bring back exactly what was live."""

from itertools import product
from random import Random

import pytest

from protocol.greed import Outcome
from tests.support.greed.core_harness import CoreHarness
from tests.support.greed.items import ItemHarness, carrying, item, reversed_tables, unit
from tests.support.greed.maps import Hostile, Mech
from tests.support.greed.random_battle import CORNER, RandomBattle
from tests.support.greed.tiny_content import REORDERED_CONTENT


@pytest.mark.parametrize("seed", range(2))
def test_checkpoint_and_journal_recover_the_live_entities_at_every_tick(seed):
    battle, random = RandomBattle(seed, hostiles=20, spread=6), Random(seed)
    harness = battle.harness
    sides = set()
    for _ in battle.run(80):
        harness.checkpoint([zone for zone in sorted(harness.zones) if random.random() < 0.1])
        live = harness.entities()
        assert harness.recovered().entities() == live
        sides |= {(key, e["x"] < CORNER, e["y"] < CORNER) for key, e in live.items() if not e["account"]}
    assert len(sides) > len({key for key, _, _ in sides}), "no unit crossed into another zone"
    assert harness.recovered().tiles_around(CORNER, CORNER) == harness.tiles_around(CORNER, CORNER)


def test_a_change_to_a_full_hold_journals_only_what_changed():
    things = {f"thing-{number}": unit("walker", "rifle", item("repair")) for number in range(12)}
    harness = ItemHarness("A..", A=carrying(**things))
    harness.checkpoint()
    whole = sum(map(len, harness.archive.zones[0].parts.values()))
    assert harness.do("deploy", min(harness.slots()), 1, 0) == Outcome.DONE
    assert len(b"".join(harness.archive.zones[0].journal)) < whole / 3
    assert harness.recovered().entities() == harness.entities()


def test_a_mech_that_walks_into_another_zone_is_reported_and_saved_there():
    harness = CoreHarness(size=512, chunks=[(7, 0), (8, 0)])
    harness.add("A", CORNER - 1, 0, Mech())
    harness.play("e")
    assert harness.crossings == {harness.players["A"].account: 1}
    del harness.archive.zones[0]
    assert harness.recovered().at("A") == (CORNER, 0)


@pytest.mark.parametrize("checkpointed", [False, True])
def test_the_id_of_a_destroyed_unit_is_not_used_again(checkpointed):
    harness = CoreHarness("Ah", h=Hostile("frail"))
    harness.play("e")
    if checkpointed:
        harness.checkpoint()
    recovered = harness.recovered()
    recovered.add("g", 5, 5, Hostile())
    assert recovered.ids["g"] not in harness.ids.values()


def test_the_id_of_a_mech_that_left_in_its_first_tick_is_not_used_again():
    harness = CoreHarness()
    harness.add("A", 0, 0, Mech())
    harness.extract_player("A")
    harness.tick()
    recovered = harness.recovered()
    recovered.add("h", 5, 5, Hostile())
    assert recovered.ids["h"] != harness.ids["A"]


def test_zones_issue_different_ids():
    battle = RandomBattle(6)
    list(battle.run(60))
    assert len(set(battle.harness.ids.values())) == len(battle.harness.ids)


def test_saved_data_survives_a_reordering_of_the_content():
    battle = RandomBattle(7)
    harness = battle.harness
    for tick in battle.run(40):
        if tick == 10:
            harness.checkpoint()
    reordered = harness.recovered(content=reversed_tables(harness.content))
    assert reordered.entities() == harness.entities()
    assert reordered.tiles_around(CORNER, CORNER) == harness.tiles_around(CORNER, CORNER)


def test_a_mech_in_transit_survives_a_reordering_of_the_content():
    harness, elsewhere = (
        CoreHarness("A", A=Mech("tank", "mortar", credits=9)),
        CoreHarness(content=REORDERED_CONTENT),
    )
    before = harness.entities()
    elsewhere.insert_entity(harness.extract_player("A"), 0, 0)
    assert elsewhere.entities() == before


def test_only_saved_land_with_nobody_near_is_evicted():
    harness = CoreHarness("A", size=128)
    assert [harness.evict(), harness.evict()] == [16, 16]
    harness.checkpoint()
    assert harness.evict() == 4
    assert all(harness.is_loaded(x, y) for x, y in product((0, 63), repeat=2))


def test_evicted_land_comes_back_as_it_was_left():
    harness = CoreHarness(
        "A.h.g#3+", size=128, A=Mech(turret="rifle"), h=Hostile("frail", credits=4), g=Hostile("boat")
    )
    harness.play("..")
    left, terrain = harness.entities(), harness.tiles_around(0, 0)
    harness.teleport("A", 127, 127)
    harness.tick()
    harness.checkpoint()
    harness.evict()
    harness.evict()
    assert list(harness.entities()) == [harness.ids["A"]]
    harness.reload(0, 0)
    harness.teleport("A", 0, 0)
    harness.tick()
    assert (harness.entities(), harness.tiles_around(0, 0)) == (left, terrain)
    assert set(harness.players["A"].view.entities) == set(left)


def test_entering_a_chunk_asks_for_the_land_around_it():
    harness = CoreHarness("." * 31 + "A", size=128, chunks=product(range(2), repeat=2))
    harness.play("e")
    assert harness.take_wanted_chunks() == {(2, 0), (2, 1)}


def test_a_turn_waits_for_land_instead_of_meeting_a_wall():
    harness = CoreHarness("." * 19 + "A", chunks=[(0, 0)])
    turns = harness.players["A"].press("ee")
    harness.tick(5)
    assert (harness.at("A"), [turn.outcome for turn in turns]) == ((20, 0), [None, None])
    harness.add_chunk(1, 0)
    harness.tick()
    assert (harness.at("A"), [turn.outcome for turn in turns]) == ((21, 0), [Outcome.MOVED] * 2)
