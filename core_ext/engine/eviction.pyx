"""Evicts idle chunks, and frees zones and the world."""

from libc.stdint cimport uint16_t
from libc.stdlib cimport free

from core_ext.buffers cimport release
from core_ext.engine.entities cimport clear_dirty, recycle, uninstall
from core_ext.engine.grid cimport free_chunk, has_player_near
from core_ext.engine.limits cimport *
from core_ext.engine.packing cimport free_packing
from core_ext.engine.pool cimport free_pool, give_back
from core_ext.engine.state cimport Entity, Viewer, bit, chunk_in, entity_in
from core_ext.engine.subscriptions cimport free_subscriptions
from core_ext.engine.viewers cimport drop_viewer
from core_ext.wire cimport *


cdef void unload(World* world, Chunk* chunk) noexcept nogil:
    cdef Entity* entity
    while chunk.entry_count:
        entity = entity_in(world, chunk.entries[chunk.entry_count - 1].slot)
        uninstall(world, entity)
        # A dirty one is recycled at the end of the tick.
        if not entity.dirty:
            recycle(world, entity)
    world.stats.chunks[chunk.zone.ghost] -= 1
    free_chunk(world, chunk)


cdef int evict_idle_chunks(World* world, Zone* zone) noexcept nogil:
    """Unload saved chunks with no subscriber, and nobody near at this call or the last. Returns the rest."""
    cdef int part, remaining = 0
    cdef Chunk* chunk
    cdef bint idle
    for part in range(ZONE_CHUNKS):
        chunk = chunk_in(zone, part)
        if chunk == NULL:
            continue
        idle = not has_player_near(world, chunk)
        if idle and chunk.idle and not (zone.unsaved | zone.subscribed) & bit(part):
            unload(world, chunk)
        else:
            chunk.idle = idle
            remaining += 1
    return remaining


cdef void free_zone(World* world, Zone* zone) noexcept nogil:
    cdef uint16_t* own = <uint16_t*>world.own_zones.data
    cdef size_t index, kept = 0
    cdef int part
    for part in range(ZONE_CHUNKS):
        if chunk_in(zone, part) != NULL:
            unload(world, chunk_in(zone, part))
    for index in range(world.own_zones.size // sizeof(uint16_t)):
        own[kept] = own[index]
        kept += own[index] != zone.index
    world.own_zones.size = kept * sizeof(uint16_t)
    world.zones[zone.index] = NULL
    release(&zone.journal)
    free_subscriptions(zone)
    give_back(&world.pool.spare_zones, zone, sizeof(Zone))


cdef void free_world(World* world) noexcept nogil:
    cdef Viewer* viewer
    cdef int index
    for viewer in world.viewers.items[:world.viewers.count]:
        if viewer.entity != NULL:
            drop_viewer(world, viewer)
        free(viewer)
    clear_dirty(world)
    for index in range(ZONES_ACROSS * ZONES_ACROSS):
        if world.zones[index] != NULL:
            free_zone(world, world.zones[index])
    free_pool(&world.pool)
    for index in range(MAX_LINKS):
        release(&world.outboxes[index].results)
        release(&world.outboxes[index].others)
    release(&world.changed_zones)
    release(&world.chunk_requests)
    release(&world.due_chunks)
    release(&world.lingering)
    release(&world.owing)
    release(&world.large_records)
    release(&world.frame)
    release(&world.edits)
    release(&world.own_zones)
    release(&world.suspensions)
    release(&world.undo.entities)
    release(&world.undo.sizes)
    release(&world.undo.outputs)
    release(&world.undo.new_chunks)
    free_packing(world)
    free(world.read_inventory.things)
    free(world.zones)
    free(world.pages)
    free(world.unused.items)
    free(world.dirty.items)
    free(world.by_id.slots)
    free(world.by_account.slots)
    free(world.by_route.slots)
    free(world.viewers.items)
    free(world.unused_viewers.items)
    release(&world.waiting)
    free(world.deadlines)
    free(world.due.items)
    free(world.with_commands.items)
    free(world.nearby.items)
    free(world.view_cache)
    free(world)
