"""What stands on the land: plants, rocks, buildings, triggers and loot."""

import zlib

from clients.desktop.art import palette as p
from clients.desktop.art.shapes import (
    TINT,
    Model,
    Motion,
    box,
    drum,
    moving,
    pair,
    panel,
    placed,
    plate,
)

LEVEL = 7
"""The height of one level of terrain in the slanted view."""


def _pine(needles: p.Colour, tip: p.Colour) -> Model:
    return (
        box((0, 0, 0), (2, 2, 3), p.BARK)[:4]
        + drum((0, 0, 3), 6.5, 8, needles, top=0.35)[:6]
        + drum((0, 0, 9), 4.4, 9, tip, top=0)
    )


def _tree(leaves: p.Colour, crown: p.Colour) -> Model:
    return (
        box((0, 0, 0), (2, 2, 5), p.BARK)[:4]
        + drum((0, 0, 4), 4.5, 4, leaves, top=1.45)[:6]
        + drum((0, 0, 8), 6.5, 5, crown, top=0.55)
    )


def _stalks(colour: p.Colour, tip: p.Colour) -> Model:
    spots = ((-5, 2, 7), (0, 5, 9), (5, -2, 6))
    return [
        f for x, y, h in spots for f in box((x, y, 0), (1, 1, h), colour)[:4] + box((x, y, h), (1, 1, 2), tip)
    ]


SCENERY: dict[str, Model] = {
    "tree": _tree(p.PINE, p.FERN),
    "young_tree": _tree(p.FERN, p.mix(p.GRASS, p.LIME, 0.4)),
    "pine": _pine(p.PINE, p.mix(p.PINE, p.FERN, 0.5)),
    "snowy_pine": _pine(p.PINE, p.WHITE),
    "thicket": drum((0, 0, 0), 9.5, 8, p.mix(p.PINE, p.INK, 0.3), top=0.9)
    + drum((0, 0, 8), 8, 6, p.PINE, top=0.5)
    + plate((1, 1, 14), 2, 2, p.RED),
    "bush": drum((0, 0, 0), 3.6, 4, p.FERN, top=0.6),
    "reeds": _stalks(p.LIME, p.EARTH),
    "rock": drum((0, 0, 0), 9, 8, p.IRON, top=0.75) + drum((1, 1, 8), 5.5, 4, p.STEEL, top=0.5),
    "stone": drum((0, 0, 0), 2.8, 2.5, p.STEEL, top=0.6),
    "cactus": box((0, 0, 0), (2, 2, 10), p.FERN)
    + box((0, 0, 4), (8, 2, 2), p.FERN)
    + pair(box((3, 0, 6), (2, 2, 2), p.GRASS)),
    "dead_tree": box((0, 0, 0), (3, 3, 12), p.BARK, top=(0.4, 0.4))
    + placed(box((0, 0, 5), (1.5, 1.5, 5), p.BARK, lean=4), degrees=80),
    "wall": box((0, 0, 0), (16, 16, 5), p.IRON)[:4]
    + box((0, 0, 5), (16, 16, 1), p.SLATE)[:4]
    + box((0, 0, 6), (16, 16, 5), p.STEEL)
    + plate((0, 0, 11), 14, 14, p.mix(p.STEEL, p.SILVER, 0.5)),
    "broken_wall": box((0, 0, 0), (16, 16, 5), p.IRON)[:4]
    + box((0, 0, 5), (16, 16, 3), p.STEEL)
    + box((-3, 3, 8), (10, 10, 3), p.mix(p.STEEL, p.SILVER, 0.5))
    + plate((4, -4, 8), 5, 3, p.FERN),
    "works": box((0, 0, 0), (16, 16, 3), p.SLATE)[:4]
    + box((0, 0, 3), (16, 16, 8), p.mix(p.BRICK, p.BARK, 0.5))
    + plate((0, 0, 11), 14, 14, p.SLATE)
    + box((0, 0, 11), (8, 4, 1), p.IRON),
    "chimney": box((0, 0, 0), (16, 16, 11), p.mix(p.BRICK, p.BARK, 0.5))
    + drum((0, 0, 11), 5, 9, p.BRICK, top=0.8)
    + drum((0, 0, 20), 2.8, 0.2, p.INK),
    "steel_wall": box((0, 0, 0), (16, 16, 3), p.NIGHT)[:4]
    + box((0, 0, 3), (16, 16, 2), p.mix(p.GOLD, p.EARTH, 0.4))[:4]
    + box((0, 0, 5), (16, 16, 7), p.SLATE)
    + plate((0, 0, 12), 13, 13, p.IRON),
    "wheat": [f for y in (-4, 4) for f in box((0, y, 0), (14, 3, 4), p.mix(p.GOLD, p.OLIVE, 0.3), (1, 0.7))],
    "sandbags": [
        f for at in ((-4, -3, 0), (4, -3, 0), (0, 3, 0)) for f in box(at, (7, 5, 3), p.SAND, (0.7, 0.7))
    ],
    "tent": box((0, 0, 0), (16, 15, 12), p.mix(p.WINE, p.CLAY, 0.3), top=(0.05, 1))
    + box((0, 0, 0), (6, 15.4, 7), p.INK, top=(0.05, 1)),
    "slag": drum((0, 0, 0), 9, 7, p.NIGHT, top=0.7)
    + drum((1, 0, 7), 5, 7, p.mix(p.NIGHT, p.WINE, 0.4), top=0.2),
    "block": box((0, 0, 0), (16, 16, 10), TINT, top=(0.85, 0.85)),
    "tuft": drum((0, 0, 0), 3.6, 4, 0.75, top=0.5),
    "cliff": panel((0, -7.9, 0), 16, 2, p.mix(p.EARTH, p.BARK, 0.6))
    + panel((0, -7.9, 2), 16, LEVEL - 2, p.EARTH)
    + panel((-3, -8, 3), 5, 1, p.CLAY),
    "brink": panel((0, -8.1, LEVEL - 1.5), 16, 1.5, TINT),
}
ALIGNED = {"wall", "broken_wall", "works", "chimney", "block", "steel_wall", "wheat", "tent", "sandbags"}
"""These keep to the grid, and other scenery stands a little askew."""
LOW = {"bush", "stone", "tuft", "reeds"}

_CHEST = box((0, 0, 0), (12, 8, 5), p.EARTH) + pair(box((4, 0, 0), (2, 8.4, 5.1), p.GOLD))
_POD = (
    box((0, 0, 0), (16, 2, 5), p.SLATE, top=(0.6, 1))
    + drum((0, 0, 0), 6.5, 6, p.SILVER, top=0.9)
    + drum((0, 0, 6), 6, 2, p.ORANGE)
)
_POSTS = pair(box((7, 0, 0), (3, 6, 15), p.STEEL)) + box((0, 0, 14), (16, 5, 2), p.SILVER)
_PERSON = (
    pair(box((1.5, 0, 0), (2, 2, 3), p.NIGHT) + box((4, 0, 4), (2, 2, 4), p.SAND))
    + box((0, 0, 3), (7, 4, 6), TINT, top=(0.85, 0.9))
    + box((0, 0, 9), (5, 4, 5), p.SAND)
    + pair(panel((1.4, -2.1, 11), 1, 1.8, p.INK))
    + box((0, 0.6, 13.5), (6, 4.4, 2), p.BARK, top=(0.7, 0.7))
)
_HULK = placed(
    box((0, 0, 1), (9, 15, 4), p.mix(p.BRICK, p.BARK, 0.5))
    + box((0, 4, 5), (8, 5, 4), p.IRON, top=(0.8, 0.6))
    + box((5, -4, 0), (2, 4, 4), p.NIGHT)
    + box((-5, 4, 0), (2, 4, 4), p.NIGHT),
    degrees=65,
) + drum((5, -6, 0), 2.6, 1.6, p.NIGHT)
_WRECK = _HULK + box((-3, -1.5, 5), (6, 6, 4), p.CLAY) + plate((-3, -1.5, 9), 2, 6, p.GOLD)
_PLINTH = drum((0, 0, 0), 7, 2, p.STEEL, top=0.9, sides=8)
_FLAGPOLE = (
    drum((0, 0, 0), 6, 3, p.STEEL, top=0.7, sides=8)
    + box((0, 0, 3), (1.6, 1.6, 27), p.WHITE)
    + drum((0, 0, 30), 1.8, 2.4, p.GOLD, top=0.4)
)
TRIGGERS: dict[str, Model] = {
    "repair": drum((0, 0, 0), 8, 2, p.WHITE, top=0.9, sides=8)
    + plate((0, 0, 2), 10, 4, p.MINT)
    + plate((0, 0, 2), 4, 10, p.MINT)
    + pair(box((7, 5, 0), (2, 2, 10), p.STEEL))
    + box((0, 5, 10), (16, 2, 2), p.MINT),
    "switch": box((0, 0, 0), (10, 8, 3), p.IRON, top=(0.8, 0.8))
    + placed(box((0, 0, 3), (2, 2, 7), p.SILVER, lean=3) + box((0, 3, 9), (4, 4, 3), p.RED), degrees=90),
    "door": _POSTS
    + box((0, 0, 0), (12, 3, 13), p.IRON)
    + box((0, 0, 5), (12, 3.4, 3), p.ORANGE)
    + box((0, 0, 0), (1, 3.8, 13), p.INK),
    "gate": _POSTS
    + [face for x in (-3.5, 0, 3.5) for face in box((x, 0, 0), (1.4, 2, 14), p.NIGHT)]
    + box((0, 0, 4), (6, 4, 5), p.GOLD),
    "raised_bridge": box((0, 0, 0), (14, 3, 18), p.CLAY, lean=3)
    + pair(box((7, 0, 0), (3, 5, 12), p.BARK) + box((3, 0, 0), (1, 3.4, 18), p.EARTH, lean=3)),
    "teleporter": drum((0, 0, 0), 8, 2, p.SLATE, top=0.9, sides=8)
    + drum((0, 0, 2), 5.4, 0.3, p.VIOLET, sides=8)
    + moving(pair(box((5, 0, 5), (2, 2, 6), p.FROST)), Motion.ROTOR)
    + moving(
        drum((0, 0, 6), 0.3, 5, p.VIOLET, 11, 4) + drum((0, 0, 11), 3.3, 5, p.WHITE, 0, 4), Motion.ROTOR
    ),
    "chest": _CHEST
    + box((0, 0, 5), (12, 8, 3), p.CLAY, top=(1, 0.6))
    + pair(box((4, 0, 5), (2, 8.4, 3.2), p.GOLD, top=(1, 0.6)))
    + box((0, 0, 3), (2, 9, 3), p.WHITE),
    "drop_pod": _POD + drum((0, 0, 8), 5.5, 6, p.WHITE, top=0.35) + drum((0, 0, 14), 1.4, 2, p.RED),
    "open_drop_pod": _POD + drum((0, 0, 8), 4, 0.2, p.INK) + drum((7, 4, 0), 4, 4, p.WHITE, top=0.35),
    "open_chest": _CHEST + plate((0, 0, 5.2), 10, 6, p.INK) + box((0, 4, 5), (12, 2, 7), p.CLAY, lean=2),
    "sign": box((0, 0, 0), (2, 2, 6), p.BARK)
    + box((0, 0, 5), (12, 2, 9), p.CLAY, lean=1)
    + box((0, 0.3, 8), (8, 2.6, 1), p.BARK)
    + box((-1, 0.6, 11), (6, 2.6, 1), p.BARK),
    "notice_board": pair(box((6.5, 0, 0), (2, 2, 16), p.BARK))
    + box((0, -5, 4), (13, 1.6, 10), p.EARTH, lean=5)
    + box((0, 1, 15), (17, 3, 2), p.BRICK, top=(1, 0.1))
    + [
        face
        for x, z, colour in ((-3.6, 8, p.WHITE), (0, 7, p.GOLD), (3.6, 8.5, p.WHITE))
        for face in box((x, z / 2 - 7.6, z - 0.5), (2.8, 2, 5), colour, lean=2.5)
    ],
    "flag": _FLAGPOLE
    + box((7.5, -5, 20), (14, 1.4, 8), TINT, lean=6)
    + box((7.5, -3.8, 22.8), (4, 2.6, 3), p.WHITE, lean=2.2),
    "wild_flag": _FLAGPOLE
    + [f for z, w in ((25, 12), (21, 7), (17, 10)) for f in box((w / 2, 0, z), (w, 1.4, 3.6), p.SILVER)],
    "person": _PERSON,
    "courier": _PERSON
    + box((0, 1, 14), (6.4, 4.6, 2.5), p.GOLD, top=(0.7, 0.6))
    + box((4.5, -2, 2), (5, 3, 5), p.CLAY),
    "pilgrim": _PERSON
    + box((0, 1.4, 9), (7, 4, 9), p.OLIVE, top=(0.3, 0.6))
    + box((6, -1, 0), (1.2, 1.2, 18), p.BARK),
    "pedlar": placed(_PERSON, (-5, -2, 0), 0.9)
    + box((3, 1, 3), (10, 9, 5), p.EARTH)
    + [face for y in (-4, 6) for face in box((3, y, 0), (6, 1.4, 6), p.BARK, top=(0.6, 1))]
    + box((3, 1, 8), (10, 9, 6), TINT, top=(1, 0.3)),
    "road_wreck": _WRECK,
    "rigged_wreck": _WRECK,
    "open_road_wreck": _HULK,
    "open_rigged_wreck": _HULK,
    "field_pad": box((0, 0, 0), (14, 14, 1.5), p.OLIVE)
    + plate((0, 0, 1.5), 9, 3, p.MINT)
    + plate((0, 0, 1.5), 3, 9, p.MINT)
    + box((5, 6, 0), (5, 4, 7), p.IRON),
    "monument_plains": _PLINTH
    + box((0, 0, 2), (1.8, 1.8, 26), p.WHITE)
    + drum((0, 0, 26), 2.4, 3, p.GOLD, top=0.3)
    + [
        face
        for index, colour in enumerate((p.RED, p.GOLD, p.SKY, p.VIOLET))
        for face in placed(box((0, 10, 0), (2.4, 1, 25), colour, lean=-9), degrees=45 + 90 * index)
    ],
    "monument_forest": drum((0, 0, 0), 8, 4, p.BARK, top=0.7)
    + drum((0, 0, 4), 5.6, 16, p.EARTH)
    + drum((0, 0, 20), 5, 0.3, p.SAND)
    + pair(box((2.4, -4.6, 14), (2.4, 1.4, 2.4), p.GOLD) + box((7, 0, 13), (4, 2, 8), p.FERN, top=(0.3, 1)))
    + box((0, -4.6, 8), (6, 1.4, 2), p.INK),
    "monument_desert": _PLINTH
    + box((0, 0, 2), (8, 8, 20), p.IRON, top=(0.2, 0.2))
    + moving(box((0, 0, 22), (18, 3, 2), p.WHITE) + box((0, 0, 22), (3, 18, 2), p.BRICK), Motion.ROTOR),
    "monument_marsh": pair([f for y in (-4, 4) for f in box((4, y, 0), (1.6, 1.6, 14), p.BARK)])
    + box((0, 0, 13), (12, 12, 2), p.CLAY)
    + box((0, 0, 15), (7, 7, 9), p.GOLD, top=(0.8, 0.8))
    + box((0, 0, 24), (4, 4, 3), p.NIGHT, top=(0.1, 0.1)),
    "monument_highlands": drum((0, 0, 0), 8, 7, p.IRON, top=0.8)
    + drum((0.6, 0, 7), 5.8, 6, p.STEEL, top=0.8)
    + drum((-0.5, 0, 13), 4, 5, p.SILVER, top=0.7)
    + drum((0, 0, 18), 2.2, 4, p.VIOLET, top=0.5),
    "monument_snow": _PLINTH
    + drum((0, 0, 2), 2.6, 9, p.SLATE, top=2.7)
    + moving(drum((0, 0, 11), 5.5, 9, p.ORANGE, 0, 4) + drum((2, 0, 11), 4, 12, p.GOLD, 0, 4), Motion.ROTOR),
    "shop": box((0, -2, 0), (14, 9, 5), p.EARTH)
    + box((-4, -4, 5), (3, 3, 2), p.GOLD)
    + box((3, -4, 5), (4, 3, 2), p.SKY)
    + pair(box((6.5, 2, 0), (1.4, 1.4, 13), p.BARK))
    + [
        face
        for index in range(5)
        for face in box((index * 3.2 - 6.4, 3, 12), (3.2, 11, 3), p.WHITE if index % 2 else TINT, (1, 0.3))
    ],
}
COATS = (p.ORANGE, p.SEA, p.WINE, p.PLUM, p.BRICK, p.NAVY)

OTHERS: dict[str, Model] = {
    "crate": box((0, 0, 0), (10, 8, 4), p.CLAY) + pair(box((4, 0, 0), (2, 8.4, 4.2), p.EARTH)),
    "coins": drum((-2, 1, 0), 3, 4, p.GOLD)
    + drum((3, 0, 0), 3, 2, p.ORANGE)
    + drum((0, -3, 0), 3, 1, p.GOLD),
    "spark": plate((0, 0, 0), 18, 20, TINT),
    "ball": drum((0, 0, -7), 5, 7, TINT, top=1.7) + drum((0, 0, 0), 8.5, 7, TINT, top=0.55),
    "disc": drum((0, 0, 0), 8.4, 0.2, TINT)[6:],
    "round_pad": drum((0, 0, 0), 8.6, 0.2, 0.7)[6:],
    "square_pad": plate((0, 0, 0.2), 14.5, 14.5, 0.62),
    "hazard": plate((0, 0, 0.3), 15, 15, TINT)
    + [face for degrees in (45, 135) for face in placed(plate((0, 0, 0.4), 16, 2, p.INK), degrees=degrees)],
    "dot": placed(plate((0, 0, 0.2), 3, 3, TINT), degrees=45),
    "edge": plate((0, 7.4, 0.2), 16, 1.2, TINT),
    "square": plate((0, 0, 0.3), 14, 14, TINT),
    "ring": [
        face
        for degrees in range(0, 360, 45)
        for face in placed(plate((0, 9, 0.3), 8, 1.2, TINT), degrees=degrees)
    ],
    "arrow": plate((0, 10.5, 0.4), 7, 4, TINT, nose=0),
    "brackets": [
        face
        for degrees in range(0, 360, 90)
        for face in placed(pair(plate((6, 7.5, 0.5), 5, 1.6, TINT)), degrees=degrees)
    ],
}


def coat_of(trigger: str) -> p.Colour:
    """The colour of a person's clothes or a shop's awning."""
    return COATS[zlib.crc32(trigger.encode()) % len(COATS)]
