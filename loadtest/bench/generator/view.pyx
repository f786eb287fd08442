"""Reads the operations of a view. Only a player who fights keeps more than its own position."""

from libc.stdint cimport int64_t, uint64_t
from libc.string cimport memset

from core_ext.buffers cimport has_more, put_bytes, read_byte, read_sized, read_varint
from core_ext.engine.fields cimport lowest_bit
from core_ext.engine.state cimport step_x, step_y
from core_ext.greed.wire cimport (
    EVENT_DESTROYED,
    EVENT_DISPLACED,
    EVENT_HIT,
    FIELD_DEATHS,
    FIELD_HP,
    FIELD_SLOT,
    KIND_HOSTILE,
)
from core_ext.wire cimport (
    FIELD_KIND,
    FIELD_NAME,
    FIELD_OWNER,
    MAX_HANDLES,
    OP_ENTER,
    OP_EVENT,
    OP_HOLD,
    OP_LEAVE,
    OP_LONG_STEP,
    OP_MOVE,
    OP_NOTICE,
    OP_RESULT,
    OP_TERRAIN,
    OP_UPDATE,
    PATCH_SIZE,
)
from loadtest.bench.generator.state cimport HEIGHT_BITS, MAX_FIELDS, Carried, View, ViewEntity
from loadtest.bench.generator.steps cimport confirm_step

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


cdef ViewEntity* seen_at(Player* player, uint64_t handle) noexcept nogil:
    if player.view == NULL or handle >= player.view.seen.size // sizeof(ViewEntity):
        return NULL
    return <ViewEntity*>player.view.seen.data + handle


cdef void forget_view(Player* player) noexcept nogil:
    if player.view != NULL:
        player.view.seen.size = player.view.carried.size = 0
        memset(player.view.own, 0, sizeof(player.view.own))


cdef void note_health(State* state, Player* player) noexcept nogil:
    cdef View* view = player.view
    cdef bint is_wrecked = view.own[FIELD_HP] == 0
    state.stats.deaths += view.own[FIELD_DEATHS] - view.deaths
    state.stats.wrecked += is_wrecked - player.is_wrecked
    # Steps that fell due in a wreck have waited for the rules, and not for the server.
    if player.is_wrecked or view.own[FIELD_DEATHS] != view.deaths:
        player.last_untimed = player.due
    view.deaths = view.own[FIELD_DEATHS]
    player.is_wrecked = is_wrecked


cdef void read_fields(State* state, Player* player, uint64_t handle, Reader* frame) noexcept nogil:
    cdef int64_t values[MAX_FIELDS]
    cdef ViewEntity* seen = seen_at(player, handle)
    if seen == NULL:
        read_values(frame, values)
    elif handle == OWN_HANDLE:
        read_values(frame, player.view.own)
        note_health(state, player)
    else:
        values[FIELD_KIND], values[FIELD_OWNER] = seen.kind, seen.owner
        read_values(frame, values)
        seen.kind, seen.owner = values[FIELD_KIND], values[FIELD_OWNER]


cdef void read_enter(State* state, Player* player, Reader* frame) noexcept nogil:
    cdef uint64_t handle = read_varint(frame), entity_id = read_varint(frame)
    cdef int x = read_varint(frame), y = read_varint(frame)
    cdef ViewEntity unused = ViewEntity(0, 0, 0, 0, 0, False)
    frame.failed |= handle >= MAX_HANDLES
    if frame.failed:
        return
    if handle == OWN_HANDLE:
        player.shown_x, player.shown_y = x, y
        if player.entity_id == 0:
            player.entity_id, player.x, player.y = entity_id, x, y
            state.stats.joined += 1
        frame.failed |= entity_id != player.entity_id
    if player.view != NULL:
        while seen_at(player, handle) == NULL:
            put_bytes(&player.view.seen, &unused, sizeof(ViewEntity))
        seen_at(player, handle)[0] = ViewEntity(entity_id, 0, x, y, 0, True)
    read_fields(state, player, handle, frame)


cdef void note_move(Player* player, uint64_t handle, int64_t dx, int64_t dy) noexcept nogil:
    cdef ViewEntity* seen = seen_at(player, handle)
    if handle == OWN_HANDLE:
        player.shown_x += dx
        player.shown_y += dy
    if seen != NULL:
        seen.x += dx
        seen.y += dy
        seen.in_view = True


cdef void read_leave(Player* player, Reader* frame) noexcept nogil:
    cdef ViewEntity* seen = seen_at(player, read_varint(frame))
    if seen != NULL:
        seen.in_view = False


cdef bint is_own(Player* player, ViewEntity* seen) noexcept nogil:
    return seen != NULL and (seen.id == player.entity_id or seen.owner == player.entity_id)


cdef void read_event(State* state, Player* player, Reader* frame) noexcept nogil:
    """Each player counts only its own army's fights with hostile units, so no onlooker counts one again."""
    cdef int kind = read_byte(frame)
    cdef ViewEntity* source = seen_at(player, read_varint(frame) - 1)
    cdef uint64_t target_handle = read_varint(frame) - 1
    cdef ViewEntity* target = seen_at(player, target_handle)
    read_varint(frame)
    player.has_slipped |= kind == EVENT_DISPLACED and target_handle == OWN_HANDLE
    cdef bint dealt = is_own(player, source) and target != NULL and target.kind == KIND_HOSTILE
    cdef bint taken = is_own(player, target) and source != NULL and source.kind == KIND_HOSTILE
    state.stats.blows += kind == EVENT_HIT and (dealt or taken)
    state.stats.kills += kind == EVENT_DESTROYED and dealt


cdef void read_hold(State* state, Player* player, Reader* frame) noexcept nogil:
    cdef Reader edits = read_sized(frame)
    if player.view == NULL:
        return
    cdef int64_t values[MAX_FIELDS]
    cdef uint64_t position = 0, count = player.view.carried.size // sizeof(Carried), kept, added
    cdef Carried thing
    state.scratch.size = 0
    while has_more(&edits):
        position += read_varint(&edits)
        kept = read_varint(&edits)
        added = read_varint(&edits)
        if position > count or kept > count - position:
            frame.failed = True
            return
        if kept:
            put_bytes(&state.scratch, <Carried*>player.view.carried.data + position, kept * sizeof(Carried))
        position += kept
        while added and not edits.failed:
            thing.id = read_varint(&edits)
            thing.depth = read_varint(&edits)
            values[FIELD_KIND] = values[FIELD_SLOT] = 0
            read_values(&edits, values)
            thing.kind, thing.slot = values[FIELD_KIND], values[FIELD_SLOT]
            put_bytes(&state.scratch, &thing, sizeof(Carried))
            added -= 1
    frame.failed |= edits.failed
    player.view.carried.size = 0
    put_bytes(&player.view.carried, state.scratch.data, state.scratch.size)


cdef void read_terrain(State* state, Reader* frame) noexcept nogil:
    cdef uint64_t left = read_varint(frame) * PATCH_SIZE, top = read_varint(frame) * PATCH_SIZE
    cdef uint64_t tiles = 0, size = state.size, run, index, x, y
    cdef int traits
    while tiles < PATCH_TILES and not frame.failed:
        run = read_varint(frame)
        traits = state.tile_traits[read_byte(frame)] | run & HEIGHT_BITS
        if state.terrain != NULL:
            for index in range(tiles, min(tiles + (run >> 3) + 1, <uint64_t>PATCH_TILES)):
                x, y = left + index % PATCH_SIZE, top + index // PATCH_SIZE
                if x < size and y < size:
                    state.terrain[y * size + x] = traits
        tiles += (run >> 3) + 1
    frame.failed |= tiles != PATCH_TILES


cdef int64_t read_signed(Reader* frame) noexcept nogil:
    cdef uint64_t zigzag = read_varint(frame)
    return <int64_t>(zigzag >> 1) ^ -<int64_t>(zigzag & 1)


cdef void read_move(Player* player, Reader* frame) noexcept nogil:
    cdef uint64_t handle = read_varint(frame)
    cdef int64_t dx = read_signed(frame), dy = read_signed(frame)
    note_move(player, handle, dx, dy)


cdef void note_step(Player* player, int step) noexcept nogil:
    note_move(player, step >> 2, step_x(step & 3), step_y(step & 3))


cdef void read_result(State* state, Player* player, Reader* frame) noexcept nogil:
    cdef uint64_t number = read_varint(frame)
    cdef int outcome = read_byte(frame)
    frame.failed = frame.failed or not confirm_step(state, player, number, outcome)


cdef void read_operations(State* state, Player* player, Reader* frame) noexcept nogil:
    cdef int op
    while has_more(frame):
        op = read_byte(frame)
        if op < OP_ENTER:
            note_step(player, op)
        elif op >= OP_LONG_STEP:
            note_step(player, (op - OP_LONG_STEP) << 8 | read_byte(frame))
        elif op == OP_RESULT:
            read_result(state, player, frame)
        elif op == OP_ENTER:
            read_enter(state, player, frame)
        elif op == OP_MOVE:
            read_move(player, frame)
        elif op == OP_LEAVE:
            read_leave(player, frame)
        elif op == OP_UPDATE:
            read_fields(state, player, read_varint(frame), frame)
        elif op == OP_NOTICE:
            read_sized(frame)
        elif op == OP_HOLD:
            read_hold(state, player, frame)
        elif op == OP_TERRAIN:
            read_terrain(state, frame)
        elif op == OP_EVENT:
            read_event(state, player, frame)
        else:
            frame.failed = True
    if player.has_slipped:
        player.x, player.y, player.has_slipped = player.shown_x, player.shown_y, False
