from libc.stdint cimport uint64_t

from core_ext.buffers cimport Reader
from core_ext.engine.state cimport Entity, World, Zone
from core_ext.wire cimport *


# An entity outside the world: the model for `create`, with room for its name.
cdef struct Draft:
    Entity entity
    char name[MAX_NAME_BYTES + 1]


cdef int set_name(Draft* draft, const unsigned char* name, size_t size) except -1
cdef int read_entity(World* world, bytes record, Draft* draft) except -1
cdef int replay(World* world, Zone* zone, Reader* records, uint64_t parts) except -1
