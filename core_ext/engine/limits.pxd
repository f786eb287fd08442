# The engine's sizes and limits. Those that clients or content share come from protocol/limits.py.

cdef enum:
    CHUNK_SHIFT = 5
    CHUNK_SIZE = 1 << CHUNK_SHIFT
    CHUNK_TILES = CHUNK_SIZE * CHUNK_SIZE
    ZONE_SHIFT = 3  # In chunks. A zone's 64 chunks fit one mask.
    ZONE_CHUNKS = 1 << 2 * ZONE_SHIFT
    ZONES_ACROSS = 1 << 16 - CHUNK_SHIFT - ZONE_SHIFT  # Coordinates fit 16 bits.
    ZONE_BITS = 2 * (16 - CHUNK_SHIFT - ZONE_SHIFT)  # The low bits of an id name the zone that issued it.
    PAGE_SHIFT = 10
    PAGE_ENTITIES = 1 << PAGE_SHIFT
    CACHE_LINE_BYTES = 64
    INLINE_ENTRIES = 26  # They fill a chunk to 512 bytes. Generated land has about 10 entities in one.
    # A loop over entities prefetches for this many at once, so that their waits for memory overlap.
    PREFETCH_BATCH = 32
    MAX_INSERTION_SORT = 32  # For fewer, the calls that qsort makes cost more than it saves.

    # The lengths of the arrays that a game's definitions go into.
    MAX_FIELDS = 48  # This can grow up to INVENTORY_EDITS_BIT without a new format.
    THING_FIELDS = 32  # Few, since an inventory may have a thousand things.
    # The room that fields take in memory. A game that needs more is told so when it starts.
    THING_FIELD_BYTES = 124
    ENTITY_FIELD_BYTES = 192
    MAX_PUBLIC_FIELDS = 21  # Each has a stamp in every entity.
    MAX_VERBS = 128
    MAX_KINDS = 8  # Of those that stand on the land. Where each starts must fit a chunk's first cache line.
    MAX_LEDGER_LINES = 16
    MAX_ACTIVITY_BYTES = 48  # Of an activity's kind.
    KEY_SLOTS = 512  # In the hash table of one table's keys, which is then at most half full.
    OUTCOMES = 256  # One is a byte.

    # Packed blueprints that inventories share are never freed. Beyond this, each inventory has its own.
    MAX_SHARED_BYTES = 0x400000

    # For one viewer between two frames, so that a stalled client costs little. More are dropped.
    MAX_PENDING_EVENTS = 256
    MAX_PENDING_BYTES = 0x40000  # Of notices.
    # Notices are rare, so the memory that they took is freed.
    KEPT_RESULT_BYTES = 128

    # New land is made when a player is this close: twice as far as they see.
    GENERATING_RADIUS = 24

    # How long an entity in transit is still shown where it was. It covers its receiver's failover.
    TRANSIT_MS = 5000
    MAX_OWED_TURNS = 2  # More could only pile up in a stall, and would then be paid late for ever.
    # A player is charged for a record above this: about one entity with forty things, written whole.
    LARGE_RECORD_BYTES = 2048
