"""Runs a game on stored zones that are only in memory, so that a damaged world starts in milliseconds."""

from collections import defaultdict
from collections.abc import Collection, Iterator, Mapping
from dataclasses import dataclass, field, replace
from random import Random
from typing import Self

from loadtest.verify.fuzz.games import BYSTANDER, Mind
from loadtest.verify.simulation.timeline import FIRST_UNIX_S, Violation
from protocol.limits import MAX_CLIENT_FRAME_BYTES
from protocol.packing import FrameSplitter, Reader, frame, varint
from protocol.session import ServerFrame
from store.accounts.logins import ENTRY_ZONE
from store.world import commits
from store.world.commits import Changes, Message
from store.world.journals import Entry, Parts, SavedZone
from store.world.ownership import Fence
from store.world.tick_input import ZoneUpdate

LINK = 0
# Decoding their snapshots is most of what a case costs.
MAX_PLAYERS = 3
BYSTANDER_PATIENCE_TICKS = 20
GHOST_ENTRIES_PER_TICK = 4


@dataclass(frozen=True)
class StoredZone:
    head: bytes | None = None
    parts: Parts = field(default_factory=dict)
    journal: tuple[bytes, ...] = ()
    """Since the checkpoint."""

    @classmethod
    def of(cls, saved: SavedZone, parts: Parts) -> Self:
        journal = tuple(entry.records for entry in saved.since(saved.checkpoint) or ())
        # Redis lists a hash in another order each time, and a seed must pick the same part.
        return cls(saved.head, dict(sorted(parts.items())), journal)

    def saved(self) -> SavedZone:
        entries = {position: Entry(position, records) for position, records in enumerate(self.journal, 1)}
        return SavedZone(self.head, 0, len(entries), entries)

    def read(self, parts: Collection[int]) -> Parts:
        return {part: self.parts.get(part) for part in parts}


class Rig:
    def __init__(
        self, mind: type[Mind], zones: Mapping[str, StoredZone], random: Random, foreign: Collection[str] = ()
    ) -> None:
        """The `foreign` zones are another shard's, and their journals come a few entries a tick."""
        self.game = mind.make_game(random)
        self.zones = defaultdict(StoredZone, zones)
        self.opened: list[str] = []
        self.set_aside = 0
        self.seats = MAX_PLAYERS
        """How many of those present get a client that plays."""
        self.unix_s = FIRST_UNIX_S + 10
        self.present: dict[int, None] = {}
        self._mind = mind
        self._random = random
        self._foreign = foreign
        self._inboxes: defaultdict[str, list[Message]] = defaultdict(list)
        self._players: dict[int, Mind] = {}
        self._ticks = 0
        for zone in zones:
            if zone not in foreign:
                self._open(zone)

    def post(self, zone: str, message: Message) -> None:
        if zone not in self._foreign:
            self._inboxes[zone].append(message)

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
        for _ in range(BYSTANDER_PATIENCE_TICKS):
            self._tick()
            if turn is None and (bystander := self._players.get(BYSTANDER)):
                turn = bystander.idle()
            elif turn is not None and turn.outcome is not None:
                return
        raise Violation("the bystander's command was never confirmed")

    def _open(self, zone: str) -> None:
        if zone not in self.opened:
            self.opened.append(zone)
            stored = self.zones[zone]
            self.game.open_zone(zone, stored.saved(), stored.read(self.game.parts_to_recover(stored.saved())))

    def _tick(self) -> None:
        game = self.game
        self._ticks += 1
        for account, _ in game.receive(LINK, b"".join(self._commands())):
            raise Violation(f"account {account} was thrown out for a good command")
        game.begin_tick(self.unix_s)
        if game.streaming:
            game.streaming.apply_updates(dict(self._news()))
        for zone, inbox in self._inboxes.items():
            self._open(zone)
            del inbox[: game.deliver(zone, inbox)]
        self._attach()
        step = game.step()
        self._save(step.changes)
        self._show(Reader(game.take_frames(LINK)))
        for account, is_here in step.present.items():
            if is_here:
                self.present[account] = None
            else:
                self.present.pop(account, None)
                if self._players.pop(account, None):
                    game.detach(account)
        if streaming := game.streaming:
            for zone, parts in streaming.take_wanted().items():
                streaming.load_parts(zone, self.zones[zone].read(parts))
            while streaming.do_background_work():
                pass

    def _commands(self) -> Iterator[bytes]:
        for account, player in self._players.items():
            for _, payload in FrameSplitter(MAX_CLIENT_FRAME_BYTES).feed(player.core.data_to_send(0)):
                yield varint(account) + varint(len(payload)) + payload

    def _news(self) -> Iterator[tuple[str, ZoneUpdate]]:
        for zone, watch in self.game.streaming.subscriptions().items() if self.game.streaming else ():
            stored = self.zones[zone]
            known = replace(stored, journal=stored.journal[: self._ticks * GHOST_ENTRIES_PER_TICK])
            yield zone, ZoneUpdate("1", known.saved(), dict(stored.read(watch.parts)))

    def _attach(self) -> None:
        """An account is also its own route. One that damage has made up could never log in."""
        for account in self.present:
            is_wanted = account == BYSTANDER or (len(self._players) < self.seats and 0 < account < BYSTANDER)
            if (
                is_wanted
                and account not in self._players
                and self.game.attach(account, LINK, account, 1, True)
            ):
                player = self._players[account] = self._mind(self._random, "anyone")
                player.core.receive(frame(ServerFrame.CATALOG, self.game.catalog), 0)

    def _show(self, frames: Reader) -> None:
        while frames:
            account, size = frames.varint(), frames.varint()
            core = self._players[account].core
            core.receive(varint(size) + frames.take(size), 0)
            if core.ended:
                raise Violation(f"the client of account {account} gave up: {core.ended}")

    def _save(self, changes: Changes) -> None:
        # Only packed, which a number or a text out of range would not survive.
        commits.commit(Fence(self._mind.game, "1", "1"), self._ticks, changes, 0)
        self.set_aside += len(changes.set_aside)
        for zone, change in changes.zones.items():
            stored = self.zones[zone]
            if change.checkpoint:
                self.zones[zone] = StoredZone(
                    change.checkpoint.head, {**stored.parts, **change.checkpoint.parts}
                )
            elif change.entry:
                self.zones[zone] = replace(stored, journal=(*stored.journal, change.entry))
        for zone, message in changes.messages:
            self.post(zone, message)
