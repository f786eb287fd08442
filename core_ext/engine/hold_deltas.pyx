"""Tells a client how its own hold has changed. Things that have not changed keep their order."""

from libc.stdint cimport uint64_t

from core_ext.buffers cimport put_byte, put_bytes, put_sized, put_varint
from core_ext.engine.fields cimport filled_among, lowest_bit, thing_fields
from core_ext.engine.state cimport Hold, Thing
from core_ext.wire cimport OP_HOLD


cdef void put_thing(World* world, Buffer* out, Thing* thing) noexcept nogil:
    cdef uint64_t mask = filled_among(thing.fields, thing_fields(world.schema.own_fields))
    put_varint(out, thing.id)
    put_varint(out, thing.depth)
    put_varint(out, mask)
    while mask:
        put_varint(out, thing.fields[lowest_bit(mask)])
        mask &= mask - 1


cdef int old_place(Viewer* viewer, Thing* thing, int start) noexcept nogil:
    """Where the client has a thing as it is now, or else the length of its list."""
    cdef int count = viewer.held.size // sizeof(uint64_t)
    if thing.changed_at > viewer.hold_sent_at:
        return count
    while start < count and (<uint64_t*>viewer.held.data)[start] != thing.id:
        start += 1
    return start


cdef void put_hold_edits(World* world, Buffer* out, Viewer* viewer) noexcept nogil:
    cdef Hold* hold = &viewer.entity.hold
    cdef Buffer* edits = &world.edits
    cdef int old_count = viewer.held.size // sizeof(uint64_t), old = 0, new = 0, first, place
    edits.size = 0
    while new < hold.count:
        place = old_place(viewer, hold.things + new, old)
        put_varint(edits, place - old if place < old_count else 0)
        old = place if place < old_count else old
        first = new
        while new < hold.count and old < old_count and old_place(viewer, hold.things + new, old) == old:
            old += 1
            new += 1
        put_varint(edits, new - first)
        first = new
        while new < hold.count and old_place(viewer, hold.things + new, old) == old_count:
            new += 1
        put_varint(edits, new - first)
        for place in range(first, new):
            put_thing(world, edits, hold.things + place)
    put_byte(out, OP_HOLD)
    put_sized(out, edits.data, edits.size)
    viewer.hold_sent_at = world.tick
    viewer.held.size = 0
    for place in range(hold.count):
        put_bytes(&viewer.held, &hold.things[place].id, sizeof(uint64_t))
