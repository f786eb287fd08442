"""The lower half of each unit. Every class has its own outline."""

from typing import NamedTuple

from clients.desktop.art.palette import FROST, GOLD, INK, IRON, NIGHT, ORANGE, SILVER, SLATE, STEEL, WHITE
from clients.desktop.art.shapes import (
    DARK_TINT,
    TINT,
    Model,
    Motion,
    box,
    drum,
    moving,
    pair,
    placed,
    plate,
)


class Chassis(NamedTuple):
    model: Model
    deck: float
    """The height at which the turret sits."""
    altitude: float = 0
    turret_scale: float = 1

    def scaled(self, scale: float) -> "Chassis":
        return Chassis(placed(self.model, scale=scale), self.deck * scale, self.altitude, min(1.2, scale))

    def plus(self, extra: Model) -> "Chassis":
        return self._replace(model=self.model + extra)

    def with_turret(self, turret: Model) -> Model:
        return self.model + placed(turret, (0, 0, self.deck), self.turret_scale)


def _legs(model: Model) -> Model:
    return pair(moving(model, Motion.LEFT_LEG))


def _wheels(x: float, *ys: float) -> Model:
    return pair([face for y in ys for face in box((x, y, 0), (2, 4, 4), NIGHT, top=(1, 0.6))])


_MECH = Chassis(
    _legs(box((3, 0, 0), (4, 6, 2), IRON) + box((3, -1, 2), (2, 3, 6), SILVER))
    + box((0, 0, 7), (8, 8, 6), TINT, top=(1.15, 1.1))
    + box((0, 5, 8), (6, 3, 3), GOLD, top=(0.8, 0.6))
    + box((0, -5.5, 7), (7, 3, 5), SLATE)
    + pair(box((6.5, 0, 10), (3, 7, 4), TINT, top=(0.8, 0.8)) + box((6.5, 3, 7), (2, 8, 3), SILVER)),
    13,
    turret_scale=0.85,
)
_SCOUT = Chassis(
    _legs(box((3, 0, 0), (2, 5, 1), IRON) + box((3, 0, 1), (2, 2, 7), SILVER, lean=-2))
    + box((0, 0, 7), (8, 8, 4), TINT, nose=0.6)
    + box((0, 4, 8), (4, 2, 2), GOLD),
    11,
    turret_scale=0.75,
)
_TANK = Chassis(
    pair(
        box((5.5, 0, 0), (3, 12, 4), SLATE, top=(1, 1.17))
        + moving([f for y in (-4, 0, 4) for f in plate((5.5, y, 4), 3, 1, STEEL)], Motion.LEFT_LEG)
    )
    + box((0, 0, 1), (8, 13, 5), TINT, top=(1.1, 0.8)),
    6,
)
_BUGGY = Chassis(
    _wheels(5, -4, 4)
    + box((0, 0, 2), (8, 14, 3), TINT, nose=0.6)
    + box((0, 3, 5), (5, 3, 1), FROST)
    + box((0, -6, 6), (10, 2, 1), DARK_TINT),
    5,
    turret_scale=0.75,
)
_CRAWLER = Chassis(
    _wheels(5, -4.5, 0, 4.5)
    + drum((0, 0, 2), 5.5, 4, TINT, top=0.7, sides=8)
    + pair(box((2, 5, 3), (2, 2, 2), GOLD)),
    6,
    turret_scale=0.75,
)
_TRUCK = Chassis(
    _wheels(5.5, -5, -1, 5)
    + box((0, -2.5, 2), (10, 10, 6), DARK_TINT)
    + box((0, 5, 2), (9, 5, 5), TINT, top=(0.9, 0.6), lean=-1)
    + plate((0, 4, 7), 7, 2, FROST),
    8,
    turret_scale=0.8,
)
_JET = Chassis(
    box((0, 1, 0), (4, 15, 3), SILVER, nose=0.3)
    + box((0, -1, 1), (16, 8, 1), TINT, nose=0.15)
    + box((0, -6, 2), (1, 3, 4), TINT)
    + box((0, -7, 0), (2, 2, 2), ORANGE),
    3,
    6,
    0.55,
)
_DRONE = Chassis(
    placed(box((0, 0, 1), (14, 2, 1), SLATE) + box((0, 0, 1), (2, 14, 1), SLATE), degrees=45)
    + pair(drum((5, 5, 2), 2.6, 0.5, WHITE) + drum((5, -5, 2), 2.6, 0.5, WHITE))
    + box((0, 0, 0), (7, 8, 3), TINT, nose=0.7),
    3,
    6,
    0.55,
)
_BOMBER = Chassis(
    box((0, 0, 0), (5, 17, 4), DARK_TINT, top=(0.7, 0.95))
    + box((0, 2, 3), (20, 5, 1), TINT, nose=0.8)
    + box((0, -7, 3), (10, 3, 1), TINT)
    + pair(box((6, 3, 2), (2, 7, 3), SILVER))
    + plate((0, 7, 4), 3, 2, FROST),
    4,
    6,
    0.65,
)
_TENDER = Chassis(
    box((0, 1, 0), (9, 12, 5), TINT, top=(0.8, 0.9), nose=0.7)
    + box((0, -7, 3), (2, 6, 2), DARK_TINT)
    + box((0, -9, 4), (8, 2, 1), TINT)
    + moving(box((0, 0, 9), (20, 1.5, 0.5), SILVER) + box((0, 0, 9), (1.5, 20, 0.5), SILVER), Motion.ROTOR),
    5,
    6,
    0.65,
)
_BOAT = Chassis(
    box((0, -3, 0), (7, 9, 3), WHITE, top=(1.3, 1))
    + box((0, 5, 0), (7, 7, 3), WHITE, top=(1.3, 1), nose=0.05)
    + plate((0, -2.5, 3), 7, 8, TINT)
    + plate((0, 4, 3), 7, 5, TINT, nose=0.1)
    + box((0, -5, 3), (4, 3, 4), DARK_TINT),
    3,
    turret_scale=0.75,
)
_HOVERCRAFT = Chassis(
    drum((0, 0, 0), 7.8, 2, NIGHT, sides=8)
    + drum((0, 0, 2), 6.8, 2, TINT, top=0.8, sides=8)
    + pair(box((3, -5, 3), (4, 2, 5), WHITE) + box((3, -5, 4), (2, 2.4, 3), INK)),
    4,
    1.5,
    0.8,
)
_WALL = Chassis(
    box((0, 0, 0), (15, 12, 7), STEEL, top=(1, 0.8))
    + box((0, 0, 2), (15.2, 11.6, 2), TINT)
    + [face for x in (-5.5, 0, 5.5) for face in box((x, 0, 7), (4, 9, 2), SILVER)],
    9,
)
_BUNKER = Chassis(
    box((0, 0, 0), (14, 14, 4), STEEL, top=(0.8, 0.8))
    + box((0, 0, 4), (10, 10, 2), TINT)
    + pair(box((6, 6, 0), (3, 3, 6), DARK_TINT) + box((6, -6, 0), (3, 3, 6), DARK_TINT)),
    6,
)
_MINE = Chassis(
    drum((0, 0, 0), 4.6, 2, TINT, top=0.7, sides=8)
    + box((0, 0, 0), (12, 2, 1), SLATE)
    + box((0, 0, 0), (2, 12, 1), SLATE),
    2,
    turret_scale=0.55,
)
_SMOKESTACKS = pair(box((4, -5, 12), (2, 2, 7), NIGHT) + plate((4, -5, 19), 2, 2, ORANGE))
_FORT = Chassis(
    box((0, 0, 0), (24, 22, 7), IRON, top=(0.8, 0.8))
    + box((0, 0, 7), (15, 14, 7), TINT, top=(0.85, 0.85))
    + box((0, 7, 9), (8, 2, 2), GOLD)
    + pair(box((10, 8, 0), (6, 6, 11), DARK_TINT) + box((10, -8, 0), (6, 6, 11), DARK_TINT))
    + placed(_SMOKESTACKS, (0, 2, -5), 1.4),
    14,
    turret_scale=1.2,
)
_AIRSHIP = Chassis(
    pair(
        box((8, -1, 0), (7, 18, 7), TINT, top=(0.6, 1))
        + box((8, 11, 0), (7, 6, 7), SILVER, top=(0.6, 0.6), nose=0.3)
        + box((8, -11, 2), (4, 2, 4), ORANGE)
    )
    + box((0, 0, 1), (11, 12, 7), DARK_TINT)
    + box((0, 7, 2), (7, 3, 4), GOLD, top=(0.8, 0.6))
    + placed(_SMOKESTACKS, (0, 0, -4), 1),
    8,
    7,
    1.1,
)
_GREAT_CARRIER = Chassis(
    _legs(
        [f for y in (-10, 9) for f in box((11, y, 0), (7, 9, 3), IRON) + box((11, y, 3), (4, 4, 9), SILVER)]
    )
    + box((0, 0, 10), (20, 30, 8), TINT, top=(1.15, 1.05))
    + plate((0, -3, 18), 14, 22, SLATE)
    + box((0, 16, 11), (12, 4, 5), GOLD, top=(0.8, 0.6))
    + pair(box((12, 0, 14), (4, 18, 6), DARK_TINT))
    + placed(_SMOKESTACKS, (0, -5, 0), 1.5),
    18,
    turret_scale=1.3,
)

BY_CLASS = {
    "mech": _MECH,
    "car": _BUGGY,
    "tank": _TANK,
    "small_plane": _JET,
    "large_plane": _BOMBER,
    "boat": _BOAT,
    "hovercraft": _HOVERCRAFT,
    "structure": _BUNKER,
    "mine": _MINE,
}
BY_KEY = {
    "scout_mech": _SCOUT,
    "assault_mech": _MECH.plus(pair(box((7, 0, 13), (5, 8, 3), IRON, top=(0.6, 0.8)))),
    "dreadnought": _MECH.plus(_SMOKESTACKS).scaled(1.5),
    "dreadnought_fort": _FORT,
    "dreadnought_airship": _AIRSHIP,
    "great_carrier": _GREAT_CARRIER,
    "crawler": _CRAWLER,
    "troop_carrier": _TRUCK,
    "light_tank": _TANK.scaled(0.86),
    "heavy_tank": _TANK.plus(pair(box((5.5, 0, 4), (4, 9, 2), DARK_TINT))).scaled(1.14),
    "drone": _DRONE,
    "sky_tender": _TENDER,
    "gunboat": _BOAT.plus(box((0, -5, 7), (2, 2, 3), NIGHT)).scaled(1.2),
    "skimmer": _HOVERCRAFT.scaled(0.86),
    "hover_barge": _HOVERCRAFT.plus(pair(box((6, 1, 2), (3, 8, 3), SILVER))).scaled(1.08),
    "wall": _WALL,
}


def chassis(key: str, base_class: str) -> Chassis:
    return BY_KEY.get(key) or BY_CLASS.get(base_class, _CRAWLER)
