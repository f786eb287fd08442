from libc.stdint cimport uint8_t

from loadtest.bench.generator.state cimport Flock, Walker


cdef void receive(Flock* flock, Walker* walker, const uint8_t* data, size_t size) noexcept nogil
