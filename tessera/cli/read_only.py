"""The commands that look at a world, and change nothing."""

import json
from pathlib import Path
from typing import Annotated

import typer

from tessera import connect
from tessera.cli.options import (
    Config,
    ContentFolder,
    Data,
    Json,
    Redis,
    Seed,
    WorldSize,
    path_value,
    settings_of,
)

app = typer.Typer()


@app.command()
def status(
    context: typer.Context,
    data: Data = None,
    redis: Redis = None,
    config: Config = None,
    as_json: Json = False,
) -> None:
    """Show a world's players, processes and zones."""
    from tessera.admin.status import print_status, read_status

    found = read_status(connect.connect(settings_of(context)))
    if as_json:
        print(json.dumps(found))
    else:
        print_status(found)


@app.command()
def audit(
    context: typer.Context,
    data: Data = None,
    redis: Redis = None,
    config: Config = None,
    as_json: Json = False,
) -> None:
    """Check that nothing in a world has been copied or lost."""
    from tessera.admin.audit import audit_world, print_audit

    result = audit_world(settings_of(context))
    print_audit(result, as_json)
    raise typer.Exit(1 if result.problems else 0)


@app.command()
def check(
    context: typer.Context,
    content: Annotated[
        str | None, typer.Argument(metavar="[DIR]", help="Folder of content (default: the content setting)")
    ] = None,
    seed: Seed = None,
    world_size: WorldSize = None,
    config: Config = None,
) -> None:
    """Check content files, and that their sites fit in a world."""
    from tessera.check import check_content

    check_content(settings_of(context))


@app.command("map")
def map_world(
    context: typer.Context,
    file: Annotated[
        Path, typer.Argument(metavar="FILE.png", parser=path_value, help="Where to save the picture")
    ],
    data: Data = None,
    redis: Redis = None,
    seed: Seed = None,
    world_size: WorldSize = None,
    content: ContentFolder = None,
    area: Annotated[
        str | None, typer.Option(metavar="LEFT,TOP,WIDTH,HEIGHT", help="Tiles to draw (default: all)")
    ] = None,
    scale: Annotated[
        float | None, typer.Option(metavar="X", help="Pixels to a tile (default: to fit 2048 pixels)")
    ] = None,
    config: Config = None,
) -> None:
    """Draw a running world with its zones' owners, or the world that a seed would make."""
    from tessera.map import draw_map

    draw_map(settings_of(context), file, area, scale, is_content_asked=content is not None)
