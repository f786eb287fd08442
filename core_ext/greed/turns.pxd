from core_ext.engine.state cimport Viewer
from core_ext.greed.state cimport Game

cdef void confirm_command(Game* game, Viewer* viewer, int outcome) noexcept nogil
cdef void cancel_commands(Game* game, Viewer* viewer) noexcept nogil
cdef void play_until_called(Game* game) noexcept nogil
cdef void finish_tick(Game* game) noexcept nogil
