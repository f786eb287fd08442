"""The controls that a player has, with their default keys and gamepad buttons."""

from typing import NamedTuple

import pyglet

# Otherwise naming a key would open a window, which a machine without a display cannot.
pyglet.options.shadow_window = False

from pyglet.window import key  # noqa: E402

DIRECTIONS = ("up", "right", "down", "left")
DEFAULT_KEYS = {
    "up": ("UP", "W"),
    "right": ("RIGHT", "D"),
    "down": ("DOWN", "S"),
    "left": ("LEFT", "A"),
    "confirm": ("ENTER", "F", "NUM_ENTER"),
    "back": ("ESCAPE", "TAB"),
    "wait": ("SPACE",),
    **{f"slot_{number}": (str(number),) for number in range(1, 7)},
    "orders": ("O",),
    "inventory": ("I",),
    "quests": ("J",),
    "map": ("M",),
    "party": ("P",),
    "leaders": ("L",),
    "chat": ("T",),
    "help": ("H", "F1"),
    "view": ("V",),
    "turn_left": ("Q",),
    "turn_right": ("E",),
    "zoom_in": ("EQUAL", "PLUS"),
    "zoom_out": ("MINUS",),
    "mute": ("N",),
}
BUTTONS = {
    "a": "confirm",
    "b": "back",
    "x": "wait",
    "y": "orders",
    "start": "back",
    "back": "view",
    "leftshoulder": "turn_left",
    "rightshoulder": "turn_right",
}
_ALIASES = {"RETURN": "ENTER", "ESC": "ESCAPE"}
_SHOWN = {
    "UP": "↑",
    "RIGHT": "→",
    "DOWN": "↓",
    "LEFT": "←",
    "ESCAPE": "Esc",
    "EQUAL": "=",
    "MINUS": "-",
    "PLUS": "+",
}


class KeyMap(NamedTuple):
    rebound: dict[str, list[str]]

    def keys_for(self, control: str) -> list[str]:
        if control in self.rebound:
            return self.rebound[control]
        return [
            key for key in DEFAULT_KEYS[control] if not any(key in each for each in self.rebound.values())
        ]

    def control_for(self, key: str) -> str | None:
        return next((control for control in DEFAULT_KEYS if key in self.keys_for(control)), None)

    def bind(self, control: str, key: str) -> None:
        """Give a control this key alone. A control that loses its last key gets the old ones in exchange."""
        loser, freed = self.control_for(key), self.keys_for(control)
        if loser and loser != control:
            self.rebound[loser] = [each for each in self.keys_for(loser) if each != key] or freed
        self.rebound[control] = [key]


def name_of_symbol(symbol: int) -> str:
    name = key.symbol_string(symbol).lstrip("_")
    return _ALIASES.get(name, name)


def key_name(text: str) -> str:
    """The usual spelling of a key that a player has named. Raises ValueError if there is no such key."""
    name = text.strip().upper().replace(" ", "_")
    name = _ALIASES.get(name, name)
    symbol = getattr(key, name, None)
    if isinstance(symbol, int):
        return name_of_symbol(symbol)
    # Digits name themselves, and so do keys that pyglet knows only by number.
    if name.isdecimal() or name.startswith("USER_KEY("):
        return name.replace("USER_KEY", "user_key").lower()
    raise ValueError(f"there is no key called {text!r}")


def shown(name: str) -> str:
    return _SHOWN.get(name, name.replace("_", " ").capitalize())
