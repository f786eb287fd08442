"""Who may attack whom. Hostile units never damage a paused army, and nobody fights on safe ground."""

from libc.stdint cimport INT32_MAX, int64_t, uint32_t, uint64_t

from core_ext.engine.entities cimport find
from core_ext.engine.grid cimport scan
from core_ext.engine.schedule cimport is_paused, now
from core_ext.engine.state cimport GridEntry, GridEntryList, entity_in
from core_ext.greed.state cimport (
    RELATION_CLAN,
    RELATION_ENEMY,
    RELATION_OWNER,
    RELATION_PARTY,
    RELATION_STRANGER,
)
from core_ext.greed.units cimport (
    army_of,
    effect_of,
    flag_of,
    is_alive,
    is_garrison,
    is_hostile,
    is_mech,
    is_unit,
    is_wall,
    mech_of,
    move_cost,
    steps_between,
    steps_to,
    tile_under,
    volley_cost,
)
from core_ext.greed.wire cimport *
from core_ext.wire cimport *


# A hostile unit's blows against its last victim's player, within one turn of theirs.
cdef struct Blows:
    int64_t player
    int64_t turn
    int64_t duration
    int64_t forgotten_turn  # The latest `turn` that has been overwritten.


cdef inline Blows* blows_of(Entity* unit) noexcept nogil:
    return <Blows*>unit.time.scratch


cdef inline uint32_t enemy_kinds(Game* game, Entity* unit) noexcept nogil:
    cdef uint32_t armies = 1U << KIND_MECH | 1U << KIND_ALLY
    if is_hostile(unit):
        return armies
    return 1U << KIND_HOSTILE | (armies if tile_under(game, unit).wild else 0)


cdef bint are_teammates(Game* game, Entity* first, Entity* second) noexcept nogil:
    if army_of(first) == army_of(second):
        return True
    first, second = mech_of(game, first), mech_of(game, second)
    return first != NULL and second != NULL and 0 != get_party(first.fields) == get_party(second.fields)


cdef bint may_be_challenged(Game* game, Entity* mech) noexcept nogil:
    """Whether another player may start a fight with this one."""
    if get_shield_until(mech.fields) or not is_alive(mech):
        return False
    cdef int64_t idle_ms = now(game.world) - mech.time.turn_end
    return get_rival(mech.fields) or (mech.time.turn_end and idle_ms < 1000LL * game.catalog.rules.idle_s)


cdef bint may_duel(Game* game, Entity* unit, Entity* other, bint on_purpose) noexcept nogil:
    """Only a player's own command starts a fight with another. From then on their units join in."""
    if not (tile_under(game, unit).wild and tile_under(game, other).wild) or are_teammates(game, unit, other):
        return False
    cdef Entity* ours = mech_of(game, unit)
    cdef Entity* theirs = mech_of(game, other)
    if ours == NULL or theirs == NULL or get_shield_until(theirs.fields):
        return False
    # A shield is given up only by command, and only its mech's own shard can take it away.
    if get_shield_until(ours.fields) and (ours.ghost or not on_purpose):
        return False
    if <uint64_t>get_rival(ours.fields) == theirs.id or <uint64_t>get_rival(theirs.fields) == ours.id:
        return True
    return on_purpose and may_be_challenged(game, theirs)


cdef int relation_of(Game* game, Entity* flag, Entity* mech) noexcept nogil:
    """The flag has a copy of its holder's party and clan, for when the holder is away."""
    cdef Entity* holder = find(game.world, get_owner(flag.fields))
    if holder == mech:
        return RELATION_OWNER
    if holder == NULL:
        holder = flag
    if 0 != get_clan(holder.fields) == get_clan(mech.fields):
        return RELATION_CLAN
    if 0 != get_party(holder.fields) == get_party(mech.fields):
        return RELATION_PARTY
    return RELATION_STRANGER if get_shield_until(flag.fields) > game.world.now_s else RELATION_ENEMY


cdef inline bint opposes(Game* game, Entity* hostile, Entity* unit) noexcept nogil:
    """Whether a hostile unit is against one of an army."""
    if not get_owner(hostile.fields):
        return True
    cdef Entity* flag = flag_of(game, hostile)
    cdef Entity* mech = mech_of(game, unit)
    return flag != NULL and mech != NULL and relation_of(game, flag, mech) == RELATION_ENEMY


cdef bint is_enemy(Game* game, Entity* unit, Entity* other, bint on_purpose) noexcept nogil:
    if not (is_unit(other) and is_alive(other)):
        return False
    if tile_under(game, other).safe or tile_under(game, unit).safe:
        return False
    if is_hostile(unit):
        return not is_hostile(other) and opposes(game, unit, other)
    return opposes(game, other, unit) if is_hostile(other) else may_duel(game, unit, other, on_purpose)


cdef inline bint struck_in_this_turn(Entity* unit, Entity* mech) noexcept nogil:
    return blows_of(unit).player == <int64_t>mech.id and blows_of(unit).turn == mech.time.turn_start


cdef bint has_blows_left(Game* game, Entity* unit, Entity* mech) noexcept nogil:
    # A slower stranger's turn can give a unit more time than this player's own turn is worth.
    cdef int64_t volley = volley_cost(game, unit)
    cdef int64_t volleys = (mech.time.turn_end - mech.time.turn_start + volley - 1) // volley
    if struck_in_this_turn(unit, mech):
        return blows_of(unit).duration < volleys * volley
    # Only the last victim's blows are counted, so a turn that may have had its share gets no more.
    return mech.time.turn_start > blows_of(unit).forgotten_turn


cdef bint is_only_fighting_back(Game* game, Entity* unit) noexcept nogil:
    """An army that acts in a rival's turn spares hostile units, since they could not strike back."""
    cdef Entity* mech = mech_of(game, unit)
    if mech == NULL or not get_rival(mech.fields) or game.is_planning:
        return False
    return is_paused(mech, unit.time.given_at)


cdef bint may_attack(Game* game, Entity* unit, Entity* other, bint on_purpose) noexcept nogil:
    if not is_enemy(game, unit, other, on_purpose):
        return False
    if not is_hostile(unit):
        return not (is_hostile(other) and is_only_fighting_back(game, unit))
    cdef Entity* mech = mech_of(game, other)
    return mech != NULL and (
        game.is_planning or (not is_paused(mech, unit.time.given_at) and has_blows_left(game, unit, mech))
    )


cdef void count_blow(Game* game, Entity* unit, Entity* victim) noexcept nogil:
    """Count a hostile unit's blow against the current turn of its victim's player."""
    cdef Entity* mech = mech_of(game, victim)
    cdef Blows* blows = blows_of(unit)
    if not struck_in_this_turn(unit, mech):
        blows[0] = Blows(mech.id, mech.time.turn_start, 0, max(blows.forgotten_turn, blows.turn))
    blows.duration += move_cost(game, unit)


cdef bint notices(Game* game, Entity* unit, Entity* other) noexcept nogil:
    """An army wastes no shots on walls unless it is told to."""
    if is_hostile(other) and is_wall(game, other):
        return False
    return not effect_of(game, other, EFFECT_CLOAK) or steps_between(unit, other) == 1


cdef bint is_target(Game* game, Entity* unit, Entity* other) noexcept nogil:
    return notices(game, unit, other) and may_attack(game, unit, other, False)


cdef bint needs_repair(Game* game, Entity* unit, Entity* other) noexcept nogil:
    return is_alive(other) and get_hp(other.fields) < get_max_hp(other.fields) and are_teammates(
        game, unit, other
    )


cdef inline int fewest_steps(Entity* unit, GridEntryList* found, int at_least) noexcept nogil:
    cdef GridEntry* entry
    cdef uint32_t beyond = INT32_MAX - at_least
    for entry in found.items[:found.count]:
        # Those that are too near wrap round, which takes no branch.
        beyond = min(beyond, <uint32_t>(steps_to(unit, entry) - at_least))
    return at_least + beyond


cdef inline Entity* last_target(Game* game, Entity* unit, int min_steps, int max_steps) noexcept nogil:
    cdef Entity* last = find(game.world, get_target(unit.fields)) if get_target(unit.fields) else NULL
    if last != NULL and min_steps <= steps_between(unit, last) <= max_steps and is_target(game, unit, last):
        return last
    return NULL


cdef Entity* closest(Game* game, Entity* unit, int min_steps, int max_steps, bint to_repair) noexcept nogil:
    """The closest unit to attack or to repair, and of equals the one with the lowest id."""
    cdef Entity* best = NULL
    cdef Entity* other
    cdef GridEntry* entry
    cdef int ring
    cdef uint32_t kinds = enemy_kinds(game, unit)
    if to_repair:
        kinds = 1U << KIND_HOSTILE if is_hostile(unit) else 1U << KIND_MECH | 1U << KIND_ALLY
    # In a fight the last target is mostly near, and nothing beyond it needs a look.
    cdef Entity* last = NULL if to_repair else last_target(game, unit, min_steps, max_steps)
    if last != NULL:
        max_steps = steps_between(unit, last)
    scan(game.world, unit.x, unit.y, max_steps, kinds, &game.in_sight)
    # Ring by ring, since the entries are at hand and the entities are not.
    while best == NULL:
        ring = fewest_steps(unit, &game.in_sight, min_steps)
        if ring > max_steps:
            return NULL
        for entry in game.in_sight.items[:game.in_sight.count]:
            if steps_to(unit, entry) != ring:
                continue
            other = entity_in(game.world, entry.slot)
            if best != NULL and other.id > best.id:
                continue
            if other == last or (
                needs_repair(game, unit, other) if to_repair else is_target(game, unit, other)
            ):
                best = other
        min_steps = ring + 1
    return best


cdef bint may_pass(Game* game, Entity* unit, Entity* other) noexcept nogil:
    """Whether a unit slips past another: one of a stranger's paused army, that it may not attack.

    A mech also slips past one that is not paused, unless it has only just stepped there.
    An army slips past a garrison that is not against it.
    """
    if is_garrison(other):
        return not (is_hostile(unit) or opposes(game, other, unit))
    if get_kind(other.fields) not in (KIND_MECH, KIND_ALLY) or army_of(other) == army_of(unit):
        return False
    cdef Entity* mech = mech_of(game, other)
    if mech != NULL and not is_paused(mech, unit.time.given_at):
        # Or holding the key for waiting would close a road.
        if not is_mech(unit) or other.x != other.old_x or other.y != other.old_y:
            return False
    return not other.shown_until and not may_attack(game, unit, other, is_mech(unit))
