# Numbers of one to eight bytes, side by side, where protocol/layout.py puts them. Header only.

from libc.stdint cimport int64_t, uint8_t, uint64_t
from libc.string cimport memcpy


cdef extern from *:
    """
    #if __BYTE_ORDER__ != __ORDER_LITTLE_ENDIAN__
    #error The core needs a little-endian machine.
    #endif
    """


# An array of these holds them. It is a struct so that indexing by a field's number does not compile.
cdef struct Fields:
    uint8_t byte


# Both touch a whole word, which needs no branch on the width. The array must have room for that.

cdef inline int64_t read_at(Fields* place, uint64_t mask) noexcept nogil:
    cdef uint64_t word
    memcpy(&word, place, sizeof(word))
    return word & mask


cdef inline void write_at(Fields* place, uint64_t mask, int64_t value) noexcept nogil:
    cdef uint64_t word
    memcpy(&word, place, sizeof(word))
    word = word & ~mask | value & mask
    memcpy(place, &word, sizeof(word))
