from libc.stdint cimport uint64_t

from core_ext.engine.state cimport Entity
from core_ext.greed.state cimport Game

cdef int set_target(Game* game, Entity* mech, uint64_t enemy_id) noexcept nogil
cdef int give_order(Game* game, Entity* mech, uint64_t unit_id, uint64_t order, uint64_t goal) noexcept nogil
cdef int disband(Game* game, Entity* mech, uint64_t unit_id) noexcept nogil
