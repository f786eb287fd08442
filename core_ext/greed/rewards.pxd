from libc.stdint cimport int64_t, uint64_t

from core_ext.engine.state cimport Entity
from core_ext.greed.state cimport Blow, Game

cdef void add_share(Game* game, Entity* victim, Blow* blow, int64_t damage) noexcept nogil
cdef void forget_shares(Game* game, Entity* unit) noexcept nogil
cdef uint64_t distribute_xp(Game* game, Entity* victim) noexcept nogil
