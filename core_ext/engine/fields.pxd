# Fields by number, and masks of them. Header only.

from libc.stdint cimport int64_t, uint64_t

from core_ext.engine.limits cimport *
from core_ext.engine.state cimport Entity, Schema, bit
from core_ext.packed_fields cimport Fields, read_at, write_at
from core_ext.wire cimport *


cdef extern from *:
    int lowest_bit "__builtin_ctzll"(unsigned long long mask) noexcept nogil
    int leading_zeros "__builtin_clzll"(unsigned long long mask) noexcept nogil


cdef inline int highest_bit(uint64_t mask) noexcept nogil:
    return 63 - leading_zeros(mask)


cdef inline int64_t get_field(Schema* schema, Fields* fields, int field) noexcept nogil:
    """Where the field is known, its generated `get_NAME` is quicker."""
    return read_at(fields + schema.places[field].offset, schema.places[field].mask)


cdef inline void write_field(Schema* schema, Fields* fields, int field, int64_t value) noexcept nogil:
    """This alone records nothing."""
    write_at(fields + schema.places[field].offset, schema.places[field].mask, value)


cdef inline uint64_t filled_among(Schema* schema, Fields* fields, uint64_t among) noexcept nogil:
    cdef uint64_t filled = 0
    while among:
        filled |= <uint64_t>(get_field(schema, fields, lowest_bit(among)) != 0) << lowest_bit(among)
        among &= among - 1
    return filled


cdef inline uint64_t filled_fields(Schema* schema, Entity* entity, uint64_t among) noexcept nogil:
    cdef uint64_t name = bit(FIELD_NAME) & among if entity.name != NULL else 0
    return filled_among(schema, entity.fields, among) | name


cdef inline uint64_t thing_fields(uint64_t among) noexcept nogil:
    return among & (bit(THING_FIELDS) - 1) & ~bit(FIELD_NAME)


cdef inline uint64_t public_changes_since(Schema* schema, Entity* entity, unsigned int tick) noexcept nogil:
    cdef uint64_t changed = 0, among = schema.public_fields
    cdef int stamp = 0
    while among:
        changed |= <uint64_t>(entity.changed_at[stamp] > tick) << lowest_bit(among)
        among &= among - 1
        stamp += 1
    return changed
