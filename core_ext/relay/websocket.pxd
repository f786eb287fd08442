from libc.stdint cimport uint8_t

from core_ext.buffers cimport Buffer, Reader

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
