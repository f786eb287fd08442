"""The clan's page, and the form that founds one."""

from functools import partial

from clients.desktop.art import palette as p
from clients.desktop.game import Game
from clients.desktop.render.canvas import Box, Canvas
from clients.desktop.ui.form import PITCH, Form, TextField
from clients.desktop.ui.menu import Menu, Popup, Row, prompt_row, question_row
from clients.desktop.ui.panel import Panel
from clients.desktop.ui.social import whisper_row
from clients.desktop.ui.widgets import button, centred, window
from clients.desktop.ui.wording import colour_of
from clients.python_bot import MAX_NAME_CHARACTERS, Rank, notices

_ABOUT = (
    "A clan has a name, a tag, a colour and a chat. Its members may garrison each other's holdings "
    "and collect their stores, and they score together in the season."
)
_RANKS: dict[int, str] = {rank: rank.name.lower() for rank in Rank}


class Clan(Menu):
    title = "Clan"
    row_height = 14

    def rows(self) -> list[Row]:
        game, clan = self.game, self.game.view.clan
        if not clan.name:
            rows = [
                Row(f"Join {each.clan}", partial(self._join, each), f"from {each.name}", colour=p.GOLD)
                for each in game.clan_invitations
            ]
            rows.append(Row("Found a clan...", lambda: game.open(ClanForm(game))))
            return [row._replace(about=_ABOUT) for row in rows]
        rank = next((each.rank for each in clan.members if each.name == game.view.me.name), Rank.MEMBER)
        rows = []
        if rank >= Rank.OFFICER:
            invite = game.actions.invite_to_clan
            rows.append(prompt_row(game, "Invite by name...", "Invite whom?", invite, MAX_NAME_CHARACTERS))
        for member in sorted(clan.members, key=lambda each: (-each.rank, not each.online, each.name)):
            menu = None if member.name == game.view.me.name else partial(self._open, member, rank)
            note = _RANKS.get(member.rank, "") + ("" if member.online else ", offline")
            rows.append(Row(member.name, menu, note, colour=p.WHITE if member.online else p.STEEL))
        leave = partial(game.send, game.actions.leave_clan)
        rows.append(question_row(game, "Leave the clan...", f"Leave {clan.name}?", "Leave it", leave))
        about = f"{_ABOUT}\n\nA line of chat that starts with /c goes to the clan."
        return [row._replace(about=about) for row in rows]

    def _join(self, invitation: notices.ClanInvitation) -> None:
        self.game.clan_invitations.remove(invitation)
        self.game.send(self.game.actions.join_clan, invitation.name)

    def _open(self, member: notices.ClanMember, own_rank: int) -> None:
        game, name = self.game, member.name
        set_rank, rows = partial(game.send, partial(game.actions.set_rank, name)), [whisper_row(game, name)]
        if own_rank == Rank.LEADER:
            if member.rank == Rank.MEMBER:
                rows.append(Row("Make an officer", partial(set_rank, Rank.OFFICER)))
            else:
                rows.append(Row("Make a plain member", partial(set_rank, Rank.MEMBER)))
            question, hand_over = f"Hand the clan to {name}?", partial(set_rank, Rank.LEADER)
            rows.append(question_row(game, "Make the leader...", question, "Hand it over", hand_over))
        if own_rank > member.rank:
            remove = partial(game.send, game.actions.remove_from_clan, name)
            rows.append(question_row(game, "Remove...", f"Remove {name}?", "Remove them", remove))
        game.open(Popup(game, name, rows))

    def draw_page(self, canvas: Canvas, box: Box) -> None:
        if (clan := self.game.view.clan).name:
            self.game.keep_fresh(self.game.actions.ask_clan)
            end = canvas.text(f"[{clan.tag}] {clan.name}", box.x + 6, box.y + 4, colour_of(clan.colour))
            online = sum(each.online for each in clan.members)
            canvas.text(f"{online} of {len(clan.members)} online", end + 8, box.y + 4, p.STEEL)
            box = box._replace(y=box.y + 18, height=box.height - 18)
        super().draw_page(canvas, box)


class ClanForm(Panel):
    def __init__(self, game: Game) -> None:
        self._game = game
        self._name = TextField("Name", max_length=MAX_NAME_CHARACTERS)
        self._tag = TextField("Tag", hint="2 to 5 letters, shown beside your names")
        self._form = Form(self._name, self._tag)
        self._colour = game.view.me.id % len(p.CLAN_COLOURS)

    def is_typing(self) -> bool:
        return True

    def is_open(self) -> bool:
        return not self._game.view.clan.name

    def type(self, text: str) -> None:
        self._form.focus.type(text)

    def press(self, control: str) -> None:
        game, form = self._game, self._form
        if control == "back":
            game.close(self)
        elif control in ("left", "right"):
            self._colour = (self._colour + (1 if control == "right" else -1)) % len(p.CLAN_COLOURS)
        elif control != "confirm":
            form.move(control)
        elif empty := next((each for each in form.fields if not each.text.strip()), None):
            form.focus = empty
        else:
            name, tag = self._name.text.strip(), self._tag.text.strip()
            game.send(game.actions.found_clan, name, tag, p.CLAN_COLOURS[self._colour])

    def draw(self, canvas: Canvas) -> None:
        footer = "Tab next   ·   ← → colour   ·   Esc cancel"
        inside = window(canvas, centred(canvas, 270, 94 + 2 * PITCH), "Found a clan", footer=footer)
        y = self._form.draw(canvas, inside.x + 6, inside.y + 4, inside.width - 12)
        for index, colour in enumerate(p.CLAN_COLOURS):
            swatch = Box(inside.x + 38 + 18 * index, y, 17, 17)
            canvas.fill(*swatch, p.WHITE if index == self._colour else p.NIGHT)
            canvas.fill(*swatch.inset(1), p.INK)
            canvas.fill(*swatch.inset(2), colour_of(colour))
            canvas.hotspot(swatch, partial(setattr, self, "_colour", index))
        place = Box(canvas.width // 2 - 50, y + 26, 100, 19)
        button(canvas, place, "Found it  (Enter)", partial(self.press, "confirm"), lit=True)
