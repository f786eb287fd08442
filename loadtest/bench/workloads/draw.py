"""The drawing benchmark: the client's whole frame, from animation to flip, over a staged battle."""

import time
from typing import Any, Literal

import numpy as np

from clients.desktop.window import SIZE, open_window
from loadtest.bench.options import Results

UNITS = 200
VIEWS: tuple[Literal["flat", "slanted"], ...] = ("flat", "slanted")
WARM_UP_SHARE = 0.2
TURN_S = 0.2


def run_drawing(seconds: float) -> Results:
    """Each view is drawn for `seconds`. Raises ClientError without a display."""
    window = open_window(SIZE, vsync=False)
    try:
        views = {view: _measure(window, view, seconds) for view in VIEWS}
        width, height = window.get_framebuffer_size()
        return {
            "workload": "draw",
            "units": UNITS,
            "width": width,
            "height": height,
            "renderer": window.context.get_info().get_renderer(),
            "views": views,
        }
    finally:
        window.close()


def _measure(window: Any, view: Literal["flat", "slanted"], seconds: float) -> Results:
    # These need OpenGL, whose absence `open_window` explains.
    from pyglet import gl

    from clients.desktop.game import Game
    from clients.desktop.preferences import Preferences
    from clients.desktop.render.canvas import Canvas
    from clients.desktop.render.renderer import Renderer
    from clients.desktop.screen import GameScreen
    from loadtest.bench.workloads.staged_battle import StagedBattle

    battle, canvas = StagedBattle(UNITS), Canvas()
    game = Game(battle.view, battle, Preferences(view=view), lambda name, volume: None)
    screen = GameScreen(game, Renderer())
    frames: list[float] = []
    fewest, began = UNITS, time.perf_counter()
    now = last = turn_at = 0.0
    while now < (1 + WARM_UP_SHARE) * seconds or not frames:
        window.dispatch_events()
        if now >= turn_at:
            turn_at = now + TURN_S
            for event in battle.take_turn():
                game.scene.on_event(event)
        size = window.get_framebuffer_size()
        screen.update(now, now - last, size)
        screen.render(canvas, size)
        window.flip()
        gl.glFinish()
        pixels = game.scene.camera.project([(each.x, each.y, each.z) for each in game.scene.actors.values()])
        last, now = now, time.perf_counter() - began
        if last >= WARM_UP_SHARE * seconds:
            frames.append(now - last)
            fewest = min(fewest, int(((pixels >= 0) & (pixels < size)).all(axis=1).sum()))
    return frame_rates(frames, fewest)


def frame_rates(frames: list[float], fewest: int) -> Results:
    """From the seconds that each frame took, and the fewest units that one showed."""
    middle, slow = 1000 * np.percentile(frames, (50, 99))
    fps = len(frames) / sum(frames)
    return {"fps": fps, "frame_p50_ms": float(middle), "frame_p99_ms": float(slow), "units_on_screen": fewest}
