"""Which units a turn activates, by giving them its time. All others sleep.

A deployed unit takes it from its owner. A hostile unit takes it from the players whose army it sees or
who has just hit it, and if there are none, from any player in view.
"""

from libc.stdint cimport int64_t, uint64_t

from core_ext.engine.entities cimport append, find, set_field, sort_from
from core_ext.engine.fields cimport get_field
from core_ext.engine.grid cimport scan
from core_ext.engine.schedule cimport grant_time, now
from core_ext.engine.state cimport EntityList, GridEntry, entity_in
from core_ext.greed.targets cimport is_enemy
from core_ext.greed.units cimport army_of, distance_between, move_cost, steps_between, steps_to, vision_of
from core_ext.greed.wire cimport *
from core_ext.wire cimport *


cdef inline void count_down(Game* game, Entity* unit, int timer, int64_t elapsed) noexcept nogil:
    cdef int64_t left = get_field(&game.world.schema, unit.fields, timer)
    if left:
        set_field(game.world, unit, timer, max(0, left - elapsed))


cdef void activate(Game* game, Entity* unit, Entity* mech, EntityList* active) noexcept nogil:
    cdef int64_t gain = grant_time(unit, mech)
    if gain and not unit.time.gained:
        append(active, unit)
    unit.time.gained += gain
    count_down(game, unit, FIELD_PURSUIT_LEFT, gain)
    count_down(game, unit, FIELD_GRUDGE_LEFT, gain)


cdef bint takes_time_from(Game* game, Entity* unit, Entity* mech) noexcept nogil:
    """`in_sight` has all of any army that the unit could see."""
    cdef int vision = vision_of(game, unit)
    cdef Entity* other = (
        find(game.world, get_provoker(unit.fields)) if get_grudge_left(unit.fields) else NULL
    )
    if other == mech or (steps_between(unit, mech) <= vision and is_enemy(game, unit, mech, False)):
        return True
    cdef bint engaged = other != NULL and distance_between(unit, other) <= VIEW_RADIUS
    cdef GridEntry* entry
    for entry in game.in_sight.items[:game.in_sight.count]:
        if steps_to(unit, entry) > vision:
            continue
        other = entity_in(game.world, entry.slot)
        if is_enemy(game, unit, other, False):
            if army_of(other) == <uint64_t>mech.id:
                return True
            engaged = True
    return not engaged and distance_between(unit, mech) <= VIEW_RADIUS


cdef void skip_owed_turns(Game* game, Entity* unit) noexcept nogil:
    """A unit that walks in has had its time, on the other side, from the turns that ghosts still owe here."""
    cdef GridEntry* entry
    cdef Entity* mech
    cdef int64_t end
    scan(game.world, unit.x, unit.y, game.catalog.rules.ally_wake_radius, 1U << KIND_MECH, &game.in_reach)
    for entry in game.in_reach.items[:game.in_reach.count]:
        mech = entity_in(game.world, entry.slot)
        if mech.ghost and mech.time.owed_turns:
            end = max(now(game.world), mech.time.turn_end) + mech.time.owed_turns * move_cost(game, mech)
            unit.time.given_until = max(unit.time.given_until, end)


cdef int activate_army(Game* game, Entity* mech, Entity* giver) noexcept nogil:
    """Give a mech's units the current turn of `giver`. Returns how far off a hostile unit could see them."""
    cdef int reach = VIEW_RADIUS, earlier = game.allies.count
    cdef GridEntry* entry
    cdef Entity* unit
    scan(game.world, mech.x, mech.y, game.catalog.rules.ally_wake_radius, 1U << KIND_ALLY, &game.in_reach)
    for entry in game.in_reach.items[:game.in_reach.count]:
        unit = entity_in(game.world, entry.slot)
        if army_of(unit) == mech.id:
            if not unit.ghost:
                activate(game, unit, giver, &game.allies)
            reach = max(reach, distance_between(unit, mech) + game.catalog.longest_vision)
    sort_from(&game.allies, earlier)
    return reach


cdef void give_time(Game* game, Entity* mech) noexcept nogil:
    """Add the mech's current turn to the units that it activates, and list them in `allies` and `hostiles`.

    They act in the order of those lists, so the units of one fight find its land in the cache.
    """
    cdef int reach = activate_army(game, mech, mech), earlier = game.hostiles.count
    cdef int sight = 0
    cdef GridEntry* entry
    cdef Entity* unit
    scan(game.world, mech.x, mech.y, reach, 1U << KIND_HOSTILE, &game.in_reach)
    if not game.in_reach.count:
        return
    for entry in game.in_reach.items[:game.in_reach.count]:
        unit = entity_in(game.world, entry.slot)
        sight = max(sight, distance_between(unit, mech) + vision_of(game, unit))
    scan(game.world, mech.x, mech.y, sight, 1U << KIND_MECH | 1U << KIND_ALLY, &game.in_sight)
    for entry in game.in_reach.items[:game.in_reach.count]:
        unit = entity_in(game.world, entry.slot)
        if unit.ghost or unit.time.given_until >= mech.time.turn_end:
            continue
        if takes_time_from(game, unit, mech):
            activate(game, unit, mech, &game.hostiles)
    sort_from(&game.hostiles, earlier)
