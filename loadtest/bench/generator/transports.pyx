"""How the protocol's bytes travel: bare, in WebSocket messages, or in a batch for a core in this process."""

from libc.stdint cimport uint64_t
from libc.string cimport memcmp, memmove

from core_ext.buffers cimport (
    Buffer,
    Reader,
    has_more,
    put_byte,
    put_bytes,
    put_sized,
    put_varint,
    read_byte,
    read_sized,
    reader_of,
)
from loadtest.bench.generator.state cimport CONNECTION_LOST, IN_MEMORY, UPGRADING, WEBSOCKET, hang_up, roll
from loadtest.bench.generator.system cimport send

cdef enum:
    FINAL = 0x80
    MASKED = 0x80
    OPCODE_BITS = 0x0F
    CONTINUATION = 0
    TEXT = 1
    BINARY = 2
    TWO_BYTE_LENGTH = 126
    EIGHT_BYTE_LENGTH = 127


cdef void wrap(Buffer* out, Buffer* payload, uint64_t mask) noexcept nogil:
    cdef uint8_t* key = <uint8_t*>&mask
    cdef size_t index
    put_byte(out, FINAL | BINARY)
    put_byte(out, MASKED | min(payload.size, <size_t>TWO_BYTE_LENGTH))
    if payload.size >= TWO_BYTE_LENGTH:
        put_byte(out, payload.size >> 8)
        put_byte(out, payload.size & 0xFF)
    put_bytes(out, key, 4)
    for index in range(payload.size):
        put_byte(out, payload.data[index] ^ key[index & 3])


cdef void add_to_batch(Flock* flock, Walker* walker) noexcept nogil:
    """As a gateway would: each command's payload, under its player's route."""
    cdef Reader stream = reader_of(flock.outgoing.data, flock.outgoing.size), frame
    while has_more(&stream):
        frame = read_sized(&stream)
        read_byte(&frame)
        put_varint(&flock.batch, walker.index + 1)
        put_sized(&flock.batch, frame.at, frame.end - frame.at)


cdef void flush(Flock* flock, Walker* walker) noexcept nogil:
    cdef Buffer* out = &flock.outgoing
    if walker.transport == WEBSOCKET:
        out = &flock.scratch
        out.size = 0
        wrap(out, &flock.outgoing, roll(flock, walker, flock.now_us))
    if walker.transport == IN_MEMORY:
        add_to_batch(flock, walker)
    # A walker has a few dozen bytes under way at most, so only a dead socket refuses any.
    elif send(walker.fd, out.data, out.size, 0) != <ssize_t>out.size:
        hang_up(flock, walker, CONNECTION_LOST)
    flock.outgoing.size = 0
    walker.sent_at_us = flock.now_us


cdef bint read_upgrade(Flock* flock, Walker* walker, Reader* stream) noexcept nogil:
    """Greets the server once its answer is whole. False if that is a refusal."""
    cdef const uint8_t* start = stream.at
    cdef ssize_t end
    for end in range(12, stream.end - start + 1):
        if memcmp(start + end - 4, b"\r\n\r\n", 4) == 0:
            if memcmp(start, b"HTTP/1.1 101", 12):
                return False
            stream.at += end
            walker.transport = WEBSOCKET
            put_bytes(&flock.outgoing, walker.greeting.data, walker.greeting.size)
            flush(flock, walker)
            break
    return True


cdef uint64_t read_length(Reader* stream) noexcept nogil:
    cdef uint64_t length = read_byte(stream)
    cdef int extra = 2 if length == TWO_BYTE_LENGTH else 8 if length == EIGHT_BYTE_LENGTH else 0
    if extra:
        length = 0
    for _ in range(extra):
        length = length << 8 | read_byte(stream)
    return length


cdef bint unwrap(Flock* flock, Walker* walker, const uint8_t* data, size_t size) noexcept nogil:
    """Add what a WebSocket carries to the walker's stream. False if it is no sound WebSocket."""
    put_bytes(&walker.wrapped, data, size)
    cdef Reader stream = reader_of(walker.wrapped.data, walker.wrapped.size)
    if walker.transport == UPGRADING and not read_upgrade(flock, walker, &stream):
        return False
    cdef const uint8_t* unread = stream.at
    cdef uint64_t length
    cdef int opcode
    while walker.transport == WEBSOCKET and stream.end - stream.at >= 2:
        opcode = read_byte(&stream) & OPCODE_BITS
        if opcode == TEXT or stream.at[0] & MASKED:
            return False
        length = read_length(&stream)
        if stream.failed or length > <uint64_t>(stream.end - stream.at):
            break
        if opcode in (BINARY, CONTINUATION):
            put_bytes(&walker.partial, stream.at, length)
        stream.at += length
        unread = stream.at
    walker.wrapped.size = stream.end - unread
    memmove(walker.wrapped.data, unread, walker.wrapped.size)
    return True
