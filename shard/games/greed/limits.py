"""GREED's limits on the server, each with its reason. Those that clients share are in `protocol/`."""

from shard.rate_limits import Rate

# The world, in tiles each way. A coordinate is stored in 16 bits.
MAX_WORLD_SIZE = 2**16
MIN_WORLD_SIZE = 16
DEFAULT_WORLD_SIZE = 4096

# Content
MAX_DISTANCE = 100_000  # Longer than the diagonal of the largest world.
MAX_SITE_SIDE = 41  # Three of this size still fit beside a village and its roads.
MAX_SITE_RISE = 2  # The generator leaves this much height above the ground that a site stands on.
MAX_FIXED_RESIDENTS = 24  # A village has room for these and for the most scattered residents.

# A player's saved progress. Past these the oldest is forgotten, and so a chest is full again.
MAX_TELEPORTERS = 64
MAX_OPENED_CHESTS = 2048  # A default world has about half as many.
# Contracts: those in hand, and those that one player can take in a day from all boards together.
MAX_CONTRACTS = 3
MAX_CONTRACTS_PER_DAY = 12
# A guest who walked for over half a minute has a place in the world, even with nothing to show for it.
MAX_IDLE_COMMANDS = 100

# Notices and messages
MAX_PENDING_NOTICES = 32  # For a player who is here but not attached, as just after a handoff.
MAX_REMEMBERED_LINES = 2048  # Of chat, on one shard. A report quotes the last few of them.
MAX_QUOTED_LINES = 10
MAX_REPORTS_PER_WEEK = 25  # One player would need seven years to replace the 10,000 that the store keeps.
MAX_NAMED_LOSSES = 8  # The kinds of thing that a death notice names. It only counts the rest.
LEADERBOARD_ROWS = 20
HALL_OF_FAME_ROWS = 20
SCORINGS_PER_DAY = 1440  # At most, for each holding. So the points of others lag by less than a minute.
SEASON_RETRY_S = 60  # Before a shard that has failed to read the hall of fame tries again.
# With 256 villages, a world map then fits among a player's pending notices.
MAX_MAP_SQUARES = 8192
MAX_MAP_HOLDINGS = 300
INVITATION_MS = 300_000  # How long one to a party or a clan stands.
MAX_TRADE_DISTANCE = 48  # Wider than any village, and far less than the way between two.

# Invitation codes, party members' statuses, and the list of who is online
INVITATION_CODE_S = 86_400  # Time for a friend to read the message and install the game.
MAX_INVITATION_CODES = 5  # Of one player at once. They would fill a party.
MAX_NEWCOMER_LEVEL = 4  # Above it a code moves nobody.
COMPANIONS_MS = 2000
MAX_STATUS_AGE_S = 10  # Some rounds, and room for shards' clocks to differ.
MAX_PARTIES_PER_TICK = 16  # On a shard with more than this allows, each is told less often.
ONLINE_ROWS = 100
ONLINE_LIST_MS = 2000  # How often a shard may write to the list, and read it.

# The great carrier
CARRIER_LOOK_MS = 10_000  # How often each shard reads its record while it is away.
CARRIER_NEWS_MS = 30_000  # How often every player is told where it is.
CARRIER_LOST_S = 60  # One that cannot be found this long after it should have left counts as gone.

# Holdings
MAX_HOLDINGS = 20  # Of one mech, whatever the content allows. Their list is in its notes.
MAX_HOLDING_REPORTS = 12  # And so are the latest reports.
MAX_STORE_UNITS = 100  # Far more than a week's yield.
MAX_LOGGED_RAIDERS = 5  # A report names the last of them,
MAX_LOGGED_FALLEN = 24  # and of the units that fell.
MAX_RAID_PAUSE_S = 900  # A raider who stays and strikes no blow keeps the holder out for no longer.
HOLDING_REVIEW_S = 30  # While anybody is near. A change of an absent holder's party or clan takes this long.

# Well above what hands can do, and too low to flood a chat or a tick. Commands of one rate share it.
COMMAND_RATE = Rate(100, 60)
SOCIAL_RATE = Rate(1000, 6)
REPORT_RATE = Rate(30_000, 3)
EXPLORE_RATE = Rate(500, 10)
REMEMBER_RATE = Rate(1000, 10)
MAP_RATE = Rate(2000, 5)
SEASON_RATE = Rate(2000, 6)
WORLD_CHAT_RATE = Rate(10_000, 3)
# Each line goes to every player, so the whole world gets one a second, and at most this many at once.
WORLD_CHAT_BURST = 5
# Of a quest's target, for one player. Any quicker, and an idle friend would make a boss a farm.
EARLY_RESPAWN_RATE = Rate(60_000, 4)

# What is charged to a player's budget of work, besides the bytes that are saved and sent.
RULE_WORK = 100
TASK_WORK = 30
LISTENER_WORK = 3
HOLDING_WORK = 2500  # With a full garrison, and with showing the change to those nearby.
EXPLORE_WORK = 150
MAP_ZONE_WORK = 60
CLAN_WORK = 4000  # A message to each member, or reading them all.
TELEPORT_WORK = 4000  # Loading the land at the far end.
NOTES_BYTES_PER_UNIT = 64

# The operator's tools
MAX_MAP_TILES = MAX_MAP_PIXELS = 8192  # Each way. This takes minutes, and about a gigabyte.
MAX_MAP_WORKERS = 8  # Each lays out the land again.
MAX_KEY_CHARACTERS = 200  # Of `admin grant --key`: room for any id that a payment system makes.

# Of a content's hash, as an operator types it. Fewer could be a slip, or a place in the list.
MIN_HASH_DIGITS = 4
