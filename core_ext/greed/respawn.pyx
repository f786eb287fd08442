"""Spawning from blueprints, and respawning what has gone.

A spawner keeps the blueprint of each unit, cache and door in its chunk. It stamps one when it finds its post
empty, so the wait goes on while the land is not loaded. The blueprint's `target` is then the nearest mech,
which is taken to have cleared it.
"""

from libc.stdint cimport INT64_MAX, int64_t
from libc.string cimport memcpy, memset

from core_ext.engine.entities cimport find
from core_ext.engine.grid cimport blocker_in, is_loaded, scan
from core_ext.engine.inventory cimport set_thing, tree_end
from core_ext.engine.limits cimport *
from core_ext.engine.packing cimport peek_inventory
from core_ext.engine.state cimport (
    NOBODY,
    GridEntry,
    chunk_at,
    count_of_kind,
    end_of_kind,
    entity_in,
    is_blocked,
    square_distance,
    tile_index,
)
from core_ext.greed.cargo cimport model_after, receive, tree_size
from core_ext.greed.garrisons cimport is_held
from core_ext.greed.ledger cimport create_entity, create_things
from core_ext.greed.pathfinding cimport find_room
from core_ext.greed.piles cimport update_pile
from core_ext.greed.units cimport account_of, has_passed, place_x, place_y
from core_ext.greed.wire cimport *
from core_ext.wire cimport *

cdef enum:
    # Nothing hostile respawns this close to a mech, until it has waited twice its time.
    CLEARANCE = 4
    # A quest's target is offered to a mech this close to its post, so that it is back before it is in view.
    APPROACH = VIEW_RADIUS + 8
    # By then, all who had a share in the kill have had their credit.
    CREDIT_S = 5


cdef Entity* spawn(Game* game, Inventory* blueprints, int index, int x, int y) noexcept nogil:
    """Make the entity that a blueprint describes, on one of our tiles. NULL if the tile is taken."""
    cdef Thing* blueprint = blueprints.things + index
    cdef Entity model
    if get_kind(blueprint.fields) not in (KIND_HOSTILE, KIND_LOOT, KIND_TRIGGER):
        return NULL
    if get_kind(blueprint.fields) != KIND_LOOT and is_blocked(chunk_at(game.world, x, y), tile_index(x, y)):
        return NULL
    memset(&model, 0, sizeof(model))
    memcpy(model.fields, blueprint.fields, sizeof(blueprint.fields))
    write_stamp(model.fields, 0)
    write_target(model.fields, 0)
    write_rebuild_s(model.fields, 0)
    write_account(model.fields, 0)
    write_post(model.fields, get_post(blueprint.fields) if get_rebuild_s(blueprint.fields) else 0)
    cdef Entity* entity = create_entity(game, &model, x, y)
    create_things(game, entity, blueprint + 1, tree_size(blueprints, index) - 1)
    receive(game, entity)
    if get_kind(blueprint.fields) == KIND_LOOT:
        update_pile(game, entity)
    return entity


cdef Entity* spawner_of(Game* game, Chunk* chunk) noexcept nogil:
    if not count_of_kind(chunk, KIND_NEST):
        return NULL
    return entity_in(game.world, chunk.entries[chunk.starts[<int>KIND_NEST]].slot)


cdef bint is_spawned_in_chunk(Game* game, Chunk* chunk, Thing* blueprint, int x, int y) noexcept nogil:
    cdef Entity* other = blocker_in(game.world, chunk, x, y)
    cdef int kind = get_kind(blueprint.fields) & (MAX_KINDS - 1), index
    cdef int64_t post = get_post(blueprint.fields)
    if other != NULL and get_post(other.fields) == post:
        return True
    for index in range(chunk.starts[kind], end_of_kind(chunk, kind)):
        if get_post(entity_in(game.world, chunk.entries[index].slot).fields) == post:
            return True
    return False


cdef bint is_spawned_nearby(Game* game, Thing* blueprint, int x, int y) noexcept nogil:
    cdef GridEntry* entry
    if get_kind(blueprint.fields) != KIND_HOSTILE:
        return False
    scan(game.world, x, y, 2 * VIEW_RADIUS, 1U << KIND_HOSTILE, &game.in_sight)
    for entry in game.in_sight.items[:game.in_sight.count]:
        if get_post(entity_in(game.world, entry.slot).fields) == get_post(blueprint.fields):
            return True
    return False


cdef int64_t nearest_mech(Game* game, int x, int y) noexcept nogil:
    cdef GridEntry* entry
    cdef Entity* mech
    cdef int64_t nearest = 0
    cdef int distance, least = 2 * VIEW_RADIUS + 1
    scan(game.world, x, y, 2 * VIEW_RADIUS, 1U << KIND_MECH, &game.in_sight)
    for entry in game.in_sight.items[:game.in_sight.count]:
        mech = entity_in(game.world, entry.slot)
        distance = square_distance(mech.x - x, mech.y - y)
        if distance < least or (distance == least and <int64_t>mech.id < nearest):
            nearest, least = mech.id, distance
    return nearest


cdef bint is_watched(Game* game, Thing* blueprint, int x, int y) noexcept nogil:
    """Whether the post is in view of whoever cleared it, or of their party. A door shuts all the same."""
    cdef Entity* clearer = find(game.world, get_target(blueprint.fields))
    cdef GridEntry* entry
    if clearer == NULL or get_kind(blueprint.fields) == KIND_TRIGGER:
        return False
    if square_distance(clearer.x - x, clearer.y - y) <= VIEW_RADIUS:
        return True
    if get_party(clearer.fields):
        scan(game.world, x, y, VIEW_RADIUS, 1U << KIND_MECH, &game.in_sight)
        for entry in game.in_sight.items[:game.in_sight.count]:
            if get_party(entity_in(game.world, entry.slot).fields) == get_party(clearer.fields):
                return True
    return False


cdef bint is_kind_nearby(Game* game, Thing* blueprint, int x, int y) noexcept nogil:
    cdef GridEntry* entry
    scan(game.world, x, y, 2 * VIEW_RADIUS, 1U << KIND_HOSTILE, &game.in_sight)
    for entry in game.in_sight.items[:game.in_sight.count]:
        if get_enemy(entity_in(game.world, entry.slot).fields) == get_enemy(blueprint.fields):
            return True
    return False


cdef void report_missing_target(Game* game, Thing* blueprint, int x, int y) noexcept nogil:
    """Only the scripted rules know who needs it."""
    cdef int64_t stamp = get_stamp(blueprint.fields), wait_s = get_rebuild_s(blueprint.fields)
    cdef GridEntry* entry
    cdef Entity* mech
    if not has_passed(game, stamp - wait_s + CREDIT_S, CREDIT_S) or is_kind_nearby(game, blueprint, x, y):
        return
    scan(game.world, x, y, APPROACH, 1U << KIND_MECH, &game.in_sight)
    for entry in game.in_sight.items[:game.in_sight.count]:
        mech = entity_in(game.world, entry.slot)
        if entry.viewer != NOBODY and not mech.ghost:
            call_target_missing(
                &game.calls, account_of(mech), get_enemy(blueprint.fields), get_post(blueprint.fields),
                has_passed(game, stamp, wait_s),
            )


cdef bint find_free_tile(Game* game, Chunk* chunk, Thing* blueprint, int* x, int* y) noexcept nogil:
    cdef Entity model
    model_after(blueprint, KIND_HOSTILE, 0, &model)
    return not is_blocked(chunk, tile_index(x[0], y[0])) or find_room(game, &model, x, y)


cdef bint find_site(Game* game, Entity* spawner, Thing* blueprint, int* x, int* y) noexcept nogil:
    """Whether it can respawn now. No bystander holds a guard back for long by standing on or by its post."""
    cdef int64_t wait_s = get_rebuild_s(blueprint.fields)
    if get_kind(blueprint.fields) != KIND_HOSTILE:
        return True
    # Units that were lured in, or deployed and left, count against the chunk's own.
    if count_of_kind(spawner.chunk, KIND_HOSTILE) > spawner.inventory.count:
        return False
    if not has_passed(game, get_stamp(blueprint.fields) + wait_s, 2 * wait_s):
        scan(game.world, x[0], y[0], CLEARANCE, 1U << KIND_MECH, &game.in_sight)
        return not game.in_sight.count
    return find_free_tile(game, spawner.chunk, blueprint, x, y)


cdef int64_t run_respawn(Game* game, Entity* spawner, Inventory* blueprints, int index) noexcept nogil:
    """Returns the time until which this would do nothing more, if nothing leaves the chunk."""
    cdef Thing* blueprint = blueprints.things + index
    cdef int x = place_x(get_post(blueprint.fields)), y = place_y(get_post(blueprint.fields))
    cdef int64_t stamp = get_stamp(blueprint.fields), wait_s = get_rebuild_s(blueprint.fields)
    cdef int64_t next_timer_s = 0
    if chunk_at(game.world, x, y) != spawner.chunk or not wait_s:
        return INT64_MAX
    cdef bint is_wanted = stamp and game.catalog.quest_targets[get_enemy(blueprint.fields)]
    if is_wanted:
        report_missing_target(game, blueprint, x, y)
    if not has_passed(game, stamp, wait_s):
        return 0 if is_wanted else stamp
    if stamp and is_watched(game, blueprint, x, y):
        return 0
    if is_spawned_in_chunk(game, spawner.chunk, blueprint, x, y):
        stamp, next_timer_s = 0, INT64_MAX
    elif is_spawned_nearby(game, blueprint, x, y):
        stamp = 0
    elif get_kind(blueprint.fields) == KIND_HOSTILE and stamp and is_held(game, x, y):
        stamp = next_timer_s = game.world.now_s + wait_s
    elif stamp == 0:
        if is_loaded(game.world, x, y, VIEW_RADIUS):
            stamp = game.world.now_s + wait_s
            set_thing(game.world, spawner, index, FIELD_TARGET, nearest_mech(game, x, y))
    elif find_site(game, spawner, blueprint, &x, &y):
        stamp = 0 if spawn(game, blueprints, index, x, y) != NULL else stamp
    if stamp != get_stamp(blueprint.fields):
        set_thing(game.world, spawner, index, FIELD_STAMP, stamp)
    return next_timer_s


cdef void run_spawner(Game* game, Entity* spawner) noexcept nogil:
    cdef Inventory* blueprints = peek_inventory(spawner, &game.blueprints)
    cdef Chunk* chunk = spawner.chunk
    cdef int index = 0
    while index < blueprints.count:
        chunk.next_timer_s = min(chunk.next_timer_s, run_respawn(game, spawner, blueprints, index))
        index = tree_end(blueprints, index)
