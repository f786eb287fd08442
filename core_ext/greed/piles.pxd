from libc.stdint cimport int64_t, uint32_t, uint64_t

from core_ext.engine.state cimport Chunk, Entity, World
from core_ext.greed.state cimport Game

cdef Entity* pile_at(Game* game, int x, int y, uint64_t army) noexcept nogil
cdef void update_pile(Game* game, Entity* pile) noexcept nogil
cdef void drop(Game* game, int x, int y, uint64_t army, Entity* payer, int64_t credits) noexcept nogil
cdef void end_claim(Game* game, Entity* pile) noexcept nogil
cdef bint has_ground_for(World* world, Chunk* chunk, int things) noexcept nogil
cdef void pick_up(Game* game, Entity* unit) noexcept nogil
cdef bint gather_reserved(Game* game, Entity* mech) noexcept nogil
cdef void list_entities(Game* game, int x, int y, int radius, uint32_t kinds) noexcept nogil
