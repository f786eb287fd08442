"""Tells a client how its view differs from what it was last told.

A delta compares two states and replays no history, so it is right however long the client waited.
A handle outlives its entity's stay in the view, which makes a return cost a move, not a description.
"""

from libc.stdint cimport uint16_t, uint32_t, uint64_t
from libc.string cimport memset, strlen

from core_ext.buffers cimport put_byte, put_signed, put_sized, put_varint, with_room
from core_ext.engine.fields cimport fields_changed_since, filled_fields, lowest_bit
from core_ext.engine.grid cimport scan
from core_ext.engine.state cimport (
    NOBODY,
    PAGE_ENTITIES,
    Entity,
    Event,
    Known,
    Mark,
    Sighting,
    Spot,
    entity_in,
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
    SEEN_SHIFT = 15  # Above any handle.


cdef inline uint32_t place_of(int x, int y) noexcept nogil:
    return <uint32_t>y << 16 | x


cdef inline Mark* mark_of(World* world, int slot) noexcept nogil:
    """NOBODY has one too, which is never set."""
    return world.marks + 1 + slot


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
    if viewer.known_count >= min(MAX_HANDLES, max(SHORT_STEP_HANDLES, 2 * world.nearby.count)):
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
    viewer.sightings[handle] = Sighting(entity.slot, place_of(entity.x, entity.y), 0)
    viewer.known[handle].id = entity.id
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
    viewer.sightings[handle].left_at = world.tick
    viewer.known[handle].sent_at = viewer.sent_at
    put_byte(out, OP_LEAVE)
    put_varint(out, handle)


cdef inline bint put_changes(World* world, Buffer* out, Viewer* viewer, int handle) noexcept nogil:
    """Of one whose slot is in view. False if another entity has taken that slot since."""
    cdef Sighting* sighting = viewer.sightings + handle
    cdef Mark* mark = mark_of(world, sighting.slot)
    cdef bint visible = not sighting.left_at
    cdef uint32_t sent_at = viewer.sent_at if visible else viewer.known[handle].sent_at
    cdef Entity* entity
    cdef uint64_t changed = 0
    if mark.changed_at > sent_at or handle == OWN_HANDLE:
        entity = entity_in(world, sighting.slot)
        if entity.born_at > sent_at:
            return False
        if entity.shown_change_at > sent_at:
            changed = fields_changed_since(entity, shown_fields(world, handle), sent_at)
    if mark.place != sighting.place or not visible:
        put_move(
            out, handle, <int>(mark.place & 0xFFFF) - <int>(sighting.place & 0xFFFF),
            <int>(mark.place >> 16) - <int>(sighting.place >> 16), visible,
        )
        sighting.place, sighting.left_at = mark.place, 0
    if changed:
        put_byte(out, OP_UPDATE)
        put_varint(out, handle)
        put_values(out, entity_in(world, sighting.slot), changed)
    return True


cdef void mark_view(World* world, Viewer* viewer) noexcept nogil:
    """Fill `world.nearby` with what the viewer sees, and make `world.marks` say so by slot."""
    cdef int slots = world.page_count * PAGE_ENTITIES + 1
    cdef Spot* spot
    world.frame_number += 1
    if slots > world.mark_capacity or world.frame_number == 0:
        world.marks = <Mark*>with_room(world.marks, slots, &world.mark_capacity, sizeof(Mark))
        memset(world.marks, 0, world.mark_capacity * sizeof(Mark))
        world.frame_number = 1
    scan(world, viewer.entity.x, viewer.entity.y, VIEW_RADIUS, world.schema.shown_kinds, &world.nearby)
    cdef Mark* marks = mark_of(world, 0)
    cdef uint32_t frame = world.frame_number
    for spot in world.nearby.items[:world.nearby.count]:
        marks[spot.slot] = Mark(frame, place_of(spot.x, spot.y), spot.changed_at)


cdef int list_differences(World* world, Viewer* viewer, uint16_t* differing, int* recognised) noexcept nogil:
    """List the handles that may have news, each with whether it is seen, and count all that are seen.

    Only the marks of strangers are left. There is no branch to mispredict.
    """
    cdef Mark* marks = mark_of(world, 0)
    cdef Mark* mark
    cdef Sighting sighting
    cdef Sighting* sightings = viewer.sightings
    cdef uint32_t frame = world.frame_number, sent_at = viewer.sent_at, is_seen, has_news
    cdef int handle, count = 0, seen = 0
    for handle in range(viewer.known_count):
        sighting = sightings[handle]
        mark = marks + sighting.slot
        is_seen = mark.frame == frame
        mark.frame = 0
        has_news = (mark.place != sighting.place) | (mark.changed_at > sent_at) | (handle == OWN_HANDLE)
        differing[count] = is_seen << SEEN_SHIFT | handle
        count += (is_seen != (sighting.left_at == 0)) | (is_seen & has_news)
        seen += is_seen
    recognised[0] = seen
    return count


cdef void put_entities(World* world, Buffer* out, Viewer* viewer) noexcept nogil:
    cdef uint16_t differing[MAX_HANDLES]
    cdef Sighting* sighting
    cdef Spot* spot
    cdef int index, handle, recognised = 0
    if viewer.known_count == 0:
        put_enter(world, out, viewer, viewer.entity)
        viewer.sent_at = world.tick
    mark_view(world, viewer)
    for index in range(list_differences(world, viewer, differing, &recognised)):
        handle = differing[index] & ~(1 << SEEN_SHIFT)
        sighting = viewer.sightings + handle
        if not differing[index] >> SEEN_SHIFT:
            put_leave(world, out, viewer, handle)
        elif not put_changes(world, out, viewer, handle):
            if not sighting.left_at:
                put_leave(world, out, viewer, handle)
            mark_of(world, sighting.slot).frame = world.frame_number
            sighting.slot = NOBODY
            recognised -= 1
    for spot in world.nearby.items[:world.nearby.count if recognised < world.nearby.count else 0]:
        if mark_of(world, spot.slot).frame:
            put_enter(world, out, viewer, entity_in(world, spot.slot))
    viewer.sent_at = world.tick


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
