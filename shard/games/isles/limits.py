"""The limits that only Isles' shards know. Those of the wire are in `protocol.isles.limits`."""

from protocol.isles.limits import MAX_ARMIES
from shard.rate_limits import Rate

# Each is well above what hands can do.
RATES = {"say": Rate(1000, 6), "host": Rate(5000, 10), "open": Rate(500, 20)}
DEFAULT_RATE = Rate(100, 100)

# A computer plays for a person who has missed this many turns.
STAND_IN_AFTER_TURNS = 3
# Once everyone has missed this many, the match waits for one of them, and for so long.
PAUSE_AFTER_TURNS = 20
PAUSE_S = 7 * 86_400

# Of a tile, a castle and an army. Content is validated against them, and play never passes them.
MAX_HEIGHT, MAX_LEVEL, MAX_INITIATIVE = 5, 5, 10

# About 25 KB of them. A longer plan leaves out those that cannot be given just now.
MAX_OFFERS = 190
# Offers of powers against enemies, shared among the armies that have one. Other targets can still be ordered.
MAX_TARGET_OFFERS = 8 * MAX_ARMIES
# For the forecasts of one plan. It takes dozens of armies that could each beat dozens to get past it.
MAX_FORECAST_DUELS = 2000
