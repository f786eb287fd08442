from core_ext.buffers cimport Buffer
from core_ext.engine.state cimport Pool

cdef void* allocate(Pool* pool, size_t size) noexcept nogil
cdef void* reuse(Pool* pool, Buffer* spares, size_t size) noexcept nogil
cdef void give_back(Buffer* spares, void* memory, size_t size) noexcept nogil
cdef void free_pool(Pool* pool) noexcept nogil
