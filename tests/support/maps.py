"""ASCII maps. The top left mark is tile 0, 0, and all beyond the drawing is grass.

    . grass    # wall    ~ water    , village    + repair pad    1 to 7 grass of that height

A letter is a piece from the legend. Without an entry, a capital is a plain mech and any other letter a
plain hostile unit.
"""

from dataclasses import KW_ONLY, dataclass

from core_ext.engine.engine import CHUNK_SIDE

TILE_MARKS = {"#": "wall", "~": "water", ",": "village"}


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

    def land(self, chunk_x, chunk_y, content):
        """One chunk's tiles and heights, as a generator gives them."""
        rows = list(content.tiles)
        tiles, heights = bytearray([rows.index("grass")]) * CHUNK_SIDE**2, bytearray(CHUNK_SIDE**2)
        for (x, y), (key, height) in self.terrain.items():
            if (x // CHUNK_SIDE, y // CHUNK_SIDE) == (chunk_x, chunk_y):
                index = y % CHUNK_SIDE * CHUNK_SIDE + x % CHUNK_SIDE
                tiles[index], heights[index] = rows.index(key), height
        return bytes(tiles), bytes(heights)
