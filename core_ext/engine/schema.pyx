"""Translates between a game's names for its fields and content, and the engine's numbers."""

from libc.string cimport strcpy

from core_ext.engine.limits cimport *
from core_ext.engine.state cimport Shape, bit
from core_ext.wire cimport *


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
    for number, name, audience, table, largest in fields:
        if not 0 <= number < MAX_FIELDS:
            raise ValueError(f"field {name} needs a larger MAX_FIELDS")
        schema.known_fields |= bit(number)
        schema.largest[number] = largest
        if audience.name != "NOBODY":
            schema.own_fields |= bit(number)
        if audience.name == "EVERYONE":
            schema.public_fields |= bit(number)
        if table is not None:
            schema.tables[number] = &room[<int>names.index(table)]
    return 0


cdef int fill_shapes(Schema* schema, verbs) except -1:
    cdef Shape* shape
    for verb in verbs:
        if not 0 <= verb < MAX_VERBS or len(verb.largest) > MAX_COMMAND_ARGUMENTS:
            raise ValueError(f"there is no room for the verb {verb!r}")
        shape = &schema.shapes[<int>verb]
        shape.is_known, shape.argument_count, shape.has_text = True, len(verb.largest), verb.has_text
        shape.is_free, shape.is_scripted = not verb.takes_turn, verb.is_scripted
        for index, largest in enumerate(verb.largest):
            shape.largest[<int>index] = largest
    return 0


cdef object value_of(Schema* schema, int field, int64_t value):
    """A row of content comes as its key."""
    if schema.tables[field] == NULL:
        return value
    return schema.tables[field].keys[value - 1].decode() if value else None


cdef dict describe_thing(Schema* schema, tuple fields, Thing* thing):
    """Only the fields that are not 0."""
    cdef int number
    description = {"id": thing.id, "depth": thing.depth}
    for number, name, _, _, _ in fields:
        if number < THING_FIELDS and thing.fields[number]:
            description[name] = value_of(schema, number, thing.fields[number])
    return description


cdef dict describe(Schema* schema, tuple fields, Entity* entity):
    cdef int number
    description = {"id": entity.id, "x": entity.x, "y": entity.y, "ghost": bool(entity.ghost)}
    for number, name, _, _, _ in fields:
        description[name] = value_of(schema, number, entity.fields[number])
    description["name"] = entity.name.decode(errors="replace") if entity.name != NULL else ""
    description["inventory"] = [
        describe_thing(schema, fields, entity.inventory.things + number)
        for number in range(entity.inventory.count)
    ]
    description["notes"] = notes_of(entity)
    return description


cdef bytes notes_of(Entity* entity):
    return (<char*>entity.notes.data)[:entity.notes.size] if entity.notes.size else b""
