"""The store's limits, each with its reason. A script writes one as `limits.NAME`.

A script stops every shard's commits while it runs, so each does a bounded amount of work.
"""

# Read from one inbox. The rest wait for the next tick.
MAX_MESSAGES_PER_TICK = 256
# Only the zones of the earliest alarms are opened, so a backlog of them takes no memory.
MAX_ALARMS_PER_TICK = 32
# Claims that have been posted as due, and not yet saved or dropped. A shard loads the land of each.
MAX_WOKEN_CLAIMS = 16
# In one tick of one shard. Each costs its zone's shard some milliseconds, and a season's end makes all due.
WAKING_BATCH = 1
# One that is still neither is posted again, unless its zone has this many messages waiting.
CLAIM_RETRY_S = 30
MAX_BACKLOG_FOR_CLAIMS = 64
# Claims whose points one script adds up.
SCORING_BATCH = 100
# The hall of fame forgets older seasons: ten years of weekly ones.
MAX_PAST_SEASONS = 520
# Entries of a journal that one script reads. A full shard's are about 200 kB each.
JOURNAL_PAGE = 16
# A feed keeps this many, so that a reader who is a few seconds behind sees no gap.
FEED_ITEMS = 512
# Every shard reads the whole list in each tick.
MAX_CRASHES = 256
# A zone with nothing in it remembers its release this long, which outlasts any stray claim.
EMPTY_ZONE_MS = 3_600_000
# For this long, rebalancing does not undo an operator's move.
PIN_MS = 600_000
# Zones or listings that one script counts.
CENSUS_PAGE = 200
# Versions of a game's content that a reload has replaced. Each is compressed, and typically tens of kB.
MAX_REPLACED_CONTENTS = 20

# One for each device. A further one displaces the one that has gone unused for longest.
MAX_TOKENS = 10
# The latest that an account has logged in from. Strangers' wrong passwords do not lock these out.
MAX_ADDRESSES = 5
# For an account whose address has used up its logins.
SPARE_RESUMES_PER_MINUTE = 10
# Changes of password and revocations. Each costs a hash, or work for every gateway.
ACCOUNT_REQUESTS_PER_MINUTE = 10
# A gateway that falls further behind checks all of its logins.
MAX_EVICTIONS = 4096
# A player whom shards have failed to attach this often is taken to be among what is quarantined.
MAX_ATTACH_MISSES = 6
# Of one account's map: all of a default world. A zone has at most 256 squares, so a map is under 200 kB.
MAX_MAP_ZONES = 256
MAP_SQUARE_BYTES = 3
# Players write them, so the oldest must go.
MAX_REPORTS = 10_000

# For how long a command that failed can be repeated safely, and an idempotency key is remembered.
OPEN_ACTION_MS = 30 * 86_400_000
# Far longer than a command goes on repeating an admin action whose reply was lost.
CLOSED_ACTION_MS = 600_000
# A receipt lasts this long if its action is not open.
RECEIPT_MS = 60_000
# A command that has not polled its action for this long has died.
WAITER_MS = 4000
# The newest messages of an inbox, in which a withdrawal looks for its action.
MAX_SEARCHED_MESSAGES = 1000

# Accounts that one script locates, or reads the groups of.
ACCOUNT_BATCH = 100
# Members of the groups that one script reads.
MEMBER_BATCH = 250
# A player's status is kept this long. Its readers go by its own time, so this only clears it away.
STATUS_MS = 600_000
# Accounts in one script, and records that wait in an entry zone, which one tick must be able to read.
DELETION_BATCH = min(200, MAX_MESSAGES_PER_TICK)
# Smaller, since a shard has to open the zone of each.
LISTING_BATCH = DELETION_BATCH // 8
# Of the records that one sweep reads, since it does so between two ticks.
MAX_SWEEP_BYTES = 32 * 1024
# A gap between sweeps that counts as downtime, and how seldom an idle world writes the time down.
MIN_DOWNTIME_S = 86_400
SWEPT_PRECISION_S = 3600
# How often a shard says again what its terms of expiry are.
RELIST_S = 600

# Requests that share a round trip, and with it one sync of Redis's log.
MAX_PIPELINED = 512
# Damaged keys that one call of a command gets past.
MAX_DAMAGE_RETRIES = 20
# Redis's own limit on a value, and far above anything that a world stores.
MAX_PIECE_BYTES = 512 << 20
# What one script of a snapshot reads: it stops after the key at which it reaches either.
SNAPSHOT_ITEMS = 2000
SNAPSHOT_BYTES = 1 << 20
# A key with more members is read in pages of about this many, and then only its changed members are.
SNAPSHOT_PAGE = 256
# A snapshot that has not renewed its lease for this long has died, and scripts stop logging for it.
SNAPSHOT_LEASE_MS = 30_000
# A restore writes each piece of a backup by one command.
MAX_PIECE_ITEMS = 256
