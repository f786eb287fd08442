# The structs that the engine's modules share.

from libc.stdint cimport int32_t, int64_t, uint8_t, uint16_t, uint32_t, uint64_t
from libc.string cimport memcpy

from core_ext.buffers cimport Buffer
from core_ext.engine.limits cimport *
from core_ext.packed_fields cimport Fields
from core_ext.wire cimport *

cdef enum:
    NOBODY = -1
    INVENTORY_EDITS_BIT = 61  # These three stand in a mask of fields.
    INVENTORY_BIT = 62
    NOTES_BIT = 63


cdef struct IdSlot:
    uint64_t key
    void* value

cdef struct IdMap:
    IdSlot* slots
    size_t capacity
    size_t count


# An entity in the spatial index: what a scan needs, packed by chunk so that it reads few cache lines.
cdef struct GridEntry:
    uint16_t x
    uint16_t y
    int32_t slot
    uint32_t updated_at  # The last change that a viewer would see.
    int32_t viewer

# What a frame needs to know of an entity that the client has a handle for, by slot.
cdef struct ViewCache:
    uint16_t x
    uint16_t y
    uint32_t updated_at  # As in its grid entry, or when it left the land.
    uint32_t changed_at  # The same, but not counting moves. 0 if the slot has nothing to show.
    uint32_t frame  # The last that found a handle for it.

# When a client was last sent its view, and from where.
cdef struct LastSentView:
    uint32_t tick
    int x
    int y

cdef struct GridEntryList:
    GridEntry** items
    int count
    int capacity


cdef struct Terrain:
    uint64_t blocked[CHUNK_TILES >> 6]  # A bit for each tile.
    uint8_t tiles[CHUNK_TILES]
    uint8_t heights[CHUNK_TILES >> 1]  # Two to a byte.

# What a scan reads comes first, in one cache line. With its entries, a zone's row of chunks is 4 kB.
cdef struct Chunk:
    GridEntry* entries  # By kind, highest first, so that the kinds that move most disturb the fewest others.
    Zone* zone
    Terrain* terrain
    int32_t starts[MAX_KINDS]  # Where each kind's entries start. They end where the next lower kind's start.
    int entry_count
    uint32_t kinds  # A bit for each kind present, so that a scan can skip the chunk.
    uint16_t x
    uint16_t y
    int entry_capacity
    int players  # Ghosts do not count.
    bint idle
    # The game's timers here need no check in this span of real time. It ends when one of `timer_kinds` goes.
    int64_t timers_checked_s
    int64_t next_timer_s
    GridEntry inline_entries[INLINE_ENTRIES]  # Where `entries` points, until they outgrow it.


# Another shard's copy of some of a zone's chunks. Both masks are of parts.
cdef struct Subscription:
    uint64_t subscriber
    uint64_t parts
    uint64_t missing  # Their changes are left out until they have been sent whole.
    Buffer records

cdef struct Zone:
    Chunk chunks[ZONE_CHUNKS]  # In place, so that finding one waits for no memory. Those not loaded are zero.
    uint64_t loaded
    uint64_t deferred  # The chunks that have never been made, and will be once a player comes close.
    uint64_t timed  # The chunks in which a timer may be running. The game takes out those that have none.
    World* world
    int index
    bint ghost  # A read-only copy of part of another shard's zone.
    uint64_t ids_issued
    uint64_t changed  # The chunks that `journal` speaks of.
    uint64_t unsaved  # The chunks that have changed since the checkpoint.
    Buffer journal
    uint64_t subscribed  # The chunks of all its subscriptions.
    Subscription* subscriptions
    int subscription_count
    int subscription_capacity


# Instants of the shard's own time, which mean nothing to another process and are not saved.
cdef struct LocalTime:
    int64_t turn_start
    int64_t turn_end
    int64_t ready_at  # The next turn may be held back until after this one's end.
    int owed_turns  # Taken on another shard, and not yet given to this one's entities.
    int64_t given_at
    int64_t given_until
    int64_t scratch[4]  # For the game's own use.
    int64_t gained  # In this round, and not yet spent.


# What an entity carries is a list of trees, each thing followed by those inside it, one level deeper.
cdef struct Thing:
    uint64_t id
    Fields fields[THING_FIELD_BYTES]
    int32_t depth
    uint32_t changed_at
    int32_t old_index  # Where the last tick left it.

cdef struct Inventory:
    Thing* things
    int count
    int capacity


# What is read most comes first. It fills whole cache lines, and a large world has 200,000.
cdef struct Entity:
    uint64_t id
    Chunk* chunk  # NULL once removed.
    int32_t slot
    int32_t x
    int32_t y
    int32_t entry
    int32_t viewer
    # A ghost that has left its zone is shown until this tick, or until it turns up again. Otherwise 0.
    uint32_t shown_until
    uint32_t created_at
    uint8_t dirty
    uint8_t ghost
    uint8_t was_ghost
    uint8_t blocks  # Its tile is blocked on its account.
    Fields fields[ENTITY_FIELD_BYTES]
    LocalTime time
    Inventory inventory  # Read its things through `packing`.
    uint8_t* packed_things
    # Where the last tick left it, and what has changed since.
    Chunk* old_chunk
    uint16_t old_x
    uint16_t old_y
    uint32_t inventory_changed_at
    uint64_t changed
    uint64_t unsent  # The fields that have changed since its own player's last frame.
    uint32_t changed_at[MAX_PUBLIC_FIELDS]
    bint departing  # In this tick.
    int32_t destination_x  # Where it is going, if it left from this shard.
    int32_t destination_y
    char* name
    Buffer notes  # Saved with it, and opaque to the core.

cdef struct EntityList:
    Entity** items
    int count
    int capacity


cdef struct KeyTable:
    int count
    uint8_t sizes[MAX_ROWS]
    uint8_t rows[KEY_SLOTS]  # By the hash of a key. They count from 1.
    char keys[MAX_ROWS][MAX_KEY_BYTES]

cdef struct Shape:
    bint is_known
    int argument_count
    bint has_text
    bint is_free  # It takes no turn.
    bint is_scripted  # The game's rules in Python play it.
    uint64_t largest[MAX_COMMAND_ARGUMENTS]

cdef struct FieldPlace:
    uint64_t mask
    int offset
    int stamp  # Of a public field: its index in an entity's `changed_at`.

# All that the engine knows of a game's entities.
cdef struct Schema:
    uint64_t known_fields
    uint64_t public_fields
    uint64_t own_fields  # What a player is told of their own entity, the public fields included.
    uint32_t known_kinds
    uint32_t shown_kinds
    uint32_t blocking_kinds
    uint32_t player_kinds
    uint32_t timer_kinds
    uint64_t timer_fields  # Setting one may start a timer.
    FieldPlace places[MAX_FIELDS]
    int64_t largest[MAX_FIELDS]  # Of each field. A stored value above it is corrupt.
    KeyTable* tables[MAX_FIELDS]
    KeyTable* tiles
    Shape shapes[MAX_VERBS]


cdef struct Command:
    uint64_t number
    uint64_t verb
    uint64_t arguments[MAX_COMMAND_ARGUMENTS]
    uint8_t* text
    uint16_t text_size
    uint8_t overflowed
    uint8_t is_free
    uint8_t is_pending  # The game's rules in Python have yet to finish it.
    uint16_t arrived_at  # The low bits of a tick.

# What a client was last sent under one handle. Each frame reads all its baselines, so they are small.
cdef struct Baseline:
    int32_t slot  # NOBODY once another entity has taken it.
    uint16_t x
    uint16_t y
    uint32_t left_at  # A tick, or 0 while it is in view.

cdef struct HandleTarget:
    uint64_t id
    uint32_t sent_at  # The last frame that had it in view, once it has left.

cdef struct Event:
    uint64_t source
    uint64_t target
    int64_t amount
    uint8_t kind

# A tick finds most viewers out of the cache, so what it needs of them comes first.
cdef struct Viewer:
    Entity* entity  # NULL while this viewer is unused.
    Baseline* baselines  # These two are by handle.
    HandleTarget* targets
    int handle_count
    int in_view
    LastSentView sent
    int event_count
    uint32_t complete_patch  # The patch around which it has all the terrain.
    uint32_t inventory_sent_at
    int link
    uint64_t route
    int32_t index
    int command_count
    Buffer results
    bint has_snapshot
    uint8_t has_commands
    uint8_t is_throttled  # Its commands wait until the player's budget of work allows more.
    int handle_capacity
    Command commands[COMMAND_WINDOW]
    uint64_t attachment
    Buffer sent_ids  # The ids in the inventory, as the client has them.
    Event* events
    int event_capacity
    uint32_t patches[PATCH_MEMORY][PATCH_MEMORY]

# When a viewer is owed a frame. These are packed apart from the viewers, since every change reads several.
cdef struct FrameDeadline:
    uint32_t due_at  # A tick while it is in `waiting`, or else 0.
    uint16_t pace_ticks

cdef struct ViewerList:
    Viewer** items
    int count
    int capacity

cdef struct Outbox:
    Buffer results
    Buffer others

# For metrics only. All but the chunks are since they were last taken.
cdef struct Stats:
    uint32_t outcomes[OUTCOMES]
    uint32_t waits[MAX_COUNTED_WAIT + 1]
    uint32_t crossings
    int chunks[2]  # Owned, and ghosts.


# Memory for zones, terrain and pages of entities, which a tick visits at random.
cdef struct Pool:
    Buffer blocks  # Of pointers.
    uint8_t* next
    size_t left
    Buffer spare_terrain  # Of pointers.
    Buffer spare_zones  # Of pointers.


# An entity as a savepoint found it. Its inventory and notes are empty unless `has_contents`.
cdef struct UndoEntity:
    Entity* entity
    Entity before
    bint is_new
    bint has_contents

cdef struct UndoSize:
    size_t* where
    size_t size

cdef struct UndoOutput:
    Viewer* viewer
    size_t results_size
    int event_count

cdef struct UndoLog:
    bint is_open
    Buffer entities  # Of UndoEntity.
    Buffer sizes  # Of UndoSize.
    Buffer outputs  # Of UndoOutput.
    Buffer new_chunks  # Of pointers.
    int64_t ledger[MAX_LEDGER_LINES]

# Work that must not be done. A subject or a detail of 0 stands for any.
cdef struct Suspension:
    uint64_t subject
    uint64_t detail
    char kind[MAX_ACTIVITY_BYTES]


cdef struct World:
    Schema schema
    int size
    uint64_t seed
    int tick_ms
    uint32_t tick  # The one being prepared. Changes are stamped with it.
    int64_t now_s  # Real time, which is an input like any other.
    int64_t ledger[MAX_LEDGER_LINES]
    Buffer suspensions  # Of Suspension.
    UndoLog undo

    Zone** zones
    Buffer own_zones  # Of uint16_t.
    Buffer changed_zones  # Of uint16_t.
    Buffer chunk_requests  # Of pairs of uint16_t: the middle chunk of nine.
    Buffer due_chunks  # Of pairs of uint16_t: the zones and parts that are deferred no longer.
    Buffer lingering  # Of ids.
    Buffer owing  # Of ids.
    Buffer large_records  # Of pairs of int64_t: the account that is behind one, and its size.

    Pool pool
    Entity** pages
    int page_count
    int page_capacity
    EntityList unused
    EntityList dirty
    EntityList unpacked  # In this tick.
    IdMap shared_runs  # Of packed blueprints, by their hash.
    size_t shared_bytes
    IdMap by_id
    IdMap by_account  # Without ghosts.

    ViewerList viewers
    ViewerList unused_viewers
    FrameDeadline* deadlines  # By viewer.
    int deadline_capacity
    Buffer waiting  # Of viewers' int32_t indexes.
    ViewerList due
    ViewerList with_commands
    IdMap by_route
    Outbox outboxes[MAX_LINKS]

    # Scratch space, valid within one call.
    GridEntryList nearby
    Buffer frame
    Buffer edits
    Buffer packing
    Inventory read_inventory
    Inventory peeked

    ViewCache* view_cache
    int view_cache_capacity
    uint32_t frame_number

    Stats stats


cdef extern from *:
    """
    /* Without the asm, GCC finds that a function which only prefetches has no effect, and drops it. */
    #define PREFETCH(address) do { __builtin_prefetch(address); __asm__ volatile(""); } while (0)
    """
    void prefetch "PREFETCH"(const void* address) noexcept nogil


cdef inline uint64_t bit(int number) noexcept nogil:
    return <uint64_t>1 << number


cdef inline int tile_index(int x, int y) noexcept nogil:
    return (y & (CHUNK_SIZE - 1)) << CHUNK_SHIFT | (x & (CHUNK_SIZE - 1))


cdef inline int height_at(Chunk* chunk, int tile) noexcept nogil:
    return chunk.terrain.heights[tile >> 1] >> 4 * (tile & 1) & 0xF


cdef inline void fill_terrain(Chunk* chunk, const uint8_t* tiles, const uint8_t* heights) noexcept nogil:
    cdef int pair
    memcpy(chunk.terrain.tiles, tiles, CHUNK_TILES)
    for pair in range(CHUNK_TILES >> 1):
        chunk.terrain.heights[pair] = heights[2 * pair] | heights[2 * pair + 1] << 4


cdef inline bint is_blocked(Chunk* chunk, int tile) noexcept nogil:
    return chunk.terrain.blocked[tile >> 6] >> (tile & 63) & 1


cdef inline int zone_index(int chunk_x, int chunk_y) noexcept nogil:
    return (chunk_y >> ZONE_SHIFT) * ZONES_ACROSS + (chunk_x >> ZONE_SHIFT)


cdef inline int part_index(int chunk_x, int chunk_y) noexcept nogil:
    return (chunk_y & 7) << ZONE_SHIFT | (chunk_x & 7)


cdef inline bint in_bounds(World* world, int64_t x, int64_t y) noexcept nogil:
    return 0 <= x < world.size and 0 <= y < world.size


cdef inline Chunk* chunk_in(Zone* zone, int part) noexcept nogil:
    """NULL if it is not loaded."""
    return zone.chunks + part if zone.loaded >> part & 1 else NULL


cdef inline uint64_t part_bit(Chunk* chunk) noexcept nogil:
    return bit(chunk - chunk.zone.chunks)


cdef inline Chunk* chunk_at(World* world, int x, int y) noexcept nogil:
    """The chunk that holds a tile, or NULL if it is outside the world or not loaded."""
    if not in_bounds(world, x, y):
        return NULL
    cdef Zone* zone = world.zones[zone_index(x >> CHUNK_SHIFT, y >> CHUNK_SHIFT)]
    return chunk_in(zone, part_index(x >> CHUNK_SHIFT, y >> CHUNK_SHIFT)) if zone != NULL else NULL


cdef inline Entity* entity_in(World* world, int slot) noexcept nogil:
    return world.pages[slot >> PAGE_SHIFT] + (slot & (PAGE_ENTITIES - 1))


cdef inline ViewCache* view_cache_of(World* world, int slot) noexcept nogil:
    """NOBODY has one too, which stays empty."""
    return world.view_cache + 1 + slot


cdef inline bint is_within(int x, int y, int middle_x, int middle_y, uint32_t radius) noexcept nogil:
    return max(<uint32_t>(x - middle_x) + radius, <uint32_t>(y - middle_y) + radius) <= 2 * radius


cdef inline int end_of_kind(Chunk* chunk, int kind) noexcept nogil:
    return chunk.starts[kind - 1] if kind else chunk.entry_count


cdef inline int count_of_kind(Chunk* chunk, int kind) noexcept nogil:
    return end_of_kind(chunk, kind) - chunk.starts[kind]


cdef inline void prefetch_bytes(const void* start, size_t size) noexcept nogil:
    cdef size_t line = <size_t>start & -CACHE_LINE_BYTES, end = <size_t>start + size
    while line < end:
        prefetch(<char*>line)
        line += CACHE_LINE_BYTES


cdef inline void prefetch_entity(Entity* entity) noexcept nogil:
    """Waiting for memory is most of a tick."""
    cdef size_t line
    for line in range(sizeof(Entity) // CACHE_LINE_BYTES):
        prefetch(<char*>entity + line * CACHE_LINE_BYTES)


cdef inline int step_x(int direction) noexcept nogil:
    return (direction == 1) - (direction == 3)


cdef inline int step_y(int direction) noexcept nogil:
    return (direction == 2) - (direction == 0)


cdef inline int magnitude(int value) noexcept nogil:
    return value if value >= 0 else -value


cdef inline int square_distance(int dx, int dy) noexcept nogil:
    return max(magnitude(dx), magnitude(dy))


cdef inline uint64_t hash_bytes(const uint8_t* data, size_t size) noexcept nogil:
    """FNV-1a."""
    cdef uint64_t hashed = 0xCBF29CE484222325ULL
    cdef size_t index
    for index in range(size):
        hashed = (hashed ^ data[index]) * 0x100000001B3ULL
    return hashed


cdef inline uint64_t mix(uint64_t value) noexcept nogil:
    """Scramble 64 bits, with the constants of SplitMix64."""
    value = (value ^ value >> 30) * 0xBF58476D1CE4E5B9ULL
    value = (value ^ value >> 27) * 0x94D049BB133111EBULL
    return value ^ value >> 31
