from libc.stdint cimport uint64_t

from core_ext.engine.state cimport Entity
from core_ext.greed.state cimport Game

cdef object inspect(Game* game, Entity* mech, uint64_t unit_id, tuple fields)
