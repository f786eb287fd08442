"""One tick's changes, saved whole or not at all."""

from collections import defaultdict
from collections.abc import Sequence
from dataclasses import dataclass, field, replace
from typing import NamedTuple, Protocol

from store.checksums import place_in_zone, seal, seal_message
from store.client.requests import Request, request
from store.world.feeds import ToOwner, ToPeer, pack_item
from store.world.journals import pack_entry
from store.world.ownership import Fence
from store.world.parts import pack_part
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
    starts_journal: bool = False
    """This commit has the zone's first section in this journal since its checkpoint."""
    checkpoint: Checkpoint | None = None
    consumed: int | None = None
    """The position of the last message of the inbox that these changes account for."""
    release: bool = False
    new_owner: str | None = None
    """The incarnation that a released zone goes to. Should that be gone, the zone wants another."""
    alarm_s: int | None = None
    """The Unix time from which the zone wants an owner, even with nobody in it. 0 for never."""


class Write(Protocol):
    """A change to something other than zones and players, such as a mailbox, a ranking or a listing."""

    def pack(self) -> Sequence[object]:
        """The name of one of commit.lua's WRITES, and its arguments."""


@dataclass
class Changes:
    sections: dict[str, bytes] = field(default_factory=dict)
    """Of the journal's entry, by zone. A checkpoint in the same commit includes its zone's."""
    zones: defaultdict[str, ZoneChanges] = field(default_factory=lambda: defaultdict(ZoneChanges))
    messages: list[tuple[str, Message]] = field(default_factory=list)
    """Each with the zone that it is posted to."""
    locations: dict[int, Location | None] = field(default_factory=dict)
    """By account. None erases the player."""
    ledger: dict[str, int] = field(default_factory=dict)
    quarantined: list[Quarantined] = field(default_factory=list)
    writes: list[Write] = field(default_factory=list)
    """Applied last, in this sequence."""
    to_peers: list[ToPeer] = field(default_factory=list)
    to_owners: list[ToOwner] = field(default_factory=list)

    def __bool__(self) -> bool:
        return any(vars(self).values())


def _pack_zone(zone: str, changes: ZoneChanges) -> dict[str, object]:
    packed = {"id": zone, **vars(changes)}
    if (checkpoint := packed.pop("checkpoint")) is not None:
        packed["head"] = seal(checkpoint.head, place_in_zone(zone, "head"))
        packed["parts"] = [
            (part, data and pack_part(zone, part, data)) for part, data in checkpoint.parts.items()
        ]
    return packed


def _pack_location(account: int, location: Location | None) -> Sequence[object]:
    if location is None:
        return (str(account),)
    return str(account), location.zone, location.record and seal_message(location.record)


def commit(
    fence: Fence, sequence: int, changes: Changes, players: int, keep_from: int | None = None
) -> Request[bool]:
    """Refused as "fenced", "not_owner" or "out_of_order". A repeat of the last one changes nothing.

    An entry's position in the journal is its commit's `sequence`. `keep_from` is the earliest that any zone
    needs after this commit, if one does. Returns whether some of those have been lost.
    """
    index, records = pack_entry(changes.sections)[1::2] if keep_from else (None, b"")
    packed = request(
        "commit",
        bool,
        **vars(fence),
        sequence=sequence,
        players=players,
        keep_from=keep_from,
        index=index,
        zones=[_pack_zone(zone, each) for zone, each in changes.zones.items()],
        to_peers=[(peer, pack_item(fence.incarnation, body)) for peer, body in changes.to_peers],
        to_owners=[
            (zone, pack_item(fence.incarnation, body), needs) for zone, body, needs in changes.to_owners
        ],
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
    return replace(packed, bulk=records)
