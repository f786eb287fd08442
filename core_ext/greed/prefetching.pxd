# A round is several passes over more units than the cache holds. Header only.
#
# Each pass prefetches for a batch at a time, in loops that each read what the one before asked for. So
# the batch waits for memory a few times, and not each unit. None of this changes what happens.

from core_ext.engine.entities cimport find
from core_ext.engine.grid cimport prefetch_scans, scan
from core_ext.engine.idmap cimport map_prefetch
from core_ext.engine.limits cimport *
from core_ext.engine.schedule cimport Turn
from core_ext.engine.state cimport (
    NOBODY,
    Entity,
    GridEntry,
    Terrain,
    Thing,
    World,
    entity_in,
    prefetch,
    prefetch_bytes,
    prefetch_entity,
    tile_index,
)
from core_ext.greed.state cimport Game
from core_ext.greed.wire cimport *
from core_ext.wire cimport *

cdef enum:
    UNIT_KINDS = 1 << KIND_MECH | 1 << KIND_ALLY | 1 << KIND_HOSTILE
    # What most moves read: the rows of terrain to each side, and the entries within a unit's vision.
    NEAR_ROWS = 2
    USUAL_VISION = 8
    USUAL_REACH = VIEW_RADIUS + 4  # Of the hostile units that a turn may activate.
    USUAL_THINGS = 16


cdef inline bint is_engaged(Entity* unit) noexcept nogil:
    return get_target(unit.fields) or unit.viewer != NOBODY


cdef inline void prefetch_ground(Entity* unit) noexcept nogil:
    cdef int tile = tile_index(unit.x, unit.y), first, last
    cdef Terrain* terrain = unit.chunk.terrain
    prefetch(&terrain.tiles[tile])
    prefetch(&terrain.blocked[tile >> 6])
    if is_engaged(unit):
        first = max(tile - NEAR_ROWS * CHUNK_SIZE, 0)
        last = min(tile + NEAR_ROWS * CHUNK_SIZE, CHUNK_TILES - 1)
        prefetch_bytes(&terrain.tiles[first], last - first)
        prefetch_bytes(&terrain.heights[first // 2], (last - first) // 2)


cdef inline void prefetch_found(Entity* entity) noexcept nogil:
    if entity != NULL:
        prefetch_entity(entity)


cdef inline void prefetch_moves(World* world, Entity** units, int left) noexcept nogil:
    """For the next batch of units that are to plan a move."""
    cdef int count = min(left, <int>PREFETCH_BATCH)
    cdef Entity* unit
    for unit in units[:count]:
        prefetch_entity(unit)
    for unit in units[:count]:
        map_prefetch(&world.by_id, get_owner(unit.fields))
        map_prefetch(&world.by_id, get_target(unit.fields))
    prefetch_scans(world, units, count, USUAL_VISION, UNIT_KINDS)
    for unit in units[:count]:
        if unit.chunk != NULL:
            prefetch_ground(unit)
        prefetch_found(find(world, get_owner(unit.fields)))
        prefetch_found(find(world, get_target(unit.fields)))


cdef inline void prefetch_events(World* world, Entity* player) noexcept nogil:
    if player != NULL and player.viewer != NOBODY:
        prefetch(&world.viewers.items[player.viewer].event_count)
        prefetch(&world.viewers.items[player.viewer].events)


cdef inline void prefetch_blows(World* world, Entity** units, int left) noexcept nogil:
    """The same, for those that may also strike, and be seen to."""
    cdef Entity* unit
    prefetch_moves(world, units, left)
    for unit in units[:min(left, <int>PREFETCH_BATCH)]:
        if get_target(unit.fields):
            map_prefetch(&world.by_id, unit.id)
            prefetch_events(world, find(world, get_owner(unit.fields) or get_target(unit.fields)))


cdef inline int list_mechs(Turn* turns, int left, Entity** mechs) noexcept nogil:
    cdef int index, count = min(left, <int>PREFETCH_BATCH)
    for index in range(count):
        mechs[index] = turns[index].player
    return count


cdef inline void prefetch_turns(World* world, Turn* turns, int left) noexcept nogil:
    """For the next batch of mechs that are to take a turn."""
    cdef Entity* mechs[PREFETCH_BATCH]
    cdef int count = list_mechs(turns, left, mechs), things
    cdef Turn* turn
    for turn in turns[:count]:
        if turn.viewer != NULL:
            prefetch_bytes(turn.viewer, <char*>&turn.viewer.commands[1] - <char*>turn.viewer)
    prefetch_blows(world, mechs, count)
    for turn in turns[:count]:
        if turn.viewer != NULL:
            prefetch(turn.viewer.results.data)
            things = min(turn.player.inventory.count, <int>USUAL_THINGS)
            prefetch_bytes(turn.player.inventory.things, things * sizeof(Thing))


cdef inline void prefetch_activations(Game* game, Turn* turns, int left) noexcept nogil:
    """For the next batch of mechs that are to give their time."""
    cdef Entity* mechs[PREFETCH_BATCH]
    cdef int count = list_mechs(turns, left, mechs)
    cdef int radius = min(game.catalog.rules.ally_wake_radius, <int>CHUNK_SIZE)
    cdef Entity* mech
    cdef GridEntry* entry
    for mech in mechs[:count]:
        prefetch_entity(mech)
    prefetch_scans(game.world, mechs, count, radius, UNIT_KINDS)
    for mech in mechs[:count]:
        scan(game.world, mech.x, mech.y, USUAL_REACH, 1U << KIND_ALLY | 1U << KIND_HOSTILE, &game.in_reach)
        for entry in game.in_reach.items[:game.in_reach.count]:
            prefetch_entity(entity_in(game.world, entry.slot))
