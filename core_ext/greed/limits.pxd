# The limits that only GREED's core knows. Those that clients or content share are in protocol/greed/.

from core_ext.engine.limits cimport *

cdef enum:
    # A search stays within the land that is sure to be loaded around a player.
    SEARCH_RADIUS = CHUNK_SIZE
    SEARCH_SIDE = 2 * SEARCH_RADIUS + 1
    SEARCH_TILES = SEARCH_SIDE * SEARCH_SIDE
    # Attackers that a unit keeps count of. Further ones are added to an entry for their army,
    MAX_SHARES = 256
    # up to this many in all. Sharing out the XP takes the square of it.
    MAX_ARMY_SHARES = 1024
    # An ambush adds nobody where this many hostile units are in view.
    AMBUSH_CROWD = 40
    # A mech this near a flag hears of its holding, a moment before it could see any of the garrison.
    VISITOR_RADIUS = CHUNK_SIZE
