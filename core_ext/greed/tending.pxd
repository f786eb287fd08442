from core_ext.engine.state cimport Entity, Hold
from core_ext.greed.state cimport Game

cdef Entity* build(Game* game, Hold* plans, int index, int x, int y) noexcept nogil
cdef void tend_land(Game* game) noexcept nogil
