"""Garrisons in a fight. The rest of a holding's rules are in Python, and run in real time.

A garrison's units are hostile ones whose `owner` is their flag and whose `goal` is their post. The flag
carries the reserve in a slot, and the fallen at 0 HP. Its `rival` is whoever has struck since the rules
last looked, and its `stamp` is not 0 while they know of a raid.
"""

from core_ext.buffers cimport put_bytes
from core_ext.engine.entities cimport find, set_field
from core_ext.engine.ghosts cimport arrive
from core_ext.engine.grid cimport request_chunks, scan
from core_ext.engine.interest cimport announce_event
from core_ext.engine.packing cimport things_of
from core_ext.engine.state cimport NOBODY, GridEntry, entity_in
from core_ext.greed.cargo cimport best_counter, model_after, receive, take_tree, take_unit
from core_ext.greed.limits cimport *
from core_ext.greed.pathfinding cimport find_room
from core_ext.greed.units cimport army_of, is_leashed, is_wall, place_of, place_x, place_y, turret_of
from core_ext.greed.wire cimport *
from core_ext.wire cimport *


cdef inline int side_of(Entity* flag, int side) noexcept nogil:
    return get_goal(flag.fields) >> side & 0xFF


cdef bint is_in_site(Entity* flag, int x, int y) noexcept nogil:
    return (
        -side_of(flag, BOX_LEFT) <= x - flag.x <= side_of(flag, BOX_RIGHT)
        and -side_of(flag, BOX_TOP) <= y - flag.y <= side_of(flag, BOX_BOTTOM)
    )


cdef bint is_held(Game* game, int x, int y) noexcept nogil:
    """Whether a tile is in a site that a player holds."""
    cdef GridEntry* entry
    cdef Entity* flag
    scan(game.world, x, y, HOLDING_RADIUS, 1U << KIND_TRIGGER, &game.in_sight)
    for entry in game.in_sight.items[:game.in_sight.count]:
        flag = entity_in(game.world, entry.slot)
        if get_owner(flag.fields) and is_in_site(flag, x, y):
            return True
    return False


cdef bint is_defender(Game* game, Entity* unit) noexcept nogil:
    """Walls and mines hold no flag."""
    return not (is_wall(game, unit) or turret_of(game, unit).explodes)


cdef inline void hand_to_rules(Game* game, Entity* flag) noexcept nogil:
    put_bytes(&game.due_flags, &flag.id, sizeof(flag.id))


cdef void watch_flag(Game* game, Entity* flag) noexcept nogil:
    """A holding costs the rules nothing until somebody is near."""
    scan(game.world, flag.x, flag.y, VISITOR_RADIUS, 1U << KIND_MECH, &game.in_sight)
    if game.in_sight.count:
        request_chunks(game.world, flag.x, flag.y)
        hand_to_rules(game, flag)


cdef void note_raider(Game* game, Entity* flag, uint64_t army) noexcept nogil:
    if flag == NULL or flag.ghost or not army:
        return
    if not (get_stamp(flag.fields) or get_rival(flag.fields)):
        hand_to_rules(game, flag)
    set_field(game.world, flag, FIELD_RIVAL, army)


cdef Entity* post_unit(Game* game, Entity* flag, int index, int64_t place) noexcept nogil:
    """Put a unit that the flag carries on or beside a place. NULL if there is no room."""
    cdef Entity model
    cdef int x = place_x(place), y = place_y(place)
    model_after(things_of(flag) + index, KIND_HOSTILE, flag.id, &model)
    if not (find_room(game, &model, &x, &y) and is_leashed(flag, x, y)):
        return NULL
    # Anywhere else, a wall could close the way to the flag.
    if is_wall(game, &model) and place_of(x, y) != place:
        return NULL
    write_goal(model.fields, place_of(x, y) if place == place_of(flag.x, flag.y) else place)
    take_tree(game, flag, index)
    game.moving.count = 0
    cdef Entity* unit = arrive(game.world, &model, x, y)
    announce_event(game.world, EVENT_DEPLOYED, flag.id, unit, 0)
    return unit


cdef Entity* call_reserve(Game* game, Entity* flag, Entity* enemy) noexcept nogil:
    """Deploy the best counter beside the flag. NULL if none comes."""
    cdef int index = best_counter(game, flag, enemy)
    cdef Entity* unit = post_unit(game, flag, index, place_of(flag.x, flag.y)) if index != NOBODY else NULL
    if unit != NULL:
        set_field(game.world, unit, FIELD_TARGET, enemy.id)
        set_field(game.world, unit, FIELD_PURSUIT_LEFT, game.catalog.rules.pursuit_ms)
    return unit


cdef void fall(Game* game, Entity* unit, Entity* flag) noexcept nogil:
    """The wreck goes to its flag and leaves no loot, or a friend could farm what is rebuilt."""
    cdef Entity* enemy = find(game.world, get_target(unit.fields))
    cdef Entity* relief
    if enemy == NULL:
        enemy = find(game.world, get_rival(flag.fields))
    take_unit(game, unit)
    write_hp(game.moving.things.fields, 0)
    write_powerup(game.moving.things.fields, 0)
    write_powerup_left(game.moving.things.fields, 0)
    receive(game, flag)
    hand_to_rules(game, flag)
    if enemy == NULL:
        return
    note_raider(game, flag, army_of(enemy))
    relief = call_reserve(game, flag, enemy) if is_defender(game, unit) else NULL
    if relief != NULL:
        relief.time.given_until = unit.time.given_until
