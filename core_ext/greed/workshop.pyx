"""Merging units, and moving turrets, shots and cargo between them. Each returns its outcome."""

from libc.stdint cimport int64_t

from core_ext.engine.entities cimport find
from core_ext.engine.holds cimport put_things, tree_end
from core_ext.engine.state cimport NOBODY, Hold
from core_ext.greed.actions cimport spend_deployment
from core_ext.greed.growth cimport heal, raise_level
from core_ext.greed.holdings cimport (
    count_goods,
    destroy_tree,
    find_goods,
    lift_cargo,
    lift_tree,
    receive,
    tree_height,
    tree_size,
)
from core_ext.greed.pieces cimport change, fields_of, standing, stands
from core_ext.greed.state cimport CALL_DID, Base, Piece, Turret
from core_ext.greed.units cimport call, commands, level_in, steps_between
from core_ext.greed.wire cimport (
    FIELD_BASE,
    FIELD_CREDITS,
    FIELD_HP,
    FIELD_REACH,
    FIELD_SHOTS,
    FIELD_SLOT,
    FIELD_TURRET,
    FIELD_XP,
    KIND_MECH,
    KIND_UNIT,
    MAX_CARRIED,
    MAX_CREDITS,
    MAX_NESTING,
    MAX_SHOTS,
    OUTCOME_BAD_AMOUNT,
    OUTCOME_BAD_TARGET,
    OUTCOME_DONE,
    OUTCOME_HOLD_FULL,
    OUTCOME_INSIDE_ITSELF,
    OUTCOME_NO_DEPLOYMENTS,
    OUTCOME_NO_SUCH_THING,
    OUTCOME_OTHER_CLASS,
    OUTCOME_PURSE_FULL,
    OUTCOME_TOO_DEEP,
    OUTCOME_TOO_FAR,
    VERB_MERGE,
    VERB_SWAP_TURRETS,
)
from core_ext.wire cimport FIELD_KIND


cdef int find_piece(Game* game, Entity* mech, uint64_t unit_id, Piece* piece) noexcept nogil:
    """The mech, a unit that it carries, or one of its units within reach."""
    cdef Entity* unit = find(game.world, unit_id)
    piece[0] = Piece(mech, find_goods(mech, unit_id))
    if unit == mech:
        piece[0] = standing(mech)
    elif not stands(piece[0]):
        return OUTCOME_DONE if fields_of(piece[0])[FIELD_KIND] == KIND_UNIT else OUTCOME_BAD_TARGET
    elif unit == NULL or not commands(mech, unit):
        return OUTCOME_NO_SUCH_THING
    elif unit.ghost or steps_between(mech, unit) > mech.fields[FIELD_REACH]:
        return OUTCOME_TOO_FAR
    else:
        piece[0] = standing(unit)
    return OUTCOME_DONE


cdef int find_pair(Game* game, Entity* mech, uint64_t* ids, Piece* first, Piece* second) noexcept nogil:
    cdef int outcome = find_piece(game, mech, ids[0], first)
    if outcome == OUTCOME_DONE:
        outcome = find_piece(game, mech, ids[1], second)
    return OUTCOME_BAD_TARGET if outcome == OUTCOME_DONE and ids[0] == ids[1] else outcome


cdef int check_room(Entity* mech, int index, Piece carrier, int height) noexcept nogil:
    """Whether the thing at `index`, or its cargo, can go into a carrier. `height` counts its levels."""
    cdef int depth = 0 if carrier.holder == mech else 1
    if not stands(carrier):
        if index <= carrier.index < tree_end(&mech.hold, index):
            return OUTCOME_INSIDE_ITSELF
        depth = mech.hold.things[carrier.index].depth + 1
    elif depth and count_goods(&carrier.holder.hold) + tree_size(&mech.hold, index) > MAX_CARRIED:
        return OUTCOME_HOLD_FULL
    return OUTCOME_TOO_DEEP if height and depth + height - 1 > MAX_NESTING else OUTCOME_DONE


cdef void put_inside(Game* game, Piece carrier) noexcept nogil:
    cdef Hold* hold = &carrier.holder.hold
    if stands(carrier):
        receive(game, carrier.holder)
    else:
        put_things(
            game.world, carrier.holder, tree_end(hold, carrier.index), &game.moving,
            hold.things[carrier.index].depth + 1,
        )


cdef inline void follow_cut(Piece* piece, int index, int size) noexcept nogil:
    """Keep a piece's index true while a tree is taken out of the same hold."""
    if piece.index > index:
        piece.index -= size


cdef int load(Game* game, Entity* mech, uint64_t thing_id, uint64_t carrier_id) noexcept nogil:
    cdef Piece carrier
    cdef int index = find_goods(mech, thing_id), outcome = find_piece(game, mech, carrier_id, &carrier)
    if index == NOBODY:
        return OUTCOME_NO_SUCH_THING
    if outcome == OUTCOME_DONE:
        outcome = check_room(mech, index, carrier, tree_height(&mech.hold, index) + 1)
    if outcome != OUTCOME_DONE:
        return outcome
    # Or this would be a way to stow for nothing.
    if mech.hold.things[index].fields[FIELD_SLOT] and not spend_deployment(game, mech):
        return OUTCOME_NO_DEPLOYMENTS
    follow_cut(&carrier, index, tree_size(&mech.hold, index))
    lift_tree(game, mech, index)
    put_inside(game, carrier)
    return OUTCOME_DONE


cdef int64_t converted(Game* game, int64_t shots, int64_t old_turret, int64_t new_turret) noexcept nogil:
    cdef Turret* turrets = game.catalog.turrets
    return shots * turrets[old_turret].strength // max(1, turrets[new_turret].strength)


cdef void absorb(Game* game, Piece kept, int64_t* other) noexcept nogil:
    cdef int64_t* fields = fields_of(kept)
    cdef int64_t* stronger = fields
    cdef int64_t* weaker = other
    cdef Turret* turrets = game.catalog.turrets
    if turrets[other[FIELD_TURRET]].strength > turrets[fields[FIELD_TURRET]].strength:
        stronger, weaker = other, fields
    cdef int64_t shots = converted(game, weaker[FIELD_SHOTS], weaker[FIELD_TURRET], stronger[FIELD_TURRET])
    change(game, kept, FIELD_SHOTS, min(stronger[FIELD_SHOTS] + shots, MAX_SHOTS))
    change(game, kept, FIELD_TURRET, stronger[FIELD_TURRET])
    # A player's level has to be earned. A shop sells a unit's levels for a few credits each.
    if fields[FIELD_KIND] != KIND_MECH:
        change(game, kept, FIELD_XP, max(fields[FIELD_XP], other[FIELD_XP]))
        raise_level(game, kept, level_in(game, other))
    heal(game, kept, other[FIELD_HP])


cdef int merge(Game* game, Entity* mech, uint64_t* ids) noexcept nogil:
    cdef Piece kept, other
    cdef int outcome = find_pair(game, mech, ids, &kept, &other)
    if outcome != OUTCOME_DONE:
        return outcome
    if stands(other):
        return OUTCOME_BAD_TARGET
    cdef Base* bases = game.catalog.bases
    cdef int64_t credits = fields_of(other)[FIELD_CREDITS]
    if bases[fields_of(kept)[FIELD_BASE]].base_class != bases[fields_of(other)[FIELD_BASE]].base_class:
        return OUTCOME_OTHER_CLASS
    if credits and credits > MAX_CREDITS - fields_of(kept)[FIELD_CREDITS]:
        return OUTCOME_PURSE_FULL
    outcome = check_room(mech, other.index, kept, tree_height(&mech.hold, other.index))
    if outcome != OUTCOME_DONE:
        return outcome
    absorb(game, kept, fields_of(other))
    change(game, kept, FIELD_CREDITS, fields_of(kept)[FIELD_CREDITS] + credits)
    change(game, other, FIELD_CREDITS, 0)
    follow_cut(&kept, other.index, tree_size(&mech.hold, other.index))
    lift_cargo(game, mech, other.index)
    destroy_tree(game, mech, other.index)
    put_inside(game, kept)
    call(game, CALL_DID, mech, VERB_MERGE, 0)
    return OUTCOME_DONE


cdef void swap_field(Game* game, Piece first, Piece second, int field) noexcept nogil:
    cdef int64_t value = fields_of(first)[field]
    change(game, first, field, fields_of(second)[field])
    change(game, second, field, value)


cdef int swap_turrets(Game* game, Entity* mech, uint64_t* ids) noexcept nogil:
    cdef Piece first, second
    cdef int outcome = find_pair(game, mech, ids, &first, &second)
    if outcome == OUTCOME_DONE:
        swap_field(game, first, second, FIELD_TURRET)
        swap_field(game, first, second, FIELD_SHOTS)
        call(game, CALL_DID, mech, VERB_SWAP_TURRETS, 0)
    return outcome


cdef int move_shots(Game* game, Entity* mech, uint64_t* ids, uint64_t shots) noexcept nogil:
    cdef Piece first, second
    cdef int outcome = find_pair(game, mech, ids, &first, &second)
    if outcome != OUTCOME_DONE:
        return outcome
    cdef int64_t* source = fields_of(first)
    cdef int64_t* receiver = fields_of(second)
    if not receiver[FIELD_TURRET]:
        return OUTCOME_BAD_TARGET
    if shots > <uint64_t>source[FIELD_SHOTS]:
        return OUTCOME_BAD_AMOUNT
    cdef int64_t gained = converted(game, shots, source[FIELD_TURRET], receiver[FIELD_TURRET])
    if not 0 < gained <= MAX_SHOTS - receiver[FIELD_SHOTS]:
        return OUTCOME_BAD_AMOUNT
    change(game, first, FIELD_SHOTS, source[FIELD_SHOTS] - shots)
    change(game, second, FIELD_SHOTS, receiver[FIELD_SHOTS] + gained)
    return OUTCOME_DONE
