"""How each region builds its villages: the houses, the green and the streets."""

from typing import NamedTuple

from clients.desktop.art import palette as p
from clients.desktop.art.ground import BY_KEY, Look
from clients.desktop.art.shapes import TILE, Model, box, drum, panel, placed, plate


class Style(NamedTuple):
    walls: p.Colour
    roofs: tuple[p.Colour, ...]
    pitch: float
    """The height of one course of the roof. With 0 the roof is flat."""
    green: Look
    street: Look
    has_stilts: bool = False


_THATCH = p.mix(p.GOLD, p.OLIVE, 0.55)
BY_REGION = {
    "plains": Style(
        p.SAND,
        (p.BRICK, p.mix(p.SEA, p.SLATE, 0.45), p.mix(p.ORANGE, p.EARTH, 0.5), p.mix(p.WINE, p.BRICK, 0.35)),
        2.4,
        BY_KEY["village_green"],
        BY_KEY["village_street"],
    ),
    "forest": Style(
        p.EARTH,
        (p.PINE, p.mix(p.BARK, p.EARTH, 0.4)),
        3.6,
        Look(p.mix(p.FERN, p.GRASS, 0.5), p.LIME, "flowers", ("bush", *[""] * 15)),
        Look(p.mix(p.CLAY, p.EARTH, 0.35), p.BARK, "grit"),
    ),
    "desert": Style(
        p.mix(p.WHITE, p.SAND, 0.4),
        (p.SEA, p.GOLD, p.BRICK),
        0,
        Look(p.SAND, p.CLAY, "ripples", ("cactus", *[""] * 39)),
        Look(p.mix(p.BRICK, p.SAND, 0.55), p.EARTH, "slabs"),
    ),
    "marsh": Style(
        p.mix(p.CLAY, p.IRON, 0.4),
        (_THATCH, p.mix(_THATCH, p.EARTH, 0.4)),
        2.8,
        Look(p.mix(p.OLIVE, p.PINE, 0.4), p.LIME, "blades", ("reeds", *[""] * 11)),
        Look(p.CLAY, p.BARK, "planks"),
        has_stilts=True,
    ),
    "highlands": Style(
        p.STEEL,
        (p.SLATE, p.mix(p.SLATE, p.PLUM, 0.5)),
        1.6,
        Look(p.mix(p.OLIVE, p.GRASS, 0.3), p.VIOLET, "flowers", ("stone", *[""] * 19)),
        Look(p.mix(p.STEEL, p.IRON, 0.3), p.NIGHT, "cobbles"),
    ),
    "snow": Style(
        p.mix(p.WINE, p.BRICK, 0.5),
        (p.WHITE, p.mix(p.WHITE, p.FROST, 0.6)),
        3.4,
        BY_KEY["snow"],
        Look(p.mix(p.FROST, p.STEEL, 0.6), p.WHITE, "cobbles"),
    ),
}
USUAL_REGION = "plains"
"""Its style serves for an operator's own regions too."""
REGION_OF_GROUND = {
    "grass": "plains",
    "moss": "forest",
    "sand": "desert",
    "mud": "marsh",
    "heath": "highlands",
    "snow": "snow",
}


def village_looks(region: str) -> dict[str, Look]:
    """By tile."""
    style = BY_REGION[region]
    return {
        "village_green": style.green,
        "village_street": style.street,
        "house": style.green._replace(colour=p.mix(style.green.colour, p.EARTH, 0.4), props=("house",)),
    }


def house(columns: int, rows: int, variant: int, region: str) -> Model:
    """One building over a rectangle of tiles."""
    style = BY_REGION[region]
    width, depth, roof = columns * TILE - 3, rows * TILE - 3, style.roofs[variant % len(style.roofs)]
    model = (
        box((0, 0, 0), (width, depth, 2), p.STEEL)[:4] + box((0, 0, 2), (width, depth, 11), style.walls)[:4]
    )
    for degrees, count, away in (
        (0, columns, depth),
        (90, rows, width),
        (180, columns, depth),
        (270, rows, width),
    ):
        model += placed(_front(count, -away / 2 - 0.1, has_door=degrees % 180 == 0), degrees=degrees)
    if style.pitch:
        model += _pitched_roof(width, depth, 2 + min(columns, rows), style.pitch, roof)
    else:
        model += _flat_roof(width, depth, style.walls, roof)
    if not style.has_stilts:
        return model
    corners = [(x * (width / 2 - 2), y * (depth / 2 - 2), 0) for x in (-1, 1) for y in (-1, 1)]
    return placed(model, (0, 0, 6)) + [face for at in corners for face in box(at, (3, 3, 6), p.BARK)[:4]]


def _front(tiles: int, y: float, has_door: bool) -> Model:
    model: Model = []
    for index in range(tiles):
        x = (index - (tiles - 1) / 2) * TILE
        if has_door and index == tiles // 2:
            model += panel((x, y, 0), 7, 10, p.BARK) + panel((x, y - 0.1, 0), 5, 9, p.CLAY)
        else:
            model += panel((x, y, 4), 8, 6, p.BARK) + panel((x, y - 0.1, 5), 6, 4, p.GOLD)
    return model


def _pitched_roof(width: float, depth: float, courses: int, pitch: float, colour: p.Colour) -> Model:
    model: Model = []
    inset = (min(width, depth) + 1) / courses
    for course in range(courses):
        across, along = width + 3 - course * inset * 0.6, depth + 3 - course * inset
        shade = p.mix(colour, p.WHITE, 0.05 * course) if course % 2 else p.mix(colour, p.INK, 0.1)
        top = (1 - inset * 0.6 / across, 1 - inset / along)
        model += box((0, 0, 13 + course * pitch), (across, along, pitch), shade, top)
    x, y, height = width / 4, depth / 5, courses * pitch
    return model + box((x, y, 14), (4, 4, height), p.STEEL) + plate((x, y, 14 + height), 2, 2, p.INK)


def _flat_roof(width: float, depth: float, walls: p.Colour, dome: p.Colour) -> Model:
    x, y, radius = width / 7, depth / 8, min(width, depth) / 4
    return (
        box((0, 0, 13), (width + 1, depth + 1, 2), walls)
        + plate((0, 0, 15), width - 4, depth - 4, p.mix(walls, p.EARTH, 0.4))
        + drum((x, y, 15), radius, 4, dome, top=0.8, sides=8)
        + drum((x, y, 19), radius * 0.8, 3, dome, top=0.3, sides=8)
    )
