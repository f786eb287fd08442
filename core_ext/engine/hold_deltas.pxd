from core_ext.buffers cimport Buffer
from core_ext.engine.state cimport Viewer, World

cdef void put_hold_edits(World* world, Buffer* out, Viewer* viewer) noexcept nogil
