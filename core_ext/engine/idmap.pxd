from libc.stdint cimport uint64_t

from core_ext.engine.state cimport IdMap

cdef void* map_get(IdMap* table, uint64_t key) noexcept nogil
cdef void map_put(IdMap* table, uint64_t key, void* value) noexcept nogil
cdef void map_remove(IdMap* table, uint64_t key) noexcept nogil
