"""How the protocol's bytes travel: bare or in WebSocket messages, under TLS or not, or in a core's batch."""

from libc.stdint cimport uint64_t
from libc.string cimport memcmp

from core_ext.buffers cimport (
    Buffer,
    Reader,
    consume,
    has_more,
    put_byte,
    put_bytes,
    put_sized,
    put_varint,
    read_byte,
    read_sized,
    reader_of,
)
from core_ext.relay.system cimport run_socket_op
from core_ext.relay.tls cimport TlsSession
from core_ext.relay.websocket cimport (
    BINARY,
    CONTINUATION,
    MASK_BYTES,
    MASKED,
    OPCODE_BITS,
    TEXT,
    put_header,
    read_length,
)
from loadtest.bench.generator.state cimport (
    CONNECTION_LOST,
    IN_MEMORY,
    UPGRADING,
    WEBSOCKET,
    close_connection,
    random_bits,
)


cdef void wrap(Buffer* out, Buffer* payload, uint64_t mask) noexcept nogil:
    cdef uint8_t* key = <uint8_t*>&mask
    cdef size_t index
    put_header(out, BINARY, payload.size, True)
    put_bytes(out, key, MASK_BYTES)
    for index in range(payload.size):
        put_byte(out, payload.data[index] ^ key[index % MASK_BYTES])


cdef void add_to_batch(State* state, Player* player) noexcept nogil:
    """As a gateway would: each command's payload, under its player's route."""
    cdef Reader stream = reader_of(state.outgoing.data, state.outgoing.size), frame
    while has_more(&stream):
        frame = read_sized(&stream)
        read_byte(&frame)
        put_varint(&state.batch, player.index + 1)
        put_sized(&state.batch, frame.at, frame.end - frame.at)


cdef void write(State* state, Player* player, Buffer* out) noexcept nogil:
    # A player has a handshake's bytes under way at most, so only a dead socket refuses any.
    if run_socket_op(player.fd, out.data, out.size, True) != <ssize_t>out.size:
        close_connection(state, player, CONNECTION_LOST)


cdef void flush(State* state, Player* player) noexcept nogil:
    cdef Buffer* out = &state.outgoing
    if player.transport == WEBSOCKET:
        out = &state.scratch
        out.size = 0
        wrap(out, &state.outgoing, random_bits(state, player, state.now_us))
    if player.tls != NULL:
        state.encrypted.size = 0
        with gil:
            (<TlsSession>player.tls).encrypt(out.data, out.size, &state.encrypted)
        out = &state.encrypted
    if player.transport == IN_MEMORY:
        add_to_batch(state, player)
    else:
        write(state, player, out)
    state.outgoing.size = 0
    player.sent_at_us = state.now_us


cdef bint decrypt(State* state, Player* player, const uint8_t* data, size_t size) noexcept nogil:
    """Fill `state.decrypted`, and go on with the handshake. False if TLS has failed."""
    cdef Buffer* waiting = &player.after_handshake
    state.decrypted.size = state.encrypted.size = 0
    with gil:
        (<TlsSession>player.tls).decrypt(data, size, &state.decrypted, &state.encrypted)
        if (<TlsSession>player.tls).failure is not None:
            return False
        if waiting.size and (<TlsSession>player.tls).is_established:
            (<TlsSession>player.tls).encrypt(waiting.data, waiting.size, &state.encrypted)
            waiting.size = 0
    if state.encrypted.size:
        write(state, player, &state.encrypted)
    return True


cdef bint read_upgrade(State* state, Player* player, Reader* stream) noexcept nogil:
    """Sends HELLO once the server's response is complete. False if that is a refusal."""
    cdef const uint8_t* start = stream.at
    cdef ssize_t end
    for end in range(12, stream.end - start + 1):
        if memcmp(start + end - 4, b"\r\n\r\n", 4) == 0:
            if memcmp(start, b"HTTP/1.1 101", 12):
                return False
            stream.at += end
            player.transport = WEBSOCKET
            put_bytes(&state.outgoing, player.hello.data, player.hello.size)
            flush(state, player)
            break
    return True


cdef bint unwrap(State* state, Player* player, const uint8_t* data, size_t size) noexcept nogil:
    """Add what a WebSocket carries to the player's stream. False if it breaks the WebSocket protocol."""
    put_bytes(&player.wrapped, data, size)
    cdef Reader stream = reader_of(player.wrapped.data, player.wrapped.size)
    if player.transport == UPGRADING and not read_upgrade(state, player, &stream):
        return False
    cdef const uint8_t* unread = stream.at
    cdef uint64_t length
    cdef int opcode
    while player.transport == WEBSOCKET and stream.end - stream.at >= 2:
        opcode = read_byte(&stream) & OPCODE_BITS
        if opcode == TEXT or stream.at[0] & MASKED:
            return False
        length = read_length(&stream, read_byte(&stream))
        if stream.failed or length > <uint64_t>(stream.end - stream.at):
            break
        if opcode in (BINARY, CONTINUATION):
            put_bytes(&player.partial, stream.at, length)
        stream.at += length
        unread = stream.at
    consume(&player.wrapped, unread - player.wrapped.data)
    return True
