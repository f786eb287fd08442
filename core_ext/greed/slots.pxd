from core_ext.engine.state cimport Entity
from core_ext.greed.state cimport Game

cdef int slot_holder(Entity* mech, int index) noexcept nogil
cdef void hand_slot_on(Game* game, Entity* mech, int index) noexcept nogil
cdef bint has_waiting(Entity* mech) noexcept nogil
cdef void put_in_slot(Game* game, Entity* mech, int index) noexcept nogil
cdef void refill_slots(Game* game, Entity* mech) noexcept nogil
cdef void shuffle_slots(Game* game, Entity* mech) noexcept nogil
