"""A small sound world, committed straight to a Redis, for tests to damage."""

import functools
import secrets

from core_ext.engine.engine import CHUNK_SIDE, MAX_ZONES_ACROSS
from core_ext.greed.core import GreedCore
from protocol.greed import NAME, Kind
from shard.games.greed.content import load_content
from shard.games.greed.content.loader import load_files
from shard.games.greed.tools.audit import audit
from shard.games.greed.worldgen.world_plan import WorldPlan
from shard.grid import recovery
from shard.grid.messages import Arrive
from shard.grid.zone_ids import index_of, part_of, zone_at
from store.client.connections import BlockingConnection
from store.keys import KEY_PREFIX
from store.world import identity, ownership
from store.world.commits import Changes, Checkpoint, Location, Message, commit
from store.world.content import ContentVersion, open_content
from store.world.reader import WorldReader
from tests.support.greed.records import whole_record

PLAN = WorldPlan(seed=1, terrain="open", size=512)
WEST, EAST = "0,0", "1,0"
IDS_ISSUED = 100
CREDITS = 10

content = functools.cache(load_content)


def key(name):
    return f"{KEY_PREFIX}game:{NAME}:{name}"


def entity_id(number):
    """Of the western zone's issue."""
    return number * MAX_ZONES_ACROSS**2


def unit(number, x, y, *, account=0, credits=CREDITS):
    """The record of a hostile, or with an account, of a mech."""
    kind = Kind.MECH if account else Kind.HOSTILE
    return whole_record(entity_id(number), at=(x, y), kind=kind, account=account, credits=credits)


def arrival(number, x, y, **values):
    return Arrive(x=x, y=y, record=unit(number, x, y, **values)).encode()


def land(x, y, *units):
    """A checkpoint of the chunk around a tile."""
    chunk = x // CHUNK_SIDE, y // CHUNK_SIDE
    zone, part = part_of(*chunk)
    core = GreedCore(PLAN.size, PLAN.seed, 100, content())
    core.open_zone(index_of(zone), 0, 0)
    core.add_chunk(*chunk, bytes(CHUNK_SIDE**2), bytes(CHUNK_SIDE**2))
    core.step()
    terrain = core.checkpoint(index_of(zone))[2][part]
    return Checkpoint(recovery.HEADER.pack(IDS_ISSUED, 0), {part: terrain + b"".join(units)})


class StoredWorld:
    """Mech 1 and hostile 2 stand in the west, mech 3 is on its way east, and mech 4 is offline."""

    def __init__(self, url):
        self.connection = BlockingConnection(url)
        self.client = self.connection.client
        call = self.connection.call
        call(identity.create(secrets.token_bytes))
        epoch = call(identity.open_world()).epoch
        call(identity.open_game(NAME, PLAN.encode()))
        call(open_content(NAME, ContentVersion(load_files(None)[0])))
        self._fence = call(ownership.register(NAME, epoch, "shard", "", "nonce", restarted=True))
        self._sequence = 0
        for zone in (WEST, EAST):
            call(ownership.claim(self._fence, zone, 0))
        self.put_land(5, 5, unit(1, 5, 5, account=1), unit(2, 6, 5))
        self.commit(
            messages=[(EAST, Message(3, arrival(3, 256, 5, account=3)))],
            locations={1: Location(WEST), 3: Location(EAST), 4: Location(WEST, arrival(4, 9, 9, account=4))},
            ledger={"units.created": 5, "units.destroyed": 1, "credits.created": 4 * CREDITS},
        )

    def commit(self, **changes):
        self._sequence += 1
        keep_from = self._sequence if "sections" in changes else None
        self.connection.call(commit(self._fence, self._sequence, Changes(**changes), 0, keep_from))

    def put_land(self, x, y, *units):
        zones = Changes().zones
        zones[zone_at(x, y)].checkpoint = land(x, y, *units)
        self.commit(zones=zones)

    def audit(self):
        return audit(WorldReader(self.client, NAME), PLAN, content())
