"""A hash table from 64-bit keys to pointers, with linear probing. A NULL value marks a free slot."""

from libc.stdlib cimport free

from core_ext.buffers cimport zeroed
from core_ext.engine.state cimport IdSlot


cdef void grow(IdMap* table) noexcept nogil:
    cdef IdMap old = table[0]
    cdef size_t index
    table.capacity = max(<size_t>64, 2 * old.capacity)
    table.slots = <IdSlot*>zeroed(table.capacity * sizeof(IdSlot))
    for index in range(old.capacity):
        if old.slots[index].value != NULL:
            table.slots[position_of(table, old.slots[index].key)] = old.slots[index]
    free(old.slots)


cdef void map_put(IdMap* table, uint64_t key, void* value) noexcept nogil:
    if 2 * (table.count + 1) > table.capacity:
        grow(table)
    cdef IdSlot* slot = table.slots + position_of(table, key)
    table.count += slot.value == NULL
    slot.key = key
    slot.value = value


cdef void map_remove(IdMap* table, uint64_t key) noexcept nogil:
    if map_get(table, key) == NULL:
        return
    cdef size_t mask = table.capacity - 1
    cdef size_t hole = position_of(table, key)
    cdef size_t position = (hole + 1) & mask
    # Pull back each later entry whose probe would otherwise stop at the hole.
    while table.slots[position].value != NULL:
        if (position - mix(table.slots[position].key)) & mask >= (position - hole) & mask:
            table.slots[hole] = table.slots[position]
            hole = position
        position = (position + 1) & mask
    table.slots[hole].value = NULL
    table.count -= 1
