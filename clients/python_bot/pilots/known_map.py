"""A pilot's memory of the land and the triggers that it has seen."""

from itertools import product
from typing import NamedTuple

from clients.python_bot.limits import MAX_KNOWN_PATCHES
from clients.python_bot.navigation import STEP_COST, Place, place_of, steps
from clients.python_bot.view import HEIGHTS, Entity, View
from protocol.limits import PATCH_SIZE

ROAD_COST = 2
# Two teleporters this close are taken for a pair.
PAIR_STEPS = 16


class Landmark(NamedTuple):
    key: str
    effect: str
    is_in_village: bool


class KnownTile(NamedTuple):
    surface: str
    height: int
    cost: int


# A tile is remembered as one byte: its index here. The first stands for all that cannot be entered.
_TILES = [
    KnownTile(*each)
    for each in product(("solid", "ground", "rough", "water"), HEIGHTS, (ROAD_COST, STEP_COST))
]
_CODES = {tile: code for code, tile in enumerate(_TILES)}


class KnownMap:
    def __init__(self) -> None:
        self.patches: dict[Place, bytes] = {}
        self.landmarks: dict[Place, Landmark] = {}
        self._doors: set[Place] = set()

    def update(self, view: View, triggers: list[Entity]) -> None:
        me, radius = view.me, view.catalog["view_radius"]
        columns, rows = (
            range((at - radius) // PATCH_SIZE, (at + radius) // PATCH_SIZE + 1) for at in (me.x, me.y)
        )
        for patch in product(columns, rows):
            if patch not in self.patches and view.tile(patch[0] * PATCH_SIZE, patch[1] * PATCH_SIZE):
                self._copy(view, patch)
        for door in [door for door in self._doors if max(abs(door[0] - me.x), abs(door[1] - me.y)) <= radius]:
            self._doors.remove(door)
            del self.landmarks[door]
        for trigger in triggers:
            if (place := place_of(trigger)) not in self.landmarks:
                effect, tile = view.content("triggers", trigger.trigger)["effect"], view.tile(*place)
                self.landmarks[place] = Landmark(trigger.trigger or "", effect, bool(tile and tile.safe))
                if effect == "door":
                    self._doors.add(place)

    def tile(self, x: int, y: int) -> KnownTile | None:
        patch = self.patches.get((x // PATCH_SIZE, y // PATCH_SIZE))
        return _TILES[patch[y % PATCH_SIZE * PATCH_SIZE + x % PATCH_SIZE]] if patch else None

    def find(self, effect: str, near: Place) -> list[Place]:
        """The triggers of one kind, nearest first."""
        found = [place for place, landmark in self.landmarks.items() if landmark.effect == effect]
        return sorted(found, key=lambda place: steps(place, near))

    def twin_of(self, teleporter: Place) -> Place | None:
        others = self.find("teleporter", teleporter)[1:2]
        return others[0] if others and steps(others[0], teleporter) <= PAIR_STEPS else None

    def _copy(self, view: View, patch: Place) -> None:
        costs = {
            row["key"]: ROAD_COST if row.get("speed_percent") else STEP_COST for row in view.catalog["tiles"]
        }
        left, top = patch[0] * PATCH_SIZE, patch[1] * PATCH_SIZE
        tiles = (view.tile(left + x, top + y) for y, x in product(range(PATCH_SIZE), repeat=2))
        self.patches[patch] = bytes(
            _CODES.get(KnownTile(tile.surface, tile.height, costs[tile.key]), 0) if tile else 0
            for tile in tiles
        )
        if len(self.patches) > MAX_KNOWN_PATCHES:
            del self.patches[next(iter(self.patches))]
