"""The land that the player has seen. It outlasts the SDK's memory, for the map's sake."""

from collections import defaultdict
from functools import cache, partial
from itertools import product

import numpy as np

from clients.desktop.art.icons import opaque
from clients.desktop.art.models import ModelName
from clients.desktop.art.palette import INK
from clients.desktop.art.shapes import Floats, Pixels
from clients.desktop.art.villages import BY_REGION, REGION_OF_GROUND, USUAL_REGION
from clients.desktop.limits import MAX_REMEMBERED_PATCHES
from clients.desktop.render.camera import Camera
from clients.desktop.scene.patches import MARGIN, SIDE, Grid, Patch, Tileset, build_patch
from clients.desktop.scene.places import Villages
from clients.python_bot import Entity, View
from clients.python_bot.navigation import Place

_AROUND = list(product((-1, 0, 1), repeat=2))


class Land:
    def __init__(self, view: View) -> None:
        self._view = view
        self._tilesets = cache(partial(Tileset, view))
        self._tileset = self._tilesets(USUAL_REGION)
        self.villages = Villages()
        self._seen: dict[Place, Grid] = {}
        """Each patch's tiles and levels."""
        self._built: dict[Place, Patch] = {}
        self._stale: set[Place] = set()
        self._scenery: dict[ModelName, Floats] = {}
        self._culled: dict[ModelName, Floats] = {}
        self._culled_for: object = None
        self._rechecks = 0
        self.patches: list[Patch] = []
        self.revision = 0

    def level(self, x: int, y: int) -> int:
        seen = self._seen.get((x // SIDE, y // SIDE))
        return 0 if seen is None else seen.item(1, y % SIDE, x % SIDE)

    def update(self) -> None:
        me, reach = self._view.me, self._view.catalog["view_radius"] + 3
        columns, rows = (range((at - reach) // SIDE, (at + reach) // SIDE + 1) for at in (me.x, me.y))
        near = list(product(columns, rows))
        # Tiles seldom change, so only some frames look again, and at only one patch.
        self._rechecks += 1
        for index, place in enumerate(near):
            if place not in self._seen or index == self._rechecks / 8 % len(near):
                self._read(place)
        near = [place for place in near if place in self._seen]
        missing = [place for place in near if place not in self._built]
        # Walking uncovers a row of patches in the haze, and those can take a frame each.
        urgent = (me.x // SIDE, me.y // SIDE) in missing
        for place in missing if urgent else [*missing, *self._stale.intersection(near)][:1]:
            self._build(place)
        self._built = {place: self._built[place] for place in near if place in self._built}
        if self.patches != (patches := list(self._built.values())):
            self.patches = patches
            parts = defaultdict(list)
            for patch in patches:
                for name, instances in patch.scenery.items():
                    parts[name].append(instances)
            self._scenery = {name: np.concatenate(each) for name, each in parts.items()}

    def learn_villages(self, fixtures: list[Entity]) -> None:
        if self.villages.learn(fixtures):
            self._stale |= self._built.keys()

    def scenery(self, camera: Camera) -> dict[ModelName, Floats]:
        """The instances that may be on the screen. The slack covers a camera that has barely moved."""
        pose = camera.x * 3, camera.y * 3, camera.z * 3, camera.yaw * 50, camera.tile_pixels
        key = (*map(round, pose), camera.slanted, camera.width, camera.height, self.patches)
        if key != self._culled_for:
            self._culled_for, self._culled = key, self._cull(camera)
        return self._culled

    def _cull(self, camera: Camera) -> dict[ModelName, Floats]:
        shown = {}
        middle = np.array([camera.width, camera.height]) / 2
        for name, instances in self._scenery.items():
            if camera.slanted or name[0] not in ("cliff", "brink"):
                lifted = instances.copy()
                lifted[:, 2] *= camera.level_height
                slack = camera.tile_pixels * (5 if name[0] == "house" else 1.8)
                visible = (abs(camera.project(lifted[:, :3]) - middle) < middle + slack).all(axis=1)
                if visible.any():
                    shown[name] = lifted[visible]
        return shown

    def map_image(self, x: int, y: int, width: int, height: int) -> Pixels:
        """A map around a place, at one pixel a tile."""
        left, top = x - width // 2, y - height // 2
        columns = range(left // SIDE, (left + width) // SIDE + 1)
        rows = range(top // SIDE, (top + height) // SIDE + 1)
        pixels = np.empty((len(rows), SIDE, len(columns), SIDE, 4), np.uint8)
        pixels[:] = opaque(INK)
        for (i, row), (j, column) in product(enumerate(rows), enumerate(columns)):
            if (seen := self._seen.get((column, row))) is not None:
                pixels[i, :, j] = self._tileset.map_colours[seen[0]]
                pixels[i, :, j, :, :3] = pixels[i, :, j, :, :3] * (0.79 + 0.03 * seen[1][..., None])
        joined = pixels.reshape(len(rows) * SIDE, -1, 4)
        return joined[top % SIDE : top % SIDE + height, left % SIDE : left % SIDE + width]

    def _read(self, place: Place) -> None:
        left, top = place[0] * SIDE, place[1] * SIDE
        if (first := self._view.tile(left, top)) is None:
            return
        tiles = [self._view.tile(left + x, top + y) or first for y in range(SIDE) for x in range(SIDE)]
        numbers = self._tileset.numbers
        seen = np.array([[numbers[t.key] for t in tiles], [t.height for t in tiles]], np.uint8).reshape(
            2, SIDE, SIDE
        )
        if place not in self._seen or (self._seen[place] != seen).any():
            self._seen[place] = seen
            self._stale |= {(place[0] + x, place[1] + y) for x, y in _AROUND} & self._built.keys()
            self.revision += 1
            if len(self._seen) > MAX_REMEMBERED_PATCHES:
                del self._seen[next(iter(self._seen))]

    def _build(self, place: Place) -> None:
        # Until a neighbour is known, it is taken to go on as this patch ends.
        wide = np.pad(self._seen[place], ((0, 0), (SIDE, SIDE), (SIDE, SIDE)), "edge")
        for x, y in _AROUND:
            if (seen := self._seen.get((place[0] + x, place[1] + y))) is not None:
                wide[:, (y + 1) * SIDE : (y + 2) * SIDE, (x + 1) * SIDE : (x + 2) * SIDE] = seen
        tiles, levels = wide[:, SIDE - MARGIN : 2 * SIDE + MARGIN, SIDE - MARGIN : 2 * SIDE + MARGIN]
        region = self._region(place, wide[0])
        self._built[place] = build_patch(
            self._tilesets(region), place[0] * SIDE, place[1] * SIDE, tiles, levels
        )
        self._stale.discard(place)

    def _region(self, place: Place, tiles: Grid) -> str:
        """Of the village here. Until its monument is seen, that is guessed from the ground round about."""
        if village := self.villages.at((place[0] * SIDE + SIDE // 2, place[1] * SIDE + SIDE // 2)):
            return village.region if village.region in BY_REGION else USUAL_REGION
        if not self._tileset.houses[tiles].any():
            return USUAL_REGION
        numbers = self._tileset.numbers
        counts = {
            region: (tiles == numbers[key]).sum()
            for key, region in REGION_OF_GROUND.items()
            if key in numbers
        }
        return max(counts, key=counts.__getitem__, default=USUAL_REGION)
