from libc.stdint cimport uint64_t

from loadtest.bench.generator.state cimport Command, Flock, Walker


cdef Command decide(Flock* flock, Walker* walker, uint64_t dice) noexcept nogil
