"""All that a shard reads at the start of a tick, taken at one moment."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from typing import Any, NamedTuple

from store.commits import Message
from store.journals import SavedZone, stream_position
from store.ownership import Fence
from store.requests import Request, request

# Messages read from one inbox in one tick.
MAIL_LIMIT = 256
# Only the zones of the earliest alarms are opened, so a backlog of them takes no memory.
ALARM_LIMIT = 32


class Watch(NamedTuple):
    """What to read of a zone that is not ours."""

    parts: Sequence[int]
    position: int | None
    """How far its journal has been followed, if at all."""


@dataclass(frozen=True)
class News:
    owner: str | None
    saved: SavedZone
    """With the entries after the watch's position; and after the checkpoint, if parts were asked for."""
    parts: dict[int, bytes | None]


@dataclass(frozen=True)
class Mail:
    as_of: int
    """The number of commits that the world had then."""
    ownerless: list[str]
    """Zones that want an owner: for their mail, their players or their alarm."""
    inboxes: dict[str, list[tuple[int, Message]]]
    """The first messages that no commit has consumed, with their positions."""
    moves: dict[str, str]
    """Zones to hand over, and to which incarnation."""
    news: dict[str, News]
    strays: list[int]
    """The expected players who are neither with this shard nor on their way to it."""


NO_MAIL = Mail(0, [], {}, {}, {}, [])


def read_message(fields: list[bytes]) -> Message:
    match fields:
        case [b"account", account, b"name", name, b"body", body] if account.isdigit() and len(account) < 19:
            return Message(int(account), body, name.decode(errors="replace"))
    # No game can read this body, so it is set aside with every field in it.
    return Message(0, b"\0".join([b"malformed", *fields]))


def poll(
    fence: Fence,
    watches: Mapping[str, Watch],
    expected: Sequence[int],
    now_s: int = 0,
    content: str | None = None,
) -> Request[Mail]:
    """Refused as stale unless `content`, if given, is the hash of the game's current content."""

    def convert(reply: list[Any]) -> Mail:
        as_of, ownerless, inboxes, moves, news, strays = reply
        return Mail(
            int(as_of),
            [zone.decode() for zone in ownerless],
            {
                zone.decode(): [(stream_position(id_), read_message(fields)) for id_, fields in entries]
                for zone, entries in inboxes
            },
            {zone.decode(): target.decode() for zone, target in sorted(moves)},
            {
                zone: News(
                    owner and owner.decode(),
                    SavedZone.from_reply(saved),
                    dict(zip(watch.parts, parts, strict=True)),
                )
                for (zone, watch), (owner, saved, parts) in zip(watches.items(), news, strict=True)
            },
            [int(account) for account in strays],
        )

    return request(
        "poll",
        convert,
        **vars(fence),
        watches=[(zone, *watch) for zone, watch in watches.items()],
        expected=[str(account) for account in expected],
        mail_limit=MAIL_LIMIT,
        now_s=now_s,
        content=content,
        alarm_limit=ALARM_LIMIT,
    )
