from libc.stdint cimport int64_t, uint64_t

from core_ext.engine.state cimport Entity
from core_ext.greed.state cimport Game

# A held flag keeps its site's box in `goal`, as a byte for how far each side is from it.
cdef enum:
    BOX_LEFT = 0
    BOX_TOP = 8
    BOX_RIGHT = 16
    BOX_BOTTOM = 24

cdef bint is_in_site(Entity* flag, int x, int y) noexcept nogil
cdef bint is_held(Game* game, int x, int y) noexcept nogil
cdef bint is_defender(Game* game, Entity* unit) noexcept nogil
cdef void watch_flag(Game* game, Entity* flag) noexcept nogil
cdef void note_raider(Game* game, Entity* flag, uint64_t army) noexcept nogil
cdef Entity* post_unit(Game* game, Entity* flag, int index, int64_t place) noexcept nogil
cdef Entity* call_reserve(Game* game, Entity* flag, Entity* enemy) noexcept nogil
cdef void fall(Game* game, Entity* unit, Entity* flag) noexcept nogil
