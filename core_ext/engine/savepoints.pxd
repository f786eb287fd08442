from core_ext.engine.state cimport World

cdef void open_savepoint(World* world) noexcept nogil
cdef void release_savepoint(World* world) noexcept nogil
cdef void roll_back(World* world) noexcept nogil
