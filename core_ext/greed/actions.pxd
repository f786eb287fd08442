from libc.stdint cimport uint64_t

from core_ext.engine.state cimport Entity
from core_ext.greed.state cimport Game

cdef bint spend_deployment(Game* game, Entity* mech) noexcept nogil
cdef int give(Game* game, Entity* mech, uint64_t item_id, uint64_t unit_id) noexcept nogil
cdef int deploy(Game* game, Entity* mech, uint64_t thing_id, uint64_t x, uint64_t y) noexcept nogil
cdef int stow(Game* game, Entity* mech, uint64_t thing_id) noexcept nogil
