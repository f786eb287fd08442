"""Options, keys and help."""

from functools import partial

from clients.desktop.art import palette as p
from clients.desktop.bindings import DEFAULT_KEYS, shown
from clients.desktop.game import ExitReason, Game
from clients.desktop.render.canvas import Box, Canvas
from clients.desktop.ui.menu import Menu, Row
from clients.desktop.ui.panel import Panel
from clients.desktop.ui.widgets import centred, sentence, window


def switch_view(game: Game) -> None:
    game.preferences.view = "flat" if game.preferences.view == "slanted" else "slanted"


def zoom(game: Game, steps: int) -> None:
    if game.scene.camera.zoom + steps >= 1:
        game.preferences.zoom = max(-8, min(4, game.preferences.zoom + steps))


class Options(Menu):
    title = "Options"
    row_height = 14

    def rows(self) -> list[Row]:
        game, preferences = self.game, self.game.preferences
        size = f"{16 * game.scene.camera.zoom} pixels a tile"
        about_view = "The slanted view shows height, and can be turned."
        about_turning = "The slanted view turns when you step left or right."
        leave = partial(game.leave, ExitReason.QUIT)
        return [
            Row("View", lambda: switch_view(game), preferences.view, about=about_view),
            self._switch("Turn with the mech", "turn_with_mech", about_turning),
            Row("Zoom in", lambda: zoom(game, 1), size),
            Row("Zoom out", lambda: zoom(game, -1)),
            self._switch("Sound", "sound", ""),
            self._switch("Hints", "hints", "Tips for a newcomer's first minutes."),
            Row("Reset all keys", preferences.keys.clear),
            Row("Quit", leave, colour=p.ORANGE, about="Everything is already saved."),
            *map(self._key_row, DEFAULT_KEYS),
        ]

    def _key_row(self, control: str) -> Row:
        keys = ", ".join(map(shown, self.game.preferences.keymap.keys_for(control)[:2]))
        rebind = partial(self.game.open, KeyPrompt(self.game, control))
        about = "Choose it, then press the new key."
        return Row(f"Key: {_label_of(control)}", rebind, keys, colour=p.SILVER, about=about)

    def _switch(self, label: str, option: str, about: str) -> Row:
        on = getattr(self.game.preferences, option)
        return Row(
            label, partial(setattr, self.game.preferences, option, not on), "on" if on else "off", about=about
        )


def _label_of(control: str) -> str:
    return control.replace("_", " ")


class KeyPrompt(Panel):
    def __init__(self, game: Game, control: str) -> None:
        self._game, self._control = game, control

    def capture(self, key: str) -> bool:
        if key != "ESCAPE":
            self._game.preferences.keymap.bind(self._control, key)
        self._game.close(self)
        return True

    def press(self, control: str) -> None:
        self._game.close(self)

    def draw(self, canvas: Canvas) -> None:
        inside = window(
            canvas, centred(canvas, 200, 58), sentence(_label_of(self._control)), footer="Esc cancel"
        )
        canvas.text("Press the new key.", canvas.width // 2, inside.y + 4, align="centre")


_GUIDE = (
    ("Time", "It passes only when you move or wait. Everything else is free, so think as long as you like."),
    (
        "Moving",
        "Walk into an enemy to attack it, onto your unit to collect it, and into people, shops and chests.",
    ),
    ("Slots", "They fill at random from your inventory. Only what is in a slot can be deployed or used."),
    (
        "Holdings",
        "Beat a site's guard and walk into its flag to claim it. Walk into it again to post a garrison.",
    ),
    ("Stuck?", "Give up, on the Army page, and you wake in a village."),
    ("Quitting", "Close the window at any time. Everything is already saved."),
    ("Bars", "The upper is HP: a hurt unit hits less hard. The lower fills until the unit's next moves."),
)


class Help(Menu):
    title = "Help"

    def draw_page(self, canvas: Canvas, box: Box) -> None:
        key, y = self.game.key, box.y + 3
        controls = (
            (" ".join(map(key, ("up", "left", "down", "right"))), "move; hold to keep going"),
            (key("confirm"), "slots and orders"),
            (key("back"), "this menu, or back"),
            (key("wait"), "wait a turn"),
            (f"{key('slot_1')} to {key('slot_6')}", "deploy or use a slot"),
            (key("orders"), "order, target, inspect"),
            (key("stow"), "stow what is in a slot"),
            (key("recall"), "recall the army"),
            (key("travel"), "travel to the goal"),
            (key("chat"), "chat"),
            (key("view"), "flat or slanted view"),
            (f"{key('turn_left')} {key('turn_right')}", "turn the slanted view"),
            (f"{key('zoom_out')} {key('zoom_in')}", "zoom"),
            (key("mute"), "mute"),
            ("Point", "inspect, expected damage"),
            ("Click", "deploy, target, order, go"),
            ("Pad A B", "slots and orders, menu"),
            ("Pad X Y", "wait, order"),
        )
        for index, (keys, meaning) in enumerate(controls):
            canvas.text(keys, box.x + 50, y + 13 * index, p.GOLD, "right")
            canvas.text(meaning, box.x + 58, y + 13 * index, p.SILVER)
        x = box.x + 190
        canvas.fill(x - 8, box.y, 1, box.height, p.SLATE)
        for heading, text in _GUIDE:
            canvas.text(heading, x, y, p.GOLD)
            y = canvas.paragraph(text, x, y + 11, box.right - x - 2, p.SILVER) + 2
        for label, colour in (
            ("Yours", p.YOURS),
            ("Party", p.PARTY),
            ("Players", p.STRANGER),
            ("Hostile", p.HOSTILE),
        ):
            x = canvas.text(label, x, y + 2, colour) + 12
