"""The account's page: its password, and where it is signed in."""

from functools import partial

from clients.desktop.art import palette as p
from clients.desktop.game import ExitReason, Game
from clients.desktop.render.canvas import Box, Canvas
from clients.desktop.ui.form import PITCH, Form, TextField
from clients.desktop.ui.menu import Menu, Row, ask
from clients.desktop.ui.panel import Panel
from clients.desktop.ui.widgets import button, centred, full_sentence, window
from clients.python_bot import AccountRefused, Bot, Disconnected

_NO_TLS_WARNING = (
    "This world has no TLS, so a password would cross the internet in the clear. Ask its operator for TLS."
)


class Account(Menu):
    title = "Account"

    def rows(self) -> list[Row]:
        game, bot = self.game, self.game.account
        if bot is None:
            return []
        switch = Row(
            "Switch player or world",
            partial(game.leave, ExitReason.SWITCH),
            about="Back to the join screen. Your name brings you back, with no password.",
        )
        if bot.is_guest:
            about = "Only this computer has the key to your mech. With a password you can play on any other."
            sign_out = Row(
                "Sign out here",
                lambda: self._warn_guest(bot),
                about="A guest cannot come back. Your name, mech, cargo, credits and quests would be lost.",
            )
            return [self._password_row(bot, "Add a password", about), switch, sign_out]
        return [
            self._password_row(bot, "Change the password", "Devices that are signed in stay so."),
            Row(
                "Sign out other devices",
                lambda: ask(
                    game,
                    "Sign out every other device?",
                    "Sign them out",
                    lambda: game.start(self._revoke(bot)),
                ),
                about="Every other computer and browser will need your password. This one stays signed in.",
            ),
            switch,
            Row(
                "Sign out here",
                partial(game.leave, ExitReason.SIGN_OUT),
                about="For a computer that is not yours. It will need your password to come back.",
            ),
        ]

    def _warn_guest(self, bot: Bot) -> None:
        lose = partial(self.game.leave, ExitReason.SIGN_OUT)
        ask(
            self.game,
            f"Lose your name and level {bot.me.level} mech for good?",
            "Sign out, and lose it all",
            lose,
        )

    def _password_row(self, bot: Bot, label: str, about: str) -> Row:
        if not bot.can_send_password:
            return Row(label, colour=p.STEEL, about=_NO_TLS_WARNING)
        return Row(label, lambda: self.game.open(PasswordForm(self.game, bot, label)), about=about)

    def draw_page(self, canvas: Canvas, box: Box) -> None:
        if bot := self.game.account:
            end = canvas.text(bot.me.name, box.x + 6, box.y + 4, p.GOLD)
            canvas.text("a guest" if bot.is_guest else "has a password", end + 8, box.y + 4, p.STEEL)
        super().draw_page(canvas, box._replace(y=box.y + 18, height=box.height - 18))

    async def _revoke(self, bot: Bot) -> None:
        try:
            await bot.revoke_tokens()
            self.game.show_success("Every other device is signed out.")
        except (AccountRefused, Disconnected) as error:
            self.game.show_error(str(error))


class PasswordForm(Panel):
    def __init__(self, game: Game, bot: Bot, title: str) -> None:
        self._game, self._bot, self._title = game, bot, title
        self._old = TextField("Current", is_secret=True)
        self._new = TextField("New", is_secret=True)
        self._again = TextField("New again", is_secret=True)
        self._form = Form(*([] if bot.is_guest else [self._old]), self._new, self._again)
        self._problem = ""
        self._is_saving = False

    def is_typing(self) -> bool:
        return True

    def type(self, text: str) -> None:
        self._form.focus.type(text)

    def press(self, control: str) -> None:
        form = self._form
        if control == "back":
            self._game.close(self)
        elif control != "confirm":
            form.move(control)
        elif empty := next((each for each in form.fields if not each.text), None):
            form.focus = empty
        elif self._new.text != self._again.text:
            self._problem, form.focus = "the two new passwords differ", self._again
        elif not self._is_saving:
            self._problem, self._is_saving = "", True
            self._game.start(self._save())

    async def _save(self) -> None:
        try:
            await self._bot.set_password(self._new.text, self._old.text or None)
        except (AccountRefused, Disconnected, ValueError) as error:
            self._problem = str(error)
            if self not in self._game.panels:
                self._game.show_error(self._problem)
            is_old_wrong = isinstance(error, AccountRefused) and error.code == "wrong_password"
            if is_old_wrong:
                # A guest may have been given a password elsewhere since this login.
                self._form = Form(self._old, self._new, self._again)
            else:
                self._form.focus = self._new
        else:
            self._game.close(self)
            self._game.show_success("The password is saved. You can now play on any computer.")
        finally:
            self._is_saving = False

    def draw(self, canvas: Canvas) -> None:
        box = centred(canvas, 290, 98 + PITCH * len(self._form.fields))
        inside = window(canvas, box, self._title, footer="Tab next   ·   Ctrl+U clear   ·   Esc cancel")
        y = self._form.draw(canvas, inside.x + 6, inside.y + 4, inside.width - 12)
        canvas.paragraph(full_sentence(self._problem), inside.x + 6, y, inside.width - 12, p.ORANGE)
        label = "Saving..." if self._is_saving else "Save  (Enter)"
        place = Box(canvas.width // 2 - 50, y + 27, 100, 19)
        button(canvas, place, label, partial(self.press, "confirm"), lit=True)
