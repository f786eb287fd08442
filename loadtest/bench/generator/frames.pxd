from libc.stdint cimport uint8_t

from loadtest.bench.generator.state cimport Player, State


cdef void receive(State* state, Player* player, const uint8_t* data, size_t size) noexcept nogil
