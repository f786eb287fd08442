from core_ext.engine.state cimport Entity
from core_ext.greed.state cimport Game

cdef bint is_enemy(Game* game, Entity* unit, Entity* other) noexcept nogil
cdef bint may_attack(Game* game, Entity* unit, Entity* other) noexcept nogil
cdef void note_blow(Game* game, Entity* unit, Entity* victim) noexcept nogil
cdef Entity* closest_target(Game* game, Entity* unit, int min_steps, int max_steps) noexcept nogil
