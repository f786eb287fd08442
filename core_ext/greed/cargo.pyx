"""Moves goods and credits without creating any: `take_` puts goods in `game.moving`, `receive` empties it."""

from libc.string cimport memset

from core_ext.engine.entities cimport find, remove, set_field
from core_ext.engine.inventory cimport (
    cut_marked,
    cut_tree,
    find_thing,
    mark_tree,
    put_things,
    splice,
    tree_end,
)
from core_ext.engine.packing cimport inventory_of, peek_inventory, things_of
from core_ext.engine.state cimport NOBODY
from core_ext.greed.levels cimport gain_xp
from core_ext.greed.units cimport entity_ref, is_goods, is_mech, turret_of
from core_ext.greed.wire cimport *
from core_ext.wire cimport *


cdef int64_t purse_room(Entity* unit) noexcept nogil:
    return max(0, MAX_CREDITS - get_credits(unit.fields))


cdef void move_credits(Game* game, Entity* giver, Entity* taker, int64_t credits) noexcept nogil:
    set_field(game.world, taker, FIELD_CREDITS, get_credits(taker.fields) + credits)
    set_field(game.world, giver, FIELD_CREDITS, get_credits(giver.fields) - credits)


cdef int count_goods(Inventory* inventory) noexcept nogil:
    cdef int index, count = 0
    for index in range(inventory.count):
        count += is_goods(inventory.things + index)
    return count


cdef int find_goods(Entity* holder, uint64_t thing_id) noexcept nogil:
    cdef int index = find_thing(inventory_of(holder), thing_id)
    return index if index != NOBODY and is_goods(things_of(holder) + index) else NOBODY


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
    cdef int count = count_goods(inventory_of(unit)) + tree_size(inventory, index)
    return count <= MAX_CARRIED and fits_depth(unit, inventory, index)


cdef void take_tree(Game* game, Entity* holder, int index) noexcept nogil:
    """Move a thing, with its cargo, into `game.moving`."""
    cdef int root = game.moving.count
    cut_tree(game.world, holder, index, &game.moving)
    write_slot(game.moving.things[root].fields, 0)


cdef void take_tree_later(Game* game, Entity* holder, int index) noexcept nogil:
    """The same for one of many. They keep their places until `cut_marked`."""
    cdef int root = game.moving.count
    mark_tree(game.world, holder, index, &game.moving)
    write_slot(game.moving.things[root].fields, 0)


cdef void take_cargo(Game* game, Entity* holder, int index) noexcept nogil:
    """Move what is inside a thing into `game.moving`."""
    cdef int inside
    for inside in range(index + 1, tree_end(inventory_of(holder), index)):
        if things_of(holder)[inside].depth == things_of(holder)[index].depth + 1:
            take_tree_later(game, holder, inside)
    cut_marked(game.world, holder)


cdef void take_all(Game* game, Entity* holder) noexcept nogil:
    cdef Inventory* inventory = inventory_of(holder)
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
            finds += get_fresh(thing.fields) != 0
            write_fresh(thing.fields, 0)
            write_enemy(thing.fields, 0)
            write_slot(thing.fields, 0)
    put_things(game.world, holder, holder.inventory.count, &game.moving, 0)
    if finds:
        gain_xp(game, entity_ref(holder), finds * game.catalog.rules.find_xp)


cdef void copy_stats(Fields* source, Fields* copy) noexcept nogil:
    """All that a unit keeps when it is deployed or collected."""
    write_hp(copy, get_hp(source))
    write_max_hp(copy, get_max_hp(source))
    write_base(copy, get_base(source))
    write_turret(copy, get_turret(source))
    write_level(copy, get_level(source))
    write_xp(copy, get_xp(source))
    write_shots(copy, get_shots(source))
    write_credits(copy, get_credits(source))
    write_saved_time(copy, get_saved_time(source))
    write_rested(copy, get_rested(source))
    write_powerup(copy, get_powerup(source))
    write_powerup_left(copy, get_powerup_left(source))
    write_enemy(copy, get_enemy(source))


cdef Thing thing_after(Entity* unit) noexcept nogil:
    """The thing that a unit would be in a hold, without its cargo."""
    cdef Thing thing
    memset(&thing, 0, sizeof(thing))
    thing.id = unit.id
    write_kind(thing.fields, KIND_UNIT)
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
    write_kind(model.fields, kind)
    write_owner(model.fields, owner)
    copy_stats(thing.fields, model.fields)
    if kind != KIND_HOSTILE:
        write_enemy(model.fields, 0)


cdef bint is_absent(Game* game, uint64_t thing_id) noexcept nogil:
    """Whether a carried unit may take its id into the field. Only damaged data could make it clash."""
    cdef Entity* other = find(game.world, thing_id)
    return thing_id != 0 and (other == NULL or other.ghost)


cdef int best_counter(Game* game, Entity* carrier, Entity* target) noexcept nogil:
    """A hostile carrier or a flag has only what is in its slots to choose from."""
    cdef int index, best = NOBODY, best_edge = 0, edge
    cdef bint is_ally = get_kind(carrier.fields) == KIND_ALLY
    cdef Thing* things = peek_inventory(carrier, &game.world.peeked).things
    cdef Thing* thing
    for index in range(carrier.inventory.count):
        thing = things + index
        if thing.depth or get_kind(thing.fields) != KIND_UNIT:
            continue
        if get_fresh(thing.fields) != 0 if is_ally else get_slot(thing.fields) == 0:
            continue
        edge = game.catalog.turrets[get_turret(thing.fields)].percent_against[get_base(target.fields)]
        edge -= turret_of(game, target).percent_against[get_base(thing.fields)]
        if (best == NOBODY or edge > best_edge) and is_absent(game, thing.id):
            best, best_edge = index, edge
    return best
