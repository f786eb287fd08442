"""Exports the desktop client's art for GREED's page. The build runs it, so it imports only the art."""

from collections.abc import Iterator, Mapping
from itertools import groupby, product
from pathlib import Path
from typing import TypeVar

import msgpack
import numpy as np

from clients.desktop.art import bases, ground, icons, palette, props, sounds, turrets, villages
from clients.desktop.art.font import Mask
from clients.desktop.art.shapes import SMALLEST_UNIT_SIDE, TILE, Model, vertices
from clients.web.export import pictures

FOLDER = Path(__file__).parents[1] / "greed" / "generated"
# Generated villages have none larger. The page draws a larger block as several houses.
LARGEST_HOUSE = 3
HOUSE_VARIANTS = 4
# A corner is stored as a whole number of these in a tile.
STEPS = 512
# An operator's own tile is drawn as one of this colour, and then tinted.
_GREY = "#808080"
_SURFACES = ("ground", "rough", "water", "solid")

Part = TypeVar("Part")


def _chassis() -> dict[str, bases.Chassis]:
    return _by_key_and_class("base", bases.BY_KEY, bases.BY_CLASS, bases.chassis("", ""))


def _by_key_and_class(
    part: str, by_key: Mapping[str, Part], by_class: Mapping[str, Part], other: Part
) -> dict[str, Part]:
    keyed = {f"{part}/{key}": each for key, each in by_key.items()}
    return keyed | {f"{part}/class/{key}": each for key, each in by_class.items()} | {part: other}


def _models() -> Iterator[tuple[str, Model]]:
    yield from ((name, chassis.model) for name, chassis in _chassis().items())
    yield from _by_key_and_class("turret", turrets.BY_KEY, turrets.BY_CLASS, turrets.turret("", "")).items()
    yield from ((f"trigger/{name}", model) for name, model in props.TRIGGERS.items())
    yield from (props.SCENERY | props.OTHERS).items()
    sides = range(1, LARGEST_HOUSE + 1)
    for house in product(sides, sides, range(HOUSE_VARIANTS), villages.BY_REGION):
        yield "house/{}/{}/{}/{}".format(*house), villages.house(*house)


def _geometry() -> dict[str, object]:
    """A model lists each face's shape and paint, which it shares with others: houses differ little."""
    shapes: dict[bytes, int] = {}
    paints: dict[bytes, int] = {}
    models = {}
    for name, model in _models():
        rows = vertices(model, SMALLEST_UNIT_SIDE * name.startswith(("base", "turret"))).reshape(-1, 4, 11)
        corners = (rows[..., :3] * STEPS).round().astype("<i2")
        looks = (rows[:, 0, 6:] * (255, 255, 255, 1, 1)).round().astype("<i2")
        faces = [
            (shapes.setdefault(shape.tobytes(), len(shapes)), paints.setdefault(look.tobytes(), len(paints)))
            for shape, look in zip(corners, looks, strict=True)
        ]
        models[name] = np.array(faces, "<u2").tobytes()
    return {"shapes": b"".join(shapes), "paints": b"".join(paints), "models": models}


def _runs(numbers: list[int]) -> bytes:
    """Each is a length less 1, and a number."""
    rows = (numbers[at : at + 256] for at in range(0, len(numbers), 256))
    return b"".join(bytes((len(list(run)) - 1, number)) for row in rows for number, run in groupby(row))


def _look(look: ground.Look) -> dict[str, object]:
    pixels = np.minimum(255, 255 * ground.swatch(look)).round().astype(np.uint8).reshape(-1, 3)
    colours, indices = np.unique(pixels, axis=0, return_inverse=True)
    assert len(colours) <= 256, look
    return {
        "colour": look.colour,
        "mapColours": {surface: ground.map_colour(look, surface) for surface in _SURFACES},
        "isBuilt": look.pattern in ground.BUILT,
        "props": look.props,
        "colours": colours.tobytes(),
        "runs": _runs(indices.ravel().tolist()),
    }


def _ground() -> dict[str, object]:
    looks: dict[ground.Look, int] = {}

    def numbered(by_name: Mapping[str, ground.Look]) -> dict[str, int]:
        return {name: looks.setdefault(look, len(looks)) for name, look in by_name.items()}

    plain = {each: ground.look_of({"key": "", "surface": each, "colour": _GREY}) for each in _SURFACES}
    return {
        "tileLooks": numbered(ground.BY_KEY),
        "plainLooks": numbered(plain),
        "villageLooks": {region: numbered(villages.village_looks(region)) for region in villages.BY_REGION},
        "looks": [_look(look) for look in looks],
        "regionOfGround": villages.REGION_OF_GROUND,
        "usualRegion": villages.USUAL_REGION,
        "aligned": sorted(props.ALIGNED),
        "low": sorted(props.LOW),
    }


def _masks(masks: Mapping[str, Mask]) -> dict[str, list[list[int]]]:
    return {name: mask.astype(int).tolist() for name, mask in masks.items()}


def _art() -> dict[str, object]:
    sizes = {"tile": TILE, "level": props.LEVEL, "swatch": ground.SWATCH, "steps": STEPS}
    frames = {
        name: [icons.badge_frame(name == "harmful", name, is_mega).tobytes() for is_mega in (False, True)]
        for name in ("harmful", "other", *icons.BADGE_BACKS)
    }
    return {
        **sizes,
        **_geometry(),
        **_ground(),
        "largestHouse": LARGEST_HOUSE,
        "houseVariants": HOUSE_VARIANTS,
        "chassis": {name: each[1:] for name, each in _chassis().items()},
        "symbols": _masks(icons.SYMBOLS),
        "markers": _masks(icons.MARKERS),
        "badgeFrames": frames,
        "palette": _colours(),
        "coats": props.COATS,
        "clanColours": palette.CLAN_COLOURS,
        "shotColours": turrets.SHOT_COLOURS,
        "volleys": turrets.VOLLEYS,
    }


def _colours() -> dict[str, palette.Colour]:
    return {name: value for name, value in vars(palette).items() if name.isupper() and len(value) == 3}


def _stylesheet() -> bytes:
    lines = (
        f"  --p-{name.lower()}: #{bytes(icons.opaque(colour)[:3]).hex()};\n"
        for name, colour in _colours().items()
    )
    return f":root {{\n{''.join(lines)}}}\n".encode()


def _sounds() -> dict[str, object]:
    samples = {
        name: sounds.synthesise(notes).astype("<i2").tobytes() for name, notes in sounds.SOUNDS.items()
    }
    return {"rate": sounds.RATE, "samples": samples}


def write(folder: Path = FOLDER) -> None:
    files = {
        "art.msgpack": msgpack.packb(_art()),
        "sounds.msgpack": msgpack.packb(_sounds()),
        "palette.css": _stylesheet(),
        "cover.png": pictures.cover(),
        "icon-192.png": pictures.icon(192),
        "icon-512.png": pictures.icon(512),
    }
    folder.mkdir(exist_ok=True)
    for name, data in files.items():
        (folder / name).write_bytes(data)
