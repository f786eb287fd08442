"""What the SDK decodes is what the core holds, and nothing more."""

from collections import defaultdict, deque
from dataclasses import asdict

import pytest

from clients.python_bot import Posting
from core_ext.greed.hostiles_api import HostilesApi
from protocol.greed import FIELDS, EventKind, Kind, unpack_place
from protocol.greed.notices import Thing
from protocol.limits import PACE_MS, SHORT_STEP_HANDLES, URGENT_RADIUS, VIEW_RADIUS
from protocol.view import Audience, Enter, Leave, Move, Update
from tests.support.greed.batch_client import operations_in
from tests.support.greed.core_harness import TICK_MS, CoreHarness
from tests.support.greed.maps import Hostile, Mech
from tests.support.greed.random_battle import RandomBattle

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
    for held in mech["inventory"]:
        if held["kind"] == Kind.TAG:
            place = unpack_place(held["post"])
            army.append(Posting(held["id"], held["base"], held.get("turret"), held["level"], *place))
            continue
        thing = Thing(**{name: value for name, value in held.items() if name in Thing.__slots__})
        levels[held["depth"]].append(thing)
        levels[held["depth"] + 1 :] = [thing.cargo]
    slots = sorted((thing for thing in top if thing.slot), key=lambda thing: thing.slot)
    return slots, [thing for thing in top if not thing.slot], army


def assert_sees_the_terrain(harness, player):
    for place, tile in harness.tiles_around(player.view.me.x, player.view.me.y).items():
        seen = player.view.tile(*place)
        assert (seen.key, seen.height) == tile


def assert_sees_the_truth(harness, name):
    assert decoded_view(harness.players[name]) == true_view(harness.entities(), harness.ids[name])
    assert_sees_the_terrain(harness, harness.players[name])


def attached(harness):
    """Those who are due a view. One with a hole in it must be held back until the land has loaded."""
    routed = {name: player for name, player in harness.players.items() if player.route}
    assert all(player.frame is None for name, player in routed.items() if not harness.sees_land(name))
    return {name: player for name, player in routed.items() if harness.sees_land(name)}


@pytest.mark.parametrize("seed", range(2))
def test_a_strict_view_is_the_truth_at_every_tick(seed):
    battle = RandomBattle(seed, hostiles=20 + 40 * seed, spread=6 + 5 * seed)
    harness = battle.harness
    for tick in battle.run(120):
        entities = harness.entities()
        for name, player in attached(harness).items():
            assert decoded_view(player) == true_view(entities, harness.ids[name])
            view = player.view
            assert (view.slots, view.inventory, view.army) == true_hold(entities[harness.ids[name]])
            if tick % 15 == 0:
                assert_sees_the_terrain(harness, player)
    assert harness.ledger["units.destroyed"] > 10


@pytest.mark.parametrize("seed", range(4, 6))
def test_a_paced_view_is_at_most_300_ms_old_and_current_where_it_matters(seed):
    battle = RandomBattle(seed, paced=True)
    harness = battle.harness
    recent = defaultdict(lambda: deque(maxlen=PACE_MS // TICK_MS + 1))
    for name in harness.players:
        recent[name].append(true_view(harness.entities(), harness.ids[name]))
    stale_views = 0
    for tick in battle.run(120):
        entities = harness.entities()
        for name, player in attached(harness).items():
            own_id = harness.ids[name]
            truth, seen = true_view(entities, own_id), decoded_view(player)
            recent[name].append(truth)
            assert seen in recent[name]
            assert within(URGENT_RADIUS, seen, truth[own_id]) == within(URGENT_RADIUS, truth, truth[own_id])
            assert all(seen[key] == entity for key, entity in truth.items() if entity["owner"] == own_id)
            stale_views += seen != truth
            if tick % 18 == 0:
                assert_sees_the_terrain(harness, player)
    assert stale_views > 0


def test_no_private_field_is_on_the_wire():
    battle = RandomBattle(8, hostiles=20, spread=4)
    harness, sent = battle.harness, {True: set(), False: set()}
    harness.api.set_clan(harness.account("P0"), 1)
    for unit in (each for each in harness.entities().values() if each["kind"] == Kind.HOSTILE):
        HostilesApi(harness.core).rouse(unit["id"])
    for _ in battle.run(200):
        for player in battle.harness.players.values():
            for operation in operations_in(player.frame) if player.frame else ():
                if isinstance(operation, Enter | Update):
                    sent[operation.handle == 0].update(operation.values)
    assert sent[False] == {field.number for field in PUBLIC}
    assert sent[True] - sent[False] == {field.number for field in PERSONAL}


def test_a_step_costs_one_byte_or_in_a_crowd_two():
    harness = CoreHarness("A")
    walkers = [f"P{number}" for number in range(50)]
    for number, name in enumerate(walkers):
        harness.add(name, 1 + number % 10, 1 + 2 * (number // 10), Mech())
    harness.tick()
    costs = []
    for name in walkers:
        harness.play("s", name)
        costs.append(len(harness.players["A"].frame) - 1)
    # The viewer's own mech has the first of the short handles.
    assert sorted(costs) == [1] * (SHORT_STEP_HANDLES - 1) + [2] * (51 - SHORT_STEP_HANDLES)
    assert_sees_the_truth(harness, "A")


def test_a_return_into_view_costs_a_move_and_no_description():
    harness = CoreHarness("A...........B")
    harness.play("e", "B")
    assert operations_in(harness.players["A"].frame) == [Leave(1)]
    harness.play("w", "B")
    assert operations_in(harness.players["A"].frame) == [Move(1, 0, 0)]


def test_what_changed_out_of_sight_is_told_on_return():
    harness = CoreHarness("A...........B.h", h=Hostile("boat"))
    harness.play("ew", "B")
    assert harness.players["A"].view.entities[harness.ids["B"]].hp == 900


@pytest.mark.parametrize("paced", [False, True])
def test_a_newcomer_in_a_freed_slot_is_not_taken_for_its_last_holder(paced):
    harness = CoreHarness("A.....B", A=Mech(paced=paced))
    harness.extract_player("B")
    harness.tick()
    harness.add("h", 6, 0, Hostile("tank"))
    harness.tick(4)
    assert_sees_the_truth(harness, "A")


def test_an_event_names_the_entity_in_view_and_not_its_earlier_visit():
    harness = CoreHarness("A.B.....h", h=Hostile("boat", "feather"))
    harness.teleport("B", 7, 0)
    harness.play("e", "B")
    view = harness.players["A"].view
    assert harness.players["A"].client.events[0].kind == EventKind.HIT
    assert asdict(harness.players["A"].client.events[0].source) == asdict(view.entities[harness.ids["B"]])


def test_a_long_walk_reuses_handles_and_terrain_memory():
    harness = CoreHarness(size=512, chunks=[(x, y) for x in range(10) for y in range(2)])
    harness.add("A", 0, 0, Mech("speed_400"))
    for x in range(0, 300, 2):
        harness.add(f"h{x}", x, 10, Hostile("boat"))
    handles = set()
    harness.players["A"].press("e" * 290 + "w" * 290)
    for tick in range(292):
        harness.tick()
        body = harness.players["A"].frame
        handles |= {each.handle for each in operations_in(body) if isinstance(each, Enter)} if body else set()
        if tick % 8 == 0:
            assert_sees_the_truth(harness, "A")
    assert harness.at("A") == (0, 0)
    assert len(handles) == SHORT_STEP_HANDLES


@pytest.mark.parametrize(("paced", "ticks"), [(False, 1), (True, 4)])
def test_land_that_loads_late_reaches_a_player_who_stands_still(paced, ticks):
    harness = CoreHarness("." * 20 + "A" + "." * 11 + "#", chunks=[(0, 0)], A=Mech(paced=paced))
    assert harness.players["A"].view.tile(32, 0) is None
    harness.add_chunk(1, 0)
    harness.tick(ticks)
    assert harness.players["A"].view.tile(32, 0).key == "wall"
