"""Keeps inventories small between ticks. Most things in a world are seldom read, and are mostly zeros.

An inventory that is not a player's is kept as its bytes that are not 0, each after its distance from the
last. Its `count` is always right. `inventory_of` unpacks it for the rest of the tick.
"""

from libc.stdint cimport uint8_t, uint64_t
from libc.stdlib cimport free, malloc
from libc.string cimport memcpy, memset

from core_ext.buffers cimport Buffer, make_room, or_abort, put_byte, reserve
from core_ext.engine.fields cimport lowest_bit
from core_ext.engine.state cimport EntityList
from core_ext.wire cimport *

cdef enum:
    END = 0
    LONGEST_GAP = 255


cdef void number_things(Inventory* inventory) noexcept nogil:
    cdef int index
    for index in range(inventory.count):
        inventory.things[index].old_index = index


cdef void copy_things(Inventory* copy, Inventory* source) noexcept nogil:
    copy.count = source.count
    if copy.count:
        make_room(&copy.things, copy.count, &copy.capacity, sizeof(Thing))
        memcpy(copy.things, source.things, copy.count * sizeof(Thing))


cdef void free_things(Inventory* inventory) noexcept nogil:
    free(inventory.things)
    inventory.things, inventory.capacity = NULL, 0


cdef void put_packed(Buffer* out, Inventory* inventory) noexcept nogil:
    cdef Thing thing
    cdef uint64_t word
    cdef uint8_t* at
    cdef size_t index, offset, byte, position, last = 0  # Positions count from 1.
    for index in range(<size_t>inventory.count):
        thing = inventory.things[index]
        thing.changed_at = thing.old_index = 0
        reserve(out, 2 * ((index + 1) * sizeof(Thing) - last))
        at = out.data + out.size
        for offset in range(sizeof(Thing) // 8):
            memcpy(&word, <uint8_t*>&thing + 8 * offset, 8)
            while word:
                byte = lowest_bit(word) >> 3
                position = index * sizeof(Thing) + 8 * offset + byte + 1
                while position - last > LONGEST_GAP:
                    at[0], at[1] = LONGEST_GAP, 0
                    at += 2
                    last += LONGEST_GAP
                at[0], at[1] = position - last, <uint8_t>(word >> 8 * byte)
                at += 2
                last = position
                word &= ~(0xFFULL << 8 * byte)
        out.size = at - out.data
    put_byte(out, END)


cdef void read_packed(Entity* entity, Inventory* into) noexcept nogil:
    cdef uint8_t* packed = entity.packed_things
    cdef size_t position = 0
    into.count = entity.inventory.count
    make_room(&into.things, into.count, &into.capacity, sizeof(Thing))
    cdef uint8_t* unpacked = <uint8_t*>memset(into.things, 0, into.count * sizeof(Thing))
    while packed[0] != END:
        position += packed[0]
        unpacked[position - 1] = packed[1]
        packed += 2
    number_things(into)


cdef void store_things(World* world, Entity* entity, Inventory* things) noexcept nogil:
    """Make these, which may be its own, what the next tick finds in an entity. This records nothing."""
    if get_account(entity.fields):
        if things != &entity.inventory:
            copy_things(&entity.inventory, things)
        number_things(&entity.inventory)
        return
    free(entity.packed_things)
    entity.packed_things = NULL
    entity.inventory.count = things.count
    if things.count:
        world.packing.size = 0
        put_packed(&world.packing, things)
        entity.packed_things = <uint8_t*>or_abort(malloc(world.packing.size))
        memcpy(entity.packed_things, world.packing.data, world.packing.size)
    free_things(&entity.inventory)


cdef Inventory* peek_inventory(Entity* entity, Inventory* scratch) noexcept nogil:
    """For reading only. It leaves an inventory packed, so that a pass over many takes no memory."""
    if not is_packed(entity):
        return &entity.inventory
    read_packed(entity, scratch)
    return scratch


cdef void unpack(Entity* entity) noexcept nogil:
    cdef EntityList* unpacked
    read_packed(entity, &entity.inventory)
    if entity.chunk != NULL:
        unpacked = &entity.chunk.zone.world.unpacked
        make_room(&unpacked.items, unpacked.count + 1, &unpacked.capacity, sizeof(Entity*))
        unpacked.items[unpacked.count] = entity
        unpacked.count += 1


cdef void drop_unpacked(World* world) noexcept nogil:
    """Once those that have changed are stored."""
    cdef Entity* entity
    for entity in world.unpacked.items[:world.unpacked.count]:
        if entity.packed_things != NULL:
            free_things(&entity.inventory)
    world.unpacked.count = 0
