"""The fixed limits of any shard, each with its reason. `shard.context.Timing` has those that are settings."""

# The tick

# Deadlines that are counted in ticks, such as the grace time, would be too coarse beyond this.
MAX_TICK_MS = 1000
# A wait this long for Redis is a pause, which players are told of, and again each time this has passed.
PAUSE_NOTICE_MS = 500
# A drained shard goes on this long, so that gateways hear where their players went before the link ends.
LINGER_TICKS = 2
# Background work waits for this share of a tick, since gateways on the same core are sending its frames.
BACKGROUND_DELAY = 0.25
# A shard with no time to spare still gives it this share of a tick, or its explorers would starve.
MIN_BACKGROUND_SHARE = 0.1
# A lone shard that has had nothing to do for this many ticks reads its input only in every few.
QUIET_AFTER_TICKS = 10
QUIET_POLL_TICKS = 4

# Players

# How long a gateway may wait here for a player who is on the way, before it looks again.
ATTACH_TIMEOUT_MS = 3000
# The store is asked where this many of the awaited players are, each tick.
MAX_EXPECTED = 256
# Each costs a snapshot and its notices, so a rush of logins would make the tick late for those who play.
MAX_ATTACHES_PER_TICK = 256
# A player message queues behind its player's own arrival, so only one for a lost player goes this far.
MAX_HOPS = 100
# A logout whose rule has failed is tried again after this many.
LOGOUT_RETRY_TICKS = 50

# Zones

# Shards may disagree on who should take a zone, or pick a dead one. After this many ticks, anyone does.
CLAIM_DELAY_TICKS = 2
# A zone that the game has failed to open is tried again after this many.
REOPENING_TICKS = 100
# Zones whose parts are being read at once, so that ticks and heartbeats go on during a recovery.
MAX_OPENING_ZONES = 8
# A journal that was read for a recovery is kept this long, since the zones that share it come together.
JOURNAL_CACHE_TICKS = 20
# Between two looks at whether a zone's land is idle.
EVICTION_MS = 10_000
# No zone is checkpointed before this share of `Timing.checkpoint_ms`, however cheap that would be.
EARLIEST_CHECKPOINT = 1 / 6
# However short a tick is. It is well under the length at which an alert fires.
MAX_JOURNAL_TICKS = 2000
# In a tick, for zones that are overdue, or whose journal Redis has lost.
URGENT_CHECKPOINTS = 8
# A subscription is repeated after this many ticks, until its chunks have come. An answer takes two.
RESUBSCRIBE_TICKS = 3
# How often the need of a player who stays near a border is repeated. Eviction takes at least twice this.
RENEW_MS = 4000
# Longer than a failover. After it, land that another shard has not sent is shown as solid.
GHOST_TIMEOUT_MS = 10_000
# In one round of placement, since each costs a checkpoint and a short pause for its players.
MAX_TRANSFERS = 8

# Failures and content

# A player can repeat a broken command ten times a second, and each traceback takes a millisecond to write.
TRACEBACK_EVERY_MS = 10_000
# A reason is stored with what is quarantined, and may quote damaged data.
MAX_REASON_CHARACTERS = 200
# Of one content file, which is parsed whole and stored in the world.
MAX_FILE_BYTES = 1 << 20

# The admin log is in every backup. These keep it to a few megabytes.
MAX_LOG_ENTRIES = 10_000
MAX_DETAIL_CHARACTERS = 500
