from libc.stdint cimport int64_t

from core_ext.engine.state cimport Entity
from core_ext.greed.state cimport Blow, Game

cdef void report_loss(Game* game, Entity* mech, int first, int end) noexcept nogil
cdef void report_wreck(Game* game, Entity* mech, Blow* blow, int64_t fine) noexcept nogil
