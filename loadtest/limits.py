"""The bounds of every kind of run, each with its reason."""

# Benchmarks

# Except in `join`, no more connect while this many await their snapshot.
MAX_JOINING = 4000
# A handshake can cost a gateway several milliseconds, and the last in line must not time out.
MAX_JOINING_OVER_TLS = 1000
CROWD_SIZE = 64
# A quarter of the tiles stay free to step into.
MAX_CROWD = CROWD_SIZE**2 * 3 // 4
# At a walk's density a blocked arrival is rare, and lands a tile or two off. This allows for several.
MAX_DRIFT = 8
# A fighter chooses from a view that may be a moment old, so a few of its commands are refused.
MAX_REFUSED_SHARE = 0.05
# Many times the target, and well past the time for which a shard keeps a detached player.
MAX_RECOVERY_S = 60
# A server that makes fewer of its ticks than this has done less, so its cost reads too low.
MIN_TICK_SHARE = 0.95
# A core holds its players while it has fewer late ticks than this, and turns no slower.
MAX_LATE_SHARE = 0.01
MAX_TURN_P99_MS = 250
# The default of `max_connections`, which a benchmark leaves as it is.
MAX_CONNECTIONS = 19_000
# Each takes about a minute. From a fair first guess, two or three are enough.
MAX_SEARCH_RUNS = 5
# A load generator that is busier than this may itself be what made the turns slow.
MAX_LOAD_SHARE = 0.9

# Locust

# With the longest pause, a user still acts about twice a minute.
MAX_THINK = 3.0
# Twice the default limit of p99, so that one slow answer in a healthy run does not fail it.
MAX_STALL_MS = 2000.0
# A shard that is asked to stop hands over within this. One that dies takes longer.
MAX_PAUSED_STALL_MS = 500.0
# A longer wait is no part of a user's usual pace: it kept the user from acting.
LONG_WAIT_S = 1.0
# It bounds the samples that one stall adds.
MIN_PACE_S = 0.01
# Of a server's release, a reason or an exception, in a report.
MAX_TEXT_CHARACTERS = 300
# Different releases and exceptions in a report. The log has every exception.
MAX_LISTED = 10

# Duels

# It ends a fight in which neither side can reach or hurt the other.
MAX_DUEL_TURNS = 200
RANK_LENGTH = 7
# It bounds a squad of the cheapest unit, which has the price of two of the costliest to spend.
MAX_SQUAD = 4 * RANK_LENGTH

# Fault runs, the simulation and the fuzzer

# As many commands as GREED queues for a player, so that faults meet some that are under way.
MAX_UNCONFIRMED = 3
# Up to here new mechs both win and lose fights. Farther out they only die.
MAX_ENEMY_LEVEL = 8
# A script is made to fail at one of its first commands. Few commits have more.
MAX_SCRIPT_COMMANDS = 30
# A rule that fails halfway does so as one of its first few functions returns.
MAX_RETURNS = 12
# A larger file is no saved finding.
MAX_TAPE_BYTES = 64 << 20
