"""Translates between a game's names for its fields and content, and the engine's numbers."""

from libc.stdint cimport INT64_MAX
from libc.string cimport strcpy

from core_ext.engine.state cimport MAX_FIELDS, MAX_KEY_BYTES, MAX_ROWS, bit
from core_ext.wire cimport FIELD_NAME


cdef int fill_table(KeyTable* table, keys) except -1:
    for key in keys:
        encoded = key.encode()
        if table.count == MAX_ROWS or not 0 < len(encoded) < MAX_KEY_BYTES:
            raise ValueError(f"there is no room for the content key {key!r}")
        strcpy(table.keys[table.count], encoded)
        table.count += 1
    return 0


cdef int fill_schema(Schema* schema, tuple fields, dict tables, KeyTable* room) except -1:
    """`room` has a zeroed place for each of the tables, and must outlive the schema."""
    cdef int number
    names = list(tables)
    for number, name in enumerate(names):
        fill_table(&room[number], tables[name])
    schema.tiles = &room[<int>names.index("tiles")]
    for number, name, audience, table in fields:
        if not 0 <= number < MAX_FIELDS:
            raise ValueError(f"field {name} needs a larger MAX_FIELDS")
        schema.known_fields |= bit(number)
        schema.largest[number] = INT64_MAX
        if audience.name != "NOBODY":
            schema.own_fields |= bit(number)
        if audience.name == "EVERYONE":
            schema.public_fields |= bit(number)
        if table is not None:
            schema.tables[number] = &room[<int>names.index(table)]
    return 0


cdef dict describe(Schema* schema, tuple fields, Entity* entity):
    cdef int number
    description = {"id": entity.id, "x": entity.x, "y": entity.y, "ghost": bool(entity.ghost)}
    for number, name, _, table in fields:
        value = entity.fields[number]
        if number == FIELD_NAME:
            description[name] = entity.name.decode(errors="replace") if entity.name != NULL else ""
        elif table is not None:
            description[name] = schema.tables[number].keys[value - 1].decode() if value else None
        else:
            description[name] = value
    return description
