"""The limits that Isles' clients and shards share."""

# Unconfirmed requests that a client sends at once, of the window in `protocol.limits`.
QUEUED_COMMANDS = 6
# The content has a map layout for each number of seats.
MIN_SEATS, MAX_SEATS = 2, 8
MIN_TURN_S, MAX_TURN_S = 10, 24 * 3600
# Of one seat in one turn. The largest empire has use for about a hundred.
MAX_ORDERS = 400
# Of one seat. Computer players, who seldom merge, reach about 45.
MAX_ARMIES = 64
# At 4 bytes each, a line fits in a client's frame.
MAX_CHAT_CHARACTERS = 200
# A match keeps this many lines.
KEPT_CHAT = 100
# That one account sits in, and that have not ended.
MAX_MATCHES = 50
