"""Keeps inventories small between ticks. Most things in a world are seldom read, and are mostly zeros.

An inventory that is not a player's is kept as runs: the bytes of some things that are not 0, each after its
distance from the last. Its `count` is always right. `inventory_of` unpacks it for the rest of the tick.
"""

from libc.stdint cimport uint8_t, uint64_t
from libc.stdlib cimport free, malloc
from libc.string cimport memcmp, memcpy, memset

from core_ext.buffers cimport Buffer, make_room, or_abort, put_byte, put_bytes, release, reserve
from core_ext.engine.fields cimport lowest_bit
from core_ext.engine.idmap cimport map_get, map_put
from core_ext.engine.limits cimport MAX_SHARED_BYTES
from core_ext.engine.state cimport EntityList, hash_bytes
from core_ext.wire cimport *

cdef enum:
    END = 0
    LONGEST_GAP = 255
    LONGEST_STRETCH = 0x7F
    SHARED = 0x80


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


cdef void put_run(Buffer* out, Thing* things, size_t count) noexcept nogil:
    cdef Thing thing
    cdef uint64_t word
    cdef uint8_t* at
    cdef size_t index, offset, byte, position, last = 0  # Positions count from 1.
    for index in range(count):
        thing = things[index]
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


cdef const uint8_t* read_run(const uint8_t* run, Thing* things) noexcept nogil:
    """The things must be zeroed. Returns what follows the run."""
    cdef size_t position = 0
    while run[0] != END:
        position += run[0]
        (<uint8_t*>things)[position - 1] = run[1]
        run += 2
    return run + 1


cdef uint8_t* share(World* world, const uint8_t* run, size_t size) noexcept nogil:
    """The world's one copy of a run, which lasts as long as the world. NULL if it can have none."""
    cdef uint64_t hashed = hash_bytes(run, size)
    cdef Buffer* shared = <Buffer*>map_get(&world.shared_runs, hashed)
    if shared != NULL:
        return shared.data if shared.size == size and memcmp(shared.data, run, size) == 0 else NULL
    if world.shared_bytes + size > MAX_SHARED_BYTES:
        return NULL
    shared = <Buffer*>or_abort(malloc(sizeof(Buffer) + size))
    shared[0] = Buffer(<uint8_t*>memcpy(shared + 1, run, size), size, 0)
    map_put(&world.shared_runs, hashed, shared)
    world.shared_bytes += size
    return shared.data


cdef inline bint repeats(Thing* thing) noexcept nogil:
    """What has no id is a blueprint. The outermost says where, but those inside it are as in many others."""
    return thing.id == 0 and thing.depth > 0


cdef void put_packed(World* world, Buffer* out, Inventory* inventory) noexcept nogil:
    """For each stretch: how many things it has, and then their run, or the address of a shared one."""
    cdef Thing* things = inventory.things
    cdef uint8_t* shared
    cdef size_t start
    cdef int first = 0, end = 0
    while first < inventory.count:
        while end < inventory.count and end - first < LONGEST_STRETCH and (
            repeats(things + end) == repeats(things + first)
        ):
            end += 1
        put_byte(out, end - first)
        start = out.size
        put_run(out, things + first, end - first)
        shared = share(world, out.data + start, out.size - start) if repeats(things + first) else NULL
        if shared != NULL:
            out.size = start
            out.data[start - 1] |= SHARED
            put_bytes(out, &shared, sizeof(shared))
        first = end


cdef void read_packed(Entity* entity, Inventory* into) noexcept nogil:
    cdef const uint8_t* packed = entity.packed_things
    cdef uint8_t* shared
    cdef int first = 0, head
    into.count = entity.inventory.count
    make_room(&into.things, into.count, &into.capacity, sizeof(Thing))
    memset(into.things, 0, into.count * sizeof(Thing))
    while first < into.count:
        head = packed[0]
        if head & SHARED:
            memcpy(&shared, packed + 1, sizeof(shared))
            read_run(shared, into.things + first)
            packed += 1 + sizeof(shared)
        else:
            packed = read_run(packed + 1, into.things + first)
        first += head & LONGEST_STRETCH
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
        put_packed(world, &world.packing, things)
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


cdef void free_packing(World* world) noexcept nogil:
    cdef size_t index
    for index in range(world.shared_runs.capacity):
        free(world.shared_runs.slots[index].value)
    free(world.shared_runs.slots)
    free(world.unpacked.items)
    free(world.peeked.things)
    release(&world.packing)
