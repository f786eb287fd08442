from core_ext.engine.state cimport Entity, Inventory
from core_ext.greed.state cimport Game

cdef Entity* spawn(Game* game, Inventory* blueprints, int index, int x, int y) noexcept nogil
cdef void run_spawner(Game* game, Entity* spawner) noexcept nogil
