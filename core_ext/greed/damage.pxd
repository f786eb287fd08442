from libc.stdint cimport int64_t, uint64_t

from core_ext.engine.state cimport Entity
from core_ext.greed.state cimport Blow, Game, Weapon

cdef int64_t strength_of(Game* game, Entity* unit, Weapon* weapon) noexcept nogil
cdef int64_t damage_of(Game* game, Entity* attacker, Entity* victim) noexcept nogil
cdef void enter_duel(Game* game, Entity* mech, uint64_t rival) noexcept nogil
cdef void end_duel(Game* game, Entity* mech) noexcept nogil
cdef void provoke(Game* game, Entity* victim, Blow* blow) noexcept nogil
cdef void wound(Game* game, Entity* victim, Blow* blow, int64_t damage) noexcept nogil
