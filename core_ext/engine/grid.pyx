"""Chunks, and where entities stand in them. Nothing here is recorded: rules use `entities`."""

from libc.stdint cimport uint16_t
from libc.stdlib cimport free

from core_ext.buffers cimport put_bytes, with_room
from core_ext.engine.pool cimport give_back_chunk, take_chunk
from core_ext.engine.state cimport (
    CHUNK_SHIFT,
    CHUNK_SIZE,
    Spot,
    chunk_at,
    count_of_kind,
    end_of_kind,
    in_bounds,
    part_index,
    zone_index,
)
from core_ext.wire cimport FIELD_ACCOUNT, FIELD_KIND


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
