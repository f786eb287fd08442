"""The limits of every room game. Work is in the units of `shard.budget`."""

from shard.budget import BudgetLimits

# A room's members are saved together, so the lobby is spread over this many. Stored locations depend on it.
LOBBY_ROOMS = 64
# In one match. Past it, only its own players get in.
MAX_MEMBERS = 32
# Unfinished matches that one account has created, unless a setting says otherwise.
MAX_HOSTED = 50
# Of the public matches, in a lobby.
MAX_LISTED = 30
# Of one account's finished matches. It forgets the older ones.
MAX_FINISHED = 20
# More wait for the next tick, so that commands are still confirmed promptly while many deadlines pass.
MAX_TIMERS_PER_TICK = 8
# Joining a match that does not exist leaves a key in the store for an hour. A member gets one miss a minute.
MISS_EVERY_S = 60
MISS_BURST = 10
# Enough to look round and try a turn. A guest who did more is kept after their matches have expired.
MAX_IDLE_COMMANDS = 20

# A twentieth of a shard for one player, with a burst of several heavy commands.
BUDGET = BudgetLimits(burst=200_000, each_per_ms=50, all_per_ms=500)
COMMAND_WORK = 200
# What a failed command did is unknown, and its match is decoded again.
FAILURE_WORK = 10_000
# Reading one account's listings, as each player of a match does when its listing changes.
LOBBY_WORK = 1000
