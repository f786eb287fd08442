from libc.stdint cimport uint64_t


cdef struct Running:
    const char* kind  # NULL between activities.
    uint64_t subject
    uint64_t detail


cdef Running running
