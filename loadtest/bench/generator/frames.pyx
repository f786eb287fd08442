"""Splits what a walker receives into frames, and walks every operation of each."""

from libc.stdint cimport int64_t, uint64_t
from libc.string cimport memmove

from core_ext.buffers cimport Reader, has_more, put_bytes, read_byte, read_sized, read_varint, reader_of
from core_ext.wire cimport (
    COMMAND_WINDOW,
    DIRECTION_EAST,
    DIRECTION_NORTH,
    DIRECTION_SOUTH,
    DIRECTION_WEST,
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
    SERVER_BYE,
    SERVER_CATALOG,
    SERVER_ERROR,
    SERVER_SNAPSHOT,
    SERVER_STATUS,
    SERVER_VIEW,
    SERVER_WELCOME,
)
from loadtest.bench.generator.sight cimport (
    forget_view,
    note_move,
    read_enter,
    read_event,
    read_hold,
    read_leave,
    read_terrain,
    read_update,
)
from loadtest.bench.generator.state cimport PROTOCOL_BROKEN, UPGRADING, WEBSOCKET, hang_up, notify
from loadtest.bench.generator.steps cimport confirm_step, send_steps
from loadtest.bench.generator.transports cimport unwrap


cdef int64_t read_signed(Reader* frame) noexcept nogil:
    cdef uint64_t zigzag = read_varint(frame)
    return <int64_t>(zigzag >> 1) ^ -<int64_t>(zigzag & 1)


cdef void read_move(Walker* walker, Reader* frame) noexcept nogil:
    cdef uint64_t handle = read_varint(frame)
    cdef int64_t dx = read_signed(frame), dy = read_signed(frame)
    note_move(walker, handle, dx, dy)


cdef void note_step(Walker* walker, int step) noexcept nogil:
    cdef int direction = step & 3
    cdef int dx = (direction == DIRECTION_EAST) - (direction == DIRECTION_WEST)
    note_move(walker, step >> 2, dx, (direction == DIRECTION_SOUTH) - (direction == DIRECTION_NORTH))


cdef void read_result(Flock* flock, Walker* walker, Reader* frame) noexcept nogil:
    cdef uint64_t number = read_varint(frame)
    cdef int outcome = read_byte(frame)
    frame.failed = frame.failed or not confirm_step(flock, walker, number, outcome)


cdef void read_operations(Flock* flock, Walker* walker, Reader* frame) noexcept nogil:
    cdef int op
    while has_more(frame):
        op = read_byte(frame)
        if op < OP_ENTER:
            note_step(walker, op)
        elif op >= OP_LONG_STEP:
            note_step(walker, (op - OP_LONG_STEP) << 8 | read_byte(frame))
        elif op == OP_RESULT:
            read_result(flock, walker, frame)
        elif op == OP_ENTER:
            read_enter(flock, walker, frame)
        elif op == OP_MOVE:
            read_move(walker, frame)
        elif op == OP_LEAVE:
            read_leave(walker, frame)
        elif op == OP_UPDATE:
            read_update(flock, walker, frame)
        elif op == OP_NOTICE:
            read_sized(frame)
        elif op == OP_HOLD:
            read_hold(flock, walker, frame)
        elif op == OP_TERRAIN:
            read_terrain(flock, frame)
        elif op == OP_EVENT:
            read_event(flock, walker, frame)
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
    if not (walker.playing or walker.leaving):
        walker.playing = True
        flock.tally.playing += 1
    forget_view(walker)


cdef bint read_frame(Flock* flock, Walker* walker, Reader* frame) noexcept nogil:
    cdef uint8_t kind = read_byte(frame)
    if kind == SERVER_SNAPSHOT:
        resume(flock, walker, frame)
    if kind in (SERVER_VIEW, SERVER_SNAPSHOT):
        read_operations(flock, walker, frame)
    elif kind in (SERVER_WELCOME, SERVER_ERROR, SERVER_BYE) or kind == SERVER_STATUS and not walker.attached:
        notify(flock, walker, kind, frame.at, frame.end - frame.at)
    elif kind == SERVER_CATALOG and flock.catalog.size == 0:
        put_bytes(&flock.catalog, frame.at, frame.end - frame.at)
    return not frame.failed


cdef void receive(Flock* flock, Walker* walker, const uint8_t* data, size_t size) noexcept nogil:
    cdef size_t known = walker.partial.size
    cdef bint is_sound = True
    if walker.transport in (UPGRADING, WEBSOCKET):
        is_sound = unwrap(flock, walker, data, size)
    else:
        put_bytes(&walker.partial, data, size)
    if walker.partial.size > known:
        flock.tally.bytes_received += walker.partial.size - known
        if walker.sampled:
            put_bytes(&walker.captured, walker.partial.data + known, walker.partial.size - known)
        is_sound = is_sound and read_frames(flock, walker)
    if is_sound and max(walker.partial.size, walker.wrapped.size) <= 2 * MAX_SERVER_FRAME_BYTES:
        send_steps(flock, walker)
    else:
        hang_up(flock, walker, PROTOCOL_BROKEN)


cdef bint read_frames(Flock* flock, Walker* walker) noexcept nogil:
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
    return is_sound
