"""Small pictures: a badge for each item, chosen by its effect, and portraits of units."""

from typing import Any

import numpy as np

from clients.desktop.art import palette as p
from clients.desktop.art.font import GLYPHS, Mask, read_sheet
from clients.desktop.art.shapes import Model, Pixels, placed, vertices

_SHEETS = {
    "repair ammunition experience damage capture shuffle recall homing cleanse moves speed strength": """
..###.. .#...#. ...#... ....##. #.#.#.# ....#.. .....## ...#... ...#... ...###. #..#... ...#...
..###.. ###.### ...#... ...#... ####### ######. ...#### ..###.. ..###.. ..###.. ##.##.. ..###..
####### ###.### ####### .#####. .#####. ....#.. ####### .#####. .#####. .###... .##.##. .#####.
####### ###.### .#####. ##.#### ..###.. ....... ####### ####### ####### ####### ..##.## ###.###
####### ###.### ..###.. ####### ..###.. ..#.... .#.#### .##.##. #.##### ...###. .##.##. ...#...
..###.. ....... .##.##. ####### ...#... .###### .#...## .##.##. ##.#### ..###.. ##.##.. .##.##.
..###.. ###.### .#...#. .#####. ...#... ..#.... ....... .##.##. .#####. .##.... #..#... ##...##
""",
    "armour range vision regeneration amphibious climb leech thorns splash cloak stun free_shots": """
####### ..###.. ....... .##.##. .##...# ....### ##...## #..#..# #..#..# ..###.. ####... .......
###.### .#.#.#. ..###.. ####### #..###. ....### ##...## .#.#.#. ....... .#####. ..#.... .##.##.
###.### #..#..# .#...#. ###.### ....... ..##### ....... ..###.. ..###.. #..#..# .#..### #..#..#
###.### ###.### #..#..# ##...## .##...# ..##### ##...## ####### #.###.# ####### ####..# #..#..#
.#####. #..#..# .#...#. .##.##. #..###. ####### ##...## ..###.. ..###.. ####### .....#. #..#..#
..###.. .#.#.#. ..###.. ..###.. ....... ####### ####### .#.#.#. ....... ####### ....#.. .##.##.
...#... ..###.. ....... ...#... ####### ....... .#####. #..#..# #..#..# #.#.#.# ....### .......
""",
    "learning deployments reach steady piercing jammed rooted unknown pause": """
###.### ###.### ...#### ...#... ...#... ..###.. ..###.. .#####. .##.##.
#.###.# ###.### .....## .#####. ...#.#. .#...#. ...#... ##...## .##.##.
#..#..# ###.### ....#.# ####### ...#.## #...#.# .#####. ....##. .##.##.
#..#..# ....... ...#..# ....... ####### #..#..# ...#... ...##.. .##.##.
#..#..# ###.### ..#.... .#####. ...#.## #.#...# #..#..# ...##.. .##.##.
####### ###.### ##..... ..###.. ...#.#. .#...#. ##.#.## ....... .##.##.
...#... ###.### ##..... ...#... ...#... ..###.. .#####. ...##.. .##.##.
""",
    "strong even weak rare attack": """
...#... ....... ....... ...#... #
..###.. ####### ####### ..###.. #
..###.. ####### ####### .#####. #
.#####. ....... .#####. ####### #
.#####. ####### .#####. .#####. .
####### ####### ..###.. ..###.. #
####### ....... ...#... ...#... .
""",
}
SYMBOLS = {
    name: mask for names, sheet in _SHEETS.items() for name, mask in read_sheet(names.split(), sheet).items()
}
MARKERS = read_sheet(
    ("dot", "goal", "village", "flag", "carrier", "you"),
    """
....... ...#... ...#... .#####. #.....# ..###..
....... ..###.. ..###.. .#####. .#####. .#####.
..###.. .#####. .#####. .#####. .#.#.#. ###.###
..###.. ####### ####### .#..... .#####. ##...##
..###.. .#####. .#####. .#..... .#####. ###.###
....... ..###.. .##.##. .#..... .#.#.#. .#####.
....... ...#... .##.##. .#..... #.....# ..###..
""",
)
BADGE_BACKS = {"once": p.FERN, "short": p.SEA, "long": p.NAVY, "permanent": p.PLUM}


def filled(mask: Mask, colour: p.Colour) -> Pixels:
    return np.where(mask[..., None], opaque(colour), 0).astype(np.uint8)


def stamp(mask: Mask, colour: p.Colour = (1, 1, 1)) -> Pixels:
    """The mask in one colour, with a shadow below and to the right."""
    pixels = filled(np.pad(mask, (1, 0)), p.INK)
    pixels[:-1, :-1][mask] = opaque(colour)
    return pixels


def tally(text: str, colour: p.Colour, side: p.Colour) -> Pixels:
    """Digits on a dark plate of a side's colour, to be read over a fight."""
    mask = np.pad(np.hstack([np.pad(GLYPHS[each][:7], ((0, 0), (0, 1))) for each in text])[:, :-1], 1)
    pixels = filled(np.pad(np.ones_like(mask), 1), p.mix(side, p.INK, 0.55))
    pixels[1:-1, 1:-1][mask] = opaque(colour)
    return outlined(pixels)


def sign(symbol: str, colour: p.Colour) -> Pixels:
    return outlined(filled(np.pad(SYMBOLS[symbol], 1), colour))


def wreck(colour: p.Colour) -> Pixels:
    """A cross, where a unit has just been destroyed."""
    y, x = abs(np.mgrid[-10:11, -10:11])
    return outlined(filled((abs(x - y) <= 2) & (x + y <= 16), colour))


def badge(item: dict[str, Any]) -> Pixels:
    pixels = badge_frame(item["harmful"], item["lasts"], bool(item["radius"]))
    symbol = next((SYMBOLS[name] for name in item["effects"] if name in SYMBOLS), SYMBOLS["unknown"])
    pixels[3:-3, 3:-3][symbol] = opaque(p.GOLD if len(item["effects"]) > 1 else p.WHITE)
    return pixels


def badge_frame(is_harmful: bool, lasts: str, is_mega: bool) -> Pixels:
    """Red if it is for enemies, or else coloured by how long it lasts. A mega form has a gold rim."""
    back = p.mix(p.WINE, p.RED, 0.4) if is_harmful else BADGE_BACKS.get(lasts, p.IRON)
    pixels = np.zeros((13, 13, 4), np.uint8)
    pixels[1:-1] = pixels[:, 1:-1] = opaque(p.INK)
    pixels[1:-1, 1:-1] = opaque(p.GOLD if is_mega else p.mix(back, p.WHITE, 0.35))
    pixels[2:-1, 2:-1] = pixels[2:-1, 2:-1] if is_mega else opaque(p.mix(back, p.INK, 0.35))
    pixels[2:-2, 2:-2] = opaque(back)
    return pixels


def portrait(model: Model, tint: p.Colour, size: int, degrees: float = 130) -> Pixels:
    """A three-quarter view that fills a square, with an outline."""
    faces = vertices(placed(model, degrees=degrees)).reshape(-1, 4, 11)
    faces = faces[faces[:, 0, 3:6] @ (0, -0.8, 0.6) > 0.01]
    x, y, z = faces[..., 0], faces[..., 1], faces[..., 2]
    points = np.stack([x, -0.6 * y - 0.8 * z, 0.6 * z - 0.8 * y], axis=2)
    low, high = points.min(axis=(0, 1)), points.max(axis=(0, 1))
    points = (points - (low + high) / 2) * (size - 2) / max((high - low)[:2].max(), 1) + size / 2
    rows, columns = np.mgrid[:size, :size] + 0.5
    nearest = np.full((size, size), -np.inf)
    pixels = np.zeros((size, size, 4), np.uint8)
    for corners, look in zip(points, faces[:, 0], strict=True):
        inside = np.ones((size, size), bool)
        for (ax, ay, _), (bx, by, _) in zip(corners, np.roll(corners, -1, 0), strict=True):
            inside &= (bx - ax) * (rows - ay) - (by - ay) * (columns - ax) <= 1e-4
        normal = np.cross(corners[2] - corners[0], corners[3] - corners[1])
        depth = (
            corners[0, 2]
            - ((columns - corners[0, 0]) * normal[0] + (rows - corners[0, 1]) * normal[1]) / normal[2]
        )
        inside &= depth > nearest
        nearest[inside] = depth[inside]
        light = 0.62 + 0.45 * max(0, look[3:6] @ (-0.45, -0.3, 0.84))
        pixels[inside] = (*np.minimum(255, 255 * light * look[6:9] * (tint if look[9] else 1)), 255)
    return outlined(pixels)


def pointer(angle: float, colour: p.Colour) -> Pixels:
    """An arrowhead. The angle is clockwise from the right."""
    y, x = np.mgrid[-9:10, -9:10]
    along, across = x * np.cos(angle) + y * np.sin(angle), y * np.cos(angle) - x * np.sin(angle)
    head = (abs(across) <= (7 - along) / 2) & (along >= -2.5 - abs(across) / 2)
    pixels = filled(head, colour)
    pixels[head & (across < -0.5)] = opaque(p.mix(colour, p.WINE, 0.35))
    return outlined(pixels)


def outlined(pixels: Pixels) -> Pixels:
    solid = pixels[..., 3] > 0
    beside = np.any([np.roll(solid, step, axis) for step in (-1, 1) for axis in (0, 1)], axis=0)
    pixels[beside & ~solid] = opaque(p.INK)
    return pixels


def opaque(colour: p.Colour) -> tuple[int, ...]:
    return (*(round(255 * each) for each in colour), 255)
