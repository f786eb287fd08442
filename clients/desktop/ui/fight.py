"""A fight, drawn over all sprites: an arrow for each shot, bars, and one number for each unit."""

import numpy as np

from clients.desktop.art import icons
from clients.desktop.art import palette as p
from clients.desktop.game import Game
from clients.desktop.render.canvas import Canvas
from clients.desktop.scene.actors import Actor, is_foe
from clients.desktop.scene.blows import SHOWN_S
from clients.desktop.scene.effects import SHOT_S
from clients.desktop.ui.widgets import badge, rare_mark
from clients.python_bot import Intent, Kind

# In tiles. All bars but a player's or a giant's float at one height, so that those of a crowd form rows.
_BAR_HEIGHT, _BODY_HEIGHT = 0.55, 0.3
_GIANT_HEIGHT = 1.0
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
    points = camera.project([(each.x, each.y, each.z + _bar_height(each)) for each in actors])
    places: list[list[float]] = ((points - (0, 0.27 * camera.tile_pixels)).round() / canvas.scale).tolist()
    return places


def _bar_height(actor: Actor) -> float:
    return actor.top if actor.top > _GIANT_HEIGHT or actor.entity.name else _BAR_HEIGHT


def _dot(canvas: Canvas, tile: float, step: int) -> float:
    """The size of a dot of pixel art: whole pixels of the screen, and one more for each `step` in a tile."""
    return (1 + tile * canvas.scale // step) / canvas.scale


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
    dot = _dot(canvas, tile, 42)
    width = round(tile * 0.33 / dot) * 2
    for actor, (x, y) in zip(actors, bar_places(game, canvas, actors), strict=True):
        entity = actor.entity
        if not (-20 < x < canvas.width + 20 and -20 < y < canvas.height + 20):
            continue
        if entity.kind != Kind.MECH:
            full, colour = width * entity.readiness // 100, p.GOLD if actor.acts_next else p.SILVER
            canvas.sprite((icons.gauge, width, full, colour, 1, actor.moves_at_once), x, y + 2 * dot, dot)
            if actor.acts_next and entity.intent == Intent.ATTACK:
                canvas.sprite((icons.sign, "attack", p.GOLD), x - (width / 2 + 2) * dot, y, dot)
        canvas.sprite((icons.gauge, width, round(width * actor.health) or 1, actor.tint, 2), x, y, dot)
        if actor.is_rare:
            rare_mark(canvas, x - width / 2 * dot, y + 8 * dot, _dot(canvas, tile, 60))
        if entity.powerup:
            badge(canvas, view, entity.powerup, x + (width / 2 + 3) * dot, y, _dot(canvas, tile, 80))


def _draw_tallies(game: Game, canvas: Canvas, tile: float) -> None:
    tallies = [each for each in game.scene.blows.tallies.values() if each.lands_at <= game.now]
    dot = _dot(canvas, tile, 42)
    points = game.scene.camera.project(
        [(each.unit.x, each.unit.y, each.unit.z + _BODY_HEIGHT) for each in tallies]
    )
    for tally, (x, y) in zip(tallies, (points.round() / canvas.scale).tolist(), strict=True):
        tint = tally.unit.tint
        if tally.is_fatal:
            canvas.sprite((icons.wreck, tint), x, y, dot)
        if tally.change:
            colour = p.MINT if tally.change > 0 else p.WHITE
            canvas.sprite((icons.tally, f"{tally.change:+}", colour, tint), x, y + 2 * dot, dot)
