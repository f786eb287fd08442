"""The places that maps mark, and the minimap."""

import math
from collections.abc import Iterator
from functools import partial
from typing import NamedTuple

import numpy as np

from clients.desktop.art import icons
from clients.desktop.art import palette as p
from clients.desktop.game import Game
from clients.desktop.render.canvas import Box, Canvas
from clients.desktop.scene.actors import UNITS, tint_of
from clients.desktop.ui.wording import colour_of, duration
from clients.python_bot import Kind, notices
from clients.python_bot.navigation import Place, steps

# The order of the map's list. Those before the villages stay on the minimap's edge when they are beyond it.
_GOAL, _CARRIER, _PARTY, _OWN, _VILLAGE, _OTHER = range(6)


class Marker(NamedTuple):
    rank: int
    name: str
    place: Place
    shape: str
    colour: p.Colour
    about: str


def markers(game: Game, within: float = math.inf) -> Iterator[Marker]:
    """Villages and others' holdings only `within` so many steps."""
    view = game.view
    if (task := game.task) and task.goal:
        yield Marker(_GOAL, task.title, task.goal, "goal", p.GOLD, task.text)
    if (carrier := view.great_carrier) and carrier.place:
        about = f"the great carrier, level {carrier.level}, {carrier.hp:,} of {carrier.max_hp:,} HP"
        yield Marker(_CARRIER, carrier.name, carrier.place, "carrier", p.HOSTILE, about)
    for member in view.companions:
        if member.place:
            about = f"in your party, level {member.level}, {member.hp:,} of {member.max_hp:,} HP"
            yield Marker(_PARTY, member.name, member.place, "dot", p.PARTY, about)
    if not view.world_map:
        return
    here = game.prediction.place
    for village in view.world_map.villages:
        if steps(here, village.place) <= within:
            about = f"a village{f' in {village.region}' * bool(village.region)}, level {village.level}"
            yield Marker(_VILLAGE, village.name, village.place, "village", p.WHITE, about)
    for holding in view.world_map.holdings:
        if steps(here, holding.place) <= within or holding.owner == view.me.name:
            yield _holding_marker(game, holding)


def _holding_marker(game: Game, holding: notices.MapHolding) -> Marker:
    is_own, colour = holding.owner == game.view.me.name, colour_of(holding.colour)
    owner = "yours" if is_own else f"held by {holding.owner}"
    owner += f" [{holding.clan}]" * bool(holding.clan) + ", a bot" * holding.is_bot
    if (safe_s := holding.safe_until_s - game.world_time_s) > 0:
        owner += f", safe for {duration(safe_s)}"
    if not holding.owner:
        owner, colour = "unclaimed", p.STEEL
    about = f"level {holding.level}, {owner}"
    return Marker(_OWN if is_own else _OTHER, holding.name, holding.place, "flag", colour, about)


def draw_marker(canvas: Canvas, shape: str, colour: p.Colour, x: float, y: float) -> None:
    canvas.picture(
        ("marker", shape, colour),
        lambda: icons.outlined(icons.filled(np.pad(icons.MARKERS[shape], 1), colour)),
        x,
        y,
    )


class MapView:
    """The land that has been seen, north up, with the mech in the middle."""

    def __init__(self, game: Game, scale: int) -> None:
        self._game, self._scale = game, scale
        self._painted: object = None

    def draw(self, canvas: Canvas, box: Box) -> None:
        game, scale = self._game, self._scale
        view, land, (x, y) = game.view, game.scene.land, game.prediction.place
        width, height = int(box.width // scale), int(box.height // scale)
        key, paint = ("map", width, height), partial(land.map_image, x, y, width, height)
        if self._painted != (key, x, y, land.revision):
            self._painted = key, x, y, land.revision
            canvas.repaint(key, paint())
        middle_x, middle_y = box.x + width * scale // 2, box.y + height * scale // 2
        canvas.picture(key, paint, middle_x, middle_y, scale)

        def pixel(east: int, south: int) -> tuple[float, float, bool]:
            """What is off the map sits on its edge, in the right direction."""
            shrink = max(1, abs(east - x) / (width / 2 - 3), abs(south - y) / (height / 2 - 3))
            return (
                middle_x + (east - x) * scale // shrink,
                middle_y + (south - y) * scale // shrink,
                shrink > 1,
            )

        for each in view.entities.values():
            colour = (
                tint_of(view, each) if each.kind in UNITS else p.GOLD if each.kind == Kind.LOOT else p.WHITE
            )
            canvas.fill(*pixel(each.x, each.y)[:2], 2, 2, colour)
        for posting in view.army:
            if posting.id not in view.entities:
                canvas.fill(*pixel(posting.x, posting.y)[:2], 2, 2, p.YOURS)
        for marker in reversed(list(markers(game, within=(width + height) // 2))):
            left, top, is_beyond = pixel(*marker.place)
            if marker.rank < _VILLAGE or not is_beyond:
                draw_marker(canvas, marker.shape, marker.colour, left, top)
        draw_marker(canvas, "dot", p.YOURS, middle_x, middle_y)
