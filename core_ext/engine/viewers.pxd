from libc.stdint cimport int32_t, uint32_t, uint64_t

from core_ext.buffers cimport make_room, put_bytes
from core_ext.engine.state cimport Entity, FrameDeadline, Viewer, ViewerList, World

cdef Viewer* add_viewer(World* world, Entity* entity, int link, uint64_t route) noexcept nogil
cdef Viewer* find_viewer(World* world, int link, uint64_t route) noexcept nogil
cdef void drop_viewer(World* world, Viewer* viewer) noexcept nogil


cdef inline void append_viewer(ViewerList* viewers, Viewer* viewer) noexcept nogil:
    make_room(&viewers.items, viewers.count + 1, &viewers.capacity, sizeof(Viewer*))
    viewers.items[viewers.count] = viewer
    viewers.count += 1


cdef inline void schedule_frame(World* world, int32_t viewer, bint urgent) noexcept nogil:
    """Make the viewer with this index due a frame: in this tick, or when its pace allows."""
    cdef FrameDeadline* deadline = world.deadlines + viewer
    cdef uint32_t due_at = world.tick + (0U if urgent else deadline.pace_ticks)
    if not deadline.due_at:
        put_bytes(&world.waiting, &viewer, sizeof(viewer))
    # With the subtraction, "none" becomes the latest of all.
    deadline.due_at = min(deadline.due_at - 1U, due_at - 1U) + 1U
