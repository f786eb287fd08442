"""How each kind of tile looks: its colours, its pattern and what grows on it."""

import zlib
from typing import Any, NamedTuple

import numpy as np

from clients.desktop.art import palette as p
from clients.desktop.art.shapes import TILE, Floats

SWATCH = 4 * TILE
"""A pattern repeats after this many pixels."""


class Look(NamedTuple):
    colour: p.Colour
    accent: p.Colour
    pattern: str
    props: tuple[str, ...] = ()
    """One of these stands on each tile. An empty name leaves it bare."""


_MEADOW = p.mix(p.GRASS, p.OLIVE, 0.15)
_MOSS = p.mix(p.FERN, p.GRASS, 0.45)
_SNOW = p.mix(p.WHITE, p.FROST, 0.35)
_MUD = p.mix(p.EARTH, p.OLIVE, 0.4)
_ASH = p.mix(p.IRON, p.BARK, 0.4)
_CONCRETE = p.mix(p.STEEL, p.OLIVE, 0.3)

BY_KEY = {
    "grass": Look(_MEADOW, p.LIME, "blades"),
    "road": Look(p.mix(p.CLAY, p.STEEL, 0.15), p.SAND, "grit"),
    "bridge": Look(p.CLAY, p.BARK, "planks"),
    "village_green": Look(p.mix(p.GRASS, p.LIME, 0.3), p.LIME, "flowers"),
    "village_street": Look(p.mix(p.SAND, p.STEEL, 0.45), p.IRON, "cobbles"),
    "house": Look(p.mix(p.GRASS, p.EARTH, 0.4), p.EARTH, "grit", ("house",)),
    "shallows": Look(p.SEA, p.SKY, "waves"),
    "deep_water": Look(p.NAVY, p.SEA, "waves"),
    "sand": Look(p.SAND, p.CLAY, "grit"),
    "dunes": Look(p.mix(p.SAND, p.CLAY, 0.4), p.EARTH, "ripples", ("cactus", *[""] * 11)),
    "scrub": Look(p.mix(p.GRASS, p.OLIVE, 0.6), p.FERN, "blades", ("bush", "bush", "")),
    "moss": Look(_MOSS, p.GRASS, "blades"),
    "forest": Look(p.FERN, p.PINE, "blades", ("tree", "tree", "pine", "young_tree")),
    "thicket": Look(p.PINE, p.FERN, "blades", ("thicket",)),
    "mud": Look(_MUD, p.BARK, "ripples"),
    "reeds": Look(p.mix(p.OLIVE, p.FERN, 0.5), p.LIME, "blades", ("reeds",)),
    "heath": Look(p.OLIVE, p.VIOLET, "blades"),
    "scree": Look(p.mix(p.STEEL, p.EARTH, 0.4), p.SLATE, "grit", ("stone", "")),
    "rock": Look(p.mix(p.IRON, p.EARTH, 0.4), p.SLATE, "grit", ("rock",)),
    "snow": Look(_SNOW, p.STEEL, "ripples"),
    "pines": Look(p.mix(_SNOW, p.STEEL, 0.2), p.STEEL, "grit", ("snowy_pine",)),
    "ice": Look(p.mix(p.FROST, p.SKY, 0.25), p.WHITE, "waves"),
    "void": Look(p.INK, p.NIGHT, "grit"),
    "track": Look(p.mix(p.CLAY, p.OLIVE, 0.3), p.EARTH, "grit"),
    "ford": Look(p.mix(p.SEA, p.SAND, 0.45), p.FROST, "waves", ("stone", "", "")),
    "crops": Look(p.mix(p.EARTH, p.CLAY, 0.4), p.BARK, "furrows", ("wheat",)),
    "flagstones": Look(_CONCRETE, p.SLATE, "cobbles"),
    "ruin_wall": Look(p.IRON, p.SLATE, "slabs", ("wall", "wall", "broken_wall")),
    "rubble": Look(p.mix(_CONCRETE, p.EARTH, 0.3), p.SLATE, "grit", ("stone",)),
    "concrete": Look(p.STEEL, p.SLATE, "slabs"),
    "steel_wall": Look(p.SLATE, p.NIGHT, "slabs", ("steel_wall",)),
    "machinery": Look(p.IRON, p.NIGHT, "slabs", ("works", "works", "chimney")),
    "sandbags": Look(p.mix(p.CLAY, p.OLIVE, 0.5), p.EARTH, "grit", ("sandbags",)),
    "tent": Look(p.mix(p.EARTH, p.OLIVE, 0.3), p.BARK, "grit", ("tent",)),
    "gun_platform": Look(p.mix(p.STEEL, p.SAND, 0.3), p.EARTH, "slabs"),
    "scorch": Look(p.mix(p.EARTH, p.SLATE, 0.4), p.INK, "grit"),
    "ash": Look(_ASH, p.SILVER, "grit", ("dead_tree", *[""] * 29)),
    "cinders": Look(p.mix(_ASH, p.INK, 0.25), p.ORANGE, "grit", ("stone", "", "")),
    "slag": Look(p.mix(p.BARK, p.SLATE, 0.5), p.RED, "grit", ("slag",)),
    "tar": Look(p.NIGHT, p.PLUM, "waves"),
    "ash_road": Look(p.mix(p.CLAY, p.IRON, 0.45), p.SLATE, "grit"),
    "ash_bridge": Look(p.mix(p.BRICK, p.EARTH, 0.5), p.INK, "planks"),
    "ash_floor": Look(p.mix(_ASH, p.STEEL, 0.5), p.NIGHT, "slabs"),
}
BUILT = ("planks", "cobbles", "slabs", "furrows")
"""Patterns whose edges are straight."""


def look_of(row: dict[str, Any]) -> Look:
    key, surface = row["key"], row["surface"]
    if key in BY_KEY:
        return BY_KEY[key]
    colour = p.from_hex(row.get("colour", "#808080"))
    if surface == "water":
        return Look(colour, p.mix(colour, p.WHITE, 0.4), "waves")
    props = {"solid": ("block",), "rough": ("tuft",)}.get(surface, ())
    return Look(colour, p.mix(colour, p.INK, 0.5), "grit", props)


def map_colour(look: Look, surface: str) -> p.Colour:
    if "house" in look.props:
        return p.BRICK
    return p.mix(look.colour, p.INK, 0.35) if surface == "solid" else look.colour


def swatch(look: Look) -> Floats:
    """A square of the pattern that tiles without a seam."""
    rng = np.random.default_rng(zlib.crc32(repr(look).encode()))
    y, x = np.mgrid[:SWATCH, :SWATCH]
    noise = rng.random((SWATCH, SWATCH))
    accent, shade = np.zeros_like(noise), np.ones_like(noise)
    match look.pattern:
        case "blades" | "flowers":
            roots = noise < 0.012
            tips = np.roll(roots, (-1, -1), (0, 1)) | np.roll(roots, (-1, 1), (0, 1))
            accent += 0.5 * (tips | roots)
            shade -= 0.1 * np.roll(roots, 1, 0) + 0.05 * (noise > 0.93)
        case "waves":
            accent += 0.5 * sum(np.roll(noise < 0.008, (-(i in (1, 2)), i), (0, 1)) for i in range(4))
        case "ripples":
            accent += 0.22 * ((y + np.round(1.6 * np.sin(x * np.pi / 8 + y // 8))) % 8 == 0) * (noise > 0.2)
        case "furrows":
            accent += 0.3 * (y % 8 < 2)
        case "planks":
            accent += 0.5 * (y % 4 == 0) + 0.4 * ((x + y // 4 * 5) % 16 == 0)
            shade += 0.1 * (noise[y // 4, 0] - 0.5)
        case "cobbles":
            along = (x + y // 4 * 4) % SWATCH
            accent += 0.28 * ((y % 4 == 0) | (along % 8 == 0))
            shade += 0.12 * (noise[y // 4, along // 8] - 0.5)
        case "slabs":
            accent += 0.35 * ((y % TILE == 0) | (x % TILE == 0)) + 0.25 * (noise < 0.03)
            shade += 0.1 * (noise[y // TILE, x // TILE] - 0.5)
        case _:
            accent += 0.4 * (noise < 0.025)
            shade -= 0.06 * (noise > 0.9)
    colour = np.array(look.colour)
    pixels = (colour + (np.array(look.accent) - colour) * accent[..., None]) * shade[..., None]
    if look.pattern == "flowers":
        for index, petal in enumerate((p.WHITE, p.GOLD, p.VIOLET)):
            pixels[abs(noise - 0.3 - 0.1 * index) < 0.0008] = petal
    return np.asarray(pixels, np.float32)
