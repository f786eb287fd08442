"""A zone of a grid has an id in the store, such as "3,4", and an index in the core."""

import re
from functools import cache
from itertools import product

from core_ext.engine.engine import CHUNK_SIDE, MAX_ZONES_ACROSS, ZONE_SIDE
from protocol.view import OFFSETS

Chunk = tuple[int, int]

CHUNKS_ACROSS = ZONE_SIDE // CHUNK_SIDE


def zone_at(x: int, y: int) -> str:
    return f"{x // ZONE_SIDE},{y // ZONE_SIDE}"


def is_zone(name: str) -> bool:
    """A name from the store may be damaged."""
    found = re.fullmatch(r"(0|[1-9][0-9]{0,2}),(0|[1-9][0-9]{0,2})", name)
    return found is not None and max(map(int, found.groups())) < MAX_ZONES_ACROSS


def corner_of(zone: str) -> tuple[int, int]:
    zone_x, zone_y = zone.split(",")
    return int(zone_x) * ZONE_SIDE, int(zone_y) * ZONE_SIDE


@cache
def index_of(zone: str) -> int:
    x, y = corner_of(zone)
    return y // ZONE_SIDE * MAX_ZONES_ACROSS + x // ZONE_SIDE


@cache
def zone_of_index(index: int) -> str:
    return f"{index % MAX_ZONES_ACROSS},{index // MAX_ZONES_ACROSS}"


def part_of(chunk_x: int, chunk_y: int) -> tuple[str, int]:
    zone = zone_at(chunk_x * CHUNK_SIDE, chunk_y * CHUNK_SIDE)
    return zone, chunk_y % CHUNKS_ACROSS * CHUNKS_ACROSS + chunk_x % CHUNKS_ACROSS


def chunk_of(zone: str, part: int) -> tuple[int, int]:
    x, y = corner_of(zone)
    return x // CHUNK_SIDE + part % CHUNKS_ACROSS, y // CHUNK_SIDE + part // CHUNKS_ACROSS


def neighbours_of(zone: str) -> list[str]:
    x, y = corner_of(zone)
    return [zone_at(x + dx * ZONE_SIDE, y + dy * ZONE_SIDE) for dx, dy in OFFSETS]


def region_of(zone: str, world_size: int, regions: int) -> int:
    """Cut the world across its longer side, and each piece again, until there are so many equal ones."""
    middle = [each + ZONE_SIDE / 2 for each in corner_of(zone)]
    sides, first = [float(world_size)] * 2, 0
    while regions > 1:
        axis, before = int(sides[1] > sides[0]), regions // 2
        cut = sides[axis] * before / regions
        if middle[axis] < cut:
            sides[axis], regions = cut, before
        else:
            middle[axis], sides[axis] = middle[axis] - cut, sides[axis] - cut
            first, regions = first + before, regions - before
    return first


def zones_around(zone: str) -> list[str]:
    """The nine with this one in the middle. Some may be outside any world."""
    x, y = corner_of(zone)
    return [zone_at(x + dx, y + dy) for dx, dy in product((-ZONE_SIDE, 0, ZONE_SIDE), repeat=2)]


def zones_near(chunk_x: int, chunk_y: int) -> list[str]:
    """Those of the nine chunks around one. Some may be outside any world."""
    columns, rows = (
        range((at - 1) // CHUNKS_ACROSS, (at + 1) // CHUNKS_ACROSS + 1) for at in (chunk_x, chunk_y)
    )
    return [f"{x},{y}" for x in columns for y in rows]
