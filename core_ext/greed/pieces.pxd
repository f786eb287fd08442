# One way to read and change a unit, whether it stands in the field or is carried. Header only.

from libc.stdint cimport int64_t

from core_ext.engine.entities cimport set_field
from core_ext.engine.holds cimport set_thing
from core_ext.engine.state cimport NOBODY, Entity, Thing
from core_ext.greed.state cimport Game, Piece
from core_ext.greed.wire cimport KIND_ITEM, KIND_UNIT
from core_ext.wire cimport FIELD_KIND


cdef inline Piece standing(Entity* unit) noexcept nogil:
    return Piece(unit, NOBODY)


cdef inline bint stands(Piece piece) noexcept nogil:
    return piece.index == NOBODY


cdef inline int64_t* fields_of(Piece piece) noexcept nogil:
    if stands(piece):
        return piece.holder.fields
    return piece.holder.hold.things[piece.index].fields


cdef inline void change(Game* game, Piece piece, int field, int64_t value) noexcept nogil:
    if stands(piece):
        set_field(game.world, piece.holder, field, value)
    else:
        set_thing(game.world, piece.holder, piece.index, field, value)


cdef inline bint is_goods(Thing* thing) noexcept nogil:
    """Whether a thing has value, unlike the tags and shares that a hold also keeps."""
    return thing.fields[FIELD_KIND] in (KIND_UNIT, KIND_ITEM)
