from libc.stdint cimport int64_t

from core_ext.engine.state cimport Chunk, Entity, World

cdef void announce_changes(World* world) noexcept nogil
cdef void announce_land(World* world, Chunk* chunk) noexcept nogil
cdef void announce_event(
    World* world, int kind, Entity* source, Entity* target, int64_t amount
) noexcept nogil
