from core_ext.engine.state cimport World

cdef void encode_frames(World* world) noexcept nogil
