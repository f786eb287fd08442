from core_ext.engine.state cimport Entity
from core_ext.greed.state cimport Game

cdef bint skips_opening(Game* game, Entity* mech, int direction, int steps, bint lands) noexcept nogil
cdef bint may_displace(Game* game, Entity* mech, Entity* stranger) noexcept nogil
