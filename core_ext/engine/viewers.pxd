from libc.stdint cimport int32_t, uint64_t

from core_ext.buffers cimport put_bytes, with_room
from core_ext.engine.state cimport Entity, Promise, Viewer, ViewerList, World

cdef Viewer* add_viewer(World* world, Entity* entity, int link, uint64_t route) noexcept nogil
cdef Viewer* find_viewer(World* world, int link, uint64_t route) noexcept nogil
cdef void drop_viewer(World* world, Viewer* viewer) noexcept nogil


cdef inline void enlist(ViewerList* viewers, Viewer* viewer) noexcept nogil:
    viewers.items = <Viewer**>with_room(viewers.items, viewers.count + 1, &viewers.capacity, sizeof(Viewer*))
    viewers.items[viewers.count] = viewer
    viewers.count += 1


cdef inline void wake(World* world, int32_t viewer, bint urgent) noexcept nogil:
    """Promise the viewer with this index a frame: in this tick, or when its pace allows."""
    cdef Promise* promise = world.promises + viewer
    # With the subtraction, "none" becomes the latest of all.
    promise.due_at = min(promise.due_at - 1U, world.tick + (0U if urgent else promise.pace_ticks) - 1U) + 1U
    if not promise.listed:
        promise.listed = True
        put_bytes(&world.waiting, &viewer, sizeof(viewer))
