from libc.stdint cimport uint32_t, uint64_t

from core_ext.engine.state cimport (
    Chunk,
    Entity,
    GridEntryList,
    LastSentView,
    World,
    Zone,
    chunk_at,
    entity_in,
    is_blocked,
    part_bit,
    tile_index,
    view_cache_of,
)
from core_ext.wire cimport *

cdef Chunk* add_chunk(World* world, int chunk_x, int chunk_y) noexcept nogil
cdef void free_chunk(World* world, Chunk* chunk) noexcept nogil
cdef bint keep_chunks(World* world, int x, int y) noexcept nogil
cdef void request_chunks(World* world, int x, int y) noexcept nogil
cdef void end_deferral(World* world, Zone* zone, uint64_t parts) noexcept nogil
cdef void end_deferrals_near(World* world, int x, int y, int radius) noexcept nogil
cdef bint is_loaded(World* world, int x, int y, int radius) noexcept nogil
cdef bint has_player_near(World* world, Chunk* chunk) noexcept nogil
cdef void place(World* world, Entity* entity, int x, int y) noexcept nogil
cdef Entity* find_blocker(World* world, Chunk* chunk, int x, int y) noexcept nogil
cdef void remove_from_grid(World* world, Entity* entity) noexcept nogil
cdef void scan(World* world, int x, int y, int radius, uint32_t kinds, GridEntryList* found) noexcept nogil
cdef void scan_changes(World* world, int x, int y, LastSentView last, GridEntryList* found) noexcept nogil
cdef void prefetch_scans(World* world, Entity** batch, int count, int radius, uint32_t kinds) noexcept nogil


cdef inline Entity* blocker_in(World* world, Chunk* chunk, int x, int y) noexcept nogil:
    return find_blocker(world, chunk, x, y) if is_blocked(chunk, tile_index(x, y)) else NULL


cdef inline Entity* blocker_at(World* world, int x, int y) noexcept nogil:
    """The same for a tile that may not be loaded."""
    cdef Chunk* chunk = chunk_at(world, x, y)
    return blocker_in(world, chunk, x, y) if chunk != NULL else NULL


cdef inline void stamp_update(World* world, Entity* entity) noexcept nogil:
    entity.chunk.entries[entity.entry].updated_at = view_cache_of(world, entity.slot).updated_at = world.tick


cdef inline void check_timers(Chunk* chunk) noexcept nogil:
    """Have the game look for timers here again."""
    chunk.zone.timed |= part_bit(chunk)


cdef inline bint is_view_loaded(World* world, Entity* player) noexcept nogil:
    """A player whose view has a hole gets no frames and takes no turns, so a slow load is only a pause."""
    return is_loaded(world, player.x, player.y, VIEW_RADIUS)
