"""Cores that own one side of a border, and hold the other as a ghost."""

from itertools import product

from core_ext.engine.engine import ZONE_SIDE
from tests.support.greed.archive import ALL_PARTS
from tests.support.greed.core_harness import CoreHarness
from tests.support.greed.items import ITEM_CONTENT, ItemHarness
from tests.support.greed.maps import Mech

BORDER = ZONE_SIDE
CHUNK_OF_ZONE = {0: (7, 0), 1: (8, 0)}


def harness_at_the_border(own_zone):
    other_zone = 1 - own_zone
    harness, neighbour = (
        CoreHarness(size=2 * BORDER, chunks=[CHUNK_OF_ZONE[zone]]) for zone in (own_zone, other_zone)
    )
    harness.core.open_zone(other_zone, 0, 0, ghost=True)
    harness.core.replay(other_zone, *neighbour.archive.zones[other_zone].journal)
    return harness


class BorderHarness:
    """Two cores, each the other's ghost, and the least that two shards do to join them."""

    def __init__(self, content=ITEM_CONTENT, ground="grass"):
        self.sides = [ItemHarness(size=2 * BORDER, chunks=(), content=content) for _ in CHUNK_OF_ZONE]

        for zone, harness in enumerate(self.sides):
            harness.ids = self.sides[0].ids
            harness.map.terrain = dict.fromkeys(product(range(BORDER - 8, BORDER + 8), range(8)), (ground, 0))
            harness.add_chunk(*CHUNK_OF_ZONE[zone])
            harness.core.open_zone(1 - zone, 0, 0, ghost=True)
            harness.core.subscribe(zone, 1 - zone, ALL_PARTS, 0)
        self.tick()

    def add(self, name, x, y, piece):
        """`x` counts from the first tile east of the border."""
        harness = self.sides[x >= 0]
        if isinstance(piece, Mech):
            account = 1 + sum(len(side.players) for side in self.sides)
            harness.core.spawn_mech(BORDER + x, y, account, name, piece.base, piece.turret, piece.credits)
            harness.ids[name] = harness.api.mech_id(account)
            harness.adopt(name, account)
        else:
            harness.add(name, BORDER + x, y, piece)

    def side_of(self, name):
        return next(harness for harness in self.sides if name in harness.players)

    def tick(self, ticks=1):
        for _ in range(ticks):
            for harness in self.sides:
                harness.tick()
            updates = [update for harness in self.sides for update in harness.core.take_ghost_updates()]
            for subscriber, zone, _, records in updates:
                self.sides[subscriber].core.replay(zone, records)
            for harness, other in (self.sides, self.sides[::-1]):
                self._hand_off(harness, other)

    def _hand_off(self, harness, other):
        for blow in harness.core.take_blows():
            other.core.apply_blow(blow)
        for _, _, place, record in harness.core.take_remote_deployments():
            assert other.core.insert_entity(*place, record)
        for account, _, place, record in harness.core.take_departures():
            assert other.core.insert_entity(*place, record, on_foot=True)
            for name in [name for name, player in harness.players.items() if player.account == account]:
                other.players[name] = harness.players.pop(name)
                other.attach(name)
