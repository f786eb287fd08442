"""One move, by a mech or any other unit: attack if it can, then step if it can."""

from core_ext.engine.entities cimport move, set_field
from core_ext.engine.ghosts cimport depart
from core_ext.engine.grid cimport blocker_in
from core_ext.engine.interest cimport announce_event
from core_ext.engine.state cimport Chunk, chunk_at, step_x, step_y, tile_index
from core_ext.greed.combat cimport attack
from core_ext.greed.holdings cimport pick_up
from core_ext.greed.state cimport EFFECT_REPAIR, NO_STEP, Turret
from core_ext.greed.targets cimport closest_target, may_attack
from core_ext.greed.units cimport can_step, height_under, in_range, turret_of
from core_ext.greed.wire cimport (
    EVENT_REPAIRED,
    FIELD_HP,
    FIELD_MAX_HP,
    FIELD_TRIGGER,
    KIND_TRIGGER,
    OUTCOME_ATTACKED,
    OUTCOME_BLOCKED,
    OUTCOME_MOVED,
    OUTCOME_TRIGGERED,
    OUTCOME_WAITED,
)
from core_ext.wire cimport FIELD_KIND


cdef void repair(Game* game, Entity* unit) noexcept nogil:
    set_field(game.world, unit, FIELD_HP, unit.fields[FIELD_MAX_HP])


cdef void fire_trigger(Game* game, Entity* trigger, Entity* unit) noexcept nogil:
    if game.catalog.trigger_effects[trigger.fields[FIELD_TRIGGER]] == EFFECT_REPAIR:
        announce_event(
            game.world, EVENT_REPAIRED, trigger.id, unit, unit.fields[FIELD_MAX_HP] - unit.fields[FIELD_HP]
        )
        repair(game, unit)


cdef Entity* choose_victim(Game* game, Entity* unit, Entity* in_the_way) noexcept nogil:
    cdef Turret* turret = turret_of(game, unit)
    if in_the_way != NULL and in_range(turret, 1) and may_attack(game, unit, in_the_way):
        return in_the_way
    return closest_target(game, unit, turret.min_range, turret.max_range) if turret.max_range > 1 else NULL


cdef int make_move(Game* game, Entity* unit, int direction) noexcept nogil:
    """Move in a direction, or wait with NO_STEP. Returns the outcome."""
    cdef int x = unit.x + step_x(direction), y = unit.y + step_y(direction)
    cdef Chunk* chunk = chunk_at(game.world, x, y) if direction != NO_STEP else NULL
    cdef Entity* in_the_way = blocker_in(game.world, chunk, x, y) if chunk != NULL else NULL
    cdef Entity* victim = choose_victim(game, unit, in_the_way)
    cdef int outcome = OUTCOME_WAITED if direction == NO_STEP else OUTCOME_BLOCKED
    if victim != NULL:
        attack(game, unit, victim)
    if in_the_way != NULL and in_the_way.fields[FIELD_KIND] == KIND_TRIGGER:
        fire_trigger(game, in_the_way, unit)
        return OUTCOME_TRIGGERED
    if (
        chunk != NULL
        and blocker_in(game.world, chunk, x, y) == NULL
        and can_step(game, unit, height_under(unit), chunk, tile_index(x, y))
    ):
        if chunk.zone.ghost:
            depart(game.world, unit, x, y)
        else:
            move(game.world, unit, x, y)
            pick_up(game, unit)
        outcome = OUTCOME_MOVED
    return OUTCOME_ATTACKED if victim != NULL else outcome
