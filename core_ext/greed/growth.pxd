from libc.stdint cimport int64_t

from core_ext.engine.state cimport Entity
from core_ext.greed.state cimport Game, Piece

cdef int64_t price_of(Game* game, int64_t* fields) noexcept nogil
cdef void outfit(Game* game, int64_t* fields) noexcept nogil
cdef void refresh_limits(Game* game, Entity* mech) noexcept nogil
cdef int64_t heal(Game* game, Piece piece, int64_t hp) noexcept nogil
cdef void raise_level(Game* game, Piece piece, int level) noexcept nogil
cdef void gain_xp(Game* game, Piece piece, int64_t xp) noexcept nogil
