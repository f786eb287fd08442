from core_ext.engine.state cimport Entity
from core_ext.greed.state cimport Blow, Game
from core_ext.packed_fields cimport Fields

cdef Blow use_up(Game* game, Entity* mech, int index) noexcept nogil
cdef int check_effect(Game* game, Entity* mech, int index, Fields* fields, bint may_replace) noexcept nogil
cdef int check_item(Game* game, Entity* mech, int index, Entity* unit, bint may_replace) noexcept nogil
cdef void use_on(Game* game, Entity* mech, int index, Entity* unit) noexcept nogil
