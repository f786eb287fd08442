from core_ext.engine.state cimport Chunk, Entity, Inventory, Thing
from core_ext.greed.state cimport Game

cdef Entity* spawn(Game* game, Inventory* blueprints, int index, int x, int y) noexcept nogil
cdef Entity* spawner_of(Game* game, Chunk* chunk) noexcept nogil
cdef bint is_kind_nearby(Game* game, Thing* blueprint, int x, int y) noexcept nogil
cdef bint find_free_tile(Game* game, Chunk* chunk, Thing* blueprint, int* x, int* y) noexcept nogil
cdef void run_spawner(Game* game, Entity* spawner) noexcept nogil
