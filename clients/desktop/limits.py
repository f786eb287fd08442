"""The desktop client's bounds."""

# Of the options and of the tokens, so that a wrong file is refused and not read whole.
MAX_FILE_BYTES = 1 << 20
# For one of those files while another program has it open. The window stands still meanwhile.
MAX_FILE_WAIT_S = 1.0
# Far past the server's rule, yet it fits in a frame beside a password.
MAX_TYPED_NAME = 100
# Of animation in one frame, so that a stall skips none.
MAX_FRAME_STEP_S = 0.1
# A longer move is a teleport, and is not animated.
MAX_GLIDE_TILES = 10
# These keep the frame rate up in a large battle. The oldest go first.
MAX_SPARKS = 100
MAX_TALLIES = 48
MAX_VOLLEYS = 32
MAX_CAPTIONS = 30
# The oldest is dropped: the log has said it too.
MAX_WAITING_BANNERS = 4
# Of the land kept for the map.
MAX_REMEMBERED_PATCHES = 16_384
# In one draw call: the size of the shared index buffer.
MAX_QUADS = 1 << 15
# Rows of the inspector, so that it fits the smallest window.
MAX_FORECASTS = 7
