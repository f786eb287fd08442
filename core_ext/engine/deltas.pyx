"""Tells a client how its view and its inventory differ from its baseline: what it was last sent.

A delta compares two states and replays no history, so it is right however long the client waited.
A handle outlives its entity's stay in the view, which makes a return cost a move, not a description.
"""

from libc.stdint cimport uint32_t, uint64_t
from libc.string cimport strlen

from core_ext.buffers cimport make_room, put_byte, put_bytes, put_signed, put_sized, put_varint
from core_ext.engine.fields cimport (
    filled_among,
    filled_fields,
    get_field,
    lowest_bit,
    public_changes_since,
    thing_fields,
)
from core_ext.engine.grid cimport scan_changes
from core_ext.engine.limits cimport *
from core_ext.engine.packing cimport things_of
from core_ext.engine.state cimport (
    NOBODY,
    Baseline,
    Entity,
    Event,
    GridEntry,
    HandleTarget,
    LastSentView,
    Thing,
    ViewCache,
    entity_in,
    is_within,
    magnitude,
    view_cache_of,
)
from core_ext.wire cimport *

cdef enum:
    OWN_HANDLE = 0


cdef void put_values(World* world, Buffer* out, Entity* entity, uint64_t mask) noexcept nogil:
    cdef int field
    put_varint(out, mask)
    while mask:
        field = lowest_bit(mask)
        mask &= mask - 1
        if field == FIELD_NAME:
            put_sized(out, entity.name, strlen(entity.name))
        else:
            put_varint(out, get_field(&world.schema, entity.fields, field))


cdef inline uint64_t shown_fields(World* world, int handle) noexcept nogil:
    return world.schema.own_fields if handle == OWN_HANDLE else world.schema.public_fields


cdef int allocate_handle(World* world, Viewer* viewer) noexcept nogil:
    """A new handle while they are few, else the one that has been out of view the longest."""
    cdef int handle, oldest = NOBODY, capacity = viewer.handle_capacity
    # One that has only just left is kept through this frame, whose events may name it.
    cdef uint32_t left_at = world.tick
    if viewer.handle_count >= min(MAX_HANDLES, max(SHORT_STEP_HANDLES, 2 * viewer.in_view)):
        for handle in range(viewer.handle_count):
            if 0 < viewer.baselines[handle].left_at < left_at:
                left_at = viewer.baselines[handle].left_at
                oldest = handle
    if oldest != NOBODY or viewer.handle_count == MAX_HANDLES:
        return oldest
    viewer.handle_count += 1
    make_room(&viewer.baselines, viewer.handle_count, &capacity, sizeof(Baseline))
    make_room(&viewer.targets, viewer.handle_count, &viewer.handle_capacity, sizeof(HandleTarget))
    return viewer.handle_count - 1


cdef void put_enter(World* world, Buffer* out, Viewer* viewer, Entity* entity) noexcept nogil:
    cdef int handle = allocate_handle(world, viewer)
    if handle == NOBODY:
        return
    viewer.baselines[handle] = Baseline(entity.slot, entity.x, entity.y, 0)
    viewer.targets[handle].id = entity.id
    viewer.in_view += 1
    put_byte(out, OP_ENTER)
    put_varint(out, handle)
    put_varint(out, entity.id)
    put_varint(out, entity.x)
    put_varint(out, entity.y)
    put_values(world, out, entity, filled_fields(&world.schema, entity, shown_fields(world, handle)))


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
    if viewer.baselines[handle].left_at:
        return
    viewer.in_view -= 1
    viewer.baselines[handle].left_at = world.tick
    viewer.targets[handle].sent_at = viewer.sent.tick
    put_byte(out, OP_LEAVE)
    put_varint(out, handle)


cdef inline bint is_seen(ViewCache* cached, int x, int y) noexcept nogil:
    return (cached.changed_at != 0) & is_within(cached.x, cached.y, x, y, VIEW_RADIUS)


cdef inline void put_changes(World* world, Buffer* out, Viewer* viewer, int handle) noexcept nogil:
    cdef Baseline* baseline = viewer.baselines + handle
    cdef ViewCache* cached = view_cache_of(world, baseline.slot)
    cdef bint was_seen = not baseline.left_at
    cdef Entity* entity = NULL
    cdef uint64_t changed = 0
    if not is_seen(cached, viewer.entity.x, viewer.entity.y):
        put_leave(world, out, viewer, handle)
        return
    cdef uint32_t sent_at = viewer.sent.tick if was_seen else viewer.targets[handle].sent_at
    if cached.changed_at > sent_at or handle == OWN_HANDLE:
        entity = entity_in(world, baseline.slot)
        if entity.created_at > sent_at:
            # Another entity has taken the slot since.
            put_leave(world, out, viewer, handle)
            baseline.slot = NOBODY
            return
        if handle == OWN_HANDLE:
            changed, entity.unsent = entity.unsent & world.schema.own_fields, 0
        else:
            changed = public_changes_since(&world.schema, entity, sent_at)
    cached.frame = world.frame_number
    if cached.x != baseline.x or cached.y != baseline.y or not was_seen:
        put_move(out, handle, cached.x - baseline.x, cached.y - baseline.y, was_seen)
        baseline.x, baseline.y, baseline.left_at = cached.x, cached.y, 0
        viewer.in_view += not was_seen
    if changed:
        put_byte(out, OP_UPDATE)
        put_varint(out, handle)
        put_values(world, out, entity, changed)


cdef inline uint64_t test_handles(World* world, Viewer* viewer, int first) noexcept nogil:
    """A bit for each of the next 64 handles that may have changed. As in a scan, no branch and no store."""
    cdef ViewCache* view_cache = view_cache_of(world, 0)
    cdef Baseline* baselines = viewer.baselines + first
    cdef uint64_t dirty = 0, crossed_edge = 0
    cdef int x = viewer.entity.x, y = viewer.entity.y, count = min(viewer.handle_count - first, 64), index
    for index in range(count - 1, -1, -1):
        dirty = 2 * dirty + (view_cache[baselines[index].slot].updated_at > viewer.sent.tick)
    if x != viewer.sent.x or y != viewer.sent.y:
        for index in range(count - 1, -1, -1):
            crossed_edge = 2 * crossed_edge + (
                is_seen(view_cache + baselines[index].slot, x, y) != (baselines[index].left_at == 0)
            )
    return dirty | crossed_edge | (first == OWN_HANDLE)


cdef void number_frame(World* world) noexcept nogil:
    cdef int slot
    world.frame_number += 1
    if world.frame_number == 0:
        for slot in range(world.page_count * PAGE_ENTITIES):
            view_cache_of(world, slot).frame = 0
        world.frame_number = 1


cdef void put_entities(World* world, Buffer* out, Viewer* viewer) noexcept nogil:
    """What the scan finds, and no handle accounts for, has entered the view."""
    cdef Entity* own = viewer.entity
    cdef LastSentView last = viewer.sent
    cdef GridEntry* entry
    cdef uint64_t changed
    cdef int first
    number_frame(world)
    if viewer.handle_count == 0:
        put_enter(world, out, viewer, own)
        viewer.sent.tick, own.unsent = world.tick, 0
    for first in range(0, viewer.handle_count, 64):
        changed = test_handles(world, viewer, first)
        while changed:
            put_changes(world, out, viewer, first + lowest_bit(changed))
            changed &= changed - 1
    scan_changes(world, own.x, own.y, last, &world.nearby)
    for entry in world.nearby.items[:world.nearby.count]:
        if view_cache_of(world, entry.slot).frame != world.frame_number:
            put_enter(world, out, viewer, entity_in(world, entry.slot))
    viewer.sent = LastSentView(world.tick, own.x, own.y)


cdef int handle_of(Viewer* viewer, uint64_t entity_id) noexcept nogil:
    """An entity that left the land and came back may have several. The newest is wanted."""
    cdef int handle, newest = NOBODY
    for handle in range(viewer.handle_count):
        if viewer.targets[handle].id != entity_id:
            continue
        if not viewer.baselines[handle].left_at:
            return handle
        if newest == NOBODY or viewer.targets[handle].sent_at > viewer.targets[newest].sent_at:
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


cdef void put_thing(World* world, Buffer* out, Thing* thing) noexcept nogil:
    cdef uint64_t mask = filled_among(&world.schema, thing.fields, thing_fields(world.schema.own_fields))
    put_varint(out, thing.id)
    put_varint(out, thing.depth)
    put_varint(out, mask)
    while mask:
        put_varint(out, get_field(&world.schema, thing.fields, lowest_bit(mask)))
        mask &= mask - 1


cdef int old_place(Viewer* viewer, Thing* thing, int start) noexcept nogil:
    """Where the client has a thing as it is now, or else the length of its list."""
    cdef int count = viewer.sent_ids.size // sizeof(uint64_t)
    if thing.changed_at > viewer.inventory_sent_at:
        return count
    while start < count and (<uint64_t*>viewer.sent_ids.data)[start] != thing.id:
        start += 1
    return start


cdef void put_inventory_edits(World* world, Buffer* out, Viewer* viewer) noexcept nogil:
    """Things that have not changed keep their order."""
    cdef Thing* things = things_of(viewer.entity)
    cdef int count = viewer.entity.inventory.count
    cdef Buffer* edits = &world.edits
    cdef int old_count = viewer.sent_ids.size // sizeof(uint64_t), old = 0, new = 0, first, place
    edits.size = 0
    while new < count:
        place = old_place(viewer, things + new, old)
        put_varint(edits, place - old if place < old_count else 0)
        old = place if place < old_count else old
        first = new
        while new < count and old < old_count and old_place(viewer, things + new, old) == old:
            old += 1
            new += 1
        put_varint(edits, new - first)
        first = new
        while new < count and old_place(viewer, things + new, old) == old_count:
            new += 1
        put_varint(edits, new - first)
        for place in range(first, new):
            put_thing(world, edits, things + place)
    put_byte(out, OP_HOLD)
    put_sized(out, edits.data, edits.size)
    viewer.inventory_sent_at = world.tick
    viewer.sent_ids.size = 0
    for place in range(count):
        put_bytes(&viewer.sent_ids, &things[place].id, sizeof(uint64_t))
