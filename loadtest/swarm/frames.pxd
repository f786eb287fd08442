from libc.stdint cimport uint8_t

from loadtest.swarm.state cimport Flock, Walker


cdef void receive(Flock* flock, Walker* walker, const uint8_t* data, size_t size) noexcept nogil
