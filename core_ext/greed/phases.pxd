from libc.stdint cimport int64_t

from core_ext.engine.state cimport Entity
from core_ext.greed.state cimport Boss, Game, Phase

cdef Phase* phase_of(Boss* boss, Entity* unit) noexcept nogil
cdef void list_challengers(Game* game, Entity* unit) noexcept nogil
cdef void speak(Game* game, Entity* unit, int phase) noexcept nogil
cdef void scale_hp(Game* game, Boss* boss, Entity* unit, int armies) noexcept nogil
cdef void enter_phase(Game* game, Boss* boss, Entity* unit, int number) noexcept nogil
cdef void advance_phase(Game* game, Boss* boss, Entity* unit) noexcept nogil
cdef void mend_within_phase(Game* game, Boss* boss, Entity* unit, int64_t hp) noexcept nogil
cdef void mend_victors(Game* game, Entity* wreck) noexcept nogil
