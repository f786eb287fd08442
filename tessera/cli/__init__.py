"""The `tessera` command. Each subcommand imports what it needs, so that the quick ones start quickly."""

import sys
from typing import Annotated

import typer

from shard.errors import SetupError
from store.errors import StoreError
from tessera.cli import (
    admin,
    backups,
    bench,
    faults,
    initialising,
    moderation,
    ops,
    playing,
    playtest,
    read_only,
    reloading,
    repairing,
    serving,
    swarm,
)
from tessera.errors import CommandError
from tessera.logs import print_failure

app = typer.Typer(add_completion=False, pretty_exceptions_enable=False)
for group in (serving, initialising, playing, read_only, ops, backups, repairing, swarm, bench, faults):
    app.add_typer(group.app)
admin_verbs = typer.Typer(help="Act on a running world.")
for group in (moderation, admin, reloading):
    admin_verbs.add_typer(group.app)
app.add_typer(admin_verbs, name="admin")
app.add_typer(playtest.app, name="playtest", help="Measure how a game plays.")


def _print_version(is_asked: bool) -> None:
    if is_asked:
        from importlib.metadata import version

        from protocol.session import VERSION
        from store.world.identity import FORMAT

        print(f"tessera {version('tessera-mmo')} (protocol {VERSION}, storage format {FORMAT})")
        raise typer.Exit


@app.callback()
def _options(
    _: Annotated[
        bool, typer.Option("--version", callback=_print_version, is_eager=True, help="Show the release")
    ] = False,
) -> None:
    """An MMO shard server where whatever a player saw survives kill -9."""


def _describe_misuse(error: typer.TyperException) -> str:
    command = getattr(getattr(error, "ctx", None), "command_path", "tessera")
    problem = error.format_message()
    return f"{problem}{'' if problem.endswith(('.', '?', '?)')) else '.'} See '{command} --help'."


def main() -> None:
    try:
        sys.exit(app(sys.argv[1:] or ["--help"], prog_name="tessera", standalone_mode=False))
    except (CommandError, SetupError, StoreError) as error:
        message, code = str(error), 1
    except typer.TyperException as error:
        message, code = _describe_misuse(error), 2
    except typer.Abort:
        sys.exit(130)
    print_failure(" ".join(message.split()))
    sys.exit(code)
