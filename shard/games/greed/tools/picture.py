"""Paints an area of the world: shaded land, what stands on it, who owns it, and its names."""

from collections.abc import Iterable, Mapping
from functools import cache
from itertools import product

import numpy as np
from PIL import Image, ImageColor, ImageDraw, ImageFont

from core_ext.engine.engine import CHUNK_SIDE, ZONE_SIDE
from protocol.limits import MAX_HEIGHT
from shard.games.greed.content import Content
from shard.games.greed.worldgen.geometry import CHUNK_SHAPE, Box, Bytes
from shard.games.greed.worldgen.land import CacheSpawn, Land, Spawn, UnitSpawn
from shard.games.greed.worldgen.wild_land import Landmark

THINGS_FROM_SCALE = 3
INK = "#1c1a18"
MAX_SLOPE = 2
EFFECT_COLOURS = {
    "repair": "#3ddc68",
    "teleporter": "#b45cff",
    "shop": "#2f7bff",
    "person": "#ff8fc7",
    "sign": "#ffffff",
    "chest": "#ffd21f",
    "switch": "#25e0e0",
    "door": "#0e8c8c",
    "gate": "#ff8a1f",
    "flag": "#c8ff3d",
}
# In order of who gets a crowded spot: a landmark's colour, and the scale from which it is named.
LANDMARK_STYLES = {
    "highway": ("#ffd21f", 0),
    "village": ("#ffffff", 0.3),
    "start": ("#ffe9a0", 1.5),
    "scattered": ("#ffc9b8", 1),
}
OWNER_HUE_STEP = 137  # Near the golden angle, so that any number of owners stay apart.
OWNER_OPACITY = 56

_font = cache(ImageFont.load_default)


def span(first: int, last: int, side: int = CHUNK_SIDE) -> range:
    return range(first // side, last // side + 1)


def generate_band(land: Land, columns: range, with_things: bool, rows: range) -> tuple[Bytes, list[Spawn]]:
    """The tiles and heights of these chunks, and what stands there."""
    layers = np.empty((2, len(rows), CHUNK_SIDE, len(columns), CHUNK_SIDE), dtype=np.uint8)
    spawns: list[Spawn] = []
    for (row, chunk_y), (column, chunk_x) in product(enumerate(rows), enumerate(columns)):
        chunk = land.chunk(chunk_x, chunk_y)
        layers[:, row, :, column] = np.frombuffer(chunk.tiles + chunk.heights, np.uint8).reshape(
            2, *CHUNK_SHAPE
        )
        if with_things:
            spawns += (*chunk.units, *chunk.triggers, *chunk.added, *chunk.caches)
    return layers.reshape(2, len(rows) * CHUNK_SIDE, -1), spawns


class Picture:
    def __init__(self, content: Content, box: Box, scale: float, layers: Bytes) -> None:
        self._content = content
        self._box = box
        self._scale = scale
        self._labelled: list[Box] = []
        land = Image.fromarray(_shade(content, *layers))
        size = max(1, round(land.width * scale)), max(1, round(land.height * scale))
        self.image = land.resize(size, Image.Resampling.BOX if scale < 1 else Image.Resampling.NEAREST)
        self._draw = ImageDraw.Draw(self.image, "RGBA")

    def draw_things(self, spawns: Iterable[Spawn]) -> None:
        for spawn in spawns:
            pixels = self._pixels(Box(spawn.x, spawn.y, spawn.x, spawn.y))
            if isinstance(spawn, CacheSpawn):
                self._draw.ellipse(pixels, EFFECT_COLOURS["chest"], INK)
            elif not isinstance(spawn, UnitSpawn):
                self._draw.rectangle(
                    pixels, EFFECT_COLOURS[self._content.triggers[spawn.trigger].effect], INK
                )
            elif self._content.bases[self._content.enemies[spawn.enemy].base].fixed:
                self._draw.rectangle(pixels, "#a8322a", INK)
            else:
                self._draw.ellipse(pixels, "#f03228", INK)

    def draw_owners(self, owners: Mapping[tuple[int, int], str]) -> None:
        hues = {owner: n * OWNER_HUE_STEP % 360 for n, owner in enumerate(sorted(set(owners.values())))}
        for (x, y), owner in owners.items():
            zone = Box(x, y, x + ZONE_SIDE - 1, y + ZONE_SIDE - 1)
            if zone.meets(self._box):
                colour = ImageColor.getrgb(f"hsv({hues[owner]},90%,100%)")
                pixels = self._pixels(zone)
                self._draw.rectangle(pixels, (*colour, OWNER_OPACITY), colour, width=2)
                self._label(owner, [(max(pixels.left, 0) + 4, max(pixels.top, 0) + 4, "lt")], "#ffffff")

    def draw_landmarks(self, landmarks: list[Landmark]) -> None:
        for kind, (colour, named_from_scale) in LANDMARK_STYLES.items():
            for landmark in (each for each in landmarks if each.kind == kind and each.box.meets(self._box)):
                pixels = self._pixels(landmark.box).grown(3)
                if kind == "highway" and self._scale < THINGS_FROM_SCALE:
                    self._draw.ellipse(pixels, outline=colour, width=2)
                if self._scale >= named_from_scale:
                    x, y = (pixels.left + pixels.right) // 2, (pixels.top + pixels.bottom) // 2
                    spots = [(x, pixels.bottom + 2, "mt"), (x, pixels.top - 2, "mb")]
                    spots += [(pixels.right + 2, y, "lm"), (pixels.left - 2, y, "rm")]
                    self._label(landmark.name, spots, colour)

    def _label(self, text: str, spots: list[tuple[int, int, str]], colour: str) -> None:
        """At the first spot where it fits, or not at all."""
        font = _font(12 if self._scale < 1 else 15)
        for x, y, anchor in spots:
            box = Box(*map(round, self._draw.textbbox((x, y), text, font, anchor, stroke_width=2)))
            inside = min(box) >= 0 and box.right <= self.image.width and box.bottom <= self.image.height
            if inside and not any(box.meets(other) for other in self._labelled):
                self._labelled.append(box)
                self._draw.text((x, y), text, colour, font, anchor, stroke_width=2, stroke_fill=INK)
                return

    def _pixels(self, tiles: Box) -> Box:
        left, right = (round((x - self._box.left) * self._scale) for x in (tiles.left, tiles.right + 1))
        top, bottom = (round((y - self._box.top) * self._scale) for y in (tiles.top, tiles.bottom + 1))
        return Box(left, top, max(left, right - 1), max(top, bottom - 1))


def _shade(content: Content, tiles: Bytes, heights: Bytes) -> Bytes:
    """High ground is paler, and the light comes from the north-west."""
    colours = np.array([ImageColor.getrgb(tile.colour) for tile in content.tiles.values()])
    light = 0.88 + 0.035 * np.arange(MAX_HEIGHT + 1)[:, None] + 0.1 * np.arange(-MAX_SLOPE, MAX_SLOPE + 1)
    palette = np.clip(colours[:, None, None] * light[:, :, None], 0, 255).astype(np.uint8)
    behind = np.pad(heights, ((1, 0), (1, 0)), mode="edge")[:-1, :-1]
    slope = np.clip(heights.astype(np.int8) - behind.astype(np.int8), -MAX_SLOPE, MAX_SLOPE)
    shaded: Bytes = palette[tiles, heights, slope + MAX_SLOPE]
    return shaded
