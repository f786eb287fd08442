"""Finds the installed games, by the entry point group `tessera.games`. A broken one hurts only itself."""

import re
from functools import cache
from importlib.metadata import EntryPoint, entry_points

from shard.plugins.base import GamePlugin

GROUP = "tessera.games"
# A name is also the one in a HELLO and in Redis.
_NAME = re.compile(r"[a-z]{1,32}")

failures: dict[str, str] = {}
"""For each game that `installed_games` lacks because it is broken, a line that says why."""


@cache
def installed_games() -> dict[str, GamePlugin]:
    """Tessera's own come first, so that installing another changes no default."""
    games: dict[str, GamePlugin] = {}
    for entry in sorted(entry_points(group=GROUP), key=lambda e: (not e.module.startswith("shard."), e.name)):
        try:
            if entry.name in games:
                raise ValueError("another package has a game of that name")
            games[entry.name] = _load(entry)
        except Exception as error:
            failures[entry.name] = describe_failure(f"the game {entry.name!r} ({entry.value})", error)
    return games


def reject(game: str, error: Exception) -> None:
    """Treat an installed game as broken."""
    del installed_games()[game]
    failures[game] = describe_failure(f"the game {game!r}", error)


def describe_failure(what: str, error: Exception) -> str:
    kind = "" if type(error) is ValueError else f"{type(error).__name__}: "
    return " ".join(f"{what} cannot be loaded: {kind}{error}".split())


def _load(entry: EntryPoint) -> GamePlugin:
    if not _NAME.fullmatch(entry.name):
        raise ValueError("a game's name is 1 to 32 letters from a to z")
    plugin = entry.load()
    if not isinstance(plugin, GamePlugin):
        raise ValueError("it is no instance of shard.plugins.base.GamePlugin")
    if plugin.name != entry.name:
        raise ValueError(f"its plugin calls it {plugin.name!r}")
    return plugin
