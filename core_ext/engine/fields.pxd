# Masks of fields. Header only.

from libc.stdint cimport uint64_t

from core_ext.engine.state cimport Entity, bit
from core_ext.wire cimport FIELD_NAME


cdef extern from *:
    int lowest_bit "__builtin_ctzll"(unsigned long long mask) noexcept nogil


cdef inline uint64_t filled_fields(Entity* entity, uint64_t among) noexcept nogil:
    cdef uint64_t filled = bit(FIELD_NAME) if entity.name != NULL else 0
    cdef uint64_t left = among
    while left:
        if entity.fields[lowest_bit(left)]:
            filled |= bit(lowest_bit(left))
        left &= left - 1
    return filled & among


cdef inline uint64_t fields_changed_since(Entity* entity, uint64_t among, unsigned int tick) noexcept nogil:
    cdef uint64_t changed = 0
    while among:
        if entity.changed_at[lowest_bit(among)] > tick:
            changed |= bit(lowest_bit(among))
        among &= among - 1
    return changed
