"""Writes log lines and raises banners for what has just happened to the player's mech and army."""

from copy import copy

from clients.desktop.art import palette as p
from clients.desktop.game import Game
from clients.desktop.ui.menu import stacked
from clients.python_bot import EventKind, GameEvent, notices

_STAT_LINES = {
    "slots": "You have {} slots",
    "deployments": "You can deploy {} things a turn",
    "reach": "Your reach is {} tiles",
    "army_cap": "You can have {} units in the field",
}


class EventLog:
    def __init__(self, game: Game) -> None:
        self._game = game
        self._turn_began_at = game.prediction.began_at
        self._remember()

    def on_event(self, event: GameEvent) -> None:
        view, (kind, source, target, _) = self._game.view, event
        if kind in (EventKind.PICKED_UP, EventKind.COLLECTED):
            self._has_gathered |= view.me in (source, target)
        # A mine is its own destroyer, and no loss.
        elif kind == EventKind.DESTROYED and target and target.owner == view.me.id and source is not target:
            self._game.log_line(f"Your {view.label(target)} was destroyed.", p.ORANGE)

    def on_notice(self, notice: notices.Notice) -> None:
        game, banners = self._game, self._game.scene.banners
        match notice:
            case notices.Banner(kind, title, text):
                banners.add(kind, title, text)
            case notices.Death(cause, credits, things):
                losses = [f"{credits:,} credits"] * bool(credits) + things
                banners.add("death", "Mech lost", f"{cause} It cost you {', '.join(losses) or 'nothing'}.")
                if game.view.army:
                    game.log_line("Units that survive stay where they are. The map shows them.", p.RED)
            case notices.Voice():
                game.scene.voice = notice, game.now
                game.play("voice", 1)

    def update(self) -> None:
        game, view, before = self._game, self._game.view, self._mech
        banners = game.scene.banners
        if self._turn_began_at != game.prediction.began_at:
            self._turn_began_at = game.prediction.began_at
            banners.dismiss()
        if view.me.level > before.level:
            grown = [
                f" {words.format(limit)}."
                for name, words in _STAT_LINES.items()
                if (limit := getattr(view.me, name)) > getattr(before, name)
            ]
            game.log_line(f"Level {view.me.level}!{''.join(grown)}", p.MINT)
            banners.add("level", f"Level {view.me.level}", "".join(grown).strip())
        if before.shots and not view.me.shots:
            game.log_line("Your mech is out of shots, and can only ram.", p.ORANGE)
        # A quest's reward has a line of its own.
        if self._has_gathered and len(view.quests.finished) == self._finished:
            finds = [each for each in game.carried() if each.id not in self._owned]
            if finds:
                names = (view.label(thing) + count for thing, count in stacked(finds))
                game.log_line(f"Found: {', '.join(names)}.")
        # The log's clock stops while a panel is open, so a quest's banner waits for the dialogue to end.
        if not game.panels and (banner := banners.update(game.log_clock_s)):
            game.play("death" if banner.kind == "death" else "banner", 0.8)
        self._remember()

    def _remember(self) -> None:
        view = self._game.view
        self._mech = copy(view.me)
        self._owned = {each.id for group in (view.slots, view.inventory, view.army) for each in group}
        self._finished = len(view.quests.finished)
        self._has_gathered = False
