"""The upper half of each unit. Every class has its own outline and its own colour."""

from clients.desktop.art import palette as p
from clients.desktop.art.shapes import Model, box, drum, pair, placed, plate

BY_CLASS: dict[str, Model] = {
    "machine_gun": box((0, 0, 0), (6, 4, 3), p.SILVER) + pair(box((1.7, 5, 1), (1.4, 6, 1.4), p.NIGHT)),
    "cannon": drum((0, 0, 0), 4, 3, p.SAND, top=0.8)
    + box((0, 6, 1), (2, 7, 2), p.SAND)
    + box((0, 10, 0.6), (3, 2, 2.8), p.NIGHT),
    "flame": pair(box((2, -1, 0), (3, 5, 4), p.ORANGE, top=(0.6, 0.9)))
    + box((0, 4, 1), (2, 5, 2), p.NIGHT, nose=2)
    + box((0, 7.5, 1), (2, 2, 2), p.GOLD),
    "flak": box((0, 0, 0), (8, 4, 2), p.LIME)
    + pair(box((1.2, 0, 2), (1.2, 2, 5), p.NIGHT, lean=4) + box((3.6, 0, 2), (1.2, 2, 5), p.NIGHT, lean=4)),
    "missile": pair(box((2.6, 0, 0), (3.4, 7, 3), p.WHITE) + box((2.6, 5, 0), (3.4, 3, 3), p.RED, nose=0.2)),
    "artillery": box((0, -1, 0), (7, 6, 3), p.OLIVE)
    + box((0, 0, 2), (4, 4, 6), p.OLIVE, lean=5)
    + plate((0, 5, 8), 2.6, 2.6, p.INK),
    "laser": drum((0, -1, 0), 3.4, 3, p.WHITE, top=0.6)
    + box((0, 5, 1), (2, 8, 2), p.VIOLET)
    + box((0, 4, 0.5), (5, 1.4, 3), p.WHITE),
    "drill": box((0, -1, 0), (6, 4, 4), p.GOLD)
    + box((0, 6, 0), (6, 10, 3), p.SILVER, top=(0.4, 1), nose=0.05)
    + box((0, 4, 0), (4.8, 1, 3.3), p.SLATE),
    "charge": drum((0, 0, 0), 4, 3, p.NIGHT, top=0.7) + box((0, 0, 3), (3, 3, 2), p.GOLD),
    "tool": box((0, 0, 0), (7, 7, 3), p.WHITE)
    + plate((0, 0, 3), 5.5, 2, p.MINT)
    + plate((0, 0, 3), 2, 5.5, p.MINT)
    + pair(box((1.5, 6, 1), (1.2, 5, 1.4), p.STEEL)),
}
BY_KEY: dict[str, Model] = {
    "rivet_gun": box((0, 0, 0), (4, 4, 3), p.SILVER) + box((0, 4, 1), (2, 4, 1.4), p.NIGHT),
    "heavy_machine_gun": placed(BY_CLASS["machine_gun"] + box((0, -3, 0), (4, 2, 3), p.GOLD), scale=1.2),
    "light_cannon": placed(BY_CLASS["cannon"], scale=0.85),
    "heavy_cannon": placed(BY_CLASS["cannon"] + box((0, -4, 0), (6, 2, 3), p.SLATE), scale=1.12),
    "guided_missile": box((0, 0, 0), (4, 10, 3), p.WHITE)
    + box((0, 7, 0), (4, 4, 3), p.RED, nose=0.1)
    + box((0, -4, 1), (9, 3, 1), p.RED, nose=0.4),
    "great_gun": drum((0, 0, 0), 6, 4, p.SAND, top=0.8, sides=8)
    + pair(box((2.2, 8, 1), (2.4, 10, 2.4), p.SAND) + box((2.2, 13, 0.6), (3.2, 2, 3.2), p.NIGHT)),
    "mortar": placed(BY_CLASS["artillery"], scale=0.8),
}
SHOT_COLOURS = {
    "flame": p.ORANGE,
    "laser": p.VIOLET,
    "tool": p.MINT,
    "flak": p.LIME,
    "missile": p.WHITE,
    "drill": p.FROST,
}
# By turret class: how many projectiles, their size, and how high they arc.
VOLLEYS = {
    "machine_gun": (3, 0.11, 0.0),
    "flame": (6, 0.26, 0.0),
    "flak": (4, 0.13, 0.3),
    "missile": (5, 0.16, 0.7),
    "artillery": (1, 0.3, 1.8),
}


def turret(key: str, turret_class: str) -> Model:
    return BY_KEY.get(key) or BY_CLASS.get(turret_class, BY_KEY["rivet_gun"])


def shot_colour(turret_class: str) -> p.Colour:
    return SHOT_COLOURS.get(turret_class, p.GOLD)
