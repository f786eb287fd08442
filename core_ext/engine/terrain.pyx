"""Run-length coding of terrain, for clients and for storage."""

from core_ext.buffers cimport put_byte, put_varint
from core_ext.engine.state cimport tile_index


cdef inline void put_run(Buffer* out, Chunk* chunk, int tile, int length) noexcept nogil:
    put_varint(out, (length - 1) << 3 | chunk.heights[tile])
    put_byte(out, chunk.tiles[tile])


cdef void put_runs(Buffer* out, Chunk* chunk, int left, int top, int side) noexcept nogil:
    """Write a square of a chunk, row by row."""
    cdef int first = tile_index(left, top), length = 0, x, y, tile
    for y in range(top, top + side):
        for x in range(left, left + side):
            tile = tile_index(x, y)
            if chunk.tiles[tile] != chunk.tiles[first] or chunk.heights[tile] != chunk.heights[first]:
                put_run(out, chunk, first, length)
                first = tile
                length = 0
            length += 1
    put_run(out, chunk, first, length)
