"""The window, gamepads and screenshots."""

import contextlib
import sys
from pathlib import Path
from typing import Any

import pyglet

from clients.desktop.errors import ClientError

SIZE = 1200, 800
_TITLE_AND_TASK_BARS = 70


def open_window(size: tuple[int, int] | None = None, vsync: bool = True) -> Any:
    """Call this before importing anything that draws: without OpenGL, that import fails."""
    pyglet.options.shadow_window = False
    pyglet.options.debug_gl = False
    try:
        screen = pyglet.display.get_display().get_default_screen()
    except Exception as error:  # Each platform has its own, and a missing library is an ImportError.
        raise ClientError(
            f"there is no display to open a window on ({error}). Run this on a desktop, or under xvfb-run"
        ) from error
    try:
        from pyglet.window import Window

        # macOS sizes windows in points, and the others in pixels.
        density = 1 if sys.platform == "darwin" else screen.get_scale()
        room = screen.width, screen.height - round(_TITLE_AND_TASK_BARS * density)
        width, height = size or (min(round(a * density), b) for a, b in zip(SIZE, room, strict=True))
        config = pyglet.gl.Config(major_version=3, minor_version=3, double_buffer=True)  # type: ignore[abstract]
        window = Window(width, height, "GREED", resizable=True, vsync=vsync, config=config)
    except Exception as error:
        raise ClientError(
            f"GREED needs OpenGL 3.3, which this display lacks ({error or type(error).__name__}). "
            "Update the graphics driver, or on Debian and Ubuntu install libgl1 and libgl1-mesa-dri"
        ) from error
    window.set_minimum_size(560, 340)
    return window


def listen_to_gamepads(handler: object) -> object | None:
    """Returns what must be kept alive to hear of gamepads that are plugged in later."""

    def connect(controller: Any) -> None:
        with contextlib.suppress(pyglet.input.DeviceException, OSError):
            controller.open()
            controller.push_handlers(handler)

    try:
        manager = pyglet.input.ControllerManager()
    # A container may have no input devices or no library for them, and an XInput may lack a function.
    except (OSError, ImportError, AttributeError):
        return None
    manager.set_handler("on_connect", connect)
    for controller in manager.get_controllers():
        connect(controller)
    return manager


def save_screenshot(window: Any, path: Path) -> None:
    from clients.desktop.render.gpu import read_window

    width, height = window.get_framebuffer_size()
    picture = pyglet.image.ImageData(width, height, "RGB", read_window(width, height).tobytes())
    try:
        with path.open("wb") as file:
            picture.save("screenshot.png", file)
    except OSError as error:
        raise ClientError(f"cannot write {path}: {error.strerror}") from error
