from libc.stdint cimport uint64_t

from core_ext.engine.state cimport World, Zone

cdef void subscribe(Zone* zone, uint64_t subscriber, uint64_t parts, uint64_t missing) noexcept nogil
cdef void free_subscriptions(Zone* zone) noexcept nogil
cdef list take_ghost_updates(World* world)
