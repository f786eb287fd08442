"""Interest management: who needs a frame, and how soon. It follows changes, so a quiet view costs nothing."""

from core_ext.buffers cimport make_room, put_byte, put_sized
from core_ext.engine.entities cimport find, log_output
from core_ext.engine.grid cimport prefetch_scans, scan
from core_ext.engine.idmap cimport map_prefetch
from core_ext.engine.limits cimport *
from core_ext.engine.records cimport record_change, record_event
from core_ext.engine.state cimport (
    INVENTORY_BIT,
    NOBODY,
    GridEntry,
    Viewer,
    bit,
    prefetch,
    prefetch_entity,
    square_distance,
)
from core_ext.engine.viewers cimport schedule_frame
from core_ext.wire cimport *


cdef void schedule_frames_around(World* world, int x, int y, int other_x, int other_y) noexcept nogil:
    """For whoever can see either of two tiles that are close together."""
    cdef GridEntry* entry
    cdef int distance
    scan(
        world, x, y, VIEW_RADIUS + square_distance(x - other_x, y - other_y),
        world.schema.player_kinds, &world.nearby,
    )
    for entry in world.nearby.items[:world.nearby.count]:
        distance = min(
            square_distance(entry.x - x, entry.y - y), square_distance(entry.x - other_x, entry.y - other_y)
        )
        if distance <= VIEW_RADIUS and entry.viewer != NOBODY:
            schedule_frame(world, entry.viewer, distance <= URGENT_RADIUS)


cdef void schedule_owner_frame(World* world, Entity* entity) noexcept nogil:
    cdef Entity* owner = find(world, get_owner(entity.fields)) if get_owner(entity.fields) else entity
    if owner != NULL and owner.viewer != NOBODY:
        schedule_frame(world, owner.viewer, True)


cdef void announce_change(World* world, Entity* entity) noexcept nogil:
    cdef int distance = square_distance(entity.x - entity.old_x, entity.y - entity.old_y)
    cdef bint came_or_went = entity.chunk == NULL or entity.old_chunk == NULL
    if not (came_or_went or distance or entity.changed & (world.schema.own_fields | bit(INVENTORY_BIT))):
        return
    if not world.schema.shown_kinds >> get_kind(entity.fields) & 1:
        return
    schedule_owner_frame(world, entity)
    if distance > VIEW_RADIUS:
        schedule_frames_around(world, entity.old_x, entity.old_y, entity.old_x, entity.old_y)
        schedule_frames_around(world, entity.x, entity.y, entity.x, entity.y)
    elif came_or_went or distance or entity.changed & world.schema.public_fields:
        schedule_frames_around(world, entity.x, entity.y, entity.old_x, entity.old_y)


cdef void prefetch_changes(World* world, Entity** batch, int left) noexcept nogil:
    cdef int count = min(left, <int>PREFETCH_BATCH)
    cdef Entity* entity
    for entity in batch[:count]:
        prefetch_entity(entity)
    for entity in batch[:count]:
        map_prefetch(&world.by_id, get_owner(entity.fields))
    prefetch_scans(world, batch, count, VIEW_RADIUS + 1, world.schema.player_kinds)
    for entity in batch[:count]:
        prefetch(find(world, get_owner(entity.fields)))
        if entity.chunk != NULL:
            prefetch(&entity.chunk.zone.journal)
            prefetch(&entity.chunk.zone.changed)


cdef void record_and_announce(World* world) noexcept nogil:
    """This tick's changes. One pass does both, since fetching an entity costs more than either."""
    cdef int index
    for index in range(world.dirty.count):
        if index % PREFETCH_BATCH == 0:
            prefetch_changes(world, world.dirty.items + index, world.dirty.count - index)
        record_change(world, world.dirty.items[index])
        announce_change(world, world.dirty.items[index])


cdef void announce_chunk(World* world, Chunk* chunk) noexcept nogil:
    """Schedule a frame for whoever is close enough to be waiting for a chunk that has just loaded."""
    cdef GridEntry* entry
    cdef int half = CHUNK_SIZE // 2
    scan(
        world, chunk.x * CHUNK_SIZE + half, chunk.y * CHUNK_SIZE + half, CHUNK_SIZE,
        world.schema.player_kinds, &world.nearby,
    )
    for entry in world.nearby.items[:world.nearby.count]:
        if entry.viewer != NOBODY:
            schedule_frame(world, entry.viewer, False)


cdef void show_event(World* world, Event* event, Entity* target) noexcept nogil:
    cdef GridEntry* entry
    cdef Viewer* viewer
    cdef int distance
    cdef Entity* source = find(world, event.source)
    if source != NULL:
        schedule_owner_frame(world, source)
    schedule_owner_frame(world, target)
    scan(world, target.x, target.y, VIEW_RADIUS, world.schema.player_kinds, &world.nearby)
    for entry in world.nearby.items[:world.nearby.count]:
        if entry.viewer == NOBODY:
            continue
        viewer = world.viewers.items[entry.viewer]
        distance = square_distance(entry.x - target.x, entry.y - target.y)
        schedule_frame(world, entry.viewer, distance <= URGENT_RADIUS)
        if world.undo.is_open:
            log_output(world, viewer)
        if viewer.event_count < MAX_PENDING_EVENTS:
            make_room(&viewer.events, viewer.event_count + 1, &viewer.event_capacity, sizeof(Event))
            viewer.events[viewer.event_count] = event[0]
            viewer.event_count += 1


cdef void announce_event(
    World* world, int kind, uint64_t source, Entity* target, int64_t amount
) noexcept nogil:
    """Show something that only animates, and is no state, to all who can see its target."""
    cdef Event event = Event(source, target.id, amount, kind)
    show_event(world, &event, target)
    record_event(world, target.chunk, &event)


cdef void send_notice(World* world, int index, const void* notice, size_t size) noexcept nogil:
    """Add a notice to the next frame of the viewer with this index, if there is one."""
    if index != NOBODY and world.viewers.items[index].results.size < MAX_PENDING_BYTES:
        if world.undo.is_open:
            log_output(world, world.viewers.items[index])
        put_byte(&world.viewers.items[index].results, OP_NOTICE)
        put_sized(&world.viewers.items[index].results, notice, size)
        schedule_frame(world, index, True)
