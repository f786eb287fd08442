from core_ext.engine.state cimport Command, Viewer
from core_ext.greed.state cimport Game

cdef bint is_valid_command(Command* command) noexcept nogil
cdef void confirm(Game* game, Viewer* viewer, int outcome) noexcept nogil
cdef void play_until_called(Game* game) noexcept nogil
cdef void finish_tick(Game* game) noexcept nogil
