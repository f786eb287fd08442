from libc.stdint cimport uint64_t

from loadtest.swarm.state cimport Command, Flock, Walker


cdef Command decide(Flock* flock, Walker* walker, uint64_t dice) noexcept nogil
