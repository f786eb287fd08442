"""GREED's limits on the server, each with its reason. Those that clients share are in `protocol.greed`."""

from core_ext.engine.engine import ZONE_SIDE
from protocol.limits import VIEW_RADIUS

# The world, in tiles each way. A coordinate is stored in 16 bits.
MAX_WORLD_SIZE = 2**16
MIN_WORLD_SIZE = {"wild": 2 * ZONE_SIDE, "open": 16}
DEFAULT_WORLD_SIZE = 4096
# The engine refuses a chunk with a higher tile.
MAX_HEIGHT = 7

# Content
MAX_ROWS = 255  # A position in a table is sent as one byte.
MAX_DISTANCE = 100_000  # Longer than the diagonal of the largest world.
MAX_SITE_SIDE = 41  # Three of this size still fit beside a village and its roads.
MAX_SITE_RISE = 2  # The generator leaves this much height above the ground that a site stands on.
MAX_FIXED_RESIDENTS = 24  # A village has room for these and for the most scattered residents.
SWITCH_REACH = 2 * VIEW_RADIUS  # The core looks this far from a switch for its doors.
