"""What an item does to the unit that gets it, and what game time does to a unit."""

from core_ext.engine.entities cimport set_field
from core_ext.engine.interest cimport announce_event
from core_ext.engine.state cimport NOBODY, magnitude
from core_ext.greed.army cimport recall
from core_ext.greed.cargo cimport copy_stats, take_unit
from core_ext.greed.damage cimport provoke, wound
from core_ext.greed.levels cimport gain_xp, heal, refresh_limits
from core_ext.greed.piles cimport drop
from core_ext.greed.rewards cimport add_share, distribute_xp
from core_ext.greed.slots cimport shuffle_slots
from core_ext.greed.state cimport Rules
from core_ext.greed.units cimport (
    account_of,
    boss_of,
    changed_by,
    effect_of,
    entity_ref,
    fields_of,
    is_entity,
    is_hostile,
    move_cost,
    set_unit_field,
)
from core_ext.greed.wire cimport *
from core_ext.wire cimport *


cdef void set_powerup(Game* game, UnitRef ref, int item) noexcept nogil:
    set_unit_field(game, ref, FIELD_POWERUP, item)
    set_unit_field(game, ref, FIELD_POWERUP_LEFT, game.catalog.items[item].duration_ms)
    if is_entity(ref):
        refresh_limits(game, ref.holder)


cdef void reveal(Game* game, Entity* attacker) noexcept nogil:
    """An attack ends a powerup that cloaks."""
    if attacker != NULL and game.catalog.items[get_powerup(attacker.fields)].effects[EFFECT_CLOAK]:
        set_powerup(game, entity_ref(attacker), 0)


cdef void repair(Game* game, UnitRef ref, uint64_t source, int64_t hp) noexcept nogil:
    hp = heal(game, ref, hp)
    if is_entity(ref):
        announce_event(game.world, EVENT_REPAIRED, source, ref.holder, hp)


cdef bint suits(Item* item, Fields* fields) noexcept nogil:
    """Whether an item would do anything for this kind of unit."""
    cdef int* effects = item.effects
    if effects[EFFECT_AMMUNITION] and not get_turret(fields):
        return False
    if get_kind(fields) == KIND_MECH:
        return not (effects[EFFECT_MOVES] or effects[EFFECT_CAPTURE])
    cdef int[5] for_mechs = [EFFECT_SHUFFLE, EFFECT_RECALL, EFFECT_HOMING, EFFECT_DEPLOYMENTS, EFFECT_REACH]
    cdef int effect
    for effect in for_mechs:
        if effects[effect]:
            return False
    return (get_kind(fields) == KIND_HOSTILE and not get_owner(fields)) or not effects[EFFECT_CAPTURE]


cdef bint resists(Item* item, Entity* mech, Entity* unit) noexcept nogil:
    """A boss, once roused, resists all but damage."""
    cdef int percent = item.effects[EFFECT_CAPTURE]
    if get_phase(unit.fields):
        return not item.effects[EFFECT_DAMAGE]
    return percent and (
        get_level(unit.fields) > get_level(mech.fields)
        or 100 * get_hp(unit.fields) > percent * get_max_hp(unit.fields)
    )


cdef void capture(Game* game, Entity* unit, Blow* blow) noexcept nogil:
    """The unit is left on its tile for the captor to pick up, which works across a border too."""
    add_share(game, unit, blow, get_hp(unit.fields))
    distribute_xp(game, unit)
    drop(game, unit.x, unit.y, blow.army, unit, get_credits(unit.fields))
    take_unit(game, unit)
    drop(game, unit.x, unit.y, blow.army, NULL, 0)


cdef void apply_to_stats(Game* game, UnitRef ref, Blow* blow) noexcept nogil:
    cdef Item* item = &game.catalog.items[blow.item]
    cdef int* effects = item.effects
    cdef Fields* fields = fields_of(ref)
    cdef int64_t amount = game.catalog.turrets[get_turret(fields)].shots
    cdef Entity model
    if effects[EFFECT_REPAIR]:
        repair(game, ref, blow.attacker, max(1, get_max_hp(fields) * effects[EFFECT_REPAIR] // 100))
    if effects[EFFECT_AMMUNITION]:
        amount = (amount * effects[EFFECT_AMMUNITION] + 99) // 100
        set_unit_field(game, ref, FIELD_SHOTS, min(get_shots(fields) + amount, MAX_SHOTS))
    if effects[EFFECT_EXPERIENCE]:
        gain_xp(game, ref, effects[EFFECT_EXPERIENCE])
    if effects[EFFECT_MOVES]:
        copy_stats(fields, model.fields)
        amount = get_saved_time(fields) + effects[EFFECT_MOVES] * move_cost(game, &model)
        set_unit_field(game, ref, FIELD_SAVED_TIME, min(amount, MAX_SAVED_MS))
    if item.lasts or effects[EFFECT_CLEANSE]:
        set_powerup(game, ref, blow.item if item.lasts else 0)


cdef void apply_item(Game* game, UnitRef ref, Blow* blow) noexcept nogil:
    cdef Item* item = &game.catalog.items[blow.item]
    cdef int* effects = item.effects
    cdef Entity* unit = ref.holder
    cdef int64_t damage
    cdef bint is_boss = is_entity(ref) and (boss_of(game, unit) != NULL or get_phase(unit.fields))
    if not suits(item, fields_of(ref)):
        return
    if not is_boss:
        apply_to_stats(game, ref, blow)
    if not is_entity(ref):
        return
    announce_event(game.world, EVENT_POWERED, blow.attacker, unit, blow.item)
    if item.harmful:
        provoke(game, unit, blow)
    if effects[EFFECT_SHUFFLE]:
        shuffle_slots(game, unit)
    if effects[EFFECT_RECALL]:
        recall(game, unit, VIEW_RADIUS, False)
    if effects[EFFECT_HOMING]:
        call_homing_used(&game.calls, account_of(unit))
    if effects[EFFECT_CAPTURE] and not is_boss:
        capture(game, unit, blow)
    elif effects[EFFECT_DAMAGE]:
        damage = changed_by(effects[EFFECT_DAMAGE], -effect_of(game, unit, EFFECT_ARMOUR))
        if is_boss:
            damage = damage * game.catalog.boss_rules.item_damage_percent // 100
        wound(game, unit, blow, max(1, damage))


cdef void rest(Game* game, Entity* unit, int64_t elapsed_ms) noexcept nogil:
    """A unit's clock of rest also heals the units that it carries."""
    cdef Rules* rules = &game.catalog.rules
    cdef int64_t rested = get_rested(unit.fields) + elapsed_ms
    cdef Fields* fields
    cdef int index
    set_field(game.world, unit, FIELD_RESTED, rested % rules.heal_ms)
    for index in range(NOBODY, unit.inventory.count if rested >= rules.heal_ms else NOBODY):
        fields = fields_of(UnitRef(unit, index))
        heal(game, UnitRef(unit, index), max(1, get_max_hp(fields) * rules.heal_percent // 100))


cdef void pass_time(Game* game, Entity* unit, int64_t elapsed_ms, int64_t moves) noexcept nogil:
    """Let game time pass for a unit, in which it had some moves."""
    cdef int64_t hp = get_hp(unit.fields), left = get_powerup_left(unit.fields)
    cdef int percent = effect_of(game, unit, EFFECT_REGENERATION)
    cdef int64_t amount = moves * max(1, get_max_hp(unit.fields) * magnitude(percent) // 100)
    if percent > 0:
        heal(game, entity_ref(unit), amount)
    elif percent < 0:
        set_field(game.world, unit, FIELD_HP, max(1, hp - amount))
    if left > elapsed_ms:
        set_field(game.world, unit, FIELD_POWERUP_LEFT, left - elapsed_ms)
    elif left:
        set_powerup(game, entity_ref(unit), 0)
    if game.catalog.rules.heal_percent and (
        hp < get_max_hp(unit.fields) or (unit.inventory.count and not is_hostile(unit))
    ):
        rest(game, unit, elapsed_ms)
