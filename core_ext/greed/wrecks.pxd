from core_ext.engine.state cimport Entity
from core_ext.greed.state cimport Blow, Game

cdef bint is_army_fighting(Game* game, Entity* mech) noexcept nogil
cdef void wreck(Game* game, Entity* mech, Blow* blow) noexcept nogil
