"""Moves goods and credits without creating any: `take_` puts goods in `game.moving`, `receive` empties it."""

from libc.string cimport memset

from core_ext.engine.entities cimport remove, set_field
from core_ext.engine.inventory cimport (
    cut_marked,
    cut_tree,
    find_thing,
    mark_tree,
    put_things,
    splice,
    tree_end,
)
from core_ext.engine.state cimport NOBODY
from core_ext.greed.levels cimport gain_xp
from core_ext.greed.units cimport entity_ref, is_goods, is_mech
from core_ext.greed.wire cimport *
from core_ext.wire cimport *


cdef int64_t purse_room(Entity* unit) noexcept nogil:
    return max(0, MAX_CREDITS - unit.fields[FIELD_CREDITS])


cdef void move_credits(Game* game, Entity* giver, Entity* taker, int64_t credits) noexcept nogil:
    set_field(game.world, taker, FIELD_CREDITS, taker.fields[FIELD_CREDITS] + credits)
    set_field(game.world, giver, FIELD_CREDITS, giver.fields[FIELD_CREDITS] - credits)


cdef int count_goods(Inventory* inventory) noexcept nogil:
    cdef int index, count = 0
    for index in range(inventory.count):
        count += is_goods(inventory.things + index)
    return count


cdef int find_goods(Entity* holder, uint64_t thing_id) noexcept nogil:
    cdef int index = find_thing(&holder.inventory, thing_id)
    return index if index != NOBODY and is_goods(holder.inventory.things + index) else NOBODY


cdef int tree_size(Inventory* inventory, int index) noexcept nogil:
    return tree_end(inventory, index) - index


cdef int tree_height(Inventory* inventory, int index) noexcept nogil:
    """How many levels of things there are inside one."""
    cdef int inside, height = 0
    for inside in range(index, tree_end(inventory, index)):
        height = max(height, inventory.things[inside].depth - inventory.things[index].depth)
    return height


cdef bint fits_depth(Entity* unit, Inventory* inventory, int index) noexcept nogil:
    """Any unit but a mech may end up in a hold itself, which makes its cargo one level deeper."""
    return is_mech(unit) or tree_height(inventory, index) < MAX_NESTING


cdef bint has_room_for(Entity* unit, Inventory* inventory, int index) noexcept nogil:
    cdef int count = count_goods(&unit.inventory) + tree_size(inventory, index)
    return count <= MAX_CARRIED and fits_depth(unit, inventory, index)


cdef void take_tree(Game* game, Entity* holder, int index) noexcept nogil:
    """Move a thing, with its cargo, into `game.moving`."""
    cdef int root = game.moving.count
    cut_tree(game.world, holder, index, &game.moving)
    game.moving.things[root].fields[FIELD_SLOT] = 0


cdef void take_tree_later(Game* game, Entity* holder, int index) noexcept nogil:
    """The same for one of many. They keep their places until `cut_marked`."""
    cdef int root = game.moving.count
    mark_tree(game.world, holder, index, &game.moving)
    game.moving.things[root].fields[FIELD_SLOT] = 0


cdef void take_cargo(Game* game, Entity* holder, int index) noexcept nogil:
    """Move what is inside a thing into `game.moving`."""
    cdef int inside
    for inside in range(index + 1, tree_end(&holder.inventory, index)):
        if holder.inventory.things[inside].depth == holder.inventory.things[index].depth + 1:
            take_tree_later(game, holder, inside)
    cut_marked(game.world, holder)


cdef void take_all(Game* game, Entity* holder) noexcept nogil:
    cdef Inventory* inventory = &holder.inventory
    cdef int index
    for index in range(inventory.count):
        if inventory.things[index].depth == 0 and is_goods(inventory.things + index):
            take_tree_later(game, holder, index)
    cut_marked(game.world, holder)


cdef void receive(Game* game, Entity* holder) noexcept nogil:
    """Put all of `game.moving` in a hold. A mech earns XP for what no mech has had before."""
    cdef Thing* thing
    cdef int finds = 0
    if is_mech(holder):
        for thing in game.moving.things[:game.moving.count]:
            finds += thing.fields[FIELD_FRESH] != 0
            thing.fields[FIELD_FRESH] = thing.fields[FIELD_ENEMY] = thing.fields[FIELD_SLOT] = 0
    put_things(game.world, holder, holder.inventory.count, &game.moving, 0)
    if finds:
        gain_xp(game, entity_ref(holder), finds * game.catalog.rules.find_xp)


cdef void copy_stats(int64_t* source, int64_t* copy) noexcept nogil:
    """All that a unit keeps when it is deployed or collected."""
    cdef int[13] kept = [
        FIELD_HP, FIELD_MAX_HP, FIELD_BASE, FIELD_TURRET, FIELD_LEVEL, FIELD_XP, FIELD_SHOTS, FIELD_CREDITS,
        FIELD_SAVED_TIME, FIELD_RESTED, FIELD_POWERUP, FIELD_POWERUP_LEFT, FIELD_ENEMY,
    ]
    cdef int field
    for field in kept:
        copy[field] = source[field]


cdef Thing thing_after(Entity* unit) noexcept nogil:
    """The thing that a unit would be in a hold, without its cargo."""
    cdef Thing thing
    memset(&thing, 0, sizeof(thing))
    thing.id = unit.id
    thing.fields[FIELD_KIND] = KIND_UNIT
    copy_stats(unit.fields, thing.fields)
    return thing


cdef void take_unit(Game* game, Entity* unit) noexcept nogil:
    """Take a unit off the land, and make it the one tree in `game.moving`."""
    cdef Thing thing = thing_after(unit)
    cdef int index
    take_all(game, unit)
    for index in range(game.moving.count):
        game.moving.things[index].depth += 1
    splice(&game.moving, 0, &thing, 1, 0)
    remove(game.world, unit)


cdef void model_after(Thing* thing, int kind, uint64_t owner, Entity* model) noexcept nogil:
    """The unit that a thing would be in the field, without its cargo."""
    memset(model, 0, sizeof(Entity))
    model.id = thing.id
    model.fields[FIELD_KIND] = kind
    model.fields[FIELD_OWNER] = owner
    copy_stats(thing.fields, model.fields)
    if kind != KIND_HOSTILE:
        model.fields[FIELD_ENEMY] = 0
