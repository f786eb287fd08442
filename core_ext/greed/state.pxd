# GREED's content as C arrays, and the structs that its modules share. Header only.

from libc.stdint cimport int16_t, int64_t, uint8_t, uint32_t, uint64_t

from core_ext.buffers cimport Buffer
from core_ext.engine.limits cimport *
from core_ext.engine.schedule cimport TurnList
from core_ext.engine.state cimport Entity, EntityList, GridEntryList, Inventory, World
from core_ext.greed.limits cimport *
from core_ext.greed.wire cimport *
from core_ext.wire cimport *

cdef enum:
    NO_STEP = -1
    WATER = 4  # Its bit among the surfaces.

# These numbers are stored in messages.
cdef enum:
    BLOW_DAMAGE = 0
    BLOW_REPAIR = 1
    BLOW_ITEM = 2
    BLOW_ORDER = 3
    BLOW_DISBAND = 4
    BLOW_CHALLENGE = 5  # For a mech whose army has traded blows with another player's, on another shard.

# Of a mech towards a held flag, as `Relation` in results.py.
cdef enum:
    RELATION_ENEMY = 0
    RELATION_STRANGER = 1
    RELATION_PARTY = 2
    RELATION_CLAN = 3
    RELATION_OWNER = 4


cdef struct Tile:
    int surface  # A mask with one bit.
    int attack_percent
    int defence_percent
    bint safe
    bint wild
    int speed_percent

cdef struct Base:
    int speed
    int max_hp
    int moves_at_once
    int vision
    int surfaces
    int climb
    bint fixed
    int base_class
    int price
    uint8_t effects[EFFECTS]

cdef struct Turret:
    int strength
    int min_range
    int max_range
    int shots
    bint repairs
    bint explodes
    int price
    uint8_t effects[EFFECTS]
    int16_t percent_against[MAX_ROWS + 1]

cdef struct Item:
    int effects[EFFECTS]
    bint lasts
    int duration_ms  # 0 for one that lasts until it is replaced.
    bint harmful
    int radius
    int price

cdef struct Barrage:
    int radius  # 0 for none.
    bint is_cross
    int turns
    int pause_turns
    int damage_percent
    int drain_percent

cdef struct Phase:
    int from_percent
    int base
    int turret
    int powerup
    Barrage barrage

cdef struct Boss:
    int max_hp
    int strength_percent
    int phase_count
    Phase phases[MAX_PHASES]
    uint8_t released_in[MAX_ROWS + 1]  # By enemy, the phase from which it may deploy one.

cdef struct BossRules:
    int party_percent
    int item_damage_percent
    int return_fire_percent
    int mend_percent
    int change_powerup
    int change_ms

cdef struct Rank:
    int64_t xp
    int slots
    int deployments
    int reach
    int army_cap
    int strength_percent

cdef struct Rules:
    int turn_ms
    int queued_commands
    int ally_wake_radius
    int pursuit_ms
    int alert_steps
    int height_percent
    int flank_percent
    int support_percent
    int ram_strength
    int heal_ms
    int heal_percent
    int speed_percent_per_level
    int hp_percent_per_level
    int max_level
    int kill_xp_percent
    int unit_xp_percent
    int find_xp
    int use_xp
    int reserved_s
    int duel_turn_ms
    int duel_s
    int shield_s
    int idle_s
    int last_stand_turns
    int death_loss_min_percent
    int death_loss_max_percent
    int price_per_level

# Tiles count from 0. The other tables are indexed by an entity's field, where 0 is "none".
cdef struct Catalog:
    Rules rules
    int longest_vision
    Rank ranks[MAX_LEVEL + 1]
    Tile tiles[MAX_ROWS]
    Base bases[MAX_ROWS + 1]
    Turret turrets[MAX_ROWS + 1]
    Item items[MAX_ROWS + 1]
    BossRules boss_rules
    uint8_t boss_numbers[MAX_ROWS + 1]  # By enemy, from 1.
    Boss bosses[MAX_BOSSES]
    int trigger_effects[MAX_ROWS + 1]
    bint quest_targets[MAX_ROWS + 1]  # By enemy.


# What a unit can attack with just now.
cdef struct Weapon:
    Turret* turret  # NULL if it rams.
    int strength
    int min_range
    int max_range

# The terrain that a unit can cross just now. A search works it out once.
cdef struct Mobility:
    Entity* unit
    int surfaces
    int climb
    bint is_hostile

# A unit wherever it is: a thing in a hold, or with the index NOBODY the holder itself.
cdef struct UnitRef:
    Entity* holder
    int index


cdef struct SearchNode:
    int16_t dx
    int16_t dy
    uint8_t height
    int16_t first_step

cdef struct Search:
    uint32_t number
    uint32_t visited[SEARCH_TILES]
    SearchNode queue[SEARCH_TILES]


# What one unit does to another, which may be on another shard. It carries nothing of value.
cdef struct Blow:
    int effect
    uint64_t victim
    uint64_t attacker
    uint64_t army  # The attacker's,
    int64_t account  # and its player's.
    int64_t damage  # Or HP to restore.
    int item
    int order
    uint64_t goal
    int x  # Where the victim was last seen.
    int y

# Precedes the record of what has been deployed onto another shard's land.
cdef struct RemoteDeployment:
    int from_x
    int from_y
    int x
    int y
    size_t size


cdef struct Game:
    World* world
    Catalog catalog
    char command_kinds[MAX_VERBS][MAX_ACTIVITY_BYTES]  # By verb, the kind of its activity.
    Buffer wrecked  # Of int64_t: the accounts whose mechs were destroyed since Python last asked.
    Buffer outgoing_blows  # Of Blow: those whose victims are other shards'.
    Buffer calls  # Of Call.
    Buffer remote_deployments
    Buffer due_flags  # Of uint64_t: the held flags that the rules should look at.
    bint is_played  # Nothing more is due in this tick.
    bint is_planning  # Intents are for a turn to come, so no army counts as paused.
    Inventory moving  # Things between two places, within one call.
    Inventory blueprints
    EntityList affected
    TurnList turns
    EntityList allies
    EntityList hostiles
    GridEntryList in_reach
    GridEntryList in_sight
    Search search
    int64_t unit_moves  # That allies and hostile units have made or spent waiting. For benchmarks.
