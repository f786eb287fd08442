from core_ext.engine.state cimport Entity
from core_ext.greed.state cimport Blow, Game

cdef Blow blow_from(Game* game, Entity* unit, int effect) noexcept nogil
cdef void land_blow(Game* game, Entity* victim, Blow* blow) noexcept nogil
cdef void deal(Game* game, Entity* victim, Blow blow) noexcept nogil
cdef void attack(Game* game, Entity* attacker, Entity* victim) noexcept nogil
cdef void mend(Game* game, Entity* unit, Entity* patient) noexcept nogil
