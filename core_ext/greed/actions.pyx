"""What a player can do with slots and with the army, at no cost in time. Each returns its outcome."""

from libc.stdint cimport int64_t
from libc.stdlib cimport free
from libc.string cimport memset

from core_ext.engine.entities cimport find, set_field
from core_ext.engine.grid cimport blocker_in
from core_ext.engine.holds cimport issue_id, set_thing
from core_ext.engine.state cimport NOBODY, Chunk, EntityList, Thing, chunk_at, magnitude, tile_index
from core_ext.greed.army cimport field_unit, is_absent, is_army_full, ship
from core_ext.greed.behaviour cimport show_intent
from core_ext.greed.combat cimport blow_from, deal
from core_ext.greed.damage cimport enter_duel
from core_ext.greed.growth cimport gain_xp
from core_ext.greed.holdings cimport destroy_tree, find_goods, lift_tree, model_after
from core_ext.greed.paths cimport is_within_reach
from core_ext.greed.pieces cimport standing
from core_ext.greed.piles cimport drop, gather, has_ground_for
from core_ext.greed.powerups cimport apply_item, resists, suits
from core_ext.greed.state cimport BLOW_ITEM, CALL_DID, Blow, Item, Piece, Tile
from core_ext.greed.targets cimport are_teammates, is_enemy
from core_ext.greed.units cimport (
    army_of,
    call,
    can_stand,
    commands,
    is_alive,
    is_hostile,
    is_unit,
    steps_between,
    tile_under,
)
from core_ext.greed.wire cimport (
    EFFECT_HOMING,
    EFFECT_SHUFFLE,
    FIELD_DEPLOYED,
    FIELD_DEPLOYMENTS,
    FIELD_ITEM,
    FIELD_REACH,
    FIELD_RIVAL,
    FIELD_SLOT,
    KIND_ALLY,
    KIND_HOSTILE,
    KIND_ITEM,
    KIND_LOOT,
    KIND_MECH,
    KIND_UNIT,
    OUTCOME_ARMY_FULL,
    OUTCOME_BAD_TARGET,
    OUTCOME_DONE,
    OUTCOME_GROUND_FULL,
    OUTCOME_IN_FIGHT,
    OUTCOME_IN_VILLAGE,
    OUTCOME_NOT_IN_SLOT,
    OUTCOME_NO_DEPLOYMENTS,
    OUTCOME_NO_FOOTING,
    OUTCOME_NO_SUCH_THING,
    OUTCOME_TOO_FAR,
    OUTCOME_TOO_STRONG,
    OUTCOME_WALLED_OFF,
    VERB_DEPLOY,
    VERB_USE,
)
from core_ext.wire cimport FIELD_KIND


cdef int find_in_slot(Entity* mech, uint64_t thing_id, int* index) noexcept nogil:
    index[0] = find_goods(mech, thing_id)
    if index[0] == NOBODY:
        return OUTCOME_NO_SUCH_THING
    return OUTCOME_DONE if mech.hold.things[index[0]].fields[FIELD_SLOT] else OUTCOME_NOT_IN_SLOT


cdef bint spend_deployment(Game* game, Entity* mech) noexcept nogil:
    if mech.fields[FIELD_DEPLOYED] >= mech.fields[FIELD_DEPLOYMENTS]:
        return False
    set_field(game.world, mech, FIELD_DEPLOYED, mech.fields[FIELD_DEPLOYED] + 1)
    return True


cdef bint is_meant_for(Game* game, Item* item, Entity* mech, Entity* unit, bint on_purpose) noexcept nogil:
    if not is_unit(unit) or not is_alive(unit) or not suits(item, unit.fields):
        return False
    if item.harmful:
        return is_enemy(game, mech, unit, on_purpose)
    # Nobody may send a friend home, or shuffle a friend's slots.
    if unit != mech and (item.effects[EFFECT_HOMING] or item.effects[EFFECT_SHUFFLE]):
        return False
    return are_teammates(game, mech, unit)


cdef Blow use_up(Game* game, Entity* mech, int index) noexcept nogil:
    cdef Blow blow = blow_from(game, mech, BLOW_ITEM)
    blow.item = mech.hold.things[index].fields[FIELD_ITEM]
    destroy_tree(game, mech, index)
    gain_xp(game, standing(mech), game.catalog.rules.use_xp)
    call(game, CALL_DID, mech, VERB_USE, 0)
    return blow


cdef void apply_to(Game* game, Entity* mech, Entity* unit, Blow* blow) noexcept nogil:
    if game.catalog.items[blow.item].harmful and not is_hostile(unit):
        enter_duel(game, mech, army_of(unit))
    deal(game, unit, blow[0])


cdef void apply_around(Game* game, Entity* mech, int index, int x, int y) noexcept nogil:
    cdef Blow blow = use_up(game, mech, index)
    cdef Item* item = &game.catalog.items[blow.item]
    cdef Entity* unit
    gather(game, x, y, item.radius, 1U << KIND_MECH | 1U << KIND_ALLY | 1U << KIND_HOSTILE)
    # A death fills that list anew.
    cdef EntityList units = game.affected
    game.affected = EntityList(NULL, 0, 0)
    for unit in units.items[:units.count]:
        if magnitude(unit.x - x) + magnitude(unit.y - y) > item.radius:
            continue
        if is_meant_for(game, item, mech, unit, False) and not resists(item, mech, unit):
            apply_to(game, mech, unit, &blow)
    free(units.items)


cdef int check_item(Game* game, Entity* mech, int index, Entity* unit) noexcept nogil:
    cdef Thing* thing = mech.hold.things + index
    cdef Item* item = &game.catalog.items[thing.fields[FIELD_ITEM]]
    if thing.fields[FIELD_KIND] != KIND_ITEM:
        return OUTCOME_BAD_TARGET
    if item.effects[EFFECT_HOMING] and mech.fields[FIELD_RIVAL]:
        return OUTCOME_IN_FIGHT
    if item.radius:
        return OUTCOME_DONE
    if not is_meant_for(game, item, mech, unit, True):
        return OUTCOME_BAD_TARGET
    return OUTCOME_TOO_STRONG if resists(item, mech, unit) else OUTCOME_DONE


cdef void use_on(Game* game, Entity* mech, int index, Entity* unit) noexcept nogil:
    cdef Blow blow
    if game.catalog.items[mech.hold.things[index].fields[FIELD_ITEM]].radius:
        apply_around(game, mech, index, unit.x, unit.y)
    else:
        blow = use_up(game, mech, index)
        apply_to(game, mech, unit, &blow)


cdef int give(Game* game, Entity* mech, uint64_t item_id, uint64_t unit_id) noexcept nogil:
    cdef int index, other, outcome = find_in_slot(mech, item_id, &index)
    cdef Entity* unit = find(game.world, unit_id)
    cdef Item* item
    cdef Blow blow
    if outcome != OUTCOME_DONE:
        return outcome
    if unit != NULL and (unit == mech or commands(mech, unit)):
        if steps_between(mech, unit) > mech.fields[FIELD_REACH]:
            return OUTCOME_TOO_FAR
        outcome = check_item(game, mech, index, unit)
        if outcome == OUTCOME_DONE:
            use_on(game, mech, index, unit)
        return outcome
    outcome = find_in_slot(mech, unit_id, &other)
    if outcome != OUTCOME_DONE:
        return outcome
    item = &game.catalog.items[mech.hold.things[index].fields[FIELD_ITEM]]
    if mech.hold.things[index].fields[FIELD_KIND] != KIND_ITEM or item.harmful or item.radius:
        return OUTCOME_BAD_TARGET
    cdef int64_t* receiver = mech.hold.things[other].fields
    if receiver[FIELD_KIND] != KIND_UNIT or not suits(item, receiver):
        return OUTCOME_BAD_TARGET
    blow = use_up(game, mech, index)
    other = find_goods(mech, unit_id)
    if other != NOBODY:
        apply_item(game, Piece(mech, other), &blow)
    return OUTCOME_DONE


cdef void drop_item(Game* game, Entity* mech, int index, int x, int y) noexcept nogil:
    cdef Entity model
    lift_tree(game, mech, index)
    if not chunk_at(game.world, x, y).zone.ghost:
        drop(game, x, y, 0, mech, 0)
        return
    memset(&model, 0, sizeof(model))
    model.id = issue_id(game.world, mech)
    model.fields[FIELD_KIND] = KIND_LOOT
    model.hold = game.moving
    ship(game, mech, &model, x, y)
    game.moving.count = 0


cdef int check_place(Game* game, Entity* mech, int index, Chunk* chunk, int x, int y) noexcept nogil:
    cdef Thing* thing = mech.hold.things + index
    cdef Entity* other = blocker_in(game.world, chunk, x, y)
    cdef Tile* tile = &game.catalog.tiles[chunk.tiles[tile_index(x, y)]]
    cdef Entity model
    if tile.safe or tile_under(game, mech).safe:
        return OUTCOME_IN_VILLAGE
    if thing.fields[FIELD_KIND] == KIND_UNIT:
        model_after(thing, KIND_ALLY, mech.id, &model)
        if other != NULL or not can_stand(game, &model, chunk, tile_index(x, y)):
            return OUTCOME_NO_FOOTING
        if not is_absent(game, thing.id):
            return OUTCOME_NO_SUCH_THING
        return OUTCOME_ARMY_FULL if is_army_full(mech) else OUTCOME_DONE
    if other != NULL:
        return check_item(game, mech, index, other)
    if not tile.surface:
        return OUTCOME_NO_FOOTING
    return OUTCOME_DONE if has_ground_for(game.world, chunk, 1) else OUTCOME_GROUND_FULL


cdef int deploy(Game* game, Entity* mech, uint64_t thing_id, uint64_t x, uint64_t y) noexcept nogil:
    cdef int index, outcome = find_in_slot(mech, thing_id, &index)
    if outcome != OUTCOME_DONE:
        return outcome
    cdef Chunk* chunk = chunk_at(game.world, x, y) if max(x, y) < <uint64_t>game.world.size else NULL
    if chunk == NULL or magnitude(<int>x - mech.x) + magnitude(<int>y - mech.y) > mech.fields[FIELD_REACH]:
        return OUTCOME_TOO_FAR
    if not is_within_reach(game, mech, x, y):
        return OUTCOME_WALLED_OFF
    outcome = check_place(game, mech, index, chunk, x, y)
    if outcome != OUTCOME_DONE:
        return outcome
    if not spend_deployment(game, mech):
        return OUTCOME_NO_DEPLOYMENTS
    cdef Entity* unit = blocker_in(game.world, chunk, x, y)
    if unit != NULL:
        use_on(game, mech, index, unit)
    elif mech.hold.things[index].fields[FIELD_KIND] == KIND_ITEM:
        drop_item(game, mech, index, x, y)
    else:
        unit = field_unit(game, mech, index, x, y)
        call(game, CALL_DID, mech, VERB_DEPLOY, 0)
        if unit != NULL:
            show_intent(game, unit)
    return OUTCOME_DONE


cdef int stow(Game* game, Entity* mech, uint64_t thing_id) noexcept nogil:
    cdef int index, outcome = find_in_slot(mech, thing_id, &index)
    if outcome != OUTCOME_DONE:
        return outcome
    if not spend_deployment(game, mech):
        return OUTCOME_NO_DEPLOYMENTS
    set_thing(game.world, mech, index, FIELD_SLOT, 0)
    return OUTCOME_DONE
