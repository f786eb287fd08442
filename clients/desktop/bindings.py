"""The controls that a player has, with their default keys and gamepad buttons."""

from itertools import islice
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
    "stow": ("X",),
    "orders": ("O",),
    "recall": ("R",),
    "travel": ("G",),
    "inventory": ("I",),
    "quests": ("J",),
    "map": ("M",),
    "holdings": ("B",),
    "party": ("P",),
    "clan": ("C",),
    "season": ("K",),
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
# For a control whose keys the player has given to others, perhaps before the control existed.
_SPARE_KEYS = ("U", "Y", "Z", *(f"F{number}" for number in range(2, 13)))
BUTTONS = {
    "a": "confirm",
    "b": "back",
    "x": "wait",
    "y": "orders",
    "start": "back",
    "back": "view",
    "leftstick": "travel",
    "rightstick": "recall",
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
        return self._resolved()[control] if self.rebound else list(DEFAULT_KEYS[control])

    def control_for(self, key: str) -> str | None:
        return next((control for control, keys in self._resolved().items() if key in keys), None)

    def _resolved(self) -> dict[str, list[str]]:
        taken = {key for keys in self.rebound.values() for key in keys}
        spare = (key for key in _SPARE_KEYS if key not in taken)
        return {
            control: [key for key in defaults if key not in taken] or list(islice(spare, 1))
            for control, defaults in DEFAULT_KEYS.items()
            if control not in self.rebound
        } | self.rebound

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
