from libc.stdint cimport uint64_t

from core_ext.engine.state cimport Entity
from core_ext.greed.state cimport Game

cdef int find_tag(Entity* mech, uint64_t unit_id) noexcept nogil
cdef int army_size(Entity* mech) noexcept nogil
cdef bint is_army_full(Entity* mech) noexcept nogil
cdef void add_tag(Game* game, Entity* mech, Entity* unit, int x, int y) noexcept nogil
cdef void drop_tag(Game* game, Entity* mech, uint64_t unit_id) noexcept nogil
cdef void destroy_unit(Game* game, Entity* unit, uint64_t claimant) noexcept nogil
cdef void sync_tags(Game* game, Entity* mech) noexcept nogil
cdef void deploy_remotely(Game* game, Entity* sender, Entity* model, int x, int y) noexcept nogil
cdef Entity* deploy_unit(Game* game, Entity* carrier, int index, int x, int y) noexcept nogil
cdef int take_back(Game* game, Entity* mech, Entity* unit) noexcept nogil
cdef bint can_take_back(Entity* mech, Entity* unit) noexcept nogil
cdef void collect(Game* game, Entity* mech, Entity* unit) noexcept nogil
cdef void recall(Game* game, Entity* mech, int radius, bint to_return) noexcept nogil
cdef bint is_enemy_close(Game* game, Entity* mech) noexcept nogil
cdef void unpack_army(Game* game, Entity* mech) noexcept nogil
