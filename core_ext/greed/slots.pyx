"""A mech's deployment slots. A thing that enters one goes to the end of the hold, so the oldest is first.

Identical items share a slot: one of them has its number, and hands it on when it is used.
"""

from libc.stdint cimport uint64_t
from libc.string cimport memset

from core_ext.engine.fields cimport lowest_bit
from core_ext.engine.inventory cimport put_things, set_thing
from core_ext.engine.limits cimport *
from core_ext.engine.packing cimport things_of
from core_ext.engine.state cimport NOBODY, Thing, bit, mix
from core_ext.greed.cargo cimport take_tree
from core_ext.greed.units cimport is_goods
from core_ext.greed.wire cimport *
from core_ext.wire cimport *


cdef struct ItemSet:
    uint64_t rows[(MAX_ROWS >> 6) + 1]

cdef struct SlotSurvey:
    ItemSet items
    int filled
    bint has_unit
    bint is_any_waiting
    bint is_unit_waiting


cdef inline bint is_item(Thing* thing) noexcept nogil:
    return get_kind(thing.fields) == KIND_ITEM


cdef inline bint is_waiting(Thing* thing) noexcept nogil:
    return thing.depth == 0 and get_slot(thing.fields) == 0 and is_goods(thing)


cdef inline bint add_item(ItemSet* items, Thing* thing) noexcept nogil:
    """Returns whether it is the first of its kind."""
    cdef int row = get_item(thing.fields)
    cdef bint is_first = not items.rows[row >> 6] & bit(row & 63)
    items.rows[row >> 6] |= bit(row & 63)
    return is_first


cdef int find_twin(Entity* mech, int index, bint is_in_slot) noexcept nogil:
    """An item like the one at `index`, either in a slot or waiting for one; or NOBODY."""
    cdef Thing* things = things_of(mech)
    cdef int other
    if things[index].depth or not is_item(things + index):
        return NOBODY
    for other in range(mech.inventory.count):
        if things[other].depth or (get_slot(things[other].fields) != 0) != is_in_slot:
            continue
        if is_item(things + other) and get_item(things[other].fields) == get_item(things[index].fields):
            return other
    return NOBODY


cdef int slot_holder(Entity* mech, int index) noexcept nogil:
    """The thing itself if it is in a slot, or else the item whose slot it shares, or NOBODY."""
    return index if get_slot(things_of(mech)[index].fields) else find_twin(mech, index, True)


cdef void hand_slot_on(Game* game, Entity* mech, int index) noexcept nogil:
    """Call this for an item that is about to leave the hold."""
    cdef int slot = get_slot(things_of(mech)[index].fields)
    cdef int twin = find_twin(mech, index, False) if slot else NOBODY
    if twin != NOBODY:
        set_thing(game.world, mech, twin, FIELD_SLOT, slot)


cdef bint has_waiting(Entity* mech) noexcept nogil:
    cdef Thing* thing
    for thing in things_of(mech)[:mech.inventory.count]:
        if is_waiting(thing):
            return True
    return False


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


cdef void survey_slots(Game* game, Entity* mech, SlotSurvey* survey) noexcept nogil:
    """It also joins identical items that have a slot each, as those of a mech from release 0.1.0 may."""
    cdef Thing* things = things_of(mech)
    cdef int index
    memset(survey, 0, sizeof(SlotSurvey))
    for index in range(mech.inventory.count):
        if is_waiting(things + index):
            survey.is_any_waiting = True
            survey.is_unit_waiting |= not is_item(things + index)
        elif not get_slot(things[index].fields):
            continue
        elif is_item(things + index) and not add_item(&survey.items, things + index):
            set_thing(game.world, mech, index, FIELD_SLOT, 0)
            things = things_of(mech)
        else:
            survey.filled += 1
            survey.has_unit |= not is_item(things + index)


cdef int draw(Entity* mech, ItemSet seen, bint only_units, uint64_t* dice) noexcept nogil:
    """Each waiting unit has the same chance as each kind of item that is not among those `seen`."""
    cdef Thing* things = things_of(mech)
    cdef int index, drawn = NOBODY, choices = 0
    for index in range(mech.inventory.count):
        if not is_waiting(things + index):
            continue
        if is_item(things + index) and (only_units or not add_item(&seen, things + index)):
            continue
        choices += 1
        dice[0] = mix(dice[0] + 1)
        drawn = index if dice[0] % choices == 0 else drawn
    return drawn


cdef void refill_slots(Game* game, Entity* mech) noexcept nogil:
    """Items never have all of a mech's slots while it carries a unit, unless it has only one."""
    cdef uint64_t dice = mix(game.world.seed ^ mech.id) + <uint64_t>get_last_command(mech.fields)
    cdef SlotSurvey survey
    cdef int drawn, free
    cdef bint needs_unit
    while mech.inventory.count:
        survey_slots(game, mech, &survey)
        free = get_slots(mech.fields) - survey.filled
        needs_unit = survey.is_unit_waiting and not survey.has_unit and get_slots(mech.fields) > 1
        if not (needs_unit or (free > 0 and survey.is_any_waiting)):
            return
        drawn = draw(mech, survey.items, needs_unit and free <= 1, &dice)
        if drawn == NOBODY:
            return
        put_in_slot(game, mech, drawn)


cdef void shuffle_slots(Game* game, Entity* mech) noexcept nogil:
    cdef int index
    for index in range(mech.inventory.count):
        set_thing(game.world, mech, index, FIELD_SLOT, 0)
    refill_slots(game, mech)
