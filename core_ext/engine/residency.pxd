from core_ext.engine.state cimport World, Zone

cdef int evict_idle_chunks(World* world, Zone* zone) noexcept nogil
cdef void free_zone(World* world, Zone* zone) noexcept nogil
cdef void free_world(World* world) noexcept nogil
