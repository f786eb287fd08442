"""Where the core keeps each field in memory. No record or frame depends on it."""

from collections.abc import Iterable
from typing import NamedTuple

from protocol.limits import MAX_ROWS
from protocol.view import Field


class Place(NamedTuple):
    """Both are in bytes."""

    offset: int
    width: int


def lay_out(fields: Iterable[Field]) -> dict[Field, Place]:
    """Each is as wide as its largest value. They go by number, so the engine's lie alike in every game."""
    places, offset = {}, 0
    for field in sorted(fields):
        largest = MAX_ROWS if field.table else field.largest
        places[field] = Place(offset, (largest.bit_length() + 7) // 8)
        offset += places[field].width
    return places
