"""A shard's tick around a real game, with dictionaries for a store, and no clock or network."""

from collections import defaultdict
from collections.abc import Collection, Mapping
from dataclasses import dataclass, field, replace
from typing import Generic, Self, TypeVar

from loadtest.batches import split_batch
from loadtest.errors import Violation
from shard.game import Game
from shard.tick_output import TickOutput
from store.accounts.mailboxes import SendToPlayer
from store.keys import ENTRY_ZONE
from store.limits import CLAIM_RETRY_S
from store.world.claims import DropClaim, SaveClaim
from store.world.commits import Checkpoint, Location, Message, Write
from store.world.feeds import Feed, FromPeer
from store.world.journals import SavedZone
from store.world.parts import Parts
from store.world.quarantine import Quarantined

G = TypeVar("G", bound=Game)

LINK = 0
PEER = "2"


@dataclass(frozen=True)
class StoredZone:
    head: bytes | None = None
    parts: Parts = field(default_factory=dict)
    journal: tuple[bytes, ...] = ()
    """Its sections since the checkpoint."""

    @classmethod
    def of(cls, saved: SavedZone, parts: Parts) -> Self:
        # Redis lists a hash in another order each time, and a seed must pick the same part.
        return cls(saved.head, dict(sorted(parts.items())), tuple(saved.sections))

    def saved(self) -> SavedZone:
        return SavedZone(self.head, (), self.journal)

    def read(self, parts: Collection[int]) -> dict[int, bytes | None]:
        return {part: self.parts.get(part) for part in parts}

    def after(self, checkpoint: Checkpoint) -> "StoredZone":
        return StoredZone(checkpoint.head, {**self.parts, **checkpoint.parts})


class MemoryShard(Generic[G]):
    """It owns every zone that gets a message or a subscription."""

    is_strict = True

    def __init__(self, game: G, unix_s: int, zones: Mapping[str, StoredZone] = {}) -> None:
        self.unix_s = unix_s
        self.zones = defaultdict(StoredZone, zones)
        self.inboxes: defaultdict[str, list[Message]] = defaultdict(list)
        self.locations: dict[int, Location] = {}
        self.mailboxes: defaultdict[int, list[bytes]] = defaultdict(list)
        self.claims: dict[int, SaveClaim] = {}
        self.quarantined: list[Quarantined] = []
        self._deleted: set[int] = set()
        self._due_s: dict[int, int] = {}
        self._attachments = 0
        self.start(game)

    def start(self, game: G) -> None:
        """Lose all that is not in the store."""
        self.game = game
        self.open_zones: list[str] = []
        self.ownerless: list[str] = []
        self.present: dict[int, None] = {}
        self.routes: dict[int, int] = {}
        self.unattached: dict[int, None] = {}
        """The accounts to attach as soon as the game allows it."""

    def post(self, zone: str, message: Message) -> None:
        self.inboxes[zone].append(message)

    def delete(self, account: int) -> None:
        """Of a player who is offline."""
        self._deleted.add(account)
        self.inboxes[ENTRY_ZONE] += [Message(0, body) for body in self.mailboxes.pop(account, ())]
        self.post(ENTRY_ZONE, Message(account, self.locations.pop(account).record or b""))
        self._due_s |= {claim.id: 0 for claim in self.claims.values() if claim.account == account}

    def open_zone(self, zone: str) -> None:
        if zone not in self.open_zones:
            self.open_zones.append(zone)
            saved = self.zones[zone].saved()
            self.game.open_zone(zone, saved, self.zones[zone].read(self.game.parts_to_recover(saved)))

    def take_feed(self) -> list[FromPeer]:
        return []

    def run_tick(self, commands: bytes) -> dict[int, bytes]:
        """Returns the body of each account's frame."""
        output, frames = self.step(commands)
        accounts = {route: account for account, route in self.routes.items()}
        self.commit(output)
        return {accounts[route]: body for route, body in split_batch(frames)}

    def step(self, commands: bytes) -> tuple[TickOutput, bytes]:
        """All of a tick's calls to the game. Returns its output, and its batch of frames."""
        game, streaming = self.game, self.game.streaming
        self._post_mail_and_due_claims()
        for account, _ in game.receive(LINK, commands):
            raise Violation(f"account {account} was detached for a valid command")
        waiting = [zone for zone, inbox in self.inboxes.items() if inbox]
        for zone in (*waiting, *self.ownerless):
            self.open_zone(zone)
        if streaming:
            for zone, parts in streaming.take_wanted().items():
                streaming.load_parts(zone, self.zones[zone].read(parts))
            while streaming.do_background_work():
                pass
        game.begin_tick(self.unix_s)
        if streaming:
            streaming.read_feed(Feed(0, self.take_feed()), {PEER})
        for zone in waiting:
            del self.inboxes[zone][: game.deliver(zone, self.inboxes[zone])]
        for account in list(self.unattached):
            self._attachments += 1
            if game.attach(account, LINK, self._attachments, self._attachments, self.is_strict):
                self.routes[account] = self._attachments
                del self.unattached[account]
        return game.step(), game.take_frames(LINK)

    def commit(self, output: TickOutput) -> None:
        changes = output.changes
        for zone, section in changes.sections.items():
            self.zones[zone] = replace(self.zones[zone], journal=(*self.zones[zone].journal, section))
        for zone, each in changes.zones.items():
            if each.checkpoint:
                self.zones[zone] = self.zones[zone].after(each.checkpoint)
        self.locations |= {account: at for account, at in changes.locations.items() if at}
        self.quarantined += changes.quarantined
        self.ownerless = [each.zone for each in changes.to_owners if each.needs_owner]
        for zone, message in changes.messages:
            self.post(zone, message)
        for write in changes.writes:
            self._write(write)
        for account, is_here in output.present.items():
            if is_here:
                self.present[account] = None
                continue
            self.present.pop(account, None)
            if self.routes.pop(account, None):
                self.game.detach(account)
                self.unattached[account] = None

    def _write(self, write: Write) -> None:
        match write:
            case SendToPlayer(account, body, is_kept):
                if zone := self._zone_if_online(account):
                    self.post(zone, Message(account, body))
                elif is_kept and account in self._deleted:
                    self.post(ENTRY_ZONE, Message(0, body))
                elif is_kept:
                    self.mailboxes[account].append(body)
            case SaveClaim():
                self.claims[write.id], self._due_s[write.id] = write, write.due_s
            case DropClaim() if write.id in self.claims:
                del self.claims[write.id], self._due_s[write.id]

    def _zone_if_online(self, account: int) -> str | None:
        location = self.locations.get(account)
        return location.zone if location and location.record is None else None

    def _post_mail_and_due_claims(self) -> None:
        for account in list(self.mailboxes):
            if zone := self._zone_if_online(account):
                self.inboxes[zone] += [Message(account, body) for body in self.mailboxes.pop(account)]
        for claim in (self.claims[id_] for id_, due_s in self._due_s.items() if due_s <= self.unix_s):
            self._due_s[claim.id] = self.unix_s + CLAIM_RETRY_S
            self.post(claim.zone, Message(claim.account * (claim.account in self._deleted), claim.due_body))
