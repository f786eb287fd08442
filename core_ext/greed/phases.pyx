"""A boss's phases: the form that its wounds give it, and its HP against those who fight it.

Its `phase` is 0 while nobody fights it, and then counts from 1.
"""

from core_ext.engine.entities cimport find, set_field
from core_ext.engine.grid cimport scan
from core_ext.engine.inventory cimport set_thing
from core_ext.engine.packing cimport things_of
from core_ext.engine.state cimport GridEntry, Thing, entity_in
from core_ext.greed.piles cimport list_entities
from core_ext.greed.powerups cimport repair
from core_ext.greed.state cimport BossRules
from core_ext.greed.targets cimport are_teammates
from core_ext.greed.units cimport account_of, boss_of, changed_by, entity_ref, is_alive, level_percent
from core_ext.greed.wire cimport *
from core_ext.wire cimport *


cdef Phase* phase_of(Boss* boss, Entity* unit) noexcept nogil:
    """A boss at rest has the form of its first. New content may have fewer than a saved boss has reached."""
    return boss.phases + max(1, min(get_phase(unit.fields), boss.phase_count)) - 1


cdef bint is_on_side_of(Game* game, Entity* mech, int64_t unit_id) noexcept nogil:
    cdef Entity* unit = find(game.world, unit_id)
    return unit != NULL and are_teammates(game, mech, unit)


cdef bint is_challenger(Game* game, Entity* unit, Entity* mech) noexcept nogil:
    cdef Thing* thing
    for thing in things_of(unit)[:unit.inventory.count]:
        if get_kind(thing.fields) == KIND_SHARE and is_on_side_of(game, mech, get_owner(thing.fields)):
            return True
    return is_on_side_of(game, mech, get_target(unit.fields))


cdef void list_challengers(Game* game, Entity* unit) noexcept nogil:
    """List in `game.affected` each mech nearby whose army or party has hurt a boss, or is its target."""
    cdef Entity* mech
    cdef int count = 0
    list_entities(game, unit.x, unit.y, game.catalog.rules.ally_wake_radius, 1U << KIND_MECH)
    for mech in game.affected.items[:game.affected.count]:
        if is_alive(mech) and is_challenger(game, unit, mech):
            game.affected.items[count] = mech
            count += 1
    game.affected.count = count


cdef void speak(Game* game, Entity* unit, int phase) noexcept nogil:
    cdef Entity* mech
    list_challengers(game, unit)
    for mech in game.affected.items[:game.affected.count]:
        call_boss_spoke(&game.calls, account_of(mech), unit.id, get_enemy(unit.fields), phase)


cdef void scale_hp(Game* game, Boss* boss, Entity* unit, int armies) noexcept nogil:
    """It keeps its share of its HP, so nothing is gained by joining or leaving."""
    cdef int64_t before = max(1, get_max_hp(unit.fields))
    cdef int64_t percent = level_percent(game, unit.fields, game.catalog.rules.hp_percent_per_level)
    cdef int more_percent = game.catalog.boss_rules.party_percent * (min(armies, MAX_PARTY) - 1)
    cdef int64_t max_hp = changed_by(boss.max_hp * percent // 100, more_percent)
    set_field(game.world, unit, FIELD_HP, max(1, min(get_hp(unit.fields), before) * max_hp // before))
    set_field(game.world, unit, FIELD_MAX_HP, max_hp)


cdef void enter_phase(Game* game, Boss* boss, Entity* unit, int number) noexcept nogil:
    """A hostile carrier deploys only from its slots, so those hold what the phases so far have released."""
    cdef int index, released_in
    set_field(game.world, unit, FIELD_PHASE, number)
    cdef Phase* phase = phase_of(boss, unit)
    set_field(game.world, unit, FIELD_BASE, phase.base)
    set_field(game.world, unit, FIELD_TURRET, phase.turret)
    set_field(game.world, unit, FIELD_POWERUP, phase.powerup)
    set_field(game.world, unit, FIELD_POWERUP_LEFT, 0)
    for index in range(unit.inventory.count):
        if things_of(unit)[index].depth == 0:
            released_in = boss.released_in[get_enemy(things_of(unit)[index].fields)]
            set_thing(game.world, unit, index, FIELD_SLOT, 0 < released_in <= max(1, number))


cdef inline int64_t hp_at_start(Phase* phase, Entity* unit) noexcept nogil:
    return get_max_hp(unit.fields) * phase.from_percent // 100


cdef void advance_phase(Game* game, Boss* boss, Entity* unit) noexcept nogil:
    """Repairs never take it back to an earlier one. A change takes a moment, in which armies regroup."""
    cdef BossRules* rules = &game.catalog.boss_rules
    cdef int number = get_phase(unit.fields)
    while number < boss.phase_count and get_hp(unit.fields) <= hp_at_start(boss.phases + number, unit):
        number += 1
    if number != get_phase(unit.fields):
        enter_phase(game, boss, unit, number)
        speak(game, unit, number)
        if number > 1 and rules.change_ms:
            set_field(game.world, unit, FIELD_POWERUP, rules.change_powerup)
            set_field(game.world, unit, FIELD_POWERUP_LEFT, rules.change_ms)
    elif not get_powerup_left(unit.fields):
        set_field(game.world, unit, FIELD_POWERUP, phase_of(boss, unit).powerup)


cdef void mend_within_phase(Game* game, Boss* boss, Entity* unit, int64_t hp) noexcept nogil:
    hp = min(hp, hp_at_start(phase_of(boss, unit), unit) - get_hp(unit.fields))
    if hp > 0:
        repair(game, entity_ref(unit), unit.id, hp)


cdef void mend_victors(Game* game, Entity* wreck) noexcept nogil:
    """A boss that has destroyed its last challenger starts its phase anew, so dying does not wear it down."""
    cdef GridEntry* entry
    cdef Entity* unit
    cdef int radius = game.catalog.rules.ally_wake_radius
    scan(game.world, wreck.x, wreck.y, radius, 1U << KIND_HOSTILE, &game.in_reach)
    for entry in game.in_reach.items[:game.in_reach.count]:
        unit = entity_in(game.world, entry.slot)
        if boss_of(game, unit) == NULL or unit.ghost or not is_challenger(game, unit, wreck):
            continue
        list_challengers(game, unit)
        if not game.affected.count:
            mend_within_phase(game, boss_of(game, unit), unit, get_max_hp(unit.fields))
