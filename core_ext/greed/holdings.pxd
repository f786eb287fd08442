from libc.stdint cimport int64_t

from core_ext.engine.state cimport Entity
from core_ext.greed.state cimport Game

cdef Entity* create_unit(Game* game, Entity* model, int x, int y) noexcept nogil
cdef void destroy_unit(Game* game, Entity* unit) noexcept nogil
cdef void destroy_credits(Game* game, Entity* holder, int64_t amount) noexcept nogil
cdef void pick_up(Game* game, Entity* unit) noexcept nogil
