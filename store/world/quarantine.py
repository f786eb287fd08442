"""What a shard or a script could not use, kept for `tessera repair`."""

import contextlib
from collections.abc import Sequence
from typing import Literal, NamedTuple, Self

import msgpack

from store.checksums import QUARANTINED, Corrupt, correct, place_in_zone, seal
from store.world.journals import SavedZone
from store.world.parts import Parts, correct_part, pack_part


def _as_stored(zone: str, place: str | int, data: bytes) -> bytes:
    if isinstance(data, Corrupt):
        return bytes(data)
    return pack_part(zone, place, data) if isinstance(place, int) else seal(data, place_in_zone(zone, place))


class Quarantined(NamedTuple):
    zone: str
    what: str
    reason: str
    data: list[bytes]
    kind: Literal["message", "zone", "key", "other"] = "other"
    """What `data` has: a message's body; what `of_zone` was given; or the name of a key, which is now
    under `quarantine:`."""
    account: int = 0
    """Of a message."""
    is_intact: bool = False
    """The bytes are as they were written, and it was a rule that failed. So they can be put back."""

    @classmethod
    def of_message(
        cls, zone: str, account: int, body: bytes, reason: str, *, is_intact: bool = False
    ) -> Self:
        what = f"a message for account {account}" if account else "a message"
        return cls(zone, what, reason, [bytes(body)], "message", account, is_intact)

    @classmethod
    def of_zone(cls, zone: str, what: str, reason: str, parts: Parts, saved: SavedZone | None = None) -> Self:
        """Some parts of a zone, and perhaps its head and the sections that follow its checkpoint."""
        found: list[tuple[str | int, bytes | None]] = [*parts.items()]
        if saved is not None:
            found += [("head", saved.head), *(("journal", each) for each in saved.sections)]
        places = [place for place, data in found if data is not None]
        stored = [_as_stored(zone, place, data) for place, data in found if data is not None]
        return cls(zone, what, reason, [msgpack.packb(places), *stored], "zone")

    def corrected_zone(self) -> tuple[dict[int, bytes | None], list[bytes]]:
        """The parts and sections of `of_zone`. Beyond correction, a part is None and a section empty."""
        parts: dict[int, bytes | None] = {}
        sections = []
        for place, stored in zip(msgpack.unpackb(self.data[0]), self.data[1:], strict=True):
            if isinstance(place, int):
                data = correct_part(self.zone, place, stored)
                parts[place] = None if isinstance(data, Corrupt) else data
            elif place == "journal":
                sections.append(correct(stored, place_in_zone(self.zone, place)) or b"")
        return parts, sections

    def encode(self) -> bytes:
        return seal(msgpack.packb(self._asdict()), QUARANTINED)

    @classmethod
    def decode(cls, stored: bytes) -> Self:
        # A note that was damaged before its world had checksums passes its own.
        with contextlib.suppress(ValueError, TypeError):
            if data := correct(stored, QUARANTINED):
                return cls(**msgpack.unpackb(data))
        return cls("", "something", "the note of it is damaged too", [stored])

    def describe(self) -> str:
        return f"{self.what} of zone {self.zone}" if self.zone else self.what


class Unquarantine(NamedTuple):
    """A `Write` that takes a record off the list."""

    stored: bytes

    def pack(self) -> Sequence[object]:
        return "unquarantine", self.stored
