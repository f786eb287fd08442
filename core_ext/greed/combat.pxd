from core_ext.engine.state cimport Entity
from core_ext.greed.state cimport Blow, Game

cdef void attack(Game* game, Entity* attacker, Entity* victim) noexcept nogil
cdef void land_blow(Game* game, Entity* victim, Blow* blow) noexcept nogil
