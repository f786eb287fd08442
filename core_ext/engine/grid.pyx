"""The spatial index: chunks, where entities stand in them, and scans of a square.

Nothing here is recorded: rules change the world through `entities`.
"""

from libc.stdint cimport UINT64_MAX, uint16_t
from libc.stdlib cimport free
from libc.string cimport memcpy, memset

from core_ext.buffers cimport make_room, put_bytes
from core_ext.engine.fields cimport highest_bit, lowest_bit
from core_ext.engine.limits cimport *
from core_ext.engine.pool cimport give_back, reuse
from core_ext.engine.state cimport (
    GridEntry,
    Terrain,
    bit,
    chunk_at,
    count_of_kind,
    end_of_kind,
    in_bounds,
    is_within,
    part_index,
    prefetch,
    prefetch_bytes,
    zone_index,
)
from core_ext.wire cimport *


cdef Chunk* add_chunk(World* world, int chunk_x, int chunk_y) noexcept nogil:
    cdef Zone* zone = world.zones[zone_index(chunk_x, chunk_y)]
    cdef Chunk* chunk = zone.chunks + part_index(chunk_x, chunk_y)
    chunk.x = chunk_x
    chunk.y = chunk_y
    chunk.zone = zone
    chunk.terrain = <Terrain*>reuse(&world.pool, &world.pool.spare_terrain, sizeof(Terrain))
    chunk.entries = chunk.inline_entries
    chunk.entry_capacity = INLINE_ENTRIES
    zone.loaded |= part_bit(chunk)
    world.stats.chunks[zone.ghost] += 1
    return chunk


cdef void free_chunk(World* world, Chunk* chunk) noexcept nogil:
    chunk.zone.loaded &= ~part_bit(chunk)
    if chunk.entries != chunk.inline_entries:
        free(chunk.entries)
    give_back(&world.pool.spare_terrain, chunk.terrain, sizeof(Terrain))
    memset(chunk, 0, sizeof(Chunk))


cdef bint keep_chunks(World* world, int x, int y) noexcept nogil:
    """Put off the eviction of the nine chunks around a tile. Returns whether none needs a request."""
    cdef bint is_complete = True
    cdef int index, near_x, near_y
    cdef Chunk* chunk
    cdef Zone* zone
    for index in range(9):
        near_x = (x & -CHUNK_SIZE) + (index % 3 - 1) * CHUNK_SIZE
        near_y = (y & -CHUNK_SIZE) + (index // 3 - 1) * CHUNK_SIZE
        chunk = chunk_at(world, near_x, near_y)
        if chunk != NULL:
            chunk.idle = False
            is_complete &= not chunk.zone.ghost
        elif in_bounds(world, near_x, near_y):
            near_x, near_y = near_x >> CHUNK_SHIFT, near_y >> CHUNK_SHIFT
            zone = world.zones[zone_index(near_x, near_y)]
            is_complete &= zone != NULL and zone.deferred & bit(part_index(near_x, near_y)) != 0
    return is_complete


cdef void request_chunks(World* world, int x, int y) noexcept nogil:
    """Keep the nine chunks around a tile, and request them if any is missing or another shard's."""
    cdef uint16_t[2] middle = [x >> CHUNK_SHIFT, y >> CHUNK_SHIFT]
    if not keep_chunks(world, x, y):
        put_bytes(&world.chunk_requests, middle, sizeof(middle))


cdef void end_deferral(World* world, Zone* zone, uint64_t parts) noexcept nogil:
    cdef uint16_t[2] due
    parts &= zone.deferred
    zone.deferred ^= parts
    while parts:
        due[0], due[1] = zone.index, lowest_bit(parts)
        put_bytes(&world.due_chunks, due, sizeof(due))
        parts &= parts - 1


cdef void end_deferrals_near(World* world, int x, int y, int radius) noexcept nogil:
    cdef int right = min(x + radius, world.size - 1), bottom = min(y + radius, world.size - 1)
    cdef int chunk_x, chunk_y
    cdef Zone* zone
    for chunk_y in range(max(y - radius, 0) >> CHUNK_SHIFT, (bottom >> CHUNK_SHIFT) + 1):
        for chunk_x in range(max(x - radius, 0) >> CHUNK_SHIFT, (right >> CHUNK_SHIFT) + 1):
            zone = world.zones[zone_index(chunk_x, chunk_y)]
            if zone != NULL and zone.deferred:
                end_deferral(world, zone, bit(part_index(chunk_x, chunk_y)))


cdef bint is_loaded(World* world, int x, int y, int radius) noexcept nogil:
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


cdef Entity* find_blocker(World* world, Chunk* chunk, int x, int y) noexcept nogil:
    cdef GridEntry* entry = chunk.entries + chunk.entry_count
    while entry != chunk.entries:
        entry -= 1
        if (entry.x == x) & (entry.y == y) and entity_in(world, entry.slot).blocks:
            return entity_in(world, entry.slot)
    return NULL


cdef void vacate(Entity* entity) noexcept nogil:
    cdef int tile = tile_index(entity.x, entity.y)
    entity.chunk.terrain.blocked[tile >> 6] &= ~(<uint64_t>entity.blocks << (tile & 63))
    entity.blocks = False


cdef void occupy(World* world, Entity* entity) noexcept nogil:
    # A journal holds each tick's net moves in any order, so another entity may be here still.
    cdef Entity* other = blocker_in(world, entity.chunk, entity.x, entity.y)
    cdef int tile = tile_index(entity.x, entity.y)
    if other != NULL:
        other.blocks = False
    entity.chunk.terrain.blocked[tile >> 6] |= 1ULL << (tile & 63)
    entity.blocks = True


cdef inline void move_entry(World* world, Chunk* chunk, int source, int target) noexcept nogil:
    if source != target:
        chunk.entries[target] = chunk.entries[source]
        entity_in(world, chunk.entries[target].slot).entry = target


cdef void grow_entries(Chunk* chunk) noexcept nogil:
    cdef bint is_inline = chunk.entries == chunk.inline_entries
    if is_inline:
        chunk.entries = NULL
    make_room(&chunk.entries, chunk.entry_count + 1, &chunk.entry_capacity, sizeof(GridEntry))
    if is_inline:
        memcpy(chunk.entries, chunk.inline_entries, sizeof(chunk.inline_entries))


cdef void add_entry(World* world, Chunk* chunk, Entity* entity, GridEntry entry) noexcept nogil:
    """Each lower kind makes room by moving its first entry to its end."""
    cdef int kind = get_kind(entity.fields), hole = chunk.entry_count, lower
    if chunk.entry_count == chunk.entry_capacity:
        grow_entries(chunk)
    chunk.entry_count += 1
    for lower in range(kind):
        move_entry(world, chunk, chunk.starts[lower], hole)
        hole = chunk.starts[lower]
        chunk.starts[lower] += 1
    chunk.entries[hole] = entry
    chunk.kinds |= 1U << kind
    chunk.players += get_account(entity.fields) != 0 and not entity.ghost
    entity.chunk = chunk
    entity.entry = hole
    check_timers(chunk)


cdef void remove_from_grid(World* world, Entity* entity) noexcept nogil:
    cdef Chunk* chunk = entity.chunk
    cdef int kind = get_kind(entity.fields), hole = entity.entry, lower, last
    vacate(entity)
    for lower in range(kind, -1, -1):
        last = end_of_kind(chunk, lower) - 1
        move_entry(world, chunk, last, hole)
        hole = last
        if lower < kind:
            chunk.starts[lower] -= 1
    chunk.entry_count -= 1
    if count_of_kind(chunk, kind) == 0:
        chunk.kinds &= ~(1U << kind)
    if world.schema.timer_kinds >> kind & 1:
        chunk.next_timer_s = 0
        check_timers(chunk)
    chunk.players -= get_account(entity.fields) != 0 and not entity.ghost
    entity.chunk = NULL


cdef void place(World* world, Entity* entity, int x, int y) noexcept nogil:
    """Put an entity on a loaded tile, and take it off the one where it was."""
    cdef Chunk* chunk = chunk_at(world, x, y)
    cdef int kind = get_kind(entity.fields)
    cdef GridEntry entry
    if chunk == entity.chunk:
        vacate(entity)
    else:
        if entity.chunk == NULL:
            entry = GridEntry(x=0, y=0, slot=entity.slot, updated_at=0, viewer=entity.viewer)
        else:
            entry = entity.chunk.entries[entity.entry]
            remove_from_grid(world, entity)
        add_entry(world, chunk, entity, entry)
    entity.x = chunk.entries[entity.entry].x = view_cache_of(world, entity.slot).x = x
    entity.y = chunk.entries[entity.entry].y = view_cache_of(world, entity.slot).y = y
    stamp_update(world, entity)
    if world.schema.blocking_kinds >> kind & 1:
        occupy(world, entity)


cdef inline Chunk* chunk_or_empty(World* world, int chunk_x, int chunk_y) noexcept nogil:
    """Quicker than `chunk_at`, for those to whom a chunk that is not loaded is one with no entries."""
    if max(chunk_x, chunk_y) >= ZONES_ACROSS << ZONE_SHIFT:
        return NULL
    cdef Zone* zone = world.zones[zone_index(chunk_x, chunk_y)]
    return zone.chunks + part_index(chunk_x, chunk_y) if zone != NULL else NULL


cdef struct Square:
    int x
    int y
    int radius


# These test up to 64 entries, and return a bit for each. They have no branch to mispredict, and no store,
# which would hold up the next load on a machine that guards against speculative store bypass.

cdef inline uint64_t test_places(GridEntry* entries, int count, Square square) noexcept nogil:
    cdef uint64_t hits = 0
    cdef int index
    for index in range(count - 1, -1, -1):
        hits = 2 * hits + is_within(entries[index].x, entries[index].y, square.x, square.y, square.radius)
    return hits


cdef inline uint64_t test_ticks(GridEntry* entries, int count, uint32_t tick) noexcept nogil:
    cdef uint64_t hits = 0
    cdef int index
    for index in range(count - 1, -1, -1):
        hits = 2 * hits + (entries[index].updated_at > tick)
    return hits


cdef inline uint64_t test_changes(
    GridEntry* entries, int count, Square square, LastSentView last
) noexcept nogil:
    cdef uint64_t fresh = test_ticks(entries, count, last.tick), hits = fresh
    if last.x != square.x or last.y != square.y:
        fresh |= ~test_places(entries, count, Square(last.x, last.y, square.radius))
        return fresh & test_places(entries, count, square)
    while fresh:
        hits ^= <uint64_t>(not test_places(entries + lowest_bit(fresh), 1, square)) << lowest_bit(fresh)
        fresh &= fresh - 1
    return hits


# `search` is compiled once for each of these, so that a plain scan pays nothing for the other kind.
ctypedef fused Since:
    bint
    LastSentView


cdef inline void search(
    World* world, int x, int y, int radius, uint32_t kinds, Since since, GridEntryList* found
) noexcept nogil:
    cdef Square square = Square(x, y, radius)
    cdef int chunk_x, chunk_y, first, end, count = 0
    cdef uint32_t present
    cdef uint64_t hits
    cdef Chunk* chunk
    for chunk_y in range(max(y - radius, 0) >> CHUNK_SHIFT, ((y + radius) >> CHUNK_SHIFT) + 1):
        for chunk_x in range(max(x - radius, 0) >> CHUNK_SHIFT, ((x + radius) >> CHUNK_SHIFT) + 1):
            chunk = chunk_or_empty(world, chunk_x, chunk_y)
            present = chunk.kinds & kinds if chunk != NULL else 0
            if not present:
                continue
            make_room(&found.items, count + chunk.entry_count, &found.capacity, sizeof(GridEntry*))
            while present:
                first, end = chunk.starts[lowest_bit(present)], end_of_kind(chunk, lowest_bit(present))
                present &= present - 1
                while first < end:
                    if Since is LastSentView:
                        hits = test_changes(chunk.entries + first, min(end - first, 64), square, since)
                    else:
                        hits = test_places(chunk.entries + first, min(end - first, 64), square)
                    while hits:
                        found.items[count] = chunk.entries + first + lowest_bit(hits)
                        count += 1
                        hits &= hits - 1
                    first += 64
    found.count = count


cdef void scan(World* world, int x, int y, int radius, uint32_t kinds, GridEntryList* found) noexcept nogil:
    """Fill `found` with the entries of some kinds in a square. They last until an entity comes or goes."""
    search[bint](world, x, y, radius, kinds, False, found)


cdef void scan_changes(World* world, int x, int y, LastSentView last, GridEntryList* found) noexcept nogil:
    """Of a view, only what has changed or moved since the last frame, or was out of sight in it."""
    search[LastSentView](world, x, y, VIEW_RADIUS, world.schema.shown_kinds, last, found)


cdef inline void prefetch_entries(Chunk* chunk, uint32_t kinds) noexcept nogil:
    cdef uint32_t present = chunk.kinds & kinds
    cdef int first, count
    if present:
        first = chunk.starts[highest_bit(present)]
        count = min(end_of_kind(chunk, lowest_bit(present)) - first, <int>INLINE_ENTRIES)
        prefetch_bytes(chunk.entries + first, count * sizeof(GridEntry))


cdef void prefetch_scans(World* world, Entity** batch, int count, int radius, uint32_t kinds) noexcept nogil:
    """Prefetch what scans around a batch of entities will read. `radius` is at most a chunk's size."""
    cdef Chunk* chunks[9 * PREFETCH_BATCH]
    cdef Chunk* chunk
    cdef Entity* entity
    cdef int found = 0, left, top, right, bottom, chunk_x, chunk_y
    cdef uint64_t corners, last_corners = UINT64_MAX
    for entity in batch[:count]:
        left, right = max(entity.x - radius, 0) >> CHUNK_SHIFT, (entity.x + radius) >> CHUNK_SHIFT
        top, bottom = max(entity.y - radius, 0) >> CHUNK_SHIFT, (entity.y + radius) >> CHUNK_SHIFT
        corners = <uint64_t>(left << 16 | top) << 32 | right << 16 | bottom
        if corners == last_corners:
            continue
        last_corners = corners
        for chunk_y in range(top, bottom + 1):
            for chunk_x in range(left, right + 1):
                chunks[found] = chunk_or_empty(world, chunk_x, chunk_y)
                prefetch(chunks[found])
                found += chunks[found] != NULL
    for chunk in chunks[:found]:
        prefetch_entries(chunk, kinds)
