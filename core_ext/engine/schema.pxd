from core_ext.engine.state cimport Entity, KeyTable, Schema

cdef int fill_schema(Schema* schema, tuple fields, dict tables, KeyTable* room) except -1
cdef dict describe(Schema* schema, tuple fields, Entity* entity)
