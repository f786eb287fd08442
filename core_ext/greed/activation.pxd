from core_ext.engine.state cimport Entity
from core_ext.greed.state cimport Game

cdef void skip_owed_turns(Game* game, Entity* unit) noexcept nogil
cdef int activate_army(Game* game, Entity* mech, Entity* giver) noexcept nogil
cdef void give_time(Game* game, Entity* mech) noexcept nogil
