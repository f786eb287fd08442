"""A player's use of an item: whom it may be used on, whether it would be wasted, and using it up."""

from libc.stdlib cimport free

from core_ext.engine.entities cimport append
from core_ext.engine.packing cimport things_of
from core_ext.engine.state cimport EntityList, Thing, magnitude
from core_ext.greed.army cimport can_take_back
from core_ext.greed.combat cimport blow_from, deal
from core_ext.greed.damage cimport enter_duel
from core_ext.greed.ledger cimport destroy_tree
from core_ext.greed.levels cimport gain_xp
from core_ext.greed.piles cimport list_entities
from core_ext.greed.powerups cimport resists, suits
from core_ext.greed.slots cimport hand_slot_on, has_waiting
from core_ext.greed.state cimport BLOW_ITEM, Item
from core_ext.greed.targets cimport are_teammates, is_enemy
from core_ext.greed.units cimport account_of, army_of, entity_ref, is_alive, is_hostile, is_unit, tile_under
from core_ext.greed.wire cimport *
from core_ext.wire cimport *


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
    blow.item = get_item(things_of(mech)[index].fields)
    hand_slot_on(game, mech, index)
    destroy_tree(game, mech, index)
    gain_xp(game, entity_ref(mech), game.catalog.rules.use_xp)
    call_action_done(&game.calls, account_of(mech), VERB_USE)
    return blow


cdef void apply_to(Game* game, Entity* mech, Entity* unit, Blow* blow) noexcept nogil:
    if game.catalog.items[blow.item].harmful and not is_hostile(unit):
        enter_duel(game, mech, army_of(unit))
    deal(game, unit, blow[0])


cdef EntityList list_reached(Game* game, Entity* mech, int row, int x, int y) noexcept nogil:
    """The units that an item with a radius is for. The caller frees the list, which outlasts any death."""
    cdef Item* item = &game.catalog.items[row]
    cdef EntityList reached = EntityList(NULL, 0, 0)
    cdef Entity* unit
    list_entities(game, x, y, item.radius, 1U << KIND_MECH | 1U << KIND_ALLY | 1U << KIND_HOSTILE)
    for unit in game.affected.items[:game.affected.count]:
        if magnitude(unit.x - x) + magnitude(unit.y - y) > item.radius:
            continue
        if is_meant_for(game, item, mech, unit, False) and not resists(item, mech, unit):
            append(&reached, unit)
    return reached


cdef void apply_around(Game* game, Entity* mech, int index, int x, int y) noexcept nogil:
    cdef Blow blow = use_up(game, mech, index)
    cdef EntityList units = list_reached(game, mech, blow.item, x, y)
    cdef Entity* unit
    for unit in units.items[:units.count]:
        # What the item did to an earlier one may have changed that.
        if is_meant_for(game, &game.catalog.items[blow.item], mech, unit, False):
            apply_to(game, mech, unit, &blow)
    free(units.items)


cdef bint has_army_in_view(Game* game, Entity* mech) noexcept nogil:
    cdef Entity* unit
    list_entities(game, mech.x, mech.y, VIEW_RADIUS, 1U << KIND_ALLY)
    for unit in game.affected.items[:game.affected.count]:
        if not unit.ghost and can_take_back(mech, unit):
            return True
    return False


cdef bint would_act(Game* game, Entity* mech, int row, Fields* fields) noexcept nogil:
    """Whether an item would change anything for a unit that it suits."""
    cdef Item* item = &game.catalog.items[row]
    cdef int* effects = item.effects
    if item.lasts and (get_powerup(fields) != row or get_powerup_left(fields) < item.duration_ms):
        return True
    return (
        effects[EFFECT_DAMAGE] or effects[EFFECT_CAPTURE] or effects[EFFECT_EXPERIENCE]
        or (effects[EFFECT_REPAIR] and get_hp(fields) < get_max_hp(fields))
        or (effects[EFFECT_AMMUNITION] and get_shots(fields) < MAX_SHOTS)
        or (effects[EFFECT_MOVES] and get_saved_time(fields) < MAX_SAVED_MS)
        or (effects[EFFECT_CLEANSE] and get_powerup(fields))
        or (effects[EFFECT_SHUFFLE] and has_waiting(mech))
        or (effects[EFFECT_HOMING] and not tile_under(game, mech).safe)
        or (effects[EFFECT_RECALL] and has_army_in_view(game, mech))
    )


cdef bint would_replace(Game* game, int row, Fields* fields) noexcept nogil:
    """Whether a friend would lose a good powerup that is permanent, or that outlasts the new one."""
    cdef Item* item = &game.catalog.items[row]
    cdef Item* held = &game.catalog.items[get_powerup(fields)]
    if item.harmful or held.harmful or get_powerup(fields) in (0, row):
        return False
    if not held.duration_ms:
        return item.lasts or item.effects[EFFECT_CLEANSE]
    return 0 < item.duration_ms < get_powerup_left(fields)


cdef int check_effect(Game* game, Entity* mech, int index, Fields* fields, bint may_replace) noexcept nogil:
    cdef int row = get_item(things_of(mech)[index].fields)
    if not would_act(game, mech, row, fields):
        return OUTCOME_NO_EFFECT
    return OUTCOME_WOULD_REPLACE if not may_replace and would_replace(game, row, fields) else OUTCOME_DONE


cdef int check_around(Game* game, Entity* mech, int index, int x, int y, bint may_replace) noexcept nogil:
    cdef EntityList units = list_reached(game, mech, get_item(things_of(mech)[index].fields), x, y)
    cdef Entity* unit
    cdef int outcome = OUTCOME_NO_EFFECT, each
    for unit in units.items[:units.count]:
        each = check_effect(game, mech, index, unit.fields, may_replace)
        if each != OUTCOME_NO_EFFECT and outcome != OUTCOME_WOULD_REPLACE:
            outcome = each
    free(units.items)
    return outcome


cdef int check_item(Game* game, Entity* mech, int index, Entity* unit, bint may_replace) noexcept nogil:
    cdef Thing* thing = things_of(mech) + index
    cdef Item* item = &game.catalog.items[get_item(thing.fields)]
    if get_kind(thing.fields) != KIND_ITEM:
        return OUTCOME_BAD_TARGET
    if item.effects[EFFECT_HOMING] and get_rival(mech.fields):
        return OUTCOME_IN_FIGHT
    if item.radius:
        return check_around(game, mech, index, unit.x, unit.y, may_replace)
    if not is_meant_for(game, item, mech, unit, True):
        return OUTCOME_BAD_TARGET
    if resists(item, mech, unit):
        return OUTCOME_TOO_STRONG
    return check_effect(game, mech, index, unit.fields, may_replace)


cdef void use_on(Game* game, Entity* mech, int index, Entity* unit) noexcept nogil:
    cdef Blow blow
    if game.catalog.items[get_item(things_of(mech)[index].fields)].radius:
        apply_around(game, mech, index, unit.x, unit.y)
    else:
        blow = use_up(game, mech, index)
        apply_to(game, mech, unit, &blow)
