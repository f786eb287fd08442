"""Puts together the frames that are due, as one batch for each gateway."""

from libc.stdint cimport int32_t, uint32_t, uint64_t

from core_ext.buffers cimport Buffer, put_byte, put_bytes, put_sized, put_varint, release
from core_ext.engine.activities cimport end_activity, may_run
from core_ext.engine.deltas cimport put_entities, put_events, put_inventory_edits
from core_ext.engine.grid cimport is_view_loaded, prefetch_scans
from core_ext.engine.limits cimport *
from core_ext.engine.records cimport put_runs
from core_ext.engine.state cimport (
    Baseline,
    Chunk,
    Entity,
    FrameDeadline,
    HandleTarget,
    Outbox,
    Viewer,
    chunk_at,
    entity_in,
    in_bounds,
    prefetch,
    prefetch_bytes,
    prefetch_entity,
    view_cache_of,
)
from core_ext.engine.viewers cimport append_viewer, schedule_frame
from core_ext.wire cimport *


cdef inline uint32_t patch_tag(int patch_x, int patch_y) noexcept nogil:
    return (patch_y << 16 | patch_x) + 1


cdef bint put_patch(World* world, Buffer* out, Viewer* viewer, int patch_x, int patch_y) noexcept nogil:
    """Send a patch unless the client has it. False if its land has not loaded yet."""
    cdef int left = patch_x * PATCH_SIZE, top = patch_y * PATCH_SIZE
    if not in_bounds(world, left, top):
        return True
    cdef uint32_t* remembered = &viewer.patches[patch_y % PATCH_MEMORY][patch_x % PATCH_MEMORY]
    if remembered[0] == patch_tag(patch_x, patch_y):
        return True
    cdef Chunk* chunk = chunk_at(world, left, top)
    if chunk == NULL:
        return False
    remembered[0] = patch_tag(patch_x, patch_y)
    put_byte(out, OP_TERRAIN)
    put_varint(out, patch_x)
    put_varint(out, patch_y)
    put_runs(out, chunk, left, top, PATCH_SIZE)
    return True


cdef void put_terrain(World* world, Buffer* out, Viewer* viewer) noexcept nogil:
    """The nine patches around a player cover the view, and four tiles beyond it."""
    cdef int patch_x = viewer.entity.x // PATCH_SIZE, patch_y = viewer.entity.y // PATCH_SIZE, index
    cdef bint complete = True
    if viewer.complete_patch == patch_tag(patch_x, patch_y):
        return
    for index in range(9):
        complete &= put_patch(world, out, viewer, patch_x + index % 3 - 1, patch_y + index // 3 - 1)
    viewer.complete_patch = patch_tag(patch_x, patch_y) if complete else 0


cdef void encode_frame(World* world, Viewer* viewer) noexcept nogil:
    cdef Buffer* frame = &world.frame
    frame.size = 0
    put_byte(frame, SERVER_VIEW if viewer.has_snapshot else SERVER_SNAPSHOT)
    if not viewer.has_snapshot:
        viewer.has_snapshot = True
        put_varint(frame, viewer.attachment)
        put_varint(frame, get_last_command(viewer.entity.fields))
        put_varint(frame, get_last_outcomes(viewer.entity.fields))
    put_terrain(world, frame, viewer)
    put_entities(world, frame, viewer)
    if viewer.entity.inventory_changed_at > viewer.inventory_sent_at:
        put_inventory_edits(world, frame, viewer)
    put_events(frame, viewer)
    # Last, so that the view already shows what a command did when the client learns that it is done.
    put_bytes(frame, viewer.results.data, viewer.results.size)
    if frame.size == 1:
        return
    cdef Outbox* outbox = &world.outboxes[viewer.link]
    cdef Buffer* batch = &outbox.results if viewer.results.size else &outbox.others
    viewer.results.size = 0
    if viewer.results.capacity > KEPT_RESULT_BYTES:
        release(&viewer.results)
    put_varint(batch, viewer.route)
    put_sized(batch, frame.data, frame.size)


cdef void list_due_viewers(World* world) noexcept nogil:
    cdef int32_t* waiting = <int32_t*>world.waiting.data
    cdef size_t index, still_waiting = 0
    cdef FrameDeadline* deadline
    world.due.count = 0
    for index in range(world.waiting.size // sizeof(int32_t)):
        deadline = world.deadlines + waiting[index]
        if deadline.due_at > world.tick:
            waiting[still_waiting] = waiting[index]
            still_waiting += 1
        else:
            deadline.due_at = 0
            append_viewer(&world.due, world.viewers.items[waiting[index]])
    world.waiting.size = still_waiting * sizeof(int32_t)


cdef void prefetch_frames(World* world, Viewer** batch, int left) noexcept nogil:
    """Waiting for memory is most of a frame's cost. Each loop reads what the one before it asked for."""
    cdef Entity* players[PREFETCH_BATCH]
    cdef Viewer* viewer
    cdef Baseline* baseline
    cdef int count = min(left, <int>PREFETCH_BATCH), attached = 0
    for viewer in batch[:count]:
        prefetch_bytes(viewer, <char*>viewer.commands - <char*>viewer)
        prefetch(&viewer.events)
    for viewer in batch[:count]:
        if viewer.entity == NULL:
            continue
        players[attached] = viewer.entity
        attached += 1
        prefetch_entity(viewer.entity)
        prefetch(viewer.results.data)
        prefetch_bytes(viewer.baselines, viewer.handle_count * sizeof(Baseline))
        if viewer.event_count:
            prefetch(viewer.events)
            prefetch_bytes(viewer.targets, viewer.handle_count * sizeof(HandleTarget))
    prefetch_scans(world, players, attached, VIEW_RADIUS, world.schema.shown_kinds)
    for viewer in batch[:count]:
        for baseline in viewer.baselines[:min(viewer.handle_count, <int>SHORT_STEP_HANDLES)]:
            prefetch(view_cache_of(world, baseline.slot))
    for viewer in batch[:count]:
        for baseline in viewer.baselines[:min(viewer.handle_count, <int>SHORT_STEP_HANDLES)]:
            if view_cache_of(world, baseline.slot).changed_at > viewer.sent.tick:
                prefetch_entity(entity_in(world, baseline.slot))


cdef void encode_frames(World* world) noexcept nogil:
    cdef Viewer* viewer
    cdef int index
    cdef uint64_t account
    list_due_viewers(world)
    for index in range(world.due.count):
        if index % PREFETCH_BATCH == 0:
            prefetch_frames(world, world.due.items + index, world.due.count - index)
        viewer = world.due.items[index]
        if viewer.entity == NULL:
            continue
        account = get_account(viewer.entity.fields)
        if is_view_loaded(world, viewer.entity) and may_run(world, "view of account", account, 0):
            encode_frame(world, viewer)
        else:
            schedule_frame(world, viewer.index, True)
    end_activity()
