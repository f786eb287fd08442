"""Tells a client how its view differs from what it was last told.

A delta compares two states and replays no history, so it is right however long the client waited.
A handle outlives its entity's stay in the view, which makes a return cost a move, not a description.
"""

from libc.stdint cimport uint32_t, uint64_t
from libc.string cimport strlen

from core_ext.buffers cimport put_byte, put_signed, put_sized, put_varint, with_room
from core_ext.engine.fields cimport fields_changed_since, filled_fields, lowest_bit
from core_ext.engine.scans cimport scan_news
from core_ext.engine.state cimport (
    NOBODY,
    PAGE_ENTITIES,
    Entity,
    Event,
    Glimpse,
    Known,
    Sighting,
    Spot,
    Vantage,
    entity_in,
    glimpse_of,
    is_within,
    magnitude,
)
from core_ext.wire cimport (
    DIRECTION_EAST,
    DIRECTION_NORTH,
    DIRECTION_SOUTH,
    DIRECTION_WEST,
    FIELD_NAME,
    MAX_HANDLES,
    OP_ENTER,
    OP_EVENT,
    OP_LEAVE,
    OP_LONG_STEP,
    OP_MOVE,
    OP_UPDATE,
    SHORT_STEP_HANDLES,
    VIEW_RADIUS,
)

cdef enum:
    OWN_HANDLE = 0


cdef void put_values(Buffer* out, Entity* entity, uint64_t mask) noexcept nogil:
    cdef int field
    put_varint(out, mask)
    while mask:
        field = lowest_bit(mask)
        mask &= mask - 1
        if field == FIELD_NAME:
            put_sized(out, entity.name, strlen(entity.name))
        else:
            put_varint(out, entity.fields[field])


cdef inline uint64_t shown_fields(World* world, int handle) noexcept nogil:
    return world.schema.own_fields if handle == OWN_HANDLE else world.schema.public_fields


cdef int spare_handle(World* world, Viewer* viewer) noexcept nogil:
    """A new handle while they are few, else the one that has been out of view the longest."""
    cdef int handle, oldest = NOBODY, capacity = viewer.known_capacity
    # One that has only just left is kept through this frame, whose events may name it.
    cdef uint32_t left_at = world.tick
    if viewer.known_count >= min(MAX_HANDLES, max(SHORT_STEP_HANDLES, 2 * viewer.in_view)):
        for handle in range(viewer.known_count):
            if 0 < viewer.sightings[handle].left_at < left_at:
                left_at = viewer.sightings[handle].left_at
                oldest = handle
    if oldest != NOBODY or viewer.known_count == MAX_HANDLES:
        return oldest
    viewer.known_count += 1
    viewer.sightings = <Sighting*>with_room(viewer.sightings, viewer.known_count, &capacity, sizeof(Sighting))
    viewer.known = <Known*>with_room(viewer.known, viewer.known_count, &viewer.known_capacity, sizeof(Known))
    return viewer.known_count - 1


cdef void put_enter(World* world, Buffer* out, Viewer* viewer, Entity* entity) noexcept nogil:
    cdef int handle = spare_handle(world, viewer)
    if handle == NOBODY:
        return
    viewer.sightings[handle] = Sighting(entity.slot, entity.x, entity.y, 0)
    viewer.known[handle].id = entity.id
    viewer.in_view += 1
    put_byte(out, OP_ENTER)
    put_varint(out, handle)
    put_varint(out, entity.id)
    put_varint(out, entity.x)
    put_varint(out, entity.y)
    put_values(out, entity, filled_fields(entity, shown_fields(world, handle)))


cdef void put_move(Buffer* out, int handle, int dx, int dy, bint visible) noexcept nogil:
    cdef int step = handle << 2
    if not visible or magnitude(dx) + magnitude(dy) != 1:
        put_byte(out, OP_MOVE)
        put_varint(out, handle)
        put_signed(out, dx)
        put_signed(out, dy)
        return
    if dx:
        step |= DIRECTION_EAST if dx > 0 else DIRECTION_WEST
    else:
        step |= DIRECTION_SOUTH if dy > 0 else DIRECTION_NORTH
    if handle >= SHORT_STEP_HANDLES:
        put_byte(out, OP_LONG_STEP | step >> 8)
    put_byte(out, step & 0xFF)


cdef void put_leave(World* world, Buffer* out, Viewer* viewer, int handle) noexcept nogil:
    if viewer.sightings[handle].left_at:
        return
    viewer.in_view -= 1
    viewer.sightings[handle].left_at = world.tick
    viewer.known[handle].sent_at = viewer.sent.tick
    put_byte(out, OP_LEAVE)
    put_varint(out, handle)


cdef inline bint is_seen(Glimpse* glimpse, int x, int y) noexcept nogil:
    return (glimpse.changed_at != 0) & is_within(glimpse.x, glimpse.y, x, y, VIEW_RADIUS)


cdef inline void put_changes(World* world, Buffer* out, Viewer* viewer, int handle) noexcept nogil:
    cdef Sighting* sighting = viewer.sightings + handle
    cdef Glimpse* glimpse = glimpse_of(world, sighting.slot)
    cdef bint was_seen = not sighting.left_at
    cdef uint32_t sent_at = viewer.sent.tick if was_seen else viewer.known[handle].sent_at
    cdef Entity* entity = NULL
    cdef uint64_t changed = 0
    if not is_seen(glimpse, viewer.entity.x, viewer.entity.y):
        put_leave(world, out, viewer, handle)
        return
    if glimpse.changed_at > sent_at or handle == OWN_HANDLE:
        entity = entity_in(world, sighting.slot)
        if entity.born_at > sent_at:
            # Another entity has taken the slot since.
            put_leave(world, out, viewer, handle)
            sighting.slot = NOBODY
            return
        if entity.shown_change_at > sent_at:
            changed = fields_changed_since(entity, shown_fields(world, handle), sent_at)
    glimpse.frame = world.frame_number
    if glimpse.x != sighting.x or glimpse.y != sighting.y or not was_seen:
        put_move(out, handle, glimpse.x - sighting.x, glimpse.y - sighting.y, was_seen)
        sighting.x, sighting.y, sighting.left_at = glimpse.x, glimpse.y, 0
        viewer.in_view += not was_seen
    if changed:
        put_byte(out, OP_UPDATE)
        put_varint(out, handle)
        put_values(out, entity, changed)


cdef inline uint64_t test_handles(World* world, Viewer* viewer, int first) noexcept nogil:
    """A bit for each of the next 64 handles that may have news. As in a scan, no branch and no store."""
    cdef Glimpse* glimpses = glimpse_of(world, 0)
    cdef Sighting* sightings = viewer.sightings + first
    cdef uint64_t touched = 0, crossed_edge = 0
    cdef int x = viewer.entity.x, y = viewer.entity.y, count = min(viewer.known_count - first, 64), index
    for index in range(count - 1, -1, -1):
        touched = 2 * touched + (glimpses[sightings[index].slot].touched_at > viewer.sent.tick)
    if x != viewer.sent.x or y != viewer.sent.y:
        for index in range(count - 1, -1, -1):
            crossed_edge = 2 * crossed_edge + (
                is_seen(glimpses + sightings[index].slot, x, y) != (sightings[index].left_at == 0)
            )
    return touched | crossed_edge | (first == OWN_HANDLE)


cdef void number_frame(World* world) noexcept nogil:
    cdef int slot
    world.frame_number += 1
    if world.frame_number == 0:
        for slot in range(world.page_count * PAGE_ENTITIES):
            glimpse_of(world, slot).frame = 0
        world.frame_number = 1


cdef void put_entities(World* world, Buffer* out, Viewer* viewer) noexcept nogil:
    """A stranger is news to the scan that no handle accounts for."""
    cdef Entity* own = viewer.entity
    cdef Vantage last = viewer.sent
    cdef Spot* spot
    cdef uint64_t news
    cdef int first
    number_frame(world)
    if viewer.known_count == 0:
        put_enter(world, out, viewer, own)
        viewer.sent.tick = world.tick
    for first in range(0, viewer.known_count, 64):
        news = test_handles(world, viewer, first)
        while news:
            put_changes(world, out, viewer, first + lowest_bit(news))
            news &= news - 1
    scan_news(world, own.x, own.y, last, &world.nearby)
    for spot in world.nearby.items[:world.nearby.count]:
        if glimpse_of(world, spot.slot).frame != world.frame_number:
            put_enter(world, out, viewer, entity_in(world, spot.slot))
    viewer.sent = Vantage(world.tick, own.x, own.y)


cdef int handle_of(Viewer* viewer, uint64_t entity_id) noexcept nogil:
    """An entity that left the land and came back may have several. The newest is wanted."""
    cdef int handle, newest = NOBODY
    for handle in range(viewer.known_count):
        if viewer.known[handle].id != entity_id:
            continue
        if not viewer.sightings[handle].left_at:
            return handle
        if newest == NOBODY or viewer.known[handle].sent_at > viewer.known[newest].sent_at:
            newest = handle
    return newest


cdef void put_events(Buffer* out, Viewer* viewer) noexcept nogil:
    cdef Event* event
    for event in viewer.events[:viewer.event_count]:
        put_byte(out, OP_EVENT)
        put_byte(out, event.kind)
        put_varint(out, handle_of(viewer, event.source) + 1)
        put_varint(out, handle_of(viewer, event.target) + 1)
        put_varint(out, event.amount)
    viewer.event_count = 0
