from libc.stdint cimport uint8_t

from core_ext.engine.state cimport Chunk, Entity
from core_ext.greed.state cimport Game, Weapon

cdef int direction_towards(int dx, int dy) noexcept nogil
cdef Chunk* walk(Game* game, Entity* unit, uint8_t height, int direction, int* x, int* y) noexcept nogil
cdef int step_towards(Game* game, Entity* unit, int goal_x, int goal_y, Weapon* weapon) noexcept nogil
cdef bint find_room(Game* game, Entity* unit, int* x, int* y) noexcept nogil
cdef bint is_within_reach(Game* game, Entity* mech, int x, int y) noexcept nogil
