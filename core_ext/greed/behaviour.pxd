from core_ext.engine.state cimport Entity
from core_ext.greed.state cimport Game

cdef void show_intent(Game* game, Entity* unit) noexcept nogil
cdef void spend_time(Game* game, Entity* unit) noexcept nogil
