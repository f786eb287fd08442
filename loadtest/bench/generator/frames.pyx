"""Splits what a player receives into frames, and acts on each."""

from libc.stdint cimport uint64_t

from core_ext.buffers cimport (
    Reader,
    consume,
    has_more,
    put_bytes,
    read_byte,
    read_sized,
    read_varint,
    reader_of,
)
from core_ext.wire cimport (
    COMMAND_WINDOW,
    MAX_SERVER_FRAME_BYTES,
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
from loadtest.bench.generator.view cimport forget_view, read_operations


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
    consume(&player.partial, unread - player.partial.data)
    return is_valid
