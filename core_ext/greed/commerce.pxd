from libc.stdint cimport int64_t, uint64_t

from core_ext.engine.state cimport Entity
from core_ext.greed.state cimport Game
from core_ext.packed_fields cimport Fields

cdef int buy(Game* game, Entity* mech, Entity* shop, uint64_t thing_id) noexcept nogil
cdef int64_t bid_for(Game* game, Fields* fields) noexcept nogil
cdef int sell(Game* game, Entity* mech, Entity* shop, uint64_t thing_id, int capacity) noexcept nogil
cdef int exchange(Game* game, Entity* first, Entity* second, tuple gives, tuple gets) except -1
