from core_ext.engine.state cimport Entity
from core_ext.greed.limits cimport *
from core_ext.greed.state cimport Game
from core_ext.greed.wire cimport *

cdef enum:
    # A tile more than a garrison may stand on, so that every way in has an outside.
    GROUND_RADIUS = HOLDING_RADIUS + 1
    GROUND_SIDE = 2 * GROUND_RADIUS + 1

cdef struct Ground:
    int x
    int y
    int triggers  # That can be bumped from it.
    int count
    unsigned char marks[GROUND_SIDE * GROUND_SIDE]

cdef void clear_ground(Ground* ground, Entity* flag) noexcept nogil
cdef void close_tile(Ground* ground, int x, int y) noexcept nogil
cdef void flood(Game* game, Ground* ground, Entity* mech) noexcept nogil
cdef bint is_on_ground(Ground* ground, int x, int y) noexcept nogil
