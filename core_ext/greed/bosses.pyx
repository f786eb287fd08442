"""What a boss does whenever it is given time, before it moves as any other unit does."""

from core_ext.engine.entities cimport set_field
from core_ext.engine.schedule cimport now
from core_ext.greed.barrage cimport aim_barrage
from core_ext.greed.combat cimport strike
from core_ext.greed.damage cimport damage_of
from core_ext.greed.levels cimport heal
from core_ext.greed.moves cimport can_fire
from core_ext.greed.phases cimport advance_phase, enter_phase, list_challengers, phase_of, scale_hp
from core_ext.greed.piles cimport list_entities
from core_ext.greed.state cimport Weapon
from core_ext.greed.targets cimport closest, may_attack, notices
from core_ext.greed.units cimport entity_ref, in_range, steps_between, turret_of, weapon_of
from core_ext.greed.wire cimport *
from core_ext.wire cimport *


cdef void recover(Game* game, Boss* boss, Entity* unit, int64_t moves) noexcept nogil:
    """Left alone it mends, and once it is whole its fight starts from the beginning."""
    cdef int64_t max_hp = get_max_hp(unit.fields)
    heal(game, entity_ref(unit), (moves * max_hp * game.catalog.boss_rules.mend_percent + 99) // 100)
    if get_hp(unit.fields) >= max_hp:
        enter_phase(game, boss, unit, 0)
        scale_hp(game, boss, unit, 1)


cdef void return_fire(Game* game, Entity* unit) noexcept nogil:
    """With nothing in its own range, it fires on the closest enemy that has it in range."""
    cdef Weapon weapon = weapon_of(game, unit)
    cdef Entity* victim = NULL
    cdef Entity* other
    cdef int steps, percent = game.catalog.boss_rules.return_fire_percent
    if not percent or closest(game, unit, weapon.min_range, weapon.max_range, False) != NULL:
        return
    list_entities(game, unit.x, unit.y, VIEW_RADIUS, 1U << KIND_MECH | 1U << KIND_ALLY)
    for other in game.affected.items[:game.affected.count]:
        weapon, steps = weapon_of(game, other), steps_between(unit, other)
        if victim != NULL and steps >= steps_between(unit, victim):
            continue
        if in_range(&weapon, steps) and notices(game, unit, other) and may_attack(game, unit, other, False):
            victim = other
    if victim != NULL:
        strike(game, unit, victim, damage_of(game, unit, victim) * percent // 100)


cdef void lead_fight(Game* game, Boss* boss, Entity* unit, int64_t moves) noexcept nogil:
    cdef Entity* mech
    cdef int armies = 0
    cdef bint is_ready
    if not (get_target(unit.fields) or get_grudge_left(unit.fields)):
        recover(game, boss, unit, moves)
        return
    advance_phase(game, boss, unit)
    set_field(game.world, unit, FIELD_SHOTS, turret_of(game, unit).shots)
    is_ready = can_fire(game, unit)
    list_challengers(game, unit)
    for mech in game.affected.items[:game.affected.count]:
        # Or a stranger could fire once, stand by for good, and make it harder for everybody.
        armies += now(game.world) - mech.time.turn_end < 1000LL * game.catalog.rules.idle_s
        if is_ready:
            aim_barrage(game, &phase_of(boss, unit).barrage, unit, mech)
    scale_hp(game, boss, unit, max(1, armies))
    if moves and is_ready and get_grudge_left(unit.fields):
        return_fire(game, unit)
