"""How hard a blow is, and what a wound leads to. There are no dice in it."""

from libc.string cimport memset

from core_ext.engine.entities cimport set_field
from core_ext.engine.grid cimport blocker_at
from core_ext.engine.interest cimport announce_event
from core_ext.engine.state cimport step_x, step_y
from core_ext.greed.army cimport destroy_unit
from core_ext.greed.garrisons cimport note_raider
from core_ext.greed.rewards cimport add_share, distribute_xp, forget_shares
from core_ext.greed.state cimport BLOW_CHALLENGE, Rules
from core_ext.greed.targets cimport are_teammates
from core_ext.greed.units cimport (
    boss_of,
    changed_by,
    effect_of,
    flag_of,
    height_under,
    is_alive,
    is_garrison,
    is_hostile,
    is_mech,
    is_unit,
    level_in,
    mech_of,
    send_blow,
    tile_under,
    weapon_of,
)
from core_ext.greed.wire cimport *
from core_ext.greed.wrecks cimport wreck

cdef enum:
    # Damage is worked out in millionths, and rounded once.
    PRECISION = 1000000


cdef (int, int) count_neighbours(Game* game, Entity* attacker, Entity* victim) noexcept nogil:
    """How many other units border the victim: of the attacker's side, and of its own."""
    cdef int direction, flanking = 0, supporting = 0
    cdef Entity* other
    for direction in range(4):
        other = blocker_at(game.world, victim.x + step_x(direction), victim.y + step_y(direction))
        if other != NULL and is_unit(other) and is_alive(other):
            flanking += other != attacker and are_teammates(game, other, attacker)
            supporting += are_teammates(game, other, victim)
    return flanking, supporting


cdef int64_t exact_strength(Game* game, Entity* unit, Weapon* weapon) noexcept nogil:
    """A unit's strength in millionths, after its level, its wounds and its powerup."""
    cdef int64_t strength = <int64_t>weapon.strength * PRECISION, max_hp = max(1, get_max_hp(unit.fields))
    if boss_of(game, unit) != NULL:
        strength = strength * boss_of(game, unit).strength_percent // 100
    elif not effect_of(game, unit, EFFECT_STEADY):
        strength = strength * min(get_hp(unit.fields), max_hp) // max_hp
    strength = strength * game.catalog.ranks[level_in(game, unit.fields)].strength_percent // 100
    return changed_by(strength, effect_of(game, unit, EFFECT_STRENGTH))


cdef inline int64_t rounded(int64_t millionths) noexcept nogil:
    return max(1, (millionths + PRECISION // 2) // PRECISION)


cdef int64_t strength_of(Game* game, Entity* unit, Weapon* weapon) noexcept nogil:
    return rounded(exact_strength(game, unit, weapon)) if weapon.strength else 0


cdef int64_t damage_of(Game* game, Entity* attacker, Entity* victim) noexcept nogil:
    cdef Rules* rules = &game.catalog.rules
    cdef Weapon weapon = weapon_of(game, attacker)
    cdef int64_t damage = exact_strength(game, attacker, &weapon)
    cdef int matchup = 0, flanking, supporting
    flanking, supporting = count_neighbours(game, attacker, victim)
    if weapon.turret != NULL:
        matchup = weapon.turret.percent_against[get_base(victim.fields)]
    damage = changed_by(damage, max(matchup, 0) if effect_of(game, attacker, EFFECT_PIERCING) else matchup)
    damage = changed_by(damage, rules.height_percent * (height_under(attacker) - height_under(victim)))
    damage = changed_by(damage, tile_under(game, attacker).attack_percent)
    damage = changed_by(damage, -tile_under(game, victim).defence_percent)
    damage = changed_by(damage, rules.flank_percent * flanking)
    damage = changed_by(damage, -rules.support_percent * supporting)
    return rounded(changed_by(damage, -effect_of(game, victim, EFFECT_ARMOUR))) if weapon.strength else 0


cdef void enter_duel(Game* game, Entity* mech, uint64_t rival) noexcept nogil:
    cdef Blow challenge
    if mech == NULL or not get_hp(mech.fields):
        return
    if mech.ghost:
        memset(&challenge, 0, sizeof(challenge))
        challenge.effect, challenge.army = BLOW_CHALLENGE, rival
        send_blow(game, challenge, mech.id, mech.x, mech.y)
    else:
        set_field(game.world, mech, FIELD_RIVAL, rival)
        set_field(game.world, mech, FIELD_STAMP, game.world.now_s + game.catalog.rules.duel_s)
        set_field(game.world, mech, FIELD_SHIELD_UNTIL, 0)


cdef void end_duel(Game* game, Entity* mech) noexcept nogil:
    """The target goes too, or the mech's next turn would start the fight again."""
    set_field(game.world, mech, FIELD_RIVAL, 0)
    set_field(game.world, mech, FIELD_TARGET, 0)


cdef void provoke(Game* game, Entity* victim, Blow* blow) noexcept nogil:
    cdef int memory_ms = game.catalog.rules.pursuit_ms
    if blow.army and not is_hostile(victim):
        enter_duel(game, mech_of(game, victim), blow.army)
    if is_mech(victim):
        return
    if get_target(victim.fields) == 0 or <uint64_t>get_target(victim.fields) == blow.attacker:
        set_field(game.world, victim, FIELD_TARGET, blow.attacker)
        set_field(game.world, victim, FIELD_PURSUIT_LEFT, memory_ms)
    if is_hostile(victim):
        set_field(game.world, victim, FIELD_PROVOKER, blow.army)
        set_field(game.world, victim, FIELD_GRUDGE_LEFT, memory_ms)
        note_raider(game, flag_of(game, victim), blow.army)


cdef void wound(Game* game, Entity* victim, Blow* blow, int64_t damage) noexcept nogil:
    damage = min(damage, get_hp(victim.fields))
    provoke(game, victim, blow)
    if get_hp(victim.fields) >= get_max_hp(victim.fields) and not is_mech(victim):
        forget_shares(game, victim)
    set_field(game.world, victim, FIELD_HP, get_hp(victim.fields) - damage)
    announce_event(game.world, EVENT_HIT, blow.attacker, victim, damage)
    if blow.account and not (is_mech(victim) or is_garrison(victim)):
        add_share(game, victim, blow, damage)
    if get_hp(victim.fields) > 0:
        return
    announce_event(game.world, EVENT_DESTROYED, blow.attacker, victim, 0)
    if is_mech(victim):
        wreck(game, victim, blow)
    else:
        destroy_unit(game, victim, distribute_xp(game, victim))
