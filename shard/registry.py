"""The games that a world runs. Each is a folder here, whose `plugin.py` has a `PLUGIN`."""

from importlib import import_module
from typing import TYPE_CHECKING, Final, Literal, get_args

if TYPE_CHECKING:
    from shard.plugin import GamePlugin

# A name is the folder's, and also the one in a HELLO and in Redis: 1 to 32 letters from a to z.
GameName = Literal["greed", "isles"]

GAMES: tuple[GameName, ...] = get_args(GameName)
# Every world has this one, and a command that names no game means it.
MAIN_GAME: Final = GAMES[0]


def plugin_of(game: str) -> "GamePlugin":
    plugin: GamePlugin = import_module(f"shard.games.{game}.plugin").PLUGIN
    return plugin


def all_plugins() -> dict[str, "GamePlugin"]:
    return {game: plugin_of(game) for game in GAMES}
