"""Writes change records. Journals, saved chunks and entities in transit are all made of them."""

from libc.stdint cimport int64_t, uint16_t, uint64_t
from libc.stdlib cimport free
from libc.string cimport memset, strlen

from core_ext.buffers cimport put_byte, put_bytes, put_sized, put_varint
from core_ext.engine.entities cimport append, entity_at, find, log_size, sort_by_id
from core_ext.engine.fields cimport filled_among, filled_fields, get_field, lowest_bit, thing_fields
from core_ext.engine.limits cimport *
from core_ext.engine.packing cimport peek_inventory
from core_ext.engine.state cimport (
    INVENTORY_BIT,
    INVENTORY_EDITS_BIT,
    NOTES_BIT,
    EntityList,
    Inventory,
    KeyTable,
    Subscription,
    Thing,
    Zone,
    bit,
    chunk_at,
    entity_in,
    height_at,
    part_bit,
    tile_index,
)
from core_ext.packed_fields cimport Fields
from core_ext.wire cimport *


cdef inline void put_key(Buffer* out, KeyTable* table, int row) noexcept nogil:
    put_sized(out, table.keys[row], table.sizes[row])


cdef void put_numbers(World* world, Buffer* out, Fields* fields, uint64_t mask) noexcept nogil:
    cdef int field
    cdef int64_t value
    while mask:
        field = lowest_bit(mask)
        mask &= mask - 1
        value = get_field(&world.schema, fields, field)
        if world.schema.tables[field] == NULL or value == 0:
            put_varint(out, value)
        else:
            put_key(out, world.schema.tables[field], value - 1)


cdef void put_thing(World* world, Buffer* out, Thing* thing) noexcept nogil:
    cdef uint64_t mask = filled_among(&world.schema, thing.fields, thing_fields(world.schema.known_fields))
    put_varint(out, thing.id)
    put_varint(out, thing.depth)
    put_varint(out, mask)
    put_numbers(world, out, thing.fields, mask)


cdef void put_inventory(World* world, Buffer* out, Inventory* inventory) noexcept nogil:
    cdef Thing* thing
    put_varint(out, inventory.count)
    for thing in inventory.things[:inventory.count]:
        put_thing(world, out, thing)


cdef void put_inventory_runs(World* world, Buffer* out, Inventory* inventory) noexcept nogil:
    """Runs of things that are as the last tick left them, and the others whole."""
    cdef Thing* things = inventory.things
    cdef int start = 0, end
    put_varint(out, inventory.count)
    while start < inventory.count:
        end = start
        while end < inventory.count and things[end].changed_at != world.tick and (
            things[end].old_index - things[start].old_index == end - start
        ):
            end += 1
        put_varint(out, end - start)
        if end > start:
            put_varint(out, things[start].old_index)
        else:
            put_thing(world, out, things + start)
        start = max(end, start + 1)


cdef void put_fields(World* world, Buffer* out, Entity* entity, uint64_t mask) noexcept nogil:
    put_varint(out, mask)
    if mask & bit(FIELD_NAME):
        put_sized(out, entity.name, strlen(entity.name))
    put_numbers(world, out, entity.fields, mask & world.schema.known_fields & ~bit(FIELD_NAME))
    if mask & bit(INVENTORY_EDITS_BIT):
        put_inventory_runs(world, out, peek_inventory(entity, &world.peeked))
    if mask & bit(INVENTORY_BIT):
        put_inventory(world, out, peek_inventory(entity, &world.peeked))
    if mask & bit(NOTES_BIT):
        put_sized(out, entity.notes.data, entity.notes.size)


cdef void put_start(Buffer* out, int record, Entity* entity) noexcept nogil:
    put_byte(out, record)
    put_varint(out, entity.id)
    if record == RECORD_WHOLE or record == RECORD_MOVE:
        put_varint(out, entity.x)
        put_varint(out, entity.y)


cdef void put_whole(World* world, Buffer* out, Entity* entity) noexcept nogil:
    put_start(out, RECORD_WHOLE, entity)
    cdef uint64_t extras = <uint64_t>(entity.inventory.count > 0) << INVENTORY_BIT
    extras |= <uint64_t>(entity.notes.size > 0) << NOTES_BIT
    put_fields(world, out, entity, filled_fields(&world.schema, entity, world.schema.known_fields) | extras)


cdef inline int ground_at(Chunk* chunk, int tile) noexcept nogil:
    return height_at(chunk, tile) << 8 | chunk.terrain.tiles[tile]


cdef inline void put_run(Buffer* out, int ground, int length) noexcept nogil:
    put_varint(out, (length - 1) << 3 | ground >> 8)
    put_byte(out, ground & 0xFF)


cdef void put_runs(Buffer* out, Chunk* chunk, int left, int top, int side) noexcept nogil:
    """Write a square of a chunk, row by row."""
    cdef int ground = ground_at(chunk, tile_index(left, top)), length = 0, y, tile
    for y in range(top, top + side):
        for tile in range(tile_index(left, y), tile_index(left, y) + side):
            if ground_at(chunk, tile) != ground:
                put_run(out, ground, length)
                ground = ground_at(chunk, tile)
                length = 0
            length += 1
    put_run(out, ground, length)


cdef void put_terrain(World* world, Buffer* out, Chunk* chunk) noexcept nogil:
    cdef bint used[MAX_ROWS]
    cdef int index, count = 0
    memset(used, 0, sizeof(used))
    for index in range(CHUNK_TILES):
        count += not used[chunk.terrain.tiles[index]]
        used[chunk.terrain.tiles[index]] = True
    put_byte(out, RECORD_TERRAIN)
    put_varint(out, chunk.x)
    put_varint(out, chunk.y)
    put_byte(out, count)
    for index in range(MAX_ROWS):
        if used[index]:
            put_byte(out, index)
            put_key(out, world.schema.tiles, index)
    put_runs(out, chunk, 0, 0, CHUNK_SIZE)


cdef void put_chunk(World* world, Buffer* out, Chunk* chunk, uint32_t kinds) noexcept nogil:
    cdef EntityList entities = EntityList(NULL, 0, 0)
    cdef Entity* entity
    cdef int index
    put_terrain(world, out, chunk)
    for index in range(chunk.entry_count):
        entity = entity_in(world, chunk.entries[index].slot)
        if not entity.ghost and kinds >> get_kind(entity.fields) & 1:
            append(&entities, entity)
    sort_by_id(&entities)
    for index in range(entities.count):
        put_whole(world, out, entity_at(&entities, index))
    free(entities.items)


cdef Buffer* journal_for(World* world, Chunk* chunk) noexcept nogil:
    """Note that a chunk has changed, and return where to say how."""
    cdef Zone* zone = chunk.zone
    cdef uint16_t index = zone.index
    if zone.changed == 0:
        put_bytes(&world.changed_zones, &index, sizeof(index))
    zone.changed |= part_bit(chunk)
    zone.unsaved |= zone.changed
    if world.undo.is_open:
        log_size(world, &zone.journal.size)
    return &zone.journal


cdef void record_terrain(World* world, Chunk* chunk) noexcept nogil:
    put_terrain(world, journal_for(world, chunk), chunk)


cdef inline void publish(World* world, Chunk* chunk, Buffer* records, size_t start) noexcept nogil:
    """Copy the end of `records` to the subscribers of the chunk that it speaks of."""
    cdef Zone* zone = chunk.zone
    cdef uint64_t part = part_bit(chunk)
    cdef Subscription* each
    if not zone.subscribed & part:
        return
    for each in zone.subscriptions[:zone.subscription_count]:
        if each.parts & ~each.missing & part:
            if world.undo.is_open:
                log_size(world, &each.records.size)
            put_bytes(&each.records, records.data + start, records.size - start)


cdef void record_event(World* world, Chunk* chunk, Event* event) noexcept nogil:
    """An event is no state, so it is only for subscribers."""
    cdef Buffer* record = &world.edits
    if not chunk.zone.subscribed:
        return
    record.size = 0
    put_byte(record, RECORD_EVENT)
    put_varint(record, event.target)
    put_varint(record, event.source)
    put_byte(record, event.kind)
    put_varint(record, event.amount)
    publish(world, chunk, record, 0)


cdef inline void end_record(World* world, Entity* entity, Chunk* chunk, size_t start) noexcept nogil:
    """Publish it, and remember whose a large one is, so that they can be charged for it."""
    cdef int64_t[2] pair
    cdef size_t size = chunk.zone.journal.size - start
    if world.schema.shown_kinds >> get_kind(entity.fields) & 1:
        publish(world, chunk, &chunk.zone.journal, start)
    if size > LARGE_RECORD_BYTES:
        entity = entity if get_account(entity.fields) else find(world, get_owner(entity.fields))
        if entity != NULL:
            pair[0], pair[1] = get_account(entity.fields), size
            put_bytes(&world.large_records, pair, sizeof(pair))


cdef void record_change(World* world, Entity* entity) noexcept nogil:
    """Append the net effect of this tick on an entity to its zone's journal."""
    cdef Buffer* journal
    cdef size_t start
    cdef Chunk* birthplace
    cdef uint64_t edits
    cdef bint is_ours = entity.chunk != NULL and not entity.ghost
    if entity.old_chunk != NULL and not entity.was_ghost:
        journal = journal_for(world, entity.old_chunk)
        start = journal.size
        if is_ours and entity.chunk == entity.old_chunk:
            put_start(
                journal,
                RECORD_CHANGE if entity.x == entity.old_x and entity.y == entity.old_y else RECORD_MOVE,
                entity,
            )
            edits = bit(INVENTORY_BIT) | bit(INVENTORY_EDITS_BIT)
            edits = edits if entity.changed & bit(INVENTORY_BIT) else 0
            put_fields(world, journal, entity, entity.changed ^ edits)
            end_record(world, entity, entity.chunk, start)
            return
        put_start(journal, RECORD_DEPARTURE if entity.ghost else RECORD_REMOVAL, entity)
        end_record(world, entity, entity.old_chunk, start)
    # Entering a chunk whole means that each chunk's history can be read without its neighbours'.
    if is_ours:
        journal = journal_for(world, entity.chunk)
        start = journal.size
        put_whole(world, journal, entity)
        end_record(world, entity, entity.chunk, start)
    elif entity.old_chunk == NULL:
        # It came and went within the tick, but the zone must save that it may have issued an id.
        birthplace = chunk_at(world, entity.old_x, entity.old_y)
        if birthplace != NULL and not birthplace.zone.ghost:
            journal_for(world, birthplace)
