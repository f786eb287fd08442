"""What a unit does when left alone: it attacks the closest enemy that it sees."""

from libc.stdint cimport int64_t

from core_ext.engine.entities cimport find, set_field
from core_ext.greed.moves cimport make_move
from core_ext.greed.paths cimport direction_towards, step_into_range
from core_ext.greed.state cimport NO_STEP
from core_ext.greed.targets cimport closest_target, is_enemy, may_attack
from core_ext.greed.units cimport (
    base_of,
    in_range,
    is_alive,
    move_cost,
    steps_between,
    turret_of,
    volley_cost,
)
from core_ext.greed.wire cimport FIELD_PURSUIT_LEFT, FIELD_SAVED_TIME, FIELD_TARGET
from core_ext.wire cimport VIEW_RADIUS


cdef Entity* choose_target(Game* game, Entity* unit) noexcept nogil:
    cdef Entity* target = closest_target(game, unit, 1, base_of(game, unit).vision)
    if target != NULL:
        set_field(game.world, unit, FIELD_TARGET, target.id)
        set_field(game.world, unit, FIELD_PURSUIT_LEFT, game.catalog.rules.pursuit_ms)
        return target
    # The way round an obstacle often leads out of sight, so a unit remembers its enemy for a while.
    target = find(game.world, unit.fields[FIELD_TARGET])
    if (
        target != NULL
        and unit.fields[FIELD_PURSUIT_LEFT]
        and is_enemy(game, unit, target)
        and steps_between(unit, target) <= 2 * VIEW_RADIUS
    ):
        return target if may_attack(game, unit, target) else NULL
    set_field(game.world, unit, FIELD_TARGET, 0)
    set_field(game.world, unit, FIELD_PURSUIT_LEFT, 0)
    return NULL


cdef bint act(Game* game, Entity* unit) noexcept nogil:
    """Make one move. False if there is nothing to do."""
    cdef Entity* target = choose_target(game, unit)
    cdef int direction = NO_STEP
    if target == NULL:
        return False
    if not in_range(turret_of(game, unit), steps_between(unit, target)):
        direction = step_into_range(game, unit, target)
    elif steps_between(unit, target) == 1:
        direction = direction_towards(target.x - unit.x, target.y - unit.y)
    make_move(game, unit, direction)
    return True


cdef void spend_time(Game* game, Entity* unit) noexcept nogil:
    """Make all the moves that a unit has saved up for. With nothing to do, it spends them waiting."""
    cdef int64_t cost = volley_cost(game, unit), saved = unit.fields[FIELD_SAVED_TIME] + unit.time.gained
    cdef int64_t moves = saved // cost * base_of(game, unit).moves_at_once
    unit.time.gained = 0
    if not is_alive(unit):
        return
    set_field(game.world, unit, FIELD_SAVED_TIME, saved % cost)
    while moves > 0 and not unit.ghost and act(game, unit):
        moves -= 1
    if unit.ghost:
        # It has stepped over a border, and takes the moves that it has left with it.
        set_field(game.world, unit, FIELD_SAVED_TIME, saved % cost + moves * move_cost(game, unit))
