# Masks of fields. Header only.

from libc.stdint cimport int64_t, uint64_t

from core_ext.engine.limits cimport *
from core_ext.engine.state cimport Entity, bit
from core_ext.wire cimport *


cdef extern from *:
    int lowest_bit "__builtin_ctzll"(unsigned long long mask) noexcept nogil


cdef inline uint64_t filled_among(int64_t* fields, uint64_t among) noexcept nogil:
    cdef uint64_t filled = 0
    while among:
        if fields[lowest_bit(among)]:
            filled |= bit(lowest_bit(among))
        among &= among - 1
    return filled


cdef inline uint64_t filled_fields(Entity* entity, uint64_t among) noexcept nogil:
    return filled_among(entity.fields, among) | (bit(FIELD_NAME) & among if entity.name != NULL else 0)


cdef inline uint64_t thing_fields(uint64_t among) noexcept nogil:
    return among & (bit(THING_FIELDS) - 1) & ~bit(FIELD_NAME)


cdef inline uint64_t fields_changed_since(Entity* entity, uint64_t among, unsigned int tick) noexcept nogil:
    cdef uint64_t changed = 0
    while among:
        if entity.changed_at[lowest_bit(among)] > tick:
            changed |= bit(lowest_bit(among))
        among &= among - 1
    return changed
