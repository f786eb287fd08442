"""What a mech's death costs. It pays at once, and stands at 0 HP until it is taken to a village."""

from libc.stdint cimport int64_t, uint64_t

from core_ext.buffers cimport with_room
from core_ext.engine.entities cimport find, set_field
from core_ext.engine.holds cimport tree_end
from core_ext.engine.scans cimport scan
from core_ext.engine.schedule cimport owe_turns
from core_ext.engine.state cimport Hold, Spot, Thing, entity_in, mix
from core_ext.greed.growth cimport price_of
from core_ext.greed.holdings cimport destroy_tree, has_room_for, lift_tree, pay, receive
from core_ext.greed.pieces cimport is_goods
from core_ext.greed.piles cimport drop
from core_ext.greed.state cimport Rules
from core_ext.greed.targets cimport closest
from core_ext.greed.units cimport commands, is_alive, is_hostile, vision_of
from core_ext.greed.wire cimport FIELD_CREDITS, FIELD_DEATHS, FIELD_RIVAL, KIND_ALLY
from core_ext.wire cimport FIELD_ACCOUNT


cdef inline int64_t share_of(int64_t amount, int percent) noexcept nogil:
    return amount // 100 * percent + amount % 100 * percent // 100


cdef int64_t tree_price(Game* game, Hold* hold, int index) noexcept nogil:
    cdef Thing* thing
    cdef int64_t price = 0
    for thing in hold.things[index:tree_end(hold, index)]:
        price += price_of(game, thing.fields) if is_goods(thing) else 0
    return price


cdef int64_t cargo_price(Game* game, Entity* mech) noexcept nogil:
    cdef int64_t price = 0
    cdef int index = 0
    while index < mech.hold.count:
        price += tree_price(game, &mech.hold, index)
        index = tree_end(&mech.hold, index)
    return price


cdef bint can_steal(Entity* thief) noexcept nogil:
    return thief != NULL and is_hostile(thief) and is_alive(thief) and not thief.ghost


cdef void lose_things(Game* game, Entity* mech, Blow* blow, int64_t budget) noexcept nogil:
    """Give up things worth at most `budget`: to a hostile killer, for a player to pick up, or for good."""
    cdef Entity* thief = find(game.world, blow.attacker)
    cdef int index = 0
    cdef int64_t price
    while index < mech.hold.count:
        price = tree_price(game, &mech.hold, index)
        if not 0 < price <= budget:
            index = tree_end(&mech.hold, index)
            continue
        budget -= price
        if blow.army:
            lift_tree(game, mech, index)
            drop(game, mech.x, mech.y, blow.army, mech, 0)
        elif can_steal(thief) and has_room_for(thief, &mech.hold, index):
            lift_tree(game, mech, index)
            receive(game, thief)
        else:
            destroy_tree(game, mech, index)


cdef bint is_army_fighting(Game* game, Entity* mech) noexcept nogil:
    cdef Spot* spot
    cdef Entity* unit
    scan(game.world, mech.x, mech.y, game.catalog.rules.ally_wake_radius, 1U << KIND_ALLY, &game.in_reach)
    for spot in game.in_reach.items[:game.in_reach.count]:
        unit = entity_in(game.world, spot.slot)
        if commands(mech, unit) and closest(game, unit, 1, vision_of(game, unit), False) != NULL:
            return True
    return False


cdef void wreck(Game* game, Entity* mech, Blow* blow) noexcept nogil:
    cdef Rules* rules = &game.catalog.rules
    cdef uint64_t roll = mix(mix(game.world.seed ^ mech.id) + mech.fields[FIELD_DEATHS])
    cdef uint64_t choices = rules.death_loss_max_percent - rules.death_loss_min_percent + 1
    cdef int percent = rules.death_loss_min_percent + <int>(roll % choices)
    cdef int64_t credits = mech.fields[FIELD_CREDITS], cargo = cargo_price(game, mech)
    cdef int64_t fine = share_of(credits, percent)
    if credits < share_of(cargo, percent):
        lose_things(game, mech, blow, share_of(cargo, percent))
    elif blow.army or can_steal(find(game.world, blow.attacker)):
        lose_things(game, mech, blow, share_of(credits, rules.death_loss_max_percent) - fine)
    if blow.army:
        drop(game, mech.x, mech.y, blow.army, mech, fine)
    else:
        pay(game, mech, -fine)
    set_field(game.world, mech, FIELD_DEATHS, mech.fields[FIELD_DEATHS] + 1)
    set_field(game.world, mech, FIELD_RIVAL, 0)
    game.fallen = <int64_t*>with_room(
        game.fallen, game.fallen_count + 1, &game.fallen_capacity, sizeof(int64_t)
    )
    game.fallen[game.fallen_count] = mech.fields[FIELD_ACCOUNT]
    game.fallen_count += 1
    # The wreck goes on giving time, for as long as its units have a fight.
    if rules.last_stand_turns and is_army_fighting(game, mech):
        owe_turns(game.world, mech, 1)
        mech.time.owed_turns = rules.last_stand_turns
