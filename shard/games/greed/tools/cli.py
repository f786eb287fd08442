"""GREED's subcommands and admin verbs. Each imports what it needs, so that --help stays quick."""

import contextlib
import json
from collections.abc import Iterator
from pathlib import Path
from typing import TYPE_CHECKING, Annotated

import typer

from protocol.common.cli import WORLD, CommandError, Json, Last, path_value, subcommand
from protocol.greed import NAME
from protocol.greed.limits import MAX_CARRIED, MAX_CREDITS
from protocol.text import has_controls
from shard.plugins.base import CliContext

if TYPE_CHECKING:
    from shard.games.greed.tools.reload import Reload

DryRun = Annotated[bool, typer.Option("--dry-run", help="Show what would change, and change nothing")]

CHECKED = ("tiles", "bases", "turrets", "items", "enemies", "loot", "triggers", "shops", "quests", "sites")


@subcommand("check", "seed", "world_size")
def check(
    context: CliContext,
    content: Annotated[
        str | None, typer.Argument(metavar="[DIR]", help="Folder of content (default: the content setting)")
    ] = None,
) -> None:
    """Check content files, and that their sites fit in a world."""
    from shard.games.greed.content.checks.sites import post_problems
    from shard.games.greed.content.loader import FILE_NAMES, load_content, own_files
    from shard.games.greed.startup import make_checked_land, propose_plan

    settings = context.settings
    loaded = load_content(settings.content, [post_problems])
    make_checked_land(propose_plan(settings.model_copy(update={"seed": settings.seed or 0})), loaded)
    if settings.content:
        own = own_files(settings.content)
        print(f"From {settings.content}: {', '.join(own)}")
        if shipped := [name for name in FILE_NAMES if name not in own]:
            print(f"As shipped: {', '.join(shipped)}")
    print("Checked", ", ".join(f"{table}: {len(getattr(loaded, table))}" for table in CHECKED))
    print("The content is sound.")


@subcommand("map", *WORLD, "seed", "world_size", "content")
def map_world(
    context: CliContext,
    file: Annotated[
        Path, typer.Argument(metavar="FILE.png", parser=path_value, help="Where to save the picture")
    ],
    area: Annotated[
        str | None, typer.Option(metavar="LEFT,TOP,WIDTH,HEIGHT", help="Tiles to draw (default: all)")
    ] = None,
    scale: Annotated[
        float | None, typer.Option(metavar="X", help="Pixels to a tile (default: to fit 2048 pixels)")
    ] = None,
) -> None:
    """Draw a running world with its zones' owners, or the world that a seed would make."""
    from shard.games.greed.tools.map import draw_map

    draw_map(context, file, area, scale)


@subcommand("admin teleport", *WORLD, negative_numbers=True)
def teleport(context: CliContext, name: str, x: int, y: int) -> None:
    """Move a mech to the free tile nearest to X, Y."""
    from shard.games.greed.tools.mech_actions import teleport

    x, y = teleport(context.connect(), name, x, y)
    print(f"{name} is at {x}, {y}")


@subcommand("admin grant", *WORLD)
def grant(
    context: CliContext,
    name: str,
    credits: Annotated[int | None, typer.Option(metavar="N", min=1, max=MAX_CREDITS)] = None,
    item: Annotated[list[str] | None, typer.Option(metavar="KEY", help="A key of items.toml")] = None,
    unit: Annotated[
        list[str] | None, typer.Option(metavar="BASE[/TURRET]", help="Keys of bases.toml and turrets.toml")
    ] = None,
    level: Annotated[int, typer.Option(metavar="N", min=1, max=1000, help="Of the unit")] = 1,
    count: Annotated[int, typer.Option(metavar="N", min=1, max=MAX_CARRIED, help="Of the item or unit")] = 1,
    key: Annotated[
        str | None, typer.Option(metavar="TEXT", help="Idempotency key: for 30 days it gives only once")
    ] = None,
) -> None:
    """Give a mech credits, an item or a unit."""
    from shard.games.greed.tools.mech_actions import granting

    if not (credits or item or unit):
        raise CommandError("say what to give: --credits N, --item KEY or --unit BASE[/TURRET]")
    if len(item or ()) > 1 or len(unit or ()) > 1:
        raise CommandError("a grant takes one --item and one --unit: run it again for another")
    if level > 1 and not unit:
        raise CommandError("--level is for a --unit")
    if count > 1 and not (item or unit):
        raise CommandError("--count is for an --item or a --unit")
    base, _, turret = (unit[0] if unit else "").partition("/")
    with granting(
        context.connect(),
        name,
        key,
        credits=credits or 0,
        item=_content_key(item[0]) if item else None,
        base=_content_key(base) if unit else None,
        turret=_content_key(turret) if turret else None,
        level=level,
        count=count,
    ) as (given, is_repeat):
        repeat = ", by an earlier run of this command; this one gave nothing more"
        print(f"{name} has been given {given}{repeat * is_repeat}", flush=True)


def _content_key(text: str) -> str:
    if has_controls(text):
        raise CommandError(f"{text!r} is no key of the content")
    return text.strip().lower()


@subcommand("admin move-zone", *WORLD, negative_numbers=True)
def move_zone(context: CliContext, x: int, y: int, shard: str) -> None:
    """Give the zone that holds tile X, Y to a shard."""
    from shard.admin.zones import move_zone
    from shard.games.greed.tools.mech_actions import check_tile

    connection = context.connect()
    check_tile(connection, x, y)
    x, y = move_zone(connection, NAME, x, y, shard)
    print(f"{shard} has the zone at {x}, {y}")


@subcommand("admin reports", *WORLD)
def reports(context: CliContext, last: Last = 50, as_json: Json = False) -> None:
    """Show what players have reported of each other, oldest first."""
    from store.accounts import moderation
    from store.dates import describe_time

    found = [json.loads(report) for report in context.connect().call(moderation.read_reports(NAME, last))]
    if as_json:
        print(json.dumps({"reports": found}))
        return
    # The shard has refused any text that is not printable, so none of it can steer a terminal.
    for each in found:
        print(f"{describe_time(each['at'])}  {each['by']} reports {each['about']}: {each['reason']}")
        for line in each["lines"]:
            print(f"    {each['about']}: {line}")
    if not found:
        print("Nobody has been reported.")


@subcommand("admin rename-clan", *WORLD)
def rename_clan(context: CliContext, member: str, name: str, tag: str) -> None:
    """Give the clan of the player MEMBER another name and tag."""
    from shard.games.greed.tools.clans import rename_clan

    print(f"The clan {rename_clan(context.connect(), member, name, tag)} is now {name} [{tag}]")


@subcommand("admin reload", *WORLD)
def reload(
    context: CliContext,
    content: Annotated[
        str | None,
        typer.Argument(
            metavar="[DIR]", help="Folder of content (default: the content setting, or the shipped files)"
        ),
    ] = None,
    shipped: Annotated[
        bool, typer.Option("--shipped", help="Let shipped files replace edited ones that the folder lacks")
    ] = False,
    dry_run: DryRun = False,
    as_json: Json = False,
) -> None:
    """Check GREED's content files, and switch every shard to them."""
    from shard.games.greed.tools.reload import reload_content

    folder = context.settings.content
    with contextlib.closing(context.connect()) as connection:
        done = reload_content(connection, folder, shipped=shipped, dry_run=dry_run)
    _print_reload(done, str(folder or "the shipped files"), dry_run, as_json)


@subcommand("admin content")
def content_group() -> None:
    """List, export and go back to the versions of GREED's content that the world keeps."""


@subcommand("admin content list", *WORLD)
def list_content(context: CliContext, as_json: Json = False) -> None:
    """Show the kept versions, oldest first."""
    from shard.games.greed.tools.content_history import read_history
    from store.dates import describe_time

    history = read_history(context.connect())
    if as_json:
        versions = [
            {"content": version.digest, "since_s": since_s, "until_s": until_s, "changed": changed}
            for version, since_s, until_s, changed in history
        ]
        print(json.dumps({"versions": versions}))
        return
    for version, since_s, until_s, changed in history:
        since = "earlier" if since_s is None else describe_time(since_s)
        until = "now" if until_s is None else describe_time(until_s)
        print(f"{version.digest}  {since:>20} to {until:<20}  {', '.join(changed)}".rstrip())


@subcommand("admin content export", *WORLD)
def export_content(
    context: CliContext,
    folder: Annotated[Path, typer.Argument(metavar="DIR", parser=path_value, help="A new or empty folder")],
    typed_hash: Annotated[
        str | None, typer.Argument(metavar="[HASH]", help="Of a kept version (default: the current one)")
    ] = None,
    as_json: Json = False,
) -> None:
    """Write a version's files into a folder."""
    from shard.games.greed.tools.content_history import export, find_version, read_current

    connection = context.connect()
    version = read_current(connection) if typed_hash is None else find_version(connection, typed_hash)
    export(version, folder)
    if as_json:
        print(json.dumps({"content": version.digest, "folder": str(folder)}))
    else:
        print(f"Content {version.digest} is in {folder}")


@subcommand("admin content rollback", *WORLD)
def rollback(
    context: CliContext,
    typed_hash: Annotated[str, typer.Argument(metavar="HASH", help="Of a kept version, or its start")],
    dry_run: DryRun = False,
    as_json: Json = False,
) -> None:
    """Reload a kept version. Rows that were added since stay, as players may have them."""
    from shard.games.greed.tools.reload import roll_back

    with contextlib.closing(context.connect()) as connection:
        done = roll_back(connection, typed_hash, dry_run=dry_run)
    _print_reload(done, f"the kept version {typed_hash.strip()}", dry_run, as_json)


def _print_reload(done: "Reload", source: str, dry_run: bool, as_json: bool) -> None:
    if as_json:
        print(json.dumps(vars(done) | {"changes": [change._asdict() for change in done.changes]}))
    else:
        for line in _describe_reload(done, source, dry_run):
            print(line)
    if done.refusals:
        raise CommandError(f"it would be refused: {done.refusals[0]}")


def _describe_reload(done: "Reload", source: str, dry_run: bool) -> Iterator[str]:
    if dry_run:
        yield from map(str, done.changes)
    yield from (f"Warning: {warning}" for warning in done.warnings)
    if done.refusals:
        yield from (f"Refused: {refusal}" for refusal in done.refusals)
    elif not done.changed:
        yield f"The world already has content {done.content}, the same as {source}."
    else:
        has = "would have" if dry_run else "now has"
        yield f"The world {has} content {done.content}, from {source}. Changed: {', '.join(done.changed)}"
    for shard in done.silent_shards:
        yield f"{shard} does not answer. If it comes back, it switches before its next tick."
