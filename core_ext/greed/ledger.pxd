from libc.stdint cimport int64_t

from core_ext.engine.state cimport Entity, Thing
from core_ext.greed.state cimport Game

cdef Entity* create_entity(Game* game, Entity* model, int x, int y) noexcept nogil
cdef void destroy_entity(Game* game, Entity* entity) noexcept nogil
cdef void create_things(Game* game, Entity* near, Thing* blueprints, int count) noexcept nogil
cdef void destroy_tree(Game* game, Entity* holder, int index) noexcept nogil
cdef void destroy_moving(Game* game) noexcept nogil
cdef void pay(Game* game, Entity* mech, int64_t credits) noexcept nogil
