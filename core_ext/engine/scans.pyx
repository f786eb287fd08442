"""Finds what stands in a square, from the chunks' spots alone."""

from libc.stdint cimport uint64_t

from core_ext.buffers cimport with_room
from core_ext.engine.fields cimport lowest_bit
from core_ext.engine.state cimport (
    CHUNK_SHIFT,
    CHUNK_SIZE,
    Chunk,
    Spot,
    chunk_at,
    end_of_kind,
    is_within,
    prefetch,
)
from core_ext.wire cimport VIEW_RADIUS


cdef struct Square:
    int x
    int y
    int radius


# These two test up to 64 spots, and return a bit for each. They have no branch to mispredict, and no store,
# which would hold up the next load on a machine that guards against speculative store bypass.

cdef inline uint64_t test_places(Spot* spots, int count, Square square) noexcept nogil:
    cdef uint64_t hits = 0
    cdef int index
    for index in range(count - 1, -1, -1):
        hits = 2 * hits + is_within(spots[index].x, spots[index].y, square.x, square.y, square.radius)
    return hits


cdef inline uint64_t test_ticks(Spot* spots, int count, uint32_t tick) noexcept nogil:
    cdef uint64_t hits = 0
    cdef int index
    for index in range(count - 1, -1, -1):
        hits = 2 * hits + (spots[index].touched_at > tick)
    return hits


cdef inline void sift(Spot* spots, int count, Square square, Vantage* last, SpotList* found) noexcept nogil:
    cdef uint64_t hits, news
    if last == NULL:
        hits = test_places(spots, count, square)
    elif last.x == square.x and last.y == square.y:
        hits = news = test_ticks(spots, count, last.tick)
        while news:
            hits ^= <uint64_t>(not test_places(spots + lowest_bit(news), 1, square)) << lowest_bit(news)
            news &= news - 1
    else:
        news = test_ticks(spots, count, last.tick)
        news |= ~test_places(spots, count, Square(last.x, last.y, square.radius))
        hits = news & test_places(spots, count, square)
    cdef Spot** items = found.items + found.count
    while hits:
        items[0] = spots + lowest_bit(hits)
        items += 1
        hits &= hits - 1
    found.count = items - found.items


cdef inline void search(
    World* world, Square square, uint32_t kinds, Vantage* last, SpotList* found
) noexcept nogil:
    cdef int left = max(square.x - square.radius, 0), top = max(square.y - square.radius, 0)
    cdef int chunk_x, chunk_y, first, end
    cdef uint32_t present
    cdef Chunk* chunk
    found.count = 0
    for chunk_y in range(top >> CHUNK_SHIFT, ((square.y + square.radius) >> CHUNK_SHIFT) + 1):
        for chunk_x in range(left >> CHUNK_SHIFT, ((square.x + square.radius) >> CHUNK_SHIFT) + 1):
            chunk = chunk_at(world, chunk_x * CHUNK_SIZE, chunk_y * CHUNK_SIZE)
            present = chunk.kinds & kinds if chunk != NULL else 0
            if present and found.count + chunk.spot_count > found.capacity:
                found.items = <Spot**>with_room(
                    found.items, found.count + chunk.spot_count, &found.capacity, sizeof(Spot*)
                )
            while present:
                first, end = chunk.starts[lowest_bit(present)], end_of_kind(chunk, lowest_bit(present))
                present &= present - 1
                while first < end:
                    sift(chunk.spots + first, min(end - first, 64), square, last, found)
                    first += 64


cdef void scan(World* world, int x, int y, int radius, uint32_t kinds, SpotList* found) noexcept nogil:
    """Fill `found` with the spots of some kinds in a square. They last until an entity comes or goes."""
    search(world, Square(x, y, radius), kinds, NULL, found)


cdef void scan_news(World* world, int x, int y, Vantage last, SpotList* found) noexcept nogil:
    """Of a view, only what has changed or moved since the last frame, or was out of sight in it."""
    search(world, Square(x, y, VIEW_RADIUS), world.schema.shown_kinds, &last, found)


cdef void fetch_land(World* world, int x, int y, uint32_t kinds) noexcept nogil:
    """Ask ahead for the chunks in view of a tile, or for their spots if any is of `kinds`.

    Asking for the spots reads the chunks, so it belongs in a second call, once they have come.
    """
    cdef int chunk_x, chunk_y, index
    cdef Chunk* chunk
    for chunk_y in range(max(y - VIEW_RADIUS, 0) >> CHUNK_SHIFT, ((y + VIEW_RADIUS) >> CHUNK_SHIFT) + 1):
        for chunk_x in range(max(x - VIEW_RADIUS, 0) >> CHUNK_SHIFT, ((x + VIEW_RADIUS) >> CHUNK_SHIFT) + 1):
            chunk = chunk_at(world, chunk_x * CHUNK_SIZE, chunk_y * CHUNK_SIZE)
            if chunk == NULL or not kinds:
                prefetch(chunk)
            elif chunk.kinds & kinds:
                for index in range(0, min(chunk.spot_count, 64), 4):  # As many as fit a cache line.
                    prefetch(chunk.spots + index)
