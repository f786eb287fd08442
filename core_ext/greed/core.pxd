from core_ext.engine.engine cimport Engine
from core_ext.engine.state cimport Entity, Hold
from core_ext.greed.state cimport Game


cdef class GreedCore(Engine):
    cdef Game* game
    cdef dict rows
    cdef dict columns
    cdef int fallen_at_savepoint

    cdef Hold* read_designs(self, designs) except NULL
    cdef Entity* draft(self, Entity* model, dict design) except NULL
    cdef void land_pile(self, Entity* model, int x, int y) noexcept
