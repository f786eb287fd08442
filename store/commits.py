"""One tick's changes, saved whole or not at all, and the mail that comes back with the confirmation."""

from collections import defaultdict
from dataclasses import dataclass, field
from typing import Any, NamedTuple

from store.ownership import Fence
from store.requests import Request, request

# Entries that a checkpoint leaves in a journal, so that a reader a few seconds behind sees no gap.
JOURNAL_TAIL = 30
# Messages read from one inbox in one tick.
MAIL_LIMIT = 256
RECEIPT_MS = 60_000


class Message(NamedTuple):
    """`newcomer` is the name of a player who has never been in this game. Any other message has a body."""

    account: int
    body: bytes
    newcomer: str = ""


class Location(NamedTuple):
    """With a `record` the player is offline, and their next login posts it to the zone."""

    zone: str
    record: bytes | None = None


class Checkpoint(NamedTuple):
    head: bytes
    parts: dict[int, bytes]


@dataclass
class ZoneChanges:
    entry: bytes | None = None
    checkpoint: Checkpoint | None = None
    consumed: int | None = None
    """The position of the last message of the inbox that these changes account for."""
    release: bool = False


@dataclass
class Changes:
    zones: defaultdict[str, ZoneChanges] = field(default_factory=lambda: defaultdict(ZoneChanges))
    messages: list[tuple[str, Message]] = field(default_factory=list)
    locations: dict[int, Location] = field(default_factory=dict)
    ledger: dict[str, int] = field(default_factory=dict)
    receipts: dict[str, bytes] = field(default_factory=dict)

    def __bool__(self) -> bool:
        return any(vars(self).values())


@dataclass(frozen=True)
class Mail:
    ownerless: list[str]
    """Zones that want an owner."""
    inboxes: dict[str, list[tuple[int, Message]]]
    """The first messages that no commit has consumed, with their positions."""


def _read_mail(reply: list[Any]) -> Mail:
    ownerless, inboxes = reply
    return Mail(
        [zone.decode() for zone in ownerless],
        {zone.decode(): [_read_message(*entry) for entry in entries] for zone, entries in inboxes},
    )


def _read_message(entry_id: bytes, fields: list[bytes]) -> tuple[int, Message]:
    account, name, body = fields[1::2]
    return int(entry_id.removeprefix(b"0-")), Message(int(account), body, name.decode())


def _pack_zone(zone: str, changes: ZoneChanges) -> dict[str, object]:
    packed = {"id": zone, "entry": changes.entry, "consumed": changes.consumed, "release": changes.release}
    if changes.checkpoint is not None:
        return packed | {"head": changes.checkpoint.head, "parts": list(changes.checkpoint.parts.items())}
    return dict(packed)


def commit(fence: Fence, sequence: int, changes: Changes, players: int) -> Request[Mail]:
    """Refused as "fenced", "not_owner" or "out_of_order". A repeat of the last one changes nothing."""
    return request(
        "commit",
        _read_mail,
        **vars(fence),
        sequence=sequence,
        players=players,
        zones=[_pack_zone(*item) for item in changes.zones.items()],
        messages=[(zone, str(sent.account), sent.newcomer, sent.body) for zone, sent in changes.messages],
        locations=[(str(account), *location) for account, location in changes.locations.items()],
        ledger=[(line, str(amount)) for line, amount in changes.ledger.items()],
        receipts=list(changes.receipts.items()),
        journal_tail=JOURNAL_TAIL,
        mail_limit=MAIL_LIMIT,
        receipt_ms=RECEIPT_MS,
    )


def poll(fence: Fence) -> Request[Mail]:
    """What a tick that changed nothing asks instead of committing."""
    return request("poll", _read_mail, **vars(fence), mail_limit=MAIL_LIMIT)
