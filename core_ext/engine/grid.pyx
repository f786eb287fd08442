"""Chunks, and where entities stand in them. Nothing here is recorded: rules use `entities`."""

from libc.stdint cimport uint16_t, uint64_t
from libc.stdlib cimport free

from core_ext.buffers cimport put_bytes, with_room
from core_ext.engine.fields cimport lowest_bit
from core_ext.engine.pool cimport give_back_chunk, take_chunk
from core_ext.engine.state cimport (
    CHUNK_SHIFT,
    CHUNK_SIZE,
    Spot,
    chunk_at,
    count_of_kind,
    end_of_kind,
    in_bounds,
    is_within,
    part_index,
    prefetch,
    zone_index,
)
from core_ext.wire cimport FIELD_ACCOUNT, FIELD_KIND, VIEW_RADIUS


cdef Chunk* add_chunk(World* world, int chunk_x, int chunk_y) noexcept nogil:
    cdef Chunk* chunk = take_chunk(&world.pool)
    chunk.x = chunk_x
    chunk.y = chunk_y
    chunk.zone = world.zones[zone_index(chunk_x, chunk_y)]
    chunk.zone.chunks[part_index(chunk_x, chunk_y)] = chunk
    world.tally.chunks[chunk.zone.ghost] += 1
    return chunk


cdef void free_chunk(World* world, Chunk* chunk) noexcept nogil:
    chunk.zone.chunks[part_index(chunk.x, chunk.y)] = NULL
    free(chunk.spots)
    give_back_chunk(&world.pool, chunk)


cdef bint keep_land(World* world, int x, int y) noexcept nogil:
    """Put off the eviction of the nine chunks around a tile. Returns whether all are loaded, and ours."""
    cdef bint settled = True
    cdef int index, near_x, near_y
    cdef Chunk* chunk
    for index in range(9):
        near_x = (x & -CHUNK_SIZE) + (index % 3 - 1) * CHUNK_SIZE
        near_y = (y & -CHUNK_SIZE) + (index // 3 - 1) * CHUNK_SIZE
        chunk = chunk_at(world, near_x, near_y)
        if chunk != NULL:
            chunk.idle = False
            settled &= not chunk.zone.ghost
        elif in_bounds(world, near_x, near_y):
            settled = False
    return settled


cdef void want_land(World* world, int x, int y) noexcept nogil:
    """Keep the nine chunks around a tile, and ask for them if any is missing or another shard's."""
    cdef uint16_t[2] middle = [x >> CHUNK_SHIFT, y >> CHUNK_SHIFT]
    if not keep_land(world, x, y):
        put_bytes(&world.wanted_land, middle, sizeof(middle))


cdef bint has_land(World* world, int x, int y, int radius) noexcept nogil:
    """Whether every tile of the world within a square is loaded."""
    cdef int right = min(x + radius, world.size - 1), bottom = min(y + radius, world.size - 1)
    cdef int chunk_x, chunk_y
    for chunk_y in range(max(y - radius, 0) >> CHUNK_SHIFT, (bottom >> CHUNK_SHIFT) + 1):
        for chunk_x in range(max(x - radius, 0) >> CHUNK_SHIFT, (right >> CHUNK_SHIFT) + 1):
            if chunk_at(world, chunk_x * CHUNK_SIZE, chunk_y * CHUNK_SIZE) == NULL:
                return False
    return True


cdef bint has_player_near(World* world, Chunk* chunk) noexcept nogil:
    cdef int index
    cdef Chunk* near
    for index in range(9):
        near = chunk_at(
            world, (chunk.x + index % 3 - 1) * CHUNK_SIZE, (chunk.y + index // 3 - 1) * CHUNK_SIZE
        )
        if near != NULL and near.players:
            return True
    return False


cdef void vacate(Entity* entity) noexcept nogil:
    # A journal holds each tick's net moves in any order, so another entity may be here already.
    cdef int tile = tile_index(entity.x, entity.y)
    if entity.chunk.blockers[tile] == entity.slot + 1:
        entity.chunk.blockers[tile] = 0


cdef inline void move_spot(World* world, Chunk* chunk, int source, int target) noexcept nogil:
    if source != target:
        chunk.spots[target] = chunk.spots[source]
        entity_in(world, chunk.spots[target].slot).spot = target


cdef void add_spot(World* world, Chunk* chunk, Entity* entity, Spot spot) noexcept nogil:
    """Each lower kind makes room by moving its first spot to its end."""
    cdef int kind = entity.fields[FIELD_KIND], hole = chunk.spot_count, lower
    chunk.spot_count += 1
    chunk.spots = <Spot*>with_room(chunk.spots, chunk.spot_count, &chunk.spot_capacity, sizeof(Spot))
    for lower in range(kind):
        move_spot(world, chunk, chunk.starts[lower], hole)
        hole = chunk.starts[lower]
        chunk.starts[lower] += 1
    chunk.spots[hole] = spot
    chunk.kinds |= 1U << kind
    chunk.players += entity.fields[FIELD_ACCOUNT] != 0 and not entity.ghost
    entity.chunk = chunk
    entity.spot = hole


cdef void lift(World* world, Entity* entity) noexcept nogil:
    cdef Chunk* chunk = entity.chunk
    cdef int kind = entity.fields[FIELD_KIND], hole = entity.spot, lower, last
    vacate(entity)
    for lower in range(kind, -1, -1):
        last = end_of_kind(chunk, lower) - 1
        move_spot(world, chunk, last, hole)
        hole = last
        if lower < kind:
            chunk.starts[lower] -= 1
    chunk.spot_count -= 1
    if count_of_kind(chunk, kind) == 0:
        chunk.kinds &= ~(1U << kind)
    if world.schema.fixture_kinds >> kind & 1:
        chunk.calm_until_s = 0
    chunk.players -= entity.fields[FIELD_ACCOUNT] != 0 and not entity.ghost
    entity.chunk = NULL


cdef void place(World* world, Entity* entity, int x, int y) noexcept nogil:
    """Stand an entity on a loaded tile, lifting it from where it was."""
    cdef Chunk* chunk = chunk_at(world, x, y)
    cdef int kind = entity.fields[FIELD_KIND]
    cdef Spot spot
    if chunk == entity.chunk:
        vacate(entity)
    else:
        if entity.chunk == NULL:
            spot = Spot(x=0, y=0, slot=entity.slot, touched_at=0, viewer=entity.viewer)
        else:
            spot = entity.chunk.spots[entity.spot]
            lift(world, entity)
        add_spot(world, chunk, entity, spot)
    entity.x = chunk.spots[entity.spot].x = glimpse_of(world, entity.slot).x = x
    entity.y = chunk.spots[entity.spot].y = glimpse_of(world, entity.slot).y = y
    note_touch(world, entity)
    if world.schema.blocking_kinds >> kind & 1:
        chunk.blockers[tile_index(x, y)] = entity.slot + 1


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


cdef void fetch_land(World* world, int x, int y, bint with_spots) noexcept nogil:
    """Ask ahead for the chunks in view of a tile. Their spots need a second call, once they have come."""
    cdef int corner, index
    cdef Chunk* chunk
    for corner in range(4):
        chunk = chunk_at(
            world, x + (VIEW_RADIUS if corner & 1 else -VIEW_RADIUS),
            y + (VIEW_RADIUS if corner & 2 else -VIEW_RADIUS)
        )
        if chunk == NULL:
            continue
        prefetch(chunk)
        for index in range(0, min(chunk.spot_count, 64) if with_spots else 0, 3):
            prefetch(chunk.spots + index)
