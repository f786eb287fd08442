"""What real time does to loaded land: claims, shields and duels expire, and spawners run."""

from libc.stdint cimport INT64_MAX, uint16_t

from core_ext.engine.activities cimport end_activity, may_run
from core_ext.engine.entities cimport append, set_field, sort_by_id
from core_ext.engine.limits cimport *
from core_ext.engine.state cimport Chunk, Entity, World, Zone, bit, end_of_kind, entity_in, part_bit
from core_ext.greed.damage cimport end_duel
from core_ext.greed.garrisons cimport watch_flag
from core_ext.greed.piles cimport end_claim
from core_ext.greed.respawn cimport run_spawner
from core_ext.greed.state cimport Rules
from core_ext.greed.units cimport has_passed
from core_ext.greed.wire cimport *
from core_ext.packed_fields cimport Fields
from core_ext.wire cimport *

cdef enum:
    # Each chunk that may have a timer running is checked once in this many ticks.
    SWEEP_TICKS = 16


cdef inline bint has_timers(Entity* entity) noexcept nogil:
    cdef Fields* fields = entity.fields
    return get_kind(fields) == KIND_NEST or (
        get_owner(fields) | get_shield_until(fields) | get_rival(fields) != 0
    )


cdef void run_entity_timers(Game* game, Entity* entity) noexcept nogil:
    cdef Rules* rules = &game.catalog.rules
    cdef Fields* fields = entity.fields
    if get_kind(fields) == KIND_NEST:
        run_spawner(game, entity)
    elif get_kind(fields) == KIND_TRIGGER:
        watch_flag(game, entity)
    elif get_kind(fields) == KIND_LOOT:
        if get_owner(fields) and has_passed(game, get_stamp(fields), rules.reserved_s):
            end_claim(game, entity)
    else:
        if get_shield_until(fields) and has_passed(game, get_shield_until(fields), rules.shield_s):
            set_field(game.world, entity, FIELD_SHIELD_UNTIL, 0)
        if get_rival(fields) and has_passed(game, get_stamp(fields), rules.duel_s):
            end_duel(game, entity)


cdef void list_timed(Game* game, Chunk* chunk, int kind) noexcept nogil:
    cdef Entity* entity
    cdef int index
    for index in range(chunk.starts[kind], end_of_kind(chunk, kind)):
        entity = entity_in(game.world, chunk.entries[index].slot)
        if not entity.ghost and has_timers(entity):
            append(&game.affected, entity)


cdef void run_chunk_timers(Game* game, Chunk* chunk) noexcept nogil:
    cdef Entity* entity
    game.affected.count = 0
    list_timed(game, chunk, KIND_MECH)
    list_timed(game, chunk, KIND_LOOT)
    list_timed(game, chunk, KIND_TRIGGER)
    cdef bint has_more = game.affected.count > 0, has_spawner = chunk.kinds >> KIND_NEST & 1
    if has_spawner and not chunk.timers_checked_s <= game.world.now_s < chunk.next_timer_s:
        chunk.timers_checked_s, chunk.next_timer_s = game.world.now_s, INT64_MAX
        list_timed(game, chunk, KIND_NEST)
    sort_by_id(&game.affected)
    for entity in game.affected.items[:game.affected.count]:
        if may_run(game.world, "timers of entity", entity.id, get_kind(entity.fields)):
            run_entity_timers(game, entity)
    end_activity()
    if not has_more and not (has_spawner and chunk.next_timer_s != INT64_MAX):
        chunk.zone.timed &= ~part_bit(chunk)


cdef void run_timers(Game* game) noexcept nogil:
    cdef World* world = game.world
    cdef Zone* zone
    cdef size_t index
    cdef int turn, part
    for index in range(world.own_zones.size // sizeof(uint16_t)):
        zone = world.zones[(<uint16_t*>world.own_zones.data)[index]]
        for turn in range(ZONE_CHUNKS // SWEEP_TICKS):
            part = turn * SWEEP_TICKS + world.tick % SWEEP_TICKS
            if zone.loaded & zone.timed & bit(part):
                run_chunk_timers(game, zone.chunks + part)
