# Growing arrays, and the writing and reading of varints. Header only, so each module inlines them.
#
# Arrays grow by half, since every player and zone has several, and doubling would leave megabytes unused.

from libc.stdint cimport int64_t, uint8_t, uint64_t
from libc.stdio cimport fputs, stderr
from libc.stdlib cimport abort, calloc, free, realloc
from libc.string cimport memcpy, memmove

cdef enum:
    LEAST_ARRAY_BYTES = 96


cdef struct Buffer:
    uint8_t* data
    size_t size
    size_t capacity


# A read past the end yields zeros and sets `failed`, so a parser can check once, before it acts.
cdef struct Reader:
    const uint8_t* at
    const uint8_t* end
    bint failed


cdef inline void* or_abort(void* memory) noexcept nogil:
    # All that was shown is in Redis, so dying loses nothing, while half a tick could.
    if memory == NULL:
        fputs("error: out of memory\n", stderr)
        abort()
    return memory


cdef inline void* zeroed(size_t size) noexcept nogil:
    return or_abort(calloc(1, size))


cdef inline void make_room(void* array, int count, int* capacity, size_t item_size) noexcept nogil:
    """Grow an array, if need be, so that it can hold `count`. `array` is the address of its pointer."""
    cdef void* items
    if count > capacity[0]:
        capacity[0] = max(count, capacity[0] + capacity[0] // 2, <int>(LEAST_ARRAY_BYTES // item_size))
        memcpy(&items, array, sizeof(items))  # Since a cast would break C's rules of aliasing.
        items = or_abort(realloc(items, capacity[0] * item_size))
        memcpy(array, &items, sizeof(items))


cdef inline void reserve(Buffer* buffer, size_t extra) noexcept nogil:
    if buffer.size + extra > buffer.capacity:
        buffer.capacity = (buffer.size + extra) * 3 // 2
        buffer.data = <uint8_t*>or_abort(realloc(buffer.data, buffer.capacity))


cdef inline void release(Buffer* buffer) noexcept nogil:
    free(buffer.data)
    buffer.data = NULL
    buffer.size = buffer.capacity = 0


cdef inline void consume(Buffer* buffer, size_t size) noexcept nogil:
    """Drop this many bytes from the start."""
    buffer.size -= size
    if size and buffer.size:
        memmove(buffer.data, buffer.data + size, buffer.size)


cdef inline void put_byte(Buffer* buffer, uint8_t value) noexcept nogil:
    reserve(buffer, 1)
    buffer.data[buffer.size] = value
    buffer.size += 1


cdef inline void put_bytes(Buffer* buffer, const void* data, size_t size) noexcept nogil:
    if size:
        reserve(buffer, size)
        memcpy(buffer.data + buffer.size, data, size)
        buffer.size += size


cdef inline void put_varint(Buffer* buffer, uint64_t value) noexcept nogil:
    reserve(buffer, 10)
    cdef uint8_t* at = buffer.data + buffer.size
    while value > 0x7F:
        at[0] = <uint8_t>(value | 0x80)
        at += 1
        value >>= 7
    at[0] = <uint8_t>value
    buffer.size = at + 1 - buffer.data


cdef inline void put_signed(Buffer* buffer, int64_t value) noexcept nogil:
    put_varint(buffer, (<uint64_t>value << 1) ^ <uint64_t>(value >> 63))


cdef inline void put_sized(Buffer* buffer, const void* data, size_t size) noexcept nogil:
    put_varint(buffer, size)
    put_bytes(buffer, data, size)


cdef inline bytes take_bytes(Buffer* buffer):
    """Empty the buffer into a bytes object."""
    cdef bytes content = (<char*>buffer.data)[:buffer.size] if buffer.size else b""
    buffer.size = 0
    return content


cdef inline Reader reader_of(const uint8_t* data, size_t size) noexcept nogil:
    return Reader(data, data + size, False)


cdef inline bint has_more(Reader* reader) noexcept nogil:
    return reader.at < reader.end and not reader.failed


cdef inline uint8_t read_byte(Reader* reader) noexcept nogil:
    if reader.at >= reader.end:
        reader.failed = True
        return 0
    reader.at += 1
    return reader.at[-1]


cdef inline uint64_t read_varint(Reader* reader) noexcept nogil:
    cdef uint64_t value = 0
    cdef uint8_t byte
    cdef int shift
    for shift in range(0, 64, 7):
        byte = read_byte(reader)
        value |= <uint64_t>(byte & 0x7F) << shift
        if byte < 0x80:
            return value
    reader.failed = True
    return 0


cdef inline Reader read_sized(Reader* reader) noexcept nogil:
    """Read a length, and return a reader of that many following bytes."""
    cdef uint64_t size = read_varint(reader)
    if reader.failed or size > <uint64_t>(reader.end - reader.at):
        reader.failed = True
        size = 0
    reader.at += size
    return reader_of(reader.at - size, size)
