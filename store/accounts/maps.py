"""Maps: what an account has explored of each zone."""

from collections.abc import Sequence
from typing import NamedTuple

from store.checksums import LANDMARKS, intact, seal
from store.client.requests import Request, request
from store.limits import MAP_SQUARE_BYTES


class ZoneMap(NamedTuple):
    squares: bytes
    """For each, a byte for its place in the zone, and two that the game chooses. They have no checksum."""
    landmarks: bytes = b""


class AddToMap(NamedTuple):
    """A `Write` that adds the squares that are new, and replaces the landmarks if it has any.

    A map that is full forgets the zone that it has least of.
    """

    account: int
    zone: str
    seen: ZoneMap

    def pack(self) -> Sequence[object]:
        squares, landmarks = self.seen
        return "add_to_map", str(self.account), self.zone, squares, landmarks and seal(landmarks, LANDMARKS)


def read_map(game: str, account: int) -> Request[dict[str, ZoneMap]]:
    """Damaged landmarks are left out, until the next visit replaces them."""

    def convert(reply: list[list[bytes]]) -> dict[str, ZoneMap]:
        explored, landmarks = (dict(zip(each[::2], each[1::2], strict=True)) for each in reply)
        return {
            zone.decode(errors="replace"): ZoneMap(
                squares[: len(squares) - len(squares) % MAP_SQUARE_BYTES],
                *intact([landmarks.get(zone, b"")], LANDMARKS),
            )
            for zone, squares in explored.items()
        }

    return request("read_map", convert, game=game, account=str(account))
