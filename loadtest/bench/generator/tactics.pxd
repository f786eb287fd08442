from libc.stdint cimport uint64_t

from loadtest.bench.generator.state cimport Command, Player, State


cdef Command decide(State* state, Player* player, uint64_t bits) noexcept nogil
