"""What a mech's death costs. It pays at once, and stands at 0 HP until it is taken to a village."""

from libc.stdint cimport int64_t, uint64_t

from core_ext.buffers cimport put_bytes
from core_ext.engine.entities cimport find, set_field
from core_ext.engine.grid cimport scan
from core_ext.engine.inventory cimport tree_end
from core_ext.engine.packing cimport inventory_of, things_of
from core_ext.engine.schedule cimport owe_turns
from core_ext.engine.state cimport GridEntry, Thing, entity_in, mix
from core_ext.greed.cargo cimport has_room_for, receive, take_tree
from core_ext.greed.death_reports cimport report_loss, report_wreck
from core_ext.greed.ledger cimport destroy_tree, pay
from core_ext.greed.levels cimport price_of
from core_ext.greed.piles cimport drop
from core_ext.greed.state cimport Rules
from core_ext.greed.targets cimport closest
from core_ext.greed.units cimport commands, is_alive, is_garrison, is_goods, is_hostile, vision_of
from core_ext.greed.wire cimport *
from core_ext.wire cimport *


cdef inline int64_t share_of(int64_t amount, int percent) noexcept nogil:
    return amount // 100 * percent + amount % 100 * percent // 100


cdef int64_t price_of_goods(Game* game, Entity* mech, int first, int end) noexcept nogil:
    cdef Thing* thing
    cdef int64_t price = 0
    for thing in things_of(mech)[first:end]:
        price += price_of(game, thing.fields) if is_goods(thing) else 0
    return price


cdef bint can_steal(Entity* thief) noexcept nogil:
    if thief == NULL or thief.ghost or is_garrison(thief):
        return False
    return is_hostile(thief) and is_alive(thief)


cdef void lose_things(Game* game, Entity* mech, Blow* blow, int64_t budget) noexcept nogil:
    """Give up things worth at most `budget`: to a hostile killer, for a player to pick up, or for good."""
    cdef Entity* thief = find(game.world, blow.attacker)
    cdef int index = 0, end
    cdef int64_t price
    while index < mech.inventory.count:
        end = tree_end(inventory_of(mech), index)
        price = price_of_goods(game, mech, index, end)
        if not 0 < price <= budget:
            index = end
            continue
        budget -= price
        report_loss(game, mech, index, end)
        if blow.army:
            take_tree(game, mech, index)
            drop(game, mech.x, mech.y, blow.army, mech, 0)
        elif can_steal(thief) and has_room_for(thief, inventory_of(mech), index):
            take_tree(game, mech, index)
            receive(game, thief)
        else:
            destroy_tree(game, mech, index)


cdef bint is_army_fighting(Game* game, Entity* mech) noexcept nogil:
    cdef GridEntry* entry
    cdef Entity* unit
    scan(game.world, mech.x, mech.y, game.catalog.rules.ally_wake_radius, 1U << KIND_ALLY, &game.in_reach)
    for entry in game.in_reach.items[:game.in_reach.count]:
        unit = entity_in(game.world, entry.slot)
        if commands(mech, unit) and closest(game, unit, 1, vision_of(game, unit), False) != NULL:
            return True
    return False


cdef void wreck(Game* game, Entity* mech, Blow* blow) noexcept nogil:
    cdef Rules* rules = &game.catalog.rules
    cdef uint64_t roll = mix(mix(game.world.seed ^ mech.id) + get_deaths(mech.fields))
    cdef uint64_t choices = rules.death_loss_max_percent - rules.death_loss_min_percent + 1
    cdef int percent = rules.death_loss_min_percent + <int>(roll % choices)
    cdef int64_t credits = get_credits(mech.fields)
    cdef int64_t cargo = price_of_goods(game, mech, 0, mech.inventory.count)
    cdef int64_t fine = share_of(credits, percent)
    if credits < share_of(cargo, percent):
        lose_things(game, mech, blow, share_of(cargo, percent))
    elif blow.army or can_steal(find(game.world, blow.attacker)):
        lose_things(game, mech, blow, share_of(credits, rules.death_loss_max_percent) - fine)
    if blow.army:
        drop(game, mech.x, mech.y, blow.army, mech, fine)
    else:
        pay(game, mech, -fine)
    report_wreck(game, mech, blow, fine)
    set_field(game.world, mech, FIELD_DEATHS, get_deaths(mech.fields) + 1)
    set_field(game.world, mech, FIELD_RIVAL, 0)
    cdef int64_t account = get_account(mech.fields)
    put_bytes(&game.wrecked, &account, sizeof(account))
    # The wreck goes on giving time, for as long as its units have a fight.
    if rules.last_stand_turns and is_army_fighting(game, mech):
        owe_turns(game.world, mech, 1)
        mech.time.owed_turns = rules.last_stand_turns
