"""WebSocket framing (RFC 6455), as a server of one binary stream needs it.

It is here so that a WebSocket can be polled like any other socket, with no Python call for a message.
"""

from libc.stdint cimport uint8_t, uint64_t

from core_ext.buffers cimport Buffer, Reader, put_byte, put_bytes, read_byte, reserve
from core_ext.wire cimport MAX_WEB_MESSAGE_BYTES

cdef enum:
    FINAL = 0x80
    RESERVED = 0x70
    CONTROL = 0x08
    MASKED = 0x80
    MASK_BYTES = 4
    LONGEST_SHORT = 125
    TWO_BYTE_LENGTH = 126
    EIGHT_BYTE_LENGTH = 127


cdef void put_message(Buffer* out, Opcode opcode, const uint8_t* payload, size_t size) noexcept nogil:
    cdef int length_bytes = 0 if size <= LONGEST_SHORT else 2 if size <= 0xFFFF else 8
    put_byte(out, FINAL | opcode)
    put_byte(out, size if length_bytes == 0 else TWO_BYTE_LENGTH if length_bytes == 2 else EIGHT_BYTE_LENGTH)
    while length_bytes:
        length_bytes -= 1
        put_byte(out, <uint8_t>(<uint64_t>size >> 8 * length_bytes))
    put_bytes(out, payload, size)


cdef void put_close(Buffer* out, ReadResult code) noexcept nogil:
    cdef uint8_t[2] payload = [<uint8_t>(code >> 8), <uint8_t>code]
    put_message(out, CLOSE, payload, sizeof(payload))


cdef ReadResult read_message(
    Reader* stream, bint* unfinished, Opcode* opcode, Buffer* payload
) noexcept nogil:
    """Unmask the next frame if it is WHOLE. `unfinished` says that a fragmented message is under way."""
    cdef Reader frame = stream[0]
    cdef uint8_t first = read_byte(&frame)
    cdef uint8_t second = read_byte(&frame)
    cdef int kind = first & 0x0F
    cdef uint64_t size = second & 0x7F
    cdef int length_bytes = 2 if size == TWO_BYTE_LENGTH else 8 if size == EIGHT_BYTE_LENGTH else 0
    cdef size_t index
    if frame.failed:
        return INCOMPLETE
    if kind == TEXT:
        return NOT_BINARY
    if first & RESERVED or not second & MASKED:
        return BROKEN
    if kind in (CLOSE, PING, PONG):
        if length_bytes or not first & FINAL:
            return BROKEN
    elif kind != <int>(CONTINUATION if unfinished[0] else BINARY):
        return BROKEN
    if length_bytes:
        size = 0
        for _ in range(length_bytes):
            size = size << 8 | read_byte(&frame)
        if frame.failed:
            return INCOMPLETE
    if size > MAX_WEB_MESSAGE_BYTES:
        return TOO_LARGE
    if MASK_BYTES + size > <uint64_t>(frame.end - frame.at):
        return INCOMPLETE
    payload.size = 0
    reserve(payload, size + 1)
    for index in range(size):
        payload.data[index] = frame.at[MASK_BYTES + index] ^ frame.at[index % MASK_BYTES]
    payload.size = size
    stream.at = frame.at + MASK_BYTES + size
    if not kind & CONTROL:
        unfinished[0] = not first & FINAL
    opcode[0] = <Opcode>kind
    return NORMAL_CLOSE if kind == CLOSE else WHOLE
