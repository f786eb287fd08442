"""Stored bytes are input too: the core refuses them, or plays on with them."""

from collections import Counter
from random import Random

import pytest

from protocol.greed import FIELDS, Kind
from protocol.packing import varint
from tests.support.arena import Arena
from tests.support.armoury import Skirmish, carrying, item, pile, unit
from tests.support.ghosts import BORDER, arena_at_the_border
from tests.support.maps import Ally, Hostile, Mech
from tests.support.records import whole_record
from tests.support.whims import act_on_a_whim

EXTREMES = (0, 1, 127, 255, 2**20, 2**31, 2**32, 2**62, 2**63 - 1, 2**63, 2**64 - 1)
NUMBERS = [field.name for field in FIELDS if field.table is None and field.name != "name"]
UNIT = {"hp": 1000, "max_hp": 1000, "base": "walker", "turret": "feather", "level": 1, "credits": 5}


def skirmish():
    arena = Arena("A.h#~ a+..g", size=32, A=Mech(turret="rifle"), a=Ally(), h=Hostile("frail", credits=9))
    arena.checkpoint()
    arena.play(".ee")
    return arena


def mutated(data, random):
    at = random.randrange(len(data))
    splice = random.choice(
        (
            b"",
            random.randbytes(1),
            bytes([data[at] ^ 1 << random.randrange(8)]),
            varint(random.choice(EXTREMES)),
        )
    )
    return data[:at] + splice + data[at + random.choice((0, 1, 1, 1, 5, len(data))) :]


def play_on(arena):
    """Put whatever was loaded to use."""
    for player in arena.players.values():
        player.press("ees.")
    arena.tick(8)
    return arena.entities()


def test_a_mutated_chunk_or_journal_is_refused_or_playable():
    arena, random, fates = skirmish(), Random(1), Counter()
    saved = arena.archive.zones[0]
    intact = [saved.parts[0], *saved.journal]
    for _ in range(1000):
        damaged = list(intact)
        index = random.choice((0, random.randrange(len(intact))))
        damaged[index] = mutated(damaged[index], random)
        saved.parts[0], *saved.journal = damaged
        try:
            recovered = arena.recovered()
        except ValueError:
            fates["refused"] += 1
        else:
            play_on(recovered)
            fates["played"] += 1
    assert min(fates["refused"], fates["played"]) > 100


def laden_skirmish():
    """Carriers, tags, shares, notes, a pile and a nest."""
    cargo = {
        "u": unit("tank", "pistol", unit("frail", "charge", item())),
        "kit": item(),
        "horn": item("recall"),
    }
    guard = unit("frail", "pistol", unit(slot=1), item(chance=99), kind=Kind.HOSTILE, rebuild_s=1)
    arena = Skirmish(
        "Ap..h a....", A=carrying(**cargo), a=Ally(), h=guard, p=pile(item("speed"), rebuild_s=1)
    )
    arena.dealings.set_notes(1, b"notes")
    arena.play(".")
    arena.checkpoint()
    arena.dealings.set_notes(1, b"other notes")
    arena.play("..")
    return arena


def test_mutated_holds_notes_and_nests_are_refused_or_playable():
    arena, random, fates = laden_skirmish(), Random(4), Counter()
    saved = arena.archive.zones[0]
    intact = [saved.parts[0], *saved.journal]
    for _ in range(300):
        damaged = list(intact)
        index = random.choice((0, random.randrange(len(intact))))
        damaged[index] = mutated(damaged[index], random)
        saved.parts[0], *saved.journal = damaged
        try:
            recovered = arena.recovered()
        except ValueError:
            fates["refused"] += 1
            continue
        for player in recovered.players.values():
            for _ in range(6 * player.client.attached):
                act_on_a_whim(player.client, random)
        play_on(recovered)
        recovered.pass_time(5)
        recovered.pass_time(5)
        assert recovered.recovered().entities() == recovered.entities()
        fates["played"] += 1
    assert min(fates["refused"], fates["played"]) > 30


@pytest.mark.parametrize(
    "field", [field.name for field in FIELDS if field.name in NUMBERS and field.number < 32]
)
def test_an_extreme_field_of_a_carried_unit_is_refused_or_leaves_a_world_that_can_be_saved(field):
    for value in EXTREMES:
        arena = Skirmish("...h", h=Hostile("frail", "pistol", credits=5))
        things = [
            UNIT | {"id": 9, "kind": Kind.UNIT, "slot": 1, field: value},
            UNIT | {"id": 8, "kind": Kind.UNIT},
        ]
        try:
            arena.put_in(whole_record(1 << 40, things, **UNIT, kind=Kind.MECH, account=7), 0, 0)
        except ValueError:
            continue
        arena.adopt("A", 7)
        arena.tick()
        arena.do("merge", 9, 8)
        arena.do("deploy", 9, 1, 0)
        assert play_on(arena) == arena.recovered().entities()


def border_skirmish():
    """A chunk of zone 1 and its journal, with every kind of record that a watcher can meet."""
    arena = arena_at_the_border(1)
    for name, x, piece in (
        ("B", 2, Mech(turret="rifle")),
        ("h", 4, Hostile("frail", credits=9)),
        ("g", 6, Hostile()),
    ):
        arena.add(name, BORDER + x, 0, piece)
    arena.tick()
    arena.checkpoint()
    arena.play("..sww", "B")
    arena.players["B"].press("w")
    arena.tick(3)
    assert arena.core.take_departures()
    return [arena.archive.zones[1].parts[0], *arena.archive.zones[1].journal]


def test_a_mutated_ghost_zone_is_refused_or_playable_and_harms_nothing_of_ours():
    intact, random, fates = border_skirmish(), Random(3), Counter()
    for _ in range(400):
        arena = arena_at_the_border(0)
        arena.add("A", BORDER - 1, 2, Mech(turret="rifle"))
        arena.add("h", BORDER - 3, 3, Hostile(turret="feather"))
        damaged = list(intact)
        index = random.randrange(1, len(intact)) if random.random() < 0.6 else 0
        damaged[index] = mutated(damaged[index], random)
        arena.core.close_zone(1)
        arena.core.open_zone(1, 0, 0, ghost=True)
        try:
            for records in damaged:
                arena.core.replay(1, records)
                arena.tick()
        except ValueError:
            fates["refused"] += 1
        else:
            fates["played"] += 1
        ours = {key: entity for key, entity in play_on(arena).items() if not entity["ghost"]}
        assert arena.recovered().entities() == ours
    assert min(fates["refused"], fates["played"]) > 50


def test_a_mutated_traveller_is_refused_without_a_trace_or_playable():
    record, random, fates = skirmish().take_out("A"), Random(2), Counter()
    for _ in range(500):
        arena = Arena(size=32)
        try:
            arena.put_in(mutated(record, random), 0, 0)
        except ValueError:
            assert arena.entities() == {}
            fates["refused"] += 1
        else:
            arena.tick()
            assert arena.recovered().entities() == arena.entities()
            fates["played"] += 1
    assert min(fates["refused"], fates["played"]) > 30


@pytest.mark.parametrize("field", NUMBERS)
@pytest.mark.parametrize("kind", [Kind.MECH, Kind.HOSTILE])
def test_an_extreme_field_is_refused_or_leaves_a_world_that_can_be_saved(kind, field):
    for value in EXTREMES:
        is_mech = kind == Kind.MECH
        arena = Arena(
            "..h" if is_mech else "A", size=32, A=Mech(credits=5), h=Hostile("boat", "hammer", credits=5)
        )
        fields = UNIT | {"kind": kind, "account": 7 * is_mech, field: value}
        try:
            arena.put_in(whole_record(1 << 40, **fields), 1, 0)
        except ValueError:
            continue
        if is_mech and fields["account"]:
            arena.adopt("A", fields["account"])
        assert play_on(arena) == arena.recovered().entities()


def test_a_unit_cannot_load_with_hours_of_moves_saved_up():
    with pytest.raises(ValueError, match="out of range"):
        Arena().put_in(whole_record(9, **UNIT, kind=Kind.HOSTILE, saved_time=2**40), 0, 0)


def test_content_that_no_longer_exists_is_named():
    with pytest.raises(ValueError, match="no content is called 'zeppelin'"):
        Arena().put_in(whole_record(9, **UNIT | {"base": "zeppelin"}, kind=Kind.HOSTILE), 0, 0)


def test_a_mech_cannot_land_twice():
    arena = Arena("A")
    record = arena.take_out("A")
    arena.put_in(record, 0, 0)
    with pytest.raises(ValueError, match="in the world twice"):
        arena.put_in(record, 5, 5)
