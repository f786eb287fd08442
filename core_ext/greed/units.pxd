# What follows from a unit's fields and the tile under it. Header only.

from libc.stdint cimport int64_t, uint8_t, uint64_t

from core_ext.engine.state cimport Chunk, Entity, magnitude, tile_index
from core_ext.greed.state cimport Base, Game, Tile, Turret
from core_ext.greed.wire cimport (
    FIELD_BASE,
    FIELD_HP,
    FIELD_LEVEL,
    FIELD_TURRET,
    KIND_ALLY,
    KIND_HOSTILE,
    KIND_MECH,
)
from core_ext.wire cimport FIELD_KIND, FIELD_OWNER


cdef inline Base* base_of(Game* game, Entity* unit) noexcept nogil:
    return &game.catalog.bases[unit.fields[FIELD_BASE]]


cdef inline Turret* turret_of(Game* game, Entity* unit) noexcept nogil:
    return &game.catalog.turrets[unit.fields[FIELD_TURRET]]


cdef inline Tile* tile_under(Game* game, Entity* unit) noexcept nogil:
    return &game.catalog.tiles[unit.chunk.tiles[tile_index(unit.x, unit.y)]]


cdef inline int height_under(Entity* unit) noexcept nogil:
    return unit.chunk.heights[tile_index(unit.x, unit.y)]


cdef inline bint is_hostile(Entity* entity) noexcept nogil:
    return entity.fields[FIELD_KIND] == KIND_HOSTILE


cdef inline bint is_unit(Entity* entity) noexcept nogil:
    return entity.fields[FIELD_KIND] in (KIND_MECH, KIND_ALLY, KIND_HOSTILE)


cdef inline bint is_alive(Entity* unit) noexcept nogil:
    """Whether it can act and be hit. One in transit between shards can do neither."""
    return unit.chunk != NULL and unit.fields[FIELD_HP] > 0 and not unit.shown_until


cdef inline uint64_t army_of(Entity* unit) noexcept nogil:
    """The id of the mech that commands a unit, or 0 for the hostile side."""
    return unit.id if unit.fields[FIELD_KIND] == KIND_MECH else <uint64_t>unit.fields[FIELD_OWNER]


cdef inline unsigned int enemy_kinds(Entity* unit) noexcept nogil:
    return 1U << KIND_MECH | 1U << KIND_ALLY if is_hostile(unit) else 1U << KIND_HOSTILE


cdef inline int steps_between(Entity* first, Entity* second) noexcept nogil:
    return magnitude(first.x - second.x) + magnitude(first.y - second.y)


cdef inline bint in_range(Turret* turret, int steps) noexcept nogil:
    return turret.min_range <= steps <= turret.max_range


cdef inline int64_t level_percent(Game* game, Entity* unit, int percent_per_level) noexcept nogil:
    cdef int64_t level = max(1, min(unit.fields[FIELD_LEVEL], game.catalog.rules.max_level))
    return 100 + percent_per_level * (level - 1)


cdef inline int64_t move_cost(Game* game, Entity* unit) noexcept nogil:
    """Whole milliseconds, alike for mechs and other units, so that equal speeds never skip."""
    cdef int64_t speed = level_percent(game, unit, game.catalog.rules.speed_percent_per_level)
    speed *= base_of(game, unit).speed
    return max(1, <int64_t>game.catalog.rules.turn_ms * 100 * 100 // max(1, speed))


cdef inline int64_t volley_cost(Game* game, Entity* unit) noexcept nogil:
    """What a unit saves up before it makes all of its moves at once."""
    return move_cost(game, unit) * max(1, base_of(game, unit).moves_at_once)


cdef inline bint can_stand(Game* game, Entity* unit, Chunk* chunk, int tile) noexcept nogil:
    cdef Tile* ground = &game.catalog.tiles[chunk.tiles[tile]]
    return ground.surface & base_of(game, unit).surfaces and not (ground.safe and is_hostile(unit))


cdef inline bint can_step(Game* game, Entity* unit, uint8_t height, Chunk* chunk, int tile) noexcept nogil:
    """Whether the terrain lets a unit onto a tile from a neighbour of some height."""
    return (
        can_stand(game, unit, chunk, tile)
        and magnitude(chunk.heights[tile] - height) <= base_of(game, unit).climb
    )
