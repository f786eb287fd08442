"""Runs `Greed` as the shard's loop does, on a drawn map and with dictionaries for a store."""

from collections import Counter, defaultdict
from dataclasses import dataclass, field
from itertools import count
from types import SimpleNamespace

from shard.games.greed.game import Greed
from shard.games.greed.worldgen.world_plan import WorldPlan
from shard.grid.messages import Teleport, TeleportReceipt
from store.accounts.logins import ENTRY_ZONE
from store.world.commits import Location, Message
from store.world.journals import Entry, SavedZone
from store.world.tick_input import ZoneUpdate
from tests.support.greed.batch_client import BatchClient, split_batch
from tests.support.greed.maps import Map
from tests.support.greed.tiny_content import CONTENT

LINK = 0
SIZE = 1024


class DrawnLand:
    def __init__(self, drawn, starts, villages, content=CONTENT):
        self._content = content
        self.map = drawn
        self.generated = []
        self._starts = starts
        self._villages = villages

    def chunk(self, chunk_x, chunk_y):
        self.generated.append((chunk_x, chunk_y))
        return self.map.plan(chunk_x, chunk_y, self._content)

    def start_for(self, account):
        """The first start is for the small numbers of real accounts, and the last for a second try."""
        return self._starts[0 if account < 100 else -1]

    def nearest_village(self, x, y):
        return min(self._villages, key=lambda village: abs(village[0] - x) + abs(village[1] - y))

    def locate(self, subject, x, y):
        return None

    def place_name(self, x, y):
        return f"{x}, {y}"


@dataclass
class StoredZone:
    head: bytes | None = None
    parts: dict = field(default_factory=dict)
    journal: list = field(default_factory=list)
    inbox: list = field(default_factory=list)
    checkpoint: int = 0

    def saved(self):
        entries = {at: Entry(at, records) for at, records in enumerate(self.journal, 1)}
        return SavedZone(self.head, self.checkpoint, len(self.journal), entries)

    def save(self, checkpoint):
        self.head, self.checkpoint = checkpoint.head, len(self.journal)
        self.parts |= checkpoint.parts


class Host:
    def __init__(self, drawing="", *, starts=((0, 0),), villages=((0, 0),), **legend):
        self.land = DrawnLand(Map(drawing, **legend), starts, villages)
        self.zones = defaultdict(StoredZone)
        self.locations = {}
        self.receipts = {}
        self.ledger = Counter()
        self.set_aside = []
        self.players = {}
        self._routes = count(1)
        self.restart()

    def restart(self):
        """Lose all that is not in the store."""
        self.game = Greed(WorldPlan(seed=1, size=SIZE), self.land.map.with_enemies(CONTENT), 100, self.land)
        self.open_zones = set()
        self.present = set()
        for player in self.players.values():
            player.hang_up()

    def log_in(self, account):
        location = self.locations.get(account)
        if location is None:
            self.zones[ENTRY_ZONE].inbox.append(Message(account, b"", f"player {account}"))
        elif location.record is not None:
            self.zones[location.zone].inbox.append(Message(account, location.record))
        self.locations[account] = Location(location.zone if location else ENTRY_ZONE)
        self.players[account] = BatchClient(account, self.game.catalog)
        return self.players[account]

    def join(self, account=1):
        player = self.log_in(account)
        self.settle()
        return player

    def log_out(self, account=1):
        del self.players[account]
        self.game.log_out(account)
        self.tick()

    def order_teleport(self, account, x, y, zone=None):
        order = Teleport(x=x, y=y, receipt="receipt")
        self.zones[zone or self.locations[account].zone].inbox.append(Message(account, order.encode()))

    def teleport(self, account, x, y, zone=None):
        self.order_teleport(account, x, y, zone)
        self.settle()
        return TeleportReceipt.model_validate_json(self.receipts.pop("receipt"))

    def settle(self):
        """Run until all mail is delivered and every player is attached."""
        for _ in range(30):
            self.tick()
            in_the_post = any(zone.inbox for zone in self.zones.values())
            if not in_the_post and all(player.client.attached for player in self.players.values()):
                return
        raise AssertionError("the world never settled")

    def tick(self, ticks=1):
        for _ in range(ticks):
            self._feed()
            self._attach()
            commands = b"".join(player.take_commands() for player in self.players.values() if player.route)
            assert self.game.receive(LINK, commands) == []
            self._commit(self.game.step())
            frames = dict(split_batch(self.game.take_frames(LINK)))
            for player in self.players.values():
                player.hear(frames.get(player.route))

    def tidy(self):
        """Give every open zone its turn to close or be checkpointed."""
        self.tick()
        for zone in sorted(self.open_zones):
            if self.game.close_if_idle(zone):
                self.open_zones.remove(zone)
            elif checkpoint := self.game.checkpoint(zone):
                self.zones[zone].save(checkpoint)

    def entities(self):
        return self.game.core.entities()

    def mech(self, account=1):
        return next((SimpleNamespace(**e) for e in self.entities().values() if e["account"] == account), None)

    def _feed(self):
        for zone in [zone for zone, stored in self.zones.items() if stored.inbox]:
            self._open(zone)
        for account in self.players:
            self._open(self.locations[account].zone)
        if streaming := self.game.streaming:
            for zone, parts in streaming.take_wanted().items():
                streaming.load_parts(zone, self._read(zone, parts))
            while streaming.do_background_work():
                pass
        self.game.begin_tick(0)
        self.game.streaming.apply_updates(
            {
                zone: ZoneUpdate(None, self.zones[zone].saved(), self._read(zone, watch.parts))
                for zone, watch in self.game.streaming.subscriptions().items()
            }
        )
        for zone in sorted(self.open_zones):
            if inbox := self.zones[zone].inbox:
                del inbox[: self.game.deliver(zone, inbox)]

    def _open(self, zone):
        if zone not in self.open_zones:
            saved = self.zones[zone].saved()
            self.game.open_zone(zone, saved, self._read(zone, self.game.parts_to_recover(saved)))
            self.open_zones.add(zone)

    def _read(self, zone, parts):
        return {part: self.zones[zone].parts.get(part) for part in parts}

    def _attach(self):
        for account, player in self.players.items():
            route = next(self._routes)
            if player.route is None and self.game.attach(account, LINK, route, route, True):
                player.route = route

    def _commit(self, step):
        for zone, changes in step.changes.zones.items():
            if changes.entry:
                self.zones[zone].journal.append(changes.entry)
            if changes.checkpoint:
                self.zones[zone].save(changes.checkpoint)
        self.set_aside += step.changes.set_aside
        for zone, message in step.changes.messages:
            self.zones[zone].inbox.append(message)
        self.locations |= step.changes.locations
        self.receipts |= step.changes.receipts
        self.ledger.update(step.changes.ledger)
        for account, is_here in step.present.items():
            (self.present.add if is_here else self.present.discard)(account)
            if not is_here and account in self.players:
                self.players[account].hang_up()
