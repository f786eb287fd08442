from libc.stdint cimport int64_t

from core_ext.engine.state cimport Entity, KeyTable, Schema, Thing

cdef int fill_schema(Schema* schema, tuple fields, dict tables, KeyTable* room) except -1
cdef int fill_shapes(Schema* schema, verbs) except -1
cdef object value_of(Schema* schema, int field, int64_t value)
cdef dict describe(Schema* schema, tuple fields, Entity* entity)
cdef dict describe_thing(Schema* schema, tuple fields, Thing* thing)
cdef bytes notes_of(Entity* entity)
