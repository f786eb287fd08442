from libc.stdint cimport int64_t, uint64_t

from core_ext.engine.state cimport Chunk, Entity, Event, World

cdef void record_and_announce(World* world) noexcept nogil
cdef void announce_chunk(World* world, Chunk* chunk) noexcept nogil
cdef void show_event(World* world, Event* event, Entity* target) noexcept nogil
cdef void announce_event(
    World* world, int kind, uint64_t source, Entity* target, int64_t amount
) noexcept nogil
cdef void send_notice(World* world, int index, const void* notice, size_t size) noexcept nogil
