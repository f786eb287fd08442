"""GREED's subcommands and admin verbs. Each imports what it needs, so that --help stays quick."""

import contextlib
import json
from pathlib import Path
from typing import Annotated

import typer

from protocol.common.cli import WORLD, CommandError, Json, Last, path_value, subcommand
from protocol.greed import NAME
from protocol.greed.limits import MAX_CARRIED, MAX_CREDITS
from protocol.text import has_controls
from shard.plugins.base import CliContext

CHECKED = ("tiles", "bases", "turrets", "items", "enemies", "loot", "triggers", "shops", "quests", "sites")


@subcommand("check", "seed", "world_size")
def check(
    context: CliContext,
    content: Annotated[
        str | None, typer.Argument(metavar="[DIR]", help="Folder of content (default: the content setting)")
    ] = None,
) -> None:
    """Check content files, and that their sites fit in a world."""
    from shard.games.greed.content.loader import FILE_NAMES, load_content, own_files
    from shard.games.greed.startup import make_checked_land, propose_plan

    settings = context.settings
    loaded = load_content(settings.content)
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
    as_json: Json = False,
) -> None:
    """Check GREED's content files, and switch every shard to them."""
    from shard.games.greed.tools.reload import reload_content

    folder = context.settings.content
    with contextlib.closing(context.connect()) as connection:
        done = reload_content(connection, folder, shipped=shipped)
    if as_json:
        print(json.dumps(vars(done)))
        return
    source = folder or "the shipped files"
    if done.changed:
        print(f"The world now has content {done.content}, from {source}. Changed: {', '.join(done.changed)}")
    else:
        print(f"The world already has content {done.content}, the same as {source}.")
    for shard in done.silent_shards:
        print(f"{shard} does not answer. If it comes back, it switches before its next tick.")
