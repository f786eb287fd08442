from libc.stdint cimport uint64_t

from core_ext.engine.state cimport IdMap, mix, prefetch

cdef void map_put(IdMap* table, uint64_t key, void* value) noexcept nogil
cdef void map_remove(IdMap* table, uint64_t key) noexcept nogil


cdef inline size_t position_of(IdMap* table, uint64_t key) noexcept nogil:
    cdef size_t position = mix(key) & (table.capacity - 1)
    while table.slots[position].value != NULL and table.slots[position].key != key:
        position = (position + 1) & (table.capacity - 1)
    return position


cdef inline void* map_get(IdMap* table, uint64_t key) noexcept nogil:
    return table.slots[position_of(table, key)].value if table.count else NULL


cdef inline void map_prefetch(IdMap* table, uint64_t key) noexcept nogil:
    if key and table.count:
        prefetch(table.slots + (mix(key) & (table.capacity - 1)))
