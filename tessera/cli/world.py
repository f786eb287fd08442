"""The subcommands that create, inspect, save and repair a world."""

import json
import signal
from dataclasses import asdict
from pathlib import Path
from typing import TYPE_CHECKING, Annotated

import typer

from protocol.common.cli import WORLD, CommandError, Json, path_value, subcommand
from protocol.common.signals import handling
from tessera.cli.context import Context, game_flags

if TYPE_CHECKING:
    from tessera.admin.backup import BackupSummary


@subcommand("init", "redis", *game_flags("init"), "allow_weak_redis")
def init(context: Context, as_json: Json = False) -> None:
    """Create a world in an outside Redis, unless one is there."""
    from tessera.admin.init import init

    world, created = init(context.settings)
    text = f"Created world {world}." if created else f"World {world} is already there."
    print(json.dumps({"world": world, "created": created}) if as_json else text)


@subcommand("status", *WORLD)
def status(context: Context, as_json: Json = False) -> None:
    """Show a world's players, processes and zones."""
    from tessera.admin.status import print_status, read_status

    found = read_status(context.connect())
    if as_json:
        print(json.dumps(found))
    else:
        print_status(found)


@subcommand("audit", *WORLD)
def audit(context: Context, as_json: Json = False) -> None:
    """Check that nothing in a world has been copied or lost."""
    from tessera.admin.audit import audit_world, print_audit

    result = audit_world(context.settings)
    print_audit(result, as_json)
    raise typer.Exit(1 if result.problems else 0)


@subcommand("backup", *WORLD)
def backup(
    context: Context,
    file: Annotated[str, typer.Argument(help="The file to write, or a folder for one named by the time")],
    overwrite: Annotated[bool, typer.Option("--overwrite", help="Replace the file if it exists")] = False,
    as_json: Json = False,
) -> None:
    """Save a world, running or stopped, as it is at one moment."""
    from tessera.admin.backup import back_up

    path = path_value(file)
    if file.endswith("/") and not path.is_dir():
        raise CommandError(f"there is no folder {path}")
    # A timer or a cluster stops a job this way, and no partial file should stay behind.
    with handling(signal.default_int_handler, signal.SIGTERM, signal.SIGHUP):
        saved = back_up(context.settings, path, overwrite=overwrite)
    _print_summary("Saved", "to", saved, as_json)
    if not saved.sound:
        raise CommandError(
            f"the backup is written, but the world in it is damaged (problems: {saved.problems:,}): "
            "keep your earlier backups, and run 'tessera repair'"
        )


@subcommand("restore", *WORLD)
def restore(
    context: Context,
    file: Annotated[
        Path, typer.Argument(metavar="FILE", parser=path_value, help="A file that 'tessera backup' wrote")
    ],
    overwrite: Annotated[bool, typer.Option("--overwrite", help="Replace the world that is there")] = False,
    exact: Annotated[
        bool, typer.Option("--exact", help="Also undo later bans, mutes, deletions, passwords and tokens")
    ] = False,
    as_json: Json = False,
) -> None:
    """Put a backup into a data folder or a Redis whose servers are stopped."""
    from tessera.admin.restore import describe_carried, restore

    with handling(signal.default_int_handler, signal.SIGTERM, signal.SIGHUP):
        restored = restore(context.load_settings(fills_data=True), file, overwrite=overwrite, exact=exact)
    _print_summary("Restored", "from", restored, as_json)
    if not as_json and (carried := describe_carried(restored, exact)):
        print(carried)


def _print_summary(verb: str, preposition: str, summary: "BackupSummary", as_json: bool) -> None:
    text = (
        f"{verb} the world of {summary.taken_at} {preposition} {summary.file} "
        f"(accounts: {summary.accounts:,}, keys: {summary.keys:,}, bytes: {summary.bytes:,})"
    )
    print(json.dumps(asdict(summary)) if as_json else text)


@subcommand("salvage", "data")
def salvage(context: Context) -> None:
    """Keep what can be read of a data folder's damaged log, and accept the loss of the rest."""
    from tessera.admin.salvage import salvage_folder

    print(salvage_folder(context.settings))


@subcommand("repair", *game_flags("repair"), *WORLD)
def repair(
    context: Context,
    mend: Annotated[
        bool, typer.Option("--mend", help="Repair all that can be repaired without a loss")
    ] = False,
    source: Annotated[
        Path | None,
        typer.Option(
            "--from", metavar="BACKUP", parser=path_value, help="Also take what is lost from this backup"
        ),
    ] = None,
    write_off: Annotated[
        bool, typer.Option("--write-off", help="Also give up what cannot be found, and book it in the ledger")
    ] = False,
    as_json: Json = False,
) -> None:
    """List the damage in a world, running or stopped, or repair it. Exits with 1 while any is left."""
    from tessera.admin.repair import print_repair, repair

    result = repair(context.settings, mend=mend, source=source, write_off=write_off)
    print_repair(result, as_json)
    raise typer.Exit(1 if result.left.problems else 0)
