"""A feed brings a live incarnation what its peers have for it, in the order of their commits.

Unlike an inbox it carries nothing of value, and ends with the incarnation. Its reader is told of any loss.
"""

from collections.abc import Sequence
from typing import NamedTuple, Self

from store.checksums import FEED, Corrupt, seal, unseal
from store.world.journals import stream_position


class ToPeer(NamedTuple):
    incarnation: str
    body: bytes


class ToOwner(NamedTuple):
    """For whoever owns a zone at the commit. With no owner it is dropped."""

    zone: str
    body: bytes
    needs_owner: bool = False
    """If it is dropped, the zone wants an owner, so that a repeat will have one."""


class FromPeer(NamedTuple):
    incarnation: str
    body: bytes


class Feed(NamedTuple):
    position: int
    """From which to read on."""
    items: Sequence[FromPeer] = ()
    has_gap: bool = False
    """Some were lost, so the rest are left out too."""

    @classmethod
    def from_reply(cls, position: int, is_continuous: bool, entries: list[tuple[bytes, list[bytes]]]) -> Self:
        end = stream_position(entries[-1][0]) if entries else position if is_continuous else 0
        found = [unseal(fields[-1], FEED) for _, fields in entries]
        if (
            not is_continuous
            or end != position + len(found)
            or any(isinstance(each, Corrupt) for each in found)
        ):
            return cls(end, (), True)
        senders = (each.partition(b" ") for each in found)
        return cls(end, [FromPeer(sender.decode(), body) for sender, _, body in senders])


def pack_item(sender: str, body: bytes) -> bytes:
    return seal(b"%s %s" % (sender.encode(), body), FEED)
