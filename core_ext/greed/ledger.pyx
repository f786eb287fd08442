"""The only code that creates or destroys units, items and credits, so the ledger always balances."""

from core_ext.engine.entities cimport create, remove, set_field
from core_ext.engine.inventory cimport cut_tree, issue_id, splice, tree_end
from core_ext.engine.packing cimport inventory_of, things_of
from core_ext.engine.state cimport Inventory, mix
from core_ext.greed.wire cimport *
from core_ext.packed_fields cimport Fields
from core_ext.wire cimport *

LEDGER_LINES = {
    UNITS_CREATED: "units.created",
    UNITS_DESTROYED: "units.destroyed",
    CREDITS_CREATED: "credits.created",
    CREDITS_DESTROYED: "credits.destroyed",
    ITEMS_CREATED: "items.created",
    ITEMS_DESTROYED: "items.destroyed",
}


cdef void count_in_ledger(Game* game, Fields* fields, bint is_created) noexcept nogil:
    cdef int64_t* ledger = game.world.ledger
    if get_kind(fields) in (KIND_MECH, KIND_ALLY, KIND_HOSTILE, KIND_UNIT):
        ledger[<int>(UNITS_CREATED if is_created else UNITS_DESTROYED)] += 1
    elif get_kind(fields) == KIND_ITEM:
        ledger[<int>(ITEMS_CREATED if is_created else ITEMS_DESTROYED)] += 1
    ledger[<int>(CREDITS_CREATED if is_created else CREDITS_DESTROYED)] += get_credits(fields)


cdef Entity* create_entity(Game* game, Entity* model, int x, int y) noexcept nogil:
    count_in_ledger(game, model.fields, True)
    return create(game.world, model, x, y)


cdef void destroy_entity(Game* game, Entity* entity) noexcept nogil:
    """Its goods must have been taken out."""
    count_in_ledger(game, entity.fields, False)
    remove(game.world, entity)


cdef void create_things(Game* game, Entity* near, Thing* blueprints, int count) noexcept nogil:
    """Make things from blueprints, each by its `chance`, and add them to `game.moving`."""
    cdef Inventory trees = Inventory(blueprints, count, 0)
    cdef Thing thing
    cdef int index = 0
    while index < count:
        thing = blueprints[index]
        thing.id = issue_id(game.world, near)
        if 0 < get_chance(thing.fields) <= <int64_t>(mix(mix(game.world.seed) ^ thing.id) % 100):
            index = tree_end(&trees, index)
            continue
        write_chance(thing.fields, 0)
        count_in_ledger(game, thing.fields, True)
        splice(&game.moving, game.moving.count, &thing, 1, thing.depth - blueprints[0].depth)
        index += 1


cdef void destroy_tree(Game* game, Entity* holder, int index) noexcept nogil:
    cdef int inside
    for inside in range(index, tree_end(inventory_of(holder), index)):
        count_in_ledger(game, things_of(holder)[inside].fields, False)
    cut_tree(game.world, holder, index, NULL)


cdef void destroy_moving(Game* game) noexcept nogil:
    cdef Thing* thing
    for thing in game.moving.things[:game.moving.count]:
        count_in_ledger(game, thing.fields, False)
    game.moving.count = 0


cdef void pay(Game* game, Entity* mech, int64_t credits) noexcept nogil:
    """Create credits in a purse, or destroy them if the amount is negative."""
    game.world.ledger[<int>(CREDITS_CREATED if credits > 0 else CREDITS_DESTROYED)] += max(credits, -credits)
    set_field(game.world, mech, FIELD_CREDITS, get_credits(mech.fields) + credits)
