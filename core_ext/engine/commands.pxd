from core_ext.buffers cimport Reader
from core_ext.engine.state cimport Command, Viewer, World

ctypedef bint (*CommandCheck)(Command* command) noexcept nogil

cdef int accept_command(World* world, Viewer* viewer, Reader* payload, CommandCheck is_valid) noexcept nogil
cdef void finish_command(World* world, Viewer* viewer, int outcome) noexcept nogil
