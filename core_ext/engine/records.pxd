from libc.stdint cimport uint32_t

from core_ext.buffers cimport Buffer
from core_ext.engine.state cimport Chunk, Entity, Event, World

# These numbers are stored: add to them, and never renumber.
cdef enum:
    RECORD_TERRAIN = 1
    RECORD_WHOLE = 2
    RECORD_CHANGE = 3
    RECORD_MOVE = 4
    RECORD_REMOVAL = 5
    RECORD_DEPARTURE = 6
    RECORD_EVENT = 7

cdef void put_whole(World* world, Buffer* out, Entity* entity) noexcept nogil
cdef void put_chunk(World* world, Buffer* out, Chunk* chunk, uint32_t kinds) noexcept nogil
cdef void record_terrain(World* world, Chunk* chunk) noexcept nogil
cdef void record_change(World* world, Entity* entity) noexcept nogil
cdef void record_event(World* world, Chunk* chunk, Event* event) noexcept nogil
cdef Buffer* journal_for(World* world, Chunk* chunk) noexcept nogil
cdef void put_runs(Buffer* out, Chunk* chunk, int left, int top, int side) noexcept nogil
