# The core names each activity before it starts, and skips those that have crashed a shard. Header only.

from libc.stdint cimport uint64_t
from libc.string cimport strcmp

from core_ext.engine.state cimport Suspension, World
from core_ext.watchdog cimport running


cdef inline bint may_run(World* world, const char* kind, uint64_t subject, uint64_t detail) noexcept nogil:
    cdef Suspension* each
    running.kind, running.subject, running.detail = kind, subject, detail
    for each in (<Suspension*>world.suspensions.data)[:world.suspensions.size // sizeof(Suspension)]:
        if each.subject in (0, subject) and each.detail in (0, detail) and strcmp(each.kind, kind) == 0:
            return False
    return True


cdef inline void end_activity() noexcept nogil:
    running.kind = NULL
