"""One tick's changes, saved whole or not at all."""

from collections import defaultdict
from dataclasses import dataclass, field
from typing import NamedTuple

from store.checksums import CARD, REPORT, place_in_zone, seal, seal_message, sum_of_positions
from store.client.requests import Request, ignore, request
from store.world.ownership import Fence
from store.world.quarantine import Quarantined

# Entries that a checkpoint leaves in a journal, so that a reader a few seconds behind sees no gap.
JOURNAL_TAIL = 30
RECEIPT_MS = 60_000
# A zone with nothing in it remembers its release this long, which outlasts any stray claim.
EMPTY_ZONE_MS = 3_600_000
REPORTS_KEPT = 10_000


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
    heir: str | None = None
    """The incarnation that a released zone goes to. Should that be gone, the zone wants another."""
    alarm_s: int | None = None
    """The Unix time from which the zone wants an owner, even with nobody in it. 0 for never."""
    positions: tuple[int, int] | None = None
    """Of the entry and of the last checkpoint. With only an entry to save, they spare Redis a read."""


class ListingChange(NamedTuple):
    """What a lobby shows of a zone, without opening it. No `card` removes it."""

    id: str
    card: bytes | None
    members: list[int]
    former_members: list[int]
    is_listed: bool
    is_finished: bool
    idle_since_s: int = 0
    """The Unix time from which its expiry counts. 0 while it cannot expire."""


@dataclass
class Changes:
    zones: defaultdict[str, ZoneChanges] = field(default_factory=lambda: defaultdict(ZoneChanges))
    messages: list[tuple[str, Message]] = field(default_factory=list)
    locations: dict[int, Location] = field(default_factory=dict)
    erased: list[int] = field(default_factory=list)
    """Deleted accounts, whose players are now nowhere."""
    letters: list[tuple[int, bytes, bool]] = field(default_factory=list)
    """Posted to wherever an account is: its body, and whether to keep it for one that is offline."""
    ledger: dict[str, int] = field(default_factory=dict)
    scores: dict[int, int] = field(default_factory=dict)
    reports: list[bytes] = field(default_factory=list)
    cards: list[ListingChange] = field(default_factory=list)
    receipts: dict[str, bytes] = field(default_factory=dict)
    set_aside: list[Quarantined] = field(default_factory=list)
    cleared: list[bytes] = field(default_factory=list)
    """What is set aside no longer, as it is stored."""

    def __bool__(self) -> bool:
        return any(vars(self).values())


def _pack_zone(zone: str, changes: ZoneChanges) -> dict[str, object]:
    packed = {"id": zone, **vars(changes)}
    del packed["positions"]
    if changes.entry is not None:
        packed["entry"] = seal(changes.entry, place_in_zone(zone, "journal"))
    if (checkpoint := packed.pop("checkpoint")) is not None:
        packed["head"] = seal(checkpoint.head, place_in_zone(zone, "head"))
        packed["parts"] = [
            (part, data and seal(data, place_in_zone(zone, part))) for part, data in checkpoint.parts.items()
        ]
    return packed


def _pack_card(card: ListingChange) -> dict[str, object]:
    return card._asdict() | {
        "card": card.card and seal(card.card, CARD),
        "members": [*map(str, card.members)],
        "former_members": [*map(str, card.former_members)],
    }


def commit(fence: Fence, sequence: int, changes: Changes, players: int) -> Request[None]:
    """Refused as "fenced", "not_owner" or "out_of_order". A repeat of the last one changes nothing."""
    zones, appended, appends = [], [], list[bytes]()
    for zone, each in changes.zones.items():
        has_more = each.checkpoint or each.release or each.consumed is not None or each.alarm_s is not None
        if each.entry and each.positions and not has_more:
            entry = seal(each.entry, place_in_zone(zone, "journal"))
            appended.append(zone)
            appends += b"%d" % each.positions[0], sum_of_positions(*each.positions), entry
        else:
            zones.append(_pack_zone(zone, each))
    return request(
        "commit",
        ignore,
        **vars(fence),
        sequence=sequence,
        players=players,
        zones=zones,
        appended=appended,
        appends=appends,
        messages=[
            (zone, str(account), name, body and seal_message(body))
            for zone, (account, body, name) in changes.messages
        ],
        locations=[
            (str(account), zone, record and seal_message(record))
            for account, (zone, record) in changes.locations.items()
        ],
        erased=[*map(str, changes.erased)],
        letters=[(str(account), seal_message(body), is_kept) for account, body, is_kept in changes.letters],
        scores=[(str(score), str(account)) for account, score in changes.scores.items()],
        reports=[seal(report, REPORT) for report in changes.reports],
        reports_kept=REPORTS_KEPT,
        cards=[_pack_card(card) for card in changes.cards],
        ledger=[(line, str(amount)) for line, amount in changes.ledger.items()],
        receipts=list(changes.receipts.items()),
        journal_tail=JOURNAL_TAIL,
        set_aside=[item.encode() for item in changes.set_aside],
        lost_mail=[str(item.account) for item in changes.set_aside if item.account],
        cleared=changes.cleared,
        receipt_ms=RECEIPT_MS,
        empty_zone_ms=EMPTY_ZONE_MS,
    )
