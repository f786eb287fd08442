"""An arena that owns one side of a border, and holds the other as a ghost."""

from core_ext.engine.engine import ZONE_SIDE
from tests.support.arena import Arena

BORDER = ZONE_SIDE
CHUNK_OF_ZONE = {0: (7, 0), 1: (8, 0)}


def arena_at_the_border(own_zone):
    other_zone = 1 - own_zone
    arena, neighbour = (
        Arena(size=2 * BORDER, chunks=[CHUNK_OF_ZONE[zone]]) for zone in (own_zone, other_zone)
    )
    arena.core.open_zone(other_zone, 0, 0, ghost=True)
    arena.core.replay(other_zone, *neighbour.archive.zones[other_zone].journal)
    return arena
