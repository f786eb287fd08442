from libc.stdint cimport int64_t

from core_ext.engine.state cimport Entity
from core_ext.greed.state cimport Game, UnitRef
from core_ext.packed_fields cimport Fields

cdef int64_t max_hp_of(Game* game, Fields* fields) noexcept nogil
cdef int64_t price_of(Game* game, Fields* fields) noexcept nogil
cdef void init_stats(Game* game, Fields* fields) noexcept nogil
cdef void refresh_limits(Game* game, Entity* mech) noexcept nogil
cdef void refresh_hp(Game* game, Entity* mech) noexcept nogil
cdef int64_t heal(Game* game, UnitRef ref, int64_t hp) noexcept nogil
cdef void raise_level(Game* game, UnitRef ref, int level) noexcept nogil
cdef void gain_xp(Game* game, UnitRef ref, int64_t xp) noexcept nogil
