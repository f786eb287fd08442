"""All that a shard reads at the start of a tick, taken at one moment."""

from collections.abc import Sequence
from dataclasses import dataclass
from typing import Any

from store.checksums import MESSAGE, Corrupt, correct_account, sum_of_address, unseal
from store.client.requests import Request, request
from store.world.commits import Message
from store.world.feeds import Feed
from store.world.journals import stream_position
from store.world.ownership import Fence


@dataclass(frozen=True)
class TickInput:
    as_of: int
    """The number of commits that the world had then."""
    ownerless: list[str]
    """Zones that want an owner: for their messages, their players or their alarm."""
    inboxes: dict[str, list[tuple[int, Message]]]
    """The first messages that no commit has consumed, with their positions."""
    moves: dict[str, str]
    """Zones to transfer, and to which incarnation. One that goes to its own owner is to be saved whole."""
    feed: Feed
    shards: set[str]
    """The incarnations that are alive."""
    absent: list[int]
    """The expected players who are neither with this shard nor on their way to it."""
    crashes: list[bytes]
    """The culprits that `store.world.crashes` has recorded, and that have not lapsed."""
    has_due_claims: bool = False


NO_INPUT = TickInput(0, [], {}, {}, Feed(0), set(), [], [])


def read_message(fields: list[bytes]) -> Message:
    """Its body is `Corrupt` if any of it is damaged."""
    match fields:
        case [b"account", account, b"name", name, b"body", body, b"sum", address]:
            if address == sum_of_address(account, name):
                if name and not body:
                    return Message(int(account), b"", name.decode(errors="replace"))
                return Message(int(account), unseal(body, MESSAGE))
            # Its body may be a player, so it is quarantined under their number.
            if right := correct_account(account, name, address):
                return Message(int(right), Corrupt(body))
    return Message(0, Corrupt(b"\0".join(fields)))


def _name(stored: bytes) -> str:
    """A damaged one then names nothing that exists."""
    return stored.decode(errors="replace")


def poll(
    fence: Fence,
    feed_position: int,
    expected: Sequence[int],
    now_s: int = 0,
    content: str | None = None,
) -> Request[TickInput]:
    """Refused as stale unless `content`, if given, is the hash of the game's current content."""

    def convert(reply: list[Any]) -> TickInput:
        as_of, ownerless, inboxes, moves, feed, shards, absent, crashes, due_claims = reply
        return TickInput(
            int(as_of),
            [_name(zone) for zone in ownerless],
            {
                _name(zone): [(stream_position(id_), read_message(fields)) for id_, fields in entries]
                for zone, entries in inboxes
            },
            {_name(zone): _name(target) for zone, target in sorted(moves)},
            Feed.from_reply(feed_position, *feed),
            set(map(_name, shards)),
            [int(account) for account in absent],
            crashes,
            due_claims > 0,
        )

    return request(
        "poll",
        convert,
        **vars(fence),
        feed_position=feed_position,
        expected=[str(account) for account in expected],
        now_s=now_s,
        content=content,
    )
