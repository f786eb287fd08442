from libc.stdint cimport int64_t, uint64_t

from core_ext.buffers cimport Reader
from loadtest.bench.generator.state cimport Player, State


cdef void forget_view(Player* player) noexcept nogil
cdef void read_enter(State* state, Player* player, Reader* frame) noexcept nogil
cdef void read_update(State* state, Player* player, Reader* frame) noexcept nogil
cdef void note_move(Player* player, uint64_t handle, int64_t dx, int64_t dy) noexcept nogil
cdef void read_leave(Player* player, Reader* frame) noexcept nogil
cdef void read_event(State* state, Player* player, Reader* frame) noexcept nogil
cdef void read_hold(State* state, Player* player, Reader* frame) noexcept nogil
cdef void read_terrain(State* state, Reader* frame) noexcept nogil
