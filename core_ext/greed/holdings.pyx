"""The only code that creates or destroys units, items and credits, so the ledger always balances."""

from libc.string cimport memset

from core_ext.engine.entities cimport create, remove, set_field
from core_ext.engine.holds cimport (
    cut_marked,
    cut_tree,
    find_thing,
    issue_id,
    mark_tree,
    put_things,
    splice,
    tree_end,
)
from core_ext.engine.state cimport NOBODY, mix
from core_ext.greed.growth cimport gain_xp
from core_ext.greed.pieces cimport is_goods, standing
from core_ext.greed.state cimport (
    CREDITS_CREATED,
    CREDITS_DESTROYED,
    ITEMS_CREATED,
    ITEMS_DESTROYED,
    UNITS_CREATED,
    UNITS_DESTROYED,
)
from core_ext.greed.units cimport is_mech
from core_ext.greed.wire cimport (
    FIELD_BASE,
    FIELD_CHANCE,
    FIELD_CREDITS,
    FIELD_ENEMY,
    FIELD_FRESH,
    FIELD_HP,
    FIELD_LEVEL,
    FIELD_MAX_HP,
    FIELD_POWERUP,
    FIELD_POWERUP_LEFT,
    FIELD_RESTED,
    FIELD_SAVED_TIME,
    FIELD_SHOTS,
    FIELD_SLOT,
    FIELD_TURRET,
    FIELD_XP,
    KIND_ALLY,
    KIND_HOSTILE,
    KIND_ITEM,
    KIND_MECH,
    KIND_UNIT,
    MAX_CARRIED,
    MAX_CREDITS,
    MAX_NESTING,
)
from core_ext.wire cimport FIELD_KIND, FIELD_OWNER


cdef void book(Game* game, int64_t* fields, bint is_created) noexcept nogil:
    cdef int64_t* ledger = game.world.ledger
    if fields[FIELD_KIND] in (KIND_MECH, KIND_ALLY, KIND_HOSTILE, KIND_UNIT):
        ledger[<int>(UNITS_CREATED if is_created else UNITS_DESTROYED)] += 1
    elif fields[FIELD_KIND] == KIND_ITEM:
        ledger[<int>(ITEMS_CREATED if is_created else ITEMS_DESTROYED)] += 1
    ledger[<int>(CREDITS_CREATED if is_created else CREDITS_DESTROYED)] += fields[FIELD_CREDITS]


cdef Entity* create_entity(Game* game, Entity* model, int x, int y) noexcept nogil:
    book(game, model.fields, True)
    return create(game.world, model, x, y)


cdef void destroy_entity(Game* game, Entity* entity) noexcept nogil:
    """Its goods must have been taken out."""
    book(game, entity.fields, False)
    remove(game.world, entity)


cdef void create_things(Game* game, Entity* near, Thing* plans, int count) noexcept nogil:
    """Make things after plans, each by its `chance`, and add them to `game.moving`."""
    cdef Hold trees = Hold(plans, count, 0)
    cdef Thing thing
    cdef int index = 0
    while index < count:
        thing = plans[index]
        thing.id = issue_id(game.world, near)
        if 0 < thing.fields[FIELD_CHANCE] <= <int64_t>(mix(mix(game.world.seed) ^ thing.id) % 100):
            index = tree_end(&trees, index)
            continue
        thing.fields[FIELD_CHANCE] = 0
        book(game, thing.fields, True)
        splice(&game.moving, game.moving.count, &thing, 1, thing.depth - plans[0].depth)
        index += 1


cdef void destroy_tree(Game* game, Entity* holder, int index) noexcept nogil:
    cdef int inside
    for inside in range(index, tree_end(&holder.hold, index)):
        book(game, holder.hold.things[inside].fields, False)
    cut_tree(game.world, holder, index, NULL)


cdef void destroy_moving(Game* game) noexcept nogil:
    cdef Thing* thing
    for thing in game.moving.things[:game.moving.count]:
        book(game, thing.fields, False)
    game.moving.count = 0


cdef void pay(Game* game, Entity* mech, int64_t credits) noexcept nogil:
    """Create credits in a purse, or destroy them if the amount is negative."""
    game.world.ledger[<int>(CREDITS_CREATED if credits > 0 else CREDITS_DESTROYED)] += max(credits, -credits)
    set_field(game.world, mech, FIELD_CREDITS, mech.fields[FIELD_CREDITS] + credits)


cdef int64_t purse_room(Entity* unit) noexcept nogil:
    return max(0, MAX_CREDITS - unit.fields[FIELD_CREDITS])


cdef void hand_over_credits(Game* game, Entity* giver, Entity* taker, int64_t credits) noexcept nogil:
    set_field(game.world, taker, FIELD_CREDITS, taker.fields[FIELD_CREDITS] + credits)
    set_field(game.world, giver, FIELD_CREDITS, giver.fields[FIELD_CREDITS] - credits)


cdef int count_goods(Hold* hold) noexcept nogil:
    cdef int index, count = 0
    for index in range(hold.count):
        count += is_goods(hold.things + index)
    return count


cdef int find_goods(Entity* holder, uint64_t thing_id) noexcept nogil:
    cdef int index = find_thing(&holder.hold, thing_id)
    return index if index != NOBODY and is_goods(holder.hold.things + index) else NOBODY


cdef int tree_size(Hold* hold, int index) noexcept nogil:
    return tree_end(hold, index) - index


cdef int tree_height(Hold* hold, int index) noexcept nogil:
    """How many levels of things there are inside one."""
    cdef int inside, height = 0
    for inside in range(index, tree_end(hold, index)):
        height = max(height, hold.things[inside].depth - hold.things[index].depth)
    return height


cdef bint nests_in(Entity* unit, Hold* hold, int index) noexcept nogil:
    """Any unit but a mech may end up in a hold itself, which makes its cargo one level deeper."""
    return is_mech(unit) or tree_height(hold, index) < MAX_NESTING


cdef bint has_room_for(Entity* unit, Hold* hold, int index) noexcept nogil:
    return count_goods(&unit.hold) + tree_size(hold, index) <= MAX_CARRIED and nests_in(unit, hold, index)


cdef void lift_tree(Game* game, Entity* holder, int index) noexcept nogil:
    """Move a thing, with its cargo, into `game.moving`."""
    cdef int root = game.moving.count
    cut_tree(game.world, holder, index, &game.moving)
    game.moving.things[root].fields[FIELD_SLOT] = 0


cdef void lift_later(Game* game, Entity* holder, int index) noexcept nogil:
    """The same for one of many. They keep their places until `cut_marked`."""
    cdef int root = game.moving.count
    mark_tree(game.world, holder, index, &game.moving)
    game.moving.things[root].fields[FIELD_SLOT] = 0


cdef void lift_cargo(Game* game, Entity* holder, int index) noexcept nogil:
    """Move what is inside a thing into `game.moving`."""
    cdef int inside
    for inside in range(index + 1, tree_end(&holder.hold, index)):
        if holder.hold.things[inside].depth == holder.hold.things[index].depth + 1:
            lift_later(game, holder, inside)
    cut_marked(game.world, holder)


cdef void lift_all(Game* game, Entity* holder) noexcept nogil:
    cdef Hold* hold = &holder.hold
    cdef int index
    for index in range(hold.count):
        if hold.things[index].depth == 0 and is_goods(hold.things + index):
            lift_later(game, holder, index)
    cut_marked(game.world, holder)


cdef void receive(Game* game, Entity* holder) noexcept nogil:
    """Put all of `game.moving` in a hold. A mech earns XP for what no mech has had before."""
    cdef Thing* thing
    cdef int finds = 0
    if is_mech(holder):
        for thing in game.moving.things[:game.moving.count]:
            finds += thing.fields[FIELD_FRESH] != 0
            thing.fields[FIELD_FRESH] = thing.fields[FIELD_ENEMY] = thing.fields[FIELD_SLOT] = 0
    put_things(game.world, holder, holder.hold.count, &game.moving, 0)
    if finds:
        gain_xp(game, standing(holder), finds * game.catalog.rules.find_xp)


cdef void copy_stats(int64_t* source, int64_t* copy) noexcept nogil:
    """All that a unit keeps when it is deployed or collected."""
    cdef int[13] kept = [
        FIELD_HP, FIELD_MAX_HP, FIELD_BASE, FIELD_TURRET, FIELD_LEVEL, FIELD_XP, FIELD_SHOTS, FIELD_CREDITS,
        FIELD_SAVED_TIME, FIELD_RESTED, FIELD_POWERUP, FIELD_POWERUP_LEFT, FIELD_ENEMY,
    ]
    cdef int field
    for field in kept:
        copy[field] = source[field]


cdef void lift_unit(Game* game, Entity* unit) noexcept nogil:
    """Take a unit off the land, and make it the one tree in `game.moving`."""
    cdef Thing thing
    cdef int index
    lift_all(game, unit)
    for index in range(game.moving.count):
        game.moving.things[index].depth += 1
    memset(&thing, 0, sizeof(thing))
    thing.id = unit.id
    thing.fields[FIELD_KIND] = KIND_UNIT
    copy_stats(unit.fields, thing.fields)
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
