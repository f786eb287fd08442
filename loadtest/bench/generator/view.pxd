from core_ext.buffers cimport Reader
from loadtest.bench.generator.state cimport Player, State


cdef void forget_view(Player* player) noexcept nogil
cdef void read_operations(State* state, Player* player, Reader* frame) noexcept nogil
