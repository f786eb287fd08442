"""Lists that work alike with keys, a gamepad and the mouse."""

from collections.abc import Callable
from functools import partial
from operator import attrgetter
from typing import NamedTuple

from clients.desktop.art import palette as p
from clients.desktop.game import Command, Game
from clients.desktop.render.canvas import Box, Canvas
from clients.desktop.ui import inspector
from clients.desktop.ui.form import TextField
from clients.desktop.ui.panel import Panel
from clients.desktop.ui.widgets import Subject, centred, icon, title_of, window
from clients.python_bot import Posting, Thing

ROW = 18
_LIKENESS = attrgetter("item", "base", "turret", "xp", "level", "hp", "shots", "credits", "powerup", "slot")


class Row(NamedTuple):
    label: str
    action: Callable[[], object] | None = None
    note: str = ""
    subject: Subject | None = None
    colour: p.Colour = p.WHITE
    about: str = ""


def row_for(game: Game, subject: Subject, action: Callable[[], object] | None, note: str = "") -> Row:
    return Row(title_of(game.view, subject), action, note, subject)


def question_row(game: Game, label: str, question: str, answer: str, action: Callable[[], object]) -> Row:
    """A row for what cannot be undone. It asks first."""
    return Row(label, partial(ask, game, question, answer, action), colour=p.ORANGE)


def ask(game: Game, question: str, answer: str, action: Callable[[], object], text: str = "") -> None:
    game.open(Popup(game, question, [Row("Cancel"), Row(answer, action, colour=p.ORANGE)], text=text))


def prompt_row(game: Game, label: str, title: str, action: Callable[[str], Command], max_length: int) -> Row:
    """A row that asks for a line of text, and sends the action with it."""
    prompt = Prompt(game, title, lambda text: game.send(action, text), max_length)
    return Row(label, partial(game.open, prompt))


def likeness(thing: Thing) -> object:
    return thing.id if thing.cargo else _LIKENESS(thing)


def stacked(things: list[Thing]) -> list[tuple[Thing, str]]:
    """Things that are alike share a row. Each comes with its count, as a suffix."""
    stacks: dict[object, list[Thing]] = {}
    for thing in things:
        stacks.setdefault(likeness(thing), []).append(thing)
    return [(each[0], f" x{len(each)}" if len(each) > 1 else "") for each in stacks.values()]


class Menu(Panel):
    title = ""
    empty = "Nothing here."
    row_height = ROW
    inspects = True

    def __init__(self, game: Game) -> None:
        self.game = game
        self.index = 0
        self._first = 0

    def rows(self) -> list[Row]:
        return []

    def press(self, control: str) -> None:
        rows = self.rows()
        if control == "back":
            self.game.close(self)
        elif control in ("up", "down") and rows:
            self.index = (self.index + (1 if control == "down" else -1)) % len(rows)
            self.game.play("tick", 0.3)
        elif control == "confirm" and self.index < len(rows):
            self.choose(rows[self.index])

    def choose(self, row: Row) -> None:
        if row.action:
            self.game.play("tick", 0.6)
            row.action()

    def draw_list(self, canvas: Canvas, box: Box) -> Row | None:
        """Returns the row under the cursor."""
        rows, height = self.rows(), self.row_height
        if not rows:
            canvas.paragraph(self.empty, box.x + 4, box.y + 4, box.width - 8, p.STEEL)
            return None
        fitting = max(1, int(box.height // height))
        self.index = min(self.index, len(rows) - 1)
        self._first = max(0, min(self._first, self.index, len(rows) - fitting), self.index - fitting + 1)
        width = box.width - 5 * (len(rows) > fitting)
        for index, row in enumerate(rows[self._first : self._first + fitting], self._first):
            line = Box(box.x, box.y + (index - self._first) * height, width, height)
            if index == self.index:
                canvas.fill(*line, p.SLATE)
                canvas.fill(line.x, line.y, 2, height, p.GOLD)
            left, y = line.x + 6, line.y + (height - 7) // 2
            if row.subject:
                icon(canvas, self.game.view, row.subject, left + 7, line.y + height // 2, 18)
                left += 19
            room = line.right - left - canvas.measure(row.note) - 8
            canvas.text(canvas.shorten(row.label, room), left, y, row.colour)
            canvas.text(row.note, line.right - 3, y, p.GOLD if "¤" in row.note else p.STEEL, "right")
            canvas.hotspot(line, partial(self.choose, row), partial(setattr, self, "index", index))
        if len(rows) > fitting:
            share = box.height / len(rows)
            canvas.fill(box.right - 3, box.y, 2, box.height, p.INK)
            canvas.fill(box.right - 3, box.y + self._first * share, 2, max(4, fitting * share), p.STEEL)
        return rows[self.index]

    def draw_page(self, canvas: Canvas, box: Box) -> None:
        """The list, and beside it more about the row under the cursor."""
        side = Box(box.right - inspector.WIDTH + 4, box.y + 2, inspector.WIDTH - 8, box.height)
        row = self.draw_list(canvas, box._replace(width=box.width - inspector.WIDTH - 6))
        canvas.fill(side.x - 7, box.y, 1, box.height, p.SLATE)
        if row and row.subject and not isinstance(row.subject, Posting):
            card = inspector.Card(self.game, canvas, row.subject, side.width, self.inspects)
            card.draw(side.x, side.y, side.bottom)
        elif row:
            canvas.paragraph(row.about, side.x, side.y + 2, side.width, p.SILVER)

    def keys_hint(self, sideways: str = "") -> str:
        key = self.game.key
        across = f"{key('left')} {key('right')} {sideways}   ·   " if sideways else ""
        return f"{across}{key('confirm')} choose   ·   {key('back')} close"


class Popup(Menu):
    """A short question. It closes when it is answered."""

    def __init__(
        self,
        game: Game,
        title: str,
        rows: list[Row],
        empty: str = "There is nothing to choose.",
        subject: Thing | None = None,
        text: str = "",
    ) -> None:
        super().__init__(game)
        self.title, self._rows, self.empty, self._subject = title, rows, empty, subject
        self._text = text

    def rows(self) -> list[Row]:
        return self._rows

    def choose(self, row: Row) -> None:
        self.game.close(self)
        super().choose(row)

    def draw(self, canvas: Canvas) -> None:
        widths = [canvas.measure(row.label + row.note) + 56 for row in self._rows[:50]]
        width = min(330, max(240 if self._text else 170, canvas.measure(self.title) + 24, *widths))
        lines = canvas.wrap(self._text, width - 22)
        text_height = 11 * len(lines) + 6 * bool(lines)
        box = centred(canvas, width, 28 + text_height + ROW * (min(10, len(self._rows)) or 2))
        if self is self.game.panels[0]:
            box = box._replace(y=canvas.height - 50 - box.height)  # Above the slots, and off the mech.
        inside = window(canvas, box, self.title)
        canvas.lines(lines, inside.x + 6, inside.y + 3, p.SILVER)
        row = self.draw_list(
            canvas, inside._replace(y=inside.y + text_height, height=inside.height - text_height)
        )
        subject = (row and row.subject) or self._subject
        has_room = box.right + inspector.WIDTH + 4 <= canvas.width
        if subject and not isinstance(subject, Posting) and has_room and self is self.game.panels[-1]:
            # The view holds one inspection, and the page beneath may be using it.
            inspector.draw_card(self.game, canvas, subject, box.right + 4, box.y, ask=False)


class Prompt(Panel):
    """One line of text."""

    def __init__(self, game: Game, title: str, done: Callable[[str], object], max_length: int) -> None:
        self.game, self._done = game, done
        self.field = TextField(title, max_length=max_length)

    def is_typing(self) -> bool:
        return True

    def type(self, text: str) -> None:
        self.field.type(text)

    def press(self, control: str) -> None:
        if control in ("confirm", "back"):
            self.game.close(self)
        if control == "confirm" and (text := self.field.text.strip()):
            self._done(text)

    def draw(self, canvas: Canvas) -> None:
        inside = window(
            canvas, centred(canvas, 280, 66), self.field.label, footer="Enter send   ·   Esc cancel"
        )
        self.field.draw(canvas, inside.x + 2, inside.y + 3, inside.width - 4)
