"""Lets the scripted rules bring a quest's target back before its spawner would."""

from libc.stdint cimport int64_t

from core_ext.engine.inventory cimport set_thing
from core_ext.engine.packing cimport inventory_of, things_of
from core_ext.engine.state cimport NOBODY, Chunk, Entity, Thing, chunk_at
from core_ext.greed.core cimport GreedCore
from core_ext.greed.respawn cimport find_free_tile, is_kind_nearby, spawn, spawner_of
from core_ext.greed.state cimport Game
from core_ext.greed.units cimport place_of, place_x, place_y
from core_ext.greed.wire cimport *


cdef int find_missing(Game* game, Entity* spawner, int x, int y) noexcept nogil:
    """The blueprint of an empty post with none of its kind nearby, or NOBODY."""
    cdef Thing* blueprint
    cdef int index
    for index in range(spawner.inventory.count):
        blueprint = things_of(spawner) + index
        if get_post(blueprint.fields) == place_of(x, y) and get_stamp(blueprint.fields):
            return NOBODY if is_kind_nearby(game, blueprint, x, y) else index
    return NOBODY


cdef Entity* spawner_at(Game* game, int x, int y) noexcept nogil:
    cdef Chunk* chunk = chunk_at(game.world, x, y)
    return NULL if chunk == NULL or chunk.zone.ghost else spawner_of(game, chunk)


def is_target_missing(GreedCore core not None, int64_t post):
    cdef Entity* spawner = spawner_at(core.game, place_x(post), place_y(post))
    return spawner != NULL and find_missing(core.game, spawner, place_x(post), place_y(post)) != NOBODY


def respawn_target(GreedCore core not None, int64_t post):
    cdef Game* game = core.game
    cdef int x = place_x(post), y = place_y(post)
    cdef Entity* spawner = spawner_at(game, x, y)
    cdef int index = NOBODY if spawner == NULL else find_missing(game, spawner, x, y)
    if index != NOBODY and find_free_tile(game, spawner.chunk, things_of(spawner) + index, &x, &y):
        spawn(game, inventory_of(spawner), index, x, y)
        set_thing(game.world, spawner, index, FIELD_STAMP, 0)
