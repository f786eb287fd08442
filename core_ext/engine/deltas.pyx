"""Tells a client how its view differs from what it was last told.

A delta compares two states and replays no history, so it is right however long the client waited.
A handle outlives its entity's stay in the view, which makes a return cost a move, not a description.
"""

from libc.stdint cimport uint32_t, uint64_t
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
    cdef int handle, oldest = NOBODY
    cdef uint32_t seen_at = world.tick
    if viewer.known_count >= min(MAX_HANDLES, max(SHORT_STEP_HANDLES, 2 * world.nearby.count)):
        for handle in range(viewer.known_count):
            if viewer.known[handle].seen_at < seen_at:
                seen_at = viewer.known[handle].seen_at
                oldest = handle
    if oldest != NOBODY or viewer.known_count == MAX_HANDLES:
        return oldest
    viewer.known_count += 1
    viewer.known = <Known*>with_room(viewer.known, viewer.known_count, &viewer.known_capacity, sizeof(Known))
    return viewer.known_count - 1


cdef void put_enter(World* world, Buffer* out, Viewer* viewer, Entity* entity) noexcept nogil:
    cdef int handle = spare_handle(world, viewer)
    if handle == NOBODY:
        return
    viewer.known[handle] = Known(entity.id, entity.slot, entity.x, entity.y, world.tick, world.tick, True)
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


cdef inline void put_changes(World* world, Buffer* out, Known* known, int handle, Spot* spot) noexcept nogil:
    cdef Entity* entity
    cdef uint64_t changed = 0
    if spot.x != known.x or spot.y != known.y or not known.visible:
        put_move(out, handle, spot.x - known.x, spot.y - known.y, known.visible)
        known.x = spot.x
        known.y = spot.y
        known.visible = True
    if spot.changed_at > known.sent_at or handle == OWN_HANDLE:
        entity = entity_in(world, spot.slot)
        if entity.shown_change_at > known.sent_at:
            changed = fields_changed_since(entity, shown_fields(world, handle), known.sent_at)
        if changed:
            put_byte(out, OP_UPDATE)
            put_varint(out, handle)
            put_values(out, entity, changed)
    known.sent_at = world.tick


cdef void mark_known(World* world, Viewer* viewer) noexcept nogil:
    """Make `world.marks` lead from a slot to this viewer's handle for it."""
    cdef int slots = world.page_count * PAGE_ENTITIES, handle
    world.frame_number += 1
    if slots > world.mark_capacity or world.frame_number == 0:
        world.marks = <Mark*>with_room(world.marks, slots, &world.mark_capacity, sizeof(Mark))
        memset(world.marks, 0, world.mark_capacity * sizeof(Mark))
        world.frame_number = 1
    for handle in range(viewer.known_count):
        if viewer.known[handle].slot != NOBODY:
            world.marks[viewer.known[handle].slot] = Mark(world.frame_number, handle)


cdef void note_still_seen(World* world, Viewer* viewer) noexcept nogil:
    cdef Spot* spot
    cdef Mark* mark
    cdef Known* known
    for spot in world.nearby.items[:world.nearby.count]:
        mark = world.marks + spot.slot
        if mark.frame != world.frame_number:
            continue
        known = viewer.known + mark.handle
        if spot.changed_at > known.sent_at and entity_in(world, spot.slot).born_at > known.sent_at:
            # Another entity has taken the slot since.
            known.slot = NOBODY
            mark.frame = 0
        else:
            known.seen_at = world.tick


cdef void put_leaves(World* world, Buffer* out, Viewer* viewer) noexcept nogil:
    cdef int handle
    cdef Known* known
    for handle in range(viewer.known_count):
        known = viewer.known + handle
        if known.visible and known.seen_at != world.tick:
            known.visible = False
            # Keeps the handle through this frame, whose events may name it.
            known.seen_at = world.tick
            put_byte(out, OP_LEAVE)
            put_varint(out, handle)


cdef void put_entities(World* world, Buffer* out, Viewer* viewer) noexcept nogil:
    cdef Spot* spot
    cdef Mark mark
    if viewer.known_count == 0:
        put_enter(world, out, viewer, viewer.entity)
    scan(world, viewer.entity.x, viewer.entity.y, VIEW_RADIUS, world.schema.shown_kinds, &world.nearby)
    mark_known(world, viewer)
    note_still_seen(world, viewer)
    put_leaves(world, out, viewer)
    for spot in world.nearby.items[:world.nearby.count]:
        mark = world.marks[spot.slot]
        if mark.frame == world.frame_number:
            put_changes(world, out, viewer.known + mark.handle, mark.handle, spot)
        else:
            put_enter(world, out, viewer, entity_in(world, spot.slot))


cdef int handle_of(Viewer* viewer, uint64_t entity_id) noexcept nogil:
    """An entity that left the land and came back may have several. The newest is wanted."""
    cdef int handle, newest = NOBODY
    for handle in range(viewer.known_count):
        if viewer.known[handle].id != entity_id:
            continue
        if viewer.known[handle].visible:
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
