"""Every limit that both ends of a connection must agree on, each with its reason."""

# The largest frame that a client has cause to send is a name and 200 characters of chat, of 4 bytes each.
MAX_CLIENT_FRAME_BYTES = 1024
# One WebSocket message may hold a whole window of the largest commands.
MAX_WEB_MESSAGE_BYTES = 16 * 1024
# A snapshot of MAX_HANDLES entities, each with every field, fits.
MAX_SERVER_FRAME_BYTES = 1 << 20
# One tick's snapshots for thousands of players in one crowd fit.
MAX_LINK_FRAME_BYTES = 1 << 28

# The fastest player takes 20 turns a second. The burst covers resends and a stalled network.
CLIENT_FRAMES_PER_S = 40
CLIENT_FRAME_BURST = 120

# Unconfirmed commands. A snapshot repeats this many outcomes, one byte each in a 64-bit word.
COMMAND_WINDOW = 8
MAX_COMMAND_ARGUMENTS = 4
# An outcome from the first of these up takes no turn, and one from the second up is a refusal.
FIRST_FREE_OUTCOME = 32
FIRST_REFUSAL = 64

HANDSHAKE_TIMEOUT_MS = 10_000
# Either end sends a keepalive after this much silence of its own...
KEEPALIVE_MS = 15_000
# ...and gives the other up after missing three.
SILENCE_TIMEOUT_MS = 50_000

# Unsent bytes beyond which a client is cut off from the world until it has caught up.
MAX_BACKLOG_BYTES = 64 * 1024
CATCH_UP_TIMEOUT_MS = 10_000

MAX_NAME_CHARACTERS = 24
MAX_NAME_BYTES = 4 * MAX_NAME_CHARACTERS
MAX_TAG_CHARACTERS = 16
MIN_PASSWORD_CHARACTERS = 8
# The old one and the new one fit in a frame, at 4 bytes a character.
MAX_PASSWORD_CHARACTERS = 100

VIEW_RADIUS = 12
# Paced delivery: changes this close go out in their tick, and the rest waits at most this long.
URGENT_RADIUS = 2
PACE_MS = 300

# A full view holds 625 entities that block a tile, and as many that do not. A long step can name this many.
MAX_HANDLES = 4096
SHORT_STEP_HANDLES = 32

# Terrain travels in square patches. A client keeps PATCH_MEMORY by PATCH_MEMORY of them.
PATCH_SIZE = 16
PATCH_MEMORY = 8
# A tile is one byte, and so is a row of any other table of content. A key is under this many bytes.
MAX_ROWS = 255
MAX_KEY_BYTES = 32
# A run of terrain has three bits for it.
MAX_HEIGHT = 7

# In ticks. The metrics count a command's longer wait as this.
MAX_COUNTED_WAIT = 255
# Histograms of ticks and commits share their bounds, so that gateways and shards can be compared.
DURATION_BUCKETS_S = tuple(
    ms / 1000 for ms in (0.25, 0.5, 1, 2, 3, 5, 7.5, 10, 15, 25, 50, 75, 100, 200, 1000, 2500, 10_000, 60_000)
)
