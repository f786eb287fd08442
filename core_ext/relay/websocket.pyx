"""WebSocket framing (RFC 6455), as a server of one binary stream needs it.

It is here so that a WebSocket can be polled like any other socket, with no Python call for a message.
"""

from libc.stdint cimport uint8_t, uint64_t

from core_ext.buffers cimport Buffer, Reader, put_bytes, read_byte, reserve
from core_ext.wire cimport MAX_WEB_MESSAGE_BYTES


cdef void put_message(Buffer* out, Opcode opcode, const uint8_t* payload, size_t size) noexcept nogil:
    put_header(out, opcode, size, False)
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
    cdef int kind = first & OPCODE_BITS
    cdef size_t index
    if frame.failed:
        return INCOMPLETE
    if kind == TEXT:
        return NOT_BINARY
    if first & RESERVED or not second & MASKED:
        return BROKEN
    if kind in (CLOSE, PING, PONG):
        if second & ~MASKED > LONGEST_SHORT or not first & FINAL:
            return BROKEN
    elif kind != <int>(CONTINUATION if unfinished[0] else BINARY):
        return BROKEN
    cdef uint64_t size = read_length(&frame, second)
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
