from core_ext.engine.state cimport Chunk, Pool

cdef void* take_memory(Pool* pool, size_t size) noexcept nogil
cdef Chunk* take_chunk(Pool* pool) noexcept nogil
cdef void give_back_chunk(Pool* pool, Chunk* chunk) noexcept nogil
cdef void free_pool(Pool* pool) noexcept nogil
