from core_ext.engine.state cimport Entity
from core_ext.greed.state cimport Game

cdef void attack(Game* game, Entity* attacker, Entity* victim) noexcept nogil
