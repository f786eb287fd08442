from libc.stdint cimport uint8_t, uint64_t

from core_ext.buffers cimport Buffer, Reader, put_byte, read_byte

cdef enum:
    FINAL = 0x80
    OPCODE_BITS = 0x0F
    RESERVED = 0x70
    CONTROL = 0x08
    MASKED = 0x80
    MASK_BYTES = 4
    LONGEST_SHORT = 125
    TWO_BYTE_LENGTH = 126
    EIGHT_BYTE_LENGTH = 127

cdef enum Opcode:
    CONTINUATION = 0
    TEXT = 1
    BINARY = 2
    CLOSE = 8
    PING = 9
    PONG = 10

cdef enum ReadResult:
    INCOMPLETE = 0
    WHOLE = 1
    # The rest are close codes.
    NORMAL_CLOSE = 1000
    BROKEN = 1002
    NOT_BINARY = 1003
    TOO_MANY = 1008
    TOO_LARGE = 1009


cdef void put_message(Buffer* out, Opcode opcode, const uint8_t* payload, size_t size) noexcept nogil
cdef void put_close(Buffer* out, ReadResult code) noexcept nogil
cdef ReadResult read_message(Reader* stream, bint* unfinished, Opcode* opcode, Buffer* payload) noexcept nogil


# The load generator is a client, and shares these two.

cdef inline void put_header(Buffer* out, Opcode opcode, uint64_t size, bint is_masked) noexcept nogil:
    cdef int length_bytes = 0 if size <= LONGEST_SHORT else 2 if size <= 0xFFFF else 8
    cdef int code = size if length_bytes == 0 else TWO_BYTE_LENGTH if length_bytes == 2 else EIGHT_BYTE_LENGTH
    put_byte(out, FINAL | opcode)
    put_byte(out, MASKED * is_masked | code)
    while length_bytes:
        length_bytes -= 1
        put_byte(out, <uint8_t>(size >> 8 * length_bytes))


cdef inline uint64_t read_length(Reader* frame, uint8_t second_byte) noexcept nogil:
    cdef uint64_t size = 0
    cdef int length = second_byte & ~MASKED
    if length <= LONGEST_SHORT:
        return length
    for _ in range(2 if length == TWO_BYTE_LENGTH else 8):
        size = size << 8 | read_byte(frame)
    return size
