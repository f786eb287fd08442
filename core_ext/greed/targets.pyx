"""Who may attack whom. Hostile units never damage a paused army, and nobody fights on safe ground."""

from libc.stdint cimport int64_t

from core_ext.engine.entities cimport find
from core_ext.engine.grid cimport scan
from core_ext.engine.schedule cimport is_paused
from core_ext.engine.state cimport Spot, entity_in, magnitude
from core_ext.greed.units cimport (
    army_of,
    enemy_kinds,
    is_alive,
    is_hostile,
    move_cost,
    tile_under,
    volley_cost,
)
from core_ext.wire cimport FIELD_KIND


cdef bint is_enemy(Game* game, Entity* unit, Entity* other) noexcept nogil:
    return (
        enemy_kinds(unit) >> other.fields[FIELD_KIND] & 1
        and is_alive(other)
        and not tile_under(game, other).safe
        and not tile_under(game, unit).safe
    )


cdef inline bint struck_in_this_turn(Entity* unit, Entity* mech) noexcept nogil:
    return unit.time.struck_player == mech.id and unit.time.struck_turn == mech.time.turn_start


cdef bint has_blows_left(Game* game, Entity* unit, Entity* mech) noexcept nogil:
    # A slower stranger's turn can give a unit more time than this player's own turn is worth.
    cdef int64_t volley = volley_cost(game, unit)
    cdef int64_t volleys = (mech.time.turn_end - mech.time.turn_start + volley - 1) // volley
    if struck_in_this_turn(unit, mech):
        return unit.time.struck_for < volleys * volley
    # Only the last victim's blows are counted, so a turn that may have had its share gets no more.
    return mech.time.turn_start > unit.time.forgotten_turn


cdef bint may_attack(Game* game, Entity* unit, Entity* other) noexcept nogil:
    if not is_enemy(game, unit, other):
        return False
    if not is_hostile(unit):
        return True
    cdef Entity* mech = find(game.world, army_of(other))
    return mech != NULL and not is_paused(mech, unit.time.given_at) and has_blows_left(game, unit, mech)


cdef void note_blow(Game* game, Entity* unit, Entity* victim) noexcept nogil:
    """Count a hostile unit's blow against the current turn of its victim's player."""
    cdef Entity* mech = find(game.world, army_of(victim))
    if not struck_in_this_turn(unit, mech):
        unit.time.forgotten_turn = max(unit.time.forgotten_turn, unit.time.struck_turn)
        unit.time.struck_player = mech.id
        unit.time.struck_turn = mech.time.turn_start
        unit.time.struck_for = 0
    unit.time.struck_for += move_cost(game, unit)


cdef Entity* closest_target(Game* game, Entity* unit, int min_steps, int max_steps) noexcept nogil:
    """The closest enemy that a unit may attack, and of equals the one with the lowest id."""
    cdef Entity* closest = NULL
    cdef Entity* other
    cdef Spot* spot
    cdef int steps
    scan(game.world, unit.x, unit.y, max_steps, enemy_kinds(unit), &game.in_sight)
    for spot in game.in_sight.items[:game.in_sight.count]:
        steps = magnitude(spot.x - unit.x) + magnitude(spot.y - unit.y)
        if not min_steps <= steps <= max_steps:
            continue
        other = entity_in(game.world, spot.slot)
        if (closest == NULL or steps < max_steps or other.id < closest.id) and may_attack(game, unit, other):
            closest = other
            max_steps = steps
    return closest
