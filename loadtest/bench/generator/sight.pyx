"""Reads the operations of a view. A walker keeps only its own place, and a fighter what it decides by."""

from libc.string cimport memset

from core_ext.buffers cimport has_more, put_bytes, read_byte, read_sized, read_varint
from core_ext.engine.fields cimport lowest_bit
from core_ext.greed.wire cimport EVENT_DESTROYED, EVENT_HIT, FIELD_DEATHS, FIELD_HP, FIELD_SLOT, KIND_HOSTILE
from core_ext.wire cimport FIELD_KIND, FIELD_NAME, FIELD_OWNER, MAX_HANDLES, PATCH_SIZE
from loadtest.bench.generator.state cimport HEIGHT_BITS, MAX_FIELDS, Held, Seen, Sight

cdef enum:
    OWN_HANDLE = 0
    PATCH_TILES = PATCH_SIZE * PATCH_SIZE


cdef void read_values(Reader* frame, int64_t* values) noexcept nogil:
    cdef uint64_t mask = read_varint(frame)
    if mask & 1 << FIELD_NAME:
        read_sized(frame)
        mask ^= 1 << FIELD_NAME
    while mask:
        values[lowest_bit(mask)] = read_varint(frame)
        mask &= mask - 1


cdef Seen* seen_at(Walker* walker, uint64_t handle) noexcept nogil:
    if walker.sight == NULL or handle >= walker.sight.seen.size // sizeof(Seen):
        return NULL
    return <Seen*>walker.sight.seen.data + handle


cdef void forget_view(Walker* walker) noexcept nogil:
    if walker.sight != NULL:
        walker.sight.seen.size = walker.sight.held.size = 0
        memset(walker.sight.own, 0, sizeof(walker.sight.own))


cdef void note_health(Flock* flock, Walker* walker) noexcept nogil:
    cdef Sight* sight = walker.sight
    cdef bint is_wrecked = sight.own[FIELD_HP] == 0
    flock.tally.deaths += sight.own[FIELD_DEATHS] - sight.deaths
    flock.tally.wrecked += is_wrecked - walker.is_wrecked
    # Steps that fell due in a wreck have waited for the rules, and not for the server.
    if walker.is_wrecked or sight.own[FIELD_DEATHS] != sight.deaths:
        walker.last_untimed = walker.due
    sight.deaths = sight.own[FIELD_DEATHS]
    walker.is_wrecked = is_wrecked


cdef void read_fields(Flock* flock, Walker* walker, uint64_t handle, Reader* frame) noexcept nogil:
    cdef int64_t values[MAX_FIELDS]
    cdef Seen* seen = seen_at(walker, handle)
    if seen == NULL:
        read_values(frame, values)
    elif handle == OWN_HANDLE:
        read_values(frame, walker.sight.own)
        note_health(flock, walker)
    else:
        values[FIELD_KIND], values[FIELD_OWNER] = seen.kind, seen.owner
        read_values(frame, values)
        seen.kind, seen.owner = values[FIELD_KIND], values[FIELD_OWNER]


cdef void read_enter(Flock* flock, Walker* walker, Reader* frame) noexcept nogil:
    cdef uint64_t handle = read_varint(frame), entity_id = read_varint(frame)
    cdef int x = read_varint(frame), y = read_varint(frame)
    cdef Seen nobody = Seen(0, 0, 0, 0, 0, False)
    frame.failed |= handle >= MAX_HANDLES
    if frame.failed:
        return
    if handle == OWN_HANDLE:
        walker.shown_x, walker.shown_y = x, y
        if walker.entity_id == 0:
            walker.entity_id, walker.x, walker.y = entity_id, x, y
            flock.tally.joined += 1
        frame.failed |= entity_id != walker.entity_id
    if walker.sight != NULL:
        while seen_at(walker, handle) == NULL:
            put_bytes(&walker.sight.seen, &nobody, sizeof(Seen))
        seen_at(walker, handle)[0] = Seen(entity_id, 0, x, y, 0, True)
    read_fields(flock, walker, handle, frame)


cdef void read_update(Flock* flock, Walker* walker, Reader* frame) noexcept nogil:
    read_fields(flock, walker, read_varint(frame), frame)


cdef void note_move(Walker* walker, uint64_t handle, int64_t dx, int64_t dy) noexcept nogil:
    cdef Seen* seen = seen_at(walker, handle)
    if handle == OWN_HANDLE:
        walker.shown_x += dx
        walker.shown_y += dy
    if seen != NULL:
        seen.x += dx
        seen.y += dy
        seen.in_view = True


cdef void read_leave(Walker* walker, Reader* frame) noexcept nogil:
    cdef Seen* seen = seen_at(walker, read_varint(frame))
    if seen != NULL:
        seen.in_view = False


cdef bint is_own(Walker* walker, Seen* seen) noexcept nogil:
    return seen != NULL and (seen.id == walker.entity_id or seen.owner == walker.entity_id)


cdef void read_event(Flock* flock, Walker* walker, Reader* frame) noexcept nogil:
    """Each player counts only its own army's fights with hostile units, so no onlooker counts one again."""
    cdef int kind = read_byte(frame)
    cdef Seen* source = seen_at(walker, read_varint(frame) - 1)
    cdef Seen* target = seen_at(walker, read_varint(frame) - 1)
    read_varint(frame)
    cdef bint dealt = is_own(walker, source) and target != NULL and target.kind == KIND_HOSTILE
    cdef bint taken = is_own(walker, target) and source != NULL and source.kind == KIND_HOSTILE
    flock.tally.blows += kind == EVENT_HIT and (dealt or taken)
    flock.tally.kills += kind == EVENT_DESTROYED and dealt


cdef void read_hold(Flock* flock, Walker* walker, Reader* frame) noexcept nogil:
    cdef Reader edits = read_sized(frame)
    if walker.sight == NULL:
        return
    cdef int64_t values[MAX_FIELDS]
    cdef uint64_t position = 0, count = walker.sight.held.size // sizeof(Held), kept, added
    cdef Held thing
    flock.scratch.size = 0
    while has_more(&edits):
        position += read_varint(&edits)
        kept = read_varint(&edits)
        added = read_varint(&edits)
        if position > count or kept > count - position:
            frame.failed = True
            return
        if kept:
            put_bytes(&flock.scratch, <Held*>walker.sight.held.data + position, kept * sizeof(Held))
        position += kept
        while added and not edits.failed:
            thing.id = read_varint(&edits)
            thing.depth = read_varint(&edits)
            values[FIELD_KIND] = values[FIELD_SLOT] = 0
            read_values(&edits, values)
            thing.kind, thing.slot = values[FIELD_KIND], values[FIELD_SLOT]
            put_bytes(&flock.scratch, &thing, sizeof(Held))
            added -= 1
    frame.failed |= edits.failed
    walker.sight.held.size = 0
    put_bytes(&walker.sight.held, flock.scratch.data, flock.scratch.size)


cdef void read_terrain(Flock* flock, Reader* frame) noexcept nogil:
    cdef uint64_t left = read_varint(frame) * PATCH_SIZE, top = read_varint(frame) * PATCH_SIZE
    cdef uint64_t tiles = 0, size = flock.size, run, index, x, y
    cdef int traits
    while tiles < PATCH_TILES and not frame.failed:
        run = read_varint(frame)
        traits = flock.tile_traits[read_byte(frame)] | run & HEIGHT_BITS
        if flock.ground != NULL:
            for index in range(tiles, min(tiles + (run >> 3) + 1, <uint64_t>PATCH_TILES)):
                x, y = left + index % PATCH_SIZE, top + index // PATCH_SIZE
                if x < size and y < size:
                    flock.ground[y * size + x] = traits
        tiles += (run >> 3) + 1
    frame.failed |= tiles != PATCH_TILES
