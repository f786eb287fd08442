from core_ext.engine.state cimport Command
from core_ext.greed.state cimport Game

cdef bint is_valid_command(Command* command) noexcept nogil
cdef void play_tick(Game* game) noexcept nogil
