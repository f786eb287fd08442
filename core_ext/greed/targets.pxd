from core_ext.engine.state cimport Entity
from core_ext.greed.state cimport Game

cdef bint are_teammates(Game* game, Entity* first, Entity* second) noexcept nogil
cdef int relation_of(Game* game, Entity* flag, Entity* mech) noexcept nogil
cdef bint is_enemy(Game* game, Entity* unit, Entity* other, bint on_purpose) noexcept nogil
cdef bint may_attack(Game* game, Entity* unit, Entity* other, bint on_purpose) noexcept nogil
cdef void count_blow(Game* game, Entity* unit, Entity* victim) noexcept nogil
cdef bint notices(Game* game, Entity* unit, Entity* other) noexcept nogil
cdef Entity* closest(Game* game, Entity* unit, int min_steps, int max_steps, bint to_repair) noexcept nogil
cdef bint may_pass(Game* game, Entity* unit, Entity* other) noexcept nogil
