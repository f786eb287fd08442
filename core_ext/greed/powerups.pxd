from libc.stdint cimport int64_t, uint64_t

from core_ext.engine.state cimport Entity
from core_ext.greed.state cimport Blow, Game, Item, UnitRef
from core_ext.packed_fields cimport Fields

cdef void set_powerup(Game* game, UnitRef ref, int item) noexcept nogil
cdef void reveal(Game* game, Entity* attacker) noexcept nogil
cdef void repair(Game* game, UnitRef ref, uint64_t source, int64_t hp) noexcept nogil
cdef bint suits(Item* item, Fields* fields) noexcept nogil
cdef bint resists(Item* item, Entity* mech, Entity* unit) noexcept nogil
cdef void apply_item(Game* game, UnitRef ref, Blow* blow) noexcept nogil
cdef void pass_time(Game* game, Entity* unit, int64_t elapsed_ms, int64_t moves) noexcept nogil
