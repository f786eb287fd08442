"""One unit acts on another. If that one is a ghost, the blow is worked out here and lands on its shard."""

from libc.string cimport memset

from core_ext.engine.entities cimport find, set_field
from core_ext.engine.grid cimport blocker_at
from core_ext.engine.interest cimport announce_event
from core_ext.engine.state cimport step_x, step_y
from core_ext.greed.army cimport destroy_unit
from core_ext.greed.damage cimport damage_of, enter_duel, strength_of, wound
from core_ext.greed.levels cimport heal
from core_ext.greed.phases cimport mend_victors, scale_hp, speak
from core_ext.greed.powerups cimport apply_item, repair, reveal
from core_ext.greed.state cimport (
    BLOW_CHALLENGE,
    BLOW_DAMAGE,
    BLOW_DISBAND,
    BLOW_ITEM,
    BLOW_ORDER,
    BLOW_REPAIR,
    Turret,
    Weapon,
)
from core_ext.greed.targets cimport count_blow, may_attack
from core_ext.greed.units cimport (
    account_of,
    army_of,
    boss_of,
    effect_of,
    entity_ref,
    is_hostile,
    is_mech,
    mech_of,
    send_blow,
    steps_between,
    turret_weapon,
    weapon_of,
)
from core_ext.greed.wire cimport *
from core_ext.wire cimport *


cdef Blow blow_from(Game* game, Entity* unit, int effect) noexcept nogil:
    cdef Entity* mech = mech_of(game, unit)
    cdef Blow blow
    memset(&blow, 0, sizeof(blow))
    blow.effect = effect
    blow.attacker = unit.id
    blow.army = 0 if is_hostile(unit) else army_of(unit)
    blow.account = account_of(mech) if mech != NULL else 0
    return blow


cdef inline void note_fall(Game* game, Entity* victim) noexcept nogil:
    if get_hp(victim.fields):
        return
    if is_mech(victim):
        set_field(game.world, victim, FIELD_GOAL, 0)
        mend_victors(game, victim)
    elif boss_of(game, victim) != NULL:
        speak(game, victim, 0)


cdef void apply_blow(Game* game, Entity* victim, Blow* blow) noexcept nogil:
    # A new boss has only its base's HP until it is first given time, and a blow can come before that.
    if boss_of(game, victim) != NULL and not get_phase(victim.fields):
        scale_hp(game, boss_of(game, victim), victim, 1)
    if blow.effect == BLOW_DAMAGE:
        wound(game, victim, blow, blow.damage)
        note_fall(game, victim)
    elif blow.effect == BLOW_REPAIR:
        repair(game, entity_ref(victim), blow.attacker, blow.damage)
    elif blow.effect == BLOW_ITEM:
        apply_item(game, entity_ref(victim), blow)
        note_fall(game, victim)
    elif blow.effect == BLOW_CHALLENGE:
        # A mech that has been shielded meanwhile has left that fight.
        if is_mech(victim) and not get_shield_until(victim.fields):
            enter_duel(game, victim, blow.army)
    elif get_kind(victim.fields) != KIND_ALLY or army_of(victim) != blow.army:
        return
    elif blow.effect == BLOW_DISBAND:
        destroy_unit(game, victim, 0)
    elif blow.effect == BLOW_ORDER:
        set_field(game.world, victim, FIELD_ORDER, blow.order)
        set_field(game.world, victim, FIELD_GOAL, blow.goal)
        if blow.order == ORDER_ATTACK:
            set_field(game.world, victim, FIELD_TARGET, blow.goal)


cdef void deal(Game* game, Entity* victim, Blow blow) noexcept nogil:
    if blow.item and game.catalog.items[blow.item].harmful:
        reveal(game, find(game.world, blow.attacker))
    if victim.ghost:
        send_blow(game, blow, victim.id, victim.x, victim.y)
    else:
        apply_blow(game, victim, &blow)


cdef void strike(Game* game, Entity* attacker, Entity* victim, int64_t damage) noexcept nogil:
    cdef Blow blow = blow_from(game, attacker, BLOW_DAMAGE)
    blow.damage = max(1, damage)
    if not (is_hostile(attacker) or is_hostile(victim)):
        enter_duel(game, mech_of(game, attacker), army_of(victim))
    deal(game, victim, blow)


cdef void spend_shot(Game* game, Entity* unit) noexcept nogil:
    if not effect_of(game, unit, EFFECT_FREE_SHOTS):
        set_field(game.world, unit, FIELD_SHOTS, get_shots(unit.fields) - 1)


cdef void splash(Game* game, Entity* attacker, int x, int y, int percent) noexcept nogil:
    cdef Entity* other
    cdef int direction
    for direction in range(4):
        other = blocker_at(game.world, x + step_x(direction), y + step_y(direction))
        if other != NULL and may_attack(game, attacker, other, False):
            strike(game, attacker, other, damage_of(game, attacker, other) * percent // 100)


cdef void attack(Game* game, Entity* attacker, Entity* victim) noexcept nogil:
    """The attacker may not survive it."""
    cdef Turret* turret = weapon_of(game, attacker).turret
    cdef int64_t damage = damage_of(game, attacker, victim), dealt = min(damage, get_hp(victim.fields))
    cdef int thorns = effect_of(game, victim, EFFECT_THORNS) if steps_between(attacker, victim) == 1 else 0
    if is_hostile(attacker):
        count_blow(game, attacker, victim)
    reveal(game, attacker)
    strike(game, attacker, victim, damage)
    if effect_of(game, attacker, EFFECT_SPLASH):
        splash(game, attacker, victim.x, victim.y, effect_of(game, attacker, EFFECT_SPLASH))
    heal(game, entity_ref(attacker), dealt * effect_of(game, attacker, EFFECT_LEECH) // 100)
    if turret != NULL:
        spend_shot(game, attacker)
    if turret != NULL and turret.explodes and not is_mech(attacker):
        announce_event(game.world, EVENT_DESTROYED, attacker.id, attacker, 0)
        destroy_unit(game, attacker, 0)
        return
    if turret != NULL and turret.explodes:
        # Or a mech could reload a mine's charge, and use it as the strongest gun of all.
        set_field(game.world, attacker, FIELD_TURRET, 0)
        set_field(game.world, attacker, FIELD_SHOTS, 0)
    if thorns:
        strike(game, victim, attacker, dealt * thorns // 100)


cdef void use_repair_turret(Game* game, Entity* unit, Entity* target) noexcept nogil:
    cdef Weapon tool = turret_weapon(game, unit)
    cdef Blow blow = blow_from(game, unit, BLOW_REPAIR)
    blow.damage = strength_of(game, unit, &tool)
    spend_shot(game, unit)
    deal(game, target, blow)
