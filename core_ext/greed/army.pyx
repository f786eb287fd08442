"""Putting units in the field and taking them back.

A mech keeps a tag for each unit that it has in the field, so that it can count and disband those on land
that is not loaded. A tag has no value, and says only roughly where its unit is.
"""

from libc.stdint cimport int64_t
from libc.string cimport memset

from core_ext.buffers cimport Buffer, put_bytes
from core_ext.engine.entities cimport find
from core_ext.engine.ghosts cimport arrive
from core_ext.engine.grid cimport scan
from core_ext.engine.interest cimport announce_event
from core_ext.engine.inventory cimport cut_marked, cut_tree, find_thing, put_things, set_thing, tree_end
from core_ext.engine.packing cimport inventory_of, things_of
from core_ext.engine.records cimport put_whole
from core_ext.engine.state cimport NOBODY, GridEntry, Inventory, Thing, chunk_at, entity_in, square_distance
from core_ext.greed.cargo cimport (
    count_goods,
    is_absent,
    model_after,
    move_credits,
    purse_room,
    receive,
    take_all,
    take_tree,
    take_tree_later,
    take_unit,
)
from core_ext.greed.garrisons cimport fall
from core_ext.greed.ledger cimport destroy_entity
from core_ext.greed.pathfinding cimport find_room
from core_ext.greed.piles cimport drop, list_entities
from core_ext.greed.slots cimport put_in_slot
from core_ext.greed.state cimport RemoteDeployment
from core_ext.greed.targets cimport is_enemy
from core_ext.greed.units cimport (
    account_of,
    army_of,
    commands,
    flag_of,
    is_hostile,
    is_wall,
    mech_of,
    place_of,
    place_x,
    place_y,
    steps_between,
)
from core_ext.greed.wire cimport *
from core_ext.wire cimport *

cdef enum:
    # A tag's place is brought up to date when its unit is this far off.
    TAG_SLACK = 8


cdef int find_tag(Entity* mech, uint64_t unit_id) noexcept nogil:
    cdef int index = find_thing(inventory_of(mech), unit_id)
    cdef bint is_tag = index != NOBODY and get_kind(things_of(mech)[index].fields) == KIND_TAG
    return index if is_tag else NOBODY


cdef int army_size(Entity* mech) noexcept nogil:
    cdef int index, count = 0
    for index in range(mech.inventory.count):
        count += get_kind(things_of(mech)[index].fields) == KIND_TAG
    return count


cdef bint is_army_full(Entity* mech) noexcept nogil:
    return army_size(mech) >= get_army_cap(mech.fields)


cdef void add_tag(Game* game, Entity* mech, Entity* unit, int x, int y) noexcept nogil:
    cdef Thing tag
    cdef Inventory one = Inventory(&tag, 1, 0)
    memset(&tag, 0, sizeof(tag))
    tag.id = unit.id
    write_kind(tag.fields, KIND_TAG)
    write_post(tag.fields, place_of(x, y))
    write_base(tag.fields, get_base(unit.fields))
    write_turret(tag.fields, get_turret(unit.fields))
    write_level(tag.fields, get_level(unit.fields))
    put_things(game.world, mech, mech.inventory.count, &one, 0)


cdef void drop_tag(Game* game, Entity* mech, uint64_t unit_id) noexcept nogil:
    cdef int index = find_tag(mech, unit_id)
    if index != NOBODY:
        cut_tree(game.world, mech, index, NULL)


cdef void destroy_unit(Game* game, Entity* unit, uint64_t claimant) noexcept nogil:
    """Destroy a unit. Its credits and cargo are left on its tile, reserved for the army `claimant`."""
    cdef Entity* mech = mech_of(game, unit)
    cdef Entity* flag = flag_of(game, unit)
    if flag != NULL and not flag.ghost:
        fall(game, unit, flag)
        return
    if mech != NULL and mech.ghost:
        call_unit_lost(&game.calls, account_of(mech), unit.id)
    elif mech != NULL:
        drop_tag(game, mech, unit.id)
    take_all(game, unit)
    drop(game, unit.x, unit.y, claimant, unit, get_credits(unit.fields))
    destroy_entity(game, unit)


cdef void sync_tags(Game* game, Entity* mech) noexcept nogil:
    """Update the tags, and finish off any unit that the order to disband it has missed."""
    cdef Entity* unit
    cdef int64_t post
    cdef int tag
    list_entities(game, mech.x, mech.y, game.catalog.rules.ally_wake_radius + TAG_SLACK, 1U << KIND_ALLY)
    for unit in game.affected.items[:game.affected.count]:
        if not commands(mech, unit):
            continue
        tag = find_tag(mech, unit.id)
        if tag == NOBODY:
            if not unit.ghost:
                destroy_unit(game, unit, 0)
            continue
        post = get_post(things_of(mech)[tag].fields)
        if square_distance(place_x(post) - unit.x, place_y(post) - unit.y) > TAG_SLACK:
            set_thing(game.world, mech, tag, FIELD_POST, place_of(unit.x, unit.y))
        set_thing(game.world, mech, tag, FIELD_TURRET, get_turret(unit.fields))
        set_thing(game.world, mech, tag, FIELD_LEVEL, get_level(unit.fields))


cdef void deploy_remotely(Game* game, Entity* sender, Entity* model, int x, int y) noexcept nogil:
    """Send what has just left a hold to another shard's tile."""
    cdef Buffer* record = &game.world.frame
    model.x, model.y = x, y
    record.size = 0
    put_whole(game.world, record, model)
    cdef RemoteDeployment header = RemoteDeployment(sender.x, sender.y, x, y, record.size)
    put_bytes(&game.remote_deployments, &header, sizeof(header))
    put_bytes(&game.remote_deployments, record.data, record.size)


cdef Entity* deploy_unit(Game* game, Entity* carrier, int index, int x, int y) noexcept nogil:
    """Deploy a carried unit on a free tile. Returns it, or NULL if it has gone to another shard."""
    cdef Entity model
    cdef Entity* unit = NULL
    cdef Entity* mech = mech_of(game, carrier)
    cdef int inside, kind = KIND_HOSTILE if is_hostile(carrier) else KIND_ALLY
    take_tree(game, carrier, index)
    model_after(game.moving.things, kind, army_of(carrier), &model)
    model.inventory = Inventory(game.moving.things + 1, game.moving.count - 1, 0)
    for inside in range(model.inventory.count):
        model.inventory.things[inside].depth -= 1
    if chunk_at(game.world, x, y).zone.ghost:
        deploy_remotely(game, carrier, &model, x, y)
    else:
        unit = arrive(game.world, &model, x, y)
    game.moving.count = 0
    if mech != NULL:
        add_tag(game, mech, &model, x, y)
    if unit != NULL:
        announce_event(game.world, EVENT_DEPLOYED, carrier.id, unit, 0)
    return unit


cdef int take_back(Game* game, Entity* mech, Entity* unit) noexcept nogil:
    """Returns the unit's index in the hold. What it has found in the field goes to the mech."""
    cdef int index = 0
    move_credits(game, unit, mech, min(get_credits(unit.fields), purse_room(mech)))
    while index < unit.inventory.count:
        if get_fresh(things_of(unit)[index].fields):
            take_tree_later(game, unit, index)
        index = tree_end(inventory_of(unit), index)
    cut_marked(game.world, unit)
    receive(game, mech)
    drop_tag(game, mech, unit.id)
    take_unit(game, unit)
    index = mech.inventory.count
    receive(game, mech)
    return index


cdef bint can_take_back(Entity* mech, Entity* unit) noexcept nogil:
    return commands(mech, unit) and (
        count_goods(inventory_of(mech)) + count_goods(inventory_of(unit)) < MAX_CARRIED
    )


cdef void collect(Game* game, Entity* mech, Entity* unit) noexcept nogil:
    announce_event(game.world, EVENT_COLLECTED, mech.id, unit, 0)
    put_in_slot(game, mech, take_back(game, mech, unit))
    call_unit_collected(&game.calls, account_of(mech))


cdef void recall(Game* game, Entity* mech, int radius, bint to_return) noexcept nogil:
    """Take back the units nearby. With `to_return`, each remembers its tile for `unpack_army`."""
    cdef Entity* unit
    list_entities(game, mech.x, mech.y, radius, 1U << KIND_ALLY)
    for unit in game.affected.items[:game.affected.count]:
        if unit.ghost or not can_take_back(mech, unit):
            continue
        if to_return:
            set_thing(game.world, mech, take_back(game, mech, unit), FIELD_POST, place_of(unit.x, unit.y))
        else:
            collect(game, mech, unit)


cdef bint is_enemy_close(Game* game, Entity* mech) noexcept nogil:
    """Whether the mech has a rival, or an enemy in view that is near it or after one of its army."""
    cdef GridEntry* entry
    cdef Entity* unit
    cdef Entity* target
    if get_rival(mech.fields):
        return True
    scan(game.world, mech.x, mech.y, VIEW_RADIUS, 1U << KIND_HOSTILE, &game.in_sight)
    for entry in game.in_sight.items[:game.in_sight.count]:
        unit = entity_in(game.world, entry.slot)
        if steps_between(mech, unit) > game.catalog.rules.alert_steps:
            target = find(game.world, get_target(unit.fields)) if get_target(unit.fields) else NULL
            if target == NULL or army_of(target) != mech.id:
                continue
        if is_enemy(game, mech, unit, False) and not is_wall(game, unit):
            return True
    return False


cdef void unpack_army(Game* game, Entity* mech) noexcept nogil:
    """Put back the units that left with a mech. One that finds no room stays in the inventory."""
    cdef Entity model
    cdef Thing* thing
    cdef int index = 0, x, y
    while index < mech.inventory.count:
        thing = things_of(mech) + index
        if get_kind(thing.fields) == KIND_UNIT and get_post(thing.fields):
            x, y = place_x(get_post(thing.fields)), place_y(get_post(thing.fields))
            set_thing(game.world, mech, index, FIELD_POST, 0)
            model_after(thing, KIND_ALLY, mech.id, &model)
            if is_absent(game, thing.id) and find_room(game, &model, &x, &y):
                deploy_unit(game, mech, index, x, y)
                continue
        index += 1
