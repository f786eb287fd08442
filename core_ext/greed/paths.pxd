from core_ext.engine.state cimport Entity
from core_ext.greed.state cimport Game

cdef int direction_towards(int dx, int dy) noexcept nogil
cdef int step_into_range(Game* game, Entity* unit, Entity* target) noexcept nogil
cdef bint find_room(Game* game, Entity* unit, int* x, int* y) noexcept nogil
