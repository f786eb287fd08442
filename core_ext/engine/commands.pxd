from core_ext.buffers cimport Reader
from core_ext.engine.state cimport Viewer, World

cdef int accept_command(World* world, Viewer* viewer, Reader* payload) noexcept nogil
cdef void finish_command(World* world, Viewer* viewer, int outcome) noexcept nogil
