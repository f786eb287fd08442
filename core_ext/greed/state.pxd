# GREED's content as C arrays, and its scratch space. Header only.

from libc.stdint cimport int16_t, int64_t, uint8_t, uint32_t, uint64_t

from core_ext.buffers cimport Buffer
from core_ext.engine.schedule cimport TurnList
from core_ext.engine.state cimport MAX_ROWS, EntityList, SpotList, World

cdef enum:
    # A search stays within the land that is sure to be loaded around a player.
    SEARCH_RADIUS = 32
    SEARCH_SIDE = 65
    SEARCH_TILES = 4225
    NO_STEP = -1

cdef enum:
    UNITS_CREATED
    UNITS_DESTROYED
    CREDITS_CREATED
    CREDITS_DESTROYED

cdef enum:
    EFFECT_REPAIR = 1


cdef struct Tile:
    int surface  # A mask with one bit.
    int attack_percent
    int defence_percent
    bint safe

cdef struct Base:
    int speed
    int max_hp
    int moves_at_once
    int vision
    int surfaces
    int climb

cdef struct Turret:
    int strength
    int min_range
    int max_range
    int16_t percent_against[MAX_ROWS + 1]

cdef struct Rules:
    int turn_ms
    int queued_commands
    int ally_wake_radius
    int pursuit_ms
    int height_percent
    int flank_percent
    int support_percent
    int speed_percent_per_level
    int hp_percent_per_level
    int strength_percent_per_level
    int max_level
    int death_loss_min_percent
    int death_loss_max_percent

# Tiles count from 0. The other tables are indexed by an entity's field, where 0 is "none".
cdef struct Catalog:
    Rules rules
    int longest_vision
    Tile tiles[MAX_ROWS]
    Base bases[MAX_ROWS + 1]
    Turret turrets[MAX_ROWS + 1]
    int trigger_effects[MAX_ROWS + 1]


cdef struct SearchNode:
    int16_t dx
    int16_t dy
    uint8_t height
    int16_t first_step

cdef struct Search:
    uint32_t number
    uint32_t visited[SEARCH_TILES]
    SearchNode queue[SEARCH_TILES]


cdef struct Blow:
    uint64_t victim
    uint64_t attacker
    uint64_t army  # The attacker's.
    int64_t damage
    int x  # Where the victim was last seen.
    int y


cdef struct Game:
    World* world
    Catalog catalog
    int64_t* fallen  # Accounts whose mechs were destroyed since Python last asked.
    int fallen_count
    int fallen_capacity
    Buffer blows_abroad  # Of Blow: those whose victims are other shards'.
    TurnList turns
    EntityList allies
    EntityList hostiles
    SpotList in_reach
    SpotList in_sight
    Search search
