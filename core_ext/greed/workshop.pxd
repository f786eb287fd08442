from libc.stdint cimport uint64_t

from core_ext.engine.state cimport Entity
from core_ext.greed.state cimport Game

cdef int load(Game* game, Entity* mech, uint64_t thing_id, uint64_t carrier_id) noexcept nogil
cdef int merge(Game* game, Entity* mech, uint64_t* ids) noexcept nogil
cdef int swap_turrets(Game* game, Entity* mech, uint64_t* ids) noexcept nogil
cdef int move_shots(Game* game, Entity* mech, uint64_t* ids, uint64_t shots) noexcept nogil
