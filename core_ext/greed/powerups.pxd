from libc.stdint cimport int64_t, uint64_t

from core_ext.engine.state cimport Entity
from core_ext.greed.state cimport Blow, Game, Item, Piece

cdef void set_powerup(Game* game, Piece piece, int item) noexcept nogil
cdef void repair(Game* game, Piece piece, uint64_t source, int64_t hp) noexcept nogil
cdef bint suits(Item* item, int64_t* fields) noexcept nogil
cdef bint resists(Item* item, Entity* mech, Entity* unit) noexcept nogil
cdef void apply_item(Game* game, Piece piece, Blow* blow) noexcept nogil
cdef void age(Game* game, Entity* unit, int64_t elapsed_ms, int64_t moves) noexcept nogil
