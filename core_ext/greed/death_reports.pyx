"""Tells the rules what a death has cost and what caused it, while the core still knows."""

from libc.string cimport memset

from core_ext.engine.entities cimport find
from core_ext.engine.packing cimport things_of
from core_ext.engine.state cimport Thing
from core_ext.greed.units cimport account_of
from core_ext.greed.wire cimport *


cdef void report_loss(Game* game, Entity* mech, int first, int end) noexcept nogil:
    cdef Thing* thing
    for thing in things_of(mech)[first:end]:
        call_thing_lost(
            &game.calls, account_of(mech), get_item(thing.fields), get_base(thing.fields),
            get_turret(thing.fields), get_level(thing.fields),
        )


cdef void report_wreck(Game* game, Entity* mech, Blow* blow, int64_t fine) noexcept nogil:
    cdef Entity unknown
    cdef Entity* killer = find(game.world, blow.attacker)
    if killer == NULL:
        memset(&unknown, 0, sizeof(unknown))
        killer = &unknown
    call_mech_wrecked(
        &game.calls, account_of(mech), fine, blow.attacker, blow.army, get_enemy(killer.fields),
        get_base(killer.fields), get_turret(killer.fields), get_level(killer.fields),
    )
