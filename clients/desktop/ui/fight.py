"""A fight, drawn over all sprites: an arrow for each shot, bars, and one number for each unit."""

from functools import partial

import numpy as np

from clients.desktop.art import icons
from clients.desktop.art import palette as p
from clients.desktop.art.font import GLYPHS
from clients.desktop.game import Game
from clients.desktop.render.canvas import Canvas
from clients.desktop.scene.actors import Actor, is_foe
from clients.desktop.scene.blows import SHOWN_S
from clients.desktop.scene.effects import SHOT_S
from clients.desktop.ui.widgets import badge, rare_mark
from clients.python_bot import Intent, Kind

# All bars but a giant's float at one height, in tiles, so that those of a crowd form rows and never overlap.
_BAR_HEIGHT, _BODY_HEIGHT = 0.55, 0.3
_GIANT_HEIGHT = 1.25
_FOE_SHOT, _FRIEND_SHOT = p.from_hex("ff6a4d"), p.from_hex("8fe3ff")
# In tiles: an arrow's gaps at its source and its target, and how far it keeps right of one that comes back.
_TAIL_GAP, _TIP_GAP, _KEEP_RIGHT = 0.05, 0.24, 0.16
_SHAFT, _HEAD_LENGTH, _HEAD_WIDTH, _RIM = 0.028, 0.22, 0.11, 0.022


def draw_fight(game: Game, canvas: Canvas) -> None:
    game.scene.blows.forget_before(game.prediction.began_at)
    tile = game.scene.camera.tile_pixels / canvas.scale
    _draw_bars(game, canvas, tile)
    _draw_arrows(game, canvas, tile)
    _draw_tallies(game, canvas, tile)


def bar_places(game: Game, canvas: Canvas, actors: list[Actor]) -> list[list[float]]:
    camera = game.scene.camera
    points = camera.project(
        [(a.x, a.y, a.z + (a.top if a.top > _GIANT_HEIGHT else _BAR_HEIGHT)) for a in actors]
    )
    places: list[list[float]] = ((points - (0, 0.27 * camera.tile_pixels)).round() / canvas.scale).tolist()
    return places


def _dot(canvas: Canvas, tile: float, tile_dots: int) -> float:
    """The size for pixel art that is meant for a tile of so many dots. It is whole pixels of the screen."""
    return max(1, round(tile * canvas.scale / tile_dots)) / canvas.scale


def _draw_arrows(game: Game, canvas: Canvas, tile: float) -> None:
    ends, looks = [], []
    pointed = game.entity_at(game.cursor)
    chosen = game.scene.actors.get(pointed.id) if pointed else None
    for volley in game.scene.blows.volleys.values():
        source, age = volley.source, game.now - volley.lands_at
        if age <= -SHOT_S:
            continue
        colour = p.MINT if volley.repairs else _FOE_SHOT if is_foe(source.tint) else _FRIEND_SHOT
        for target in volley.targets:
            opacity = min(1, 2 * (SHOWN_S - age)) if chosen in (None, source, target) else 0.2
            ends += [(each.x, each.y, each.z + _BODY_HEIGHT) for each in (source, target)]
            looks.append((*colour, opacity, min(1, 1 + age / SHOT_S)))
    if not ends:
        return
    points, styles = game.scene.camera.project(ends) / canvas.scale, np.array(looks, np.float32)
    start, span = points[::2], points[1::2] - points[::2]
    length = np.maximum(np.hypot(*span.T), 1)[:, None]
    along = span / length * tile
    across = along[:, ::-1] * (-1, 1)
    tail = start + _TAIL_GAP * along + _KEEP_RIGHT * across
    tip = tail + (span - (_TAIL_GAP + _TIP_GAP) * along) * styles[:, 4:]
    neck = tip - _HEAD_LENGTH * along
    rims = np.hstack([np.full((len(styles), 3), p.INK, np.float32), styles[:, 3:4]])
    for rim, colours in ((_RIM, rims), (0, styles[:, :4])):
        side, wing, back = (_SHAFT + rim) * across, (_HEAD_WIDTH + 1.7 * rim) * across, rim * along
        shafts = np.stack([tail - side - back, tail + side - back, neck + side, neck - side], axis=1)
        heads = np.stack([neck - wing - back, neck + wing - back, tip + 2 * back, tip + 2 * back], axis=1)
        canvas.shapes(np.concatenate([shafts, heads]), np.concatenate([colours, colours]))


def _draw_bars(game: Game, canvas: Canvas, tile: float) -> None:
    view, actors = game.view, list(game.scene.actors.values())
    dot = _dot(canvas, tile, 31)
    width = round(tile * 0.33 / dot) * 2
    for actor, (x, y) in zip(actors, bar_places(game, canvas, actors), strict=True):
        entity = actor.entity
        if not (-20 < x < canvas.width + 20 and -20 < y < canvas.height + 20):
            continue
        if entity.kind != Kind.MECH:
            colour = p.GOLD if actor.acts_next else p.SILVER
            readiness = width, width * entity.readiness // 100, colour, 1, actor.moves_at_once
            canvas.picture(readiness, partial(icons.gauge, *readiness), x, y + 2 * dot, dot)
            if entity.intent == Intent.ATTACK and actor.acts_next:
                canvas.picture(
                    ("!", p.GOLD),
                    partial(icons.stamp, GLYPHS["!"], p.GOLD),
                    x - (width / 2 + 2) * dot,
                    y,
                    dot,
                )
        health = width, max(1, round(width * actor.health)), actor.tint, 2
        canvas.picture(health, partial(icons.gauge, *health), x, y, dot)
        if actor.is_rare:
            rare_mark(canvas, x - width / 2 * dot, y + 8 * dot, _dot(canvas, tile, 44))
        if entity.powerup:
            badge(canvas, view, entity.powerup, x + (width / 2 + 3) * dot, y, _dot(canvas, tile, 56))


def _draw_tallies(game: Game, canvas: Canvas, tile: float) -> None:
    tallies = [each for each in game.scene.blows.tallies.values() if each.lands_at <= game.now]
    dot = _dot(canvas, tile, 31)
    points = game.scene.camera.project(
        [(each.unit.x, each.unit.y, each.unit.z + _BODY_HEIGHT) for each in tallies]
    )
    for tally, (x, y) in zip(tallies, (points.round() / canvas.scale).tolist(), strict=True):
        if tally.is_fatal:
            tint = tally.unit.tint
            canvas.picture(("wreck", tint), partial(icons.wreck, tint), x, y, dot)
        if tally.change:
            text = f"+{tally.change}" if tally.change > 0 else str(tally.change)
            look = text, p.MINT if tally.change > 0 else p.WHITE, p.mix(tally.unit.tint, p.INK, 0.55)
            canvas.picture(look, partial(icons.tally, *look), x, y + 2 * dot, dot)
