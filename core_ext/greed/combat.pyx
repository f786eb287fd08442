"""One blow: its damage, and what follows from it. There are no dice in it."""

from libc.stdint cimport int64_t, uint64_t

from core_ext.buffers cimport put_bytes, with_room
from core_ext.engine.entities cimport set_field
from core_ext.engine.grid cimport blocker_in
from core_ext.engine.interest cimport announce_event
from core_ext.engine.state cimport Chunk, chunk_at, mix, step_x, step_y
from core_ext.greed.holdings cimport destroy_credits, destroy_unit
from core_ext.greed.state cimport Rules, Turret
from core_ext.greed.targets cimport note_blow
from core_ext.greed.units cimport (
    army_of,
    height_under,
    is_alive,
    is_hostile,
    is_unit,
    level_percent,
    tile_under,
    turret_of,
)
from core_ext.greed.wire cimport (
    EVENT_DESTROYED,
    EVENT_HIT,
    FIELD_BASE,
    FIELD_CREDITS,
    FIELD_DEATHS,
    FIELD_GRUDGE_LEFT,
    FIELD_HP,
    FIELD_MAX_HP,
    FIELD_PROVOKER,
    FIELD_PURSUIT_LEFT,
    FIELD_TARGET,
    KIND_MECH,
)
from core_ext.wire cimport FIELD_ACCOUNT, FIELD_KIND

cdef enum:
    # Damage is worked out in millionths, and rounded once.
    PRECISION = 1000000


cdef int teammates_around(Game* game, Entity* victim, Entity* member) noexcept nogil:
    """How many other units of `member`'s side border the victim."""
    cdef int direction, x, y, count = 0
    cdef Chunk* chunk
    cdef Entity* other
    for direction in range(4):
        x = victim.x + step_x(direction)
        y = victim.y + step_y(direction)
        chunk = chunk_at(game.world, x, y)
        other = blocker_in(game.world, chunk, x, y) if chunk != NULL else NULL
        if other != NULL and other != member and is_unit(other) and is_alive(other):
            count += army_of(other) == army_of(member)
    return count


cdef inline int64_t changed_by(int64_t value, int percent) noexcept nogil:
    return value * (100 + percent) // 100


cdef int64_t damage_of(Game* game, Entity* attacker, Entity* victim) noexcept nogil:
    cdef Rules* rules = &game.catalog.rules
    cdef Turret* turret = turret_of(game, attacker)
    cdef int64_t damage = <int64_t>turret.strength * PRECISION
    cdef int64_t max_hp = max(1, attacker.fields[FIELD_MAX_HP])
    damage = damage * min(attacker.fields[FIELD_HP], max_hp) // max_hp
    damage = damage * level_percent(game, attacker, rules.strength_percent_per_level) // 100
    damage = changed_by(damage, turret.percent_against[victim.fields[FIELD_BASE]])
    damage = changed_by(damage, rules.height_percent * (height_under(attacker) - height_under(victim)))
    damage = changed_by(damage, tile_under(game, attacker).attack_percent)
    damage = changed_by(damage, -tile_under(game, victim).defence_percent)
    damage = changed_by(damage, rules.flank_percent * teammates_around(game, victim, attacker))
    damage = changed_by(damage, -rules.support_percent * teammates_around(game, victim, victim))
    return max(1, (damage + PRECISION // 2) // PRECISION)


cdef void provoke(Game* game, Entity* victim, Blow* blow) noexcept nogil:
    cdef int memory_ms = game.catalog.rules.pursuit_ms
    if victim.fields[FIELD_TARGET] == 0 or <uint64_t>victim.fields[FIELD_TARGET] == blow.attacker:
        set_field(game.world, victim, FIELD_TARGET, blow.attacker)
        set_field(game.world, victim, FIELD_PURSUIT_LEFT, memory_ms)
    if is_hostile(victim):
        set_field(game.world, victim, FIELD_PROVOKER, blow.army)
        set_field(game.world, victim, FIELD_GRUDGE_LEFT, memory_ms)


cdef void wreck(Game* game, Entity* mech) noexcept nogil:
    """A mech pays for its death at once. It stands at 0 HP until it is taken to a village."""
    cdef Rules* rules = &game.catalog.rules
    cdef int64_t credits = mech.fields[FIELD_CREDITS]
    cdef uint64_t roll = mix(mix(game.world.seed ^ mech.id) + mech.fields[FIELD_DEATHS])
    cdef uint64_t choices = rules.death_loss_max_percent - rules.death_loss_min_percent + 1
    cdef int64_t percent = rules.death_loss_min_percent + <int64_t>(roll % choices)
    destroy_credits(game, mech, credits // 100 * percent + credits % 100 * percent // 100)
    set_field(game.world, mech, FIELD_DEATHS, mech.fields[FIELD_DEATHS] + 1)
    game.fallen = <int64_t*>with_room(
        game.fallen, game.fallen_count + 1, &game.fallen_capacity, sizeof(int64_t)
    )
    game.fallen[game.fallen_count] = mech.fields[FIELD_ACCOUNT]
    game.fallen_count += 1


cdef void land_blow(Game* game, Entity* victim, Blow* blow) noexcept nogil:
    cdef int64_t damage = min(blow.damage, victim.fields[FIELD_HP])
    cdef bint is_mech = victim.fields[FIELD_KIND] == KIND_MECH
    set_field(game.world, victim, FIELD_HP, victim.fields[FIELD_HP] - damage)
    announce_event(game.world, EVENT_HIT, blow.attacker, victim, damage)
    if victim.fields[FIELD_HP] > 0:
        if not is_mech:
            provoke(game, victim, blow)
        return
    announce_event(game.world, EVENT_DESTROYED, blow.attacker, victim, 0)
    if is_mech:
        wreck(game, victim)
    else:
        destroy_unit(game, victim)


cdef void attack(Game* game, Entity* attacker, Entity* victim) noexcept nogil:
    cdef Blow blow = Blow(
        victim.id, attacker.id, army_of(attacker), damage_of(game, attacker, victim), victim.x, victim.y
    )
    if is_hostile(attacker):
        note_blow(game, attacker, victim)
    if victim.ghost:
        put_bytes(&game.blows_abroad, &blow, sizeof(blow))
    else:
        land_blow(game, victim, &blow)
