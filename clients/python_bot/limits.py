"""The SDK's bounds on memory and work."""

# Of events, and of notices, so that a program which never reads them does not grow.
MAX_KEPT_EVENTS = 1024
# Of land that a pilot remembers. About 3 MB, and several times what the whole quest tree shows.
MAX_KNOWN_PATCHES = 8192
# In a row, so that a pilot's play moves on even if two of its skills undo each other's work.
MAX_FREE_ACTIONS = 6
# The tiles that a pilot's search expands: for a goal in view, which it does each turn, and for a far one.
MAX_NEAR_SEARCH, MAX_FAR_SEARCH = 500, 40_000
# A search ends this deep in unknown land, since the rest would be a straight line.
MAX_UNKNOWN_DEPTH = 24
# A traveller takes a goal to be shut off if so many tiles round it show no way out. No site has more.
MAX_POCKET_SEARCH = 2000
# It gives up after so many steps that bring it no nearer, which is enough to round a lake.
MAX_STEPS_ASTRAY = 300
