"""What an item does to the unit that gets it, and what game time does to a unit."""

from core_ext.engine.entities cimport set_field
from core_ext.engine.interest cimport announce_event
from core_ext.engine.state cimport NOBODY, magnitude
from core_ext.greed.army cimport recall
from core_ext.greed.damage cimport provoke, wound
from core_ext.greed.growth cimport gain_xp, heal, refresh_limits
from core_ext.greed.holdings cimport copy_stats, lift_unit
from core_ext.greed.pieces cimport change, fields_of, standing, stands
from core_ext.greed.piles cimport drop
from core_ext.greed.slots cimport shuffle_slots
from core_ext.greed.spoils cimport note_share, share_out
from core_ext.greed.state cimport CALL_HOMING, MAX_SAVED_MS, Rules
from core_ext.greed.units cimport boost, call, changed_by, is_hostile, move_cost
from core_ext.greed.wire cimport (
    EFFECT_AMMUNITION,
    EFFECT_ARMOUR,
    EFFECT_CAPTURE,
    EFFECT_CLEANSE,
    EFFECT_DAMAGE,
    EFFECT_DEPLOYMENTS,
    EFFECT_EXPERIENCE,
    EFFECT_HOMING,
    EFFECT_MOVES,
    EFFECT_REACH,
    EFFECT_RECALL,
    EFFECT_REGENERATION,
    EFFECT_REPAIR,
    EFFECT_SHUFFLE,
    EVENT_POWERED,
    EVENT_REPAIRED,
    FIELD_CREDITS,
    FIELD_HP,
    FIELD_LEVEL,
    FIELD_MAX_HP,
    FIELD_POWERUP,
    FIELD_POWERUP_LEFT,
    FIELD_RESTED,
    FIELD_SAVED_TIME,
    FIELD_SHOTS,
    FIELD_TURRET,
    KIND_HOSTILE,
    KIND_MECH,
    MAX_SHOTS,
)
from core_ext.wire cimport FIELD_KIND, VIEW_RADIUS


cdef void set_powerup(Game* game, Piece piece, int item) noexcept nogil:
    change(game, piece, FIELD_POWERUP, item)
    change(game, piece, FIELD_POWERUP_LEFT, game.catalog.items[item].duration_ms)
    if stands(piece):
        refresh_limits(game, piece.holder)


cdef void repair(Game* game, Piece piece, uint64_t source, int64_t hp) noexcept nogil:
    hp = heal(game, piece, hp)
    if stands(piece):
        announce_event(game.world, EVENT_REPAIRED, source, piece.holder, hp)


cdef bint suits(Item* item, int64_t* fields) noexcept nogil:
    """Whether an item would do anything for this kind of unit."""
    cdef int* effects = item.effects
    if effects[EFFECT_AMMUNITION] and not fields[FIELD_TURRET]:
        return False
    if fields[FIELD_KIND] == KIND_MECH:
        return not (effects[EFFECT_MOVES] or effects[EFFECT_CAPTURE])
    cdef int[5] for_mechs = [EFFECT_SHUFFLE, EFFECT_RECALL, EFFECT_HOMING, EFFECT_DEPLOYMENTS, EFFECT_REACH]
    cdef int effect
    for effect in for_mechs:
        if effects[effect]:
            return False
    return fields[FIELD_KIND] == KIND_HOSTILE or not effects[EFFECT_CAPTURE]


cdef bint resists(Item* item, Entity* mech, Entity* unit) noexcept nogil:
    cdef int percent = item.effects[EFFECT_CAPTURE]
    return percent and (
        unit.fields[FIELD_LEVEL] > mech.fields[FIELD_LEVEL]
        or 100 * unit.fields[FIELD_HP] > percent * unit.fields[FIELD_MAX_HP]
    )


cdef void capture(Game* game, Entity* unit, Blow* blow) noexcept nogil:
    """The unit is left on its tile for the captor to pick up, which works across a border too."""
    note_share(game, unit, blow, unit.fields[FIELD_HP])
    share_out(game, unit)
    drop(game, unit.x, unit.y, blow.army, unit, unit.fields[FIELD_CREDITS])
    lift_unit(game, unit)
    drop(game, unit.x, unit.y, blow.army, NULL, 0)


cdef void apply_to_stats(Game* game, Piece piece, Blow* blow) noexcept nogil:
    cdef Item* item = &game.catalog.items[blow.item]
    cdef int* effects = item.effects
    cdef int64_t* fields = fields_of(piece)
    cdef int64_t load = game.catalog.turrets[fields[FIELD_TURRET]].shots
    cdef Entity model
    if effects[EFFECT_REPAIR]:
        repair(game, piece, blow.attacker, max(1, fields[FIELD_MAX_HP] * effects[EFFECT_REPAIR] // 100))
    if effects[EFFECT_AMMUNITION]:
        load = (load * effects[EFFECT_AMMUNITION] + 99) // 100
        change(game, piece, FIELD_SHOTS, min(fields[FIELD_SHOTS] + load, MAX_SHOTS))
    if effects[EFFECT_EXPERIENCE]:
        gain_xp(game, piece, effects[EFFECT_EXPERIENCE])
    if effects[EFFECT_MOVES]:
        copy_stats(fields, model.fields)
        load = fields[FIELD_SAVED_TIME] + effects[EFFECT_MOVES] * move_cost(game, &model)
        change(game, piece, FIELD_SAVED_TIME, min(load, MAX_SAVED_MS))
    if item.lasts or effects[EFFECT_CLEANSE]:
        set_powerup(game, piece, blow.item if item.lasts else 0)


cdef void apply_item(Game* game, Piece piece, Blow* blow) noexcept nogil:
    cdef Item* item = &game.catalog.items[blow.item]
    cdef int* effects = item.effects
    cdef Entity* unit = piece.holder
    if not suits(item, fields_of(piece)):
        return
    apply_to_stats(game, piece, blow)
    if not stands(piece):
        return
    announce_event(game.world, EVENT_POWERED, blow.attacker, unit, blow.item)
    if item.harmful:
        provoke(game, unit, blow)
    if effects[EFFECT_SHUFFLE]:
        shuffle_slots(game, unit)
    if effects[EFFECT_RECALL]:
        recall(game, unit, VIEW_RADIUS, False)
    if effects[EFFECT_HOMING]:
        call(game, CALL_HOMING, unit, 0, 0)
    if effects[EFFECT_CAPTURE]:
        capture(game, unit, blow)
    elif effects[EFFECT_DAMAGE]:
        wound(game, unit, blow, max(1, changed_by(effects[EFFECT_DAMAGE], -boost(game, unit, EFFECT_ARMOUR))))


cdef void rest(Game* game, Entity* unit, int64_t elapsed_ms) noexcept nogil:
    """A unit's clock of rest also heals the units that it carries."""
    cdef Rules* rules = &game.catalog.rules
    cdef int64_t rested = unit.fields[FIELD_RESTED] + elapsed_ms
    cdef int64_t* fields
    cdef int index
    set_field(game.world, unit, FIELD_RESTED, rested % rules.heal_ms)
    for index in range(NOBODY, unit.hold.count if rested >= rules.heal_ms else NOBODY):
        fields = fields_of(Piece(unit, index))
        heal(game, Piece(unit, index), max(1, fields[FIELD_MAX_HP] * rules.heal_percent // 100))


cdef void age(Game* game, Entity* unit, int64_t elapsed_ms, int64_t moves) noexcept nogil:
    """Let game time pass for a unit, in which it had some moves."""
    cdef int64_t hp = unit.fields[FIELD_HP], left = unit.fields[FIELD_POWERUP_LEFT]
    cdef int percent = boost(game, unit, EFFECT_REGENERATION)
    cdef int64_t amount = moves * max(1, unit.fields[FIELD_MAX_HP] * magnitude(percent) // 100)
    if percent > 0:
        heal(game, standing(unit), amount)
    elif percent < 0:
        set_field(game.world, unit, FIELD_HP, max(1, hp - amount))
    if left > elapsed_ms:
        set_field(game.world, unit, FIELD_POWERUP_LEFT, left - elapsed_ms)
    elif left:
        set_powerup(game, standing(unit), 0)
    if game.catalog.rules.heal_percent and (
        hp < unit.fields[FIELD_MAX_HP] or (unit.hold.count and not is_hostile(unit))
    ):
        rest(game, unit, elapsed_ms)
