"""Chunks, and where entities stand in them. Nothing here is recorded: rules use `entities`."""

from libc.stdint cimport uint16_t
from libc.stdlib cimport free

from core_ext.buffers cimport put_bytes, with_room, zeroed
from core_ext.engine.state cimport CHUNK_SHIFT, CHUNK_SIZE, Spot, chunk_at, in_bounds, part_index, zone_index
from core_ext.wire cimport FIELD_ACCOUNT, FIELD_KIND


cdef Chunk* add_chunk(World* world, int chunk_x, int chunk_y) noexcept nogil:
    cdef Chunk* chunk = <Chunk*>zeroed(sizeof(Chunk))
    chunk.x = chunk_x
    chunk.y = chunk_y
    chunk.zone = world.zones[zone_index(chunk_x, chunk_y)]
    chunk.zone.chunks[part_index(chunk_x, chunk_y)] = chunk
    world.tally.chunks[chunk.zone.ghost] += 1
    return chunk


cdef void free_chunk(Chunk* chunk) noexcept nogil:
    chunk.zone.chunks[part_index(chunk.x, chunk.y)] = NULL
    free(chunk.spots)
    free(chunk)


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


cdef void count_kind(Entity* entity, int change) noexcept nogil:
    cdef Chunk* chunk = entity.chunk
    cdef int kind = entity.fields[FIELD_KIND]
    chunk.kind_counts[kind] += change
    chunk.kinds = chunk.kinds & ~(1U << kind) | (chunk.kind_counts[kind] > 0) << kind
    if entity.fields[FIELD_ACCOUNT] and not entity.ghost:
        chunk.players += change


cdef void lift(World* world, Entity* entity) noexcept nogil:
    cdef Chunk* chunk = entity.chunk
    vacate(entity)
    count_kind(entity, -1)
    chunk.spot_count -= 1
    chunk.spots[entity.spot] = chunk.spots[chunk.spot_count]
    entity_in(world, chunk.spots[entity.spot].slot).spot = entity.spot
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
            spot = Spot(x=0, y=0, slot=entity.slot, changed_at=world.tick, viewer=entity.viewer, kind=kind)
        else:
            spot = entity.chunk.spots[entity.spot]
            lift(world, entity)
        entity.chunk = chunk
        entity.spot = chunk.spot_count
        chunk.spot_count += 1
        chunk.spots = <Spot*>with_room(chunk.spots, chunk.spot_count, &chunk.spot_capacity, sizeof(Spot))
        chunk.spots[entity.spot] = spot
        count_kind(entity, 1)
    entity.x = chunk.spots[entity.spot].x = x
    entity.y = chunk.spots[entity.spot].y = y
    if world.schema.blocking_kinds >> kind & 1:
        chunk.blockers[tile_index(x, y)] = entity.slot + 1


cdef void scan(World* world, int x, int y, int radius, uint32_t kinds, SpotList* found) noexcept nogil:
    """Fill `found` with the spots of some kinds in a square. They last until an entity comes or goes."""
    cdef unsigned int side = 2 * radius
    cdef int left = x - radius, top = y - radius, count = 0, chunk_x, chunk_y, index
    cdef Chunk* chunk
    cdef Spot* spot
    cdef Spot** items
    for chunk_y in range(max(top, 0) >> CHUNK_SHIFT, ((y + radius) >> CHUNK_SHIFT) + 1):
        for chunk_x in range(max(left, 0) >> CHUNK_SHIFT, ((x + radius) >> CHUNK_SHIFT) + 1):
            chunk = chunk_at(world, chunk_x * CHUNK_SIZE, chunk_y * CHUNK_SIZE)
            if chunk == NULL or not chunk.kinds & kinds:
                continue
            items = <Spot**>with_room(found.items, count + chunk.spot_count, &found.capacity, sizeof(Spot*))
            found.items = items
            for index in range(chunk.spot_count):
                # Without a branch, which would be mispredicted half the time.
                spot = chunk.spots + index
                items[count] = spot
                count += (
                    (<unsigned int>(spot.x - left) <= side)
                    & (<unsigned int>(spot.y - top) <= side)
                    & kinds >> spot.kind
                )
    found.count = count
