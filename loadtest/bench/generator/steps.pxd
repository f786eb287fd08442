from libc.stdint cimport uint64_t

from loadtest.bench.generator.state cimport Player, State


cdef void release_due_steps(State* state) noexcept nogil
cdef void send_steps(State* state, Player* player) noexcept nogil
cdef void send_keepalives(State* state) noexcept nogil
cdef void start_leaving(State* state, Player* player) noexcept nogil
cdef bint confirm_step(State* state, Player* player, uint64_t number, int outcome) noexcept nogil
