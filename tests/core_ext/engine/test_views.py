"""What the SDK decodes is what the core holds, and nothing more."""

from collections import defaultdict, deque
from dataclasses import asdict

import pytest

from clients.python_bot import Posting
from protocol.greed import FIELDS, EventKind, Kind, unpack_place
from protocol.greed.notices import Thing
from protocol.limits import PACE_MS, SHORT_STEP_HANDLES, URGENT_RADIUS, VIEW_RADIUS
from protocol.view import Audience, Enter, Leave, Move, Update
from tests.support.arena import TICK_MS, Arena
from tests.support.brawl import Brawl
from tests.support.maps import Hostile, Mech
from tests.support.players import operations_in

PUBLIC = [field for field in FIELDS if field.audience == Audience.EVERYONE]
OF_THINGS = ("slot", "post")
PERSONAL = [field for field in FIELDS if field.audience == Audience.SELF and field.name not in OF_THINGS]


def within(radius, entities, centre):
    return {
        key: entity
        for key, entity in entities.items()
        if max(abs(entity["x"] - centre["x"]), abs(entity["y"] - centre["y"])) <= radius
    }


def true_view(entities, own_id):
    return {
        key: {name: entity[name] for name in ("id", "x", "y", *(field.name for field in PUBLIC))}
        | {field.name: entity[field.name] if key == own_id else 0 for field in PERSONAL}
        for key, entity in within(VIEW_RADIUS, entities, entities[own_id]).items()
        if entity["kind"] != Kind.NEST
    }


def decoded_view(player):
    names = ["id", "x", "y", *(field.name for field in PUBLIC + PERSONAL)]
    return {key: {name: getattr(e, name) for name in names} for key, e in player.view.entities.items()}


def true_hold(mech):
    """The slots and the inventory as trees of the SDK's things, and the army."""
    top, army = [], []
    levels = [top]
    for held in mech["hold"]:
        if held["kind"] == Kind.TAG:
            place = unpack_place(held["post"])
            army.append(Posting(held["id"], held["base"], held.get("turret"), held["level"], *place))
            continue
        thing = Thing(**{name: value for name, value in held.items() if name in Thing.__slots__})
        levels[held["depth"]].append(thing)
        levels[held["depth"] + 1 :] = [thing.cargo]
    slots = sorted((thing for thing in top if thing.slot), key=lambda thing: thing.slot)
    return slots, [thing for thing in top if not thing.slot], army


def assert_sees_the_terrain(arena, player):
    for place, tile in arena.tiles_around(player.view.me.x, player.view.me.y).items():
        seen = player.view.tile(*place)
        assert (seen.key, seen.height) == tile


def assert_sees_the_truth(arena, name):
    assert decoded_view(arena.players[name]) == true_view(arena.entities(), arena.ids[name])
    assert_sees_the_terrain(arena, arena.players[name])


def attached(arena):
    """Those who are due a view. One with a hole in it must be held back until the land has loaded."""
    routed = {name: player for name, player in arena.players.items() if player.route}
    assert all(player.frame is None for name, player in routed.items() if not arena.sees_land(name))
    return {name: player for name, player in routed.items() if arena.sees_land(name)}


@pytest.mark.parametrize("seed", range(2))
def test_a_strict_view_is_the_truth_at_every_tick(seed):
    brawl = Brawl(seed, hostiles=20 + 40 * seed, spread=6 + 5 * seed)
    arena = brawl.arena
    for tick in brawl.run(120):
        entities = arena.entities()
        for name, player in attached(arena).items():
            assert decoded_view(player) == true_view(entities, arena.ids[name])
            view = player.view
            assert (view.slots, view.inventory, view.army) == true_hold(entities[arena.ids[name]])
            if tick % 15 == 0:
                assert_sees_the_terrain(arena, player)
    assert arena.ledger["units.destroyed"] > 10


@pytest.mark.parametrize("seed", range(4, 6))
def test_a_paced_view_is_at_most_300_ms_old_and_current_where_it_matters(seed):
    brawl = Brawl(seed, paced=True)
    arena = brawl.arena
    recent = defaultdict(lambda: deque(maxlen=PACE_MS // TICK_MS + 1))
    for name in arena.players:
        recent[name].append(true_view(arena.entities(), arena.ids[name]))
    stale_views = 0
    for tick in brawl.run(120):
        entities = arena.entities()
        for name, player in attached(arena).items():
            own_id = arena.ids[name]
            truth, seen = true_view(entities, own_id), decoded_view(player)
            recent[name].append(truth)
            assert seen in recent[name]
            assert within(URGENT_RADIUS, seen, truth[own_id]) == within(URGENT_RADIUS, truth, truth[own_id])
            assert all(seen[key] == entity for key, entity in truth.items() if entity["owner"] == own_id)
            stale_views += seen != truth
            if tick % 18 == 0:
                assert_sees_the_terrain(arena, player)
    assert stale_views > 0


def test_no_private_field_is_on_the_wire():
    brawl = Brawl(8, hostiles=20, spread=4)
    sent = {True: set(), False: set()}
    for _ in brawl.run(200):
        for player in brawl.arena.players.values():
            for operation in operations_in(player.frame) if player.frame else ():
                if isinstance(operation, Enter | Update):
                    sent[operation.handle == 0].update(operation.values)
    assert sent[False] == {field.number for field in PUBLIC}
    assert sent[True] - sent[False] == {field.number for field in PERSONAL}


def test_a_step_costs_one_byte_or_in_a_crowd_two():
    arena = Arena("A")
    walkers = [f"P{number}" for number in range(50)]
    for number, name in enumerate(walkers):
        arena.add(name, 1 + number % 10, 1 + 2 * (number // 10), Mech())
    arena.tick()
    costs = []
    for name in walkers:
        arena.play("s", name)
        costs.append(len(arena.players["A"].frame) - 1)
    # The watcher's own mech has the first of the short handles.
    assert sorted(costs) == [1] * (SHORT_STEP_HANDLES - 1) + [2] * (51 - SHORT_STEP_HANDLES)
    assert_sees_the_truth(arena, "A")


def test_a_return_into_view_costs_a_move_and_no_description():
    arena = Arena("A...........B")
    arena.play("e", "B")
    assert operations_in(arena.players["A"].frame) == [Leave(1)]
    arena.play("w", "B")
    assert operations_in(arena.players["A"].frame) == [Move(1, 0, 0)]


def test_what_changed_out_of_sight_is_told_on_return():
    arena = Arena("A...........B.h", h=Hostile("boat"))
    arena.play("ew", "B")
    assert arena.players["A"].view.entities[arena.ids["B"]].hp == 900


@pytest.mark.parametrize("paced", [False, True])
def test_a_newcomer_in_a_freed_slot_is_not_taken_for_its_last_holder(paced):
    arena = Arena("A.....B", A=Mech(paced=paced))
    arena.take_out("B")
    arena.tick()
    arena.add("h", 6, 0, Hostile("tank"))
    arena.tick(4)
    assert_sees_the_truth(arena, "A")


def test_an_event_names_the_entity_in_view_and_not_its_earlier_visit():
    arena = Arena("A.B.....h", h=Hostile("boat", "feather"))
    arena.teleport("B", 7, 0)
    arena.play("e", "B")
    view = arena.players["A"].view
    assert arena.players["A"].client.events[0].kind == EventKind.HIT
    assert asdict(arena.players["A"].client.events[0].source) == asdict(view.entities[arena.ids["B"]])


def test_a_long_walk_reuses_handles_and_terrain_memory():
    arena = Arena(size=512, chunks=[(x, y) for x in range(10) for y in range(2)])
    arena.add("A", 0, 0, Mech("speed_400"))
    for x in range(0, 300, 2):
        arena.add(f"h{x}", x, 10, Hostile("boat"))
    handles = set()
    arena.players["A"].press("e" * 290 + "w" * 290)
    for tick in range(292):
        arena.tick()
        body = arena.players["A"].frame
        handles |= {each.handle for each in operations_in(body) if isinstance(each, Enter)} if body else set()
        if tick % 8 == 0:
            assert_sees_the_truth(arena, "A")
    assert arena.at("A") == (0, 0)
    assert len(handles) == SHORT_STEP_HANDLES


@pytest.mark.parametrize(("paced", "ticks"), [(False, 1), (True, 4)])
def test_land_that_loads_late_reaches_a_player_who_stands_still(paced, ticks):
    arena = Arena("." * 20 + "A" + "." * 11 + "#", chunks=[(0, 0)], A=Mech(paced=paced))
    assert arena.players["A"].view.tile(32, 0) is None
    arena.add_land(1, 0)
    arena.tick(ticks)
    assert arena.players["A"].view.tile(32, 0).key == "wall"
