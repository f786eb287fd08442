from libc.stdint cimport int64_t

from core_ext.engine.state cimport Entity, Thing
from core_ext.greed.state cimport Game

cdef enum:
    UNITS_CREATED
    UNITS_DESTROYED
    CREDITS_CREATED
    CREDITS_DESTROYED
    ITEMS_CREATED
    ITEMS_DESTROYED

cdef dict LEDGER_LINES  # Their names.

cdef Entity* create_entity(Game* game, Entity* model, int x, int y) noexcept nogil
cdef void destroy_entity(Game* game, Entity* entity) noexcept nogil
cdef void create_things(Game* game, Entity* near, Thing* blueprints, int count) noexcept nogil
cdef void destroy_tree(Game* game, Entity* holder, int index) noexcept nogil
cdef void destroy_moving(Game* game) noexcept nogil
cdef void pay(Game* game, Entity* mech, int64_t credits) noexcept nogil
