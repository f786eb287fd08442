"""One tick's changes, saved whole or not at all."""

from collections import defaultdict
from collections.abc import Sequence
from dataclasses import dataclass, field
from typing import NamedTuple, Protocol

from store.checksums import place_in_zone, seal, seal_message, sum_of_positions
from store.client.requests import Request, ignore, request
from store.world.ownership import Fence
from store.world.quarantine import Quarantined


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
    new_owner: str | None = None
    """The incarnation that a released zone goes to. Should that be gone, the zone wants another."""
    alarm_s: int | None = None
    """The Unix time from which the zone wants an owner, even with nobody in it. 0 for never."""
    positions: tuple[int, int] | None = None
    """Of the entry and of the last checkpoint. With only an entry to save, they spare Redis a read."""


class Write(Protocol):
    """A change to something other than zones and players, such as a mailbox, a ranking or a listing."""

    def pack(self) -> Sequence[object]:
        """The name of one of commit.lua's WRITES, and its arguments."""


@dataclass
class Changes:
    zones: defaultdict[str, ZoneChanges] = field(default_factory=lambda: defaultdict(ZoneChanges))
    messages: list[tuple[str, Message]] = field(default_factory=list)
    """Each with the zone that it is posted to."""
    locations: dict[int, Location | None] = field(default_factory=dict)
    """By account. None erases the player."""
    ledger: dict[str, int] = field(default_factory=dict)
    quarantined: list[Quarantined] = field(default_factory=list)
    writes: list[Write] = field(default_factory=list)
    """Applied last, in this sequence."""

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


def _pack_location(account: int, location: Location | None) -> Sequence[object]:
    if location is None:
        return (str(account),)
    return str(account), location.zone, location.record and seal_message(location.record)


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
        locations=[_pack_location(*each) for each in changes.locations.items()],
        ledger=[(line, str(amount)) for line, amount in changes.ledger.items()],
        quarantined=[
            (item.encode(), bool(item.account) and str(item.account)) for item in changes.quarantined
        ],
        writes=[write.pack() for write in changes.writes],
    )
