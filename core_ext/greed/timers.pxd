from core_ext.greed.state cimport Game

cdef void run_timers(Game* game) noexcept nogil
