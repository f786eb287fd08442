"""Decides who needs a frame, and how soon. The work follows the changes, so a quiet view costs nothing."""

from core_ext.buffers cimport put_byte, put_sized, with_room
from core_ext.engine.entities cimport entity_at, find
from core_ext.engine.records cimport record_event
from core_ext.engine.scans cimport scan
from core_ext.engine.state cimport (
    CHUNK_SIZE,
    HOLD_BIT,
    MAX_PENDING_BYTES,
    MAX_PENDING_EVENTS,
    NOBODY,
    Spot,
    Viewer,
    bit,
    square_distance,
)
from core_ext.engine.undo cimport save_output
from core_ext.engine.viewers cimport wake
from core_ext.wire cimport FIELD_KIND, FIELD_OWNER, OP_NOTICE, URGENT_RADIUS, VIEW_RADIUS


cdef void wake_around(World* world, int x, int y, int other_x, int other_y) noexcept nogil:
    """Wake whoever can see either of two tiles that are close together."""
    cdef Spot* spot
    cdef int distance
    scan(
        world, x, y, VIEW_RADIUS + square_distance(x - other_x, y - other_y),
        world.schema.player_kinds, &world.nearby,
    )
    for spot in world.nearby.items[:world.nearby.count]:
        distance = min(
            square_distance(spot.x - x, spot.y - y), square_distance(spot.x - other_x, spot.y - other_y)
        )
        if distance <= VIEW_RADIUS and spot.viewer != NOBODY:
            wake(world, spot.viewer, distance <= URGENT_RADIUS)


cdef void wake_commander(World* world, Entity* entity) noexcept nogil:
    cdef Entity* commander = find(world, entity.fields[FIELD_OWNER]) if entity.fields[FIELD_OWNER] else entity
    if commander != NULL and commander.viewer != NOBODY:
        wake(world, commander.viewer, True)


cdef void announce_change(World* world, Entity* entity) noexcept nogil:
    cdef int distance = square_distance(entity.x - entity.old_x, entity.y - entity.old_y)
    cdef bint came_or_went = entity.chunk == NULL or entity.old_chunk == NULL
    if not (came_or_went or distance or entity.changed & (world.schema.own_fields | bit(HOLD_BIT))):
        return
    if not world.schema.shown_kinds >> entity.fields[FIELD_KIND] & 1:
        return
    wake_commander(world, entity)
    if distance > VIEW_RADIUS:
        wake_around(world, entity.old_x, entity.old_y, entity.old_x, entity.old_y)
        wake_around(world, entity.x, entity.y, entity.x, entity.y)
    elif came_or_went or distance or entity.changed & world.schema.public_fields:
        wake_around(world, entity.x, entity.y, entity.old_x, entity.old_y)


cdef void announce_changes(World* world) noexcept nogil:
    cdef int index
    for index in range(world.touched.count):
        announce_change(world, entity_at(&world.touched, index))


cdef void announce_land(World* world, Chunk* chunk) noexcept nogil:
    """Wake whoever is close enough to be waiting for a chunk that has just loaded."""
    cdef Spot* spot
    cdef int half = CHUNK_SIZE // 2
    scan(
        world, chunk.x * CHUNK_SIZE + half, chunk.y * CHUNK_SIZE + half, CHUNK_SIZE,
        world.schema.player_kinds, &world.nearby,
    )
    for spot in world.nearby.items[:world.nearby.count]:
        if spot.viewer != NOBODY:
            wake(world, spot.viewer, False)


cdef void show_event(World* world, Event* event, Entity* target) noexcept nogil:
    cdef Spot* spot
    cdef Viewer* viewer
    cdef Entity* source = find(world, event.source)
    if source != NULL:
        wake_commander(world, source)
    wake_commander(world, target)
    scan(world, target.x, target.y, VIEW_RADIUS, world.schema.player_kinds, &world.nearby)
    for spot in world.nearby.items[:world.nearby.count]:
        if spot.viewer == NOBODY:
            continue
        viewer = world.viewers.items[spot.viewer]
        wake(world, spot.viewer, square_distance(spot.x - target.x, spot.y - target.y) <= URGENT_RADIUS)
        if world.undo.is_open:
            save_output(world, viewer)
        if viewer.event_count < MAX_PENDING_EVENTS:
            viewer.events = <Event*>with_room(
                viewer.events, viewer.event_count + 1, &viewer.event_capacity, sizeof(Event)
            )
            viewer.events[viewer.event_count] = event[0]
            viewer.event_count += 1


cdef void announce_event(
    World* world, int kind, uint64_t source, Entity* target, int64_t amount
) noexcept nogil:
    """Show something that is no state, such as a shot, to all who can see its target."""
    cdef Event event = Event(source, target.id, amount, kind)
    show_event(world, &event, target)
    record_event(world, target.chunk, &event)


cdef void tell(World* world, int index, const void* notice, size_t size) noexcept nogil:
    """Add a notice to the next frame of the viewer with this index, if there is one."""
    if index != NOBODY and world.viewers.items[index].results.size < MAX_PENDING_BYTES:
        if world.undo.is_open:
            save_output(world, world.viewers.items[index])
        put_byte(&world.viewers.items[index].results, OP_NOTICE)
        put_sized(&world.viewers.items[index].results, notice, size)
        wake(world, index, True)
