from core_ext.engine.state cimport Chunk, Entity, World, entity_in, glimpse_of, tile_index
from core_ext.wire cimport VIEW_RADIUS

cdef Chunk* add_chunk(World* world, int chunk_x, int chunk_y) noexcept nogil
cdef void free_chunk(World* world, Chunk* chunk) noexcept nogil
cdef bint keep_land(World* world, int x, int y) noexcept nogil
cdef void want_land(World* world, int x, int y) noexcept nogil
cdef bint has_land(World* world, int x, int y, int radius) noexcept nogil
cdef bint has_player_near(World* world, Chunk* chunk) noexcept nogil
cdef void place(World* world, Entity* entity, int x, int y) noexcept nogil
cdef void lift(World* world, Entity* entity) noexcept nogil


cdef inline Entity* blocker_in(World* world, Chunk* chunk, int x, int y) noexcept nogil:
    cdef int slot = chunk.blockers[tile_index(x, y)] - 1
    return entity_in(world, slot) if slot >= 0 else NULL


cdef inline void note_touch(World* world, Entity* entity) noexcept nogil:
    entity.chunk.spots[entity.spot].touched_at = glimpse_of(world, entity.slot).touched_at = world.tick


cdef inline bint sees_land(World* world, Entity* player) noexcept nogil:
    """A player whose view has a hole gets no frames and takes no turns, so a slow load is only a pause."""
    return has_land(world, player.x, player.y, VIEW_RADIUS)
