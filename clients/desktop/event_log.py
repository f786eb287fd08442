"""Writes log lines for what has just happened to the player's mech and army."""

from copy import copy

from clients.desktop.art import palette as p
from clients.desktop.game import Game
from clients.desktop.ui.menu import stacked
from clients.python_bot import Entity, EventKind, GameEvent

_STAT_LINES = {
    "slots": "You have {} slots",
    "deployments": "You can deploy {} things a turn",
    "reach": "Your reach is {} tiles",
    "army_cap": "You can have {} units in the field",
}


class EventLog:
    def __init__(self, game: Game) -> None:
        self._game = game
        self._remember()

    def on_event(self, event: GameEvent) -> None:
        view, (kind, source, target, _) = self._game.view, event
        if kind in (EventKind.PICKED_UP, EventKind.COLLECTED):
            self._has_gathered |= view.me in (source, target)
        # A mine is its own destroyer, and no loss.
        elif kind == EventKind.DESTROYED and target and target.owner == view.me.id and source is not target:
            self._game.log_line(f"Your {view.label(target)} was destroyed.", p.ORANGE)

    def update(self) -> None:
        game, view, before = self._game, self._game.view, self._mech
        if view.me.deaths > before.deaths:
            self._log_death(before)
        if view.me.level > before.level:
            grown = [
                f" {words.format(limit)}."
                for name, words in _STAT_LINES.items()
                if (limit := getattr(view.me, name)) > getattr(before, name)
            ]
            game.log_line(f"Level {view.me.level}!{''.join(grown)}", p.MINT)
        if before.shots and not view.me.shots:
            game.log_line("Your mech is out of shots, and can only ram.", p.ORANGE)
        # A quest's reward has a line of its own.
        if self._has_gathered and len(view.quests.finished) == self._finished:
            finds = [each for each in game.carried() if each.id not in self._owned]
            if finds:
                names = (view.label(thing) + count for thing, count in stacked(finds))
                game.log_line(f"Found: {', '.join(names)}.")
        self._remember()

    def _log_death(self, before: Entity) -> None:
        game, view = self._game, self._game.view
        losses = [f"{max(0, before.credits - view.me.credits):,} credits"]
        if len(game.carried()) < self._carried:
            losses.append("some cargo")
        cost = " and ".join(losses)
        game.log_line(f"Your mech was destroyed, and lost {cost}. The nearest village rebuilds it.", p.RED)
        if view.army:
            game.log_line("Units that survive stay where they are. The map shows them.", p.RED)

    def _remember(self) -> None:
        view = self._game.view
        self._mech = copy(view.me)
        self._carried = len(self._game.carried())
        self._owned = {each.id for group in (view.slots, view.inventory, view.army) for each in group}
        self._finished = len(view.quests.finished)
        self._has_gathered = False
