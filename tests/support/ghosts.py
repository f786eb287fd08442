"""Arenas that own one side of a border, and hold the other as a ghost."""

from itertools import product

from core_ext.engine.engine import ZONE_SIDE
from tests.support.arena import Arena
from tests.support.armoury import ARMOURY, Skirmish
from tests.support.maps import Mech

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


class Border:
    """Two cores, each the other's ghost, and the least that two shards do to join them."""

    def __init__(self, content=ARMOURY, ground="grass"):
        self.sides = [Skirmish(size=2 * BORDER, chunks=(), content=content) for _ in CHUNK_OF_ZONE]

        for zone, arena in enumerate(self.sides):
            arena.ids = self.sides[0].ids
            arena.map.terrain = dict.fromkeys(product(range(BORDER - 8, BORDER + 8), range(8)), (ground, 0))
            arena.add_land(*CHUNK_OF_ZONE[zone])
            arena.core.open_zone(1 - zone, 0, 0, ghost=True)
        self.tick()

    def add(self, name, x, y, piece):
        """`x` counts from the first tile east of the border."""
        arena = self.sides[x >= 0]
        if isinstance(piece, Mech):
            account = 1 + sum(len(side.players) for side in self.sides)
            arena.core.spawn_mech(BORDER + x, y, account, name, piece.base, piece.turret, piece.credits)
            arena.ids[name] = arena.dealings.mech_id(account)
            arena.adopt(name, account)
        else:
            arena.add(name, BORDER + x, y, piece)

    def side_of(self, name):
        return next(arena for arena in self.sides if name in arena.players)

    def tick(self, ticks=1):
        for _ in range(ticks):
            for arena in self.sides:
                arena.tick()
            for zone, arena in enumerate(self.sides):
                for *_, records in arena.journals:
                    self.sides[1 - zone].core.replay(zone, records)
            for arena, other in (self.sides, self.sides[::-1]):
                self._hand_over(arena, other)

    def _hand_over(self, arena, other):
        for blow in arena.core.take_blows():
            other.core.land_blow(blow)
        for _, place, record in arena.core.take_shipments():
            assert other.core.put_in(*place, record)
        for account, _, place, record in arena.core.take_departures():
            assert other.core.put_in(*place, record, on_foot=True)
            for name in [name for name, player in arena.players.items() if player.account == account]:
                other.players[name] = arena.players.pop(name)
                other.attach(name)
