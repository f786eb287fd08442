from core_ext.engine.engine cimport Engine
from core_ext.engine.state cimport Entity, Inventory
from core_ext.greed.state cimport Game


cdef class GreedCore(Engine):
    cdef Game* game
    cdef dict rows
    cdef dict columns

    cdef Inventory* read_blueprints(self, blueprints) except NULL
    cdef Entity* draft(self, Entity* model, dict blueprint) except NULL
    cdef void insert_pile(self, Entity* model, int x, int y) noexcept
