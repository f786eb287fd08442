"""Who gets what when a unit is defeated: XP by damage dealt, and its loot to the army that hurt it most."""

from libc.string cimport memset

from core_ext.engine.entities cimport find
from core_ext.engine.inventory cimport cut_tree, find_thing, put_things, set_thing
from core_ext.engine.packing cimport inventory_of, things_of
from core_ext.engine.state cimport NOBODY, Inventory, Thing
from core_ext.greed.levels cimport gain_xp
from core_ext.greed.limits cimport *
from core_ext.greed.piles cimport list_entities
from core_ext.greed.state cimport Rules
from core_ext.greed.targets cimport are_teammates
from core_ext.greed.units cimport account_of, entity_ref, is_unit, is_wall, level_in, turret_of
from core_ext.greed.wire cimport *
from core_ext.wire cimport *


cdef inline bint is_share(Thing* thing) noexcept nogil:
    return get_kind(thing.fields) == KIND_SHARE


cdef void add_share(Game* game, Entity* victim, Blow* blow, int64_t damage) noexcept nogil:
    cdef Thing share
    cdef Inventory one = Inventory(&share, 1, 0)
    cdef int index = find_thing(inventory_of(victim), blow.attacker)
    cdef bint is_crowded = victim.inventory.count >= MAX_SHARES
    if index == NOBODY and is_crowded:
        index = find_thing(inventory_of(victim), blow.army)
    if index != NOBODY and is_share(things_of(victim) + index):
        damage = min(damage + get_hp(things_of(victim)[index].fields), 1LL << 31)
        set_thing(game.world, victim, index, FIELD_HP, damage)
    elif victim.inventory.count < MAX_ARMY_SHARES:
        memset(&share, 0, sizeof(share))
        share.id = blow.army if is_crowded else blow.attacker
        write_kind(share.fields, KIND_SHARE)
        write_owner(share.fields, blow.army)
        write_account(share.fields, blow.account)
        write_hp(share.fields, damage)
        put_things(game.world, victim, victim.inventory.count, &one, 0)


cdef void forget_shares(Game* game, Entity* unit) noexcept nogil:
    """Once a unit is whole again, those who hurt it long ago have no claim on it."""
    cdef int index
    for index in range(unit.inventory.count - 1, -1, -1):
        if is_share(things_of(unit) + index):
            cut_tree(game.world, unit, index, NULL)


cdef int64_t damage_by(Entity* victim, int64_t army) noexcept nogil:
    """By one army, or with 0 by all."""
    cdef Thing* thing
    cdef int64_t damage = 0
    for thing in things_of(victim)[:victim.inventory.count]:
        if is_share(thing) and army in (0, get_owner(thing.fields)):
            damage += get_hp(thing.fields)
    return damage


cdef uint64_t top_army(Entity* victim) noexcept nogil:
    cdef Thing* thing
    cdef int64_t army = 0, most = 0, damage
    for thing in things_of(victim)[:victim.inventory.count]:
        damage = damage_by(victim, get_owner(thing.fields)) if is_share(thing) else 0
        if damage > most:
            army, most = get_owner(thing.fields), damage
    return army


cdef int first_kill_of(Game* game, size_t first_call, int64_t account, Entity* victim) noexcept nogil:
    """The enemy that a player's XP is for, or 0 if they have had some for it: quests count a kill once."""
    cdef Call* call
    for call in (<Call*>game.calls.data)[first_call:game.calls.size // sizeof(Call)]:
        if call.values[0] == account:
            return 0
    return get_enemy(victim.fields)


cdef void credit_party(
    Game* game, size_t first_call, Entity* victim, Thing* share, int64_t xp, int64_t unit_xp
) noexcept nogil:
    """A mech's XP is split evenly with the members of its party who can see the victim."""
    cdef Entity* mech = find(game.world, get_owner(share.fields))
    cdef Entity* other
    cdef int members = 0
    game.affected.count = 0
    if mech != NULL and get_party(mech.fields):
        list_entities(game, victim.x, victim.y, VIEW_RADIUS, 1U << KIND_MECH)
    for other in game.affected.items[:game.affected.count]:
        if other != mech and are_teammates(game, mech, other):
            game.affected.items[members] = other
            members += 1
    cdef int64_t part = xp // (members + 1), account = get_account(share.fields)
    cdef int enemy = first_kill_of(game, first_call, account, victim)
    call_xp_earned(&game.calls, account, xp - part * members, share.id, unit_xp, enemy)
    for other in game.affected.items[:members]:
        enemy = first_kill_of(game, first_call, account_of(other), victim)
        call_xp_earned(&game.calls, account_of(other), part, 0, 0, enemy)


cdef uint64_t distribute_xp(Game* game, Entity* victim) noexcept nogil:
    """Give out the XP for a defeated unit, and return the army that may claim its loot."""
    cdef Rules* rules = &game.catalog.rules
    cdef size_t first_call = game.calls.size // sizeof(Call)
    cdef int64_t strength = turret_of(game, victim).strength, total = max(1, damage_by(victim, 0)), xp, kept
    strength = strength * game.catalog.ranks[level_in(game, victim.fields)].strength_percent // 100
    cdef int64_t worth = (get_max_hp(victim.fields) + 4 * strength) * rules.kill_xp_percent // 100
    cdef Entity* unit
    cdef Thing* share
    worth = 0 if is_wall(game, victim) else min(worth, 1LL << 30)
    for share in things_of(victim)[:victim.inventory.count]:
        if not is_share(share):
            continue
        xp = (worth * get_hp(share.fields) + total // 2) // total
        kept = xp * rules.unit_xp_percent // 100 if share.id != <uint64_t>get_owner(share.fields) else 0
        xp -= kept
        unit = find(game.world, share.id)
        if kept and unit != NULL and is_unit(unit) and not unit.ghost:
            gain_xp(game, entity_ref(unit), kept)
            kept = 0
        credit_party(game, first_call, victim, share, xp, kept)
    return top_army(victim)
