"""The season's tables with the hall of fame, and the leaders by XP."""

from clients.desktop.art import palette as p
from clients.desktop.game import Game
from clients.desktop.render.canvas import Box, Canvas
from clients.desktop.ui.menu import Menu, Row
from clients.desktop.ui.wording import duration
from clients.python_bot import notices

_LINE = 13


def _colour(rank: int, is_mine: bool) -> p.Colour:
    return p.YOURS if is_mine else p.GOLD if rank <= 3 else p.WHITE


class Season(Menu):
    title = "Season"

    def __init__(self, game: Game) -> None:
        super().__init__(game)
        self._fitting = 1

    def press(self, control: str) -> None:
        """The three tables scroll together."""
        hidden = max(len(rows) for rows in self._tables().values()) - self._fitting
        self.index = max(0, min(hidden, self.index + {"up": -1, "down": 1}.get(control, 0)))

    def keys_hint(self, sideways: str = "") -> str:
        return super().keys_hint(sideways).replace(f"{self.game.key('confirm')} choose   ·   ", "")

    def _tables(self) -> dict[str, list[Row]]:
        view, season = self.game.view, self.game.view.season

        def scores(table: list[notices.Score], own_name: str) -> list[Row]:
            return [
                Row(f"{each.rank}.  {each.name}", note=f"{each.points:,}", colour=colour)
                for each in table
                for colour in [_colour(each.rank, each.name == own_name)]
            ]

        fame = [
            Row(winner.name, note=f"{kind}, season {past.number}", colour=colour)
            for past in (season.hall_of_fame if season else [])
            for winner, kind, colour in ((past.mech, "mech", p.GOLD), (past.clan, "clan", p.SILVER))
            if winner
        ]
        return {
            "Mechs": scores(season.mechs if season else [], view.me.name),
            "Clans": scores(season.clans if season else [], view.clan.name),
            "Hall of fame": fame,
        }

    def draw_page(self, canvas: Canvas, box: Box) -> None:
        game = self.game
        game.keep_fresh(game.actions.ask_season)
        if not (season := game.view.season):
            canvas.text("No season is known.", box.x + 4, box.y + 4, p.STEEL)
            return
        end = canvas.text(f"Season {season.number}", box.x + 4, box.y + 4, p.GOLD)
        canvas.text(f"ends in {duration(season.ends_s - game.world_time_s)}", end + 6, box.y + 4)
        own = (
            f"You are number {season.mine.rank:,}, with {season.mine.points:,} points" if season.mine else ""
        )
        canvas.text(own or "You have no points yet", box.right - 4, box.y + 4, p.YOURS, "right")
        rule = (
            "Holdings score for as long as they are held. The leading mech and clan are named last standing."
        )
        canvas.text(rule, box.x + 4, box.y + 17, p.STEEL)
        width, top = box.width // 3, box.y + 52
        self._fitting = int(box.bottom - top) // _LINE
        for column, (heading, rows) in enumerate(self._tables().items()):
            left, right = box.x + column * width + 4, box.x + (column + 1) * width - 8
            canvas.text(heading, left, top - 17, p.SILVER)
            canvas.fill(left, top - 6, right - left, 1, p.IRON)
            if not rows:
                canvas.text("Nobody yet.", left, top, p.STEEL)
            if len(rows) > self.index + self._fitting:
                canvas.text(f"{game.key('down')} more", right, top - 17, p.STEEL, "right")
            for line, row in enumerate(rows[self.index : self.index + self._fitting]):
                label = canvas.shorten(row.label, right - left - canvas.measure(row.note) - 4)
                canvas.text(label, left, top + line * _LINE, row.colour)
                canvas.text(row.note, right, top + line * _LINE, p.STEEL, "right")


class Leaders(Menu):
    title = "Leaders"
    empty = "Asking the world..."
    row_height = 14
    _asked_at = float("-inf")

    def rows(self) -> list[Row]:
        if not (board := self.game.view.leaderboard):
            return []
        self.empty = "Nobody is ranked yet."
        standings = board.top + ([board.mine] if board.mine and board.mine not in board.top else [])
        return [
            Row(f"{each.rank}.  {each.name}", None, f"{each.xp:,} XP    level {each.level}", None, colour)
            for each in standings
            for colour in [_colour(each.rank, each == board.mine)]
        ]

    def draw_page(self, canvas: Canvas, box: Box) -> None:
        if self.game.now - self._asked_at > 15:
            self._asked_at = self.game.now
            self.game.send(self.game.actions.ask_leaderboard)
        self.draw_list(canvas, box)
