"""Places that are drawn by hand, as maps of characters, for the generator to set down in the land."""

from collections.abc import Iterator, Mapping
from typing import Annotated, Literal

from pydantic import Field

from shard.games.greed.content.schema import keys
from shard.games.greed.content.schema.fields import Distance, Key, Level, Model, Name, Seconds
from shard.games.greed.limits import MAX_SITE_RISE, MAX_SITE_SIDE

Symbol = Annotated[str, Field(pattern=r"^[!-~]$")]


class Mark(Model):
    """What one character of a map stands for."""

    tile: keys.Tile | None = None
    rise: int = Field(default=0, ge=0, le=MAX_SITE_RISE)
    enemy: keys.Enemy | None = None
    trigger: keys.Trigger | None = None
    cache: keys.Loot | None = None
    link: Key | None = None
    """Joins switches to doors, or two teleporters."""
    extra_levels: int = Field(default=0, ge=-20, le=20)
    rebuild_s: Seconds | None = None


Marks = Annotated[dict[Symbol, Mark], Field(max_length=94)]


class Site(Model):
    name: Name
    placed: Literal["start", "highway", "scattered"]
    distance: Distance = 0
    """From each starting village, along the highway, or the least from the starting villages."""
    level: Level | None = None
    """By default, that of the enemies round it."""
    weight: int = Field(default=1, ge=1, le=1_000)
    track: bool = True
    floor: keys.Tile | None = None
    """The tile under marks that name none. By default, the region's ground."""
    rebuild_s: Seconds
    map: str = Field(max_length=4 * MAX_SITE_SIDE**2)
    marks: Marks = Field(default={})

    @property
    def rows(self) -> list[str]:
        return self.map.split()

    def cells(self, shared: Mapping[str, Mark]) -> Iterator[tuple[int, int, Mark]]:
        """Each column, row and mark, except where a dot leaves the bare ground."""
        marks = {**shared, **self.marks}
        for y, row in enumerate(self.rows):
            yield from ((x, y, marks[symbol]) for x, symbol in enumerate(row) if symbol != ".")
