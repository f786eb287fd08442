"""The real `tessera` command, with a pipe through which a test can see what its window shows."""

import asyncio
import contextlib
import os
from multiprocessing.connection import Connection
from types import SimpleNamespace

from clients.desktop import launch, window
from clients.desktop.preferences import Preferences
from tessera import cli

IDLE_FRAME_S = 0.5
pipe = Connection(int(os.environ["PROBE_FD"]))


def describe(app, texts):
    seen = SimpleNamespace(
        text="\n".join(texts), size=app.window.get_framebuffer_size(), scale=app.canvas.scale, view=None
    )
    seen.window = app.window._window
    seen.places = {text: (x * seen.scale, y * seen.scale) for text, (x, y) in texts.items()}
    if game := getattr(app.screen, "game", None):
        page = getattr(app.screen.top, "page", app.screen.top)
        seen.view, seen.camera, seen.cursor = game.view, game.scene.camera, game.cursor
        seen.shown_at = game.scene.actors[game.view.me.id].goal
        seen.is_cut_off = bool(app.screen.connection_problem)
        seen.log = [line.text for line in game.log]
        seen.panel = page and type(page).__name__
        seen.rows = [row.label for row in page.rows()] if hasattr(page, "rows") else []
        seen.index = getattr(page, "index", None)
    return seen


def is_busy(app):
    game = getattr(app.screen, "game", None)
    return bool(game and (game._tasks or game.actions.notices))


async def next_request():
    loop, asked = asyncio.get_running_loop(), asyncio.Event()
    loop.add_reader(pipe.fileno(), asked.set)
    with contextlib.suppress(TimeoutError):
        await asyncio.wait_for(asked.wait(), IDLE_FRAME_S)
    loop.remove_reader(pipe.fileno())


def watch():
    from clients.desktop.app import App
    from clients.desktop.render.canvas import Canvas

    texts, requests, frame, text = {}, [], App._frame, Canvas.text

    def recorded_text(canvas, words, x, y, *rest, **options):
        texts[words] = x, y
        return text(canvas, words, x, y, *rest, **options)

    async def watched_frame(app, screenshot=None):
        # Frames that nobody looks at would only take the processor from the world and from other tests.
        if not requests:
            await next_request()
        if pipe.poll():
            requests.append(pipe.recv())
            if requests[0].get("default_options"):
                vars(app._profile.preferences).update(vars(Preferences()))
            if composed := requests[0].get("composed"):
                app.controls.on_text(composed)  # As an input method does, with no key.
            # A gamepad cannot be plugged into Xvfb, so its events start where pyglet would hand them over.
            for name, *arguments in requests[0].get("gamepad", ()):
                getattr(app.controls, name)("pad", *arguments)
        was_busy = is_busy(app)
        texts.clear()
        if requests and (path := requests[0].get("screenshot")):
            flip = app.window.flip
            app.window.flip = lambda: (
                window.save_screenshot(app.window, path),
                flip(),
                delattr(app.window, "flip"),
            )
        await frame(app, screenshot)
        if requests and not (requests[0]["settled"] and (was_busy or is_busy(app))):
            requests.clear()
            pipe.send(describe(app, texts))

    Canvas.text, App._frame = recorded_text, watched_frame


def open_watched_window():
    opened = window.open_window()
    watch()
    return opened


launch.open_window = open_watched_window
cli.main()
