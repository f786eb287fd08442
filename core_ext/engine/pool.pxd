from core_ext.engine.state cimport Chunk, Pool

cdef void* allocate(Pool* pool, size_t size) noexcept nogil
cdef Chunk* allocate_chunk(Pool* pool) noexcept nogil
cdef void free_pooled_chunk(Pool* pool, Chunk* chunk) noexcept nogil
cdef void free_pool(Pool* pool) noexcept nogil
