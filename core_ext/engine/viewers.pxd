from libc.stdint cimport uint32_t, uint64_t

from core_ext.buffers cimport with_room
from core_ext.engine.state cimport Entity, Viewer, ViewerList, World

cdef Viewer* add_viewer(World* world, Entity* entity, int link, uint64_t route) noexcept nogil
cdef Viewer* find_viewer(World* world, int link, uint64_t route) noexcept nogil
cdef void drop_viewer(World* world, Viewer* viewer) noexcept nogil


cdef inline void enlist(ViewerList* viewers, Viewer* viewer) noexcept nogil:
    viewers.items = <Viewer**>with_room(viewers.items, viewers.count + 1, &viewers.capacity, sizeof(Viewer*))
    viewers.items[viewers.count] = viewer
    viewers.count += 1


cdef inline void wake(World* world, Viewer* viewer, bint urgent) noexcept nogil:
    """Promise the viewer a frame: in this tick, or when its pace allows."""
    cdef uint32_t due_at = world.tick if urgent else world.tick + viewer.pace_ticks
    if viewer.due_at == 0 or due_at < viewer.due_at:
        viewer.due_at = due_at
    if not viewer.waiting:
        viewer.waiting = True
        enlist(&world.waiting, viewer)
