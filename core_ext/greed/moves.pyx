"""One move, by a mech or any other unit: attack if it can, then step if it can."""

from core_ext.engine.entities cimport find, move, remove
from core_ext.engine.ghosts cimport depart
from core_ext.engine.grid cimport blocker_at, blocker_in
from core_ext.engine.interest cimport announce_event
from core_ext.engine.packing cimport things_of
from core_ext.engine.state cimport Chunk, chunk_at, magnitude, step_x, step_y, tile_index
from core_ext.greed.army cimport can_take_back, collect
from core_ext.greed.catalog cimport TRIGGER_DOOR, TRIGGER_REPAIR, TRIGGER_SWITCH
from core_ext.greed.combat cimport attack, use_repair_turret
from core_ext.greed.levels cimport heal
from core_ext.greed.passing cimport may_displace, skips_opening
from core_ext.greed.pathfinding cimport find_room, walk
from core_ext.greed.piles cimport list_entities, pick_up
from core_ext.greed.powerups cimport repair
from core_ext.greed.state cimport NO_STEP, UnitRef, Weapon
from core_ext.greed.targets cimport closest, may_attack, may_pass, notices
from core_ext.greed.units cimport (
    account_of,
    can_move,
    can_step,
    effect_of,
    entity_ref,
    has_shots,
    height_under,
    in_range,
    is_alive,
    is_mech,
    is_unit,
    steps_between,
    turret_of,
    turret_weapon,
    weapon_of,
)
from core_ext.greed.wire cimport *
from core_ext.wire cimport *


cdef void open_doors(Game* game, Entity* switch) noexcept nogil:
    cdef Entity* door
    list_entities(game, switch.x, switch.y, SWITCH_REACH, 1U << KIND_TRIGGER)
    for door in game.affected.items[:game.affected.count]:
        if game.catalog.trigger_effects[get_trigger(door.fields)] != TRIGGER_DOOR or door.ghost:
            continue
        if get_goal(door.fields) == get_goal(switch.fields):
            announce_event(game.world, EVENT_SWITCHED, switch.id, door, 0)
            remove(game.world, door)


cdef void fire_trigger(Game* game, Entity* trigger, Entity* unit, int direction) noexcept nogil:
    cdef int effect = game.catalog.trigger_effects[get_trigger(trigger.fields)], index
    if effect == TRIGGER_REPAIR:
        repair(game, entity_ref(unit), trigger.id, get_max_hp(unit.fields))
        for index in range(unit.inventory.count):
            heal(game, UnitRef(unit, index), get_max_hp(things_of(unit)[index].fields))
    elif effect == TRIGGER_SWITCH:
        announce_event(game.world, EVENT_SWITCHED, unit.id, trigger, 0)
        open_doors(game, trigger)
    elif is_mech(unit):
        call_trigger_bumped(&game.calls, account_of(unit), trigger.id, direction)


cdef bint can_fire(Game* game, Entity* unit) noexcept nogil:
    return not (effect_of(game, unit, EFFECT_JAMMED) or effect_of(game, unit, EFFECT_STUN))


cdef bint can_repair(Game* game, Entity* unit) noexcept nogil:
    return turret_of(game, unit).repairs and has_shots(game, unit)


cdef inline bint is_on_purpose(Entity* unit, Entity* other) noexcept nogil:
    """An order to attack one enemy is no licence to start a fight with whoever is in the way."""
    return is_mech(unit) or (
        get_order(unit.fields) == ORDER_ATTACK and <uint64_t>get_goal(unit.fields) == other.id
    )


cdef Entity* choose_victim(Game* game, Entity* unit, Entity* in_the_way) noexcept nogil:
    cdef Weapon weapon = weapon_of(game, unit)
    cdef Entity* target
    cdef bint on_purpose
    if in_the_way != NULL and in_range(&weapon, 1):
        if may_attack(game, unit, in_the_way, is_on_purpose(unit, in_the_way)):
            return in_the_way
    if weapon.max_range < 2:
        return NULL
    target = find(game.world, get_target(unit.fields))
    if target != NULL and in_range(&weapon, steps_between(unit, target)):
        on_purpose = is_on_purpose(unit, target)
        if may_attack(game, unit, target, on_purpose) and (on_purpose or notices(game, unit, target)):
            return target
    if is_mech(unit) and effect_of(game, unit, EFFECT_CLOAK):
        return NULL  # A shot would give it away, so that is its player's choice.
    return closest(game, unit, weapon.min_range, weapon.max_range, False)


cdef bint fire(Game* game, Entity* unit, Entity* in_the_way) noexcept nogil:
    """Attack or repair if the unit can. Returns whether it attacked."""
    cdef Weapon tool
    if not can_fire(game, unit):
        return False
    cdef Entity* other = choose_victim(game, unit, in_the_way)
    if other != NULL:
        attack(game, unit, other)
        return True
    if can_repair(game, unit):
        tool = turret_weapon(game, unit)
        other = closest(game, unit, tool.min_range, tool.max_range, True)
        if other != NULL:
            use_repair_turret(game, unit, other)
    return False


cdef void step_onto(Game* game, Entity* unit, int x, int y) noexcept nogil:
    if chunk_at(game.world, x, y).zone.ghost:
        depart(game.world, unit, x, y)
    else:
        move(game.world, unit, x, y)
        pick_up(game, unit)


cdef int step_on_own(Game* game, Entity* mech, Entity* unit) noexcept nogil:
    """A unit that stands where the mech cannot go, such as a boat, is collected from beside it."""
    cdef int x = unit.x, y = unit.y
    cdef bint steps = can_move(game, mech)
    steps &= can_step(game, mech, height_under(mech), unit.chunk, tile_index(x, y))
    if not unit.ghost:
        collect(game, mech, unit)
    elif not steps:
        return OUTCOME_BLOCKED
    if steps:
        step_onto(game, mech, x, y)
    return OUTCOME_COLLECTED


cdef bint must_change_places(
    Game* game, Entity* mech, Entity* stranger, int direction, int steps, bint lands, bint bumps
) noexcept nogil:
    """The first move at a trigger is meant for it, and no player is moved by one that may be a mistake."""
    cdef int last_outcome = get_last_outcomes(mech.fields) & 0xFF
    if bumps and last_outcome != OUTCOME_TRIGGERED:
        return False
    if not (lands or bumps) and (not is_mech(stranger) or last_outcome == OUTCOME_BLOCKED):
        return True
    return skips_opening(game, mech, direction, steps, lands)


cdef bint change_places(Game* game, Entity* mech, Entity* stranger) noexcept nogil:
    """With one on another shard, the mech only crosses, and is put on the nearest free tile there."""
    cdef int x = mech.x, y = mech.y
    if not (can_move(game, mech) and may_displace(game, mech, stranger)):
        return False
    step_onto(game, mech, stranger.x, stranger.y)
    if not stranger.ghost:
        move(game.world, stranger, x, y)
        announce_event(game.world, EVENT_DISPLACED, mech.id, stranger, 0)
    return True


cdef int advance(Game* game, Entity* unit, int direction) noexcept nogil:
    cdef int x = unit.x, y = unit.y
    cdef Chunk* chunk = walk(game, unit, height_under(unit), direction, &x, &y)
    cdef Entity* other = blocker_in(game.world, chunk, x, y) if chunk != NULL else NULL
    cdef int steps = magnitude(x - unit.x) + magnitude(y - unit.y)
    cdef Entity* stranger
    cdef bint lands = chunk != NULL and other == NULL
    cdef bint bumps = other != NULL and get_kind(other.fields) == KIND_TRIGGER and steps <= USE_STEPS
    if steps > 1 and is_mech(unit):
        stranger = blocker_at(game.world, unit.x + step_x(direction), unit.y + step_y(direction))
        if must_change_places(game, unit, stranger, direction, steps, lands, bumps):
            if change_places(game, unit, stranger):
                return OUTCOME_SLIPPED if stranger.ghost else OUTCOME_MOVED
    if bumps:
        fire_trigger(game, other, unit, direction)
        return OUTCOME_TRIGGERED
    if other != NULL and steps == 1 and is_mech(unit) and can_take_back(unit, other):
        return step_on_own(game, unit, other)
    if not (lands and can_move(game, unit)):
        return OUTCOME_BLOCKED
    step_onto(game, unit, x, y)
    return OUTCOME_MOVED if steps == 1 else OUTCOME_SLIPPED


cdef int make_move(Game* game, Entity* unit, int direction) noexcept nogil:
    """Move in a direction, or wait with NO_STEP. Returns the outcome."""
    cdef int x = unit.x + step_x(direction), y = unit.y + step_y(direction), outcome = OUTCOME_WAITED
    cdef Entity* in_the_way = blocker_at(game.world, x, y) if direction != NO_STEP else NULL
    # A blow can use up a hostile unit's right to another, which must not let it slip past its victim.
    cdef bint was_target = in_the_way != NULL and may_attack(game, unit, in_the_way, is_mech(unit))
    cdef bint has_attacked = fire(game, unit, in_the_way)
    if direction != NO_STEP:
        outcome = OUTCOME_BLOCKED
        if is_alive(unit) and not (was_target and in_the_way.chunk != NULL):
            outcome = advance(game, unit, direction)
    if has_attacked and outcome not in (OUTCOME_TRIGGERED, OUTCOME_COLLECTED):
        return OUTCOME_ATTACKED
    return outcome


cdef int play_move(Game* game, Entity* mech, uint64_t direction) noexcept nogil:
    return make_move(game, mech, direction)


cdef int play_wait(Game* game, Entity* mech) noexcept nogil:
    return make_move(game, mech, NO_STEP)


cdef bint pass_through(Game* game, Entity* mech, Entity* gate, int direction) noexcept nogil:
    """Units behind a gate cannot hold it: the mech takes the nearest free tile, or else a stranger's."""
    cdef int x = gate.x + step_x(direction), y = gate.y + step_y(direction)
    cdef Chunk* chunk = chunk_at(game.world, x, y)
    if chunk == NULL or not can_step(game, mech, height_under(gate), chunk, tile_index(x, y)):
        return False
    cdef Entity* other = blocker_in(game.world, chunk, x, y)
    if other != NULL and not is_unit(other):
        return False
    if other != NULL and not find_room(game, mech, &x, &y):
        return may_pass(game, mech, other) and change_places(game, mech, other)
    step_onto(game, mech, x, y)
    return True
