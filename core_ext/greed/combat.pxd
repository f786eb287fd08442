from libc.stdint cimport int64_t

from core_ext.engine.state cimport Entity
from core_ext.greed.state cimport Blow, Game

cdef Blow blow_from(Game* game, Entity* unit, int effect) noexcept nogil
cdef void apply_blow(Game* game, Entity* victim, Blow* blow) noexcept nogil
cdef void deal(Game* game, Entity* victim, Blow blow) noexcept nogil
cdef void strike(Game* game, Entity* attacker, Entity* victim, int64_t damage) noexcept nogil
cdef void attack(Game* game, Entity* attacker, Entity* victim) noexcept nogil
cdef void use_repair_turret(Game* game, Entity* unit, Entity* target) noexcept nogil
