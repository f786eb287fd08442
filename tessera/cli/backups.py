"""`tessera backup` and `tessera restore`."""

import json
import signal
from dataclasses import asdict
from pathlib import Path
from typing import TYPE_CHECKING, Annotated

import typer

from tessera.cli.options import Config, Data, Json, Redis, path_value, settings_of
from tessera.errors import CommandError
from tessera.signals import handling

if TYPE_CHECKING:
    from tessera.admin.backup import Summary

app = typer.Typer()


@app.command()
def backup(
    context: typer.Context,
    file: Annotated[str, typer.Argument(help="The file to write, or a folder for one named by the time")],
    overwrite: Annotated[bool, typer.Option("--overwrite", help="Replace the file if it exists")] = False,
    data: Data = None,
    redis: Redis = None,
    config: Config = None,
    as_json: Json = False,
) -> None:
    """Save a world, running or stopped, as it is at one moment."""
    from tessera.admin.backup import back_up

    path = path_value(file)
    if file.endswith("/") and not path.is_dir():
        raise CommandError(f"there is no folder {path}")
    # A timer or a cluster stops a job this way, and no partial file should stay behind.
    with handling(signal.default_int_handler, signal.SIGTERM, signal.SIGHUP):
        saved = back_up(settings_of(context), path, overwrite=overwrite)
    _print("Saved", "to", saved, as_json)
    if not saved.sound:
        raise CommandError(
            f"the backup is written, but the world in it is damaged (problems: {saved.problems:,}): "
            "keep your earlier backups, and run 'tessera repair'"
        )


@app.command()
def restore(
    context: typer.Context,
    file: Annotated[
        Path, typer.Argument(metavar="FILE", parser=path_value, help="A file that 'tessera backup' wrote")
    ],
    overwrite: Annotated[bool, typer.Option("--overwrite", help="Replace the world that is there")] = False,
    exact: Annotated[
        bool, typer.Option("--exact", help="Also undo later bans, mutes, deletions, passwords and tokens")
    ] = False,
    data: Data = None,
    redis: Redis = None,
    config: Config = None,
    as_json: Json = False,
) -> None:
    """Put a backup into a data folder or a Redis whose servers are stopped."""
    from tessera.admin.restore import describe_carried, restore

    with handling(signal.default_int_handler, signal.SIGTERM, signal.SIGHUP):
        restored = restore(settings_of(context, fills_data=True), file, overwrite=overwrite, exact=exact)
    _print("Restored", "from", restored, as_json)
    if not as_json and (carried := describe_carried(restored, exact)):
        print(carried)


@app.command()
def salvage(context: typer.Context, data: Data = None, config: Config = None) -> None:
    """Keep what can be read of a data folder's damaged log, and accept the loss of the rest."""
    from tessera.admin.salvage import salvage_folder

    print(salvage_folder(settings_of(context)))


def _print(verb: str, preposition: str, summary: "Summary", as_json: bool) -> None:
    if as_json:
        print(json.dumps(asdict(summary)))
        return
    print(
        f"{verb} the world of {summary.taken_at} {preposition} {summary.file} "
        f"(accounts: {summary.accounts:,}, keys: {summary.keys:,}, bytes: {summary.bytes:,})"
    )
