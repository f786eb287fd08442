"""Splits what a player receives into frames, and parses every operation of each."""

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
from loadtest.bench.generator.state cimport (
    PROTOCOL_BROKEN,
    UPGRADING,
    WEBSOCKET,
    add_session_event,
    close_connection,
)
from loadtest.bench.generator.steps cimport confirm_step, send_steps
from loadtest.bench.generator.transports cimport unwrap
from loadtest.bench.generator.view cimport (
    forget_view,
    note_move,
    read_enter,
    read_event,
    read_hold,
    read_leave,
    read_terrain,
    read_update,
)


cdef int64_t read_signed(Reader* frame) noexcept nogil:
    cdef uint64_t zigzag = read_varint(frame)
    return <int64_t>(zigzag >> 1) ^ -<int64_t>(zigzag & 1)


cdef void read_move(Player* player, Reader* frame) noexcept nogil:
    cdef uint64_t handle = read_varint(frame)
    cdef int64_t dx = read_signed(frame), dy = read_signed(frame)
    note_move(player, handle, dx, dy)


cdef void note_step(Player* player, int step) noexcept nogil:
    cdef int direction = step & 3
    cdef int dx = (direction == DIRECTION_EAST) - (direction == DIRECTION_WEST)
    note_move(player, step >> 2, dx, (direction == DIRECTION_SOUTH) - (direction == DIRECTION_NORTH))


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
            read_update(state, player, frame)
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


cdef void resume(State* state, Player* player, Reader* frame) noexcept nogil:
    """A snapshot confirms the steps whose outcomes were lost. The rest must be sent again."""
    read_varint(frame)
    cdef uint64_t last = read_varint(frame)
    cdef uint64_t outcomes = read_varint(frame), number
    frame.failed |= last - player.confirmed > COMMAND_WINDOW
    while not frame.failed and <uint64_t>player.confirmed < last:
        number = player.confirmed + 1
        frame.failed = not confirm_step(state, player, number, outcomes >> 8 * (last - number) & 0xFF)
    player.sent = player.confirmed
    player.attached = True
    if not (player.playing or player.leaving):
        player.playing = True
        state.stats.playing += 1
    forget_view(player)


cdef bint read_frame(State* state, Player* player, Reader* frame) noexcept nogil:
    cdef uint8_t kind = read_byte(frame)
    if kind == SERVER_SNAPSHOT:
        resume(state, player, frame)
    if kind in (SERVER_VIEW, SERVER_SNAPSHOT):
        read_operations(state, player, frame)
    elif kind in (SERVER_WELCOME, SERVER_ERROR, SERVER_BYE) or kind == SERVER_STATUS and not player.attached:
        add_session_event(state, player, kind, frame.at, frame.end - frame.at)
    elif kind == SERVER_CATALOG and state.catalog.size == 0:
        put_bytes(&state.catalog, frame.at, frame.end - frame.at)
    return not frame.failed


cdef void receive(State* state, Player* player, const uint8_t* data, size_t size) noexcept nogil:
    cdef size_t known = player.partial.size
    cdef bint is_valid = True
    if player.transport in (UPGRADING, WEBSOCKET):
        is_valid = unwrap(state, player, data, size)
    else:
        put_bytes(&player.partial, data, size)
    if player.partial.size > known:
        state.stats.bytes_received += player.partial.size - known
        if player.sampled:
            put_bytes(&player.captured, player.partial.data + known, player.partial.size - known)
        is_valid = is_valid and read_frames(state, player)
    if is_valid and max(player.partial.size, player.wrapped.size) <= 2 * MAX_SERVER_FRAME_BYTES:
        send_steps(state, player)
    else:
        close_connection(state, player, PROTOCOL_BROKEN)


cdef bint read_frames(State* state, Player* player) noexcept nogil:
    cdef Reader stream = reader_of(player.partial.data, player.partial.size), frame
    cdef const uint8_t* unread = stream.at
    cdef bint is_valid = True
    while is_valid and has_more(&stream):
        frame = read_sized(&stream)
        if not stream.failed:
            is_valid = read_frame(state, player, &frame)
            unread = stream.at
    player.partial.size = stream.end - unread
    memmove(player.partial.data, unread, player.partial.size)
    return is_valid
