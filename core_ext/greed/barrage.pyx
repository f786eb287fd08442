"""A boss marks the tiles round a mech, and shells them a few turns later.

The marks are in the mech's `goal`, as protocol/greed/barrage.py reads it, and the boss is its `provoker`.
They count that player's own turns and hit only that army, so nobody is hurried by a quicker friend.
"""

from libc.stdint cimport int64_t

from core_ext.engine.entities cimport find, set_field
from core_ext.engine.grid cimport blocker_at
from core_ext.engine.state cimport magnitude
from core_ext.greed.combat cimport strike
from core_ext.greed.damage cimport damage_of
from core_ext.greed.phases cimport mend_within_phase, phase_of
from core_ext.greed.state cimport Boss
from core_ext.greed.targets cimport is_enemy
from core_ext.greed.units cimport army_of, boss_of, changed_by, effect_of, is_alive
from core_ext.greed.wire cimport *
from core_ext.wire cimport *

cdef enum:
    Y_SHIFT = 16
    TURNS_SHIFT = 32
    RADIUS_SHIFT = 40
    CROSS_SHIFT = 48


cdef void aim_barrage(Game* game, Barrage* barrage, Entity* unit, Entity* mech) noexcept nogil:
    if not barrage.radius or mech.ghost or get_goal(mech.fields) or not is_enemy(game, unit, mech, False):
        return
    cdef int64_t marks = mech.x | <int64_t>mech.y << Y_SHIFT | <int64_t>barrage.turns << TURNS_SHIFT
    marks |= <int64_t>barrage.radius << RADIUS_SHIFT | <int64_t>barrage.is_cross << CROSS_SHIFT
    set_field(game.world, mech, FIELD_GOAL, marks)
    set_field(game.world, mech, FIELD_PROVOKER, unit.id)


cdef void shell(Game* game, Boss* boss, Entity* unit, Entity* mech, int64_t marks) noexcept nogil:
    cdef Barrage* barrage = &phase_of(boss, unit).barrage
    cdef int x = marks & 0xFFFF, y = marks >> Y_SHIFT & 0xFFFF, radius = marks >> RADIUS_SHIFT & 0xFF, dx, dy
    cdef int64_t damage
    cdef Entity* victim
    for dy in range(-radius, radius + 1):
        for dx in range(magnitude(dy) - radius, radius - magnitude(dy) + 1):
            victim = NULL if marks >> CROSS_SHIFT and dx and dy else blocker_at(game.world, x + dx, y + dy)
            if victim == NULL or army_of(victim) != mech.id or not is_enemy(game, unit, victim, False):
                continue
            if victim != mech:
                strike(game, unit, victim, damage_of(game, unit, victim))
                continue
            damage = get_max_hp(mech.fields) * barrage.damage_percent // 100
            strike(game, unit, mech, changed_by(damage, -effect_of(game, mech, EFFECT_ARMOUR)))
            if not unit.ghost:
                mend_within_phase(game, boss, unit, get_max_hp(unit.fields) * barrage.drain_percent // 100)


cdef void count_down_barrage(Game* game, Entity* mech) noexcept nogil:
    """At the end of the turn of a mech that has marks, or is in the pause after them."""
    cdef int64_t marks = get_goal(mech.fields), left = 0
    cdef Entity* unit = find(game.world, get_provoker(mech.fields))
    cdef Boss* boss = boss_of(game, unit) if unit != NULL and is_alive(unit) else NULL
    if boss != NULL and marks >> TURNS_SHIFT & 0xFF > 1:
        left = marks - (1LL << TURNS_SHIFT)
    elif boss != NULL and marks >> RADIUS_SHIFT and phase_of(boss, unit).barrage.radius:
        left = <int64_t>phase_of(boss, unit).barrage.pause_turns << TURNS_SHIFT
        shell(game, boss, unit, mech, marks)
    set_field(game.world, mech, FIELD_GOAL, left if get_hp(mech.fields) else 0)
