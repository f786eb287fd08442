from core_ext.engine.state cimport Chunk, World, Zone

cdef void unload(World* world, Chunk* chunk) noexcept nogil
cdef int evict_idle_chunks(World* world, Zone* zone) noexcept nogil
cdef void free_zone(World* world, Zone* zone) noexcept nogil
cdef void free_world(World* world) noexcept nogil
