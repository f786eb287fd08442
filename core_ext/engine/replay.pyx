"""Reads change records back. Stored bytes are checked like any input, since C arrays are not."""

from libc.stdint cimport int64_t, uint64_t
from libc.string cimport memchr, memcmp, memcpy, memset, strlen

from core_ext.buffers cimport has_more, read_byte, read_sized, read_varint, reader_of
from core_ext.engine.entities cimport find, find_player, install, recycle, uninstall
from core_ext.engine.fields cimport lowest_bit
from core_ext.engine.grid cimport add_chunk, place
from core_ext.engine.interest cimport announce_land
from core_ext.engine.records cimport RECORD_CHANGE, RECORD_MOVE, RECORD_REMOVAL, RECORD_TERRAIN, RECORD_WHOLE
from core_ext.engine.state cimport (
    CHUNK_SHIFT,
    CHUNK_SIZE,
    CHUNK_TILES,
    MAX_KINDS,
    NOBODY,
    Chunk,
    KeyTable,
    bit,
    chunk_at,
    zone_index,
)
from core_ext.wire cimport FIELD_ACCOUNT, FIELD_KIND, FIELD_NAME


class RecordError(ValueError):
    """Saved data is corrupt, or names content that does not exist."""


cdef int require(bint condition, const char* fault) except -1:
    if not condition:
        raise RecordError(fault.decode())
    return 0


cdef int read_key(Reader* reader, KeyTable* table) except -1:
    """The row that a key names, counting from 1, or 0 for no key."""
    cdef Reader key = read_sized(reader)
    cdef size_t size = key.end - key.at
    cdef int row
    if size == 0:
        return 0
    for row in range(table.count):
        if strlen(table.keys[row]) == size and memcmp(table.keys[row], key.at, size) == 0:
            return row + 1
    raise RecordError(f"no content is called {key.at[:min(size, <size_t>64)].decode(errors='replace')!r}")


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


cdef int read_fields(World* world, Reader* reader, uint64_t mask, int64_t* fields) except -1:
    cdef int field
    cdef uint64_t value
    require(not mask & ~world.schema.known_fields, "a record has an unknown field")
    while mask:
        field = lowest_bit(mask)
        mask &= mask - 1
        if world.schema.tables[field] != NULL:
            fields[field] = read_key(reader, world.schema.tables[field])
        else:
            value = read_varint(reader)
            require(value <= <uint64_t>world.schema.largest[field], "a field is out of range")
            fields[field] = value
    require(not reader.failed, "a record is cut short")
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
    read_fields(world, reader, mask & ~bit(FIELD_NAME), entity.fields)
    cdef int64_t kind = entity.fields[FIELD_KIND], account = entity.fields[FIELD_ACCOUNT]
    require(kind < MAX_KINDS and world.schema.known_kinds >> kind & 1, "an entity is of an unknown kind")
    require((account != 0) == world.schema.player_kinds >> kind & 1, "only players have accounts")
    require(entity.id != 0 and find(world, entity.id) == NULL, "an entity has no id, or another's")
    require(account == 0 or find_player(world, account) == NULL, "a player is in the world twice")
    return 0


cdef int read_traveller(World* world, bytes record, Draft* draft) except -1:
    cdef Reader reader = reader_of(record, len(record))
    require(read_byte(&reader) == RECORD_WHOLE, "a traveller's record is not a whole entity")
    read_whole(world, &reader, draft)
    return require(not has_more(&reader), "a traveller's record goes on after its end")


cdef int replay_terrain(World* world, Zone* zone, Reader* reader) except -1:
    cdef int chunk_x = read_coordinate(world, reader, CHUNK_SIZE)
    cdef int chunk_y = read_coordinate(world, reader, CHUNK_SIZE)
    require(zone_index(chunk_x, chunk_y) == zone.index, "a chunk belongs to another zone")
    require(chunk_at(world, chunk_x << CHUNK_SHIFT, chunk_y << CHUNK_SHIFT) == NULL, "a chunk is made twice")
    cdef int rows[256]
    cdef int stored_tile, row, filled = 0
    cdef uint64_t run, length
    memset(rows, 0, sizeof(rows))
    for _ in range(read_byte(reader)):
        stored_tile = read_byte(reader)
        rows[stored_tile] = read_key(reader, world.schema.tiles)
    cdef Chunk* chunk = add_chunk(world, chunk_x, chunk_y)
    while filled < CHUNK_TILES:
        run = read_varint(reader)
        length = (run >> 3) + 1
        row = rows[read_byte(reader)]
        require(not reader.failed and row and filled + length <= CHUNK_TILES, "terrain is corrupt")
        memset(chunk.tiles + filled, row - 1, length)
        memset(chunk.heights + filled, run & 7, length)
        filled += length
    announce_land(world, chunk)
    return 0


cdef int replay_whole(World* world, Zone* zone, Reader* reader) except -1:
    cdef Draft draft
    read_whole(world, reader, &draft)
    cdef Chunk* chunk = chunk_at(world, draft.entity.x, draft.entity.y)
    require(chunk != NULL and chunk.zone == zone, "an entity stands on land that is not there")
    install(world, &draft.entity, draft.entity.x, draft.entity.y)
    return 0


cdef int replay_change(World* world, Zone* zone, Reader* reader, int record) except -1:
    cdef Entity* entity = find(world, read_varint(reader))
    cdef int x, y
    require(entity != NULL and entity.chunk.zone == zone, "a record speaks of an entity that is not there")
    require(not entity.touched and entity.viewer == NOBODY, "a record speaks of an entity in play")
    if record == RECORD_REMOVAL:
        uninstall(world, entity)
        recycle(world, entity)
        return 0
    if record == RECORD_MOVE:
        x = read_coordinate(world, reader, 1)
        y = read_coordinate(world, reader, 1)
        require(chunk_at(world, x, y) == entity.chunk, "a move leaves its chunk")
        place(world, entity, x, y)
        entity.old_x = x
        entity.old_y = y
    cdef uint64_t mask = read_varint(reader)
    require(not mask & (bit(FIELD_NAME) | bit(FIELD_KIND) | bit(FIELD_ACCOUNT)), "a fixed field changes")
    return read_fields(world, reader, mask, entity.fields)


cdef int replay(World* world, Zone* zone, Reader* records) except -1:
    cdef int record
    while has_more(records):
        record = read_byte(records)
        if record == RECORD_TERRAIN:
            replay_terrain(world, zone, records)
        elif record == RECORD_WHOLE:
            replay_whole(world, zone, records)
        elif record in (RECORD_CHANGE, RECORD_MOVE, RECORD_REMOVAL):
            replay_change(world, zone, records, record)
        else:
            raise RecordError(f"there is no record of type {record}")
    return require(not records.failed, "a record is cut short")
