"""Has the world keep these with the account: the followed quest, the hints and the map."""

from clients.desktop.game import Game
from clients.desktop.ui.hints import LESSONS
from clients.python_bot.navigation import Place, place_of

_RETRY_S = 0.5
# Half of the view's reach, so that the map has no gaps along a walk.
_EXPLORE_TILES = 8
_VILLAGE_STEPS = 48


class Memory:
    def __init__(self, game: Game) -> None:
        self._game = game
        self._explored_at: Place | None = None
        self._is_waiting = False
        self._next_at = 0.0

    def update(self) -> None:
        game = self._game
        if self._is_waiting or game.now < self._next_at or not game.has_holdings:
            return
        if game.prediction.unconfirmed and game.scene.foes:
            return  # Were that turn fatal, the server would cancel none that waited behind this command.
        values = {"quest": game.followed_quest or "", "hints": " ".join(sorted(game.learned & LESSONS))}
        changed = [
            (key, value) for key, value in values.items() if value != game.view.remembered.get(key, "")
        ]
        here, last = place_of(game.view.me), self._explored_at
        if last is None or max(abs(here[0] - last[0]), abs(here[1] - last[1])) >= _EXPLORE_TILES:
            self._is_waiting = True
            game.start(self._explore(here))
        elif changed:
            self._is_waiting = True
            game.start(self._remember(*changed[0]))
        elif self._is_map_lacking():
            game.keep_fresh(game.actions.ask_map)

    async def _explore(self, place: Place) -> None:
        game = self._game
        if self._finish(await game.quietly(game.actions.explore())):
            self._explored_at = place
            game.mark_stale(game.actions.ask_map)

    def _is_map_lacking(self) -> bool:
        """The minimap marks villages too."""
        view = self._game.view
        if not view.world_map:
            return True
        tile = view.tile(view.me.x, view.me.y)
        distances = (self._game.steps_to(each.place) for each in view.world_map.villages)
        return bool(tile and tile.safe) and all(each > _VILLAGE_STEPS for each in distances)

    async def _remember(self, key: str, value: str) -> None:
        self._finish(await self._game.quietly(self._game.actions.remember(key, value)))

    def _finish(self, is_done: bool) -> bool:
        self._is_waiting, self._next_at = False, self._game.now + (0 if is_done else _RETRY_S)
        return is_done
