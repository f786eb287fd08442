"""What lies on the ground. A tile has one pile for everyone, and one for each army that has a claim."""

from libc.string cimport memset

from core_ext.engine.entities cimport append, create, remove, set_field, sort_by_id
from core_ext.engine.fields cimport get_field
from core_ext.engine.grid cimport scan
from core_ext.engine.interest cimport announce_event
from core_ext.engine.inventory cimport cut_marked
from core_ext.engine.packing cimport inventory_of, things_of
from core_ext.engine.state cimport GridEntry, Thing, chunk_at, end_of_kind, entity_in
from core_ext.greed.cargo cimport (
    count_goods,
    fits_depth,
    move_credits,
    purse_room,
    receive,
    take_all,
    take_tree_later,
    tree_size,
)
from core_ext.greed.ledger cimport destroy_moving
from core_ext.greed.units cimport army_of, is_goods, is_hostile
from core_ext.greed.wire cimport *
from core_ext.wire cimport *


cdef Entity* pile_at(Game* game, int x, int y, uint64_t army) noexcept nogil:
    cdef Entity model
    cdef Entity* pile
    cdef GridEntry* entry
    scan(game.world, x, y, 0, 1U << KIND_LOOT, &game.in_sight)
    for entry in game.in_sight.items[:game.in_sight.count]:
        pile = entity_in(game.world, entry.slot)
        if <uint64_t>get_owner(pile.fields) == army and not get_post(pile.fields) and not pile.ghost:
            return pile
    memset(&model, 0, sizeof(model))
    write_kind(model.fields, KIND_LOOT)
    write_owner(model.fields, army)
    return create(game.world, &model, x, y)


cdef void update_pile(Game* game, Entity* pile) noexcept nogil:
    """Make a pile look like its first unit or else its last item, or remove it if it is empty."""
    cdef Thing* top = NULL
    cdef Thing* thing
    cdef int[4] looks = [FIELD_ITEM, FIELD_BASE, FIELD_TURRET, FIELD_LEVEL]
    cdef int field
    if not (pile.inventory.count or get_credits(pile.fields)):
        remove(game.world, pile)
        return
    for thing in things_of(pile)[:pile.inventory.count]:
        if top == NULL or get_kind(top.fields) != KIND_UNIT:
            top = thing
    for field in looks:
        set_field(game.world, pile, field, get_field(&game.world.schema, top.fields, field) if top else 0)
    set_field(game.world, pile, FIELD_COUNT, pile.inventory.count)


cdef void add_to_pile(Game* game, int x, int y, uint64_t army, Entity* payer, int64_t credits) noexcept nogil:
    """Put `game.moving`, and some of the payer's credits, on one of our tiles; reserved, if for an army."""
    if not (game.moving.count or credits):
        return
    cdef Entity* pile = pile_at(game, x, y, army)
    receive(game, pile)
    if credits:
        move_credits(game, payer, pile, credits)
    if army:
        set_field(game.world, pile, FIELD_STAMP, game.world.now_s + game.catalog.rules.reserved_s)
    update_pile(game, pile)


cdef void drop(Game* game, int x, int y, uint64_t army, Entity* payer, int64_t credits) noexcept nogil:
    """The same, but things that the chunk has no room for are destroyed. A wreck cannot be refused."""
    if not has_ground_for(game.world, chunk_at(game.world, x, y), game.moving.count):
        destroy_moving(game)
    add_to_pile(game, x, y, army, payer, credits)


cdef void end_claim(Game* game, Entity* pile) noexcept nogil:
    """Add a reserved pile to its tile's open one, or else every fight would leave one more pile there."""
    take_all(game, pile)
    add_to_pile(game, pile.x, pile.y, 0, pile, get_credits(pile.fields))
    remove(game.world, pile)


cdef bint has_ground_for(World* world, Chunk* chunk, int things) noexcept nogil:
    cdef int index
    if not things:
        return True
    for index in range(chunk.starts[KIND_LOOT], end_of_kind(chunk, KIND_LOOT)):
        things += entity_in(world, chunk.entries[index].slot).inventory.count
    return things <= MAX_ON_GROUND


cdef void take_from(Game* game, Entity* unit, Entity* pile) noexcept nogil:
    cdef int64_t credits = min(get_credits(pile.fields), purse_room(unit))
    cdef int index, before = pile.inventory.count, room = MAX_CARRIED - count_goods(inventory_of(unit))
    move_credits(game, pile, unit, credits)
    for index in range(before - 1, -1, -1):
        if things_of(pile)[index].depth or not is_goods(things_of(pile) + index):
            continue
        if game.moving.count + tree_size(inventory_of(pile), index) > room:
            continue
        if fits_depth(unit, inventory_of(pile), index):
            take_tree_later(game, pile, index)
    cut_marked(game.world, pile)
    receive(game, unit)
    if credits or pile.inventory.count < before:
        announce_event(game.world, EVENT_PICKED_UP, pile.id, unit, credits)
        update_pile(game, pile)


cdef void pick_up(Game* game, Entity* unit) noexcept nogil:
    """Hostile units take nothing, so what a player leaves can be taken only by a player."""
    cdef Entity* pile
    cdef int index
    if is_hostile(unit) or not unit.chunk.kinds & 1U << KIND_LOOT:
        return
    list_entities(game, unit.x, unit.y, 0, 1U << KIND_LOOT)
    for index in range(game.affected.count):
        pile = game.affected.items[index]
        if not pile.ghost and <uint64_t>get_owner(pile.fields) in (0, army_of(unit)):
            take_from(game, unit, pile)


cdef bint gather_reserved(Game* game, Entity* mech) noexcept nogil:
    """Pick up the piles in view that are reserved for a mech. Returns whether there were any."""
    cdef Entity* pile
    cdef bint has_found = False
    list_entities(game, mech.x, mech.y, VIEW_RADIUS, 1U << KIND_LOOT)
    for pile in game.affected.items[:game.affected.count]:
        if not pile.ghost and <uint64_t>get_owner(pile.fields) == mech.id:
            take_from(game, mech, pile)
            has_found = True
    return has_found


cdef void list_entities(Game* game, int x, int y, int radius, uint32_t kinds) noexcept nogil:
    """List entities in `game.affected`, by id. Unlike a scan, the list outlasts their coming and going."""
    cdef GridEntry* entry
    game.affected.count = 0
    scan(game.world, x, y, radius, kinds, &game.in_sight)
    for entry in game.in_sight.items[:game.in_sight.count]:
        append(&game.affected, entity_in(game.world, entry.slot))
    sort_by_id(&game.affected)
