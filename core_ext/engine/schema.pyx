"""Translates between a game's names for its fields and content, and the engine's numbers."""

from libc.stdint cimport INT64_MAX, int64_t
from libc.string cimport strcpy

from core_ext.engine.state cimport MAX_FIELDS, MAX_KEY_BYTES, MAX_ROWS, MAX_VERBS, THING_FIELDS, Shape, bit
from core_ext.wire cimport MAX_COMMAND_ARGUMENTS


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


cdef int fill_shapes(Schema* schema, dict shapes) except -1:
    for verb, (argument_count, has_text) in shapes.items():
        if not 0 <= verb < MAX_VERBS or not 0 <= argument_count <= MAX_COMMAND_ARGUMENTS:
            raise ValueError(f"there is no room for the verb {verb!r}")
        schema.shapes[<int>verb] = Shape(True, argument_count, has_text)
    return 0


cdef object value_of(Schema* schema, int64_t* values, int number):
    if schema.tables[number] == NULL:
        return values[number]
    return schema.tables[number].keys[values[number] - 1].decode() if values[number] else None


cdef dict describe_thing(Schema* schema, tuple fields, Thing* thing):
    """Only the fields that are not 0."""
    cdef int number
    description = {"id": thing.id, "depth": thing.depth}
    for number, name, _, _ in fields:
        if number < THING_FIELDS and thing.fields[number]:
            description[name] = value_of(schema, thing.fields, number)
    return description


cdef dict describe(Schema* schema, tuple fields, Entity* entity):
    cdef int number
    description = {"id": entity.id, "x": entity.x, "y": entity.y, "ghost": bool(entity.ghost)}
    for number, name, _, _ in fields:
        description[name] = value_of(schema, entity.fields, number)
    description["name"] = entity.name.decode(errors="replace") if entity.name != NULL else ""
    description["hold"] = [
        describe_thing(schema, fields, entity.hold.things + number) for number in range(entity.hold.count)
    ]
    description["notes"] = notes_of(entity)
    return description


cdef bytes notes_of(Entity* entity):
    return (<char*>entity.notes.data)[:entity.notes.size] if entity.notes.size else b""
