from core_ext.engine.state cimport Entity
from core_ext.greed.state cimport Game

cdef int make_move(Game* game, Entity* unit, int direction) noexcept nogil
cdef void repair(Game* game, Entity* unit) noexcept nogil
