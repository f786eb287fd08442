"""Translates between a game's names for its fields and content, and the engine's numbers."""

from libc.stdint cimport uint64_t
from libc.string cimport strcpy

from core_ext.engine.fields cimport get_field
from core_ext.engine.limits cimport *
from core_ext.engine.packing cimport things_of
from core_ext.engine.state cimport FieldPlace, Shape, bit
from core_ext.wire cimport *

from protocol.layout import lay_out


cdef int fill_table(KeyTable* table, keys) except -1:
    for key in keys:
        encoded = key.encode()
        if table.count == MAX_ROWS or not 0 < len(encoded) < MAX_KEY_BYTES:
            raise ValueError(f"there is no room for the content key {key!r}")
        strcpy(table.keys[table.count], encoded)
        table.sizes[table.count] = len(encoded)
        table.count += 1
        table.rows[key_slot(table, <bytes>encoded, len(encoded))] = table.count
    return 0


cdef int fill_schema(Schema* schema, tuple fields, dict tables, KeyTable* room) except -1:
    """`room` has a zeroed place for each of the tables, and must outlive the schema."""
    cdef int number, stamps = 0
    names = list(tables)
    for number, name in enumerate(names):
        fill_table(&room[number], tables[name])
    schema.tiles = &room[<int>names.index("tiles")]
    for (number, name, audience, table, largest), (offset, width) in lay_out(fields).items():
        if not 0 <= number < MAX_FIELDS:
            raise ValueError(f"field {name} needs a larger MAX_FIELDS")
        if number < THING_FIELDS and offset + sizeof(uint64_t) > THING_FIELD_BYTES:
            raise ValueError(f"field {name} needs a larger THING_FIELD_BYTES")
        if offset + sizeof(uint64_t) > ENTITY_FIELD_BYTES:
            raise ValueError(f"field {name} needs a larger ENTITY_FIELD_BYTES")
        schema.places[number] = FieldPlace((1 << 8 * width) - 1, offset, stamps)
        schema.known_fields |= bit(number)
        schema.largest[number] = largest
        if audience.name != "NOBODY":
            schema.own_fields |= bit(number)
        if audience.name == "EVERYONE":
            if stamps == MAX_PUBLIC_FIELDS:
                raise ValueError(f"field {name} needs a larger MAX_PUBLIC_FIELDS")
            schema.public_fields |= bit(number)
            stamps += 1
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
        if number < THING_FIELDS and get_field(schema, thing.fields, number):
            description[name] = value_of(schema, number, get_field(schema, thing.fields, number))
    return description


cdef dict describe(Schema* schema, tuple fields, Entity* entity):
    cdef int number
    description = {"id": entity.id, "x": entity.x, "y": entity.y, "ghost": bool(entity.ghost)}
    for number, name, _, _, _ in fields:
        description[name] = value_of(schema, number, get_field(schema, entity.fields, number))
    description["name"] = entity.name.decode(errors="replace") if entity.name != NULL else ""
    description["inventory"] = [
        describe_thing(schema, fields, things_of(entity) + number)
        for number in range(entity.inventory.count)
    ]
    description["notes"] = notes_of(entity)
    return description


cdef bytes notes_of(Entity* entity):
    return (<char*>entity.notes.data)[:entity.notes.size] if entity.notes.size else b""
