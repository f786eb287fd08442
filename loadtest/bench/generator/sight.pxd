from libc.stdint cimport int64_t, uint64_t

from core_ext.buffers cimport Reader
from loadtest.bench.generator.state cimport Flock, Walker


cdef void forget_view(Walker* walker) noexcept nogil
cdef void read_enter(Flock* flock, Walker* walker, Reader* frame) noexcept nogil
cdef void read_update(Flock* flock, Walker* walker, Reader* frame) noexcept nogil
cdef void note_move(Walker* walker, uint64_t handle, int64_t dx, int64_t dy) noexcept nogil
cdef void read_leave(Walker* walker, Reader* frame) noexcept nogil
cdef void read_event(Flock* flock, Walker* walker, Reader* frame) noexcept nogil
cdef void read_hold(Flock* flock, Walker* walker, Reader* frame) noexcept nogil
cdef void read_terrain(Flock* flock, Reader* frame) noexcept nogil
