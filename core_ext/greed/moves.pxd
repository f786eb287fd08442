from libc.stdint cimport uint64_t

from core_ext.engine.state cimport Entity
from core_ext.greed.state cimport Game

cdef bint can_fire(Game* game, Entity* unit) noexcept nogil
cdef bint can_repair(Game* game, Entity* unit) noexcept nogil
cdef bint fire(Game* game, Entity* unit, Entity* in_the_way) noexcept nogil
cdef int make_move(Game* game, Entity* unit, int direction) noexcept nogil
cdef int play_move(Game* game, Entity* mech, uint64_t direction) noexcept nogil
cdef int play_wait(Game* game, Entity* mech) noexcept nogil
cdef bint pass_through(Game* game, Entity* mech, Entity* gate, int direction) noexcept nogil
