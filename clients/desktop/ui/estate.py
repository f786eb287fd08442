"""The player's holdings, wherever they are, and the reports of what became of them."""

from functools import partial

from clients.desktop.art import palette as p
from clients.desktop.game import Destination, Game
from clients.desktop.render.canvas import Box, Canvas
from clients.desktop.ui.menu import Menu, Popup, Row, question_row
from clients.desktop.ui.widgets import centred, sentence, window
from clients.desktop.ui.wording import duration
from clients.python_bot import notices
from clients.python_bot.navigation import Place

_HEADLINES = {
    "repelled": ("Raid repelled", p.MINT),
    "looted": ("Looted", p.ORANGE),
    "captured": ("Captured", p.RED),
    "wild": ("Gone wild", p.ORANGE),
    "season": ("Season over", p.GOLD),
}
_HOW_TO_CLAIM = (
    "Factories, keeps, outposts and war plants have a flag. Beat the guard and walk into it, and the site "
    "earns for you. Leave a garrison, since others may raid it."
)


def abandon_row(game: Game, name: str, place: Place) -> Row:
    abandon = partial(game.send, game.actions.abandon, *place)
    row = question_row(game, "Abandon...", f"Abandon {name}?", "Abandon it", abandon)
    return row._replace(about="It goes wild. Its garrison and its store come back to you.")


def _report_row(game: Game, report: notices.Report, is_unread: bool) -> Row:
    headline, colour = _HEADLINES.get(report.kind, ("News", p.WHITE))
    return Row(
        f"{headline}: {report.name}",
        partial(game.travel_to, Destination(report.name, report.place)),
        f"{duration(game.world_time_s - report.at_s)} ago",
        colour=colour if is_unread else p.mix(colour, p.STEEL, 0.6),
        about=report.text.replace(". ", ".\n"),
    )


class Holdings(Menu):
    title = "Holdings"
    row_height = 14

    def rows(self) -> list[Row]:
        game, view = self.game, self.game.view
        known = {each.place: each for each in (view.world_map.holdings if view.world_map else [])}
        rows = []
        for place in view.estate.places:
            name, about = f"the holding at {place[0]}, {place[1]}", ""
            if holding := known.get(place):
                name, safe_s = holding.name, holding.safe_until_s - game.world_time_s
                state = f"safe for {duration(safe_s)}" if safe_s > 0 else "open to raids"
                about = f"Level {holding.level}, {state}.\n\n"
            about += "Walk into its flag to collect its store, to arrange its garrison and to pay its upkeep."
            away = f"{game.steps_to(place):,} away"
            rows.append(Row(sentence(name), partial(self._open, name, place), away, None, p.YOURS, about))
        if len(rows) < view.max_holdings or not rows:
            free = (each for each in known.values() if not each.owner and each.level <= view.me.level)
            row = Row("Claim one", colour=p.STEEL, about=_HOW_TO_CLAIM)
            if nearest := min(free, key=lambda each: game.steps_to(each.place), default=None):
                row = row._replace(
                    colour=p.WHITE,
                    label=f"Unclaimed: {nearest.name}",
                    action=partial(game.travel_to, Destination(nearest.name, nearest.place)),
                    note=f"level {nearest.level}, {game.steps_to(nearest.place):,} away",
                )
            rows.append(row)
        estate = view.estate
        return rows + [_report_row(game, each, at < estate.unread) for at, each in enumerate(estate.reports)]

    def _open(self, name: str, place: Place) -> None:
        travel = Row("Travel there", partial(self.game.travel_to, Destination(name, place)))
        self.game.open(Popup(self.game, sentence(name), [travel, abandon_row(self.game, name, place)]))

    def draw_page(self, canvas: Canvas, box: Box) -> None:
        game, estate = self.game, self.game.view.estate
        game.learned.add("holdings")
        game.keep_fresh(game.actions.ask_map)
        held = f"You hold {len(estate.places)} of the {game.view.max_holdings} that your level allows."
        canvas.text(held if estate.places else "You hold no land.", box.x + 6, box.y + 4, p.GOLD)
        super().draw_page(canvas, box._replace(y=box.y + 18, height=box.height - 18))


class ReportsPanel(Menu):
    """The unread reports. They count as read once the player has closed it."""

    dims = True
    row_height = 14

    def __init__(self, game: Game) -> None:
        super().__init__(game)
        self._reports = game.view.estate.reports[: game.view.estate.unread]

    def on_notice(self, notice: notices.Notice) -> None:
        if isinstance(notice, notices.Estate) and notice.unread > len(self._reports):
            self._reports, self.index = notice.reports[: notice.unread], 0

    def rows(self) -> list[Row]:
        return [_report_row(self.game, each, True)._replace(action=None) for each in self._reports]

    def press(self, control: str) -> None:
        game = self.game
        if control == "confirm" and self.index + 1 < len(self._reports):
            self.index += 1
        elif control in ("confirm", "back", "travel"):
            game.close(self)
            game.send(game.actions.read_reports)
            if control == "travel":
                report = self._reports[self.index]
                game.travel_to(Destination(report.name, report.place))
        else:
            super().press(control)

    def draw(self, canvas: Canvas) -> None:
        key, width = self.game.key, 380
        texts = [canvas.wrap(row.about, width - 22)[:14] for row in self.rows()]
        list_height = self.row_height * min(5, len(texts))
        box = centred(canvas, width, 56 + list_height + 11 * max(map(len, texts)))
        going_on = "next" if self.index + 1 < len(texts) else "close"
        footer = f"{key('confirm')} {going_on}   ·   {key('travel')} travel there"
        inside = window(canvas, box, "News of your holdings", footer=footer)
        self.draw_list(canvas, inside._replace(height=list_height))
        canvas.lines(texts[self.index], inside.x + 6, inside.y + list_height + 8, p.WHITE)
