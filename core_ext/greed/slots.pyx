"""A mech's deployment slots. A thing that enters one goes to the end of the hold, so the oldest is first."""

from libc.stdint cimport uint64_t

from core_ext.engine.fields cimport lowest_bit
from core_ext.engine.inventory cimport put_things, set_thing
from core_ext.engine.packing cimport things_of
from core_ext.engine.state cimport NOBODY, Thing, mix
from core_ext.greed.cargo cimport take_tree
from core_ext.greed.units cimport is_goods
from core_ext.greed.wire cimport *
from core_ext.wire cimport *


cdef int free_slot(Entity* mech) noexcept nogil:
    """The first, counting from 1, or 0 if all are full."""
    cdef Thing* thing
    cdef uint64_t filled = 1
    for thing in things_of(mech)[:mech.inventory.count]:
        filled |= 1U << (get_slot(thing.fields) & 31)
    cdef int slot = lowest_bit(~filled)
    return slot if slot <= get_slots(mech.fields) else 0


cdef void put_in_slot(Game* game, Entity* mech, int index) noexcept nogil:
    """If all are full, the oldest goes back to the inventory."""
    cdef int slot = free_slot(mech), oldest = 0
    while slot == 0 and oldest < mech.inventory.count:
        slot = get_slot(things_of(mech)[oldest].fields)
        set_thing(game.world, mech, oldest, FIELD_SLOT, 0)
        oldest += 1
    take_tree(game, mech, index)
    write_slot(game.moving.things[0].fields, slot)
    put_things(game.world, mech, mech.inventory.count, &game.moving, 0)


cdef inline bint is_waiting(Thing* thing) noexcept nogil:
    return thing.depth == 0 and get_slot(thing.fields) == 0 and is_goods(thing)


cdef void refill_slots(Game* game, Entity* mech) noexcept nogil:
    cdef uint64_t dice = mix(game.world.seed ^ mech.id) + <uint64_t>get_last_command(mech.fields)
    cdef int index, waiting, drawn
    while mech.inventory.count and free_slot(mech):
        drawn = NOBODY
        waiting = 0
        for index in range(mech.inventory.count):
            if is_waiting(things_of(mech) + index):
                waiting += 1
                dice = mix(dice + 1)
                drawn = index if dice % waiting == 0 else drawn
        if drawn == NOBODY:
            return
        put_in_slot(game, mech, drawn)


cdef void shuffle_slots(Game* game, Entity* mech) noexcept nogil:
    cdef int index
    for index in range(mech.inventory.count):
        set_thing(game.world, mech, index, FIELD_SLOT, 0)
    refill_slots(game, mech)
