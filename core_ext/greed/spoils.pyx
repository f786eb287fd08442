"""Who gets what when a unit is defeated: XP by damage dealt, and its loot to the army that hurt it most."""

from libc.string cimport memset

from core_ext.buffers cimport put_bytes
from core_ext.engine.entities cimport find
from core_ext.engine.holds cimport cut_tree, find_thing, put_things, set_thing
from core_ext.engine.state cimport NOBODY, Hold, Thing
from core_ext.greed.growth cimport gain_xp
from core_ext.greed.pieces cimport standing
from core_ext.greed.piles cimport gather
from core_ext.greed.state cimport CALL_EARNED, Call, Rules
from core_ext.greed.targets cimport are_teammates
from core_ext.greed.units cimport is_unit, is_wall, level_percent, turret_of
from core_ext.greed.wire cimport FIELD_ENEMY, FIELD_HP, FIELD_MAX_HP, FIELD_PARTY, KIND_MECH, KIND_SHARE
from core_ext.wire cimport FIELD_ACCOUNT, FIELD_KIND, FIELD_OWNER, VIEW_RADIUS

cdef enum:
    # Attackers that a unit keeps count of. Further ones are added to their army's entry, if it has one.
    MAX_SHARES = 256


cdef inline bint is_share(Thing* thing) noexcept nogil:
    return thing.fields[FIELD_KIND] == KIND_SHARE


cdef void note_share(Game* game, Entity* victim, Blow* blow, int64_t damage) noexcept nogil:
    cdef Thing share
    cdef Hold one = Hold(&share, 1, 0)
    cdef int index = find_thing(&victim.hold, blow.attacker)
    if index == NOBODY and victim.hold.count >= MAX_SHARES:
        index = find_thing(&victim.hold, blow.army)
    if index != NOBODY and is_share(victim.hold.things + index):
        damage = min(damage + victim.hold.things[index].fields[FIELD_HP], 1LL << 31)
        set_thing(game.world, victim, index, FIELD_HP, damage)
    elif victim.hold.count < MAX_SHARES:
        memset(&share, 0, sizeof(share))
        share.id = blow.attacker
        share.fields[FIELD_KIND] = KIND_SHARE
        share.fields[FIELD_OWNER] = blow.army
        share.fields[FIELD_ACCOUNT] = blow.account
        share.fields[FIELD_HP] = damage
        put_things(game.world, victim, victim.hold.count, &one, 0)


cdef void forget_shares(Game* game, Entity* unit) noexcept nogil:
    """Once a unit is whole again, those who hurt it long ago have no claim on it."""
    cdef int index
    for index in range(unit.hold.count - 1, -1, -1):
        if is_share(unit.hold.things + index):
            cut_tree(game.world, unit, index, NULL)


cdef int64_t damage_by(Entity* victim, int64_t army) noexcept nogil:
    """By one army, or with 0 by all."""
    cdef Thing* thing
    cdef int64_t damage = 0
    for thing in victim.hold.things[:victim.hold.count]:
        if is_share(thing) and army in (0, thing.fields[FIELD_OWNER]):
            damage += thing.fields[FIELD_HP]
    return damage


cdef uint64_t top_army(Entity* victim) noexcept nogil:
    cdef Thing* thing
    cdef int64_t army = 0, most = 0, damage
    for thing in victim.hold.things[:victim.hold.count]:
        damage = damage_by(victim, thing.fields[FIELD_OWNER]) if is_share(thing) else 0
        if damage > most:
            army, most = thing.fields[FIELD_OWNER], damage
    return army


cdef void credit(Game* game, size_t first, Call earned) noexcept nogil:
    """Report XP to the rules in Python. Only a player's first report of a kill counts for quests."""
    cdef Call* calls = <Call*>game.calls.data
    cdef size_t index
    for index in range(first, game.calls.size // sizeof(Call)):
        if calls[index].kind == CALL_EARNED and calls[index].account == earned.account:
            earned.enemy = 0
    put_bytes(&game.calls, &earned, sizeof(earned))


cdef void credit_party(Game* game, size_t first, Entity* victim, Thing* share, Call earned) noexcept nogil:
    """A mech's XP is split evenly with the members of its party who can see the victim."""
    cdef Entity* mech = find(game.world, share.fields[FIELD_OWNER])
    cdef Entity* other
    cdef int members = 0
    cdef int64_t part
    game.affected.count = 0
    if mech != NULL and mech.fields[FIELD_PARTY]:
        gather(game, victim.x, victim.y, VIEW_RADIUS, 1U << KIND_MECH)
    for other in game.affected.items[:game.affected.count]:
        if other != mech and are_teammates(game, mech, other):
            game.affected.items[members] = other
            members += 1
    part = earned.amount // (members + 1)
    earned.amount -= part * members
    credit(game, first, earned)
    for other in game.affected.items[:members]:
        credit(game, first, Call(CALL_EARNED, other.fields[FIELD_ACCOUNT], 0, part, 0, earned.enemy))


cdef uint64_t share_out(Game* game, Entity* victim) noexcept nogil:
    """Give out the XP for a defeated unit, and return the army that may claim its loot."""
    cdef Rules* rules = &game.catalog.rules
    cdef size_t first = game.calls.size // sizeof(Call)
    cdef int64_t strength = turret_of(game, victim).strength, total = max(1, damage_by(victim, 0)), xp, kept
    strength = strength * level_percent(game, victim.fields, rules.strength_percent_per_level) // 100
    cdef int64_t worth = (victim.fields[FIELD_MAX_HP] + 4 * strength) * rules.kill_xp_percent // 100
    cdef Entity* unit
    cdef Thing* share
    worth = 0 if is_wall(game, victim) else min(worth, 1LL << 30)
    for share in victim.hold.things[:victim.hold.count]:
        if not is_share(share):
            continue
        xp = (worth * share.fields[FIELD_HP] + total // 2) // total
        kept = xp * rules.unit_xp_percent // 100 if share.id != <uint64_t>share.fields[FIELD_OWNER] else 0
        xp -= kept
        unit = find(game.world, share.id)
        if kept and unit != NULL and is_unit(unit) and not unit.ghost:
            gain_xp(game, standing(unit), kept)
            kept = 0
        credit_party(
            game, first, victim, share,
            Call(CALL_EARNED, share.fields[FIELD_ACCOUNT], share.id, xp, kept, victim.fields[FIELD_ENEMY]),
        )
    return top_army(victim)
