"""A gateway's fixed limits. Those that clients must know are in `protocol.limits`."""

# Connections past a limit, which may stay for the handshakes that they need to hear why.
MAX_BEING_REFUSED = 32
# Those, and the files that a gateway needs for itself: Redis, links, metrics and Python's own.
RESERVED_FILES = 64 + MAX_BEING_REFUSED
# Caps what the kernel holds for a client that has stopped reading, and so how stale its view can get.
SEND_BUFFER_BYTES = 32 * 1024
# Balancers add a few dozen bytes of their own, and a client's certificate names at most a few hundred.
MAX_PROXY_HEADER_BYTES = 4096
# For one step of a TLS handshake. A browser's first message, with its post-quantum key, is about 2 KiB.
HANDSHAKE_READ_BYTES = 4096
# For a balancer's first bytes, which follow its connection at once. A silent client goes on after this.
FIRST_BYTES_WAIT_S = 0.25
# Between two log lines about one kind of refusal.
DIAGNOSTIC_INTERVAL_S = 60

# A browser's headers are a few hundred bytes, and its cookies for a whole domain a few thousand.
MAX_REQUEST_BYTES = 16 * 1024
# On one connection. A game's whole page is about a hundred files.
MAX_REQUESTS = 500

# A login takes a few ticks whatever the load, so this many at once let thousands in each second.
MAX_CONCURRENT_LOGINS = 1024
# However late the ticks are. In a rush, each tick that is on time lets this many more in.
MIN_CONCURRENT_LOGINS = MAX_CONCURRENT_LOGINS // 8
# Some ten seconds of work. A later client is better told to come back than kept waiting.
MAX_QUEUED_HASHES = 256

# Of the sessions that have lost a link, this many more start to look for their shard at each interval.
RETRIES_AT_ONCE = 8
RETRY_INTERVAL_MS = 100

# A login or a border crossing takes a few ticks. Whoever has waited this long, and that many, is held up.
HELD_UP_AFTER_MS = 1000
HELD_UP_AFTER_TICKS = 5
# Ops asks every 5 s, and someone who glances at its page should still see a short hold-up.
HOLD_UP_SHOWN_MS = 10_000
# A shard's name stays in the metrics for this long after it last held anyone up. Ids may never come back.
HOLD_UP_KEPT_MS = 3_600_000
# Redis is asked once a second. Silent for this long, it is out of reach and not just busy.
STORE_SILENCE_MS = 4000
# Several times a lost packet's delay. The system's own limit is minutes.
DIAL_TIMEOUT_MS = 5000
# Between warnings that one shard is still out of reach.
WARNING_INTERVAL_MS = 60_000
