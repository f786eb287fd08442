"""A fight, drawn over all sprites: an arrow for each shot, bars, and one number for each unit."""

import numpy as np

from clients.desktop.art import icons
from clients.desktop.art import palette as p
from clients.desktop.art.shapes import Floats
from clients.desktop.game import Game
from clients.desktop.render.canvas import Canvas
from clients.desktop.render.gpu import packed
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
_EDGES_OF_CORNERS = np.array([(0, 1), (2, 1), (2, 3), (0, 3)])


def draw_fight(game: Game, canvas: Canvas) -> None:
    game.scene.blows.forget_before(game.prediction.began_at)
    tile = game.scene.camera.tile_pixels / canvas.scale
    _draw_bars(game, canvas, tile)
    _draw_arrows(game, canvas, tile)
    _draw_tallies(game, canvas, tile)


def bar_places(game: Game, canvas: Canvas, actors: list[Actor]) -> Floats:
    camera = game.scene.camera
    points = camera.project([(each.x, each.y, each.z + _bar_height(each)) for each in actors])
    return np.asarray((points - (0, 0.27 * camera.tile_pixels)).round() / canvas.scale, np.float32)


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
    actors, dot = list(game.scene.actors.values()), _dot(canvas, tile, 42)
    half, places = round(tile * 0.33 / dot), bar_places(game, canvas, actors)
    bars: list[float] = []
    for actor in actors:
        saved = -1 if actor.entity.kind == Kind.MECH else actor.entity.readiness / 100
        bars += (actor.health, saved, *actor.tint, 1, *(p.GOLD if actor.acts_next else p.SILVER), 1)
    _fill_bars(canvas, places, packed(bars).reshape(-1, 10), half, dot)
    for actor, (x, y) in zip(actors, places.tolist(), strict=True):
        entity = actor.entity
        if actor.moves_at_once > 1:
            for part in range(1, actor.moves_at_once):
                canvas.fill(
                    x + (2 * half * part // actor.moves_at_once - half) * dot, y + 2 * dot, dot, dot, p.INK
                )
        if actor.acts_next and entity.intent == Intent.ATTACK:
            canvas.sprite((icons.sign, "attack", p.GOLD), x - (half + 2) * dot, y, dot)
        if actor.is_rare:
            rare_mark(canvas, x - half * dot, y + 8 * dot, _dot(canvas, tile, 60))
        if entity.powerup:
            badge(canvas, game.view, entity.powerup, x + (half + 3) * dot, y, _dot(canvas, tile, 80))


def _fill_bars(canvas: Canvas, places: Floats, bars: Floats, half: int, dot: float) -> None:
    """A row of `bars` is the shares of HP and of saved time, and their colours. A mech saves no time."""
    health, saved = bars[:, 0], bars[:, 1]
    # Left, top, right and bottom, in dots.
    edges = np.empty((3, len(bars), 4), np.float32)
    edges[:] = [[(-half - 1, -2, half + 1, 4)], [(-half, -1, 0, 1)], [(-half, 2, 0, 3)]]
    edges[0, saved < 0, 3] = 2
    edges[1, :, 2] = np.maximum(1, np.round(2 * half * health)) - half
    edges[2, :, 2] = np.maximum(0, np.floor(2 * half * saved)) - half
    corners = edges[..., _EDGES_OF_CORNERS] * dot + places[:, None]
    backs = np.full((len(bars), 4), (*p.INK, 1), np.float32)
    canvas.shapes(corners.reshape(-1, 4, 2), np.concatenate([backs, bars[:, 2:6], bars[:, 6:]]))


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
