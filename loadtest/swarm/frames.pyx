"""Walks every operation of every frame, and keeps only where a walker is and its outcomes."""

from libc.stdint cimport int64_t, uint64_t
from libc.string cimport memmove

from core_ext.buffers cimport Reader, has_more, put_bytes, read_byte, read_sized, read_varint, reader_of
from core_ext.wire cimport (
    COMMAND_WINDOW,
    DIRECTION_EAST,
    DIRECTION_NORTH,
    DIRECTION_SOUTH,
    DIRECTION_WEST,
    FIELD_NAME,
    MAX_SERVER_FRAME_BYTES,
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
    SERVER_CATALOG,
    SERVER_ERROR,
    SERVER_SNAPSHOT,
    SERVER_VIEW,
    SERVER_WELCOME,
)
from loadtest.swarm.state cimport PROTOCOL_BROKEN, hang_up, notify
from loadtest.swarm.steps cimport confirm_step, send_steps

cdef enum:
    OWN_HANDLE = 0
    PATCH_TILES = PATCH_SIZE * PATCH_SIZE


cdef void skip_varints(Reader* frame, int count) noexcept nogil:
    for _ in range(count):
        read_varint(frame)


cdef void skip_values(Reader* frame) noexcept nogil:
    cdef uint64_t mask = read_varint(frame)
    if mask & 1 << FIELD_NAME:
        read_sized(frame)
        mask ^= 1 << FIELD_NAME
    while mask:
        read_varint(frame)
        mask &= mask - 1


cdef void skip_terrain(Reader* frame) noexcept nogil:
    cdef uint64_t tiles = 0
    skip_varints(frame, 2)
    while tiles < PATCH_TILES and not frame.failed:
        tiles += (read_varint(frame) >> 3) + 1
        read_byte(frame)
    frame.failed |= tiles != PATCH_TILES


cdef void read_enter(Flock* flock, Walker* walker, Reader* frame) noexcept nogil:
    cdef uint64_t handle = read_varint(frame), entity_id = read_varint(frame)
    if handle != OWN_HANDLE:
        skip_varints(frame, 2)
    else:
        walker.shown_x = read_varint(frame)
        walker.shown_y = read_varint(frame)
        if walker.entity_id == 0:
            walker.entity_id, walker.x, walker.y = entity_id, walker.shown_x, walker.shown_y
            flock.tally.joined += 1
    skip_values(frame)


cdef int64_t read_signed(Reader* frame) noexcept nogil:
    cdef uint64_t zigzag = read_varint(frame)
    return <int64_t>(zigzag >> 1) ^ -<int64_t>(zigzag & 1)


cdef void read_move(Walker* walker, Reader* frame) noexcept nogil:
    if read_varint(frame) == OWN_HANDLE:
        walker.shown_x += read_signed(frame)
        walker.shown_y += read_signed(frame)
    else:
        skip_varints(frame, 2)


cdef void read_result(Flock* flock, Walker* walker, Reader* frame) noexcept nogil:
    cdef uint64_t number = read_varint(frame)
    cdef int outcome = read_byte(frame)
    frame.failed = frame.failed or not confirm_step(flock, walker, number, outcome)


cdef void read_operations(Flock* flock, Walker* walker, Reader* frame) noexcept nogil:
    cdef int op
    while has_more(frame):
        op = read_byte(frame)
        if op < OP_ENTER:
            walker.shown_x += (op == DIRECTION_EAST) - (op == DIRECTION_WEST)
            walker.shown_y += (op == DIRECTION_SOUTH) - (op == DIRECTION_NORTH)
            continue
        if op >= OP_LONG_STEP:
            read_byte(frame)
        elif op == OP_RESULT:
            read_result(flock, walker, frame)
        elif op == OP_ENTER:
            read_enter(flock, walker, frame)
        elif op == OP_MOVE:
            read_move(walker, frame)
        elif op == OP_LEAVE:
            read_varint(frame)
        elif op == OP_UPDATE:
            read_varint(frame)
            skip_values(frame)
        elif op in (OP_NOTICE, OP_HOLD):
            read_sized(frame)
        elif op == OP_TERRAIN:
            skip_terrain(frame)
        elif op == OP_EVENT:
            read_byte(frame)
            skip_varints(frame, 3)
        else:
            frame.failed = True
    if walker.has_slipped:
        walker.x, walker.y, walker.has_slipped = walker.shown_x, walker.shown_y, False


cdef void resume(Flock* flock, Walker* walker, Reader* frame) noexcept nogil:
    """A snapshot confirms the steps whose answers were lost. The rest must be sent again."""
    read_varint(frame)
    cdef uint64_t last = read_varint(frame)
    cdef uint64_t outcomes = read_varint(frame), number
    frame.failed |= last - walker.confirmed > COMMAND_WINDOW
    while not frame.failed and <uint64_t>walker.confirmed < last:
        number = walker.confirmed + 1
        frame.failed = not confirm_step(flock, walker, number, outcomes >> 8 * (last - number) & 0xFF)
    walker.sent = walker.confirmed
    walker.attached = True


cdef bint read_frame(Flock* flock, Walker* walker, Reader* frame) noexcept nogil:
    cdef uint8_t kind = read_byte(frame)
    if kind == SERVER_SNAPSHOT:
        resume(flock, walker, frame)
    if kind in (SERVER_VIEW, SERVER_SNAPSHOT):
        read_operations(flock, walker, frame)
    elif kind in (SERVER_WELCOME, SERVER_ERROR):
        notify(flock, walker, kind, frame.at, frame.end - frame.at)
    elif kind == SERVER_CATALOG and flock.catalog.size == 0:
        put_bytes(&flock.catalog, frame.at, frame.end - frame.at)
    return not frame.failed


cdef void receive(Flock* flock, Walker* walker, const uint8_t* data, size_t size) noexcept nogil:
    flock.tally.bytes_received += size
    if walker.sampled:
        put_bytes(&walker.captured, data, size)
    put_bytes(&walker.partial, data, size)
    cdef Reader stream = reader_of(walker.partial.data, walker.partial.size), frame
    cdef const uint8_t* unread = stream.at
    cdef bint is_sound = True
    while is_sound and has_more(&stream):
        frame = read_sized(&stream)
        if not stream.failed:
            is_sound = read_frame(flock, walker, &frame)
            unread = stream.at
    walker.partial.size = stream.end - unread
    memmove(walker.partial.data, unread, walker.partial.size)
    if is_sound and walker.partial.size <= 2 * MAX_SERVER_FRAME_BYTES:
        send_steps(flock, walker)
    else:
        hang_up(flock, walker, PROTOCOL_BROKEN)
