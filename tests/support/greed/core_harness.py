"""A real GreedCore, driven by the SDK's commands and watched through the SDK's views."""

from collections import Counter
from copy import deepcopy
from itertools import count, product
from types import SimpleNamespace

from core_ext.engine.engine import CHUNK_SIDE
from core_ext.greed.core import GreedCore
from core_ext.greed.script_api import ScriptApi
from loadtest.batches import split_batch
from protocol.greed import Kind, Outcome, pack_place
from protocol.greed.calls import CommandPending, XpEarned
from protocol.limits import VIEW_RADIUS
from shard.games.greed.content.catalog import encode_catalog
from shard.grid.zone_ids import index_of, part_of
from tests.support.greed.archive import Archive
from tests.support.greed.batch_client import BatchClient
from tests.support.greed.maps import Ally, Map, Mech
from tests.support.greed.named_pieces import NamedPieces
from tests.support.greed.tiny_content import CONTENT

TICK_MS = 100
LINK = 3
# The core looks at each chunk's timers once in this many ticks.
ROUND_TICKS = 16
START_S = 1_000_000


class CoreHarness(NamedPieces):
    """Without `chunks` all the land is loaded. Pieces go by their letters, and get their ids row by row."""

    def __init__(self, drawing="", *, size=64, chunks=None, content=CONTENT, seed=1, **legend):
        self.size = size
        self.content = content
        self.seed = seed
        self.core = GreedCore(size, seed, TICK_MS, content)
        self.api = ScriptApi(self.core)
        self.ticks = 0
        self.now_s = START_S
        self.core.set_time(self.now_s)
        self.calls = []
        """All that the core has asked of the rules in Python."""
        self.map = Map(drawing, **legend)
        self.archive = Archive(lambda: GreedCore(size, seed, TICK_MS, content))
        self.ledger = Counter()
        self.players = {}
        self.ids = {}
        self.zones = set()
        self.batch = b""
        self.journals = []
        self.crossings = {}
        """These three hold what the last tick gave."""
        self._catalog = encode_catalog(content, size, TICK_MS)
        self._routes = count(1)
        for chunk in product(range(-(-size // CHUNK_SIDE)), repeat=2) if chunks is None else chunks:
            self.add_chunk(*chunk)
        for x, y in self.map.pads:
            self.core.populate(
                [(0, {"kind": Kind.TRIGGER, "trigger": "repair_pad", "post": pack_place(x, y)})]
            )
        for name in sorted(self.map.pieces, key=lambda name: not name.isupper()):
            self.add(name, *self.map.pieces[name])
        self.tick()

    # Land

    def add_chunk(self, chunk_x, chunk_y):
        self._open(index_of(part_of(chunk_x, chunk_y)[0]))
        self.core.add_chunk(chunk_x, chunk_y, *self.map.land(chunk_x, chunk_y, self.content))

    def load(self, zone, records, ids_issued=0):
        self._open(zone, ids_issued)
        self.core.replay(zone, records)

    def is_loaded(self, x, y):
        inside = min(x, y) >= 0 and max(x, y) < self.size
        return inside and self.core.has_chunk(x // CHUNK_SIDE, y // CHUNK_SIDE)

    def take_wanted_chunks(self):
        around = {
            (x + dx, y + dy)
            for x, y in self.core.take_chunk_requests()
            for dx in (-1, 0, 1)
            for dy in (-1, 0, 1)
        }
        return {
            chunk for chunk in around if self.core.is_in_world(*chunk) and not self.core.has_chunk(*chunk)
        }

    def sees_land(self, name):
        return self.core.is_loaded(*self.core.position_of(self.players[name].account), VIEW_RADIUS)

    def checkpoint(self, zones=None):
        for zone in self.zones if zones is None else zones:
            self.archive.save_checkpoint(zone, self.core.checkpoint(zone))

    def evict(self):
        """Returns how many chunks stay loaded."""
        return sum(self.core.evict(zone) for zone in self.zones)

    def reload(self, chunk_x, chunk_y):
        zone, part = part_of(chunk_x, chunk_y)
        self.load(index_of(zone), self.archive.zones[index_of(zone)].parts[part])

    def recovered(self, arrange=list, content=None):
        """A new harness from the saved bytes alone, its chunks loaded in the order that `arrange` gives."""
        harness = CoreHarness(size=self.size, chunks=(), content=content or self.content, seed=self.seed)
        harness.set_time(self.now_s)
        harness.archive.zones = deepcopy(self.archive.zones)
        for zone, ids_issued, records in arrange(harness.archive.current_chunks()):
            harness.load(zone, records, ids_issued)
        harness.ids = dict(self.ids)
        harness.players = dict(self.players)
        harness.replace_clients()
        return harness

    def _open(self, zone, ids_issued=0):
        if zone not in self.zones:
            self.zones.add(zone)
            self.core.open_zone(zone, ids_issued, 0)

    # Pieces

    def add(self, name, x, y, piece):
        if isinstance(piece, Mech):
            account = max((player.account for player in self.players.values()), default=0) + 1
            self.core.spawn_mech(x, y, account, name, piece.base, piece.turret, piece.credits)
            self.ids[name] = next(e["id"] for e in self.core.entities().values() if e["account"] == account)
            self.adopt(name, account, piece.paced)
        else:
            owner, level = (
                (self.players[piece.owner].account, 1) if isinstance(piece, Ally) else (None, piece.level)
            )
            self.ids[name] = self.core.spawn_unit(x, y, piece.base, piece.turret, level, piece.credits, owner)

    def adopt(self, name, account, paced=False):
        """Give a client to a mech that is in the world."""
        self.players[name] = BatchClient(account, self._catalog, paced)
        self.attach(name)

    def attach(self, name):
        player = self.players[name]
        player.disconnect()
        player.route = next(self._routes)
        self.core.attach(player.account, LINK, player.route, player.route, not player.paced)

    def replace_clients(self):
        """Give each mech in the world a new client, with no turns pending, and its snapshot."""
        self.players = {
            name: BatchClient(player.account, self._catalog, player.paced)
            for name, player in self.players.items()
            if self.core.position_of(player.account) is not None
        }
        for name in self.players:
            self.attach(name)
        self.tick()

    def detach(self, name):
        self.players[name].disconnect()
        self.core.detach(self.players[name].account)

    def extract_player(self, name):
        self.players[name].disconnect()
        return self.core.extract_player(self.players[name].account)

    def insert_entity(self, record, x, y):
        return self.core.insert_entity(x, y, record)

    def teleport(self, name, x, y):
        self.insert_entity(self.extract_player(name), x, y)
        self.attach(name)

    # Time

    def send(self, batch):
        """Hand the core a gateway's batch. Returns the offenders."""
        return self.core.receive(LINK, batch)

    def tick_unheard(self, ticks=1):
        """Run with the clients cut off: they send nothing, and their frames are lost."""
        for _ in range(ticks):
            self.ticks += 1
            self._take_calls()
            self.journals, self.crossings = self.core.step()
            self.archive.save_journals(self.journals)
            self.ledger.update(self.core.take_ledger())
            self.batch = self.core.take_frames(LINK)

    def _take_calls(self):
        """The least that the rules in Python do: give XP, and finish commands."""
        while calls := self.core.play():
            self.calls += calls
            for call in calls:
                if isinstance(call, CommandPending):
                    self.api.finish_command(call.account, Outcome.DONE)
                elif isinstance(call, XpEarned) and self.api.mech_id(call.account):
                    self.api.award(call.account, call.xp, call.unit_id, call.unit_xp)

    def set_time(self, now_s):
        self.now_s = now_s
        self.core.set_time(now_s)

    def pass_time(self, seconds):
        """Move the wall clock, and run until the core has noticed."""
        self.set_time(self.now_s + seconds)
        self.tick(ROUND_TICKS)

    def tick(self, ticks=1):
        for _ in range(ticks):
            attached = [player for player in self.players.values() if player.route]
            assert self.send(b"".join(player.take_commands() for player in attached)) == []
            self.tick_unheard()
            frames = dict(split_batch(self.batch))
            for player in self.players.values():
                player.hear(frames.pop(player.route, None))
            assert not frames

    def play(self, keys, name="A"):
        """Take turns, and run until the last is confirmed. Returns their outcomes."""
        turns = self.players[name].press(keys)
        for _ in range(10 * len(keys)):
            self.tick()
            if not self.players[name].busy:
                return [turn.outcome for turn in turns]
        raise AssertionError(f"the turns of {name} were never confirmed")

    # The core's own state

    def entities(self):
        return self.core.entities()

    def __contains__(self, name):
        return self.ids[name] in self.entities()

    def __getitem__(self, name):
        return SimpleNamespace(**self.entities()[self.ids[name]])

    def loot(self):
        return {(e["x"], e["y"]): e["credits"] for e in self.entities().values() if e["kind"] == Kind.LOOT}

    def tiles_around(self, x, y):
        """The loaded terrain within sight of a tile."""
        square = product(*(range(at - VIEW_RADIUS, at + VIEW_RADIUS + 1) for at in (x, y)))
        return {place: self.core.tile(*place) for place in square if self.is_loaded(*place)}
