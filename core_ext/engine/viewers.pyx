"""A viewer is one attachment: a player's entity, the way to its client, and what that client knows."""

from libc.stdlib cimport free
from libc.string cimport memset

from core_ext.buffers cimport release, zeroed
from core_ext.engine.idmap cimport map_get, map_put, map_remove
from core_ext.engine.state cimport NOBODY
from core_ext.wire cimport *


cdef inline uint64_t route_key(int link, uint64_t route) noexcept nogil:
    return route << LINK_BITS | link


cdef void bind(Entity* entity, int viewer) noexcept nogil:
    entity.viewer = viewer
    if entity.chunk != NULL:
        entity.chunk.entries[entity.entry].viewer = viewer


cdef Viewer* add_viewer(World* world, Entity* entity, int link, uint64_t route) noexcept nogil:
    cdef Viewer* viewer
    if world.unused_viewers.count:
        world.unused_viewers.count -= 1
        viewer = world.unused_viewers.items[world.unused_viewers.count]
    else:
        viewer = <Viewer*>zeroed(sizeof(Viewer))
        viewer.index = world.viewers.count
        append_viewer(&world.viewers, viewer)
        make_room(&world.deadlines, world.viewers.count, &world.deadline_capacity, sizeof(FrameDeadline))
        world.deadlines[viewer.index] = FrameDeadline(0, 0)
    viewer.entity = entity
    viewer.link = link
    viewer.route = route
    bind(entity, viewer.index)
    map_put(&world.by_route, route_key(link, route), viewer)
    schedule_frame(world, viewer.index, True)
    return viewer


cdef Viewer* find_viewer(World* world, int link, uint64_t route) noexcept nogil:
    return <Viewer*>map_get(&world.by_route, route_key(link, route))


cdef void drop_viewer(World* world, Viewer* viewer) noexcept nogil:
    cdef int index = viewer.index, position
    cdef bint has_commands = viewer.has_commands
    bind(viewer.entity, NOBODY)
    map_remove(&world.by_route, route_key(viewer.link, viewer.route))
    free(viewer.baselines)
    free(viewer.targets)
    free(viewer.events)
    release(&viewer.results)
    release(&viewer.sent_ids)
    for position in range(viewer.command_count):
        free(viewer.commands[position].text)
    memset(viewer, 0, sizeof(Viewer))
    viewer.index = index
    # It stays on that list until the list is next walked.
    viewer.has_commands = has_commands
    append_viewer(&world.unused_viewers, viewer)
