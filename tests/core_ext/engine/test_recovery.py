"""What is saved is enough to bring back exactly what was live."""

from itertools import product
from random import Random

import pytest

from protocol.greed import Outcome
from tests.support.arena import Arena
from tests.support.armoury import Skirmish, carrying, item, reversed_tables, unit
from tests.support.brawl import CORNER, Brawl
from tests.support.maps import Hostile, Mech
from tests.support.tiny_content import REORDERED_CONTENT


@pytest.mark.parametrize("seed", range(2))
def test_checkpoint_and_journal_recover_the_live_entities_at_every_tick(seed):
    brawl, random = Brawl(seed, hostiles=20, spread=6), Random(seed)
    arena = brawl.arena
    sides = set()
    for _ in brawl.run(80):
        arena.checkpoint([zone for zone in sorted(arena.zones) if random.random() < 0.1])
        live = arena.entities()
        assert arena.recovered().entities() == live
        sides |= {(key, e["x"] < CORNER, e["y"] < CORNER) for key, e in live.items() if not e["account"]}
    assert len(sides) > len({key for key, _, _ in sides}), "no unit crossed into another zone"
    assert arena.recovered().tiles_around(CORNER, CORNER) == arena.tiles_around(CORNER, CORNER)


def test_a_change_to_a_full_hold_journals_only_what_changed():
    things = {f"thing-{number}": unit("walker", "rifle", item("repair")) for number in range(12)}
    arena = Skirmish("A..", A=carrying(**things))
    arena.checkpoint()
    whole = sum(map(len, arena.archive.zones[0].parts.values()))
    assert arena.do("deploy", min(arena.slots()), 1, 0) == Outcome.DONE
    assert len(b"".join(arena.archive.zones[0].journal)) < whole / 3
    assert arena.recovered().entities() == arena.entities()


def test_a_mech_that_walks_into_another_zone_is_reported_and_saved_there():
    arena = Arena(size=512, chunks=[(7, 0), (8, 0)])
    arena.add("A", CORNER - 1, 0, Mech())
    arena.play("e")
    assert arena.crossings == {arena.players["A"].account: 1}
    del arena.archive.zones[0]
    assert arena.recovered().at("A") == (CORNER, 0)


@pytest.mark.parametrize("checkpointed", [False, True])
def test_the_id_of_a_destroyed_unit_is_not_used_again(checkpointed):
    arena = Arena("Ah", h=Hostile("frail"))
    arena.play("e")
    if checkpointed:
        arena.checkpoint()
    recovered = arena.recovered()
    recovered.add("g", 5, 5, Hostile())
    assert recovered.ids["g"] not in arena.ids.values()


def test_the_id_of_a_mech_that_left_in_its_first_tick_is_not_used_again():
    arena = Arena()
    arena.add("A", 0, 0, Mech())
    arena.take_out("A")
    arena.tick()
    recovered = arena.recovered()
    recovered.add("h", 5, 5, Hostile())
    assert recovered.ids["h"] != arena.ids["A"]


def test_zones_issue_different_ids():
    brawl = Brawl(6)
    list(brawl.run(60))
    assert len(set(brawl.arena.ids.values())) == len(brawl.arena.ids)


def test_saved_data_survives_a_reordering_of_the_content():
    brawl = Brawl(7)
    arena = brawl.arena
    for tick in brawl.run(40):
        if tick == 10:
            arena.checkpoint()
    reordered = arena.recovered(content=reversed_tables(arena.content))
    assert reordered.entities() == arena.entities()
    assert reordered.tiles_around(CORNER, CORNER) == arena.tiles_around(CORNER, CORNER)


def test_a_travelling_mech_survives_a_reordering_of_the_content():
    arena, elsewhere = Arena("A", A=Mech("tank", "mortar", credits=9)), Arena(content=REORDERED_CONTENT)
    before = arena.entities()
    elsewhere.put_in(arena.take_out("A"), 0, 0)
    assert elsewhere.entities() == before


def test_only_saved_land_with_nobody_near_is_evicted():
    arena = Arena("A", size=128)
    assert [arena.evict(), arena.evict()] == [16, 16]
    arena.checkpoint()
    assert arena.evict() == 4
    assert all(arena.has_land(x, y) for x, y in product((0, 63), repeat=2))


def test_evicted_land_comes_back_as_it_was_left():
    arena = Arena(
        "A.h.g#3+", size=128, A=Mech(turret="rifle"), h=Hostile("frail", credits=4), g=Hostile("boat")
    )
    arena.play("..")
    left, terrain = arena.entities(), arena.tiles_around(0, 0)
    arena.teleport("A", 127, 127)
    arena.tick()
    arena.checkpoint()
    arena.evict()
    arena.evict()
    assert list(arena.entities()) == [arena.ids["A"]]
    arena.reload(0, 0)
    arena.teleport("A", 0, 0)
    arena.tick()
    assert (arena.entities(), arena.tiles_around(0, 0)) == (left, terrain)
    assert set(arena.players["A"].view.entities) == set(left)


def test_entering_a_chunk_asks_for_the_land_around_it():
    arena = Arena("." * 31 + "A", size=128, chunks=product(range(2), repeat=2))
    arena.play("e")
    assert arena.take_wanted_chunks() == {(2, 0), (2, 1)}


def test_a_turn_waits_for_land_instead_of_meeting_a_wall():
    arena = Arena("." * 19 + "A", chunks=[(0, 0)])
    turns = arena.players["A"].press("ee")
    arena.tick(5)
    assert (arena.at("A"), [turn.outcome for turn in turns]) == ((20, 0), [None, None])
    arena.add_land(1, 0)
    arena.tick()
    assert (arena.at("A"), [turn.outcome for turn in turns]) == ((21, 0), [Outcome.MOVED] * 2)
