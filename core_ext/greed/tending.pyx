"""What real time does to loaded land: claims, shields and fights lapse, and nests rebuild what has gone.

A nest keeps the plan of each unit, cache and door in its chunk. It stamps a plan when it finds its post
empty, so the wait goes on while the land is not loaded.
"""

from libc.stdint cimport INT64_MAX, int64_t, uint16_t
from libc.string cimport memcpy, memset

from core_ext.engine.activities cimport end_activity, may_run
from core_ext.engine.entities cimport append, set_field, sort_by_id
from core_ext.engine.grid cimport blocker_in, has_land
from core_ext.engine.holds cimport set_thing, tree_end
from core_ext.engine.scans cimport scan
from core_ext.engine.state cimport (
    MAX_KINDS,
    ZONE_CHUNKS,
    Chunk,
    Spot,
    Thing,
    World,
    Zone,
    chunk_at,
    count_of_kind,
    end_of_kind,
    entity_in,
    tile_index,
)
from core_ext.greed.damage cimport end_duel
from core_ext.greed.holdings cimport create_entity, create_things, model_after, receive, tree_size
from core_ext.greed.paths cimport find_room
from core_ext.greed.piles cimport end_claim, tidy_pile
from core_ext.greed.state cimport Rules
from core_ext.greed.units cimport has_passed, place_x, place_y
from core_ext.greed.wire cimport (
    FIELD_POST,
    FIELD_REBUILD_S,
    FIELD_RIVAL,
    FIELD_SHIELD_UNTIL,
    FIELD_STAMP,
    KIND_HOSTILE,
    KIND_LOOT,
    KIND_MECH,
    KIND_NEST,
    KIND_TRIGGER,
)
from core_ext.wire cimport FIELD_ACCOUNT, FIELD_KIND, FIELD_OWNER, VIEW_RADIUS

cdef enum:
    # Each chunk is tended once in this many ticks.
    ROUND_TICKS = 16
    # Nothing hostile is built this close to a mech, until it has waited twice its time.
    BERTH = 4


cdef Entity* build(Game* game, Hold* plans, int index, int x, int y) noexcept nogil:
    """Make the entity that a plan describes, on one of our tiles. NULL if the tile is taken."""
    cdef Thing* plan = plans.things + index
    cdef Entity model
    if plan.fields[FIELD_KIND] not in (KIND_HOSTILE, KIND_LOOT, KIND_TRIGGER):
        return NULL
    if plan.fields[FIELD_KIND] != KIND_LOOT and chunk_at(game.world, x, y).blockers[tile_index(x, y)]:
        return NULL
    memset(&model, 0, sizeof(model))
    memcpy(model.fields, plan.fields, sizeof(plan.fields))
    model.fields[FIELD_STAMP] = model.fields[FIELD_REBUILD_S] = model.fields[FIELD_ACCOUNT] = 0
    model.fields[FIELD_POST] = plan.fields[FIELD_POST] if plan.fields[FIELD_REBUILD_S] else 0
    cdef Entity* entity = create_entity(game, &model, x, y)
    create_things(game, entity, plan + 1, tree_size(plans, index) - 1)
    receive(game, entity)
    if plan.fields[FIELD_KIND] == KIND_LOOT:
        tidy_pile(game, entity)
    return entity


cdef bint is_manned_from_within(Game* game, Chunk* chunk, Thing* plan, int x, int y) noexcept nogil:
    cdef Entity* other = blocker_in(game.world, chunk, x, y)
    cdef int kind = plan.fields[FIELD_KIND] & (MAX_KINDS - 1), index
    if other != NULL and other.fields[FIELD_POST] == plan.fields[FIELD_POST]:
        return True
    for index in range(chunk.starts[kind], end_of_kind(chunk, kind)):
        if entity_in(game.world, chunk.spots[index].slot).fields[FIELD_POST] == plan.fields[FIELD_POST]:
            return True
    return False


cdef bint is_manned_from_nearby(Game* game, Thing* plan, int x, int y) noexcept nogil:
    cdef Spot* spot
    if plan.fields[FIELD_KIND] != KIND_HOSTILE:
        return False
    scan(game.world, x, y, 2 * VIEW_RADIUS, 1U << KIND_HOSTILE, &game.in_sight)
    for spot in game.in_sight.items[:game.in_sight.count]:
        if entity_in(game.world, spot.slot).fields[FIELD_POST] == plan.fields[FIELD_POST]:
            return True
    return False


cdef bint find_site(Game* game, Entity* nest, Thing* plan, int* x, int* y) noexcept nogil:
    """Whether a plan can be built now. Nobody holds a guard back for long by standing on or by its post."""
    cdef int64_t wait_s = plan.fields[FIELD_REBUILD_S]
    cdef Entity model
    if plan.fields[FIELD_KIND] != KIND_HOSTILE:
        return True
    # Units that were lured in, or deployed and left, count against the chunk's own.
    if count_of_kind(nest.chunk, KIND_HOSTILE) > nest.hold.count:
        return False
    if not has_passed(game, plan.fields[FIELD_STAMP] + wait_s, 2 * wait_s):
        scan(game.world, x[0], y[0], BERTH, 1U << KIND_MECH, &game.in_sight)
        return not game.in_sight.count
    model_after(plan, KIND_HOSTILE, 0, &model)
    return not nest.chunk.blockers[tile_index(x[0], y[0])] or find_room(game, &model, x, y)


cdef int64_t tend_plan(Game* game, Entity* nest, int index) noexcept nogil:
    """Returns the time until which this would do nothing more, if nothing leaves the chunk."""
    cdef Thing* plan = nest.hold.things + index
    cdef int x = place_x(plan.fields[FIELD_POST]), y = place_y(plan.fields[FIELD_POST])
    cdef int64_t stamp = plan.fields[FIELD_STAMP], wait_s = plan.fields[FIELD_REBUILD_S], calm_until_s = 0
    if chunk_at(game.world, x, y) != nest.chunk or not wait_s:
        return INT64_MAX
    if not has_passed(game, stamp, wait_s):
        return stamp
    if is_manned_from_within(game, nest.chunk, plan, x, y):
        stamp, calm_until_s = 0, INT64_MAX
    elif is_manned_from_nearby(game, plan, x, y):
        stamp = 0
    elif stamp == 0:
        stamp = calm_until_s = game.world.now_s + wait_s if has_land(game.world, x, y, VIEW_RADIUS) else 0
    elif find_site(game, nest, plan, &x, &y):
        stamp = 0 if build(game, &nest.hold, index, x, y) != NULL else stamp
    set_thing(game.world, nest, index, FIELD_STAMP, stamp)
    return calm_until_s


cdef void tend_nest(Game* game, Entity* nest) noexcept nogil:
    cdef int index = 0
    while index < nest.hold.count:
        nest.chunk.calm_until_s = min(nest.chunk.calm_until_s, tend_plan(game, nest, index))
        index = tree_end(&nest.hold, index)


cdef inline bint has_timers(Entity* entity) noexcept nogil:
    cdef int64_t* fields = entity.fields
    return fields[FIELD_KIND] == KIND_NEST or (
        fields[FIELD_OWNER] | fields[FIELD_SHIELD_UNTIL] | fields[FIELD_RIVAL] != 0
    )


cdef void tend_entity(Game* game, Entity* entity) noexcept nogil:
    cdef Rules* rules = &game.catalog.rules
    cdef int64_t* fields = entity.fields
    if fields[FIELD_KIND] == KIND_NEST:
        tend_nest(game, entity)
    elif fields[FIELD_KIND] == KIND_LOOT:
        if fields[FIELD_OWNER] and has_passed(game, fields[FIELD_STAMP], rules.reserved_s):
            end_claim(game, entity)
    else:
        if fields[FIELD_SHIELD_UNTIL] and has_passed(game, fields[FIELD_SHIELD_UNTIL], rules.shield_s):
            set_field(game.world, entity, FIELD_SHIELD_UNTIL, 0)
        if fields[FIELD_RIVAL] and has_passed(game, fields[FIELD_STAMP], rules.duel_s):
            end_duel(game, entity)


cdef void list_timed(Game* game, Chunk* chunk, int kind) noexcept nogil:
    cdef Entity* entity
    cdef int index
    for index in range(chunk.starts[kind], end_of_kind(chunk, kind)):
        entity = entity_in(game.world, chunk.spots[index].slot)
        if not entity.ghost and has_timers(entity):
            append(&game.affected, entity)


cdef void tend_chunk(Game* game, Chunk* chunk) noexcept nogil:
    cdef Entity* entity
    game.affected.count = 0
    list_timed(game, chunk, KIND_MECH)
    list_timed(game, chunk, KIND_LOOT)
    if chunk.kinds >> KIND_NEST & 1 and not chunk.calm_from_s <= game.world.now_s < chunk.calm_until_s:
        chunk.calm_from_s, chunk.calm_until_s = game.world.now_s, INT64_MAX
        list_timed(game, chunk, KIND_NEST)
    sort_by_id(&game.affected)
    for entity in game.affected.items[:game.affected.count]:
        if may_run(game.world, "timers of entity", entity.id, entity.fields[FIELD_KIND]):
            tend_entity(game, entity)
    end_activity()


cdef void tend_land(Game* game) noexcept nogil:
    cdef World* world = game.world
    cdef Zone* zone
    cdef size_t index
    cdef int turn, part
    for index in range(world.own_zones.size // sizeof(uint16_t)):
        zone = world.zones[(<uint16_t*>world.own_zones.data)[index]]
        for turn in range(ZONE_CHUNKS // ROUND_TICKS):
            part = turn * ROUND_TICKS + world.tick % ROUND_TICKS
            if zone.chunks[part] != NULL:
                tend_chunk(game, zone.chunks[part])
