from libc.stdint cimport uint64_t

from loadtest.bench.generator.state cimport Flock, Walker


cdef void release_due_steps(Flock* flock) noexcept nogil
cdef void send_steps(Flock* flock, Walker* walker) noexcept nogil
cdef void send_keepalives(Flock* flock) noexcept nogil
cdef void start_leaving(Flock* flock, Walker* walker) noexcept nogil
cdef bint confirm_step(Flock* flock, Walker* walker, uint64_t number, int outcome) noexcept nogil
