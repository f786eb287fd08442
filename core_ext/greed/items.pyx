"""A player's use of an item: whom it may be used on, and using it up."""

from libc.stdlib cimport free

from core_ext.engine.packing cimport things_of
from core_ext.engine.state cimport EntityList, Thing, magnitude
from core_ext.greed.combat cimport blow_from, deal
from core_ext.greed.damage cimport enter_duel
from core_ext.greed.ledger cimport destroy_tree
from core_ext.greed.levels cimport gain_xp
from core_ext.greed.piles cimport list_entities
from core_ext.greed.powerups cimport resists, suits
from core_ext.greed.state cimport BLOW_ITEM, Item
from core_ext.greed.targets cimport are_teammates, is_enemy
from core_ext.greed.units cimport account_of, army_of, entity_ref, is_alive, is_hostile, is_unit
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
    destroy_tree(game, mech, index)
    gain_xp(game, entity_ref(mech), game.catalog.rules.use_xp)
    call_action_done(&game.calls, account_of(mech), VERB_USE)
    return blow


cdef void apply_to(Game* game, Entity* mech, Entity* unit, Blow* blow) noexcept nogil:
    if game.catalog.items[blow.item].harmful and not is_hostile(unit):
        enter_duel(game, mech, army_of(unit))
    deal(game, unit, blow[0])


cdef void apply_around(Game* game, Entity* mech, int index, int x, int y) noexcept nogil:
    cdef Blow blow = use_up(game, mech, index)
    cdef Item* item = &game.catalog.items[blow.item]
    cdef Entity* unit
    list_entities(game, x, y, item.radius, 1U << KIND_MECH | 1U << KIND_ALLY | 1U << KIND_HOSTILE)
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
    cdef Thing* thing = things_of(mech) + index
    cdef Item* item = &game.catalog.items[get_item(thing.fields)]
    if get_kind(thing.fields) != KIND_ITEM:
        return OUTCOME_BAD_TARGET
    if item.effects[EFFECT_HOMING] and get_rival(mech.fields):
        return OUTCOME_IN_FIGHT
    if item.radius:
        return OUTCOME_DONE
    if not is_meant_for(game, item, mech, unit, True):
        return OUTCOME_BAD_TARGET
    return OUTCOME_TOO_STRONG if resists(item, mech, unit) else OUTCOME_DONE


cdef void use_on(Game* game, Entity* mech, int index, Entity* unit) noexcept nogil:
    cdef Blow blow
    if game.catalog.items[get_item(things_of(mech)[index].fields)].radius:
        apply_around(game, mech, index, unit.x, unit.y)
    else:
        blow = use_up(game, mech, index)
        apply_to(game, mech, unit, &blow)
