"""The pictures that show before the game has loaded, drawn from its models: the cover and the icon."""

import io

from PIL import Image

from clients.desktop.art import bases, icons, props, turrets
from clients.desktop.art import palette as p
from clients.desktop.art.shapes import Model, box, placed, plate

_COVER_PIXELS = 176
_ICON_PIXELS = 32
# A phone may cut an icon to a circle, which this much of its side fits in.
_ICON_SHARE = 2 / 3


def _unit(base_class: str, turret_class: str, tint: p.Colour) -> Model:
    model = bases.BY_CLASS[base_class].with_turret(turrets.BY_CLASS[turret_class])
    return [
        face if isinstance(face.paint, tuple) else face._replace(paint=p.mix((0, 0, 0), tint, face.paint))
        for face in model
    ]


def _png(image: Image.Image) -> bytes:
    image.save(file := io.BytesIO(), "PNG", optimize=True)
    return file.getvalue()


def cover() -> bytes:
    """A mech and its army meet a patrol."""
    model = box((0, 0, -9), (84, 84, 7), p.EARTH)[:4] + box((0, 0, -2), (84, 84, 2), p.GRASS)
    model += plate((0, 0, 0.1), 84, 18, p.CLAY)
    for at, scale, degrees, part in (
        ((-15, 0, 0), 1.7, 100, _unit("mech", "machine_gun", p.YOURS)),
        ((-12, -28, 0), 1.1, 80, _unit("tank", "cannon", p.YOURS)),
        ((-4, 27, 12), 1.1, 110, _unit("small_plane", "missile", p.YOURS)),
        ((27, 2, 0), 1.1, 270, _unit("tank", "flak", p.HOSTILE)),
        ((22, -26, 0), 1.1, 290, _unit("car", "machine_gun", p.HOSTILE)),
        ((28, 31, 0), 1.5, 0, props.SCENERY["pine"]),
        ((-32, 31, 0), 1.4, 0, props.SCENERY["tree"]),
        ((14, 34, 0), 1.1, 0, props.SCENERY["young_tree"]),
        ((-33, -30, 0), 1, 20, props.TRIGGERS["chest"]),
    ):
        model += placed(part, at, scale, degrees)
    image = Image.fromarray(icons.portrait(model, p.YOURS, _COVER_PIXELS, degrees=30))
    return _png(image.crop(image.getbbox()))


def icon(side: int) -> bytes:
    mech = Image.fromarray(icons.portrait(_unit("mech", "machine_gun", p.YOURS), p.YOURS, _ICON_PIXELS, 150))
    inner = int(side * _ICON_SHARE) // _ICON_PIXELS * _ICON_PIXELS
    image = Image.new("RGBA", (side, side), icons.opaque(p.SLATE))
    corner = (side - inner) // 2
    image.alpha_composite(mech.resize((inner, inner), Image.Resampling.NEAREST), (corner, corner))
    return _png(image.convert("RGB"))
