from core_ext.engine.state cimport Entity
from core_ext.greed.state cimport Barrage, Game

cdef void aim_barrage(Game* game, Barrage* barrage, Entity* unit, Entity* mech) noexcept nogil
cdef void count_down_barrage(Game* game, Entity* mech) noexcept nogil
