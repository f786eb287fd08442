"""What a player tells the mech and its units to do. Each returns its outcome."""

from libc.stdint cimport int64_t

from core_ext.engine.entities cimport find, set_field
from core_ext.engine.state cimport NOBODY, in_bounds, square_distance
from core_ext.greed.army cimport drop_tag, find_tag
from core_ext.greed.behaviour cimport show_intent
from core_ext.greed.combat cimport blow_from, deal
from core_ext.greed.holdings cimport count_goods
from core_ext.greed.piles cimport has_ground_for
from core_ext.greed.state cimport BLOW_DISBAND, BLOW_ORDER, Blow
from core_ext.greed.targets cimport is_enemy
from core_ext.greed.units cimport base_of, commands, distance_between, place_x, place_y, send_abroad
from core_ext.greed.wire cimport (
    FIELD_POST,
    FIELD_TARGET,
    ORDER_ATTACK,
    ORDER_GO,
    ORDER_HOLD,
    ORDER_STEP,
    OUTCOME_BAD_TARGET,
    OUTCOME_DONE,
    OUTCOME_GROUND_FULL,
    OUTCOME_NO_SUCH_THING,
    OUTCOME_TOO_FAR,
)
from core_ext.wire cimport VIEW_RADIUS


cdef int check_enemy(Game* game, Entity* mech, Entity* unit, uint64_t enemy_id) noexcept nogil:
    cdef Entity* enemy = find(game.world, enemy_id)
    if enemy == NULL or distance_between(mech, enemy) > VIEW_RADIUS:
        return OUTCOME_NO_SUCH_THING
    return OUTCOME_DONE if is_enemy(game, unit, enemy, True) else OUTCOME_BAD_TARGET


cdef int set_target(Game* game, Entity* mech, uint64_t enemy_id) noexcept nogil:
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


cdef int give_order(Game* game, Entity* mech, uint64_t unit_id, uint64_t order, uint64_t goal) noexcept nogil:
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


cdef int disband(Game* game, Entity* mech, uint64_t unit_id) noexcept nogil:
    cdef int tag = find_tag(mech, unit_id)
    if tag == NOBODY:
        return OUTCOME_NO_SUCH_THING
    cdef int64_t post = mech.hold.things[tag].fields[FIELD_POST]
    cdef Entity* unit = find(game.world, unit_id)
    cdef Blow blow = blow_from(game, mech, BLOW_DISBAND)
    if unit != NULL and not has_ground_for(game.world, unit.chunk, count_goods(&unit.hold)):
        return OUTCOME_GROUND_FULL
    drop_tag(game, mech, unit_id)
    if unit != NULL:
        deal(game, unit, blow)
    elif in_bounds(game.world, place_x(post), place_y(post)):
        send_abroad(game, blow, unit_id, place_x(post), place_y(post))
    return OUTCOME_DONE
