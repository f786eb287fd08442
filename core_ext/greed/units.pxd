# What follows from a unit's fields and the tile under it. Header only.

from libc.stdint cimport int64_t, uint8_t, uint64_t

from core_ext.buffers cimport put_bytes
from core_ext.engine.entities cimport find, set_field
from core_ext.engine.inventory cimport set_thing
from core_ext.engine.packing cimport things_of
from core_ext.engine.state cimport (
    NOBODY,
    Chunk,
    Entity,
    GridEntry,
    Thing,
    height_at,
    magnitude,
    square_distance,
    tile_index,
)
from core_ext.greed.state cimport WATER, Base, Blow, Boss, Game, Mobility, Tile, Turret, UnitRef, Weapon
from core_ext.greed.wire cimport *
from core_ext.packed_fields cimport Fields
from core_ext.wire cimport *


cdef inline Base* base_of(Game* game, Entity* unit) noexcept nogil:
    return &game.catalog.bases[get_base(unit.fields)]


cdef inline Turret* turret_of(Game* game, Entity* unit) noexcept nogil:
    return &game.catalog.turrets[get_turret(unit.fields)]


cdef inline int effect_of(Game* game, Entity* unit, int effect) noexcept nogil:
    """From a unit's powerup, and a rare base or turret. `effect` is a constant, so no branch is compiled."""
    cdef int amount = game.catalog.items[get_powerup(unit.fields)].effects[effect]
    if <uint64_t>BASE_EFFECTS >> effect & 1:
        amount += base_of(game, unit).effects[effect]
    if <uint64_t>TURRET_EFFECTS >> effect & 1:
        amount += turret_of(game, unit).effects[effect]
    return min(amount, <int>MOST_ARMOUR) if effect == EFFECT_ARMOUR else amount


cdef inline Boss* boss_of(Game* game, Entity* unit) noexcept nogil:
    """NULL unless the unit is a boss."""
    cdef int number = game.catalog.boss_numbers[get_enemy(unit.fields)]
    return &game.catalog.bosses[number - 1] if number else NULL


cdef inline Tile* tile_under(Game* game, Entity* unit) noexcept nogil:
    return &game.catalog.tiles[unit.chunk.terrain.tiles[tile_index(unit.x, unit.y)]]


cdef inline int height_under(Entity* unit) noexcept nogil:
    return height_at(unit.chunk, tile_index(unit.x, unit.y))


cdef inline bint is_mech(Entity* entity) noexcept nogil:
    return get_kind(entity.fields) == KIND_MECH


cdef inline bint is_hostile(Entity* entity) noexcept nogil:
    return get_kind(entity.fields) == KIND_HOSTILE


cdef inline bint is_unit(Entity* entity) noexcept nogil:
    return get_kind(entity.fields) in (KIND_MECH, KIND_ALLY, KIND_HOSTILE)


cdef inline bint is_alive(Entity* unit) noexcept nogil:
    """Whether it can act and be hit. One in transit between shards can do neither."""
    return unit.chunk != NULL and get_hp(unit.fields) > 0 and not unit.shown_until


cdef inline bint is_wall(Game* game, Entity* unit) noexcept nogil:
    return get_turret(unit.fields) == 0 and base_of(game, unit).fixed


cdef inline int64_t account_of(Entity* mech) noexcept nogil:
    return get_account(mech.fields)


cdef inline uint64_t army_of(Entity* unit) noexcept nogil:
    """The id of the mech that commands a unit, of a garrison's flag, or 0 for a wild one."""
    return unit.id if is_mech(unit) else <uint64_t>get_owner(unit.fields)


cdef inline bint is_garrison(Entity* unit) noexcept nogil:
    return is_hostile(unit) and get_owner(unit.fields) != 0


cdef inline Entity* flag_of(Game* game, Entity* unit) noexcept nogil:
    """A garrison's flag, if it is on loaded land. It may be a ghost."""
    return find(game.world, get_owner(unit.fields)) if is_hostile(unit) else NULL


cdef inline bint is_leashed(Entity* flag, int x, int y) noexcept nogil:
    """Whether a garrison may walk to a tile. It may go one further, as it destroys what stood there."""
    return square_distance(x - flag.x, y - flag.y) < HOLDING_RADIUS


cdef inline bint commands(Entity* mech, Entity* unit) noexcept nogil:
    return get_kind(unit.fields) == KIND_ALLY and army_of(unit) == mech.id and is_alive(unit)


cdef inline Entity* mech_of(Game* game, Entity* unit) noexcept nogil:
    """The mech that commands a unit, if it is on loaded land. It may be a ghost."""
    cdef Entity* mech = unit if is_mech(unit) else find(game.world, army_of(unit))
    return mech if mech != NULL and is_mech(mech) else NULL


cdef inline int steps_between(Entity* first, Entity* second) noexcept nogil:
    return magnitude(first.x - second.x) + magnitude(first.y - second.y)


cdef inline int steps_to(Entity* unit, GridEntry* entry) noexcept nogil:
    return magnitude(entry.x - unit.x) + magnitude(entry.y - unit.y)


cdef inline int distance_between(Entity* first, Entity* second) noexcept nogil:
    return square_distance(first.x - second.x, first.y - second.y)


cdef inline int64_t place_of(int x, int y) noexcept nogil:
    return (<int64_t>y << 16 | x) + 1


cdef inline int place_x(int64_t place) noexcept nogil:
    return (place - 1) & 0xFFFF


cdef inline int place_y(int64_t place) noexcept nogil:
    return (place - 1) >> 16 & 0xFFFF


cdef inline int vision_of(Game* game, Entity* unit) noexcept nogil:
    return max(1, base_of(game, unit).vision + effect_of(game, unit, EFFECT_VISION))


cdef inline bint has_shots(Game* game, Entity* unit) noexcept nogil:
    return get_shots(unit.fields) > 0 or effect_of(game, unit, EFFECT_FREE_SHOTS)


cdef inline Weapon turret_weapon(Game* game, Entity* unit) noexcept nogil:
    cdef Turret* turret = turret_of(game, unit)
    return Weapon(
        turret, turret.strength, turret.min_range, turret.max_range + effect_of(game, unit, EFFECT_RANGE)
    )


cdef inline Weapon weapon_of(Game* game, Entity* unit) noexcept nogil:
    """A unit that cannot shoot rams. A wall does neither, so nothing is in its range."""
    if get_turret(unit.fields) and not turret_of(game, unit).repairs and has_shots(game, unit):
        return turret_weapon(game, unit)
    if is_wall(game, unit):
        return Weapon(NULL, 0, 1, 0)
    return Weapon(NULL, game.catalog.rules.ram_strength, 1, 1)


cdef inline bint in_range(Weapon* weapon, int steps) noexcept nogil:
    return weapon.min_range <= steps <= weapon.max_range


cdef inline int64_t changed_by(int64_t value, int percent) noexcept nogil:
    return value * (100 + percent) // 100


cdef inline int level_in(Game* game, Fields* fields) noexcept nogil:
    return max(1, min(get_level(fields), game.catalog.rules.max_level))


cdef inline int64_t level_percent(Game* game, Fields* fields, int percent_per_level) noexcept nogil:
    return 100 + percent_per_level * (level_in(game, fields) - 1)


cdef inline int64_t speed_hundredths(Game* game, Entity* unit) noexcept nogil:
    cdef int64_t percent = level_percent(game, unit.fields, game.catalog.rules.speed_percent_per_level)
    return max(100, changed_by(percent * base_of(game, unit).speed, effect_of(game, unit, EFFECT_SPEED)))


cdef inline int64_t move_cost(Game* game, Entity* unit) noexcept nogil:
    """Whole milliseconds, alike for mechs and other units, so that equal speeds never skip."""
    return max(1, <int64_t>game.catalog.rules.turn_ms * 100 * 100 // speed_hundredths(game, unit))


cdef inline int64_t volley_cost(Game* game, Entity* unit) noexcept nogil:
    """What a unit saves up before it makes all of its moves at once."""
    return move_cost(game, unit) * max(1, base_of(game, unit).moves_at_once)


cdef inline bint can_move(Game* game, Entity* unit) noexcept nogil:
    cdef bint is_pinned = effect_of(game, unit, EFFECT_ROOTED) or effect_of(game, unit, EFFECT_STUN)
    return not (is_pinned or base_of(game, unit).fixed)


cdef inline Mobility mobility_of(Game* game, Entity* unit) noexcept nogil:
    cdef Base* base = base_of(game, unit)
    cdef int surfaces = base.surfaces | WATER * effect_of(game, unit, EFFECT_AMPHIBIOUS)
    return Mobility(unit, surfaces, base.climb + effect_of(game, unit, EFFECT_CLIMB), is_hostile(unit))


cdef inline bint suits(Tile* ground, Mobility mobility) noexcept nogil:
    return ground.surface & mobility.surfaces and not (ground.safe and mobility.is_hostile)


cdef inline bint can_stand(Game* game, Entity* unit, Chunk* chunk, int tile) noexcept nogil:
    return suits(&game.catalog.tiles[chunk.terrain.tiles[tile]], mobility_of(game, unit))


cdef inline bint allows_step(
    Game* game, Mobility mobility, uint8_t height, Chunk* chunk, int tile
) noexcept nogil:
    """Whether the terrain lets a unit onto a tile from a neighbour of some height."""
    cdef Tile* ground = &game.catalog.tiles[chunk.terrain.tiles[tile]]
    if magnitude(height_at(chunk, tile) - height) > mobility.climb:
        return False
    # One whose pontoons have run out can wade ashore.
    return suits(ground, mobility) or (
        ground.surface == WATER
        and mobility.unit.chunk != NULL
        and tile_under(game, mobility.unit).surface == WATER
    )


cdef inline bint can_step(Game* game, Entity* unit, uint8_t height, Chunk* chunk, int tile) noexcept nogil:
    return allows_step(game, mobility_of(game, unit), height, chunk, tile)


cdef inline bint has_passed(Game* game, int64_t until_s, int64_t span_s) noexcept nogil:
    """Whether a wait in real time is over. One that has grown, since the clock was set back, is too."""
    return not 0 < until_s - game.world.now_s <= span_s


cdef inline void send_blow(Game* game, Blow blow, uint64_t victim, int x, int y) noexcept nogil:
    blow.victim, blow.x, blow.y = victim, x, y
    put_bytes(&game.outgoing_blows, &blow, sizeof(blow))


# One way to read and change a unit, whether it stands in the field or is carried.

cdef inline UnitRef entity_ref(Entity* unit) noexcept nogil:
    return UnitRef(unit, NOBODY)


cdef inline bint is_entity(UnitRef ref) noexcept nogil:
    return ref.index == NOBODY


cdef inline Fields* fields_of(UnitRef ref) noexcept nogil:
    if is_entity(ref):
        return ref.holder.fields
    return things_of(ref.holder)[ref.index].fields


cdef inline void set_unit_field(Game* game, UnitRef ref, int field, int64_t value) noexcept nogil:
    if is_entity(ref):
        set_field(game.world, ref.holder, field, value)
    else:
        set_thing(game.world, ref.holder, ref.index, field, value)


cdef inline bint is_goods(Thing* thing) noexcept nogil:
    """Whether a thing has value, unlike the tags and shares that a hold also keeps."""
    return get_kind(thing.fields) in (KIND_UNIT, KIND_ITEM)
