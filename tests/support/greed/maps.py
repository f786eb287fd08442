"""ASCII maps. The top left mark is tile 0, 0, and all beyond the drawing is grass.

    . grass    # wall    ~ water    , village    = road    + repair pad    1 to 7 grass of that height

A letter is a piece from the legend. Without an entry, a capital is a plain mech and any other letter a
plain hostile unit.
"""

from dataclasses import KW_ONLY, dataclass

from core_ext.engine.engine import CHUNK_SIDE
from shard.games.greed.content.schema.encounters import Enemy
from shard.games.greed.worldgen.land import ChunkPlan, TriggerSpawn, UnitSpawn

TILE_MARKS = {"#": "wall", "~": "water", ",": "village", "=": "road"}


@dataclass(frozen=True)
class Piece:
    base: str = "walker"
    turret: str = "fist"
    _: KW_ONLY
    credits: int = 0
    on: str = "grass"
    height: int = 0


@dataclass(frozen=True, kw_only=True)
class Mech(Piece):
    paced: bool = False


@dataclass(frozen=True, kw_only=True)
class Hostile(Piece):
    level: int = 1


@dataclass(frozen=True, kw_only=True)
class Ally(Piece):
    owner: str = "A"


def _enemy_key(name):
    return f"piece_{name}"


class Map:
    def __init__(self, drawing="", **legend):
        self.terrain = {}
        self.pieces = {}
        self.pads = []
        for y, row in enumerate(drawing.split()):
            for x, mark in enumerate(row):
                if mark.isalpha():
                    piece = legend.get(mark, Mech() if mark.isupper() else Hostile())
                    self.pieces[mark] = (x, y, piece)
                    self.terrain[x, y] = (piece.on, piece.height)
                elif mark == "+":
                    self.pads.append((x, y))
                else:
                    self.terrain[x, y] = (TILE_MARKS.get(mark, "grass"), int(mark) if mark.isdigit() else 0)

    def with_enemies(self, content):
        """The content, with a kind of enemy for each piece."""
        enemies = {
            _enemy_key(name): Enemy(
                name=name,
                base=piece.base,
                turret=piece.turret,
                credits_per_level=piece.credits // piece.level,
            )
            for name, (_, _, piece) in self.pieces.items()
            if isinstance(piece, Hostile)
        }
        return content.model_copy(update={"enemies": content.enemies | enemies})

    def plan(self, chunk_x, chunk_y, content):
        """A chunk with its hostile pieces and pads, for content that has come from `with_enemies`."""

        def is_here(x, y):
            return (x // CHUNK_SIDE, y // CHUNK_SIDE) == (chunk_x, chunk_y)

        units = [
            UnitSpawn(x, y, _enemy_key(name), piece.level)
            for name, (x, y, piece) in self.pieces.items()
            if isinstance(piece, Hostile) and is_here(x, y)
        ]
        pads = [TriggerSpawn(x, y, "repair_pad") for x, y in self.pads if is_here(x, y)]
        return ChunkPlan(*self.land(chunk_x, chunk_y, content), tuple(units), tuple(pads))

    def land(self, chunk_x, chunk_y, content):
        """One chunk's tiles and heights, as a generator gives them."""
        rows = list(content.tiles)
        tiles, heights = bytearray([rows.index("grass")]) * CHUNK_SIDE**2, bytearray(CHUNK_SIDE**2)
        for (x, y), (key, height) in self.terrain.items():
            if (x // CHUNK_SIDE, y // CHUNK_SIDE) == (chunk_x, chunk_y):
                index = y % CHUNK_SIDE * CHUNK_SIDE + x % CHUNK_SIDE
                tiles[index], heights[index] = rows.index(key), height
        return bytes(tiles), bytes(heights)
