"""The whole of GREED in a `MemoryShard`, on a drawn map."""

from collections import Counter
from types import SimpleNamespace

from loadtest.memory_shard import MemoryShard
from shard.games.greed.game import Greed
from shard.games.greed.worldgen.world_plan import WorldPlan
from shard.grid.messages import Teleport, TeleportReceipt
from store.accounts.admin_actions import SaveReceipt
from store.accounts.logins import ENTRY_ZONE
from store.world.commits import Location, Message
from tests.support.greed.batch_client import BatchClient
from tests.support.greed.maps import Map
from tests.support.greed.tiny_content import CONTENT

SIZE = 1024


class DrawnLand:
    def __init__(self, drawn, starts, villages, content=CONTENT):
        self._content = content
        self.map = drawn
        self.generated = []
        self.sites, self.route = [], None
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

    def village_at(self, x, y):
        return None

    def holding_sites(self, x, y):
        return []

    def scattered_sites(self, x, y):
        return self.sites

    def carrier_route(self, number):
        return self.route

    def place_name(self, x, y):
        return f"{x}, {y}"


class GameHarness(MemoryShard):
    def __init__(self, drawing="", *, starts=((0, 0),), villages=((0, 0),), **legend):
        self.land = DrawnLand(Map(drawing, **legend), starts, villages)
        self.receipts = {}
        self.ledger = Counter()
        self.players = {}
        super().__init__(self._new_game(), unix_s=0)

    def _new_game(self):
        return Greed(WorldPlan(seed=1, size=SIZE), self.land.map.with_enemies(CONTENT), 100, self.land)

    def restart(self):
        self.start(self._new_game())
        for player in self.players.values():
            player.disconnect()

    def log_in(self, account):
        location = self.locations.get(account)
        if location is None:
            self.post(ENTRY_ZONE, Message(account, b"", f"player {account}"))
        elif location.record is not None:
            self.post(location.zone, Message(account, location.record))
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

    def teleport(self, account, x, y, zone=None):
        message = Message(account, Teleport(x=x, y=y, receipt="receipt").encode())
        self.post(zone or self.locations[account].zone, message)
        self.settle()
        return TeleportReceipt.model_validate_json(self.receipts.pop("receipt"))

    def settle(self):
        """Run until every message is delivered and every player is attached."""
        for _ in range(30):
            self.tick()
            if not any(self.inboxes.values()) and all(each.client.attached for each in self.players.values()):
                return
        raise AssertionError("the world never settled")

    def tick(self, ticks=1):
        for _ in range(ticks):
            for account in self.players:
                self.open_zone(self.locations[account].zone)
            self.unattached = {account: None for account in self.players if account not in self.routes}
            frames = self.run_tick(
                b"".join(each.take_commands() for each in self.players.values() if each.route)
            )
            for account, player in self.players.items():
                player.hear(frames.get(account))
                if account in self.routes:
                    player.route = self.routes[account]
                else:
                    player.disconnect()

    def commit(self, output):
        super().commit(output)
        self.receipts |= dict(each for each in output.changes.writes if isinstance(each, SaveReceipt))
        self.ledger.update(output.changes.ledger)

    def checkpoint_all(self):
        """Close each open zone that is idle, and checkpoint the others."""
        self.tick()
        for zone in sorted(self.open_zones):
            if self.game.evict(zone):
                self.game.close_zone(zone)
                self.open_zones.remove(zone)
            elif checkpoint := self.game.checkpoint(zone):
                self.zones[zone] = self.zones[zone].after(checkpoint)

    def entities(self):
        return self.game.core.entities()

    def mech(self, account=1):
        return next((SimpleNamespace(**e) for e in self.entities().values() if e["account"] == account), None)
