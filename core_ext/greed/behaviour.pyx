"""What a unit does with its moves: what it was ordered to, or else it attacks the closest enemy it sees."""

from libc.stdint cimport int64_t

from core_ext.engine.entities cimport find, set_field
from core_ext.engine.packing cimport things_of
from core_ext.engine.state cimport (
    NOBODY,
    Chunk,
    chunk_at,
    is_blocked,
    square_distance,
    step_x,
    step_y,
    tile_index,
)
from core_ext.greed.army cimport deploy_unit, is_army_full
from core_ext.greed.bosses cimport lead_fight, return_fire
from core_ext.greed.cargo cimport best_counter, model_after
from core_ext.greed.moves cimport can_fire, can_repair, make_move
from core_ext.greed.pathfinding cimport direction_towards, step_towards, walk
from core_ext.greed.powerups cimport pass_time
from core_ext.greed.state cimport NO_STEP, Weapon
from core_ext.greed.targets cimport closest, is_enemy, may_attack, notices
from core_ext.greed.units cimport (
    base_of,
    boss_of,
    can_stand,
    distance_between,
    effect_of,
    flag_of,
    height_under,
    in_range,
    is_alive,
    is_garrison,
    is_hostile,
    is_leashed,
    is_wall,
    mech_of,
    move_cost,
    place_of,
    place_x,
    place_y,
    steps_between,
    turret_of,
    turret_weapon,
    vision_of,
    volley_cost,
    weapon_of,
)
from core_ext.greed.wire cimport *
from core_ext.wire cimport *


cdef struct Plan:
    Entity* target
    int direction
    int intent
    bint is_in_sight
    bint is_remembered  # It keeps its enemy, though it may have to wait for that one's player.
    bint is_ordered


cdef void approach(Game* game, Entity* unit, Plan* plan, Weapon weapon, int intent) noexcept nogil:
    cdef Entity* target = plan.target
    if not in_range(&weapon, steps_between(unit, target)):
        plan.direction = step_towards(game, unit, target.x, target.y, &weapon)
        plan.intent = INTENT_NORTH + plan.direction if plan.direction != NO_STEP else INTENT_WAIT
        return
    plan.intent = intent if can_fire(game, unit) else INTENT_WAIT
    if steps_between(unit, target) == 1 and intent == INTENT_ATTACK:
        plan.direction = direction_towards(target.x - unit.x, target.y - unit.y)


cdef bint follow_order(Game* game, Entity* unit, Plan* plan) noexcept nogil:
    """False if there is no order, or nothing is left of it."""
    cdef int64_t order = get_order(unit.fields), goal = get_goal(unit.fields)
    if order == ORDER_ATTACK:
        plan.target = find(game.world, goal)
        if plan.target == NULL or not is_within_pursuit(game, unit, plan.target, True):
            plan.target = NULL
            return False
        plan.is_in_sight = True
        approach(game, unit, plan, weapon_of(game, unit), INTENT_ATTACK)
        return True
    if order == ORDER_STEP:
        plan.direction = goal & 3
    elif order == ORDER_GO:
        plan.direction = step_towards(game, unit, place_x(goal), place_y(goal), NULL)
    if plan.direction != NO_STEP:
        plan.intent = INTENT_NORTH + plan.direction
    return plan.direction != NO_STEP or order == ORDER_HOLD


cdef bint is_within_pursuit(Game* game, Entity* unit, Entity* target, bint on_purpose) noexcept nogil:
    return is_enemy(game, unit, target, on_purpose) and steps_between(unit, target) <= 2 * VIEW_RADIUS


cdef inline int sight_of(Game* game, Entity* unit) noexcept nogil:
    """In a raid a whole garrison is roused, or it could be lured out one unit at a time."""
    cdef Entity* flag = flag_of(game, unit) if is_garrison(unit) else NULL
    if flag != NULL and (get_stamp(flag.fields) or get_rival(flag.fields)):
        return max(VIEW_RADIUS, vision_of(game, unit))
    return vision_of(game, unit)


cdef Plan plan_fight(Game* game, Entity* unit) noexcept nogil:
    cdef Plan plan = Plan(NULL, NO_STEP, INTENT_WAIT, False, False, False)
    cdef Entity* last
    plan.is_ordered = get_order(unit.fields) and follow_order(game, unit, &plan)
    if plan.is_ordered or is_wall(game, unit):
        return plan
    if turret_of(game, unit).repairs:
        plan.target = closest(game, unit, 1, vision_of(game, unit), True) if can_repair(game, unit) else NULL
        if plan.target != NULL:
            approach(game, unit, &plan, turret_weapon(game, unit), INTENT_REPAIR)
        return plan
    plan.target = closest(game, unit, 1, sight_of(game, unit), False)
    plan.is_in_sight = plan.target != NULL
    # The way round an obstacle often leads out of sight, so a unit remembers its enemy for a while.
    if not plan.is_in_sight and get_pursuit_left(unit.fields):
        last = find(game.world, get_target(unit.fields))
        plan.is_remembered = (
            last != NULL and is_within_pursuit(game, unit, last, False) and notices(game, unit, last)
        )
        plan.target = last if plan.is_remembered and may_attack(game, unit, last, False) else NULL
    if plan.target != NULL:
        approach(game, unit, &plan, weapon_of(game, unit), INTENT_ATTACK)
    return plan


cdef bint keeps_to_holding(Game* game, Entity* unit, Entity* flag, Plan* plan) noexcept nogil:
    cdef int x = unit.x, y = unit.y
    if plan.direction == NO_STEP:
        return True
    walk(game, unit, height_under(unit), plan.direction, &x, &y)
    if plan.intent == INTENT_ATTACK:
        return square_distance(x - flag.x, y - flag.y) <= HOLDING_RADIUS
    return is_leashed(flag, x, y)


cdef void plan_defence(Game* game, Entity* unit, Plan* plan) noexcept nogil:
    """A garrison stays by its flag. With nobody that it could reach, it goes back to its posts."""
    cdef Entity* flag = flag_of(game, unit)
    cdef int64_t post = get_goal(unit.fields)
    if flag == NULL:
        plan[0] = Plan(NULL, NO_STEP, INTENT_WAIT, False, False, False)
        return
    if plan.target != NULL:
        if distance_between(plan.target, flag) >= HOLDING_RADIUS + weapon_of(game, unit).max_range:
            plan[0] = Plan(NULL, NO_STEP, INTENT_WAIT, False, False, False)
    if plan.target == NULL and not plan.is_remembered and post and post != place_of(unit.x, unit.y):
        plan.direction = step_towards(game, unit, place_x(post), place_y(post), NULL)
        plan.is_ordered = plan.direction != NO_STEP
        plan.intent = INTENT_NORTH + plan.direction if plan.is_ordered else INTENT_WAIT
    if not keeps_to_holding(game, unit, flag, plan):
        plan.direction, plan.intent = NO_STEP, INTENT_WAIT


cdef inline Plan plan_move(Game* game, Entity* unit) noexcept nogil:
    """This changes nothing, so it also tells what a unit intends."""
    cdef Plan plan = plan_fight(game, unit)
    if is_garrison(unit):
        plan_defence(game, unit, &plan)
    return plan


cdef void show_intent(Game* game, Entity* unit) noexcept nogil:
    if unit.ghost or not is_alive(unit):
        return
    game.is_planning = True
    cdef int intent = INTENT_WAIT if effect_of(game, unit, EFFECT_STUN) else plan_move(game, unit).intent
    game.is_planning = False
    set_field(game.world, unit, FIELD_INTENT, intent)
    set_field(
        game.world, unit, FIELD_READINESS,
        0 if is_wall(game, unit) else min(99, 100 * get_saved_time(unit.fields) // volley_cost(game, unit)),
    )


cdef void deploy_counter(Game* game, Entity* carrier, Entity* target) noexcept nogil:
    cdef Entity* mech = mech_of(game, carrier)
    cdef Entity* unit
    cdef Entity model
    cdef Chunk* chunk
    cdef int index = best_counter(game, carrier, target), side, turn, x, y, tile
    if index == NOBODY or not (is_hostile(carrier) or (mech != NULL and not mech.ghost)):
        return
    if mech != NULL and is_army_full(mech):
        return
    model_after(things_of(carrier) + index, get_kind(carrier.fields), 0, &model)
    for side in range(1, 5):
        # The side towards the enemy comes last, since the carrier means to go that way itself.
        turn = (direction_towards(target.x - carrier.x, target.y - carrier.y) + side) & 3
        x, y = carrier.x + step_x(turn), carrier.y + step_y(turn)
        chunk = chunk_at(game.world, x, y)
        tile = tile_index(x, y)
        if chunk == NULL or is_blocked(chunk, tile) or not can_stand(game, &model, chunk, tile):
            continue
        if not game.catalog.tiles[chunk.terrain.tiles[tile]].safe:
            unit = deploy_unit(game, carrier, index, x, y)
            if unit != NULL:
                unit.time.given_until = carrier.time.given_until
                show_intent(game, unit)
            return


cdef bint act(Game* game, Entity* unit, bint may_deploy) noexcept nogil:
    """Make one move. False if there is nothing to do."""
    game.unit_moves += 1
    if effect_of(game, unit, EFFECT_STUN):
        return False
    cdef Plan plan = plan_move(game, unit)
    cdef int64_t order = get_order(unit.fields)
    if plan.is_in_sight or not plan.is_remembered:
        set_field(game.world, unit, FIELD_TARGET, plan.target.id if plan.is_in_sight else 0)
        set_field(game.world, unit, FIELD_PURSUIT_LEFT, game.catalog.rules.pursuit_ms * plan.is_in_sight)
    if order and (not plan.is_ordered or order in (ORDER_STEP, ORDER_HOLD)):
        set_field(game.world, unit, FIELD_ORDER, ORDER_NONE)
        set_field(game.world, unit, FIELD_GOAL, 0)
    if plan.target == NULL and not plan.is_ordered:
        return False
    if may_deploy and plan.is_in_sight and unit.inventory.count:
        deploy_counter(game, unit, plan.target)
    # One that finds no way would only repeat the same search for each move that it has left.
    return make_move(game, unit, plan.direction) != OUTCOME_WAITED or plan.intent or order == ORDER_HOLD


cdef inline bint is_dug_in(Game* game, Entity* unit) noexcept nogil:
    """A garrison cannot follow a raider far, so it returns fire as a boss does. Or range would always win."""
    return is_garrison(unit) and not (is_wall(game, unit) or turret_of(game, unit).explodes)


cdef void spend_time(Game* game, Entity* unit) noexcept nogil:
    """Make all the moves that a unit has saved up for. With nothing to do, it spends them waiting."""
    cdef int64_t gained = unit.time.gained
    cdef int64_t cost = volley_cost(game, unit), saved = get_saved_time(unit.fields) + gained
    cdef int64_t moves = saved // cost * base_of(game, unit).moves_at_once, made = 0
    unit.time.gained = 0
    if not is_alive(unit):
        return
    if not is_wall(game, unit):
        set_field(game.world, unit, FIELD_SAVED_TIME, min(saved % cost, MAX_SAVED_MS))
    if boss_of(game, unit) != NULL:
        lead_fight(game, boss_of(game, unit), unit, moves)
    elif moves and get_grudge_left(unit.fields) and (get_phase(unit.fields) or is_dug_in(game, unit)):
        return_fire(game, unit)
    while made < moves and is_alive(unit) and act(game, unit, made == 0):
        made += 1
    if unit.chunk == NULL:
        return
    if unit.ghost:
        # It has stepped over a border, and takes the moves that it has left with it.
        saved = saved % cost + (moves - made) * move_cost(game, unit)
        set_field(game.world, unit, FIELD_SAVED_TIME, min(saved, MAX_SAVED_MS))
        moves = made
    pass_time(game, unit, gained, moves)
