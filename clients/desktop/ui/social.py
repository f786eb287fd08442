"""Other players: chat, trade, and what can be done to one of them."""

from functools import partial

from clients.desktop.art import palette as p
from clients.desktop.game import Game
from clients.desktop.render.canvas import Box, Canvas
from clients.desktop.ui.inventory import ask_number
from clients.desktop.ui.menu import ROW, Menu, Popup, Prompt, Row, prompt_row, row_for
from clients.desktop.ui.widgets import backdrop, centred, hp_text, icon, title_of, window
from clients.python_bot import MAX_CHAT_CHARACTERS, MAX_NAME_CHARACTERS, Kind, Rank

_CHAT_HELP = "/p party   /c clan   /all world   /w name: text   /invite name"


class Chat(Prompt):
    def __init__(self, game: Game) -> None:
        super().__init__(game, "Chat", self._send, MAX_CHAT_CHARACTERS)
        self._back = 0

    def press(self, control: str) -> None:
        self._back = max(0, min(len(self.game.log) - 1, self._back + {"up": 1, "down": -1}.get(control, 0)))
        super().press(control)

    def _send(self, line: str) -> None:
        word, _, rest = line.partition(" ")
        # A name may hold spaces, so a colon ends it. Without one, it is the first word.
        before, colon, after = rest.partition(":")
        is_name = len(before) <= MAX_NAME_CHARACTERS and (" " not in before.strip() or after.startswith(" "))
        name, text = (before.strip(), after.strip()) if colon and is_name else rest.partition(" ")[::2]
        send, actions = self.game.send, self.game.actions
        match word.lower():
            case "/p":
                send(actions.tell_party, rest)
            case "/c":
                send(actions.tell_clan, rest)
            case "/all":
                send(actions.tell_world, rest)
            case "/w":
                send(actions.whisper, name, text)
            case "/report":
                send(actions.report, name, text)
            case "/invite":
                send(actions.invite, rest)
            case "/ignore":
                send(actions.ignore, rest)
            case "/unignore":
                send(actions.unignore, rest)
            case other if other.startswith("/"):
                self.game.show_error(
                    "the commands are /p, /c, /all, /w, /invite, /ignore, /unignore and /report"
                )
            case _:
                send(actions.say, line)

    def draw(self, canvas: Canvas) -> None:
        box = Box(5, canvas.height - 200, 290, 152)
        backdrop(canvas, box)
        canvas.hotspot(box)
        log = list(self.game.log)[: len(self.game.log) - self._back]
        lines = [
            (part, line.colour) for line in log[-10:] for part in canvas.wrap(line.text, box.width - 12)
        ][-10:]
        for index, (part, colour) in enumerate(reversed(lines)):
            canvas.text(part, box.x + 6, box.bottom - 46 - 11 * index, colour)
        self.field.draw(canvas, box.x + 4, box.bottom - 33, box.width - 8)
        canvas.text(_CHAT_HELP, box.x + 6, box.bottom - 12, p.STEEL)


def whisper_row(game: Game, name: str) -> Row:
    whisper = partial(game.actions.whisper, name)
    return prompt_row(game, "Whisper...", f"To {name}", whisper, MAX_CHAT_CHARACTERS)


def player_menu(game: Game, name: str) -> Popup:
    view, actions, rows = game.view, game.actions, []
    if mech := next(
        (each for each in view.entities.values() if each.kind == Kind.MECH and each.name == name), None
    ):
        rows.append(Row("Trade", partial(game.send, actions.trade, mech)))
        if (tile := view.tile(mech.x, mech.y)) and tile.wild:
            rows.append(Row("Target", partial(game.send, actions.target, mech), colour=p.RED))
    if name not in view.party:
        rows.append(Row("Invite to your party", partial(game.send, actions.invite, name)))
    elif view.party_leader == view.me.name:
        rows.append(Row("Remove from the party", partial(game.send, actions.remove_from_party, name)))
    ranks = {each.name: each.rank for each in view.clan.members}
    if name not in ranks and ranks.get(view.me.name, Rank.MEMBER) >= Rank.OFFICER:
        rows.append(Row("Invite to your clan", partial(game.send, actions.invite_to_clan, name)))
    report = partial(actions.report, name)
    label, toggle = ("Stop ignoring", actions.unignore) if view.ignores(name) else ("Ignore", actions.ignore)
    rows += [
        whisper_row(game, name),
        Row(label, partial(game.send, toggle, name)),
        prompt_row(game, "Report...", f"What did {name} do?", report, MAX_CHAT_CHARACTERS),
    ]
    return Popup(game, name, rows)


class TradePanel(Menu):
    dims = True
    _seen_revision = 0

    def is_open(self) -> bool:
        return bool(self.game.view.trade and self.game.view.trade.state in ("asking", "open"))

    def press(self, control: str) -> None:
        if control == "back":
            self.game.send(self.game.actions.cancel_trade)
        else:
            super().press(control)

    def rows(self) -> list[Row]:
        game, view = self.game, self.game.view
        if not (trade := view.trade) or trade.state != "open":
            self.empty = "Waiting for an answer..."
            return []
        offered = {thing.id: thing for thing in trade.mine.things}
        offer_credits = game.actions.offer_credits
        credits = partial(ask_number, game, "Offer how many credits?", offer_credits, view.me.credits)
        rows = [Row("Credits...", credits, f"{trade.mine.credits:,} ¤")]
        if trade.mine.credits:
            rows.append(Row("Take the credits back", partial(game.send, offer_credits, 0), colour=p.SILVER))
        for thing in ({each.id: each for each in game.carried()} | offered).values():
            chosen = thing.id in offered
            toggle = partial(game.send, game.actions.withdraw if chosen else game.actions.offer, thing)
            row = row_for(game, thing, toggle, "offered" if chosen else "")
            rows.append(row._replace(colour=p.MINT if chosen else p.SILVER))
        label = "You have confirmed" if trade.mine.confirmed else "Confirm the trade"
        return [*rows, Row(label, self._confirm, colour=p.GOLD)]

    def _confirm(self) -> None:
        # The revision that was last drawn, so that nobody agrees to an offer which they have not seen.
        self.game.send(self.game.actions.confirm_trade, self._seen_revision)

    def draw(self, canvas: Canvas) -> None:
        view = self.game.view
        if not (trade := view.trade):
            return
        self._seen_revision = trade.revision
        things = trade.theirs.things
        # Every offered thing is always in sight, in smaller rows if need be.
        step = ROW if len(things) <= 9 else 10
        box = centred(canvas, 520, max(240, 76 + step * len(things)))
        inside = window(
            canvas, box, f"Trade with {trade.name}", f"You have {view.me.credits:,} ¤", self.keys_hint()
        )
        half = inside.width // 2
        canvas.text("You give", inside.x + 6, inside.y + 2, p.YOURS)
        self.draw_list(canvas, Box(inside.x, inside.y + 14, half - 4, inside.height - 14))
        left = inside.x + half + 6
        canvas.fill(left - 6, inside.y, 1, inside.height, p.SLATE)
        canvas.text(f"{trade.name} gives", left, inside.y + 2, p.STRANGER)
        state = ("confirmed", p.MINT) if trade.theirs.confirmed else ("not confirmed", p.STEEL)
        canvas.text(state[0], inside.right - 3, inside.y + 2, state[1], "right")
        canvas.text(f"{trade.theirs.credits:,} ¤", left, inside.y + 19, p.GOLD)
        for index, thing in enumerate(things):
            y, note = inside.y + 35 + step * index, hp_text(thing) if thing.base else ""
            if step == ROW:
                icon(canvas, view, thing, left + 7, y + 4, 18, p.STRANGER)
            canvas.text(canvas.shorten(title_of(view, thing), half - 74), left + 19, y)
            canvas.text(note, inside.right - 3, y, p.STEEL, "right")
