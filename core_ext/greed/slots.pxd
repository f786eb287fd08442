from core_ext.engine.state cimport Entity
from core_ext.greed.state cimport Game

cdef void put_in_slot(Game* game, Entity* mech, int index) noexcept nogil
cdef void refill_slots(Game* game, Entity* mech) noexcept nogil
cdef void shuffle_slots(Game* game, Entity* mech) noexcept nogil
