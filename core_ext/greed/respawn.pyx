"""Spawning from blueprints, and respawning what has gone.

A spawner keeps the blueprint of each unit, cache and door in its chunk. It stamps one when it finds its post
empty, so the wait goes on while the land is not loaded.
"""

from libc.stdint cimport INT64_MAX, int64_t
from libc.string cimport memcpy, memset

from core_ext.engine.grid cimport blocker_in, is_loaded, scan
from core_ext.engine.inventory cimport set_thing, tree_end
from core_ext.engine.limits cimport *
from core_ext.engine.state cimport (
    Chunk,
    GridEntry,
    Thing,
    chunk_at,
    count_of_kind,
    end_of_kind,
    entity_in,
    tile_index,
)
from core_ext.greed.cargo cimport model_after, receive, tree_size
from core_ext.greed.ledger cimport create_entity, create_things
from core_ext.greed.pathfinding cimport find_room
from core_ext.greed.piles cimport update_pile
from core_ext.greed.units cimport has_passed, place_x, place_y
from core_ext.greed.wire cimport *
from core_ext.wire cimport *

cdef enum:
    # Nothing hostile respawns this close to a mech, until it has waited twice its time.
    CLEARANCE = 4


cdef Entity* spawn(Game* game, Inventory* blueprints, int index, int x, int y) noexcept nogil:
    """Make the entity that a blueprint describes, on one of our tiles. NULL if the tile is taken."""
    cdef Thing* blueprint = blueprints.things + index
    cdef Entity model
    if blueprint.fields[FIELD_KIND] not in (KIND_HOSTILE, KIND_LOOT, KIND_TRIGGER):
        return NULL
    if blueprint.fields[FIELD_KIND] != KIND_LOOT and chunk_at(game.world, x, y).blockers[tile_index(x, y)]:
        return NULL
    memset(&model, 0, sizeof(model))
    memcpy(model.fields, blueprint.fields, sizeof(blueprint.fields))
    model.fields[FIELD_STAMP] = model.fields[FIELD_REBUILD_S] = model.fields[FIELD_ACCOUNT] = 0
    model.fields[FIELD_POST] = blueprint.fields[FIELD_POST] if blueprint.fields[FIELD_REBUILD_S] else 0
    cdef Entity* entity = create_entity(game, &model, x, y)
    create_things(game, entity, blueprint + 1, tree_size(blueprints, index) - 1)
    receive(game, entity)
    if blueprint.fields[FIELD_KIND] == KIND_LOOT:
        update_pile(game, entity)
    return entity


cdef bint is_spawned_in_chunk(Game* game, Chunk* chunk, Thing* blueprint, int x, int y) noexcept nogil:
    cdef Entity* other = blocker_in(game.world, chunk, x, y)
    cdef int kind = blueprint.fields[FIELD_KIND] & (MAX_KINDS - 1), index
    cdef int64_t post = blueprint.fields[FIELD_POST]
    if other != NULL and other.fields[FIELD_POST] == post:
        return True
    for index in range(chunk.starts[kind], end_of_kind(chunk, kind)):
        if entity_in(game.world, chunk.entries[index].slot).fields[FIELD_POST] == post:
            return True
    return False


cdef bint is_spawned_nearby(Game* game, Thing* blueprint, int x, int y) noexcept nogil:
    cdef GridEntry* entry
    if blueprint.fields[FIELD_KIND] != KIND_HOSTILE:
        return False
    scan(game.world, x, y, 2 * VIEW_RADIUS, 1U << KIND_HOSTILE, &game.in_sight)
    for entry in game.in_sight.items[:game.in_sight.count]:
        if entity_in(game.world, entry.slot).fields[FIELD_POST] == blueprint.fields[FIELD_POST]:
            return True
    return False


cdef bint find_site(Game* game, Entity* spawner, Thing* blueprint, int* x, int* y) noexcept nogil:
    """Whether it can respawn now. Nobody holds a guard back for long by standing on or by its post."""
    cdef int64_t wait_s = blueprint.fields[FIELD_REBUILD_S]
    cdef Entity model
    if blueprint.fields[FIELD_KIND] != KIND_HOSTILE:
        return True
    # Units that were lured in, or deployed and left, count against the chunk's own.
    if count_of_kind(spawner.chunk, KIND_HOSTILE) > spawner.inventory.count:
        return False
    if not has_passed(game, blueprint.fields[FIELD_STAMP] + wait_s, 2 * wait_s):
        scan(game.world, x[0], y[0], CLEARANCE, 1U << KIND_MECH, &game.in_sight)
        return not game.in_sight.count
    model_after(blueprint, KIND_HOSTILE, 0, &model)
    return not spawner.chunk.blockers[tile_index(x[0], y[0])] or find_room(game, &model, x, y)


cdef int64_t run_respawn(Game* game, Entity* spawner, int index) noexcept nogil:
    """Returns the time until which this would do nothing more, if nothing leaves the chunk."""
    cdef Thing* blueprint = spawner.inventory.things + index
    cdef int x = place_x(blueprint.fields[FIELD_POST]), y = place_y(blueprint.fields[FIELD_POST])
    cdef int64_t stamp = blueprint.fields[FIELD_STAMP], wait_s = blueprint.fields[FIELD_REBUILD_S]
    cdef int64_t next_timer_s = 0
    if chunk_at(game.world, x, y) != spawner.chunk or not wait_s:
        return INT64_MAX
    if not has_passed(game, stamp, wait_s):
        return stamp
    if is_spawned_in_chunk(game, spawner.chunk, blueprint, x, y):
        stamp, next_timer_s = 0, INT64_MAX
    elif is_spawned_nearby(game, blueprint, x, y):
        stamp = 0
    elif stamp == 0:
        stamp = next_timer_s = game.world.now_s + wait_s if is_loaded(game.world, x, y, VIEW_RADIUS) else 0
    elif find_site(game, spawner, blueprint, &x, &y):
        stamp = 0 if spawn(game, &spawner.inventory, index, x, y) != NULL else stamp
    set_thing(game.world, spawner, index, FIELD_STAMP, stamp)
    return next_timer_s


cdef void run_spawner(Game* game, Entity* spawner) noexcept nogil:
    cdef int index = 0
    while index < spawner.inventory.count:
        spawner.chunk.next_timer_s = min(spawner.chunk.next_timer_s, run_respawn(game, spawner, index))
        index = tree_end(&spawner.inventory, index)
