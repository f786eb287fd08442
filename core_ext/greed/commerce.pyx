"""Buying, selling and trading. Each checks everything before it changes anything, and returns its outcome."""

from core_ext.engine.packing cimport inventory_of, things_of
from core_ext.engine.state cimport NOBODY
from core_ext.greed.cargo cimport (
    count_goods,
    find_goods,
    has_room_for,
    move_credits,
    purse_room,
    receive,
    take_cargo,
    take_tree,
    tree_size,
)
from core_ext.greed.ledger cimport pay
from core_ext.greed.levels cimport price_of
from core_ext.greed.wire cimport *


cdef int find_top(Entity* holder, uint64_t thing_id) noexcept nogil:
    cdef int index = find_goods(holder, thing_id)
    return index if index != NOBODY and things_of(holder)[index].depth == 0 else NOBODY


cdef int buy(Game* game, Entity* mech, Entity* shop, uint64_t thing_id) noexcept nogil:
    cdef int index = find_top(shop, thing_id)
    if index == NOBODY:
        return OUTCOME_NO_SUCH_THING
    cdef int64_t price = price_of(game, things_of(shop)[index].fields)
    if price > get_credits(mech.fields):
        return OUTCOME_TOO_DEAR
    if not has_room_for(mech, inventory_of(shop), index):
        return OUTCOME_HOLD_FULL
    pay(game, mech, -price)
    take_tree(game, shop, index)
    receive(game, mech)
    return OUTCOME_DONE


cdef int64_t bid_for(Game* game, Fields* fields) noexcept nogil:
    return price_of(game, fields) // 2


cdef int sell(Game* game, Entity* mech, Entity* shop, uint64_t thing_id, int capacity) noexcept nogil:
    cdef int index = find_top(mech, thing_id)
    if index == NOBODY:
        return OUTCOME_NO_SUCH_THING
    cdef int64_t price = bid_for(game, things_of(mech)[index].fields)
    if shop.inventory.count >= capacity:
        return OUTCOME_SHOP_FULL
    if price > purse_room(mech):
        return OUTCOME_PURSE_FULL
    pay(game, mech, price)
    take_cargo(game, mech, index)
    receive(game, mech)
    take_tree(game, mech, index)
    receive(game, shop)
    return OUTCOME_DONE


cdef int size_of(Entity* mech, things) except -2:
    """How many things an offer has, cargo included, or NOBODY if one is missing or named twice."""
    cdef int index, size = 0
    for thing_id in things:
        index = find_top(mech, thing_id)
        if index == NOBODY:
            return NOBODY
        size += tree_size(inventory_of(mech), index)
    return size if len(set(things)) == len(things) else NOBODY


cdef int move_goods(Game* game, Entity* giver, Entity* taker, things, int64_t credits) except -1:
    for thing_id in things:
        take_tree(game, giver, find_top(giver, thing_id))
    receive(game, taker)
    move_credits(game, giver, taker, credits)
    return 0


cdef int exchange(Game* game, Entity* first, Entity* second, tuple gives, tuple gets) except -1:
    """`gives` and `gets` are the first's side of it: each the ids of things, and credits."""
    cdef int given = size_of(first, gives[0]), got = size_of(second, gets[0])
    if NOBODY in (given, got) or first == second:
        return OUTCOME_NO_SUCH_THING
    if type(gives[1]) is not int or type(gets[1]) is not int or min(gives[1], gets[1]) < 0:
        return OUTCOME_BAD_AMOUNT
    if gives[1] > get_credits(first.fields) or gets[1] > get_credits(second.fields):
        return OUTCOME_TOO_DEAR
    cdef int64_t paid = gives[1], earned = gets[1]
    if earned - paid > purse_room(first) or paid - earned > purse_room(second):
        return OUTCOME_PURSE_FULL
    cdef int gain = got - given
    if max(count_goods(inventory_of(first)) + gain, count_goods(inventory_of(second)) - gain) > MAX_CARRIED:
        return OUTCOME_HOLD_FULL
    move_goods(game, first, second, gives[0], paid)
    move_goods(game, second, first, gets[0], earned)
    return OUTCOME_DONE
