from libc.stdint cimport int64_t

from core_ext.engine.state cimport Entity
from core_ext.greed.state cimport Boss, Game

cdef void return_fire(Game* game, Entity* unit) noexcept nogil
cdef void lead_fight(Game* game, Boss* boss, Entity* unit, int64_t moves) noexcept nogil
