"""The commands that the core plays at no cost in time. Each `play_` function returns an outcome.

They are declared by `Verb` in protocol/greed/, from which the build writes commands.pxd and its dispatch.
"""

from libc.stdint cimport int64_t
from libc.string cimport memset

from core_ext.engine.entities cimport find, set_field
from core_ext.engine.fields cimport get_field
from core_ext.engine.grid cimport blocker_in
from core_ext.engine.inventory cimport issue_id, put_things, set_thing, tree_end
from core_ext.engine.packing cimport inventory_of, things_of
from core_ext.engine.state cimport (
    NOBODY,
    Chunk,
    Inventory,
    Thing,
    chunk_at,
    in_bounds,
    magnitude,
    square_distance,
    tile_index,
)
from core_ext.greed.army cimport (
    army_size,
    can_take_back,
    deploy_remotely,
    deploy_unit,
    drop_tag,
    find_tag,
    is_army_full,
    is_enemy_close,
    recall,
)
from core_ext.greed.behaviour cimport show_intent
from core_ext.greed.cargo cimport (
    count_goods,
    find_goods,
    is_absent,
    model_after,
    receive,
    take_cargo,
    take_tree,
    tree_height,
    tree_size,
)
from core_ext.greed.combat cimport blow_from, deal
from core_ext.greed.damage cimport wound
from core_ext.greed.items cimport check_effect, check_item, use_on, use_up
from core_ext.greed.ledger cimport destroy_tree
from core_ext.greed.levels cimport heal, raise_level
from core_ext.greed.pathfinding cimport is_within_reach
from core_ext.greed.piles cimport drop, gather_reserved, has_ground_for, list_entities
from core_ext.greed.powerups cimport apply_item, suits
from core_ext.greed.slots cimport hand_slot_on, slot_holder
from core_ext.greed.state cimport BLOW_DISBAND, BLOW_ORDER, Base, Blow, Item, Tile, Turret, UnitRef
from core_ext.greed.targets cimport is_enemy
from core_ext.greed.units cimport (
    account_of,
    base_of,
    can_stand,
    commands,
    distance_between,
    entity_ref,
    fields_of,
    is_entity,
    level_in,
    place_of,
    place_x,
    place_y,
    send_blow,
    set_unit_field,
    steps_between,
    tile_under,
)
from core_ext.greed.wire cimport *
from core_ext.packed_fields cimport Fields
from core_ext.wire cimport *


# Slots

cdef int find_in_slot(Entity* mech, uint64_t thing_id, int* index) noexcept nogil:
    index[0] = find_goods(mech, thing_id)
    if index[0] == NOBODY:
        return OUTCOME_NO_SUCH_THING
    return OUTCOME_NOT_IN_SLOT if slot_holder(mech, index[0]) == NOBODY else OUTCOME_DONE


cdef bint spend_deployment(Game* game, Entity* mech) noexcept nogil:
    if get_deployed(mech.fields) >= get_deployments(mech.fields):
        return False
    set_field(game.world, mech, FIELD_DEPLOYED, get_deployed(mech.fields) + 1)
    return True


cdef int give(Game* game, Entity* mech, uint64_t item_id, uint64_t unit_id, bint may_replace) noexcept nogil:
    cdef int index, other, outcome = find_in_slot(mech, item_id, &index)
    cdef Entity* unit = find(game.world, unit_id)
    cdef Item* item
    cdef Blow blow
    if outcome != OUTCOME_DONE:
        return outcome
    if unit != NULL and (unit == mech or commands(mech, unit)):
        if steps_between(mech, unit) > get_reach(mech.fields):
            return OUTCOME_TOO_FAR
        outcome = check_item(game, mech, index, unit, may_replace)
        if outcome == OUTCOME_DONE:
            use_on(game, mech, index, unit)
        return outcome
    outcome = find_in_slot(mech, unit_id, &other)
    if outcome != OUTCOME_DONE:
        return outcome
    item = &game.catalog.items[get_item(things_of(mech)[index].fields)]
    if get_kind(things_of(mech)[index].fields) != KIND_ITEM or item.harmful or item.radius:
        return OUTCOME_BAD_TARGET
    cdef Fields* receiver = things_of(mech)[other].fields
    if get_kind(receiver) != KIND_UNIT or not suits(item, receiver):
        return OUTCOME_BAD_TARGET
    outcome = check_effect(game, mech, index, receiver, may_replace)
    if outcome != OUTCOME_DONE:
        return outcome
    blow = use_up(game, mech, index)
    other = find_goods(mech, unit_id)
    if other != NOBODY:
        apply_item(game, UnitRef(mech, other), &blow)
    return OUTCOME_DONE


cdef int play_give(Game* game, Entity* mech, uint64_t item_id, uint64_t unit_id) noexcept nogil:
    return give(game, mech, item_id, unit_id, False)


cdef int play_give_anyway(Game* game, Entity* mech, uint64_t item_id, uint64_t unit_id) noexcept nogil:
    return give(game, mech, item_id, unit_id, True)


cdef int play_use(Game* game, Entity* mech, uint64_t item_id) noexcept nogil:
    return give(game, mech, item_id, mech.id, False)


cdef void drop_item(Game* game, Entity* mech, int index, int x, int y) noexcept nogil:
    cdef Entity model
    hand_slot_on(game, mech, index)
    take_tree(game, mech, index)
    if not chunk_at(game.world, x, y).zone.ghost:
        drop(game, x, y, 0, mech, 0)
        return
    memset(&model, 0, sizeof(model))
    model.id = issue_id(game.world, mech)
    write_kind(model.fields, KIND_LOOT)
    model.inventory = game.moving
    deploy_remotely(game, mech, &model, x, y)
    game.moving.count = 0


cdef int check_place(Game* game, Entity* mech, int index, Chunk* chunk, int x, int y) noexcept nogil:
    cdef Thing* thing = things_of(mech) + index
    cdef Entity* other = blocker_in(game.world, chunk, x, y)
    cdef Tile* tile = &game.catalog.tiles[chunk.terrain.tiles[tile_index(x, y)]]
    cdef Entity model
    if tile.safe or tile_under(game, mech).safe:
        return OUTCOME_IN_VILLAGE
    if get_kind(thing.fields) == KIND_UNIT:
        model_after(thing, KIND_ALLY, mech.id, &model)
        if other != NULL or not can_stand(game, &model, chunk, tile_index(x, y)):
            return OUTCOME_NO_FOOTING
        if not is_absent(game, thing.id):
            return OUTCOME_NO_SUCH_THING
        return OUTCOME_ARMY_FULL if is_army_full(mech) else OUTCOME_DONE
    if other != NULL:
        return check_item(game, mech, index, other, False)
    if not tile.surface:
        return OUTCOME_NO_FOOTING
    return OUTCOME_DONE if has_ground_for(game.world, chunk, 1) else OUTCOME_GROUND_FULL


cdef int play_deploy(Game* game, Entity* mech, uint64_t thing_id, uint64_t x, uint64_t y) noexcept nogil:
    cdef int index, outcome = find_in_slot(mech, thing_id, &index)
    if outcome != OUTCOME_DONE:
        return outcome
    cdef Chunk* chunk = chunk_at(game.world, x, y) if max(x, y) < <uint64_t>game.world.size else NULL
    if chunk == NULL or magnitude(<int>x - mech.x) + magnitude(<int>y - mech.y) > get_reach(mech.fields):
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
    elif get_kind(things_of(mech)[index].fields) == KIND_ITEM:
        drop_item(game, mech, index, x, y)
    else:
        unit = deploy_unit(game, mech, index, x, y)
        call_action_done(&game.calls, account_of(mech), VERB_DEPLOY)
        if unit != NULL:
            show_intent(game, unit)
    return OUTCOME_DONE


cdef int play_stow(Game* game, Entity* mech, uint64_t thing_id) noexcept nogil:
    cdef int index, outcome = find_in_slot(mech, thing_id, &index)
    if outcome != OUTCOME_DONE:
        return outcome
    if not spend_deployment(game, mech):
        return OUTCOME_NO_DEPLOYMENTS
    set_thing(game.world, mech, slot_holder(mech, index), FIELD_SLOT, 0)
    return OUTCOME_DONE


# Orders, recalling the army, and giving up

cdef int check_enemy(Game* game, Entity* mech, Entity* unit, uint64_t enemy_id) noexcept nogil:
    cdef Entity* enemy = find(game.world, enemy_id)
    if enemy == NULL or distance_between(mech, enemy) > VIEW_RADIUS:
        return OUTCOME_NO_SUCH_THING
    return OUTCOME_DONE if is_enemy(game, unit, enemy, True) else OUTCOME_BAD_TARGET


cdef int play_target(Game* game, Entity* mech, uint64_t enemy_id) noexcept nogil:
    cdef int outcome = check_enemy(game, mech, mech, enemy_id) if enemy_id else OUTCOME_DONE
    if outcome == OUTCOME_DONE:
        set_field(game.world, mech, FIELD_TARGET, enemy_id)
    return outcome


cdef int check_order(Game* game, Entity* mech, Entity* unit, uint64_t order, uint64_t goal) noexcept nogil:
    cdef int radius = game.catalog.rules.ally_wake_radius
    if order == ORDER_ATTACK:
        return check_enemy(game, mech, unit, goal)
    if order == ORDER_GO:
        if not 0 < goal <= 1ULL << 32 or not in_bounds(game.world, place_x(goal), place_y(goal)):
            return OUTCOME_TOO_FAR
        if square_distance(place_x(goal) - mech.x, place_y(goal) - mech.y) > radius:
            return OUTCOME_TOO_FAR
    elif not (goal < 4 if order == ORDER_STEP else order == ORDER_HOLD and goal == 0):
        return OUTCOME_BAD_TARGET
    return OUTCOME_BAD_TARGET if order != ORDER_HOLD and base_of(game, unit).fixed else OUTCOME_DONE


cdef int play_order(Game* game, Entity* mech, uint64_t unit_id, uint64_t order, uint64_t goal) noexcept nogil:
    cdef Entity* unit = find(game.world, unit_id)
    if unit == NULL or not commands(mech, unit):
        return OUTCOME_NO_SUCH_THING if find_tag(mech, unit_id) == NOBODY else OUTCOME_TOO_FAR
    if distance_between(mech, unit) > game.catalog.rules.ally_wake_radius:
        return OUTCOME_TOO_FAR
    cdef int outcome = check_order(game, mech, unit, order, goal)
    cdef Blow blow = blow_from(game, mech, BLOW_ORDER)
    if outcome == OUTCOME_DONE:
        blow.order, blow.goal = order, goal
        deal(game, unit, blow)
        show_intent(game, unit)
    return outcome


cdef int play_disband(Game* game, Entity* mech, uint64_t unit_id) noexcept nogil:
    cdef int tag = find_tag(mech, unit_id)
    if tag == NOBODY:
        return OUTCOME_NO_SUCH_THING
    cdef int64_t post = get_post(things_of(mech)[tag].fields)
    cdef Entity* unit = find(game.world, unit_id)
    cdef Blow blow = blow_from(game, mech, BLOW_DISBAND)
    if unit != NULL and not has_ground_for(game.world, unit.chunk, count_goods(inventory_of(unit))):
        return OUTCOME_GROUND_FULL
    drop_tag(game, mech, unit_id)
    if unit != NULL:
        deal(game, unit, blow)
    elif in_bounds(game.world, place_x(post), place_y(post)):
        send_blow(game, blow, unit_id, place_x(post), place_y(post))
    return OUTCOME_DONE


cdef int play_recall(Game* game, Entity* mech) noexcept nogil:
    """Units on another shard's land cannot be taken from here, so they are told to come over."""
    cdef int radius = game.catalog.rules.ally_wake_radius
    cdef int outcome = OUTCOME_TOO_FAR if army_size(mech) else OUTCOME_NO_EFFECT
    cdef Blow order = blow_from(game, mech, BLOW_ORDER)
    cdef Entity* unit
    if is_enemy_close(game, mech):
        return OUTCOME_ENEMY_IN_VIEW
    order.order, order.goal = ORDER_GO, place_of(mech.x, mech.y)
    list_entities(game, mech.x, mech.y, radius, 1U << KIND_ALLY)
    for unit in game.affected.items[:game.affected.count]:
        if not commands(mech, unit):
            continue
        if unit.ghost:
            deal(game, unit, order)
        if unit.ghost or can_take_back(mech, unit):
            outcome = OUTCOME_DONE
        elif outcome != OUTCOME_DONE:
            outcome = OUTCOME_HOLD_FULL
    recall(game, mech, radius, False)
    return OUTCOME_DONE if gather_reserved(game, mech) and outcome != OUTCOME_HOLD_FULL else outcome


cdef int play_give_up(Game* game, Entity* mech) noexcept nogil:
    """A rival gets what they would have won, or this would be a way to cheat them of it."""
    cdef Blow blow
    memset(&blow, 0, sizeof(blow))
    blow.attacker, blow.army = mech.id, get_rival(mech.fields)
    wound(game, mech, &blow, get_hp(mech.fields))
    return OUTCOME_DONE


# Merging units, and moving turrets, shots and cargo between them

cdef int find_unit(Game* game, Entity* mech, uint64_t unit_id, UnitRef* ref) noexcept nogil:
    """The mech, a unit that it carries, or one of its units within reach."""
    cdef Entity* unit = find(game.world, unit_id)
    ref[0] = UnitRef(mech, find_goods(mech, unit_id))
    if unit == mech:
        ref[0] = entity_ref(mech)
    elif not is_entity(ref[0]):
        return OUTCOME_DONE if get_kind(fields_of(ref[0])) == KIND_UNIT else OUTCOME_BAD_TARGET
    elif unit == NULL or not commands(mech, unit):
        return OUTCOME_NO_SUCH_THING
    elif unit.ghost or steps_between(mech, unit) > get_reach(mech.fields):
        return OUTCOME_TOO_FAR
    else:
        ref[0] = entity_ref(unit)
    return OUTCOME_DONE


cdef int find_pair(
    Game* game, Entity* mech, uint64_t first_id, uint64_t second_id, UnitRef* first, UnitRef* second
) noexcept nogil:
    cdef int outcome = find_unit(game, mech, first_id, first)
    if outcome == OUTCOME_DONE:
        outcome = find_unit(game, mech, second_id, second)
    return OUTCOME_BAD_TARGET if outcome == OUTCOME_DONE and first_id == second_id else outcome


cdef int check_room(Entity* mech, int index, UnitRef carrier, int height) noexcept nogil:
    """Whether the thing at `index`, or its cargo, can go into a carrier. `height` counts its levels."""
    cdef int depth = 0 if carrier.holder == mech else 1
    if not is_entity(carrier):
        if index <= carrier.index < tree_end(inventory_of(mech), index):
            return OUTCOME_INSIDE_ITSELF
        depth = things_of(mech)[carrier.index].depth + 1
    elif depth and (
        count_goods(inventory_of(carrier.holder)) + tree_size(inventory_of(mech), index) > MAX_CARRIED
    ):
        return OUTCOME_HOLD_FULL
    return OUTCOME_TOO_DEEP if height and depth + height - 1 > MAX_NESTING else OUTCOME_DONE


cdef void put_inside(Game* game, UnitRef carrier) noexcept nogil:
    cdef Inventory* inventory = inventory_of(carrier.holder)
    if is_entity(carrier):
        receive(game, carrier.holder)
    else:
        put_things(
            game.world, carrier.holder, tree_end(inventory, carrier.index), &game.moving,
            inventory.things[carrier.index].depth + 1,
        )


cdef inline void follow_cut(UnitRef* ref, int index, int size) noexcept nogil:
    """Keep a reference true while a tree is taken out of the same inventory."""
    if ref.index > index:
        ref.index -= size


cdef int play_load(Game* game, Entity* mech, uint64_t thing_id, uint64_t carrier_id) noexcept nogil:
    cdef UnitRef carrier
    cdef int index = find_goods(mech, thing_id), outcome = find_unit(game, mech, carrier_id, &carrier)
    if index == NOBODY:
        return OUTCOME_NO_SUCH_THING
    if outcome == OUTCOME_DONE:
        outcome = check_room(mech, index, carrier, tree_height(inventory_of(mech), index) + 1)
    if outcome != OUTCOME_DONE:
        return outcome
    # Or this would be a way to stow for nothing.
    if get_slot(things_of(mech)[index].fields) and not spend_deployment(game, mech):
        return OUTCOME_NO_DEPLOYMENTS
    follow_cut(&carrier, index, tree_size(inventory_of(mech), index))
    take_tree(game, mech, index)
    put_inside(game, carrier)
    return OUTCOME_DONE


cdef int64_t converted(Game* game, int64_t shots, int64_t old_turret, int64_t new_turret) noexcept nogil:
    cdef Turret* turrets = game.catalog.turrets
    return shots * turrets[old_turret].strength // max(1, turrets[new_turret].strength)


cdef void absorb(Game* game, UnitRef kept, Fields* other) noexcept nogil:
    cdef Fields* fields = fields_of(kept)
    cdef Fields* stronger = fields
    cdef Fields* weaker = other
    cdef Turret* turrets = game.catalog.turrets
    if turrets[get_turret(other)].strength > turrets[get_turret(fields)].strength:
        stronger, weaker = other, fields
    cdef int64_t shots = converted(game, get_shots(weaker), get_turret(weaker), get_turret(stronger))
    set_unit_field(game, kept, FIELD_SHOTS, min(get_shots(stronger) + shots, MAX_SHOTS))
    set_unit_field(game, kept, FIELD_TURRET, get_turret(stronger))
    # A player's level has to be earned. A shop sells a unit's levels for a few credits each.
    if get_kind(fields) != KIND_MECH:
        set_unit_field(game, kept, FIELD_XP, max(get_xp(fields), get_xp(other)))
        raise_level(game, kept, level_in(game, other))
    heal(game, kept, get_hp(other))


cdef int play_merge(Game* game, Entity* mech, uint64_t kept_id, uint64_t other_id) noexcept nogil:
    cdef UnitRef kept, other
    cdef int outcome = find_pair(game, mech, kept_id, other_id, &kept, &other)
    if outcome != OUTCOME_DONE:
        return outcome
    if is_entity(other):
        return OUTCOME_BAD_TARGET
    cdef Base* bases = game.catalog.bases
    cdef int64_t credits = get_credits(fields_of(other))
    if bases[get_base(fields_of(kept))].base_class != bases[get_base(fields_of(other))].base_class:
        return OUTCOME_OTHER_CLASS
    if credits and credits > MAX_CREDITS - get_credits(fields_of(kept)):
        return OUTCOME_PURSE_FULL
    outcome = check_room(mech, other.index, kept, tree_height(inventory_of(mech), other.index))
    if outcome != OUTCOME_DONE:
        return outcome
    absorb(game, kept, fields_of(other))
    set_unit_field(game, kept, FIELD_CREDITS, get_credits(fields_of(kept)) + credits)
    set_unit_field(game, other, FIELD_CREDITS, 0)
    follow_cut(&kept, other.index, tree_size(inventory_of(mech), other.index))
    take_cargo(game, mech, other.index)
    destroy_tree(game, mech, other.index)
    put_inside(game, kept)
    call_action_done(&game.calls, account_of(mech), VERB_MERGE)
    return OUTCOME_DONE


cdef void swap_field(Game* game, UnitRef first, UnitRef second, int field) noexcept nogil:
    cdef int64_t value = get_field(&game.world.schema, fields_of(first), field)
    set_unit_field(game, first, field, get_field(&game.world.schema, fields_of(second), field))
    set_unit_field(game, second, field, value)


cdef int play_swap_turrets(Game* game, Entity* mech, uint64_t first_id, uint64_t second_id) noexcept nogil:
    cdef UnitRef first, second
    cdef int outcome = find_pair(game, mech, first_id, second_id, &first, &second)
    if outcome == OUTCOME_DONE:
        swap_field(game, first, second, FIELD_TURRET)
        swap_field(game, first, second, FIELD_SHOTS)
        call_action_done(&game.calls, account_of(mech), VERB_SWAP_TURRETS)
    return outcome


cdef int play_move_shots(
    Game* game, Entity* mech, uint64_t from_id, uint64_t to_id, uint64_t shots
) noexcept nogil:
    cdef UnitRef first, second
    cdef int outcome = find_pair(game, mech, from_id, to_id, &first, &second)
    if outcome != OUTCOME_DONE:
        return outcome
    cdef Fields* source = fields_of(first)
    cdef Fields* receiver = fields_of(second)
    if not get_turret(receiver):
        return OUTCOME_BAD_TARGET
    if shots > <uint64_t>get_shots(source):
        return OUTCOME_BAD_AMOUNT
    cdef int64_t gained = converted(game, shots, get_turret(source), get_turret(receiver))
    if not 0 < gained <= MAX_SHOTS - get_shots(receiver):
        return OUTCOME_BAD_AMOUNT
    set_unit_field(game, first, FIELD_SHOTS, get_shots(source) - shots)
    set_unit_field(game, second, FIELD_SHOTS, get_shots(receiver) + gained)
    return OUTCOME_DONE
