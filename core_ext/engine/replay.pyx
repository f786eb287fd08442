"""Reads change records back. Stored bytes are checked like any input, since C arrays are not.

Records are read for a mask of parts. Unless that is all of them, and the zone is ours, a record about
land that is not loaded is passed over. In a ghost zone, each change is shown to its viewers.
"""

from libc.stdint cimport UINT64_MAX, int64_t
from libc.string cimport memchr, memcpy, memset

from core_ext.buffers cimport Buffer, has_more, put_bytes, read_byte, read_sized, read_varint, reader_of
from core_ext.engine.entities cimport find, find_player, install, move, recycle, remove, uninstall
from core_ext.engine.fields cimport lowest_bit, thing_fields, write_field
from core_ext.engine.ghosts cimport linger, show_ghost, update_ghost
from core_ext.engine.grid cimport add_chunk, place
from core_ext.engine.interest cimport announce_chunk, show_event
from core_ext.engine.inventory cimport splice
from core_ext.engine.limits cimport *
from core_ext.engine.packing cimport peek_inventory, store_things
from core_ext.engine.records cimport (
    RECORD_CHANGE,
    RECORD_DEPARTURE,
    RECORD_EVENT,
    RECORD_MOVE,
    RECORD_REMOVAL,
    RECORD_TERRAIN,
    RECORD_WHOLE,
)
from core_ext.engine.schema cimport key_slot
from core_ext.engine.state cimport (
    INVENTORY_BIT,
    INVENTORY_EDITS_BIT,
    NOBODY,
    NOTES_BIT,
    Chunk,
    Event,
    Inventory,
    KeyTable,
    Thing,
    bit,
    chunk_at,
    chunk_in,
    entity_in,
    fill_terrain,
    part_index,
    zone_index,
)
from core_ext.packed_fields cimport Fields
from core_ext.wire cimport *


class RecordError(ValueError):
    """Saved data is corrupt."""


class UnknownContent(RecordError):
    """A record names content that does not exist. The records after it have been read."""


cdef inline int require(bint condition, const char* fault) except -1:
    if not condition:
        raise RecordError(fault.decode())
    return 0


cdef inline int find_row(KeyTable* table, Reader key) noexcept nogil:
    """The row that a key names, counting from 1. It is 0 for no key, and NOBODY for an unknown one."""
    return table.rows[key_slot(table, key.at, key.end - key.at)] or NOBODY if key.at < key.end else 0


cdef str describe_unknown(Reader key):
    return f"no content is called {key.at[:min(key.end - key.at, 64)].decode(errors='replace')!r}"


cdef int read_coordinate(World* world, Reader* reader, int scale) except -1:
    cdef uint64_t value = read_varint(reader)
    require(value <= <uint64_t>((world.size - 1) // scale), "a position is outside the world")
    return value


cdef int set_name(Draft* draft, const unsigned char* name, size_t size) except -1:
    require(size <= MAX_NAME_BYTES and memchr(name, 0, size) == NULL, "a name is too long, or not text")
    memcpy(draft.name, name, size)
    draft.name[size] = 0
    draft.entity.name = draft.name
    return 0


cdef object read_numbers(World* world, Reader* reader, uint64_t mask, Fields* fields):
    """Returns the error for content that is unknown, if any is, having read past it."""
    cdef int field
    cdef int64_t value
    cdef Reader key
    unknown = None
    while mask:
        field = lowest_bit(mask)
        mask &= mask - 1
        if world.schema.tables[field] != NULL:
            key = read_sized(reader)
            value = find_row(world.schema.tables[field], key)
            if value == NOBODY:
                unknown = UnknownContent(describe_unknown(key))
                continue
        else:
            value = read_varint(reader)
            require(0 <= value <= world.schema.largest[field], "a field is out of range")
        write_field(&world.schema, fields, field, value)
    return unknown


cdef int add_thing(Inventory* inventory, Thing* thing, uint64_t depth) except -1:
    cdef uint64_t deepest = inventory.things[inventory.count - 1].depth + 1 if inventory.count else 0
    require(depth <= deepest, "a thing is inside nothing")
    splice(inventory, inventory.count, thing, 1, depth)
    return 0


cdef object read_thing(World* world, Reader* reader, bint is_wanted):
    cdef Thing thing
    memset(&thing, 0, sizeof(thing))
    thing.id = read_varint(reader)
    cdef uint64_t depth = read_varint(reader), mask = read_varint(reader)
    require(not reader.failed, "a record is cut short")
    require(not mask & ~thing_fields(world.schema.known_fields), "a thing has an unknown field")
    unknown = read_numbers(world, reader, mask, thing.fields)
    if is_wanted:
        add_thing(&world.read_inventory, &thing, depth)
    return unknown


cdef object read_inventory(World* world, Reader* reader):
    cdef uint64_t count = read_varint(reader)
    unknown = None
    world.read_inventory.count = 0
    while <uint64_t>world.read_inventory.count < count:
        unknown = read_thing(world, reader, True) or unknown
    return unknown


cdef object read_inventory_runs(World* world, Reader* reader, Inventory* old):
    """With no `old` inventory, they are only read past."""
    cdef uint64_t left = read_varint(reader), kept, start, end = 0
    cdef Thing* thing
    unknown = None
    world.read_inventory.count = 0
    while left:
        kept = read_varint(reader)
        require(not reader.failed and kept <= left, "an inventory's edits are corrupt")
        left -= max(kept, 1ULL)
        if kept == 0:
            unknown = read_thing(world, reader, old != NULL) or unknown
            continue
        start = read_varint(reader)
        if old != NULL:
            require(end <= start <= <uint64_t>old.count and kept <= old.count - start, "an edit does not fit")
            end = start + kept
            for thing in old.things[start:end]:
                add_thing(&world.read_inventory, thing, thing.depth)
    return unknown


cdef int read_fields(World* world, Reader* reader, uint64_t mask, Entity* model, Entity* holder) except -1:
    """The model only borrows its inventory and notes, which last until the next record is read."""
    cdef uint64_t numbers = mask & ~(bit(INVENTORY_EDITS_BIT) | bit(INVENTORY_BIT) | bit(NOTES_BIT))
    cdef Inventory* old
    cdef Reader notes
    require(not numbers & ~world.schema.known_fields, "a record has an unknown field")
    unknown = read_numbers(world, reader, numbers, model.fields)
    if mask & bit(INVENTORY_EDITS_BIT):
        old = peek_inventory(holder, &world.peeked) if holder != NULL else NULL
        unknown = read_inventory_runs(world, reader, old) or unknown
        model.inventory = world.read_inventory
    if mask & bit(INVENTORY_BIT):
        unknown = read_inventory(world, reader) or unknown
        model.inventory = world.read_inventory
    if mask & bit(NOTES_BIT):
        notes = read_sized(reader)
        model.notes = Buffer(<unsigned char*>notes.at, notes.end - notes.at, 0)
    require(not reader.failed, "a record is cut short")
    if unknown is not None:
        raise unknown
    return 0


cdef int read_whole(World* world, Reader* reader, Draft* draft) except -1:
    cdef Entity* entity = &draft.entity
    cdef Reader name
    memset(draft, 0, sizeof(Draft))
    entity.id = read_varint(reader)
    entity.x = read_coordinate(world, reader, 1)
    entity.y = read_coordinate(world, reader, 1)
    cdef uint64_t mask = read_varint(reader)
    if mask & bit(FIELD_NAME):
        name = read_sized(reader)
        set_name(draft, name.at, name.end - name.at)
    require(not mask & bit(INVENTORY_EDITS_BIT), "a whole entity has edits")
    read_fields(world, reader, mask & ~bit(FIELD_NAME), entity, NULL)
    cdef int64_t kind = get_kind(entity.fields), account = get_account(entity.fields)
    require(kind < MAX_KINDS and world.schema.known_kinds >> kind & 1, "an entity is of an unknown kind")
    require((account != 0) == world.schema.player_kinds >> kind & 1, "only players have accounts")
    return require(entity.id != 0, "an entity has no id")


cdef int require_new(World* world, Entity* model) except -1:
    cdef Entity* known = find(world, model.id)
    cdef int64_t account = get_account(model.fields)
    require(known == NULL or known.ghost, "an entity is in the world twice")
    return require(account == 0 or find_player(world, account) == NULL, "a player is in the world twice")


cdef int read_entity(World* world, bytes record, Draft* draft) except -1:
    cdef Reader reader = reader_of(record, len(record))
    require(read_byte(&reader) == RECORD_WHOLE, "an entity's record is not whole")
    read_whole(world, &reader, draft)
    require_new(world, &draft.entity)
    return require(not has_more(&reader), "an entity's record goes on after its end")


cdef void expire_ghosts(World* world, Chunk* chunk) noexcept:
    """They go as this tick is played, but for those that the following records show again."""
    cdef Entity* ghost
    cdef int index
    for index in range(chunk.entry_count):
        ghost = entity_in(world, chunk.entries[index].slot)
        if not ghost.shown_until:
            linger(world, ghost, False)


cdef int replay_terrain(World* world, Zone* zone, Reader* reader, uint64_t parts) except -1:
    cdef int chunk_x = read_coordinate(world, reader, CHUNK_SIZE)
    cdef int chunk_y = read_coordinate(world, reader, CHUNK_SIZE)
    require(zone_index(chunk_x, chunk_y) == zone.index, "a chunk belongs to another zone")
    cdef Chunk* chunk = chunk_in(zone, part_index(chunk_x, chunk_y))
    require(chunk == NULL or zone.ghost, "a chunk is made twice")
    cdef int rows[256]
    cdef unsigned char tiles[CHUNK_TILES]
    cdef unsigned char heights[CHUNK_TILES]
    cdef int stored_tile, row, filled = 0
    cdef uint64_t run, length
    cdef Reader key
    memset(rows, 0, sizeof(rows))
    for _ in range(read_byte(reader)):
        stored_tile = read_byte(reader)
        key = read_sized(reader)
        rows[stored_tile] = find_row(world.schema.tiles, key)
        if rows[stored_tile] == NOBODY:
            # Nothing can stand on land that is left out.
            raise RecordError(describe_unknown(key))
    while filled < CHUNK_TILES:
        run = read_varint(reader)
        length = (run >> 3) + 1
        row = rows[read_byte(reader)]
        require(not reader.failed and row and filled + length <= CHUNK_TILES, "terrain is corrupt")
        memset(tiles + filled, row - 1, length)
        memset(heights + filled, run & 7, length)
        filled += length
    if not parts & bit(part_index(chunk_x, chunk_y)):
        return 0
    if chunk == NULL:
        chunk = add_chunk(world, chunk_x, chunk_y)
    else:
        expire_ghosts(world, chunk)
    fill_terrain(chunk, tiles, heights)
    announce_chunk(world, chunk)
    return 0


cdef int replay_whole(World* world, Zone* zone, Reader* reader, uint64_t parts) except -1:
    cdef Draft draft
    cdef Entity* model = &draft.entity
    read_whole(world, reader, &draft)
    cdef int chunk_x = model.x >> CHUNK_SHIFT, chunk_y = model.y >> CHUNK_SHIFT
    require(zone_index(chunk_x, chunk_y) == zone.index, "an entity stands in another zone")
    if zone.ghost:
        show_ghost(world, model)
    elif parts & bit(part_index(chunk_x, chunk_y)):
        require(chunk_at(world, model.x, model.y) != NULL, "an entity stands on land that is not there")
        require_new(world, model)
        if find(world, model.id) != NULL:
            remove(world, find(world, model.id))
        install(world, model, model.x, model.y)
    return 0


cdef Entity* read_subject(World* world, Zone* zone, Reader* reader) noexcept:
    cdef Entity* entity = find(world, read_varint(reader))
    return entity if entity != NULL and entity.chunk.zone == zone and not entity.shown_until else NULL


cdef int replay_change(World* world, Zone* zone, Reader* reader, int record, bint strict) except -1:
    cdef Entity* entity = read_subject(world, zone, reader)
    cdef Entity model
    cdef uint64_t mask = 0
    cdef int x = 0, y = 0
    if record == RECORD_MOVE:
        x = read_coordinate(world, reader, 1)
        y = read_coordinate(world, reader, 1)
    if entity != NULL:
        memcpy(model.fields, entity.fields, sizeof(model.fields))
    if record in (RECORD_CHANGE, RECORD_MOVE):
        mask = read_varint(reader)
        require(not mask & (bit(FIELD_NAME) | bit(FIELD_KIND) | bit(FIELD_ACCOUNT)), "a fixed field changes")
        try:
            read_fields(world, reader, mask, &model, entity)
        except UnknownContent:
            # Left as it was, it would have later edits applied to the wrong things.
            if entity != NULL and not zone.ghost and not entity.dirty and entity.viewer == NOBODY:
                uninstall(world, entity)
                recycle(world, entity)
            raise
        mask |= bit(INVENTORY_BIT) if mask & bit(INVENTORY_EDITS_BIT) else 0
    if entity == NULL:
        return require(not strict, "a record speaks of an entity that is not there")
    require(record != RECORD_MOVE or chunk_at(world, x, y) == entity.chunk, "a move leaves its chunk")
    if zone.ghost:
        if record == RECORD_MOVE:
            move(world, entity, x, y)
        update_ghost(world, entity, &model, mask)
        if record in (RECORD_REMOVAL, RECORD_DEPARTURE):
            linger(world, entity, record == RECORD_DEPARTURE)
        return 0
    require(not entity.dirty and entity.viewer == NOBODY, "a record speaks of an entity in play")
    memcpy(entity.fields, model.fields, sizeof(model.fields))
    if mask & bit(INVENTORY_BIT):
        store_things(world, entity, &model.inventory)
    if mask & bit(NOTES_BIT):
        entity.notes.size = 0
        put_bytes(&entity.notes, model.notes.data, model.notes.size)
    if record == RECORD_MOVE:
        place(world, entity, x, y)
        entity.old_x = x
        entity.old_y = y
    elif record != RECORD_CHANGE:
        uninstall(world, entity)
        recycle(world, entity)
    return 0


cdef void replay_event(World* world, Zone* zone, Reader* reader) noexcept:
    cdef Event event
    event.target = read_varint(reader)
    event.source = read_varint(reader)
    event.kind = read_byte(reader)
    event.amount = read_varint(reader)
    cdef Entity* target = find(world, event.target)
    if zone.ghost and target != NULL and not reader.failed:
        show_event(world, &event, target)


cdef int replay(World* world, Zone* zone, Reader* records, uint64_t parts) except -1:
    cdef int record
    unknown = None
    while has_more(records):
        record = read_byte(records)
        try:
            if record == RECORD_TERRAIN:
                replay_terrain(world, zone, records, parts)
            elif record == RECORD_WHOLE:
                replay_whole(world, zone, records, parts)
            elif record in (RECORD_CHANGE, RECORD_MOVE, RECORD_REMOVAL, RECORD_DEPARTURE):
                replay_change(world, zone, records, record, parts == UINT64_MAX and not zone.ghost)
            elif record == RECORD_EVENT:
                replay_event(world, zone, records)
            else:
                raise RecordError(f"there is no record of type {record}")
        except UnknownContent as error:
            unknown = error
    require(not records.failed, "a record is cut short")
    if unknown is not None:
        raise unknown
    return 0
