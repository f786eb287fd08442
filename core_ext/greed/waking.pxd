from core_ext.engine.state cimport Entity
from core_ext.greed.state cimport Game

cdef void give_time(Game* game, Entity* mech) noexcept nogil
