from core_ext.buffers cimport Buffer
from core_ext.engine.state cimport Viewer, World

cdef void put_entities(World* world, Buffer* out, Viewer* viewer) noexcept nogil
cdef void put_events(Buffer* out, Viewer* viewer) noexcept nogil
cdef void put_inventory_edits(World* world, Buffer* out, Viewer* viewer) noexcept nogil
