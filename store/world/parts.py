"""A zone's parts as they are stored: compressed, since a byte costs Redis more than it does LZ4."""

import contextlib
from collections.abc import Iterable, Mapping

from lz4 import block

from store.checksums import Corrupt, correct, place_in_zone, seal, unseal

Parts = Mapping[int, bytes | None]


def pack_part(zone: str, part: int | str, data: bytes) -> bytes:
    return seal(block.compress(data), place_in_zone(zone, part))


def unpack_parts(zone: str, parts: Iterable[int], found: Iterable[bytes | None]) -> dict[int, bytes | None]:
    """Any may be `Corrupt`."""
    return {
        part: None if stored is None else _unpack(unseal(stored, place_in_zone(zone, part)), stored)
        for part, stored in zip(parts, found, strict=True)
    }


def correct_part(zone: str, part: int, stored: bytes) -> bytes:
    """Still `Corrupt` if more than one bit has flipped."""
    return _unpack(correct(stored, place_in_zone(zone, part)) or Corrupt(), stored)


def _unpack(compressed: bytes, stored: bytes) -> bytes:
    if not isinstance(compressed, Corrupt):
        with contextlib.suppress(block.LZ4BlockError, ValueError):
            data: bytes = block.decompress(compressed)
            return data
    return Corrupt(stored)
