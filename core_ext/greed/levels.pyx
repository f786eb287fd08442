"""XP and levels, and all that follows from a level."""

from core_ext.engine.entities cimport set_field
from core_ext.engine.interest cimport announce_event
from core_ext.engine.state cimport NOBODY
from core_ext.greed.state cimport Rank
from core_ext.greed.units cimport (
    changed_by,
    effect_of,
    fields_of,
    is_entity,
    is_mech,
    level_in,
    level_percent,
    set_unit_field,
)
from core_ext.greed.wire cimport *
from core_ext.wire cimport *


cdef int64_t max_hp_of(Game* game, Fields* fields) noexcept nogil:
    cdef int64_t percent = level_percent(game, fields, game.catalog.rules.hp_percent_per_level)
    return game.catalog.bases[get_base(fields)].max_hp * percent // 100


cdef int64_t price_of(Game* game, Fields* fields) noexcept nogil:
    """A sum of parts, so that no merge or swap of turrets adds value."""
    if get_kind(fields) == KIND_ITEM:
        return game.catalog.items[get_item(fields)].price
    return (
        game.catalog.bases[get_base(fields)].price
        + game.catalog.turrets[get_turret(fields)].price
        + game.catalog.rules.price_per_level * (level_in(game, fields) - 1)
    )


cdef void init_stats(Game* game, Fields* fields) noexcept nogil:
    """Fill in what a new unit has at its level."""
    write_level(fields, level_in(game, fields))
    write_xp(fields, game.catalog.ranks[get_level(fields)].xp)
    write_max_hp(fields, max_hp_of(game, fields))
    write_hp(fields, get_max_hp(fields))
    write_shots(fields, game.catalog.turrets[get_turret(fields)].shots)


cdef void refresh_limits(Game* game, Entity* mech) noexcept nogil:
    """A mech's limits are fields, so that a client needs no rules to know them."""
    if not is_mech(mech):
        return
    cdef Rank* rank = &game.catalog.ranks[level_in(game, mech.fields)]
    set_field(game.world, mech, FIELD_SLOTS, rank.slots)
    cdef int deployments = rank.deployments + effect_of(game, mech, EFFECT_DEPLOYMENTS)
    set_field(game.world, mech, FIELD_DEPLOYMENTS, deployments)
    set_field(game.world, mech, FIELD_REACH, rank.reach + effect_of(game, mech, EFFECT_REACH))
    set_field(game.world, mech, FIELD_ARMY_CAP, rank.army_cap)


cdef void refresh_hp(Game* game, Entity* mech) noexcept nogil:
    """Bring a mech and the units in its hold up to date with the content. Each keeps its share of its HP."""
    cdef UnitRef ref
    cdef Fields* fields
    cdef int64_t before, after
    cdef int index
    for index in range(NOBODY, mech.inventory.count):
        ref = UnitRef(mech, index)
        fields = fields_of(ref)
        before, after = get_max_hp(fields), max_hp_of(game, fields)
        if before and after:
            set_unit_field(game, ref, FIELD_HP, (min(get_hp(fields), before) * after + before - 1) // before)
            set_unit_field(game, ref, FIELD_MAX_HP, after)


cdef int64_t heal(Game* game, UnitRef ref, int64_t hp) noexcept nogil:
    """Returns the HP restored."""
    cdef Fields* fields = fields_of(ref)
    hp = max(0, min(hp, get_max_hp(fields) - get_hp(fields)))
    set_unit_field(game, ref, FIELD_HP, get_hp(fields) + hp)
    return hp


cdef void raise_level(Game* game, UnitRef ref, int level) noexcept nogil:
    cdef Fields* fields = fields_of(ref)
    if level <= get_level(fields):
        return
    set_unit_field(game, ref, FIELD_LEVEL, level)
    set_unit_field(game, ref, FIELD_MAX_HP, max_hp_of(game, fields))
    if is_entity(ref):
        refresh_limits(game, ref.holder)
        announce_event(game.world, EVENT_LEVELLED, ref.holder.id, ref.holder, level)


cdef void gain_xp(Game* game, UnitRef ref, int64_t xp) noexcept nogil:
    cdef Fields* fields = fields_of(ref)
    cdef int64_t max_hp = get_max_hp(fields)
    cdef int level = level_in(game, fields)
    xp = changed_by(xp, game.catalog.items[get_powerup(fields)].effects[EFFECT_LEARNING])
    set_unit_field(game, ref, FIELD_XP, min(get_xp(fields) + xp, 1LL << 53))
    while level < game.catalog.rules.max_level and get_xp(fields) >= game.catalog.ranks[level + 1].xp:
        level += 1
    raise_level(game, ref, level)
    if get_hp(fields):
        heal(game, ref, get_max_hp(fields) - max_hp)
