"""The party's page: its members, invitations for friends, and who is online."""

import shlex
from functools import partial

from clients.desktop.art import palette as p
from clients.desktop.game import Game
from clients.desktop.render.canvas import Box, Canvas
from clients.desktop.ui.menu import Menu, Row, prompt_row
from clients.desktop.ui.social import player_menu
from clients.desktop.ui.widgets import centred, window
from clients.desktop.ui.wording import duration
from clients.python_bot import MAX_CHAT_CHARACTERS, MAX_NAME_CHARACTERS, Kind, notices
from clients.python_bot.actions import INVITATION_MARK
from protocol.common.streams import Address

_ABOUT = "Members of a party share XP, count as teammates in a fight, and have a chat of their own."
_ABOUT_CODES = "A newcomer who joins with your invitation starts beside you, and in your party."


class Party(Menu):
    title = "Party"

    def rows(self) -> list[Row]:
        game, view, actions = self.game, self.game.view, self.game.actions
        rows = [
            Row(f"Join {name}'s party", partial(self._join, name), "invited", None, p.GOLD)
            for name in game.invitations
        ]
        if (trade := view.trade) and trade.state == "asked":
            accept = partial(game.send, actions.trade, trade.partner)
            rows.append(Row(f"Trade with {trade.name}", accept, "asked", colour=p.GOLD))
            rows.append(Row("Decline the trade", partial(game.send, actions.cancel_trade)))
        near = [each.name for each in view.entities.values() if each.kind == Kind.MECH]
        people = {name: (self._state_of(name), p.PARTY) for name in view.party}
        people |= {name: ("nearby", p.STRANGER) for name in sorted(near) if name not in people}
        people |= {name: ("ignored", p.STEEL) for name in view.ignored if name not in map(str.lower, people)}
        for name, (note, colour) in people.items():
            menu = None if name == view.me.name else partial(self._open, name)
            if menu or name in view.party:
                rows.append(Row(name, menu, note, colour=colour))
        enter = prompt_row(
            game,
            "Enter an invitation...",
            "Your friend's code",
            actions.accept_invitation,
            MAX_CHAT_CHARACTERS,
        )
        rows += [
            prompt_row(game, "Invite by name...", "Invite whom?", actions.invite, MAX_NAME_CHARACTERS),
            Row(
                "Make an invitation for a friend",
                partial(game.send, actions.make_invitation),
                about=_ABOUT_CODES,
            ),
            enter._replace(
                about="A friend's code puts you in their party. A newcomer is also taken to them."
            ),
            Row("Who is online", lambda: game.open(OnlineList(game))),
        ]
        if view.party:
            rows.append(Row("Leave the party", partial(game.send, actions.leave_party), colour=p.ORANGE))
        return [row._replace(about=row.about or _ABOUT) for row in rows]

    def _state_of(self, name: str) -> str:
        view = self.game.view
        facts = ["leader"] * (name == view.party_leader)
        if member := next((each for each in view.companions if each.name == name), None):
            if not member.online:
                facts.append("offline")
            elif member.place:
                facts.append(f"level {member.level}, {self.game.steps_to(member.place):,} away")
        return ", ".join(facts) or "party"

    def _open(self, name: str) -> None:
        self.game.open(player_menu(self.game, name))

    def _join(self, name: str) -> None:
        self.game.invitations.remove(name)
        self.game.send(self.game.actions.join_party, name)


class InvitationPanel(Menu):
    dims = True
    row_height = 14

    def __init__(self, game: Game, invitation: notices.InvitationCode) -> None:
        super().__init__(game)
        self._invitation = invitation

    def rows(self) -> list[Row]:
        code = self._invitation.code
        command = shlex.join(("tessera-play", self.game.url, "--invitation", code))
        link = f"{Address.parse(self.game.url).web_url}/greed{INVITATION_MARK}{code}"
        return [
            Row("Copy a link for a browser", partial(self._copy, link)),
            Row("Copy the code", partial(self._copy, code)),
            Row("Copy a command that joins with it", partial(self._copy, command)),
        ]

    def _copy(self, text: str) -> None:
        self.game.copy(text)
        self.game.close(self)
        self.game.show_success(f"Copied: {text}")

    def draw(self, canvas: Canvas) -> None:
        lasts = f"good once, for {duration(self._invitation.expires_s - self.game.world_time_s)}"
        inside = window(canvas, centred(canvas, 290, 150), "Your invitation", lasts, self.keys_hint())
        canvas.text(self._invitation.code, canvas.width // 2, inside.y + 6, p.MINT, "centre", 2)
        text = "A friend who joins with it starts beside you, and in your party."
        canvas.paragraph(text, inside.x + 6, inside.y + 32, inside.width - 12, p.SILVER)
        self.draw_list(canvas, Box(inside.x, inside.bottom - 46, inside.width, 42))


class OnlineList(Menu):
    dims = True
    row_height = 14

    def rows(self) -> list[Row]:
        game, online, rows = self.game, self.game.view.online, []
        self.empty = game.waiting_text
        for each in online.players if online else []:
            is_me = each.name == game.view.me.name
            label = f"[{each.tag}] {each.name}" if each.tag else each.name
            note = f"{'bot, ' * each.is_bot}level {each.level}"
            menu = None if is_me else partial(self._open, each.name)
            rows.append(
                Row(label, menu, note, colour=p.YOURS if is_me else p.STEEL if each.is_bot else p.WHITE)
            )
        return rows

    def _open(self, name: str) -> None:
        self.game.open(player_menu(self.game, name))

    def draw(self, canvas: Canvas) -> None:
        self.game.keep_fresh(self.game.actions.ask_online)
        count = ""
        if online := self.game.view.online:
            count = f"{len(online.players)} of " * (len(online.players) < online.total) + f"{online.total:,}"
        self.draw_list(
            canvas, window(canvas, centred(canvas, 260, 240), "Who is online", count, self.keys_hint())
        )
