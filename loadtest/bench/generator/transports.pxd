from libc.stdint cimport uint8_t

from loadtest.bench.generator.state cimport Flock, Walker


cdef void flush(Flock* flock, Walker* walker) noexcept nogil
cdef bint unwrap(Flock* flock, Walker* walker, const uint8_t* data, size_t size) noexcept nogil
