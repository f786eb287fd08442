from libc.stdint cimport int64_t, uint8_t, uint64_t
from libc.string cimport memcmp

from core_ext.engine.limits cimport KEY_SLOTS
from core_ext.engine.state cimport Entity, KeyTable, Schema, Thing, hash_bytes

cdef int fill_schema(Schema* schema, tuple fields, dict tables, KeyTable* room) except -1
cdef int fill_shapes(Schema* schema, verbs) except -1
cdef object value_of(Schema* schema, int field, int64_t value)
cdef dict describe(Schema* schema, tuple fields, Entity* entity)
cdef dict describe_thing(Schema* schema, tuple fields, Thing* thing)
cdef bytes notes_of(Entity* entity)


cdef inline int key_slot(KeyTable* table, const uint8_t* key, size_t size) noexcept nogil:
    """Where `rows` has a key, or else the free slot where it would go."""
    cdef uint64_t hashed = hash_bytes(key, size)
    cdef int row
    while True:
        row = table.rows[hashed % KEY_SLOTS] - 1
        if row < 0 or (table.sizes[row] == size and memcmp(table.keys[row], key, size) == 0):
            return hashed % KEY_SLOTS
        hashed += 1
