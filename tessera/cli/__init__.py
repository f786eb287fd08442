"""The `tessera` command. Each subcommand imports what it needs, so that the quick ones start quickly."""

import sys
from collections.abc import Iterable, Iterator, Sequence
from importlib import import_module
from importlib.metadata import entry_points, version
from types import ModuleType
from typing import Annotated

import typer

from protocol.common.cli import CommandError, Subcommand, new_app, run_app
from shard.errors import SetupError
from shard.plugins import registry
from store.errors import StoreError
from tessera.cli import admin, door, servers, world
from tessera.cli.context import with_setting_flags
from tessera.logs import print_failure, warn_once
from tessera.settings import Settings

GROUP = "tessera.commands"


def _print_version(is_asked: bool) -> None:
    if is_asked:
        from protocol.session import VERSION
        from store.keys import FORMAT

        print(f"tessera {version('tessera-mmo')} (protocol {VERSION}, storage format {FORMAT})")
        raise typer.Exit


def _root(
    _: Annotated[
        bool, typer.Option("--version", callback=_print_version, is_eager=True, help="Show the release")
    ] = False,
) -> None:
    """An MMO shard server where whatever a player saw survives kill -9."""


def _modules() -> Iterator[ModuleType]:
    """Tessera's own, then the games', then those of other packages. One that is broken is left out."""
    yield from (servers, world, admin, door)
    names = [plugin.cli_module for plugin in registry.installed_games().values() if plugin.cli_module]
    for name in (*names, *(entry.module for entry in entry_points(group=GROUP))):
        try:
            yield import_module(name)
        except Exception as error:
            warn_once(registry.describe_failure(f"the commands in {name}", error))


def _find_subcommands(arguments: Sequence[str]) -> list[Subcommand]:
    """Only the one that the arguments name, with its group; or else all, for help and suggestions."""
    found: dict[tuple[str, ...], Subcommand] = {}
    for module in _modules():
        for each in vars(module).values():
            # One that needs the settings of a game goes with that game.
            is_usable = isinstance(each, Subcommand) and Settings.model_fields.keys() >= {*each.settings}
            if is_usable and found.setdefault(each.words, each) is not each:
                warn_once(f"{module.__name__} cannot add 'tessera {' '.join(each.words)}', which exists")
        named = [each for words, each in found.items() if words == tuple(arguments[: len(words)])]
        if any(not _is_group(each, found) for each in named):
            return named
    for failure in registry.failures.values():
        warn_once(failure)
    return list(found.values())


def _is_group(subcommand: Subcommand, among: Iterable[tuple[str, ...]]) -> bool:
    return any(words[:-1] == subcommand.words for words in among)


def build_app(arguments: Sequence[str] = ()) -> typer.Typer:
    subcommands = [] if arguments[:1] == ["--version"] else _find_subcommands(arguments)
    app = new_app(_root)
    groups: dict[tuple[str, ...], typer.Typer] = {(): app}

    def group(words: tuple[str, ...]) -> typer.Typer:
        if words not in groups:
            groups[words] = typer.Typer()
            group(words[:-1]).add_typer(groups[words], name=words[-1])
        return groups[words]

    for each in subcommands:
        if _is_group(each, (other.words for other in subcommands)):
            group(each.words).callback()(each.function)
        else:
            group(each.words[:-1]).command(
                each.words[-1],
                hidden=each.hidden,
                context_settings={"ignore_unknown_options": each.negative_numbers},
            )(with_setting_flags(each) if each.settings else each.function)
    return app


def main() -> None:
    arguments = sys.argv[1:] or ["--help"]
    run_app(build_app(arguments), "tessera", arguments, (CommandError, SetupError, StoreError), print_failure)
