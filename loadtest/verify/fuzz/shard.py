"""Plays a game on zones that are only in memory, so that a damaged world starts in milliseconds."""

from collections.abc import Collection, Mapping
from random import Random

from loadtest.batches import batch_of, sized
from loadtest.errors import Violation
from loadtest.memory_shard import PEER, MemoryShard, StoredZone
from loadtest.verify.fuzz.drivers import BYSTANDER, Driver
from loadtest.verify.simulation.timeline import FIRST_UNIX_S
from protocol.packing import frame
from protocol.session import ServerFrame
from shard.game import Game
from shard.grid import feed_items
from shard.grid.feed_items import GhostUpdate, Subscribe
from shard.grid.recovery import HEADER, parts_in
from shard.tick_output import TickOutput
from store.accounts.logins import ENTRY_ZONE
from store.world import commits
from store.world.commits import Message
from store.world.feeds import FromPeer
from store.world.ownership import Fence

# Decoding their snapshots is most of what a case costs.
CLIENTS = 3
BYSTANDER_LIMIT_TICKS = 20
GHOST_SECTIONS_PER_TICK = 4


class FuzzedShard(MemoryShard[Game]):
    def __init__(
        self,
        driver: type[Driver],
        zones: Mapping[str, StoredZone],
        random: Random,
        foreign: Collection[str] = (),
    ) -> None:
        """The `foreign` zones are another shard's, and their journals come a few sections a tick."""
        super().__init__(driver.make_game(random), FIRST_UNIX_S + 10, zones)
        self.clients = CLIENTS
        """How many of those present get a client that plays."""
        self._driver = driver
        self._random = random
        self._foreign = foreign
        self._subscribed: dict[str, int] = {}
        self._players: dict[int, Driver] = {}
        self._ticks = 0
        for zone in zones:
            if zone not in foreign:
                self.open_zone(zone)

    def post(self, zone: str, message: Message) -> None:
        if zone not in self._foreign:
            super().post(zone, message)

    def take_feed(self) -> list[FromPeer]:
        updates = []
        for zone in self._foreign:
            stored, sent = self.zones[zone], self._ticks * GHOST_SECTIONS_PER_TICK
            sections = stored.journal[sent - GHOST_SECTIONS_PER_TICK : sent]
            if whole := self._subscribed.pop(zone, 0):
                parts = b"".join(filter(None, stored.read(parts_in(whole)).values()))
                updates.append(GhostUpdate(zone, whole, parts))
                sections = stored.journal[:sent]
            updates += [GhostUpdate(zone, 0, section[HEADER.size :]) for section in sections]
        return [FromPeer(PEER, feed_items.encode(updates))]

    def commit(self, output: TickOutput) -> None:
        # Only packed, which a number or a text out of range would not survive.
        commits.commit(Fence(self._driver.game, "1", "1"), self._ticks, output.changes, 0, 1)
        for _, body, _ in output.changes.to_owners:
            requests = (each for each in feed_items.decode(body) if isinstance(each, Subscribe))
            self._subscribed |= {each.zone: each.parts for each in requests if each.missing}
        super().commit(output)
        self.ownerless = [zone for zone in self.ownerless if zone not in self._foreign]

    def run(self, ticks: int) -> None:
        for _ in range(ticks):
            for account, player in self._players.items():
                if account != BYSTANDER and player.core.attached:
                    player.act()
            self._tick()

    def check_bystander(self) -> None:
        """A newcomer must be able to play."""
        self.post(ENTRY_ZONE, Message(BYSTANDER, b"", "bystander"))
        turn = None
        for _ in range(BYSTANDER_LIMIT_TICKS):
            self._tick()
            if turn is None and (bystander := self._players.get(BYSTANDER)):
                turn = bystander.idle()
            elif turn is not None and turn.outcome is not None:
                return
        raise Violation("the bystander's command was never confirmed")

    def _tick(self) -> None:
        self._ticks += 1
        # An account that damage has made up could never log in.
        others = [each for each in self.present if each not in self.routes and 0 < each < BYSTANDER]
        wanted = others[: max(0, self.clients - len(self.routes))]
        wanted += [BYSTANDER] * (BYSTANDER in self.present and BYSTANDER not in self.routes)
        self.unattached = dict.fromkeys(wanted)
        commands = (
            batch_of(self.routes[account], player.core.data_to_send(0))
            for account, player in self._players.items()
        )
        for account, body in self.run_tick(b"".join(commands)).items():
            if account not in self._players:
                self._players[account] = self._driver(self._random, "anyone")
                self._players[account].core.receive(frame(ServerFrame.CATALOG, self.game.catalog), 0)
            core = self._players[account].core
            core.receive(sized(body), 0)
            if core.ended:
                raise Violation(f"the client of account {account} gave up: {core.ended}")
        self._players = {account: each for account, each in self._players.items() if account in self.routes}
