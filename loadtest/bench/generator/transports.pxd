from libc.stdint cimport uint8_t

from loadtest.bench.generator.state cimport Player, State


cdef void flush(State* state, Player* player) noexcept nogil
cdef bint decrypt(State* state, Player* player, const uint8_t* data, size_t size) noexcept nogil
cdef bint unwrap(State* state, Player* player, const uint8_t* data, size_t size) noexcept nogil
