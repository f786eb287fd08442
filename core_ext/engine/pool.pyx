"""Memory for land and entities, in large blocks. It is used again, but kept until the world is freed."""

from libc.stdint cimport uint8_t
from libc.stdlib cimport free
from libc.string cimport memset

from core_ext.buffers cimport or_abort, put_bytes, release
from core_ext.engine.limits cimport *


cdef extern from "core_ext/engine/huge_pages.h" nogil:
    enum:
        HUGE_PAGE_BYTES
        GAP_BYTES
    void forbid(void* memory, size_t size)
    void allow(void* memory, size_t size)
    void* allocate_block(size_t size, bint is_huge)


cdef void* allocate(Pool* pool, size_t size) noexcept nogil:
    """Zeroed, and at most a huge page."""
    # A small world should not pay for huge pages.
    cdef bint is_huge = pool.blocks.size > 0
    cdef size_t room = (size + GAP_BYTES + CACHE_LINE_BYTES - 1) // CACHE_LINE_BYTES * CACHE_LINE_BYTES
    if room > pool.left:
        pool.left = HUGE_PAGE_BYTES * (4 if is_huge else 1)
        pool.next = <uint8_t*>or_abort(allocate_block(pool.left, is_huge))
        put_bytes(&pool.blocks, &pool.next, sizeof(void*))
    cdef uint8_t* memory = pool.next
    pool.next += room
    pool.left -= room
    forbid(memory + size, room - size)
    return memset(memory, 0, size)


cdef void* reuse(Pool* pool, Buffer* spares, size_t size) noexcept nogil:
    """As `allocate`, but it first takes what was given back to `spares`, which is all of one size."""
    if spares.size == 0:
        return allocate(pool, size)
    spares.size -= sizeof(void*)
    cdef void* memory = (<void**>(spares.data + spares.size))[0]
    allow(memory, size)
    return memset(memory, 0, size)


cdef void give_back(Buffer* spares, void* memory, size_t size) noexcept nogil:
    put_bytes(spares, &memory, sizeof(void*))
    forbid(memory, size)


cdef void free_pool(Pool* pool) noexcept nogil:
    cdef size_t index
    for index in range(pool.blocks.size // sizeof(void*)):
        free((<void**>pool.blocks.data)[index])
    release(&pool.blocks)
    release(&pool.spare_terrain)
    release(&pool.spare_zones)
