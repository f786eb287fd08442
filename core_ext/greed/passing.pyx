"""When a mech changes places with a stranger, instead of slipping past.

A slip goes straight on, so strangers on a junction or in a dead end could close it. Changing places
gets a mech to any tile that it could reach without them, however many they are.
"""

from core_ext.engine.grid cimport blocker_in
from core_ext.engine.state cimport Chunk, chunk_at, height_at, is_blocked, step_x, step_y, tile_index
from core_ext.greed.state cimport Tile
from core_ext.greed.units cimport can_step, height_under, is_hostile, is_mech, tile_under
from core_ext.greed.wire cimport *
from core_ext.wire cimport *


cdef inline int height_of(Game* game, int x, int y) noexcept nogil:
    return height_at(chunk_at(game.world, x, y), tile_index(x, y))


cdef bint has_trigger(Game* game, int x, int y) noexcept nogil:
    cdef Chunk* chunk = chunk_at(game.world, x, y)
    if chunk == NULL or not chunk.kinds & 1U << KIND_TRIGGER:
        return False
    cdef Entity* other = blocker_in(game.world, chunk, x, y)
    return other != NULL and get_kind(other.fields) == KIND_TRIGGER


cdef bint leads(Game* game, Entity* mech, int x, int y, int direction) noexcept nogil:
    """Whether the mech could step from a loaded tile in a direction, were no unit there."""
    cdef int height = height_of(game, x, y)
    x, y = x + step_x(direction), y + step_y(direction)
    cdef Chunk* chunk = chunk_at(game.world, x, y)
    if chunk == NULL or has_trigger(game, x, y):
        return False
    return can_step(game, mech, height, chunk, tile_index(x, y))


cdef bint hides_trigger(Game* game, Entity* mech, int x, int y, int side) noexcept nogil:
    """Whether a stranger's tile has a trigger to one side, and no free tile opposite to bump it from."""
    if not has_trigger(game, x + step_x(side), y + step_y(side)):
        return False
    if not leads(game, mech, x, y, side ^ 2):
        return True
    x, y = x - step_x(side), y - step_y(side)
    return is_blocked(chunk_at(game.world, x, y), tile_index(x, y))


cdef bint skips_side(Game* game, Entity* mech, int direction, int side, int steps, bint lands) noexcept nogil:
    """The open tiles beside a row form stretches. One that joins neither end of the row is an opening."""
    cdef int x = mech.x, y = mech.y, step
    cdef bint is_open = leads(game, mech, x, y, side), is_opening = False, goes_on
    for step in range(1, steps + lands):
        goes_on = is_open and leads(game, mech, x + step_x(side), y + step_y(side), direction)
        x, y = x + step_x(direction), y + step_y(direction)
        is_open = leads(game, mech, x, y, side)
        if not (goes_on and is_open):
            if is_opening:
                return True
            is_opening = is_open
        if step < steps and hides_trigger(game, mech, x, y, side):
            return True
    return is_opening and not lands


cdef bint skips_opening(Game* game, Entity* mech, int direction, int steps, bint lands) noexcept nogil:
    """Whether only the strangers within `steps` lead to something. It `lands` if the tile after is free."""
    return skips_side(game, mech, direction, (direction + 1) & 3, steps, lands) or skips_side(
        game, mech, direction, (direction + 3) & 3, steps, lands
    )


cdef bint may_displace(Game* game, Entity* mech, Entity* stranger) noexcept nogil:
    """A garrison keeps its posts, and no player is moved into danger or to where they could not walk."""
    if not is_mech(stranger):
        return not is_hostile(stranger)
    cdef Tile* theirs = tile_under(game, stranger)
    cdef Tile* ours = tile_under(game, mech)
    if (theirs.safe and not ours.safe) or (ours.wild and not theirs.wild):
        return False
    return can_step(game, stranger, height_under(stranger), mech.chunk, tile_index(mech.x, mech.y))
