"""The limits that GREED's core, rules, content and clients share, each with its reason."""

from protocol.limits import VIEW_RADIUS

# A purse, and so any price or amount, fits a signed 32-bit number.
MAX_CREDITS = 2**31 - 1
MAX_SHOTS = 2**31 - 1
# In one mech, those inside carriers included. A finished game holds under a hundred.
MAX_CARRIED = 1000
# Carriers within carriers, below the mech.
MAX_NESTING = 4
# Lying in one chunk. Its record then stays under a megabyte.
MAX_ON_GROUND = 16_384
# The core keeps a row for each.
MAX_LEVEL = 99
# The core keeps a row for each of these too.
MAX_BOSSES = 32
MAX_PHASES = 4
# More than any unit's moves at once cost, and too little to stall a tick.
MAX_SAVED_MS = 2**20
# A switch opens its doors this far off, so a site must put them no further.
SWITCH_REACH = 2 * VIEW_RADIUS
# A trigger can be bumped through paused players, so it works from this many steps away.
USE_STEPS = 4
# A garrison stays this near its flag. A site is further than that from its zone's border, so on one shard.
HOLDING_RADIUS = 14
# With a name, and at 4 bytes a character, a line fits MAX_CLIENT_FRAME_BYTES.
MAX_CHAT_CHARACTERS = 200
# A clan's tag stands beside its members' names.
MIN_TAG_CHARACTERS, MAX_TAG_CHARACTERS = 2, 5
# Each of these lists is sent whole whenever it changes.
MAX_PARTY = 6
MAX_CLAN = 50
MAX_OFFERED = 24
MAX_IGNORED = 100
MAX_REMEMBERED_VALUES = 8
