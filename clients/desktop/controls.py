"""Keys, the mouse and gamepads, turned into controls for whichever screen is showing."""

from collections.abc import Callable
from typing import Any

from pyglet.window import key, mouse

from clients.desktop.bindings import BUTTONS, DIRECTIONS, name_of_symbol
from clients.desktop.preferences import Preferences
from clients.desktop.render.canvas import Canvas
from clients.desktop.screen import GameScreen
from clients.desktop.ui.form import BACKSPACE, CLEAR
from clients.desktop.ui.panel import Panel

_FIRST_REPEAT_S = 0.22
_MENU_REPEAT_S = 0.08
_DEAD_ZONE = 0.55
# With Shift, X11 gives Tab a symbol that pyglet knows only by its key code.
_TABS = key.TAB, key.user_key(23)
_WHILE_TYPING = {
    "ENTER": "confirm",
    "NUM_ENTER": "confirm",
    "ESCAPE": "back",
    "UP": "up",
    "DOWN": "down",
    "LEFT": "left",
    "RIGHT": "right",
    "TAB": "down",
}


class Controls:
    """The methods called on_* are pyglet's events."""

    def __init__(
        self, window: Any, canvas: Canvas, preferences: Preferences, screen: Callable[[], Panel]
    ) -> None:
        self._window, self._canvas, self._preferences, self._screen = window, canvas, preferences, screen
        self._held: dict[object, str] = {}
        """The controls that repeat, by the key or stick that holds each. The last one counts."""
        self._held_in: object = None
        self._repeat_at = 0.0
        self._sticks: dict[object, str | None] = {}
        self._control_key: int | None = None
        """The key that last acted as a control, while it is down. An input method types without any key."""

    def update(self) -> None:
        screen = self._screen()
        if not isinstance(screen, GameScreen) or screen.situation != self._held_in:
            self._held.clear()
        elif self._held and screen.game.now >= self._repeat_at and screen.repeat([*self._held.values()][-1]):
            self._repeat_at = screen.game.now + (_MENU_REPEAT_S if screen.top else 0)

    def _press(self, source: object, control: str) -> None:
        screen = self._screen()
        screen.press(control)
        if control in (*DIRECTIONS, "wait") and isinstance(screen, GameScreen):
            self._held[source], self._held_in = control, screen.situation
            self._repeat_at = screen.game.now + _FIRST_REPEAT_S

    def on_key_press(self, symbol: int, modifiers: int) -> bool:
        screen, name = self._screen(), name_of_symbol(symbol)
        # Read first, so that the key which opens the chat is not also typed into it.
        typing = screen.is_typing()
        self._control_key = None if typing else symbol
        shortcut = modifiers & (key.MOD_CTRL | key.MOD_COMMAND)
        # Windows reports AltGr as Ctrl and Alt, and on some keyboards AltGr+V types an @.
        edits = typing and shortcut and not modifiers & key.MOD_ALT
        if edits and name == "V":
            screen.type(self._window.get_clipboard_text())
        elif edits and name in ("U", "BACKSPACE"):
            screen.type(CLEAR)
        elif typing and symbol in _TABS and modifiers & key.MOD_SHIFT:
            screen.press("up")
        elif not shortcut and not screen.capture(name):
            control = _WHILE_TYPING.get(name) if typing else self._preferences.keymap.control_for(name)
            # However the keys are bound, Esc leads to the options.
            if control := control or ("back" if name == "ESCAPE" else None):
                self._press(symbol, control)
        return True  # Or pyglet would close the window on Esc.

    def on_key_release(self, symbol: int, modifiers: int) -> None:
        self._held.pop(symbol, None)
        if symbol == self._control_key:
            self._control_key = None

    def on_deactivate(self) -> None:
        self._held.clear()
        self._control_key = None

    def on_text(self, text: str) -> None:
        if self._control_key is None and self._screen().is_typing():
            self._screen().type(text)

    def on_text_motion(self, motion: int) -> None:
        if motion == key.MOTION_BACKSPACE:
            self.on_text(BACKSPACE)

    def _pixel(self, x: float, y: float) -> tuple[float, float]:
        """Some systems count the mouse in points, which are larger than a HiDPI screen's pixels."""
        width, height = self._window.get_size()
        ratio = self._window.get_framebuffer_size()[0] / max(1, width)
        return x * ratio, (height - 1 - y) * ratio

    def on_mouse_motion(self, x: float, y: float, dx: float, dy: float) -> None:
        screen, pixel = self._screen(), self._pixel(x, y)
        hotspot = self._canvas.hotspot_at(*pixel)
        if hotspot and hotspot.hover:
            hotspot.hover()
        if isinstance(screen, GameScreen):
            screen.game.mouse = pixel
            screen.point(None if hotspot else pixel)

    def on_mouse_press(self, x: float, y: float, button: int, modifiers: int) -> None:
        screen, pixel = self._screen(), self._pixel(x, y)
        hotspot = self._canvas.hotspot_at(*pixel)
        if button == mouse.RIGHT and isinstance(screen, GameScreen) and screen.top:
            screen.press("back")
        elif button == mouse.LEFT and hotspot and hotspot.click:
            hotspot.click()
        elif button == mouse.LEFT and not hotspot and isinstance(screen, GameScreen):
            screen.click(pixel)

    def on_mouse_scroll(self, x: float, y: float, scroll_x: float, scroll_y: float) -> None:
        screen = self._screen()
        if isinstance(screen, GameScreen) and abs(scroll_y) >= 0.5:
            if screen.top and self._canvas.hotspot_at(*self._pixel(x, y)):
                screen.top.scroll(1 if scroll_y > 0 else -1)
            else:
                screen.press("zoom_in" if scroll_y > 0 else "zoom_out")

    def on_button_press(self, controller: object, button: str) -> None:
        if button in BUTTONS:
            self._press((controller, button), BUTTONS[button])

    def on_button_release(self, controller: object, button: str) -> None:
        self._held.pop((controller, button), None)

    def on_dpad_motion(self, controller: object, vector: Any) -> None:
        self._tilt((controller, "dpad"), vector.x, vector.y)

    def on_stick_motion(self, controller: object, stick: str, vector: Any) -> None:
        if stick == "leftstick":
            self._tilt((controller, stick), vector.x, vector.y)

    def _tilt(self, source: object, x: float, y: float) -> None:
        control = None
        if max(abs(x), abs(y)) >= _DEAD_ZONE:
            control = ("left", "right")[x > 0] if abs(x) > abs(y) else ("down", "up")[y > 0]
        if control != self._sticks.get(source):
            self._sticks[source] = control
            self._held.pop(source, None)
            if control:
                self._press(source, control)
