"""A unit's stats as the rules work them out, so that no client needs the rules."""

from core_ext.engine.entities cimport find
from core_ext.engine.packing cimport inventory_of, things_of
from core_ext.engine.schema cimport describe_thing
from core_ext.engine.state cimport NOBODY, Thing
from core_ext.greed.cargo cimport count_goods, find_goods, model_after, thing_after, tree_size
from core_ext.greed.damage cimport damage_of, strength_of
from core_ext.greed.moves cimport can_repair
from core_ext.greed.piles cimport list_entities
from core_ext.greed.state cimport Turret, Weapon
from core_ext.greed.units cimport (
    army_of,
    base_of,
    commands,
    distance_between,
    effect_of,
    is_mech,
    is_unit,
    speed_hundredths,
    turret_weapon,
    vision_of,
    weapon_of,
)
from core_ext.greed.wire cimport *
from core_ext.wire cimport *


cdef void model_on_mech_tile(Entity* mech, int index, Entity* model) noexcept:
    """A carried unit, as if it stood on its mech's tile."""
    model_after(things_of(mech) + index, KIND_ALLY, mech.id, model)
    model.chunk, model.x, model.y = mech.chunk, mech.x, mech.y


cdef int blows_at_once(Game* game, Entity* unit) noexcept:
    """Of those that its turret can make. A mech makes one move a turn, whatever its base."""
    cdef Turret* turret = weapon_of(game, unit).turret
    cdef int moves = base_of(game, unit).moves_at_once
    if is_mech(unit) or (turret != NULL and turret.explodes):
        return 1
    if turret == NULL or effect_of(game, unit, EFFECT_FREE_SHOTS):
        return moves
    return min(moves, get_shots(unit.fields))


cdef tuple forecast(Game* game, Entity* ours, Entity* theirs):
    deals, takes = damage_of(game, ours, theirs), damage_of(game, theirs, ours)
    return ours.id, deals, takes, deals * blows_at_once(game, ours), takes * blows_at_once(game, theirs)


cdef list forecasts(Game* game, Entity* mech, Entity* unit):
    cdef Entity model
    cdef Entity* ally
    cdef Thing* thing
    cdef int index
    found = [forecast(game, mech, unit)]
    list_entities(game, mech.x, mech.y, VIEW_RADIUS, 1U << KIND_ALLY)
    for ally in game.affected.items[:game.affected.count]:
        if commands(mech, ally):
            found.append(forecast(game, ally, unit))
    for index in range(mech.inventory.count):
        thing = things_of(mech) + index
        if get_kind(thing.fields) == KIND_UNIT and get_slot(thing.fields):
            model_on_mech_tile(mech, index, &model)
            found.append(forecast(game, &model, unit))
    return found


cdef object inspect(Game* game, Entity* mech, uint64_t unit_id, tuple fields):
    """None unless the mech sees or carries the unit."""
    cdef Entity model
    cdef Entity* unit = find(game.world, unit_id)
    cdef int index = find_goods(mech, unit_id), carried
    if index != NOBODY and get_kind(things_of(mech)[index].fields) == KIND_UNIT:
        model_on_mech_tile(mech, index, &model)
        unit, carried = &model, tree_size(inventory_of(mech), index) - 1
    elif unit != NULL and is_unit(unit) and distance_between(mech, unit) <= VIEW_RADIUS:
        carried = count_goods(inventory_of(unit))
    else:
        return None
    cdef Thing thing = thing_after(unit)
    cdef bint is_ours = army_of(unit) == mech.id
    if not is_ours:
        write_credits(thing.fields, 0)
    cdef Weapon weapon = turret_weapon(game, unit) if can_repair(game, unit) else weapon_of(game, unit)
    return {
        "thing": describe_thing(&game.world.schema, fields, &thing),
        "speed": speed_hundredths(game, unit) // 100,
        "moves_at_once": base_of(game, unit).moves_at_once,
        "strength": strength_of(game, unit, &weapon),
        "min_range": min(weapon.min_range, weapon.max_range),
        "max_range": weapon.max_range,
        "vision": vision_of(game, unit),
        "carried": carried,
        "target": get_target(unit.fields),
        "intent": get_intent(unit.fields),
        "forecasts": [] if is_ours else forecasts(game, mech, unit),
    }
